"""What each legal move is worth, according to any of the library's searchers."""

import time
from dataclasses import dataclass, replace
from typing import Any

from gamesearch import options as checks
from gamesearch.algorithms.maxn import maxn
from gamesearch.algorithms.mcts import MctsResult, MoveStats, mcts
from gamesearch.algorithms.tabulate import tabulate
from gamesearch.engine.analyze import analyze
from gamesearch.engine.rating import rate_moves, with_stats
from gamesearch.engine.search import search
from gamesearch.engine.solve import solve
from gamesearch.game import Game, Move, State, legal_moves
from gamesearch.kernel.rules import Rules
from gamesearch.players.searcher import Searcher
from gamesearch.result import Bound, Move_co, Result, Stats, lost_to_several, make_result, total_of
from gamesearch.runtime.deepening import SharedLimits
from gamesearch.runtime.sides import has_several_opponents
from gamesearch.runtime.vectors import leader
from gamesearch.score import delayed, is_forced, plies_to_end
from gamesearch.table import Table


@dataclass(frozen=True, kw_only=True)
class _MctsRating(Result[Move_co]):
    visits: int


def rate_each_move(
    searcher: Searcher, game: Game[State, Move], state: State, **changes: Any
) -> list[Result[Move]]:
    """A result for each legal move, best first. `searcher` must be an extended one."""
    options = searcher.options | changes
    if searcher.function is search:
        return analyze(game, state, **options)
    if searcher.function is mcts:
        result = mcts(game, state, **options)
        return [_mcts_rating(game, state, result, move) for move in result.moves]
    if searcher.deepens or searcher.function is maxn:
        return _by_deepening(SharedLimits(searcher.function, options), game, state)
    if searcher.function is tabulate:  # One tablebase then answers for every move.
        searcher(game, state, **changes)
    if searcher.function is solve:
        options.setdefault("table", Table())
    return _by_solving(searcher, game, state, options)


def _by_deepening(
    limits: SharedLimits, game: Game[State, Move], state: State
) -> list[Result[Move]]:
    def rate(move: Move, depth: int | None, _: object) -> Result[Move]:
        below = None if depth is None else checks.whole_number("depth", depth, 1) - 1
        return _one_move_earlier(move, limits.search(game, game.play(state, move), below))

    return limits.deepest(rate_moves(game, state, rate, limits.depths))


def _by_solving(
    searcher: Searcher, game: Game[State, Move], state: State, options: dict[str, Any]
) -> list[Result[Move]]:
    """Each move gets an equal share of the time and nodes that the earlier moves have left."""
    move_count, started = len(legal_moves(game, state)), time.monotonic()
    done: list[Stats] = []

    def rate(move: Move, *_: object) -> Result[Move]:
        work, waiting = total_of(done), move_count - len(done)
        share = dict(options)
        if "seconds" in options:
            spent = time.monotonic() - started - work.compile_seconds
            share["seconds"] = max(0, options["seconds"] - spent) / waiting
        if "nodes" in options:
            share["nodes"] = max(0, options["nodes"] - work.nodes) // waiting
        if searcher.function is solve and (progress := options.get("progress")):
            share["progress"] = lambda reply: progress(_one_move_earlier(move, reply))
        reply = searcher(game, game.play(state, move), **share)
        done.append(reply.stats)
        return _one_move_earlier(move, reply)

    results = next(rate_moves(game, state, rate, [None]))
    return with_stats(results, searcher.tablebase.stats if searcher.tablebase else total_of(done))


def _one_move_earlier(move: Move, reply: Result[Move]) -> Result[Move]:
    """The result of `move`, from the result of the state that it leads to."""
    if reply.payoffs is not None:
        return _with_payoffs_one_move_earlier(move, reply, reply.payoffs)
    result = make_result(
        (move, *reply.line),
        delayed(reply.value, 1),
        reply.stats,
        bound=reply.bound,
        depth=None if reply.depth is None else reply.depth + 1,
        proven=reply.solved,
    )
    # An average over chance has no winner, and a loss to several has no one winner.
    return replace(result, winner=reply.winner, _lost_to_several=reply._lost_to_several)


def _with_payoffs_one_move_earlier(
    move: Move, reply: Result[Move], payoffs: tuple[float, ...]
) -> Result[Move]:
    return replace(
        reply,
        move=move,
        line=(move, *reply.line),
        value=delayed(reply.value, 1),
        payoffs=tuple(delayed(payoff, 1) for payoff in payoffs),
        depth=None if reply.depth is None else reply.depth + 1,
        plies=None if reply.plies is None else reply.plies + 1,
    )


def _mcts_rating(
    game: Game[State, Move], state: State, result: MctsResult[Move], move: MoveStats[Move]
) -> Result[Move]:
    line = result.line if move.move == result.move else (move.move,)
    value, bound = move.mean or 0, Bound.EXACT
    if move.proven is not None:
        value = move.proven
        if is_forced(value):  # A quicker win has not been ruled out.
            bound = Bound.LOWER if value > 0 else Bound.UPPER
    rated = make_result(line, value, result.stats, bound=bound, proven=move.proven is not None)
    if result.payoffs is not None:
        payoffs, solved = move.payoffs or (0,) * len(result.payoffs), move.proven is not None
        winner = leader(payoffs, needs_win=True) if solved else None
        plies = None if winner is None else plies_to_end(payoffs[winner])
        rated = replace(rated, payoffs=payoffs, solved=solved, winner=winner, plies=plies)
    elif rated.winner == 1 and has_several_opponents(Rules(game), state):
        rated = lost_to_several(rated)
    return _MctsRating(**vars(rated), visits=move.visits)
