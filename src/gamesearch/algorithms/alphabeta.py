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
    """Player 0 can already get `alpha` elsewhere, and the others can hold it to `beta`.

    So a result of at most `alpha` is an upper bound, and one of at least `beta` a lower bound.
    """
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return _clamped(leaf, alpha, beta) if search.fail_hard else leaf
    if game.keyed:
        node = search.look_up(game, state, depth, ply, alpha, beta)
        if node.settled:
            return _clamped(node.value, alpha, beta) if search.fail_hard else node.value

    maximising = search.maximises(game, state)
    best = -inf if maximising else inf
    low, high = alpha, beta
    index = -1
    for index, move in enumerate(game.moves(state)):
        value = alphabeta_value(game, search, game.play(state, move), depth - 1, ply + 1, low, high)
        if value > best if maximising else value < best:
            best = value
            search.new_best(ply, index)
            if best >= high if maximising else best <= low:
                search.cutoffs += 1
                break
            if low < best < high:
                low, high = (best, high) if maximising else (low, best)
    if index < 0:
        search.no_moves(state)

    if game.keyed:
        search.remember(game, node, ply, best)
    return _clamped(best, alpha, beta) if search.fail_hard else best


def _clamped(value: float, alpha: float, beta: float) -> float:
    return min(max(value, alpha), beta)
