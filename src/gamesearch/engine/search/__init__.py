"""`search` and `deepen`: the best move within limits.

deepening.py runs passes of growing depth, and pvs.py is the search that each pass makes. pace.py
decides when to stop on a clock, repetition.py and own_rule.py add draws by repetition, and jobs.py
chooses among them.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from threading import Event
from time import perf_counter

from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.engine.reuse import job_for
from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.search.jobs import may_repeat, new_deepening
from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Evaluator
from gamesearch.kernel.runner import Handover
from gamesearch.result import Result
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.restart import restartable, unless_it_fails_too
from gamesearch.runtime.time_control import Clock
from gamesearch.table import Table


@restartable
def search(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Result[Move]], object] | None = None,
    clock: Clock | None = None,
    history: Sequence[State] | None = None,
    evaluate: Evaluator[State] | None = None,
    table: Table | None = None,
    tablebase: Tablebase[State, Move] | None = None,
    threads: int = 1,
    jit: bool | None = None,
    selective: bool = False,
    without: Collection[str] = (),
) -> Result[Move]:
    """The best move, from ever deeper searches until a limit is reached or the value is proven.

    The result is that of the last depth that was finished. If there was none it has depth 0, a
    legal move and the state's estimate. With no limit, the search goes to the end of the game.

    `stop` ends the search when it is set. `progress` is called with the best result so far, after
    each depth and about ten times a second. `threads` needs a compiled game and no `nodes`.
    Given a `clock`, the search chooses how much of that time to spend. `history` has the game's
    earlier states, oldest first, for a game with `draw_by_repetition`. `selective` allows
    techniques that see deeper in the same time, but may change an estimate.
    States that `tablebase` holds are not searched: their exact values are looked up.
    `without` names techniques to turn off, to see what they buy; none of them changes a value.
    """
    limits = Limits(seconds, nodes, stop, progress, clock)
    job: Deepening[State, Move]
    if history is None and tablebase is None and selective is False and not may_repeat(game):
        job = job_for(Deepening, game, state, limits, depth, evaluate, table, threads, jit, without)
    else:
        job = new_deepening(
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
            selective=selective,
            without=without,
        )
    with job:
        return job.last_result()


def deepen(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Result[Move]], object] | None = None,
    clock: Clock | None = None,
    history: Sequence[State] | None = None,
    evaluate: Evaluator[State] | None = None,
    table: Table | None = None,
    tablebase: Tablebase[State, Move] | None = None,
    threads: int = 1,
    jit: bool | None = None,
    selective: bool = False,
    without: Collection[str] = (),
) -> Iterator[Result[Move]]:
    """The results of `search`, one for each depth as it is finished, and always at least one.

    The search waits while a result is in the caller's hands, and so does the clock of `seconds`.
    Beyond depth 64 the steps are longer than one ply.
    """
    limits = Limits(seconds, nodes, stop, progress, clock)
    new_job = partial(
        new_deepening,
        game,
        state,
        limits=limits,
        depth=depth,
        evaluate=evaluate,
        table=table,
        tablebase=tablebase,
        threads=threads,
        jit=jit,
        history=history,
        selective=selective,
        without=without,
    )
    job = new_job()
    if job.contents:  # The rules are read now, and may have changed by the first result.
        job.contents.require_same_rules(job.rules)
    return _on_any_route(_with_pauses(job, perf_counter()), new_job)


def _on_any_route(
    results: Iterator[Result[Move]], new_job: Callable[[], Deepening[State, Move]], given: int = 0
) -> Iterator[Result[Move]]:
    """After a handover the passes are run again, and those that have been given are left out."""
    try:
        for result in islice(results, given, None):
            given += 1
            yield result
    except Handover as handover:
        withdraw = handover.withdraw
    else:
        return
    with unless_it_fails_too(withdraw):
        yield from _on_any_route(_with_pauses(new_job(), perf_counter()), new_job, given)


def _with_pauses(job: Deepening[State, Move], paused: float) -> Iterator[Result[Move]]:
    """The job's results. While the caller has one, the clock stops and the table is let go."""
    job.limits.started += perf_counter() - paused
    job.leave_cleared_table()
    if job.look_ups:
        job.look_ups.resume()
    with job:
        for result in job.results(watched=True):
            # The caller may never come back, or may use the table meanwhile, or clear it.
            job.close_table()
            if job.look_ups:
                job.look_ups.pause()
            paused = perf_counter()
            yield result
            job.limits.started += perf_counter() - paused
            job.leave_cleared_table()
            job.reopen_table()
            if job.look_ups:
                job.look_ups.resume()
