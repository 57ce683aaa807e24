"""Alpha-beta: minimax that skips the moves that cannot change the answer."""

from math import inf
from typing import Literal

from gamesearch._portable.rules import Evaluator, Rules
from gamesearch._run import options
from gamesearch._run.walk import Walk
from gamesearch.algorithms._textbook import Textbook
from gamesearch.game import Game, Move, State
from gamesearch.result import Result
from gamesearch.table import Table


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
    with Textbook(game, state, depth=depth, evaluate=evaluate, table=table, jit=jit) as job:
        job.search.fail_hard = fail_hard
        return job.result_within(alphabeta_value, alpha, beta)


def alphabeta_value(
    game: Rules[State, Move],
    search: Walk,
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """Player 0 can already get `alpha` elsewhere, and the others can hold it to `beta`.

    So a result of at most `alpha` is an upper bound, and one of at least `beta` a lower bound.
    """
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return search.returned(leaf, alpha, beta)
    node = search.look_up(game, state, depth, ply, alpha, beta)
    if node.settled:
        return search.returned(node.value, alpha, beta)

    maximising = search.maximises(game, state)
    best = -inf if maximising else inf
    low, high = alpha, beta
    for index, move in enumerate(game.moves(state)):
        value = alphabeta_value(game, search, game.play(state, move), depth - 1, ply + 1, low, high)
        if value > best if maximising else value < best:
            best = value
            search.new_best(ply, index)
            low, high = (max(low, best), high) if maximising else (low, min(high, best))
            if low >= high:
                search.cutoffs += 1
                break

    search.remember(game, node, ply, search.best_of_moves(state, best))
    return search.returned(best, alpha, beta)
