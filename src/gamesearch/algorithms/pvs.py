"""Principal variation search: trust the first move, and only test that the others are no better."""

from math import inf

from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import just_above, just_below
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.textbook import TextbookJob
from gamesearch.table import Table


@restartable
def pvs(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    table: Table | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """Minimax's answer, from fewer nodes than alpha-beta when the best move tends to come first."""
    with TextbookJob(game, state, depth=depth, evaluate=evaluate, table=table, jit=jit) as job:
        return job.result_within(pvs_value)


def pvs_value(
    game: Rules[State, Move],
    search: DepthFirstSearch,
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return leaf
    entry = search.probe(game, state, depth, ply, alpha, beta)
    if entry.is_hit:
        return entry.value

    maximising = search.maximises(game, state)
    best = -inf if maximising else inf
    for index, move in enumerate(game.moves(state)):
        child = game.play(state, move)
        if index == 0:
            value = pvs_value(game, search, child, depth - 1, ply + 1, alpha, beta)
        else:
            # No value fits inside a null window, so it only asks: is this move any better?
            low, high = (alpha, just_above(alpha)) if maximising else (just_below(beta), beta)
            value = pvs_value(game, search, child, depth - 1, ply + 1, low, high)
            if alpha < value < beta:
                value = pvs_value(game, search, child, depth - 1, ply + 1, alpha, beta)
        if value > best if maximising else value < best:
            best = value
            search.new_best(game, ply, index, move)
        if maximising:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            search.cutoffs += 1
            break

    search.store(game, entry, ply, search.best_of_moves(state, best))
    return best
