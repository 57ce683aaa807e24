"""Alpha-beta: minimax that skips the moves that cannot change the answer."""

from math import inf
from typing import Literal

from gamesearch import options
from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.textbook import TextbookJob
from gamesearch.table import Table


@restartable
def alphabeta(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    fail: Literal["soft", "hard"] = "soft",
    window: tuple[float, float] = (-inf, inf),
    table: Table | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """Minimax's answer if its value lies strictly inside `window`; otherwise a bound on it.

    With `fail="hard"` that bound is the window's edge. With "soft" it may be tighter.
    """
    fail_hard = options.choice("fail", fail, ("soft", "hard")) == "hard"
    alpha, beta = options.window("window", window)
    with TextbookJob(game, state, depth=depth, evaluate=evaluate, table=table, jit=jit) as job:
        job.search.fail_hard = fail_hard
        return job.result_within(alphabeta_value, alpha, beta)


def alphabeta_value(
    game: Rules[State, Move],
    search: DepthFirstSearch,
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """Player 0 can already get `alpha` elsewhere, and the others can already hold it to `beta`.

    So a result of at most `alpha` is an upper bound, and one of at least `beta` a lower bound.
    """
    value = search.visit(game, state, depth, ply)
    if value is None:
        entry = search.probe(game, state, depth, ply, alpha, beta)
        if entry.is_hit:
            value = entry.value
        elif search.maximises(game, state):
            value = max_value(game, search, state, depth, ply, alpha, beta)
        else:
            value = min_value(game, search, state, depth, ply, alpha, beta)
        search.store(game, entry, ply, value)

    # Fail-hard stops at the window's edge. Fail-soft returns all that the search has proved.
    return min(max(value, alpha), beta) if search.fail_hard else value


def max_value(
    game: Rules[State, Move],
    search: DepthFirstSearch,
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    best = -inf
    for index, move in enumerate(game.moves(state)):
        child = game.play(state, move)
        value = alphabeta_value(game, search, child, depth - 1, ply + 1, alpha, beta)
        if value > best:
            best = value
            search.new_best(game, ply, index, move)
        alpha = max(alpha, value)
        if alpha >= beta:  # The minimiser has a better choice earlier, and will not come here.
            search.cutoffs += 1
            break
    return search.best_of_moves(state, best)


def min_value(
    game: Rules[State, Move],
    search: DepthFirstSearch,
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    best = inf
    for index, move in enumerate(game.moves(state)):
        child = game.play(state, move)
        value = alphabeta_value(game, search, child, depth - 1, ply + 1, alpha, beta)
        if value < best:
            best = value
            search.new_best(game, ply, index, move)
        beta = min(beta, value)
        if alpha >= beta:
            search.cutoffs += 1
            break
    return search.best_of_moves(state, best)
