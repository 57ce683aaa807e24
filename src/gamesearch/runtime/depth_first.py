"""The bookkeeping of a depth-first search: its lines of best play, and its table."""

from math import inf
from typing import Any, NamedTuple

from gamesearch.game import Move, State
from gamesearch.kernel.primitives import Words, copy_within, pack_key
from gamesearch.kernel.record import Ints, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.limits import Limits
from gamesearch.score import MAX_PLY, delayed
from gamesearch.table.tags import NO_MOVE, PROVEN, answers, bound_flags, make_tag, move_of, settles
from gamesearch.table.view import TableView

_FIRST_ROOM = 16


class Lookup(NamedTuple):
    """What the table said of a node, and what `DepthFirstSearch.remember` needs to store it."""

    settled: bool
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


_NO_TABLE = Lookup(False, 0.0, NO_MOVE, (0,), 0, 0.0, 0.0, 0, 0)


class DepthFirstSearch(Counters):
    """Also keeps the best line below each ply, as indexes into the lists of moves."""

    lines: Ints
    """One row of `room` indexes for each ply."""
    lengths: Ints
    room: int
    root: int
    """The ply that must be searched whatever the table knows, because a move is wanted."""
    table_view: TableView
    hinted: int
    """`HINTED` if this search uses the game's hints, else 0."""
    fail_hard: bool

    def __init__(self, rules: Rules[Any, Any], limits: Limits) -> None:
        super().__init__(rules, limits)
        if self.is_new:
            self.room = _FIRST_ROOM
            self.lines = self.int_buffer(self.room**2)
            self.lengths = self.int_buffer(self.room)
        self.root = self.hinted = 0
        self.fail_hard = False

    def visit(self, game: Rules[State, Move], state: State, depth: int, ply: int) -> float | None:
        """Count a node. Return its value if it is a leaf: the game is over, or the depth spent."""
        if self.nodes >= self.check_at:
            self.check_limits()
        self.nodes += 1
        if ply >= self.room:
            self.make_room()
        self.lengths[ply] = 0
        outcome = game.outcome(state)
        if outcome is not None:
            return self.final_value(state, outcome, ply)
        if depth == 0:
            return self.estimate(game, state)
        return None

    def new_best(self, ply: int, index: int) -> None:
        """The best line at `ply` is now move `index`, then the line that was just searched."""
        row, length = ply * self.room, self.lengths[ply + 1]
        self.lines[row] = index
        self.lengths[ply] = length + 1
        if length:
            copy_within(self.lines, row + 1, row + self.room, length)

    def best_of_moves(self, state: State, best: float) -> float:
        """Return `best`, which is still infinite if the game gave no move to try."""
        if abs(best) == inf:
            self.no_moves(state)
        return best

    def line(self, ply: int) -> list[int]:
        row = ply * self.room
        return list(self.lines[row : row + self.lengths[ply]])

    def look_up(
        self,
        game: Rules[State, Move],
        state: State,
        depth: int,
        ply: int,
        alpha: float,
        beta: float,
    ) -> Lookup:
        if not game.keyed:
            return _NO_TABLE
        key = pack_key(self.table_view, game.key(state))
        nodes, estimates = self.nodes, self.estimates
        stored, tag = self.table_view.probe(key, depth)
        value = delayed(stored, ply)
        settled = (
            ply != self.root
            and answers(tag, depth, self.hinted)
            and settles(tag, value, alpha, beta)
        )
        if settled:
            self.table_hits += 1
            self.estimates += 0 if tag & PROVEN else 1
        return Lookup(settled, value, move_of(tag), key, depth, alpha, beta, nodes, estimates)

    def remember(self, game: Rules[State, Move], node: Lookup, ply: int, value: float) -> None:
        """Store a node's fail-soft value. A win is stored as its distance from the node itself."""
        if not game.keyed:
            return
        flags = bound_flags(value, node.alpha, node.beta) | self.hinted
        if self.estimates == node.estimates_before:
            flags |= PROVEN
        move = self.lines[ply * self.room] if self.lengths[ply] else NO_MOVE
        tag = make_tag(flags, node.depth, move, self.nodes - node.nodes_before)
        self.table_view.store(node.key, delayed(value, -ply), tag)

    @in_python
    def make_room(self) -> None:
        if self.room > MAX_PLY:
            self.line_too_long()
        old, room = self.room, min(2 * self.room, MAX_PLY + 1)
        lines = self.int_buffer(room**2)
        for ply in range(old):
            lines[ply * room : ply * room + old] = self.lines[ply * old : (ply + 1) * old]
        self.lines, self.room = lines, room
        self.lengths += self.int_buffer(room - old)
