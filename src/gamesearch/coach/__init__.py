"""Advice on moves, and the comparison of search variants."""
