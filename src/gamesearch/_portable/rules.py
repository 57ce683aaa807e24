"""A game as kernels see it."""

from collections.abc import Callable, Iterable
from typing import Any, Generic

from gamesearch._portable.primitives import number_move
from gamesearch.game import Game, Move, State, require_game
from gamesearch.score import LOSS, WIN

Evaluator = Callable[[State], float]

MEMBERS = (
    *("outcome", "to_move", "moves", "play", "key", "evaluate"),
    *("priority", "candidates", "bounds", "noisy_moves", "chances"),
)
"""The methods of `Rules` that come from the game."""


class Rules(Generic[State, Move]):
    """A game's methods with the defaults filled in.

    Compiled code drops the branch that `if game.keyed:` or `if game.has_...:` does not take.
    """

    def __init__(
        self,
        game: Game[State, Move],
        evaluate: Evaluator[State] | None = None,
        *,
        estimating: bool = False,
        keyed: bool = False,
    ) -> None:
        """`estimating` and `keyed` say whether the search needs `evaluate` and `key`.

        A method that it does not need is left out, and so does not have to compile.
        """
        require_game(game)

        def member(name: str, default: Any) -> Any:
            return getattr(game, name, None) or default

        self.game = game
        self.to_move: Callable[[State], int] = game.to_move
        self.moves: Callable[[State], Iterable[Move]] = game.moves
        self.play: Callable[[State, Move], State] = game.play
        self.outcome: Callable[[State], float | None] = game.outcome
        self.evaluate: Evaluator[State] = (
            evaluate or member("evaluate", _even) if estimating else _even
        )
        self.key: Callable[[State], Any] = member("key", _itself) if keyed else _even
        self.priority: Callable[[State, Move], float] = member("priority", _equal_priority)
        self.candidates: Callable[[State], Iterable[Move]] = member("candidates", game.moves)
        self.bounds: Callable[[State], tuple[float, float]] = member("bounds", _no_bounds)
        self.noisy_moves: Callable[[State], Iterable[Move]] = member("noisy_moves", game.moves)
        self.chances: Callable[[State], Iterable[tuple[Move, float]]] = member("chances", _certain)

        self.estimating, self.keyed = estimating, keyed
        self.has_chances = self.chances is not _certain
        self.has_priority = self.priority is not _equal_priority
        self.has_bounds = self.bounds is not _no_bounds
        self.has_noisy_moves = member("noisy_moves", None) is not None

    number_move = staticmethod(number_move)

    @staticmethod
    def mark() -> int:
        """A point to `release` to. Only the object route has memory to free in this way."""
        return 0

    @staticmethod
    def release(mark: int) -> None:
        """Free the states and moves made since `mark`. A recursive call does so by itself."""

    def flags(self) -> dict[str, bool]:
        return {name: value for name, value in vars(self).items() if isinstance(value, bool)}


def _even(state: object) -> int:
    return 0


def _itself(state: State) -> State:
    return state


def _equal_priority(state: object, move: object) -> int:
    return 0


def _certain(state: object) -> tuple[()]:
    return ()


def _no_bounds(state: object) -> tuple[int, int]:
    return LOSS, WIN
