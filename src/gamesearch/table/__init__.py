"""Transposition tables."""

from gamesearch.table.table import Table

__all__ = ["Table"]
