"""A worker's side of a split `solve`.

A job that has started cannot be cancelled, so each is given an allowance of time. A node that
outlasts it is split, which is how other workers come to share a large node. The parts are to be
about a job's size: smaller ones cost more in repeated and needless work than they gain.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import Generic, NamedTuple

from gamesearch.engine.distributed.exchange import Batch, Mail, Mailbox
from gamesearch.engine.distributed.split_tree import Path, SplitTree
from gamesearch.engine.solve.solver import Solver
from gamesearch.errors import GameError, LimitError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import clock
from gamesearch.kernel.runner import Handover
from gamesearch.result import Stats, work_between
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.shipping import Failure, Payload
from gamesearch.table import Table

_LONGEST_DESCENT_SECONDS = 8.0
_MOST_PLIES_TO_SPLIT = 8
_SHARE_FINISHED = 1 / 16
_LONG_LINE_NODES = 20_000
_SHARE_WAITING = 1 / 8
_PYTHON_NODE = 64
"""A node in Python takes about as long as this many compiled ones."""
_setting_up = threading.Lock()


class Allowance(NamedTuple):
    """What one job may spend."""

    seconds: float
    nodes: int


class NodeBounds(NamedTuple):
    """What a job has proved of one node, and its moves in order if it is to be split."""

    path: Path
    low: float
    high: float
    steps: Path


class Report(NamedTuple):
    """A job's answer. Each kind of job fills in the fields that it needs."""

    stats: Stats = Stats()
    node_bounds: tuple[NodeBounds, ...] = ()
    line: Path = ()
    bounds: tuple[float, float] = (-inf, inf)
    failure: Failure | None = None
    batch: Batch | None = None
    batches_had: int = 0


@dataclass
class WorkerContext(Generic[State, Move]):
    """What is sent to a worker, and what stays there between the jobs of one `solve`."""

    game: Game[State, Move]
    state: State
    megabytes: float | None
    """The size of a table; `None` if the game's states cannot be kept in one."""
    threads: int
    compiled: bool
    _solvers: dict[int, Solver[State, Move]] = field(default_factory=dict)
    _table: Table | None = None
    _mailboxes: dict[int, Mailbox] = field(default_factory=dict)
    _searching: list[object] = field(default_factory=list)
    """The buckets of each job that is under way."""

    def solver(self) -> tuple[Solver[State, Move], Stats]:
        """This thread's solver, and its work before this job."""
        if solver := self._solvers.get(threading.get_ident()):
            return solver, solver.stats()
        with _setting_up:
            # Compiled threads can share a table. In Python each needs its own.
            if self.megabytes and not (self._table and self.compiled):
                self._table = Table(self.megabytes)
            solver = Solver(
                self.game,
                self.state,
                limits=Limits(),
                table=self._table,
                threads=self.threads,
                jit=self.compiled,
            )
            self._solvers[threading.get_ident()] = solver.__enter__()
        return solver, Stats()

    def begin(self, solver: Solver[State, Move], mail: Mail) -> None:
        with _setting_up:
            if solver.buckets and solver.buckets not in self._searching:
                self._mailbox(solver).receive(solver.buckets, mail)
            self._searching.append(solver.buckets)

    def end(self, solver: Solver[State, Move]) -> None:
        with _setting_up:
            self._searching.remove(solver.buckets)

    def with_entries(self, solver: Solver[State, Move], report: Report, mail: Mail) -> Report:
        """Entries come and go only while no other thread of this worker is in the same table."""
        with _setting_up:
            buckets, batch = solver.buckets, None
            if buckets and buckets not in self._searching:
                nodes = report.stats.nodes * (1 if solver.is_compiled else _PYTHON_NODE)
                batch = self._mailbox(solver).collect(buckets, mail.least_work, nodes)
            return report._replace(batch=batch, batches_had=mail.end)

    def _mailbox(self, solver: Solver[State, Move]) -> Mailbox:
        return self._mailboxes.setdefault(id(solver.buckets), Mailbox())

    def dismiss_solver(self) -> None:
        del self._solvers[threading.get_ident()]


@restartable
def run_job(
    payload: Payload[WorkerContext[State, Move]],
    mail: Mail,
    job: Callable[..., Report],
    *arguments: object,
) -> Report:
    """Call `job(solver, *arguments)`, and add its work and its entries to its report."""
    context = payload.contents
    solver, before = context.solver()
    solver.limits.stop = payload.called_off
    context.begin(solver, mail)
    try:
        report = job(solver, *arguments)
    except Handover:
        context.dismiss_solver()
        raise
    finally:
        context.end(solver)
    return context.with_entries(solver, report._replace(stats=_work_since(before, solver)), mail)


def run_test(solver: Solver[State, Move], path: Path, goal: float, allowance: Allowance) -> Report:
    """Test the node at `path` for the root's `goal`, or else report how it was split."""
    tree = SplitTree(solver, path)
    try:
        _test_or_split(solver, tree, goal, allowance)
    except (LimitError, GameError) as error:  # A lone search might never come here.
        return Report(failure=Failure(error))
    return Report(node_bounds=_bounds_in(tree))


def run_solve(solver: Solver[State, Move], weak: bool, allowance: Allowance) -> Report:
    """Solve the root whole, as far as the allowance goes, or else split it."""
    _allow(solver, allowance)
    interval = solver.interval(solver.state, weak=weak)
    solver.close_in_directly(solver.state, interval)
    tree = SplitTree(solver)
    line = tree.path_of(solver.state, solver.line(solver.state, interval))
    report = Report(line=line, bounds=(interval.low, interval.high))
    if (goal := interval.next_goal()) is not None:
        with suppress(LimitError, GameError):  # A later job will meet it, if it matters.
            _split_along_search(solver, tree, goal, solver.stats().nodes)
            return report._replace(node_bounds=_bounds_in(tree))
    return report


def run_line(solver: Solver[State, Move], path: Path, value: float, allowance: Allowance) -> Report:
    """Find best play from the state at `path`, which is worth `value`."""
    _allow(solver, allowance)
    tree = SplitTree(solver, path)
    state = tree.root.state
    with suppress(Stopped, LimitError):
        return Report(line=tree.path_of(state, solver.line_for_value(state, value)))
    return Report()


def _test_or_split(
    solver: Solver[State, Move],
    tree: SplitTree[State, Move],
    root_goal: float,
    allowance: Allowance,
) -> None:
    leaf, before = tree.root, solver.stats()
    goal = leaf.goal(root_goal)
    _allow(solver, allowance)
    try:
        bound, _ = solver.test(leaf.state, goal)
    except Stopped:
        # Mostly little is lost, as the table has whatever was finished below the leaf. But slow
        # rules may not reach the end of a long line in that time, and splitting would not help.
        work = _work_since(before, solver)
        on_the_way_down = work.nodes < allowance.nodes and _is_on_the_way_down(solver, work)
        if on_the_way_down and 0 < allowance.seconds <= work.seconds < _LONGEST_DESCENT_SECONDS:
            longer = Allowance(4 * allowance.seconds, allowance.nodes - work.nodes)
            _test_or_split(solver, tree, root_goal, longer)
        else:
            _split_along_search(solver, tree, root_goal, work.nodes)
    else:
        tree.tighten(leaf, *((bound, leaf.high) if bound >= goal else (leaf.low, bound)))


def _is_on_the_way_down(solver: Solver[State, Move], work: Stats) -> bool:
    """Whether the search that was stopped is going round a cycle, or has hardly turned back yet."""
    main = solver.pool.main
    waiting = main.stack.top
    if solver.rules.keyed and 2 * len(main.ranks_on_stack()) < waiting:
        return True
    has_turned_back = work.cutoffs > 0 and waiting < work.nodes * _SHARE_WAITING
    return work.nodes < _LONG_LINE_NODES and not has_turned_back


def _split_along_search(
    solver: Solver[State, Move], tree: SplitTree[State, Move], goal: float, nodes: int
) -> None:
    """Split each node on the way to where the search stopped, while most of its work lies below."""
    node, finished, ranks = tree.root, 0, solver.pool.main.ranks_on_stack()
    for _ in range(_MOST_PLIES_TO_SPLIT):
        tree.split(node, tree.order_by(node.state, ranks))
        finished += sum(child.known.nodes for child in node.children if not child.is_open(goal))
        if finished > nodes * _SHARE_FINISHED or not node.is_open(goal):
            break
        node = next(child for child in node.children if child.is_open(goal))


def _bounds_in(tree: SplitTree[State, Move]) -> tuple[NodeBounds, ...]:
    nodes = tree.root, *tree.nodes.values()
    return tuple(NodeBounds(node.path, node.low, node.high, node.steps) for node in nodes)


def _allow(solver: Solver[State, Move], allowance: Allowance) -> None:
    limits = solver.limits
    limits.seconds = clock() - limits.started + allowance.seconds
    limits.nodes = min(solver.stats().nodes + allowance.nodes, NO_NODE_LIMIT)
    for thread in solver.pool.threads:
        thread.node_limit, thread.check_at, thread.poll_at = limits.nodes, 0, 0.0


def _work_since(before: Stats, solver: Solver[State, Move]) -> Stats:
    return work_between(before, solver.stats())
