"""One test of `solve`: is the value at least `goal`?

Here a value counts its plies from its own state, as the table and the game's `bounds` do. So the
goal moves by one ply on the way down, and the value moves back on the way up.
"""

from math import inf, isnan, nan
from typing import Any

from gamesearch._portable.primitives import as_float, just_above, pack_key
from gamesearch._portable.record import Ints, Moves, States, in_python, ints
from gamesearch._portable.rules import Rules
from gamesearch._run.limits import Limits
from gamesearch._run.meter import Meter
from gamesearch.engine.job import no_candidates_error
from gamesearch.engine.ordering import History, MoveStack
from gamesearch.engine.team import Busy, mark_for
from gamesearch.game import Move, State
from gamesearch.score import LOSS, MAX_PLY, WIN, delayed
from gamesearch.table.slots import Slots
from gamesearch.table.tag import LOWER, NO_MOVE, PROVEN, TO_THE_END, UPPER, make_tag, move_of

OPEN = nan
"""In place of a value: the test needs a search."""

_SHARED_WORK = 64


class Proof(Meter):
    """The record of one thread of `solve`."""

    slots: Slots
    stack: MoveStack
    history: History
    busy: Busy
    children: States
    """The state that each move on the stack leads to."""
    room: int
    work: Ints
    """The usual size of a subtree at each ply, which tells how far away the leaves are."""
    line: Moves
    length: int
    """How many moves of `line` are settled. The next is the one that decided the last test."""

    uses_prefetch: bool
    uses_child_probes: bool
    uses_forced_moves: bool

    def __init__(self, rules: Rules[Any, Any], limits: Limits, without: frozenset[str]) -> None:
        super().__init__(rules, limits)
        self.room, self.length = 64, 0
        self.children = self.state_buffer(self.room)
        self.line = self.move_buffer(MAX_PLY + 1)
        self.work = ints(MAX_PLY + 1)
        self.uses_prefetch = "prefetch" not in without
        self.uses_child_probes = "child_probes" not in without
        self.uses_forced_moves = "forced_moves" not in without

    def by_rules(self, game: Rules[State, Move], state: State, goal: float) -> float:
        """Count a node, and answer the test from its outcome or its bounds if they can."""
        self.count_node()
        outcome = game.outcome(state)
        if outcome is not None:
            return self.final_value(state, outcome, 0)
        low, high = float(LOSS + 1), float(WIN - 1)
        if game.has_bounds:
            least, most = game.bounds(state)
            low, high = max(low, as_float(least)), min(high, as_float(most))
        if low >= goal or high < goal:
            self.leaves += 1
            return low if low >= goal else high
        return OPEN

    def by_table(self, value: float, tag: int, goal: float) -> float:
        """Answer the test from an entry if it can."""
        if tag & PROVEN and tag & (LOWER if value >= goal else UPPER):
            self.table_hits += 1
            return value
        return OPEN

    def push(
        self, game: Rules[State, Move], state: State, move: Move, index: int, child: State
    ) -> None:
        if game.has_priority:
            place = self.stack.push(move, index, as_float(game.priority(state, move)), 0)
        else:
            place = self.stack.push(move, index, 0.0, 0)
        if place >= self.room:
            self.make_room()
        self.children[place] = child
        if game.keyed and self.uses_prefetch:
            self.slots.prefetch(pack_key(self.slots, game.key(child)))

    @in_python
    def make_room(self) -> None:
        while self.room < self.stack.room:
            self.children *= 2
            self.room *= 2

    @in_python
    def no_candidates(self, state: State) -> None:
        raise no_candidates_error(self.rules.game, state)


def proven_bound(
    game: Rules[State, Move], proof: Proof, state: State, ply: int, goal: float
) -> float:
    """A lower bound that reaches `goal`, or else an upper bound that falls short of it."""
    if ply >= MAX_PLY:
        proof.line_too_long()
    at_root = ply == proof.length
    key = pack_key(proof.slots, game.key(state)) if game.keyed else (0,)
    favourite = NO_MOVE
    if game.keyed:
        stored, tag = proof.slots.read(proof.slots.bucket(key, 0), key)
        favourite = move_of(tag)
        if not at_root and not isnan(proof.by_table(stored, tag, goal)):
            return stored

    maximising = proof.maximises(game, state)
    goal = delayed(goal, -1)
    stack, busy, nodes_before = proof.stack, proof.busy, proof.nodes
    first = stack.top
    best, best_index, decided = -inf if maximising else inf, NO_MOVE, False
    for index, move in enumerate(game.candidates(state)):
        child = game.play(state, move)
        value = proof.by_rules(game, child, goal)
        if isnan(value):
            proof.push(game, state, move, index, child)
            if index == favourite:
                stack.priorities[stack.top - 1] = inf
        elif value > best if maximising else value < best:
            best, best_index = value, index
            proof.line[ply] = move
            if (value >= goal) == maximising:
                stack.top = first
                return delayed(value, 1)
    if proof.nodes == nodes_before:
        proof.no_candidates(state)
    stack.sort(first)

    if game.keyed and proof.uses_child_probes:
        for turn in range(first, stack.top):
            place = stack.order[turn]
            child_key = pack_key(proof.slots, game.key(proof.children[place]))
            stored, tag = proof.slots.read(proof.slots.bucket(child_key, 0), child_key)
            if (stored >= goal) == maximising and not isnan(proof.by_table(stored, tag, goal)):
                best, best_index, decided = stored, stack.indexes[place], True
                proof.line[ply] = stack.moves[place]
                break

    turn, put_off = first, stack.top
    shared = busy.shared and proof.work[ply] >= _SHARED_WORK
    while turn < stack.top and not decided:
        place = stack.order[turn]
        turn += 1
        mark = mark_for(key, stack.indexes[place]) if shared else 0
        if mark and first + 1 < turn <= put_off and busy.is_marked(mark):
            stack.enqueue(place)
            continue
        busy.enter(mark)
        value = proven_bound(game, proof, proof.children[place], ply + 1, goal)
        busy.leave(mark)
        if value > best if maximising else value < best:
            best, best_index = value, stack.indexes[place]
            proof.line[ply] = stack.moves[place]
            decided = (value >= goal) == maximising
    stack.top = first

    work = proof.nodes - nodes_before
    proof.work[ply] += (work - proof.work[ply]) >> 3
    proof.cutoffs += 1 if decided else 0
    if game.keyed:
        flags = PROVEN | (LOWER if best >= goal else UPPER)
        tag = make_tag(flags, TO_THE_END, best_index if decided else favourite, work)
        proof.slots.keep(key, delayed(best, 1), tag)
    return delayed(best, 1)


def find_line(game: Rules[State, Move], proof: Proof, state: State, value: float) -> None:
    """Extend `proof.line` with best play from a state that is worth exactly `value`."""
    while game.outcome(state) is None:
        goal = value if game.to_move(state) == 0 else just_above(value)
        if proven_bound(game, proof, state, proof.length, goal) != value:
            return
        state = game.play(state, proof.line[proof.length])
        proof.length += 1
        value = delayed(value, -1)
