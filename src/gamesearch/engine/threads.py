"""The threads of `search` and `solve`.

All of them run the same call on one table, and the first to finish gives the answer. They gain by
what the others leave in the table, and `abdada.py` keeps them from searching the same moves.
"""

from collections.abc import Callable
from functools import partial
from math import isnan
from typing import Generic, TypeVar

from gamesearch.engine import abdada
from gamesearch.engine.abdada import Abdada
from gamesearch.engine.hints import Hints
from gamesearch.engine.ordering import History, MoveStack
from gamesearch.game import Move, State
from gamesearch.kernel.record import Ints, ints
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.tablebase_view import TablebaseView
from gamesearch.kernel.threads import Task
from gamesearch.runtime.limits import Stopped
from gamesearch.table.buckets import Buckets
from gamesearch.table.view import TableView

_UNSHARED = ints(1)


class SearchThread(Hints):
    """All that one thread of `search` or `solve` has to itself."""

    table_view: TableView
    stack: MoveStack
    history: History
    abdada: Abdada
    tablebase: TablebaseView
    """It is set only if `game.has_tablebase`."""
    small_table: Buckets | None = None
    """The last search's own table, emptied, if it was small enough to be worth keeping."""

    def look_up(self, game: Rules[State, Move], state: State) -> float:
        """An unfinished state's value in the tablebase, counted from that state; or else NaN."""
        value = self.tablebase.value_of(game, state)
        if not isnan(value):
            self.leaves += 1
            self.table_hits += 1
        return value

    def reset(self) -> bool:
        """Forget all that a search has learnt, or return False if this is too large to keep."""
        raise NotImplementedError


AnyThread = TypeVar("AnyThread", bound=SearchThread)
Answer = TypeVar("Answer")


class ThreadPool(Generic[AnyThread]):
    """One record for each thread. `main` runs on the caller's thread, and reports progress."""

    def __init__(self, size: int, new_thread: Callable[[Ints], AnyThread]) -> None:
        """`new_thread` is given the table of the moves being searched."""
        self._searching = ints(abdada.SIZE) if size > 1 else _UNSHARED
        self.main = new_thread(self._searching)
        self.threads = [self.main]
        while len(self.threads) < size:
            self.threads.append(new_thread(self._searching))
            self.threads[-1].reporting = False

    def race(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        """The first answer to `work(thread, *arguments)`. All threads are idle again afterwards."""
        if self._searching is _UNSHARED:
            return work(self.main, *arguments)
        return self._race(work, arguments)

    def _race(self, work: Callable[..., Answer], arguments: tuple[object, ...]) -> Answer:
        finished: list[Answer] = []

        def attempt(thread: AnyThread) -> None:
            try:
                finished.append(work(thread, *arguments))
            except Stopped:
                pass
            finally:
                self._cancel_all(True)

        self._searching[:] = ints(abdada.SIZE)
        tasks = [Task(partial(attempt, helper)) for helper in self.threads[1:]]
        try:
            for task in tasks:
                task.start()
            attempt(self.main)
            for task in tasks:
                task.wait()
        except BaseException:
            self._cancel_all(True)
            for task in tasks:
                task.withdraw()
            self._cancel_all(False)  # The caller may go on, as `solve` does after an endless line.
            raise
        self._cancel_all(False)
        for task in tasks:
            task.answer()  # Raises a helper's error.
        if not finished:
            raise Stopped
        return finished[0]

    def _cancel_all(self, cancelled: bool) -> None:
        for thread in self.threads:
            thread.cancelled = cancelled
