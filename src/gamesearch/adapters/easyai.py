"""Games written for easyAI."""

import io
from collections.abc import Callable, Hashable
from contextlib import redirect_stdout
from copy import deepcopy
from functools import lru_cache
from typing import Any

from gamesearch import options
from gamesearch.adapters.optional import require
from gamesearch.errors import GameError, OptionError
from gamesearch.introspection.attributes import is_pure_python, slot_names
from gamesearch.introspection.freezer import ATOMS
from gamesearch.introspection.snapshot import snapshot
from gamesearch.score import DRAW, LOSS, PAYOFF_LIMIT, WIN

_LARGEST_KEY = 100_000


class Position:
    """A state: a private copy of the easyAI game, whose attributes can be read through it."""

    __slots__ = ("_key", "_over", "game")

    def __init__(self, game: Any) -> None:
        self.game = game
        # easyAI calls `is_over` before `scoring`, and some games count on that.
        self._over = bool(game.is_over())
        self._key: Hashable = None

    def _identity(self) -> Hashable:
        if self._key is None:
            self._key = self.game.current_player, _entry(self.game)
        return self._key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __getattr__(self, name: str) -> Any:
        if name == "game" or name.startswith("__"):  # Unpickling asks before `game` is set.
            raise AttributeError(name)
        return getattr(self.game, name)

    def __repr__(self) -> str:
        fields = ", ".join(f"{k}={v!r}" for k, v in vars(self.game).items() if k != "players")
        return f"{type(self.game).__name__}({fields})"


class EasyAI:
    """An easyAI `TwoPlayerGame`, from where it stands. Its players 1 and 2 are 0 and 1 here.

    `scoring` replaces the game's own, and like it speaks for the player to move. A final score
    other than 0 is a win or a loss; with `win_score`, smaller ones are plain payoffs.
    The game is copied, and never changed.
    """

    _needs_python = "it copies an easyAI game for each move, which only Python can do"

    def __init__(
        self,
        game: Any,
        *,
        scoring: Callable[[Any], float] | None = None,
        win_score: float | None = None,
    ) -> None:
        easyai = require("easyAI", adapter="EasyAI", package="easyAI", extra="easyai")
        if isinstance(game, type):
            raise OptionError(f"{game.__name__} is a class: pass an instance of it")
        if not isinstance(game, easyai.TwoPlayerGame):
            raise OptionError(f"game must be an easyAI TwoPlayerGame, not {game!r}")
        name = type(game).__name__
        if getattr(game, "current_player", None) not in (1, 2):
            raise GameError(f"{name} must set `current_player` to 1 or 2")
        options.function("scoring", scoring)
        if not scoring and not any(_has(game, method) for method in ("scoring", "lose", "win")):
            raise GameError(
                f"{name} has no `scoring`, `lose` or `win`, so nothing says who has won. Add one, "
                "or pass scoring=, a function that scores the game for the player to move."
            )
        self._own_copy = type(game).copy is not easyai.TwoPlayerGame.copy
        self._start = self._copy(game)
        self._scoring = scoring
        self._win_score = 0.0 if win_score is None else options.number("win_score", win_score, 0)

    def __repr__(self) -> str:
        return f"EasyAI({type(self._start).__name__})"

    def initial(self) -> Position:
        return self._position(self._start)

    def to_move(self, state: Any) -> int:
        return int(state.current_player) - 1

    def moves(self, state: Any) -> list[Any]:
        return list(self._position(state).game.possible_moves())

    def play(self, state: Any, move: Any) -> Position:
        game = self._copy(state.game if isinstance(state, Position) else state)
        game.make_move(move)
        game.switch_player()
        return Position(game)

    def outcome(self, state: Any) -> float | None:
        position = self._position(state)
        if not position._over:
            return None
        score = self._score(position.game)
        if score == 0:
            return DRAW
        if abs(score) >= min(self._win_score, PAYOFF_LIMIT):
            return WIN if score > 0 else LOSS
        return score

    def evaluate(self, state: Any) -> float:
        score = self._score(self._position(state).game)
        # easyAI allows any score, infinity too. Here an estimate stays below a proven win.
        return min(max(score, 1 - PAYOFF_LIMIT), PAYOFF_LIMIT - 1)

    def key(self, state: Any) -> Hashable:
        """The player to move, with `ttentry` (which often omits that) or else all attributes."""
        return self._position(state)._identity()

    def render(self, state: Any) -> str:
        position = self._position(state)
        if not _has(position.game, "show"):
            return repr(position)
        with redirect_stdout(io.StringIO()) as shown:
            position.game.show()
        return shown.getvalue().strip("\n")

    def _position(self, state: Any) -> Position:
        """The caller's own game object also serves as a state."""
        return state if isinstance(state, Position) else Position(self._copy(state))

    def _score(self, game: Any) -> float:
        """The game's score, turned to player 0's side."""
        if self._scoring:
            score = self._scoring(game)
        elif _has(game, "scoring"):
            score = game.scoring()
        elif _has(game, "lose") and game.lose():
            score = -1
        else:
            score = int(_has(game, "win") and bool(game.win()))
        try:
            return float(score + 0) if game.current_player == 1 else 0 - float(score + 0)
        except TypeError:
            raise GameError(f"`scoring` must return a number, not {score!r}") from None

    def _copy(self, game: Any) -> Any:
        if self._own_copy:
            return game.copy()
        # Players are copied, as games keep scores and pieces on them. Their AIs are left behind:
        # they are no part of a position, and may hold huge tables.
        players = getattr(game, "players", None) or ()
        return _clone(
            game, {id(each.AI_algo): None for each in players if hasattr(each, "AI_algo")}
        )


def _has(game: object, method: str) -> bool:
    return callable(getattr(game, method, None))


def _entry(game: Any) -> Hashable:
    """The game's `ttentry` in a hashable form, or else a snapshot of the whole game."""
    described = game
    if _has(game, "ttentry"):
        described = game.ttentry()
        if isinstance(described, str | int | tuple):
            try:
                hash(described)
                return described
            except TypeError:
                pass
    taken = snapshot(described, _LARGEST_KEY)
    # What cannot be looked into gets a key that equals no other.
    return taken.form if taken else object()


def _clone(value: Any, copies: dict[int, Any]) -> Any:
    """`deepcopy(value, copies)`, with short cuts for what games are usually made of."""
    kind: Any = type(value)
    if kind in ATOMS:
        return value
    if id(value) in copies:
        return copies[id(value)]
    if kind is tuple and ATOMS.issuperset(map(type, value)):
        return value
    copy: Any
    if kind is list:
        copy = copies[id(value)] = value[:]
        if not ATOMS.issuperset(map(type, value)):
            copy[:] = [_clone(item, copies) for item in value]
    elif kind is dict and ATOMS.issuperset(map(type, value)):
        copy = copies[id(value)] = {}
        for name, item in value.items():
            copy[name] = _clone(item, copies)
    elif _is_just_attributes(kind):
        copy = copies[id(value)] = object.__new__(kind)
        fields = vars(copy)
        for name, item in vars(value).items():
            fields[name] = item if type(item) in ATOMS else _clone(item, copies)
    else:
        return deepcopy(value, copies)
    return copy


@lru_cache(maxsize=256)
def _is_just_attributes(kind: Any) -> bool:
    """Whether copying an instance's `__dict__` is all that `deepcopy` would do."""
    hooks = ("__deepcopy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__")
    return (
        is_pure_python(kind)
        and bool(kind.__dictoffset__)
        and not slot_names(kind)
        and all(getattr(kind, hook, None) is getattr(object, hook, None) for hook in hooks)
    )
