"""Threads. All of them run the same call on one table, and the first to finish gives the answer.

They gain by the table, and by marking the moves that they are in: a thread that meets a marked
move puts it off until its other moves are done, and by then the table often has the answer. This
is the simplified form of Weill's ABDADA.
"""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from gamesearch.kernel.primitives import Words, hash_words
from gamesearch.kernel.record import Ints, Record, ints
from gamesearch.kernel.threads import Task
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.limits import Stopped

SearchThread = TypeVar("SearchThread", bound=Counters)
Answer = TypeVar("Answer")

_MARKS = 4096
_NO_MARKS = ints(1)


class Busy(Record):
    """One thread's view of the marks. They only change the order of work, so races do no harm."""

    marks: Ints
    shared: bool

    def __init__(self, marks: Ints, shared: bool) -> None:
        self.marks, self.shared = marks, shared

    def is_marked(self, mark: int) -> bool:
        return bool(self.marks[mark & (_MARKS - 1)] == mark)

    def enter(self, mark: int) -> None:
        if mark:
            self.marks[mark & (_MARKS - 1)] = mark

    def leave(self, mark: int) -> None:
        if mark:
            self.marks[mark & (_MARKS - 1)] = 0


def mark_for(key: Words, index: int) -> int:
    """A number for one move of one state. It is never 0, which stands for no mark."""
    return hash_words(key) + 521 * index + 1


class ThreadPool(Generic[SearchThread]):
    """One record for each thread. The first runs on the caller's thread, and reports progress."""

    def __init__(self, size: int, make_member: Callable[[Ints], SearchThread]) -> None:
        self._marks = ints(_MARKS) if size > 1 else _NO_MARKS
        self.members = [make_member(self._marks)]
        while len(self.members) < size:
            self.members.append(make_member(self._marks))
            self.members[-1].reporting = False

    def race(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        """The first answer to `work(member, *arguments)`. All members are idle again afterwards."""
        if self._marks is _NO_MARKS:
            return work(self.members[0], *arguments)
        return self._race(work, arguments)

    def _race(self, work: Callable[..., Answer], arguments: tuple[object, ...]) -> Answer:
        leader, *helpers = self.members
        finished: list[Answer] = []

        def attempt(member: SearchThread) -> None:
            try:
                finished.append(work(member, *arguments))
            except Stopped:
                pass
            finally:
                self._call_off(True)

        self._marks[:] = ints(_MARKS)
        tasks = [Task(partial(attempt, helper)) for helper in helpers]
        try:
            for task in tasks:
                task.start()
            attempt(leader)
            for task in tasks:
                task.wait()
        except BaseException:
            self._call_off(True)
            for task in tasks:
                task.withdraw()
            raise
        self._call_off(False)
        for task in tasks:
            task.answer()  # Raises a helper's error.
        if not finished:
            raise Stopped
        return finished[0]

    def _call_off(self, called_off: bool) -> None:
        for member in self.members:
            member.called_off = called_off
