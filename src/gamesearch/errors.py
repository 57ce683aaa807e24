"""Everything that gamesearch raises, or warns of, on purpose."""


class GameSearchError(Exception):
    """The base of every error below."""


class GameError(GameSearchError):
    """A game's rules break the protocol, or do not suit the searcher."""


class CompileError(GameSearchError):
    """A game cannot be compiled."""


class ChangedStateError(GameError, CompileError):
    """`play` changes the state that it is given. Programs catch this as either kind of error."""


class IllegalMoveError(GameSearchError, ValueError):
    """A move is not legal in its position."""


class LimitError(GameSearchError):
    """A search met one of the library's limits, such as the longest line."""


class LineTooLongError(LimitError):
    """A line of play is longer than any search follows, so the game may well have cycles."""


class FormatError(GameSearchError, ValueError):
    """A file or the text of a position cannot be read."""


class OptionError(GameSearchError, ValueError):
    """An argument has a value that makes no sense."""


class GameWarning(UserWarning):
    """A game's rules keep to the protocol, but are probably not what was meant."""
