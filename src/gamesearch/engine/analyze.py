"""`analyze`: the value of every move."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event

from gamesearch import options
from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.engine.job import is_limited
from gamesearch.engine.rating import rate_moves, with_stats
from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.search.jobs import new_deepening
from gamesearch.engine.solve.solver import Solver
from gamesearch.game import Game, Move, State, legal_moves, repetition_limit
from gamesearch.kernel.rules import Evaluator
from gamesearch.result import Result, Stats, make_result
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.score import delayed
from gamesearch.table import Table


@restartable
def analyze(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Result[Move]], object] | None = None,
    history: Sequence[State] | None = None,
    evaluate: Evaluator[State] | None = None,
    table: Table | None = None,
    tablebase: Tablebase[State, Move] | None = None,
    threads: int = 1,
    jit: bool | None = None,
    without: Collection[str] = (),
) -> list[Result[Move]]:
    """A result for each legal move, the mover's best first, and equals in the order of `moves`.

    With a depth or a limit, the moves are deepened together, so that their values compare; a move
    is left at the depth where it is solved. With neither, each is solved as by `solve`. Every
    result has the stats of the whole call. The options are as in `search`.
    """
    limits = Limits(seconds, nodes, stop, progress)
    if depth is None and not is_limited(limits) and not repetition_limit(game):
        options.function("evaluate", evaluate)
        with Solver(
            game,
            state,
            limits=limits,
            table=table,
            tablebase=tablebase,
            threads=threads,
            jit=jit,
            without=without,
        ) as solver:
            return _solve_each(solver)
    with new_deepening(
        game,
        state,
        limits=limits,
        depth=depth,
        history=history,
        evaluate=evaluate,
        table=table,
        tablebase=tablebase,
        threads=threads,
        jit=jit,
        without=without,
    ) as job:
        return _deepen_together(job)


def _deepen_together(job: Deepening[State, Move]) -> list[Result[Move]]:
    moves = legal_moves(job.game, job.state)
    if not moves:
        return []

    def rate(move: Move, depth: int, earlier: list[Result[Move]]) -> Result[Move]:
        if earlier and earlier[-1].solved:
            return earlier[-1]
        return job.result_of(job.pass_after((move,), depth, [each.value for each in earlier]))

    unsearched = job.unsearched()
    results = [replace(unsearched, move=move, line=(move,)) for move in moves]
    job.limits.best_so_far = lambda: replace(results[0], stats=job.stats())
    with suppress(Stopped):
        for deeper in rate_moves(job.game, job.state, rate, job.depths()):
            results = deeper
            job.limits.report()
    return with_stats(results, job.stats())


def _solve_each(job: Solver[State, Move]) -> list[Result[Move]]:
    if not legal_moves(job.game, job.state):
        return []
    root = job.interval(job.state)

    def rate(move: Move, *_: object) -> Result[Move]:
        child = job.game.play(job.state, move)
        if final := job.finished(child):
            value, line = final.value, final.line
        else:
            interval = job.interval(child)
            job.close_in(child, interval)
            value, line = interval.low, job.line(child, interval)
        result = make_result((move, *line), delayed(value, 1), Stats(), proven=True)
        root.secure(result.value, move)
        return job.with_true_winner(result)

    job.limits.best_so_far = lambda: job.with_true_winner(root.result(job.stats()))
    results = with_stats(next(rate_moves(job.game, job.state, rate, [None])), job.stats())
    job.limits.best_so_far = lambda: results[0]
    job.limits.report()
    return results
