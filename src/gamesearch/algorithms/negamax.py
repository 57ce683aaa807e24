"""Negamax: minimax in one function, since min(a, b) is -max(-a, -b)."""

from math import inf

from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.textbook import TextbookJob


@restartable
def negamax(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """The same answer as `minimax`, from the same nodes."""
    with TextbookJob(game, state, depth=depth, evaluate=evaluate, jit=jit) as job:
        return job.result(job.value(negamax_value, 1.0))


def negamax_value(
    game: Rules[State, Move],
    search: DepthFirstSearch,
    state: State,
    depth: int,
    ply: int,
    side: float,
) -> float:
    """The value for `side`, which is 1 for player 0 and -1 for the others.

    The sign flips when the side changes, not at every ply, so extra turns come out right.
    """
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return side * leaf
    mover = 1.0 if search.maximises(game, state) else -1.0
    best = -inf
    for index, move in enumerate(game.moves(state)):
        value = negamax_value(game, search, game.play(state, move), depth - 1, ply + 1, mover)
        if value > best:
            best = value
            search.new_best(game, ply, index, move)
    return side * mover * search.best_of_moves(state, best)
