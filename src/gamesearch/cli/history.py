"""The history that a position's text holds, if the text is a list of moves."""

import warnings
from types import MethodType
from typing import Any

from gamesearch.game import REQUIRED_METHODS, Game, parse, repetition_limit
from gamesearch.players.history import History


def history_of(game: Game[Any, Any], text: str | None, state: Any) -> History[Any, Any]:
    """`state`, which `text` describes, with the states that its moves went through.

    Each game has its own notation, so the text is read again while the calls of `play` are noted.
    """
    alone = History(game, state)
    if not (repetition_limit(game) and text and text.strip()):
        return alone
    watched: Any = _Watched(game)
    try:
        parse(watched, text.strip())
    except Exception as error:
        warnings.warn(f"repetitions in the position's moves are not counted: {error}", stacklevel=1)
        return alone
    earlier, key = [], alone.keys[-1]
    for before, after in reversed(watched.plays_seen):  # Some may only have tried a move out.
        if alone.key_of(after) == key:
            earlier.append(before)
            key = alone.key_of(before)
    return History(game, state, reversed(earlier))


class _Watched:
    """Stands in for a game, as `self` in its methods too."""

    def __init__(self, game: Any) -> None:
        self.__game = game
        self.plays_seen: list[tuple[Any, Any]] = []

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__game)  # `super()` and `isinstance` go by this.

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.__game, name)
        is_method = isinstance(member, MethodType) and member.__self__ is self.__game
        # The rules may try moves out for themselves, and those are no part of the game.
        if is_method and name not in (*REQUIRED_METHODS, "move_name"):
            return MethodType(member.__func__, self)
        return member

    def play(self, state: Any, move: Any) -> Any:
        after = self.__game.play(state, move)
        self.plays_seen.append((state, after))
        return after
