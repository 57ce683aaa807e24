"""Iterative deepening, which gives a limit of time or nodes to searchers that take only a depth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gamesearch import options as checks
from gamesearch.engine.rating import with_stats
from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import clock
from gamesearch.result import Result, Stats, total_of
from gamesearch.runtime.job import supervised
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.score import MAX_PLY


class SharedLimits:
    """The limits that all the searches for one answer share, and the work done so far.

    With `seconds` or `nodes`, the searches go one ply deeper at a time until those run out.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        options = dict(options)
        depth, seconds, nodes, stop, progress = (
            options.pop(name, None) for name in ("depth", "seconds", "nodes", "stop", "progress")
        )
        depth = None if depth is None else checks.whole_number("depth", depth, 0)
        self.depths: Sequence[int | None] = [depth]
        if depth != 0 and (seconds is not None or nodes is not None):
            self.depths = range(1, (depth or MAX_PLY) + 1)
        self._search = partial(function, **options)
        self._limits = Limits(seconds, nodes, stop, progress)
        self._may_stop = False
        self._work = Stats()

    def search(self, game: Game[State, Move], state: State, depth: int | None) -> Result[Move]:
        """One search, within what is left of the limits."""
        left = Limits()
        if self._may_stop:
            seconds = max(0.0, self._limits.seconds - self._work.seconds)
            nodes = max(0, self._limits.nodes - self._work.nodes)
            left = Limits(seconds, nodes, self._limits.stop)
        with supervised(limits=left):
            result: Result[Move] = self._search(game, state, depth=depth)
        self._count(result.stats)
        return result

    def deepest(self, iterations: Iterator[list[Result[Move]]]) -> list[Result[Move]]:
        """The last of `iterations`, one for each of `depths`, that the limits let finish."""
        results = next(iterations)  # The first ignores the limits, so that there is always a move.
        self._may_stop = True
        for _ in self.depths[1:]:
            if all(result.solved for result in results):
                break
            if self._limits.progress:
                self._limits.progress(replace(results[0], stats=self._work))
            try:
                results = next(iterations)
            except Stopped as stopped:
                self._count(stopped.stats)
                break
        return with_stats(results, self._work)

    def _count(self, more: Stats) -> None:
        work = total_of([self._work, more])
        self._work = replace(work, seconds=clock() - self._limits.started - work.compile_seconds)
