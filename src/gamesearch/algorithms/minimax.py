"""Minimax: try every move; player 0 takes the highest value, and everyone else the lowest."""

from math import inf

from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.textbook import TextbookJob


@restartable
def minimax(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """The value of `state` and the first best move, from every line of up to `depth` plies."""
    with TextbookJob(game, state, depth=depth, evaluate=evaluate, jit=jit) as job:
        return job.result(job.value(minimax_value))


def minimax_value(
    game: Rules[State, Move], search: DepthFirstSearch, state: State, depth: int, ply: int
) -> float:
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return leaf
    if search.maximises(game, state):
        return max_value(game, search, state, depth, ply)
    return min_value(game, search, state, depth, ply)


def max_value(
    game: Rules[State, Move], search: DepthFirstSearch, state: State, depth: int, ply: int
) -> float:
    best = -inf
    for index, move in enumerate(game.moves(state)):
        value = minimax_value(game, search, game.play(state, move), depth - 1, ply + 1)
        if value > best:
            best = value
            search.new_best(game, ply, index, move)
    return search.best_of_moves(state, best)


def min_value(
    game: Rules[State, Move], search: DepthFirstSearch, state: State, depth: int, ply: int
) -> float:
    best = inf
    for index, move in enumerate(game.moves(state)):
        value = minimax_value(game, search, game.play(state, move), depth - 1, ply + 1)
        if value < best:
            best = value
            search.new_best(game, ply, index, move)
    return search.best_of_moves(state, best)
