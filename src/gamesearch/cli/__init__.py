"""The `gamesearch` command. Only `main` is public."""

from gamesearch.cli.app import main

__all__ = ["main"]
