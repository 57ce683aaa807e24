"""`search` in a game whose own `outcome` draws by repetition, since its states carry their past."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from gamesearch.engine.job import is_limited
from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.search.repetition import RepetitionDeepening, RepetitionThread
from gamesearch.game import Move, State, require_game
from gamesearch.kernel.rules import Rules
from gamesearch.score import MAX_PLY


class RepetitionRule(NamedTuple):
    """What `_repetition_rule(state)` tells of a game whose own `outcome` draws by repetition.

    Such a game's states carry their past, and so must its keys. This lets a search do without that.
    """

    certain_draws: Sequence[Any]
    """The states, the present one among them, to which one more visit ends the game."""
    position: Callable[[Any], Hashable]
    """What is compared to find a repetition."""
    key: Callable[[Any], Hashable]
    """The key that a state would have with no past. A proof that is stored under it holds there."""
    outcome: Callable[[Any], float | None]
    """The outcome by all the other rules."""


class _PositionThread(RepetitionThread):
    """Its list has positions in place of keys. It runs in Python only."""

    def keep_positions(self, position: Callable[[Any], Hashable]) -> None:
        self._position = position
        self._positions: list[Hashable] = [None] * (self.path + MAX_PLY + 2)

    def note(self, game: Rules[State, Move], state: State, place: int) -> int:
        self._positions[place] = self._position(state)
        return self._positions.index(self._positions[place])


class _OwnRuleDeepening(RepetitionDeepening[State, Move]):
    """The job for a game with a `RepetitionRule`."""

    RECORD = _PositionThread

    def __init__(self, game: Any, state: State, rule: RepetitionRule, **options: Any) -> None:
        self._rule = rule
        super().__init__(game, state, history=(), **options)
        self.rules.key, self.rules.outcome = rule.key, rule.outcome

    def _sort_history(self, *_: object) -> None:
        self.certain_draws, self._others, self._is_drawn = [*self._rule.certain_draws], [], False

    def _note_history(self) -> None:
        self._threads[0].keep_positions(self._rule.position)
        super()._note_history()

    def _refresh(self) -> None:
        """Positions have no serial numbers to lose."""


class _WaryDeepening(Deepening[State, Move]):
    """A plain search whose table may hold estimates that hide a win, so it confirms a distance."""

    may_miss_wins = True


def with_own_rule(game: Any, state: Any, options: dict[str, Any]) -> Deepening[Any, Any]:
    require_game(game)
    state = game.initial() if state is None else state
    rule = game._repetition_rule(state)
    # A search with no limit ends only by a proof, which may need the game's own exact draws.
    # A tablebase knows states by their whole keys, and its values depend on their past.
    runs_own_passes = "depth" not in options
    has_limit = runs_own_passes or options["depth"] is not None or is_limited(options["limits"])
    if rule and has_limit and options.get("tablebase") is None:
        return _OwnRuleDeepening(game, state, rule, **options)
    kind = _WaryDeepening if rule and options.get("table") else Deepening
    return kind(game, state, **options)
