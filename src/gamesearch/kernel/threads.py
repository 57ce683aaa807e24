"""The library's own threads, which are used again and again, and which Ctrl-C cannot hang.

Ctrl-C can come between any two steps of the main thread, even while `Condition`, `Event` or
`Future` holds its lock. So the caller's side here uses only operations that are a single step.
"""

import _thread
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

Answer = TypeVar("Answer")

MEGABYTE = 1 << 20
USUAL_STACK = 8 * MEGABYTE
LARGEST_STACK = 255 * MEGABYTE
"""Windows refuses any more."""

_IDLE_SECONDS = 0.25
_WAKE_SECONDS = 0.05  # On Windows, Ctrl-C does not end a wait.

_idle: "defaultdict[int, list[_Thread]]" = defaultdict(list)
"""By the size of their stacks, the threads that have nothing to do."""
_starting = threading.Lock()


class _Withdrawn(BaseException):
    """Unwinds work whose caller has given it up."""


class Task(Generic[Answer]):
    """One call on one of the threads. Once it may have started, `wait` for it or `withdraw` it."""

    def __init__(self, work: Callable[[], Answer]) -> None:
        self._work = work
        self._has_begun = self._is_withdrawn = self._is_done = False
        self._answer: Answer
        self._errors: list[BaseException] = []
        self._requests: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._replies: SimpleQueue[None] = SimpleQueue()

    def start(self, stack_bytes: int = USUAL_STACK) -> None:
        if not _give_to_idle_thread(self, stack_bytes):
            _thread.start_new_thread(_start_thread, (self, stack_bytes))

    def wait(self) -> None:
        """Until the work ends, make the calls that it relays."""
        while not self._is_done:
            try:
                request = self._requests.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            if request and not self._is_withdrawn:
                request()
                self._replies.put(None)

    def withdraw(self) -> None:
        """Keep the work from beginning, or else wait for it. It ends at its next `relay`."""
        self._is_withdrawn = True
        self._replies.put(None)
        if self._has_begun:
            self.wait()

    def answer(self) -> Answer:
        """What the work returned or raised."""
        if self._errors:
            raise self._errors.pop()
        return self._answer

    def run(self, stack_bytes: int = USUAL_STACK) -> Answer:
        """Start the work, and wait for its answer."""
        try:
            self.start(stack_bytes)
            self.wait()
        except BaseException:
            self.withdraw()
            raise
        return self.answer()

    def relay(self, request: Callable[[], object]) -> None:
        """From within the work: have the waiting thread make a call."""
        if not self._is_withdrawn:
            self._requests.put(request)
            self._replies.get()
        if self._is_withdrawn:
            raise _Withdrawn

    def _do(self) -> None:
        self._has_begun = True
        try:
            if not self._is_withdrawn:
                self._answer = self._work()
        except _Withdrawn:
            pass
        except BaseException as error:
            self._errors.append(error)
        del self._work

    def _end(self) -> None:
        self._is_done = True
        self._requests.put(None)


def off_the_main_thread(work: Callable[[], Answer]) -> Answer:
    """`work()`, where Ctrl-C cannot cut it short. The caller hears of Ctrl-C when it has ended."""
    is_main = threading.get_ident() == threading.main_thread().ident
    return Task(work).run() if is_main else work()


def end_threads(count: int) -> None:
    """End that many idle threads with the usual stack now, rather than in a moment."""
    for _ in range(count):
        if thread := _give_to_idle_thread(None, USUAL_STACK):
            thread.join()


def _give_to_idle_thread(task: Task[Any] | None, stack_bytes: int) -> "_Thread | None":
    threads = _idle[stack_bytes]
    if not threads:
        return None
    # Not `pop`: after a call Ctrl-C could come, and leave the thread taken but with no task.
    thread = threads[-1]
    del threads[-1]
    thread.inbox.put(task)
    return thread


class _Thread(threading.Thread):
    def __init__(self, stack_bytes: int) -> None:
        super().__init__(name="gamesearch", daemon=True)
        self.inbox: SimpleQueue[Task[Any] | None] = SimpleQueue()
        self._peers = _idle[stack_bytes]

    def run(self) -> None:
        while task := self._next_task():
            task._do()
            self._peers.append(self)  # First, so that the caller's next task finds this thread.
            task._end()
            del task

    def _next_task(self) -> Task[Any] | None:
        while True:
            with suppress(Empty):
                return self.inbox.get(timeout=_IDLE_SECONDS)
            with suppress(ValueError):  # A caller has just taken this thread.
                self._peers.remove(self)
                return None


def _start_thread(task: Task[Any], stack_bytes: int) -> None:
    """This has a thread to itself, so that nothing keeps it from putting the user's size back."""
    try:
        thread = _Thread(stack_bytes)
        with _starting:
            users_size = threading.stack_size(stack_bytes)
            try:
                thread.start()
            finally:
                threading.stack_size(users_size)
    except Exception as error:
        task._errors.append(error)
        task._end()
    else:
        thread.inbox.put(task)


def _forget_threads() -> None:
    global _starting
    _idle.clear()
    _starting = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)
