"""One test of `solve`: is the value at least `goal`?

Here a value counts its plies from its own state, as the table and the game's `bounds` do. So the
goal moves by one ply on the way down, and the value moves back on the way up.
"""

from math import inf, isnan, nan
from typing import Any

from gamesearch.bits import replace
from gamesearch.engine.hints import SearchThread
from gamesearch.engine.threads import mark_for
from gamesearch.game import Move, State
from gamesearch.kernel.primitives import (
    Words,
    just_above,
    pack_key,
    write_words,
)
from gamesearch.kernel.record import Ints, Moves, States, in_python, ints
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.limits import Limits
from gamesearch.score import LOSS, MAX_PLY, WIN, delayed
from gamesearch.table.tags import LOWER, NO_MOVE, PROVEN, TO_THE_END, UPPER, make_tag, move_of

OPEN = nan
"""In place of a value: the test needs a search."""

_WORK_MEMORY = 64
# Nearer the leaves, to wait for every child's bucket costs more than it saves.
_PROBING_WORK = 16
# Smaller subtrees are over before another thread could notice a mark.
_SHARED_WORK = 40
# A forced move is as quick to find again as an entry is, unless it starts a long chain of them.
_FORCED_WORK = 64


class ProofThread(SearchThread):
    """The record of one thread of `solve`. It uses its history only if there is no `priority`."""

    children: States
    """The state that each move on the stack leads to."""
    child_keys: Ints
    key_width: int
    room: int
    work: Ints
    """The nodes in the last few subtrees at each ply, which tell how far away the leaves are."""
    line: Moves
    """The best move so far at each ply of the path."""
    line_indexes: Ints
    """Where each of those stands in `candidates`."""
    root: int
    """The ply at which a move is wanted. The moves of `line` before it are settled."""

    uses_prefetch: bool
    uses_child_probes: bool
    uses_forced_moves: bool

    def __init__(self, rules: Rules[Any, Any], limits: Limits, without: frozenset[str]) -> None:
        super().__init__(rules, limits)
        self.root = 0
        if self.is_new:
            self.room = self.key_width = 0
            self.line = self.move_buffer(MAX_PLY + 1)
            self.line_indexes, self.work = ints(MAX_PLY + 1), ints(MAX_PLY + 1)
        self.uses_prefetch = "prefetch" not in without
        self.uses_child_probes = "child_probes" not in without
        self.uses_forced_moves = "forced_moves" not in without

    def fit_keys(self, width: int) -> None:
        if width != self.key_width:
            self.key_width, self.room = width, self.stack.room
            self.children = self.state_buffer(self.room)
            self.child_keys = ints(self.room * width)

    def wipe(self) -> bool:
        if self.stack.is_large():
            return False
        if not self.rules.has_priority:
            self.history.forget(self.cutoffs, 0)
        plies = min(self.nodes, MAX_PLY) + 1
        self.work[:plies] = ints(plies)
        return True

    def by_rules(self, game: Rules[State, Move], state: State, goal: float) -> float:
        """Count a node, and answer the test from its outcome or its bounds if they can."""
        self.count_node()
        outcome = game.outcome(state)
        if outcome is not None:
            return self.final_value(state, outcome, 0)
        low, high = self.bounds(game, state)
        # An open game cannot be won in less than one more move.
        if low >= goal or goal <= LOSS + 1:
            self.leaves += 1
            return max(low, LOSS + 1.0)
        if high < goal or goal > WIN - 1:
            self.leaves += 1
            return min(high, WIN - 1.0)
        return OPEN

    def push(
        self, game: Rules[State, Move], state: State, move: Move, index: int, child: State
    ) -> None:
        """Put a move on the stack, and start to fetch its child's bucket while it waits there."""
        key = pack_key(self.table_view, game.key(child)) if game.keyed else (0,)
        if game.keyed and self.uses_prefetch:
            self.table_view.prefetch(key)
        if game.has_priority:
            place = self.stack.push(move, index, self.priority(game, state, move), 0)
        else:
            number = game.number_move(self.history, move)
            merit = self.history.score(number, game.to_move(state) == 0)
            place = self.stack.push(move, index, 0.0, merit)
        if place >= self.room:
            self.make_room()
        self.children[place] = child
        write_words(self.child_keys, place * len(key), key)

    def choose(self, ply: int, move: Move, index: int) -> None:
        self.line[ply], self.line_indexes[ply] = move, index

    def child_key(self, place: int, like: Words) -> Words:
        key = like
        for word in range(len(like)):
            key = replace(key, word, self.child_keys[place * len(like) + word])
        return key

    @in_python
    def make_room(self) -> None:
        while self.room < self.stack.room:
            self.children *= 2
            self.child_keys *= 2
            self.room *= 2


def proven_bound(
    game: Rules[State, Move], proof: ProofThread, state: State, ply: int, goal: float
) -> float:
    """A lower bound that reaches `goal`, or else an upper bound that falls short of it.

    The state is open. Every cheap way to the answer is tried before any child is searched.
    """
    if ply >= MAX_PLY:
        proof.line_too_long()
    key = pack_key(proof.table_view, game.key(state)) if game.keyed else (0,)
    favourite = NO_MOVE
    if game.keyed:
        stored, tag = proof.table_view.probe_deepest(key)
        if ply != proof.root and _answers(stored, tag, goal):
            proof.table_hits += 1
            return stored
        favourite = move_of(tag)

    # A move decides the test if its value is on the mover's side of the goal.
    maximising = proof.maximises(game, state)
    goal = delayed(goal, -1)
    stack, busy, nodes_before = proof.stack, proof.busy, proof.nodes
    first = stack.top
    best = -inf if maximising else inf
    for index, move in enumerate(game.candidates(state)):
        child = game.play(state, move)
        value = proof.by_rules(game, child, goal)
        if isnan(value):
            proof.push(game, state, move, index, child)
            if index == favourite:
                stack.priorities[stack.top - 1] = inf
        elif value > best if maximising else value < best:
            best = value
            proof.choose(ply, move, index)
            if (value >= goal) == maximising:
                proof.cutoffs += 1
                stack.top = first
                return delayed(best, 1)
    if proof.nodes == nodes_before:
        proof.no_candidates(state)
    forced = stack.top - first <= 1 and proof.uses_forced_moves

    decider, usual_work = NO_MOVE, proof.work[ply] // _WORK_MEMORY
    if game.keyed and proof.uses_child_probes and not forced and usual_work >= _PROBING_WORK:
        for place in range(first, stack.top):
            stored, tag = proof.table_view.probe_deepest(proof.child_key(place, key))
            if _answers(stored, tag, goal) and (stored >= goal) == maximising:
                proof.table_hits += 1
                best, decider = stored, place
                proof.choose(ply, stack.moves[place], stack.indexes[place])
                break

    turn, put_off = first, stack.top
    shared = busy.shared and usual_work >= _SHARED_WORK
    while turn < stack.top and decider == NO_MOVE:
        place = stack.take(first, turn)
        turn += 1
        mark = mark_for(key, stack.indexes[place]) if shared else 0
        if mark and first + 1 < turn <= put_off and busy.is_marked(mark):
            stack.enqueue(place)
            continue
        busy.enter(mark)
        value = proven_bound(game, proof, proof.children[place], ply + 1, goal)
        busy.leave(mark)
        if value > best if maximising else value < best:
            best = value
            proof.choose(ply, stack.moves[place], stack.indexes[place])
            decider = place if (value >= goal) == maximising else NO_MOVE
    stack.top = first

    work = proof.nodes - nodes_before
    proof.work[ply] += work - usual_work
    if decider != NO_MOVE:
        proof.cutoffs += 1
        favourite = stack.indexes[decider]
        if not game.has_priority:
            number = game.number_move(proof.history, stack.moves[decider])
            proof.history.add(number, maximising, work)
    if game.keyed and (work > _FORCED_WORK or not forced):
        flags = PROVEN | (LOWER if best >= goal else UPPER)
        proof.table_view.store(key, delayed(best, 1), make_tag(flags, TO_THE_END, favourite, work))
    return delayed(best, 1)


def _answers(value: float, tag: int, goal: float) -> bool:
    return tag & PROVEN != 0 and tag & (LOWER if value >= goal else UPPER) != 0


def find_line(game: Rules[State, Move], proof: ProofThread, state: State, value: float) -> None:
    """Extend the settled `proof.line` with best play from a state that is worth exactly `value`."""
    while game.outcome(state) is None:
        goal = value if game.to_move(state) == 0 else just_above(value)
        if proven_bound(game, proof, state, proof.root, goal) != value:
            return
        state = game.play(state, proof.line[proof.root])
        proof.root += 1
        value = delayed(value, -1)
