"""Matches between players, and their records."""
