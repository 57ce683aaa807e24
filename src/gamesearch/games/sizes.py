"""Checks on the sizes that games are made with."""

from gamesearch import options
from gamesearch.errors import OptionError
from gamesearch.games.text import MOST_COLUMNS


def settle_size(game: object, field: str, least: int, reason: str = "") -> int:
    """Check a field of a frozen game, and leave it a plain int even if NumPy's was given."""
    try:
        size = options.whole_number(field, getattr(game, field), least)
    except OptionError as error:
        raise OptionError(f"{error}, {reason}" if reason else str(error)) from None
    vars(game)[field] = size
    return size


def settle_side(game: object, field: str, least: int, reason: str = "") -> int:
    """`settle_size` for the number of rows or columns of a board."""
    size = settle_size(game, field, least, reason)
    if size > MOST_COLUMNS:
        raise OptionError(
            f"{field} must be at most {MOST_COLUMNS}, not {size}: "
            "a board has no more rows or columns than there are letters to name them"
        )
    return size
