"""Checks on arguments. Each error names the argument."""

import math
from numbers import Integral, Real
from typing import Any

from gamesearch.errors import OptionError


def whole_number(name: str, value: Any, least: int) -> int:
    if type(value) is int and value >= least:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise OptionError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def number(name: str, value: Any, least: float = -math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not _as_float(value) >= least:
        limit = "" if least == -math.inf else f", {least} or more"
        raise OptionError(f"{name} must be a number{limit}, not {value!r}")
    return _as_float(value)


def _as_float(value: Real) -> float:
    """A number that is too large for a float is as good as infinite."""
    try:
        return float(value)
    except OverflowError:
        return -math.inf if value < 0 else math.inf


def flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise OptionError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def function(name: str, value: Any) -> None:
    if value is not None and not callable(value):
        raise OptionError(f"{name} must be a function, not {value!r}")


def choice(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
    return value


def window(name: str, value: Any) -> tuple[float, float]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise OptionError(f"{name} must be a pair (alpha, beta), not {value!r}")
    alpha, beta = (number(f"each end of {name}", end) for end in value)
    if alpha >= beta:
        raise OptionError(f"{name} must have alpha below beta, not {value!r}")
    return alpha, beta
