"""Checks on the options that games are made with. Each error names the option."""

from numbers import Integral
from typing import Any

from gamesearch import OptionError
from gamesearch.games.text import MOST_COLUMNS


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise OptionError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def require_flag(name: str, value: Any) -> None:
    if value not in (True, False):
        raise OptionError(f"{name} must be True or False, not {value!r}")


def checked_size(game: object, field: str, least: int, reason: str = "") -> int:
    """Check a field of a frozen game, and leave it a plain int even if NumPy's was given."""
    try:
        size = whole_number(field, getattr(game, field), least)
    except OptionError as error:
        raise OptionError(f"{error}, {reason}" if reason else str(error)) from None
    vars(game)[field] = size
    return size


def checked_side(game: object, field: str, least: int, reason: str = "") -> int:
    """`checked_size` for the number of rows or columns of a board."""
    size = checked_size(game, field, least, reason)
    if size > MOST_COLUMNS:
        raise OptionError(
            f"{field} must be at most {MOST_COLUMNS}, not {size}: "
            "a board has no more rows or columns than there are letters to name them"
        )
    return size
