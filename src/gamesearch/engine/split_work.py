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

from gamesearch._portable.primitives import clock
from gamesearch._portable.runner import Handover
from gamesearch._run.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch._run.restart import restartable
from gamesearch.engine.known_line import known_line
from gamesearch.engine.parcel import Failure, Parcel
from gamesearch.engine.prover import Prover
from gamesearch.engine.split_tree import Node, Path, SplitTree
from gamesearch.errors import GameError, LimitError
from gamesearch.game import Game, Move, State, index_of
from gamesearch.result import Stats, work_between
from gamesearch.table import Table

_SLICES = 8
_LONGEST_SLICE_SECONDS = 1.0
_LONG_LINE_NODES = 20_000
_setting_up = threading.Lock()


class Allowance(NamedTuple):
    seconds: float
    nodes: int


class Finding(NamedTuple):
    path: Path
    low: float
    high: float
    split: bool


class Report(NamedTuple):
    stats: Stats
    findings: tuple[Finding, ...] = ()
    line: Path = ()
    bounds: tuple[float, float] = (-inf, inf)
    failure: Failure | None = None


@dataclass
class Workshop(Generic[State, Move]):
    """What is sent to a worker, and what stays there between the jobs of one `solve`."""

    game: Game[State, Move]
    state: State
    megabytes: float | None
    """The size of a table; `None` if the game's states cannot be kept in one."""
    threads: int
    compiled: bool
    needless: set[tuple[Path, float]] = field(default_factory=set)
    """Tests that no longer matter. Only workers in the caller's own process see it change."""
    _provers: dict[int, Prover[State, Move]] = field(default_factory=dict)
    _table: Table | None = None

    def prover(self) -> tuple[Prover[State, Move], Stats]:
        """This thread's prover, and its work before this job."""
        if prover := self._provers.get(threading.get_ident()):
            return prover, prover.stats()
        with _setting_up:
            # Compiled threads can share a table. In Python each needs its own.
            if self.megabytes and not (self._table and self.compiled):
                self._table = Table(self.megabytes)
            prover = Prover(
                self.game,
                self.state,
                limits=Limits(),
                table=self._table,
                threads=self.threads,
                jit=self.compiled,
            )
            self._provers[threading.get_ident()] = prover.__enter__()
        return prover, Stats()

    def dismiss_prover(self) -> None:
        del self._provers[threading.get_ident()]


@restartable
def run_test(
    parcel: Parcel[Workshop[State, Move]], path: Path, goal: float, allowance: Allowance
) -> Report:
    """Test the node at `path` for the root's `goal`."""
    with _working(parcel) as (prover, before):
        tree = SplitTree(prover, path)
        deadline, last_node = clock() + allowance.seconds, before.nodes + allowance.nodes
        while leaf := next(tree.open_leaves(goal), None):
            nodes = min(last_node - prover.stats().nodes, allowance.nodes // _SLICES + 1)
            piece = Allowance(allowance.seconds / _SLICES, nodes)
            try:
                _test_or_split(prover, tree, leaf, goal, piece)
            except (LimitError, GameError) as error:  # A lone search might never come here.
                return Report(_work_since(before, prover), failure=Failure(error))
            spent = clock() >= deadline or prover.stats().nodes >= last_node
            if spent or parcel.called_off.is_set() or (path, goal) in parcel.contents.needless:
                break
        return Report(_work_since(before, prover), _findings(tree.root, goal))


@restartable
def run_solve(parcel: Parcel[Workshop[State, Move]], weak: bool, allowance: Allowance) -> Report:
    """Solve the root whole, as far as the allowance goes."""
    with _working(parcel) as (prover, before):
        _allow(prover, allowance)
        bracket = prover.bracket(prover.state, weak=weak)
        prover.close_in(prover.state, bracket)
        line = _indexes(prover, prover.state, prover.line(prover.state, bracket))
        return Report(_work_since(before, prover), line=line, bounds=(bracket.low, bracket.high))


@restartable
def run_line(
    parcel: Parcel[Workshop[State, Move]], path: Path, value: float, allowance: Allowance
) -> Report:
    """Find best play from the state at `path`, which is worth `value`."""
    with _working(parcel) as (prover, before):
        _allow(prover, allowance)
        state = SplitTree(prover, path).root.state
        line: Path = ()
        with suppress(Stopped, LimitError):
            line = _indexes(prover, state, known_line(prover, state, value))
        return Report(_work_since(before, prover), line=line)


@contextmanager
def _working(parcel: Parcel[Workshop[State, Move]]) -> Iterator[tuple[Prover[State, Move], Stats]]:
    prover, before = parcel.contents.prover()
    prover.limits.stop = parcel.called_off
    try:
        yield prover, before
    except Handover:
        parcel.contents.dismiss_prover()
        raise


def _indexes(prover: Prover[State, Move], state: State, line: tuple[Move, ...]) -> Path:
    indexes = []
    for move in line:
        indexes.append(index_of(move, prover.rules.candidates(state)))
        state = prover.game.play(state, move)
    return tuple(indexes)


def _test_or_split(
    prover: Prover[State, Move],
    tree: SplitTree[State, Move],
    leaf: Node[State],
    root_goal: float,
    allowance: Allowance,
) -> None:
    goal, before = leaf.goal(root_goal), prover.stats()
    _allow(prover, allowance)
    try:
        bound, _ = prover.test(leaf.state, goal)
    except Stopped:
        # Mostly little is lost, as the table has whatever was finished below the leaf. But slow
        # rules may not reach the end of a long line in one slice, and splitting would not help.
        work = _work_since(before, prover)
        on_the_way_down = work.cutoffs == 0 and work.nodes < min(allowance.nodes, _LONG_LINE_NODES)
        if on_the_way_down and 0 < allowance.seconds <= work.seconds < _LONGEST_SLICE_SECONDS:
            longer = Allowance(4 * allowance.seconds, allowance.nodes - work.nodes)
            _test_or_split(prover, tree, leaf, root_goal, longer)
        else:
            tree.split(leaf)
    else:
        tree.tighten(leaf, *((bound, leaf.high) if bound >= goal else (leaf.low, bound)))


def _allow(prover: Prover[State, Move], allowance: Allowance) -> None:
    limits = prover.limits
    limits.seconds = clock() - limits.started + allowance.seconds
    limits.nodes = min(prover.stats().nodes + allowance.nodes, NO_NODE_LIMIT)
    for member in prover.team.members:
        member.node_limit, member.check_at, member.look_at = limits.nodes, 0, 0.0


def _findings(root: Node[State], goal: float) -> tuple[Finding, ...]:
    """The open nodes and their children. What lies below a decided node is of no more use."""
    findings, waiting = {}, [root]
    while waiting:
        node = waiting.pop()
        if node not in findings:
            split = bool(node.children) and node.is_open(goal)
            findings[node] = Finding(node.path, node.low, node.high, split)
            waiting += node.children if split else []
    return tuple(findings.values())


def _work_since(before: Stats, prover: Prover[State, Move]) -> Stats:
    return work_between(before, prover.stats())
