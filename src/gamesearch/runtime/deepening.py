"""Iterative deepening, which gives a limit of time or nodes to searchers that take only a depth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gamesearch import options as checks
from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import clock
from gamesearch.result import Result, Stats, total_of
from gamesearch.runtime.job import compile_clock, supervised
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.score import MAX_PLY


class SharedLimits:
    """The limits that all the searches for one answer share, and the work done so far.

    With `seconds` or `nodes`, or if `always_deepens`, the searches go one ply deeper at a time
    until a limit is reached.
    """

    def __init__(
        self, function: Callable[..., Any], options: dict[str, Any], *, always_deepens: bool = False
    ) -> None:
        options = dict(options)
        depth, seconds, nodes, stop, progress = (
            options.pop(name, None) for name in ("depth", "seconds", "nodes", "stop", "progress")
        )
        depth = None if depth is None else checks.whole_number("depth", depth, 0)
        self.depths: Sequence[int | None] = [depth]
        if depth != 0 and (always_deepens or seconds is not None or nodes is not None):
            self.depths = range(1, min(depth or MAX_PLY, MAX_PLY) + 1)
        self._search = partial(function, **options)
        self._limits = Limits(seconds, nodes, stop, progress)
        self._best: Result[Any] | None = None
        self._work = Stats()
        self._compiled_before = compile_clock()

    def search(self, game: Game[State, Move], state: State, depth: int | None) -> Result[Move]:
        """One search, within what is left of the limits."""
        left = Limits()
        if best := self._best:  # Until then there is no limit, so that there is always a move.
            seconds = max(0.0, self._limits.seconds - self._work.seconds)
            nodes = max(0, self._limits.nodes - self._work.nodes)
            left = Limits(seconds, nodes, self._limits.stop, self._limits.progress)
            left.best_so_far = lambda: replace(best, stats=self._work)
        with supervised(limits=left):
            result: Result[Move] = self._search(game, state, depth=depth)
        self._count(result.stats)
        return result

    def deepest(self, iterations: Iterator[list[Result[Move]]]) -> list[Result[Move]]:
        """The last of `iterations`, one for each of `depths`, that the limits let finish."""
        results: list[Result[Move]] = []
        try:
            for results in iterations:
                self._best = results[0]
                if self._limits.progress:
                    self._limits.progress(replace(self._best, stats=self._work))
                if all(result.solved for result in results):
                    break
        except Stopped as stopped:
            self._count(stopped.stats)
        return [replace(result, stats=self._work) for result in results]

    def deepest_result(self, game: Game[State, Move], state: State) -> Result[Move]:
        """The result of the deepest search from `state` that the limits let finish."""
        return self.deepest([self.search(game, state, depth)] for depth in self.depths)[0]

    def _count(self, more: Stats) -> None:
        # A search that had to start again on another route has compiled for longer than it says.
        compiling = compile_clock() - self._compiled_before
        seconds = clock() - self._limits.started - compiling
        work = total_of([self._work, more])
        self._work = replace(work, seconds=seconds, compile_seconds=compiling)
