"""The search for one `go`, and when it may end."""

import math
from contextlib import suppress
from dataclasses import replace
from threading import Event
from time import perf_counter as now
from typing import Any

from gamesearch.cli.uci.go import Go
from gamesearch.cli.uci.info import Info
from gamesearch.cli.uci.positions import Position, playable_moves
from gamesearch.engine.rating import with_stats
from gamesearch.engine.search import search
from gamesearch.engine.search.jobs import new_deepening
from gamesearch.result import Result
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.time_control import Budget


class Stop(Event):
    """Set by the GUI, or by a deadline that is fixed only after the search has begun."""

    deadline = math.inf

    def is_set(self) -> bool:
        return super().is_set() or now() >= self.deadline


class Thinking:
    """The thread that reads commands calls `stop` and `ponderhit`, while another calls `think`."""

    def __init__(self, go: Go) -> None:
        self.go = go
        self.is_answered = False
        self._asked = now()
        self._stop, self._may_answer = Stop(), Event()
        if not (go.infinite or go.ponder):
            self._may_answer.set()

    def stop(self) -> None:
        self._stop.set()
        self._may_answer.set()

    def ponderhit(self) -> None:
        """The search goes on, and its time starts now."""
        if self.go.ponder:
            self.go = replace(self.go, ponder=False)
            self._start_timer()
            if not self.go.infinite:
                self._may_answer.set()

    def wait_for_leave(self) -> None:
        """An infinite or pondering search must not answer unasked, even with a mate in hand."""
        self._may_answer.wait()

    def think(self, info: Info, position: Position, lines: int, options: dict[str, Any]) -> None:
        """Search for the best `lines` moves, and tell `info`. `options` are those of `search`."""
        game, go, (state, history) = info.game, self.go, position
        moves = playable_moves(game, state)
        if not moves:
            info.game_over()
            return
        options = {**options, "depth": go.depth, "history": history}
        if go.seeks_mate:
            options["selective"] = False
        chosen = [move for name, move in moves.items() if name in go.searchmoves]
        if chosen or lines > 1 or game.outcome(state) is not None:
            if not go.ponder:
                self._start_timer()
            info.update(self._rate(info, chosen or list(moves.values()), lines, options))
            return
        if not go.ponder:
            options["seconds"] = go.seconds
            if go.clock:  # It has been running since `go`, perhaps through a compile.
                left = max(0.0, go.clock.remaining - (now() - self._asked))
                options["clock"] = replace(go.clock, remaining=left)
        options |= {"nodes": go.nodes, "stop": self._stop}
        info.update([search(game, state, progress=lambda best: info.update([best]), **options)])

    def _start_timer(self) -> None:
        """A search that cannot be given the clock takes the usual time for a move."""
        seconds = math.inf if self.go.seconds is None else self.go.seconds
        if self.go.clock:
            seconds = min(seconds, Budget(self.go.clock).usual)
        self._stop.deadline = now() + seconds

    @restartable
    def _rate(
        self, info: Info, moves: list[Any], lines: int, options: dict[str, Any]
    ) -> list[Result[Any]]:
        """Like `analyze`, but for the given moves, and also from a draw that nobody has claimed."""
        limits = Limits(None, self.go.nodes, self._stop, info.update)
        with new_deepening(info.game, info.state, limits=limits, **options) as job:
            best = [replace(job.unsearched(), move=moves[0], line=(moves[0],))]
            limits.best_so_far = lambda: with_stats(best, job.stats())
            values: list[list[float]] = [[] for _ in moves]
            with suppress(Stopped):
                for depth in job.depths():
                    results = []
                    for move, earlier in zip(moves, values, strict=True):
                        results.append(job.result_of(job.pass_after((move,), depth, earlier)))
                        earlier.append(results[-1].value)
                    results.sort(key=lambda result: result.value, reverse=info.mover == 0)
                    best = results[:lines]
                    limits.report()
                    are_mates = all(each.winner == info.mover for each in best)
                    if all(each.solved for each in (best if are_mates else results)):
                        break
            return with_stats(best, job.stats())
