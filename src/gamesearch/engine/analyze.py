"""`analyze`: the value of every move."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from threading import Event

from gamesearch import options
from gamesearch.engine.job import is_limited
from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.solve.solver import Solver
from gamesearch.game import Game, Move, State, legal_moves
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
    evaluate: Evaluator[State] | None = None,
    table: Table | None = None,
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
    if depth is None and not is_limited(limits):
        options.function("evaluate", evaluate)
        with Solver(
            game, state, limits=limits, table=table, threads=threads, jit=jit, without=without
        ) as solver:
            return _solve_each(solver)
    with Deepening(
        game,
        state,
        limits=limits,
        depth=depth,
        evaluate=evaluate,
        table=table,
        threads=threads,
        jit=jit,
        without=without,
    ) as job:
        return _deepen_together(job)


def _deepen_together(job: Deepening[State, Move]) -> list[Result[Move]]:
    moves = legal_moves(job.game, job.state)
    if not moves:
        return []
    maximising = job.game.to_move(job.state) == 0
    unsearched = job.unsearched()
    results = [replace(unsearched, move=move, line=(move,)) for move in moves]
    values: list[list[float]] = [[] for _ in moves]
    job.limits.best_so_far = lambda: _ranked(results, maximising, job.stats())[0]
    with suppress(Stopped):
        for depth in job.depths():
            results = [
                result if result.solved else job.result_of(job.pass_after((move,), depth, earlier))
                for move, result, earlier in zip(moves, results, values, strict=True)
            ]
            for result, earlier in zip(results, values, strict=True):
                earlier.append(result.value)
            job.limits.report()
            if all(result.solved for result in results):
                break
    return _ranked(results, maximising, job.stats())


def _solve_each(job: Solver[State, Move]) -> list[Result[Move]]:
    moves = legal_moves(job.game, job.state)
    if not moves:
        return []
    root = job.interval(job.state)
    job.limits.best_so_far = lambda: root.result(job.stats())
    results: list[Result[Move]] = []
    for move in moves:
        child = job.game.play(job.state, move)
        if final := job.finished(child):
            value, line = final.value, final.line
        else:
            interval = job.interval(child)
            job.close_in(child, interval)
            value, line = interval.low, job.line(child, interval)
        results.append(make_result((move, *line), delayed(value, 1), Stats(), proven=True))
        root.secure(results[-1].value, move)
    results = _ranked(results, root.maximising, job.stats())
    job.limits.best_so_far = lambda: results[0]
    job.limits.report()
    return results


def _ranked(results: list[Result[Move]], maximising: bool, stats: Stats) -> list[Result[Move]]:
    ranked = sorted(results, key=lambda result: result.value, reverse=maximising)
    return [replace(result, stats=stats) for result in ranked]
