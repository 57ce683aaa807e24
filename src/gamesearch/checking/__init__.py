"""Tools for checking a game's rules."""
