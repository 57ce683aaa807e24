"""Everything that gamesearch raises, or warns of, on purpose."""

import inspect
import warnings


class GameSearchError(Exception):
    """The base of every error below."""


class GameError(GameSearchError):
    """A game's rules break the protocol, or do not suit the searcher."""


class CompileError(GameSearchError):
    """A game cannot be compiled."""


class IllegalMoveError(GameSearchError, ValueError):
    """A move is not legal in its position."""


class LimitError(GameSearchError):
    """A search met one of the library's limits, such as the longest line."""


class FormatError(GameSearchError, ValueError):
    """A file or the text of a position cannot be read."""


class OptionError(GameSearchError, ValueError):
    """An argument has a value that makes no sense."""


class GameWarning(UserWarning):
    """A game's rules keep to the protocol, but are probably not what was meant."""


def warn(message: str, category: type[Warning]) -> None:
    """Warn at the nearest line outside the library."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("gamesearch."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
