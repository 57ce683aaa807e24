"""Counting a search's work, keeping it within its limits, and checking what the game says."""

from math import inf
from typing import Any

from gamesearch.errors import GameError, LineTooLongError
from gamesearch.game import CHANCE, Move, State, no_moves_error
from gamesearch.kernel.primitives import as_float, clock, stack_address
from gamesearch.kernel.record import Record, in_python, rarely
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.runner import OutOfStack
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.sides import ADD_CHANCES, NUMBERING
from gamesearch.score import BEST_ESTIMATE, LOSS, MAX_PLY, PAYOFF_LIMIT, WIN, as_outcome, delayed

_WIN = float(WIN)

# The limits are checked once in a *stride* of nodes. It doubles while nodes are quick, up to this
# length, and falls back to one node when they are slow.
_LONGEST_STRIDE = 64
_QUICK_STRIDE_SECONDS = 0.0002
# An evaluator may be slow without warning, so each call of it counts as this many nodes.
_EVALUATION_NODES = 16


class Counters(Record):
    """The base of the record that every kernel takes. It raises `Stopped` at a limit."""

    nodes: int
    leaves: int
    cutoffs: int
    table_hits: int
    estimates: int
    """How many values have come from the evaluator. A subtree that adds none is proven."""

    node_limit: int
    check_at: int
    """The count of nodes at which to call `check_limits` next."""
    stride: int
    checked: float
    """The time of the last check."""
    poll_at: float
    """The time at which to ask `Limits`, in Python, about `stop`, `seconds` and `progress`."""
    stack_floor: int
    """The lowest address that compiled code may let its stack reach."""
    has_met_player_2: bool
    """Whether player 0 has turned out to have several opponents."""
    cancelled: bool
    """Set from another thread to stop this search."""

    def __init__(self, rules: Rules[Any, Any], limits: Limits) -> None:
        self.rules = rules
        self.reporting = True
        self.stack_floor = 0
        self.start(limits)

    def start(self, limits: Limits) -> None:
        self.limits = limits
        self.nodes = self.leaves = self.cutoffs = self.table_hits = self.estimates = 0
        self.node_limit = limits.nodes
        self.check_at = 0
        self.stride = 1
        self.checked, self.poll_at = 0.0, limits.first_poll()
        self.cancelled = self.has_met_player_2 = False

    def count_node(self) -> None:
        if self.nodes >= self.check_at:
            self.check_limits()
        self.nodes += 1

    @rarely
    def check_limits(self) -> None:
        now = clock()
        if now >= self.poll_at or self.nodes >= self.node_limit or self.cancelled:
            self.poll()
        if stack_address() < self.stack_floor:
            self.out_of_stack()
        quick = now - self.checked < _QUICK_STRIDE_SECONDS
        self.stride = min(2 * self.stride, _LONGEST_STRIDE) if quick else 1
        self.checked = now
        self.check_at = min(self.nodes + self.stride, self.node_limit)

    def maximises(self, game: Rules[State, Move], state: State) -> bool:
        """Whether player 0 is to move. It refuses chance, and anything that is not a player."""
        player = game.to_move(state)
        if player == 0:
            return True
        if player != 1:
            if player == CHANCE:
                self.met_chance(state)
            elif not as_float(player) > 0:
                self.not_a_player(state)
            self.has_met_player_2 = True
        return False

    def final_value(self, state: State, outcome: float, ply: int) -> float:
        """What the game's `outcome` is worth at the root, `ply` moves earlier."""
        self.leaves += 1
        if outcome == WIN:
            return _WIN - ply
        if outcome == LOSS:
            return ply - _WIN
        value = as_float(outcome)
        if not abs(value) < PAYOFF_LIMIT:
            if abs(value) != inf:
                self.bad_outcome(state)
            return delayed(as_outcome(value), ply)
        return value

    def estimate(self, game: Rules[State, Move], state: State) -> float:
        self.leaves += 1
        self.estimates += 1
        self.check_at -= _EVALUATION_NODES
        return self.as_estimate(state, as_float(game.evaluate(state)))

    def as_estimate(self, state: State, value: float) -> float:
        if not abs(value) < PAYOFF_LIMIT:
            if abs(value) != inf:
                self.bad_estimate(state, value)
            return BEST_ESTIMATE if value > 0 else -BEST_ESTIMATE
        return value

    @in_python
    def poll(self) -> None:
        if self.nodes >= self.node_limit or self.cancelled:
            raise Stopped
        self.poll_at = self.limits.poll(self.reporting)

    @in_python
    def out_of_stack(self) -> None:
        raise OutOfStack

    @in_python
    def line_too_long(self) -> None:
        raise LineTooLongError(
            f"A line of play is longer than {MAX_PLY:,} plies. If the game can go on for ever, "
            "use `tabulate`, which counts endless play as a draw, or search to a depth."
        )

    @in_python
    def no_moves(self, state: State) -> None:
        raise no_moves_error(state)

    @in_python
    def not_a_player(self, state: State) -> None:
        raise GameError(
            f"`to_move` returned {self.rules.to_move(state)!r} for the state {state!r}. Players "
            f"are numbers: {NUMBERING}."
        )

    @in_python
    def met_chance(self, state: State) -> None:
        if not self.rules.has_chances:
            raise GameError(
                f"`to_move` returns -1, which means CHANCE, in the state {state!r}, but the game "
                f"has no `chances` method. {NUMBERING}. {ADD_CHANCES}"
            )
        raise GameError(
            f"Chance decides in the state {state!r}, and this searcher cannot handle chance. "
            "Use `expectiminimax` or `mcts`."
        )

    @in_python
    def bad_outcome(self, state: State) -> None:
        raise GameError(
            f"`outcome` returned {self.rules.outcome(state)!r} for the state {state!r}. It must "
            "be None, WIN, LOSS, or a number below 10**9 in size."
        )

    @in_python
    def bad_estimate(self, state: State, value: float) -> None:
        shown = value if value == value else "NaN, or no number,"
        raise GameError(
            f"`evaluate` returned {shown} for the state {state!r}. It must be a number "
            "below 10**9 in size, or an infinity; only `outcome` may say WIN or LOSS."
        )
