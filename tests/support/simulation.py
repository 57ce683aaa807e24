"""An executor whose workers are simulated, so that one core can tell what many would do.

The real coordinator and the real jobs run, against a clock that this executor keeps:

- Each worker has its own copy of what is sent, and so its own table. It gets nothing but its jobs.
- A job takes its node count at a fixed rate, plus the processor time that it spends on anything
  but searching, plus a delay each way. Once it has started it cannot be cancelled.
- The coordinator's processor time passes on the clock, with the pickling of jobs and answers.
"""

import pickle
from collections import deque
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from heapq import heappop, heappush
from itertools import count
from time import process_time
from unittest.mock import patch

from gamesearch.engine.distributed import coordinator
from gamesearch.engine.distributed.worker import Allowance
from gamesearch.engine.threads import ThreadPool
from gamesearch.runtime import executors
from gamesearch.runtime.shipping import Payload

DELAY = 0.0005
"""The seconds that a job or an answer is on its way, apart from its bytes."""
BYTES_PER_SECOND = 100e6
"""About a gigabit. All the workers share the coordinator's link."""
_NEVER = 1e9


class SimulatedExecutor(Executor):
    """Use it in a `with` block, for one call of `solve`. Then `seconds` is how long that took."""

    def __init__(self, workers, nodes_per_second, timer=process_time):
        """A `timer` that stands still leaves only the nodes, and makes a run repeatable."""
        self._max_workers, self._rate, self._timer = workers, nodes_per_second, timer
        self.seconds = self.coordinator_seconds = self.busy_seconds = self.search_seconds = 0.0
        self.jobs = self.bytes = 0
        self._idle = deque((0.0, worker) for worker in range(workers))
        self._waiting, self._running, self._payloads = deque(), [], {}
        self._serials, self._link_free_at = count(), 0.0

    def __enter__(self):
        race = ThreadPool.race

        def timed_race(*arguments):
            started = self._timer()
            try:
                return race(*arguments)
            finally:
                self.search_seconds += self._timer() - started

        self._stack = ExitStack()
        self._thread = self._stack.enter_context(ThreadPoolExecutor(1))
        self._stack.enter_context(patch.object(ThreadPool, "race", timed_race))
        self._stack.enter_context(patch.object(executors, "wait", self._wait))
        self._stack.enter_context(patch.object(coordinator, "clock", self._now))
        self._resumed = self._timer()
        return self

    def __exit__(self, *error):
        self._now()
        self._payloads.clear()
        self._stack.close()

    def submit(self, function, call):
        future, sent = Future(), pickle.dumps(call)
        self._link_free_at = max(self._link_free_at, self._now()) + len(sent) / BYTES_PER_SECOND
        self.bytes += len(sent)
        self._waiting.append((self._link_free_at + DELAY, future, sent))
        self._start_jobs()
        return future

    def _now(self):
        """The clock, after the coordinator's work so far."""
        spent, self._resumed = self._timer() - self._resumed, self._timer()
        self.seconds += spent
        self.coordinator_seconds += spent
        return self.seconds

    def _start_jobs(self):
        """As in a process pool, the worker that has been idle the longest takes the next job."""
        while self._waiting and self._idle:
            arrival, future, sent = self._waiting.popleft()
            if future.set_running_or_notify_cancel():
                free_at, worker = self._idle.popleft()
                seconds, answer = self._thread.submit(self._run, worker, sent).result()
                end = max(arrival, free_at) + seconds + DELAY + len(answer) / BYTES_PER_SECOND
                heappush(self._running, (end, next(self._serials), worker, future, answer))
                self.jobs, self.busy_seconds = self.jobs + 1, self.busy_seconds + seconds
        self._resumed = self._timer()

    def _run(self, worker, sent):
        started = self._timer() - self.search_seconds
        call = pickle.loads(sent)
        if worker not in self._payloads:
            contents = pickle.loads(pickle.loads(call.label[2])[1])
            self._payloads[worker] = Payload(contents, "the game", travels=False)
        report = call.function(self._payloads[worker], *map(self._in_nodes, call.arguments))
        answer = pickle.dumps(report)
        overhead = self._timer() - self.search_seconds - started
        return report.stats.nodes / self._rate + overhead, answer

    def _in_nodes(self, argument):
        if not isinstance(argument, Allowance):
            return argument
        nodes = min(argument.nodes, max(1, int(argument.seconds * self._rate)))
        return argument._replace(seconds=_NEVER, nodes=nodes)

    def _wait(self, *_):
        self.seconds = max(self._now(), self._running[0][0])
        while self._running and self._running[0][0] <= self.seconds:
            end, _, worker, future, answer = heappop(self._running)
            self._idle.append((end, worker))
            future.set_result(pickle.loads(answer))
        self._now()
        self._start_jobs()
