"""Tables and tablebases that were pickled with format version 1 look for these classes here."""

from gamesearch._portable.keys import ArrayKey, KeyNumbers

__all__ = ["ArrayKey", "KeyNumbers"]
