"""A game as kernels see it."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple

from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.banked_score import gives_banked_score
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
"""The methods that every `Rules` has from the game."""


class Extras(NamedTuple):
    """The members that few searches use. No other search looks for them, or compiles them."""

    payoffs: Callable[[Any], Any] | None = None
    evaluate_all: Callable[[Any], Any] | None = None
    """An evaluator that gives an estimate for each player."""
    playout_weight: Callable[[Any, Any], float] | None = None
    banked_score: Callable[[Any], float] | None = None
    without_score: Callable[[Any], Any] | None = None
    ordering_depth: Callable[[Any], int] | None = None
    players: int = 0
    """How many payoffs there are."""


NO_EXTRAS = Extras()
EXTRA_MEMBERS = Extras._fields[:-1]
ALL_MEMBERS = (*MEMBERS, *EXTRA_MEMBERS)
TAKE_A_MOVE = ("play", "priority", "playout_weight")
BY_PLAYER = ("payoffs", "evaluate_all")
"""These give a number for each player. Kernels read their answers with `numbers_in`."""


class Rules(Generic[State, Move]):
    """A game's methods with the defaults filled in.

    Compiled code drops the branch that `if game.keyed:` or `if game.has_...:` does not take.
    """

    extras = NO_EXTRAS
    extra_members: tuple[str, ...] = ()
    """The names of those of the following methods that it has."""
    payoffs: Callable[[State], Any]
    evaluate_all: Callable[[State], Any]
    playout_weight: Callable[[State, Move], float]
    banked_score: Callable[[State], float]
    without_score: Callable[[State], State]
    ordering_depth: Callable[[State], int]
    has_payoffs = has_evaluate_all = has_playout_weight = False
    has_banked_score = has_ordering_depth = False

    def __init__(
        self,
        game: Game[State, Move],
        evaluate: Evaluator[State] | None = None,
        *,
        estimating: bool = False,
        keyed: bool = False,
        has_tablebase: bool = False,
        exact_shape: Shape | None = None,
        extras: Extras = NO_EXTRAS,
    ) -> None:
        """`estimating` and `keyed` say whether the search needs `evaluate` and `key`.

        A method that it does not need is left out, and so does not have to compile. `exact_key`
        is needed only with a tablebase, and `exact_shape` is the shape of the keys in that.
        """
        require_game(game)
        if keyed and not estimating and not has_tablebase and gives_banked_score(game):
            scored: Any = game
            extras = extras._replace(
                banked_score=scored.banked_score, without_score=scored.without_score
            )
        if extras is not NO_EXTRAS:
            self._add(extras)
            estimating = estimating and not self.has_payoffs  # One number would not do.
            estimating |= self.has_ordering_depth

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

    def _add(self, extras: Extras) -> None:
        self.extras = extras
        for name in EXTRA_MEMBERS:
            if (member := getattr(extras, name)) is not None:
                self.extra_members += (name,)
                vars(self).update({name: member, f"has_{name}": True})

    @property
    def members(self) -> tuple[str, ...]:
        return MEMBERS + self.extra_members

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
