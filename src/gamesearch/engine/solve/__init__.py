"""`solve`: the exact value, by a series of null-window tests, as in MTD(f).

interval.py chooses each test, solver.py runs them, and proof.py is the search that answers one.
"""

from collections.abc import Callable, Collection
from concurrent.futures import Executor
from threading import Event

from gamesearch import options
from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.engine.job import techniques
from gamesearch.engine.reuse import job_for
from gamesearch.engine.solve.solver import Solver
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.result import Result
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.restart import restartable
from gamesearch.table import Table


@restartable
def solve(
    game: Game[State, Move],
    state: State | None = None,
    *,
    weak: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Result[Move]], object] | None = None,
    table: Table | None = None,
    tablebase: Tablebase[State, Move] | None = None,
    threads: int = 1,
    executor: Executor | None = None,
    jit: bool | None = None,
    without: Collection[str] = (),
) -> Result[Move]:
    """The value with best play to the end of the game. With `weak=True`, only who wins.

    If a limit stops it first, the result is not `solved`: its value is the bound that has been
    proved, and its move secures the most that has been proved for the player to move.
    A game that can go on for ever gets the right answer or a `LimitError`.

    `executor` spreads the work over processes or machines. The other options are as in `search`.
    """
    weak = options.flag("weak", weak)
    limits = Limits(seconds, nodes, stop, progress)
    if executor is not None:
        from gamesearch.engine.distributed.coordinator import (
            solve_on,  # Most programs never need it.
        )

        if techniques(without, Solver.TECHNIQUES):
            raise OptionError("without cannot be used with an executor")
        if tablebase is not None:
            raise OptionError("tablebase cannot be used with an executor. Use threads= instead.")
        return solve_on(
            executor, game, state, weak=weak, limits=limits, table=table, threads=threads, jit=jit
        )

    job: Solver[State, Move]
    if tablebase is None:
        job = job_for(Solver, game, state, limits, None, None, table, threads, jit, without)
    else:
        job = Solver(
            game,
            state,
            limits=limits,
            table=table,
            tablebase=tablebase,
            threads=threads,
            jit=jit,
            without=without,
        )
    with job:
        if result := job.finished(job.state):
            return result
        interval = job.interval(job.state, weak=weak)
        limits.best_so_far = lambda: job.with_true_winner(interval.result(job.stats()))
        job.close_in(job.state, interval)
        line = job.line(job.state, interval)
        return job.with_true_winner(interval.result(job.stats(), line))
