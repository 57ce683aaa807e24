"""Traces, pictures and explanations of a search."""
