"""A worker's side of a split `solve`.

A job that has started cannot be cancelled, so each is given an allowance of time. It works in
slices, and splits any node that outlasts one. When the allowance is spent it reports the part of
the tree that is still open, which is how other workers come to share a large node.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf
from typing import Generic, NamedTuple

from gamesearch.engine.distributed.split_tree import Path, SplitNode, SplitTree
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

_SLICES = 8
_LONGEST_SLICE_SECONDS = 1.0
_LONG_LINE_NODES = 20_000
_setting_up = threading.Lock()


class Allowance(NamedTuple):
    """What one job may spend."""

    seconds: float
    nodes: int


class NodeBounds(NamedTuple):
    """What a job has proved of one node, and whether the coordinator should split that node."""

    path: Path
    low: float
    high: float
    split: bool


class Report(NamedTuple):
    """A job's answer. Each kind of job fills in the fields that it needs."""

    stats: Stats
    node_bounds: tuple[NodeBounds, ...] = ()
    line: Path = ()
    bounds: tuple[float, float] = (-inf, inf)
    failure: Failure | None = None


@dataclass
class WorkerContext(Generic[State, Move]):
    """What is sent to a worker, and what stays there between the jobs of one `solve`."""

    game: Game[State, Move]
    state: State
    megabytes: float | None
    """The size of a table; `None` if the game's states cannot be kept in one."""
    threads: int
    compiled: bool
    needless: set[tuple[Path, float]] = field(default_factory=set)
    """Tests that no longer matter. Only workers in the caller's own process see it change."""
    _solvers: dict[int, Solver[State, Move]] = field(default_factory=dict)
    _table: Table | None = None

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

    def dismiss_solver(self) -> None:
        del self._solvers[threading.get_ident()]


@restartable
def run_test(
    payload: Payload[WorkerContext[State, Move]], path: Path, goal: float, allowance: Allowance
) -> Report:
    """Test the node at `path` for the root's `goal`."""
    with _working(payload) as (solver, before):
        tree = SplitTree(solver, path)
        deadline, last_node = clock() + allowance.seconds, before.nodes + allowance.nodes
        while leaf := next(tree.open_leaves(goal), None):
            nodes = min(last_node - solver.stats().nodes, allowance.nodes // _SLICES + 1)
            piece = Allowance(allowance.seconds / _SLICES, nodes)
            try:
                _test_or_split(solver, tree, leaf, goal, piece)
            except (LimitError, GameError) as error:  # A lone search might never come here.
                return Report(_work_since(before, solver), failure=Failure(error))
            spent = clock() >= deadline or solver.stats().nodes >= last_node
            if spent or payload.called_off.is_set() or (path, goal) in payload.contents.needless:
                break
        return Report(_work_since(before, solver), _open_part(tree.root, goal))


@restartable
def run_solve(
    payload: Payload[WorkerContext[State, Move]], weak: bool, allowance: Allowance
) -> Report:
    """Solve the root whole, as far as the allowance goes."""
    with _working(payload) as (solver, before):
        _allow(solver, allowance)
        interval = solver.interval(solver.state, weak=weak)
        solver.close_in_directly(solver.state, interval)
        line = SplitTree(solver).path_of(solver.state, solver.line(solver.state, interval))
        return Report(_work_since(before, solver), line=line, bounds=(interval.low, interval.high))


@restartable
def run_line(
    payload: Payload[WorkerContext[State, Move]], path: Path, value: float, allowance: Allowance
) -> Report:
    """Find best play from the state at `path`, which is worth `value`."""
    with _working(payload) as (solver, before):
        _allow(solver, allowance)
        tree = SplitTree(solver, path)
        state = tree.root.state
        line: Path = ()
        with suppress(Stopped, LimitError):
            line = tree.path_of(state, solver.line_for_value(state, value))
        return Report(_work_since(before, solver), line=line)


@contextmanager
def _working(
    payload: Payload[WorkerContext[State, Move]],
) -> Iterator[tuple[Solver[State, Move], Stats]]:
    solver, before = payload.contents.solver()
    solver.limits.stop = payload.called_off
    try:
        yield solver, before
    except Handover:
        payload.contents.dismiss_solver()
        raise


def _test_or_split(
    solver: Solver[State, Move],
    tree: SplitTree[State, Move],
    leaf: SplitNode[State],
    root_goal: float,
    allowance: Allowance,
) -> None:
    goal, before = leaf.goal(root_goal), solver.stats()
    _allow(solver, allowance)
    try:
        bound, _ = solver.test(leaf.state, goal)
    except Stopped:
        # Mostly little is lost, as the table has whatever was finished below the leaf. But slow
        # rules may not reach the end of a long line in one slice, and splitting would not help.
        work = _work_since(before, solver)
        on_the_way_down = work.cutoffs == 0 and work.nodes < min(allowance.nodes, _LONG_LINE_NODES)
        if on_the_way_down and 0 < allowance.seconds <= work.seconds < _LONGEST_SLICE_SECONDS:
            longer = Allowance(4 * allowance.seconds, allowance.nodes - work.nodes)
            _test_or_split(solver, tree, leaf, root_goal, longer)
        else:
            tree.split(leaf)
    else:
        tree.tighten(leaf, *((bound, leaf.high) if bound >= goal else (leaf.low, bound)))


def _allow(solver: Solver[State, Move], allowance: Allowance) -> None:
    limits = solver.limits
    limits.seconds = clock() - limits.started + allowance.seconds
    limits.nodes = min(solver.stats().nodes + allowance.nodes, NO_NODE_LIMIT)
    for thread in solver.pool.threads:
        thread.node_limit, thread.check_at, thread.poll_at = limits.nodes, 0, 0.0


def _open_part(root: SplitNode[State], goal: float) -> tuple[NodeBounds, ...]:
    """The open nodes and their children. What lies below a decided node is of no more use."""
    node_bounds, waiting = {}, [root]
    while waiting:
        node = waiting.pop()
        if node not in node_bounds:
            split = bool(node.children) and node.is_open(goal)
            node_bounds[node] = NodeBounds(node.path, node.low, node.high, split)
            waiting += node.children if split else []
    return tuple(node_bounds.values())


def _work_since(before: Stats, solver: Solver[State, Move]) -> Stats:
    return work_between(before, solver.stats())
