"""`solve`: the exact value, by a series of null-window tests, as in MTD(f).

interval.py chooses each test, solver.py runs them, and proof.py is the search that answers one.
"""

from collections.abc import Callable, Collection
from concurrent.futures import Executor
from functools import partial
from os import PathLike
from threading import Event

from gamesearch import options
from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.engine.job import techniques
from gamesearch.engine.reuse import job_for
from gamesearch.engine.solve.solver import Solver
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State, require_game
from gamesearch.result import Result
from gamesearch.runtime.checkpoint import Checkpoint
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.restart import restartable
from gamesearch.storage.file import Path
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
    checkpoint: Path | None = None,
    checkpoint_seconds: float | None = None,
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

    `checkpoint` names a file that the table is loaded from, if it exists, and is saved to: every
    `checkpoint_seconds` (60 by default), on SIGTERM, and at the end. So the same call resumes.

    `executor` spreads the work over processes or machines. The other options are as in `search`.
    """
    weak = options.flag("weak", weak)
    limits = Limits(seconds, nodes, stop, progress)
    if checkpoint is not None:
        attempt = partial(
            solve,
            game,
            state,
            weak=weak,
            seconds=seconds,
            nodes=nodes,
            stop=stop,
            tablebase=tablebase,
            threads=threads,
            executor=executor,
            jit=jit,
            without=without,
        )
        return _with_checkpoint(
            attempt, game, state, table, progress, checkpoint, checkpoint_seconds
        )
    if checkpoint_seconds is not None:
        raise OptionError("checkpoint_seconds needs a checkpoint, the name of a file")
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


def _with_checkpoint(
    attempt: Callable[..., Result[Move]],
    game: Game[State, Move],
    state: State | None,
    table: Table | None,
    progress: Callable[[Result[Move]], object] | None,
    path: Path,
    seconds: float | None,
) -> Result[Move]:
    require_game(game)
    if not isinstance(path, str | PathLike):
        raise OptionError(f"checkpoint must be the name of a file, not {path!r}")
    if not isinstance(table, Table | None):
        raise OptionError(f"table must be a gamesearch.Table, not {table!r}")
    if game.outcome(game.initial() if state is None else state) is not None:
        return attempt(table=table)
    with Checkpoint(path, game, table, seconds) as checkpoint:
        try:
            result = attempt(table=checkpoint.table, progress=checkpoint.progress(progress))
        except BaseException:
            if checkpoint.has_begun and not checkpoint.has_saved_for_sigterm:
                checkpoint.save_or_warn()
            raise
        checkpoint.save_or_warn()
        return result
