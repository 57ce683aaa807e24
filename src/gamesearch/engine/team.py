"""Threads. All of them run the same call on one table, and the first to finish gives the answer.

They gain by the table, and by marking the moves that they are in: a thread that meets a marked
move puts it off until its other moves are done, and by then the table often has the answer. This
is the simplified form of Weill's ABDADA.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Generic, TypeVar

from gamesearch._portable.primitives import Words, hash_words
from gamesearch._portable.record import Ints, Record, ints
from gamesearch._run.limits import Stopped
from gamesearch._run.meter import Meter

Member = TypeVar("Member", bound=Meter)
Answer = TypeVar("Answer")

_MARKS = 4096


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


class Team(Generic[Member]):
    """One record for each thread. The first runs on the caller's thread, and reports progress."""

    def __init__(self, size: int, make_member: Callable[[Ints], Member]) -> None:
        self._marks = ints(_MARKS if size > 1 else 1)
        self.members: Sequence[Member] = [make_member(self._marks) for _ in range(size)]
        for helper in self.members[1:]:
            helper.reporting = False
        self._pool: ThreadPoolExecutor | None = None

    def race(self, work: Callable[[Member], Answer]) -> Answer:
        """The answer of the first member to finish `work`. All are idle again afterwards."""
        leader, *helpers = self.members
        if not helpers:
            return work(leader)
        finished: list[Answer] = []

        def attempt(member: Member) -> None:
            try:
                finished.append(work(member))
            except Stopped:
                pass
            finally:
                self._call_off(True)

        self._pool = self._pool or ThreadPoolExecutor(len(helpers), "gamesearch")
        memoryview(self._marks)[:] = memoryview(ints(_MARKS))
        attempts = []
        try:
            for helper in helpers:
                attempts.append(self._pool.submit(attempt, helper))
            attempt(leader)
        finally:
            self._call_off(True)
            wait(attempts)
        self._call_off(False)
        for each in attempts:
            each.result()  # Raises a helper's error.
        if not finished:
            raise Stopped
        return finished[0]

    def disband(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _call_off(self, called_off: bool) -> None:
        for member in self.members:
            member.called_off = called_off
