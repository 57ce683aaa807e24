"""The value of each move, and the engine's limits, for searchers that know only of depth."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from threading import Event
from typing import Any, Generic

from gamesearch import options as checks
from gamesearch.game import Game, Move, State, legal_moves
from gamesearch.kernel.primitives import clock
from gamesearch.result import Result, Stats, make_result, total_of
from gamesearch.runtime.job import supervised
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.score import MAX_PLY, delayed


def one_move_earlier(move: Move, reply: Result[Move]) -> Result[Move]:
    """The result of `move`, from the result of the state that it leads to."""
    result = make_result(
        (move, *reply.line),
        delayed(reply.value, 1),
        reply.stats,
        bound=reply.bound,
        depth=None if reply.depth is None else reply.depth + 1,
        proven=reply.solved,
    )
    return replace(result, winner=reply.winner)  # An average over chance has no winner.


def best_first(results: Iterable[Result[Move]], player: int) -> list[Result[Move]]:
    return sorted(results, key=lambda result: -result.value if player == 0 else result.value)


def total_work(results: Iterable[Result[Move]]) -> Stats:
    return total_of(result.stats for result in results)


class DepthByDepth(Generic[State, Move]):
    """One use of a textbook searcher. Given `seconds` or `nodes`, it deepens until they run out."""

    def __init__(
        self,
        searcher: Callable[..., Result[Move]],
        game: Game[State, Move],
        state: State,
        *,
        depth: int | None = None,
        seconds: float | None = None,
        nodes: int | None = None,
        stop: Event | None = None,
        progress: Callable[[Result[Move]], object] | None = None,
        **options: Any,
    ) -> None:
        self._searcher, self._game, self._state, self._options = searcher, game, state, options
        self._depth = None if depth is None else checks.whole_number("depth", depth, 0)
        self._limits = Limits(seconds, nodes, stop, progress)
        self._deepens = seconds is not None or nodes is not None
        self._may_stop = False
        self._work = Stats()

    def best(self) -> Result[Move]:
        return self._deepen(lambda depth: [self._search(self._state, depth)])[0]

    def each_move(self) -> list[Result[Move]]:
        """A result for each legal move, best first."""
        return self._deepen(self._rate)

    def _rate(self, depth: int | None) -> list[Result[Move]]:
        game, state = self._game, self._state
        below = None if depth is None else checks.whole_number("depth", depth, 1) - 1
        results = (
            one_move_earlier(move, self._search(game.play(state, move), below))
            for move in legal_moves(game, state)
        )
        return best_first(results, game.to_move(state))

    def _deepen(self, run: Callable[[int | None], list[Result[Move]]]) -> list[Result[Move]]:
        if not self._deepens or self._depth == 0:
            results = run(self._depth)
        else:
            results = run(1)  # Whatever the limits, so that there is always a move.
            self._may_stop = True
            for depth in range(2, (self._depth or MAX_PLY) + 1):
                if all(result.solved for result in results):
                    break
                if self._limits.progress:
                    self._limits.progress(replace(results[0], stats=self._work))
                try:
                    results = run(depth)
                except Stopped as stopped:
                    self._count(stopped.stats)
                    break
        return [replace(result, stats=self._work) for result in results]

    def _search(self, state: State, depth: int | None) -> Result[Move]:
        limits = Limits()
        if self._may_stop:
            seconds = max(0.0, self._limits.seconds - self._work.seconds)
            nodes = max(0, self._limits.nodes - self._work.nodes)
            limits = Limits(seconds, nodes, self._limits.stop)
        with supervised(limits=limits):
            result = self._searcher(self._game, state, depth=depth, **self._options)
        self._count(result.stats)
        return result

    def _count(self, more: Stats) -> None:
        work = total_of([self._work, more])
        self._work = replace(work, seconds=clock() - self._limits.started - work.compile_seconds)
