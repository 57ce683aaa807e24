"""The kernel of `solve`: null-window tests until the value is known, and then its line of play."""

from gamesearch.engine.job import LINE_NODES
from gamesearch.engine.solve.interval import ValueRange
from gamesearch.engine.solve.proof import find_line, proven_bound
from gamesearch.engine.solve.thread import ProofThread
from gamesearch.game import Move, State
from gamesearch.kernel.record import Moves
from gamesearch.kernel.rules import Rules
from gamesearch.score import delayed


class MtdThread(ProofThread):
    """The record of one thread of `solve`, with what its tests have proved of the root."""

    proved: ValueRange
    has_best: bool
    best: Moves
    """If `has_best`, its one item is the move that secures what is proved for the mover."""
    best_reference: int
    last_node: int
    """The job's own limit. `node_limit` may be lower during the tests for a quick win."""


def close_in(
    game: Rules[State, Move], proof: MtdThread, state: State, goal: float, goes_on: bool
) -> float:
    """Test `goal`, and return the bound. With `goes_on`, make all the other tests as well.

    That spares an easy solve a return to Python after each, which would take longer than the test.
    """
    proof.root = proof.stack.top = 0
    proof.abdada.start_at_root()
    bound = proven_bound(game, proof, state, 0, goal)
    if not goes_on:
        return bound

    proved, maximising = proof.proved, proof.maximises(game, state)
    while True:
        if (bound >= goal) == maximising:
            proof.best[0], proof.best_reference = proof.line[0], proof.line_references[0]
            proof.has_best = True
        proved.take_in(goal, bound)
        next_goal = proved.next_goal()
        if proved.next_quick_goal() is None:
            proof.node_limit = proof.last_node
        if next_goal is None:
            break
        goal = next_goal
        bound = proven_bound(game, proof, state, 0, goal)

    if not proved.weak and proof.has_best:
        proof.root, proof.node_limit = 1, min(proof.last_node, 2 * proof.nodes + LINE_NODES)
        find_line(game, proof, game.play(state, proof.best[0]), delayed(proved.low, -1))
    return bound
