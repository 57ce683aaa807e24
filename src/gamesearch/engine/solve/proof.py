"""One null-window test of `solve`: is the value at least `goal`?

Here a value counts its plies from its own state, as the table and the game's `bounds` do. So the
goal moves by one ply on the way down, and the value moves back on the way up. Likewise the table
holds a value less the state's banked score, if the game gives one.
"""

from math import inf, isnan, nan
from typing import NamedTuple

from gamesearch.engine.solve.shallow_search import add_shallow_values
from gamesearch.engine.solve.thread import ProofThread
from gamesearch.game import Move, State
from gamesearch.kernel.banked_score import plus
from gamesearch.kernel.move_references import index_in
from gamesearch.kernel.primitives import Words, just_above, taken_at_once
from gamesearch.kernel.rules import Rules
from gamesearch.score import LOSS, MAX_PLY, WIN, delayed
from gamesearch.table.tags import LOWER, PROVEN, TO_THE_END, UPPER, make_tag, move_of

UNKNOWN = nan
"""In place of a bound, where only a search can tell."""

# These are sizes of subtrees, in nodes.
# Nearer the leaves, to wait for every child's bucket costs more than it saves.
_PROBING_WORK = 16
_ABDADA_WORK = 200
# A forced move is as quick to find again as an entry is, unless it starts a long chain of them.
_FORCED_WORK = 64
# During a longer search, the table may have forgotten the serial number that it gave the key.
_FORGETFUL_WORK = 256
# A plain search gives up after this many nodes, as a subtree may be far larger than is usual.
_MOST_PLAIN_WORK = 40
# One that has given up counts as this many, which keeps it rare where the table is worth more.
_FAILED_PLAIN_WORK = 300


class Test(NamedTuple):
    """The test at one node, as its stages see it."""

    ply: int
    key: Words
    maximising: bool
    goal: float
    """The goal for the children, which are one ply later."""
    table_move: int
    first: int
    """Where the node's moves begin on the stack."""

    def is_cutoff(self, value: float) -> bool:
        """Whether a child's bound gives the mover the answer that the mover wants."""
        return (value >= self.goal) == self.maximising

    def is_better(self, value: float, best: float) -> bool:
        return value > best if self.maximising else value < best


def proven_bound(
    game: Rules[State, Move], proof: ProofThread, state: State, ply: int, goal: float
) -> float:
    """A lower bound that reaches `goal`, or else an upper bound that falls short of it.

    The game is not over in `state`. Each cheap way to the answer is tried before any search.
    """
    if ply >= MAX_PLY:
        proof.line_too_long()

    # Near the leaves, the stages below cost more than the nodes that they save.
    if ply != proof.root and proof.is_near_leaves(ply):
        start = proof.nodes
        value = plain_bound(game, proof, state, goal, start + _MOST_PLAIN_WORK)
        proof.note_work(ply, _FAILED_PLAIN_WORK if isnan(value) else proof.nodes - start)
        if not isnan(value):
            return value

    # 1. The node's own entry in the table.
    key = proof.key_of(game, state)
    stored, tag = proof.probe(game, state, key, ply) if game.keyed else (0.0, 0)
    if ply != proof.root and _answers(stored, tag, goal):
        proof.table_hits += 1
        return stored

    maximising, stack, nodes_before = proof.maximises(game, state), proof.stack, proof.nodes
    test = Test(ply, key, maximising, delayed(goal, -1), move_of(tag), stack.top)

    # 2. Each child's outcome and bounds.
    best = make_children(game, proof, state, test)
    if test.is_cutoff(best):
        proof.cutoffs += 1
        stack.top = test.first
        return delayed(best, 1)

    # 3. Each child's entry in the table.
    is_forced_move = stack.top - test.first <= 1 and proof.uses_forced_moves
    if game.keyed and not is_forced_move:
        best = probe_children(game, proof, test, best)

    # 4. A search of the children that are still open.
    if not test.is_cutoff(best):
        if game.has_ordering_depth and stack.top - test.first > 1:
            add_shallow_values(game, proof, state, test.first, test.goal)
        best = search_children(game, proof, test, best)
    stack.top = test.first
    if proof.abdada.overtaken_at:  # Another thread has answered a test further up.
        return UNKNOWN

    # 5. Store the result.
    store_result(game, proof, state, test, best, proof.nodes - nodes_before, is_forced_move)
    return delayed(best, 1)


def plain_bound(
    game: Rules[State, Move], proof: ProofThread, state: State, goal: float, last_node: int
) -> float:
    """As `proven_bound`, with no table and no ordering; or `UNKNOWN` once past `last_node`.

    It makes a child only when its turn comes, so a cutoff saves making the others.
    """
    if proof.nodes > last_node:
        return UNKNOWN
    maximising, goal = proof.maximises(game, state), delayed(goal, -1)
    best = -inf if maximising else inf
    for move in taken_at_once(game.candidates(state)):
        proof.count_node()
        child = game.play(state, move)
        value = bound_by_rules(game, proof, child, goal)
        if isnan(value):
            value = plain_bound(game, proof, child, goal, last_node)
            if isnan(value):
                return UNKNOWN
        if (value >= goal) == maximising:
            proof.cutoffs += 1
            return delayed(value, 1)
        best = max(best, value) if maximising else min(best, value)
    if abs(best) == inf:
        proof.no_candidates(state)
    return delayed(best, 1)


def make_children(game: Rules[State, Move], proof: ProofThread, state: State, test: Test) -> float:
    """The best bound that the rules give for any child. The other children go on the stack."""
    best, nodes_before = -inf if test.maximising else inf, proof.nodes
    will_be_probed = not proof.is_near_leaves(test.ply + 1)
    for index, move in enumerate(game.candidates(state)):
        proof.count_node()
        child = game.play(state, move)
        value = bound_by_rules(game, proof, child, test.goal)
        if isnan(value):
            proof.push(game, state, move, index, child, will_be_probed)
            if index == test.table_move:
                proof.stack.priorities[proof.stack.top - 1] = inf
        elif test.is_better(value, best):
            best = value
            proof.choose(game, test.ply, move, index)
            if test.is_cutoff(best):
                break
    if proof.nodes == nodes_before:
        proof.no_candidates(state)
    return best


def bound_by_rules(
    game: Rules[State, Move], proof: ProofThread, state: State, goal: float
) -> float:
    """Answer the test by outcome, tablebase or `bounds`; or else `UNKNOWN`."""
    outcome = game.outcome(state)
    if outcome is not None:
        value = proof.final_value(state, outcome, 0)
        if game.has_banked_score:
            proof.check_final_score(game, state, value)
        return value
    if game.has_tablebase and not isnan(known := proof.look_up(game, state)):
        return known
    low, high = proof.bounds(game, state)
    # A game that is not over cannot be won in less than one more move.
    if low >= goal or goal <= LOSS + 1:
        proof.leaves += 1
        return max(low, LOSS + 1.0)
    if high < goal or goal > WIN - 1:
        proof.leaves += 1
        return min(high, WIN - 1.0)
    return UNKNOWN


def probe_children(game: Rules[State, Move], proof: ProofThread, test: Test, best: float) -> float:
    """Enhanced transposition cutoffs: the table may know a child that decides the test."""
    stack = proof.stack
    is_large = proof.usual_work(test.ply) >= _PROBING_WORK
    if proof.uses_child_probes and is_large and not proof.is_near_leaves(test.ply + 1):
        for place in range(test.first, stack.top):
            child, key = proof.children[place], proof.child_key(place, test.key)
            stored, tag = proof.probe(game, child, key, test.ply + 1)
            if _answers(stored, tag, test.goal) and test.is_cutoff(stored):
                proof.table_hits += 1
                proof.choose(game, test.ply, stack.moves[place], stack.indexes[place])
                return stored
    return best


def search_children(game: Rules[State, Move], proof: ProofThread, test: Test, best: float) -> float:
    """Test the children on the stack, the most promising first, until one causes a cutoff."""
    stack, is_large = proof.stack, proof.usual_work(test.ply) >= _ABDADA_WORK
    for place, move_hash in proof.abdada.in_order(stack, test.first, test.key, test.ply, is_large):
        value = proven_bound(game, proof, proof.children[place], test.ply + 1, test.goal)
        proof.abdada.finish(move_hash)
        if test.is_better(value, best):
            best = value
            proof.choose(game, test.ply, stack.moves[place], stack.indexes[place])
            if test.is_cutoff(best):
                break
    return best


def store_result(
    game: Rules[State, Move],
    proof: ProofThread,
    state: State,
    test: Test,
    best: float,
    work: int,
    is_forced_move: bool,
) -> None:
    """Keep what `work` nodes have shown, in the history and in the table."""
    proof.note_work(test.ply, work)
    move = test.table_move
    if test.is_cutoff(best):
        proof.cutoffs += 1
        move = index_in(proof.line_references[test.ply])
        if not game.has_priority:
            number = game.number_move(proof.history, proof.line[test.ply])
            proof.history.add(number, test.maximising, work)
    if game.keyed and (work > _FORCED_WORK or not is_forced_move):
        flags = PROVEN | (LOWER if best >= test.goal else UPPER)
        value = delayed(best, 1)
        if game.has_banked_score:
            value = plus(value, -proof.banked_score(game, state))
        key = proof.key_of(game, state) if work > _FORGETFUL_WORK else test.key
        proof.table_view.store(key, value, make_tag(flags, TO_THE_END, move, work))


def _answers(value: float, tag: int, goal: float) -> bool:
    """Whether a table entry is a proven bound on the side of `goal` that it lies on."""
    return tag & PROVEN != 0 and tag & (LOWER if value >= goal else UPPER) != 0


def find_line(game: Rules[State, Move], proof: ProofThread, state: State, value: float) -> None:
    """Extend `proof.line` from ply `proof.root` on, with best play from a state worth `value`."""
    proof.abdada.start_at_root()
    while game.outcome(state) is None:
        if game.has_tablebase and not isnan(proof.look_up(game, state)):
            return
        goal = value if game.to_move(state) == 0 else just_above(value)
        if proven_bound(game, proof, state, proof.root, goal) != value:
            return
        state = game.play(state, proof.line[proof.root])
        proof.root += 1
        value = delayed(value, -1)
