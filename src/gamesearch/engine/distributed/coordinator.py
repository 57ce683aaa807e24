"""`solve` on an executor.

The tests are those of a lone `solve`, one after another. For each, the caller keeps the top of the
tree, hands its open leaves to the workers, and splits those that come back unfinished. Every job
proves only true bounds, so neither their order nor a job run twice can change the value.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from typing import Generic, NamedTuple

from gamesearch.engine.distributed.exchange import Relay, costly_entries
from gamesearch.engine.distributed.forecast import Forecast
from gamesearch.engine.distributed.split_tree import SplitNode, SplitTree
from gamesearch.engine.distributed.worker import (
    Allowance,
    Report,
    WorkerContext,
    run_job,
    run_line,
    run_solve,
    run_test,
)
from gamesearch.engine.solve.interval import Interval
from gamesearch.engine.solve.solver import Solver
from gamesearch.errors import LineTooLongError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import clock
from gamesearch.result import Result, Stats, work_between
from gamesearch.runtime.executors import Dispatcher, require_executor
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.score import delayed
from gamesearch.table import Table
from gamesearch.table.buckets import DEFAULT_MEGABYTES

JOB = Allowance(seconds=0.3, nodes=NO_NODE_LIMIT)
"""Shorter jobs repeat more of each other's work, and longer ones waste more when needless."""

# Jobs grow as a solve goes on: a needless one then matters less, and the cost of sending adds up.
_MOST_GROWTH = 10
_JOBS_PER_RUN = 50

# Every entry goes to every worker. So with more workers, or quicker ones, fewer can be passed on.
_RELAYED_PER_SECOND = 250_000
_NODES_PER_ENTRY_RECEIVED = 4


def solve_on(
    executor: Executor,
    game: Game[State, Move],
    state: State | None,
    *,
    weak: bool,
    limits: Limits,
    table: Table | None,
    threads: int,
    jit: bool | None,
) -> Result[Move]:
    require_executor(executor)
    # This solver checks the options, and compiles once for a whole machine.
    with Solver(game, state, limits=limits, table=table, threads=threads, jit=jit) as solver:
        if result := solver.finished(solver.state):
            return result
        megabytes = table.megabytes if table else DEFAULT_MEGABYTES if solver.buckets else None
        context = WorkerContext(
            game, solver.state, megabytes, solver.thread_count, solver.is_compiled
        )
        longest = _MOST_GROWTH * JOB.seconds
        with Dispatcher[_Assignment[State]](executor, context, "the game", longest) as dispatcher:
            return _Coordinator(solver, dispatcher, weak).solve()


class _Assignment(NamedTuple, Generic[State]):
    """What a job was sent out for. A job that is not a test has no node."""

    node: SplitNode[State] | None
    goal: float
    nodes: int


class _Coordinator(Generic[State, Move]):
    """One `solve` on an executor, from the caller's side."""

    def __init__(
        self, solver: Solver[State, Move], dispatcher: Dispatcher[_Assignment[State]], weak: bool
    ) -> None:
        self.solver, self.limits, self.dispatcher = solver, solver.limits, dispatcher
        self.interval: Interval[Move] = solver.interval(solver.state, weak=weak)
        self.tree = SplitTree(solver)
        self.forecast = Forecast(self.tree.root, 0.0)
        self.relay = Relay(costly_entries(solver.buckets, 1) if solver.buckets else None)
        self.work = Stats(route=solver.runner.route)
        self.started = clock()
        self.failures: dict[tuple[SplitNode[State], float], BaseException] = {}

    def solve(self) -> Result[Move]:
        interval = self.interval
        line: tuple[Move, ...] = ()
        self.limits.best_so_far = self.result
        try:
            with suppress(Stopped):
                if easy := self.try_whole():
                    return easy
                self.tree.split(self.tree.root)
                while (goal := interval.next_goal()) is not None:
                    interval.narrow(goal, *self.test(goal))
                    self.limits.report()
                if not interval.weak:
                    line = self.best_line()
            return self.result(line)
        except LineTooLongError as endless:
            # Jobs that share no table would each go round the same cycles.
            solver, before = self.solver, self.solver.stats()
            for thread in solver.pool.threads:
                thread.node_limit = min(thread.node_limit, thread.nodes + self.nodes_left())
            solver.close_in_by_distance(solver.state, interval, endless)
            line = solver.line(solver.state, interval)
            self.count(work_between(before, solver.stats()))
            return self.result(line)

    def result(self, line: tuple[Move, ...] = ()) -> Result[Move]:
        return self.solver.with_true_winner(self.interval.result(self.stats(), line))

    def try_whole(self) -> Result[Move] | None:
        """Most states need only one job. If this one needs more, its bounds are a start."""
        interval = self.interval
        report = self.run_alone(run_solve, interval.weak)
        self.limits.started += report.stats.compile_seconds
        line, _ = self.tree.follow(self.solver.state, report.line)
        (interval.low, interval.high), interval.move = report.bounds, line[0]
        self.limits.report()
        return self.result(tuple(line)) if interval.solved else None

    def test(self, goal: float) -> tuple[float, Move]:
        """As `Solver.test`, for the root."""
        root = self.tree.root
        self.forecast = Forecast(root, goal)
        while root.is_open(goal):
            self.hand_out(goal)
            if root.is_open(goal):
                self.wait()
        self.call_off(goal)
        self.tree.favour_deciders(goal)
        value = root.low if root.low >= goal else root.high
        step = self.tree.securing((), value) or 0
        return value, self.tree.follow(root.state, (step,))[0][0]

    def hand_out(self, goal: float) -> None:
        """Give each idle worker the open leaf that is the most likely to be needed."""
        self.call_off(goal)
        jobs = self.dispatcher.jobs
        running = {job.node for job in jobs.values() if job.node and job.goal == goal}
        while not self.hand_out_leaves(goal, running):
            self.limits.poll(True)

    def hand_out_leaves(self, goal: float, running: set[SplitNode[State]]) -> bool:
        """Return False if the tree has changed, and its leaves must be found again."""
        for rank, leaf in enumerate(self.forecast.open_leaves(whole=running)):
            error = self.failures.get((leaf, goal))
            if error and rank == 0:
                raise error
            idle = self.dispatcher.size - len(self.dispatcher.jobs)
            if idle <= 0 or (self.dispatcher.jobs and not self.nodes_left()):
                break
            if leaf in running or error:
                continue
            if self.tree.was_split_earlier(leaf):
                self.keep(self.tree.split(leaf), goal)
                return False
            running.add(leaf)
            self.submit(leaf, goal, idle, run_test, leaf.path, goal)
        return True

    def submit(
        self, node: SplitNode[State] | None, goal: float, shares: int, *call: object
    ) -> None:
        allowance, size = self.allowance(shares), self.dispatcher.size
        rate = self.work.nodes / max(clock() - self.started, 1e-6)
        least_nodes = size * max(rate / _RELAYED_PER_SECOND, _NODES_PER_ENTRY_RECEIVED)
        idle = max(1, size - len(self.dispatcher.jobs))
        mail = self.relay.mail(int(least_nodes).bit_length(), idle)
        assignment = _Assignment(node, goal, allowance.nodes)
        self.dispatcher.submit(assignment, run_job, mail, *call, allowance)

    def keep(self, nodes: list[SplitNode[State]], goal: float) -> None:
        """Take in changed nodes. The caller's table gets them at once, as it may be saved soon."""
        self.forecast.revise(nodes)
        for node in nodes if self.solver.table else ():
            if node.children or not node.is_open(goal):
                ply = len(node.path)
                self.tree.table.write(node.state, node.low, node.high, node.goal(goal), ply)

    def call_off(self, goal: float) -> None:
        """Cancel every job that the test for this goal no longer needs."""
        needless = [
            job
            for job in self.dispatcher.jobs.values()
            if job.goal != goal or not (job.node and job.node.is_needed(goal))
        ]
        # Dask may cancel a job that has started, whose nodes would then go uncounted.
        if self.limits.nodes == NO_NODE_LIMIT:
            self.dispatcher.cancel(lambda job: job in needless)

    def wait(self) -> Report | None:
        """Take in the next jobs to finish. Return the report of any that was not a test."""
        other = None
        while not (
            done := list(self.dispatcher.finished(max(0.0, self.limits.poll(True) - clock())))
        ):
            pass
        for job, report in done:
            self.count(report.stats)
            if job.node is None:
                other = report
            elif report.failure:
                self.failures[job.node, job.goal] = report.failure.error
            self.relay.take(report.batch, report.batches_had)
            if report.batch and self.solver.table:
                self.tree.table.take(report.batch)
            for path, low, high, steps in report.node_bounds:
                node = self.tree.node_at(path)
                self.keep(self.tree.tighten(node, low, high), job.goal)
                if steps:
                    self.keep(self.tree.split(node, steps), job.goal)
        return other

    def run_alone(self, job: Callable[..., Report], *arguments: object) -> Report:
        """Run one job that is not a test, and wait for it."""
        self.limits.poll(True)
        while self.dispatcher.jobs and not self.nodes_left():
            self.wait()
        self.submit(None, 0.0, 1, job, *arguments)
        while (report := self.wait()) is None:
            pass
        return report

    def best_line(self) -> tuple[Move, ...]:
        """Best play through the top of the tree, then as far as about one job's time can find."""
        state, value = self.solver.state, self.interval.low
        path = self.tree.path_of(state, [self.interval.move])
        while (step := self.tree.securing(path, delayed(value, -len(path)))) is not None:
            path += (step,)
        with suppress(Stopped):
            deadline = clock() + self.allowance(1).seconds
            while self.solver.game.outcome(self.tree.follow(state, path)[1]) is None:
                more = self.run_alone(run_line, path, delayed(value, -len(path))).line
                path += more
                if not more or clock() >= deadline:
                    break
        return tuple(self.tree.follow(state, path)[0])

    def allowance(self, shares: int) -> Allowance:
        """What a new job may use, if that many are to share the nodes that are left."""
        if not self.nodes_left():
            raise Stopped
        nodes = JOB.nodes
        if self.limits.nodes != NO_NODE_LIMIT:
            nodes = min(nodes, max(1, self.nodes_left() // shares))
        elapsed = clock() - self.started
        seconds = min(max(JOB.seconds, elapsed / _JOBS_PER_RUN), _MOST_GROWTH * JOB.seconds)
        # A job that is still out when the time is up adds nothing to the answer.
        return Allowance(
            min(seconds, max(0.0, self.limits.seconds - self.solver.stats().seconds) / 2), nodes
        )

    def nodes_left(self) -> int:
        if self.limits.nodes == NO_NODE_LIMIT:
            return NO_NODE_LIMIT
        promised = sum(job.nodes for job in self.dispatcher.jobs.values())
        return max(0, self.limits.nodes - self.work.nodes - promised)

    def count(self, job: Stats) -> None:
        work = self.work
        self.work = Stats(
            work.nodes + job.nodes,
            work.leaves + job.leaves,
            work.cutoffs + job.cutoffs,
            work.table_hits + job.table_hits,
            compile_seconds=max(work.compile_seconds, job.compile_seconds),
            route=job.route,
        )

    def stats(self) -> Stats:
        here = self.solver.stats()
        compile_seconds = here.compile_seconds + self.work.compile_seconds
        return replace(self.work, seconds=here.seconds, compile_seconds=compile_seconds)
