"""Running jobs on any `concurrent.futures.Executor`, and collecting their answers."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import inf
from typing import Any, Generic, Self, TypeVar

from gamesearch.errors import GameSearchError, OptionError
from gamesearch.kernel.primitives import clock
from gamesearch.kernel.threads import end_threads, off_the_main_thread
from gamesearch.runtime.shipping import Failure, Payload, unpack

Tag = TypeVar("Tag")

_RECOUNT_SECONDS = 2.0


class Dispatcher(Generic[Tag]):
    """Sends out one call's jobs, each known by a tag. Leaving the `with` block cancels the rest.

    The main thread never touches the executor or its futures. Ctrl-C could leave one of their
    locks held, and a worker would then wait for it for ever.
    """

    def __init__(
        self, executor: Executor, shared: object, description: str, job_seconds: float = 0
    ) -> None:
        """Every job gets `shared`, which errors call by its `description`.

        `job_seconds` is how long a job lasts at most, if that is known.
        """
        require_executor(executor)
        self._executor = executor
        travels = not isinstance(executor, ThreadPoolExecutor)
        self._parcel = Payload(shared, description, travels=travels)
        self._serials = count()
        self._size, self._counted = 0, -inf
        self.jobs: dict[Future[Any], Tag] = {}
        # Dask does not say whether a job has started. It "cancels" one that has without freeing
        # the worker, and logs an error if the answer was on its way. So a job gets time to end.
        self._grace_seconds = 2 * job_seconds if _is_dask(executor) else 0
        self._sent_at: dict[Future[Any], float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._parcel.called_off.set()
        self.cancel(lambda tag: True)
        end_threads(1)

    @property
    def size(self) -> int:
        """How many jobs can run at once. A cluster may grow or shrink."""
        if clock() - self._counted > _RECOUNT_SECONDS:
            self._size = off_the_main_thread(partial(_count_workers, self._executor))
            self._counted = clock()
        return self._size

    def submit(self, tag: Tag, function: Callable[..., object], *arguments: object) -> None:
        """Have a worker call `function(payload, *arguments)`."""
        call = _Call(function, self._parcel.label(), arguments, next(self._serials))
        off_the_main_thread(partial(self._submit, tag, call))

    def cancel(self, needless: Callable[[Tag], bool]) -> None:
        """Cancel jobs that have not started. The others still come out of `finished`."""
        latest = clock() - self._grace_seconds
        jobs = self.jobs.items()
        if futures := [job for job, tag in jobs if self._sent_at[job] <= latest and needless(tag)]:
            off_the_main_thread(partial(self._cancel, futures))

    def finished(self, seconds: float) -> Iterator[tuple[Tag, Any]]:
        """The tags and answers of the jobs that are done, after waiting that long for the first."""
        for future, answer in off_the_main_thread(partial(self._wait, seconds)):
            tag = self.jobs.pop(future)
            del self._sent_at[future]
            if isinstance(answer, Failure):
                raise answer.error
            yield tag, answer

    def _submit(self, tag: Tag, call: "_Call") -> None:
        future = self._executor.submit(gamesearch_job, call)
        self.jobs[future], self._sent_at[future] = tag, clock()

    def _cancel(self, futures: list[Future[Any]]) -> None:
        for future in futures:
            if future.cancel():
                del self.jobs[future], self._sent_at[future]

    def _wait(self, seconds: float) -> list[tuple[Future[Any], Any]]:
        wait(self.jobs, seconds, FIRST_COMPLETED)
        return [(future, _answer_of(future)) for future in self.jobs if future.done()]


def _answer_of(future: Future[Any]) -> Any:
    if future.cancelled():
        return Failure(GameSearchError("The executor cancelled a job. Was it shut down?"))
    error = future.exception()
    return future.result() if error is None else Failure(error)


def require_executor(executor: object) -> None:
    if hasattr(executor, "get_executor"):
        raise OptionError("executor must be `client.get_executor()`, not the Dask client itself")
    if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
        raise OptionError(f"executor must be a concurrent.futures.Executor, not {executor!r}")


@dataclass(frozen=True)
class _Call:
    """One opaque argument, because Dask looks inside lists and tuples for tasks of its own."""

    function: Callable[..., object]
    label: tuple[str, str, bytes]
    arguments: tuple[object, ...]
    serial: int
    """Dask takes equal calls for one call, and would answer a retry with the old result."""


def gamesearch_job(call: _Call) -> object:
    try:
        return call.function(unpack(*call.label), *call.arguments)
    except Exception as error:
        return Failure(error)


def _is_dask(executor: object) -> bool:
    return hasattr(getattr(executor, "_client", None), "nthreads")


def _count_workers(executor: Any) -> int:
    """`Executor` has no way to ask this. A wrong count costs speed, and never an answer."""
    if _is_dask(executor):
        return max(1, sum(executor._client.nthreads().values()))
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1
