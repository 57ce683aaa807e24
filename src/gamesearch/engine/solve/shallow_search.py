"""Ordering the moves of `solve` by a shallow search with the game's evaluator.

Far from the leaves a poor first move costs a large subtree, so a look ahead pays for itself. That
takes an evaluator that knows more than `priority`, so a game asks for it with `ordering_depth`.
"""

from math import inf, isnan

from gamesearch.engine.solve.thread import ProofThread
from gamesearch.game import Move, State, method_of
from gamesearch.kernel.inherited_hints import still_applies
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.rules import Rules
from gamesearch.score import MAX_PLY, WIN

_RESTS_ON = ("to_move", "moves", "play", "outcome", "evaluate", "priority")
# A test for a win in n plies looks no further than that, so the search takes this share at most.
_MOST_SHARE_OF_TEST = 1 / 4


def gives_ordering_depth(game: object) -> bool:
    """A subclass with an evaluator of its own, which may be slow, has not asked for the search."""
    return bool(
        method_of(game, "ordering_depth", 1)
        and getattr(game, "evaluate", None)
        and still_applies(game, "ordering_depth", _RESTS_ON)
    )


def add_shallow_values(
    game: Rules[State, Move], proof: ProofThread, state: State, first: int, goal: float
) -> None:
    """Add to the priority of each move on the stack what a shallow search makes of it."""
    asked = as_float(game.ordering_depth(state))
    if isnan(asked):
        proof.bad_ordering_depth(state)
    most = min(WIN - abs(goal), MAX_PLY) * _MOST_SHARE_OF_TEST
    depth, stack = int(max(0.0, min(asked, most))), proof.stack
    if depth > 0:
        sign = 1 if proof.maximises(game, state) else -1
        for place in range(first, stack.top):
            if stack.priorities[place] < inf:  # The table's move comes first in any case.
                value = shallow_value(game, proof, proof.children[place], depth - 1, -inf, inf)
                stack.priorities[place] += sign * value


def shallow_value(
    game: Rules[State, Move],
    proof: ProofThread,
    state: State,
    depth: int,
    alpha: float,
    beta: float,
) -> float:
    """Alpha-beta that keeps no line, and puts no estimate in the table of proofs."""
    outcome = game.outcome(state)
    if outcome is not None:
        return proof.final_value(state, outcome, 0)
    if depth == 0:
        return proof.estimate(game, state)
    maximising, nodes_before = proof.maximises(game, state), proof.nodes
    for move in game.candidates(state):
        proof.count_node()
        value = shallow_value(game, proof, game.play(state, move), depth - 1, alpha, beta)
        if maximising:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    if proof.nodes == nodes_before:
        proof.no_candidates(state)
    return alpha if maximising else beta
