"""The bookkeeping of a depth-first search: its principal variations, and its table."""

from math import inf
from typing import Any, NamedTuple

from gamesearch.game import Move, State
from gamesearch.kernel.move_references import index_in, reference
from gamesearch.kernel.primitives import Words, copy_within, pack_key
from gamesearch.kernel.record import Ints, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.limits import Limits
from gamesearch.score import MAX_PLY, delayed
from gamesearch.table.tags import NO_MOVE, PROVEN, answers, bound_flags, make_tag, move_of, settles
from gamesearch.table.view import TableView

_FIRST_CAPACITY = 16


class Probe(NamedTuple):
    """What the table said of a node, and what `store` needs when the node has been searched."""

    is_hit: bool
    """Whether `value` can be returned with no search."""
    value: float
    move: int
    """The index of the move that was best last time, or `NO_MOVE`."""
    key: Words
    depth: int
    alpha: float
    beta: float
    nodes_before: int
    estimates_before: int


_NO_TABLE = Probe(False, 0.0, NO_MOVE, (0,), 0, 0.0, 0.0, 0, 0)


class DepthFirstSearch(Counters):
    """What a recursive search carries along: its counters, its principal variations, its table.

    The variations are kept in a triangular table. Row `ply` is the best line found so far from the
    node at that ply, as references to its moves (see `kernel/move_references.py`).
    """

    lines: Ints
    """One row of `capacity` references for each ply."""
    lengths: Ints
    capacity: int
    root: int
    """The ply that must be searched whatever the table knows, because a move is wanted."""
    table_view: TableView
    style: int
    """The flags, of those in `tags.STYLE`, that this search's entries have."""
    fail_hard: bool

    def __init__(self, rules: Rules[Any, Any], limits: Limits) -> None:
        super().__init__(rules, limits)
        if self.is_new:
            self.capacity = _FIRST_CAPACITY
            self.lines = self.int_buffer(self.capacity**2)
            self.lengths = self.int_buffer(self.capacity)
        self.root = self.style = 0
        self.fail_hard = False

    def visit(self, game: Rules[State, Move], state: State, depth: int, ply: int) -> float | None:
        """Count a node. Return its value if it is a leaf: the game is over, or the depth spent."""
        if self.nodes >= self.check_at:
            self.check_limits()
        self.nodes += 1
        if ply >= self.capacity:
            self.grow()
        self.lengths[ply] = 0
        outcome = game.outcome(state)
        if outcome is not None:
            return self.final_value(state, outcome, ply)
        if depth == 0:
            return self.estimate(game, state)
        return None

    def new_best(self, game: Rules[State, Move], ply: int, index: int, move: Move) -> None:
        """The best line at `ply` is now `move`, and then the line that was just searched."""
        row, length = ply * self.capacity, self.lengths[ply + 1]
        self.lines[row] = reference(index, game.hash_move(move))
        self.lengths[ply] = length + 1
        if length:
            copy_within(self.lines, row + 1, row + self.capacity, length)

    def best_of_moves(self, state: State, best: float) -> float:
        """Return `best`, which is still infinite if the game gave no move to try."""
        if abs(best) == inf:
            self.no_moves(state)
        return best

    def line(self, ply: int) -> list[int]:
        row = ply * self.capacity
        return list(self.lines[row : row + self.lengths[ply]])

    def probe(
        self,
        game: Rules[State, Move],
        state: State,
        depth: int,
        ply: int,
        alpha: float,
        beta: float,
    ) -> Probe:
        """Look a node up in the transposition table, if there is one."""
        if not game.keyed:
            return _NO_TABLE
        key = pack_key(self.table_view, game.key(state))
        nodes, estimates = self.nodes, self.estimates
        stored, tag = self.table_view.probe(key, depth)
        value = delayed(stored, ply)
        is_hit = (
            ply != self.root
            and answers(tag, depth, self.style)
            and settles(tag, value, alpha, beta)
        )
        if is_hit:
            self.table_hits += 1
            self.estimates += 0 if tag & PROVEN else 1
        return Probe(is_hit, value, move_of(tag), key, depth, alpha, beta, nodes, estimates)

    def store(self, game: Rules[State, Move], entry: Probe, ply: int, value: float) -> None:
        """Store a node's fail-soft value. A win is stored as its distance from the node itself."""
        if not game.keyed or entry.is_hit:
            return
        flags = bound_flags(value, entry.alpha, entry.beta) | self.style
        if self.estimates == entry.estimates_before:
            flags |= PROVEN
        move = index_in(self.lines[ply * self.capacity]) if self.lengths[ply] else NO_MOVE
        tag = make_tag(flags, entry.depth, move, self.nodes - entry.nodes_before)
        self.table_view.store(entry.key, delayed(value, -ply), tag)

    @in_python
    def grow(self) -> None:
        if self.capacity > MAX_PLY:
            self.line_too_long()
        old, capacity = self.capacity, min(2 * self.capacity, MAX_PLY + 1)
        lines = self.int_buffer(capacity**2)
        for ply in range(old):
            lines[ply * capacity : ply * capacity + old] = self.lines[ply * old : (ply + 1) * old]
        self.lines, self.capacity = lines, capacity
        self.lengths += self.int_buffer(capacity - old)
