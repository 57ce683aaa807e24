"""When a search has to stop, and when it reports."""

import math
from collections.abc import Callable
from threading import Event
from time import perf_counter as clock
from typing import Any

from gamesearch import options
from gamesearch.errors import OptionError
from gamesearch.result import Stats
from gamesearch.runtime.time_control import Budget, Clock

NO_NODE_LIMIT = 1 << 62
_POLL_SECONDS = 0.01
_REPORT_SECONDS = 0.1


class Stopped(Exception):
    """A limit was reached. It unwinds the search, which has nothing to undo."""

    stats = Stats()
    """The work so far. The job fills this in if the exception passes out of it."""


class Limits:
    """The `seconds`, `nodes`, `stop`, `progress` and `clock` of one call."""

    budget: Budget | None = None
    is_time_to_move: Callable[[], bool] | None = None
    """Set by a searcher that keeps to a budget, and can end at any moment."""

    def __init__(
        self,
        seconds: float | None = None,
        nodes: int | None = None,
        stop: Event | None = None,
        progress: Callable[[Any], object] | None = None,
        game_clock: Clock | None = None,
    ) -> None:
        self.seconds = math.inf if seconds is None else options.number("seconds", seconds, 0)
        if game_clock is not None:
            self.budget = Budget(game_clock)
            self.seconds = min(self.seconds, self.budget.most)
        self.nodes = NO_NODE_LIMIT
        if nodes is not None:
            self.nodes = min(options.whole_number("nodes", nodes, 0), NO_NODE_LIMIT)
        if stop is not None:
            _check_event(stop)
        if progress is not None:
            options.function("progress", progress)
        self.stop = stop
        self.progress = progress
        self.best_so_far: Callable[[], object] | None = None
        """Set by the searcher, to make the argument of `progress`."""
        self.started = self._reported = clock()

    def first_poll(self) -> float:
        """When a search that starts now should first call `poll`."""
        if self.stop is not None or self.budget:
            return 0.0
        return self.started + (self.seconds if self.seconds < _POLL_SECONDS else _POLL_SECONDS)

    def poll(self, reporting: bool) -> float:
        """Raise `Stopped` if the time is up or `stop` is set; else say when to poll again."""
        if reporting and clock() - self._reported >= _REPORT_SECONDS:
            self.report()
        now, deadline = clock(), self.started + self.seconds
        if now >= deadline or (self.stop is not None and self.stop.is_set()):
            raise Stopped
        if self.budget and self.is_time_to_move:
            if self.is_time_to_move():
                raise Stopped
            return min(deadline, now + min(_POLL_SECONDS, self.budget.usual / 8))
        return min(deadline, now + _POLL_SECONDS)

    def leave_out(self, seconds: float) -> None:
        """Time that went on compiling is not the search's. It may still run down a real clock."""
        self.started += seconds
        if self.budget:
            self.budget.spare -= seconds
            self.seconds = min(self.seconds, self.budget.spare)

    def report(self) -> None:
        if self.progress:
            if self.best_so_far:
                self.progress(self.best_so_far())
            self._reported = clock()


def _check_event(stop: object) -> None:
    if isinstance(stop, type):
        raise OptionError(f"stop must be a threading.Event(), not the class {stop.__name__}")
    if not callable(getattr(stop, "is_set", None)):
        raise OptionError(f"stop must be a threading.Event, not {stop!r}")
