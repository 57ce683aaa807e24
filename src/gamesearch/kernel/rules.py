"""A game as kernels see it."""

from collections.abc import Callable, Iterable
from typing import Any, Generic

from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.default_key import content_key_for
from gamesearch.kernel.move_references import hash_move
from gamesearch.kernel.primitives import number_move, row_in
from gamesearch.kernel.shape import Shape
from gamesearch.score import LOSS, WIN

Evaluator = Callable[[State], float]

MEMBERS = (
    *("outcome", "to_move", "moves", "play", "key", "evaluate"),
    *("priority", "candidates", "bounds", "noisy_moves", "chances", "exact_key"),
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
        has_tablebase: bool = False,
        exact_shape: Shape | None = None,
    ) -> None:
        """`estimating` and `keyed` say whether the search needs `evaluate` and `key`.

        A method that it does not need is left out, and so does not have to compile. `exact_key`
        is needed only with a tablebase, and `exact_shape` is the shape of the keys in that.
        """
        require_game(game)

        self.game = game
        self.to_move: Callable[[State], int] = game.to_move
        self.moves: Callable[[State], Iterable[Move]] = game.moves
        self.play: Callable[[State, Move], State] = game.play
        self.outcome: Callable[[State], float | None] = game.outcome
        self.evaluate: Evaluator[State] = (
            evaluate or getattr(game, "evaluate", None) or _even if estimating else _even
        )
        self.key: Callable[[State], Any] = key_function(game) if keyed else _even
        self.exact_key: Callable[[State], Any] = (
            getattr(game, "exact_key", None) or key_function(game) if has_tablebase else _even
        )
        priority, bounds = getattr(game, "priority", None), getattr(game, "bounds", None)
        noisy_moves, chances = getattr(game, "noisy_moves", None), getattr(game, "chances", None)
        self.priority: Callable[[State, Move], float] = priority or _equal_priority
        self.candidates: Callable[[State], Iterable[Move]] = (
            getattr(game, "candidates", None) or self.moves
        )
        self.bounds: Callable[[State], tuple[float, float]] = bounds or _no_bounds
        self.noisy_moves: Callable[[State], Iterable[Move]] = noisy_moves or self.moves
        self.chances: Callable[[State], Iterable[tuple[Move, float]]] = chances or _certain

        self.estimating, self.keyed = estimating, keyed
        self.has_tablebase, self.exact_shape = has_tablebase, exact_shape
        self.has_chances = self.chances is not _certain
        self.has_priority = self.priority is not _equal_priority
        self.has_bounds = self.bounds is not _no_bounds
        self.has_noisy_moves = self.noisy_moves is noisy_moves

    number_move = staticmethod(number_move)
    hash_move = staticmethod(hash_move)
    row_in = staticmethod(row_in)

    @staticmethod
    def item(row: Any, place: int) -> Any:
        """An item of a tuple that was passed as a state. The numeric route has no such thing."""
        return row[place]

    @staticmethod
    def mark() -> int:
        """The top of the object route's arena, for `release`. The other routes have no arena."""
        return 0

    @staticmethod
    def release(mark: int) -> None:
        """Free the states and moves made since `mark`. A recursive call frees its own."""

    def flags(self) -> dict[str, bool]:
        return {name: value for name, value in vars(self).items() if isinstance(value, bool)}


def key_function(game: Game[State, Any]) -> Callable[[State], Any]:
    """The game's `key`, or else the default."""
    return getattr(game, "key", None) or content_key_for(game) or _itself


def is_own_key(rules: Rules[Any, Any]) -> bool:
    """Whether the key of each state is that state."""
    return rules.key is _itself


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
