"""The top of a game's tree, with what is proved of each node, and which leaves to test next.

As in `proof.py`, a node's bounds count their plies from its own state.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import inf
from typing import Generic

from gamesearch.engine.hints import no_candidates_error
from gamesearch.engine.solve.solver import Solver
from gamesearch.game import Move, State, index_of
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.move_references import hash_move, reference, resolve
from gamesearch.score import LOSS, MAX_PLY, WIN, delayed

Path = tuple[int, ...]
"""The way to a state, as references to the game's `candidates`. It means the same on any worker."""

# How likely it is that testing a move is wasted, because an earlier move will decide its node. They
# are for an expected all-node, a node of unknown type, and an expected cut-node.
_RISK_AT_ALL_NODE = 1
_RISK_AT_UNKNOWN_NODE = 4
_RISK_AT_CUT_NODE = 8


@dataclass(eq=False)
class SplitNode(Generic[State]):
    """A state near the root, and the proven bounds on its value."""

    state: State
    path: Path
    low: float = -inf
    high: float = inf
    maximising: bool = True
    children: list["SplitNode[State]"] = field(default_factory=list)
    """Best first; empty until the node is split."""
    parents: list["SplitNode[State]"] = field(default_factory=list)

    def goal(self, root_goal: float) -> float:
        return delayed(root_goal, -len(self.path))

    def is_open(self, root_goal: float) -> bool:
        return self.low < self.goal(root_goal) <= self.high


class SplitTree(Generic[State, Move]):
    """States with one key at one ply are one node. Keeping the plies apart rules out cycles."""

    def __init__(
        self,
        solver: Solver[State, Move],
        path: Path = (),
        recall: Callable[[SplitNode[State]], None] | None = None,
    ) -> None:
        """The root is at the end of `path`. `recall` may tighten the bounds of each new node."""
        self._solver, self._rules = solver, solver.rules
        self._main = solver.pool.main
        self._recall = recall
        self.nodes: dict[Hashable, SplitNode[State]] = {}
        self.root = SplitNode(self.follow(solver.state, path)[1], path)

    def follow(self, state: State, path: Path) -> tuple[list[Move], State]:
        line = []
        for step in path:
            line.append(resolve(step, self._rules.candidates, state))
            state = self._rules.play(state, line[-1])
        return line, state

    def path_of(self, state: State, line: Iterable[Move]) -> Path:
        """The opposite of `follow`."""
        path = []
        for move in line:
            steps, moves = zip(*self._steps(state), strict=True)
            path.append(steps[index_of(move, moves) or 0])
            state = self._rules.play(state, move)
        return tuple(path)

    def node_at(self, path: Path) -> SplitNode[State]:
        return self._node(self.follow(self._solver.state, path)[1], path)

    def split(self, node: SplitNode[State]) -> None:
        if node.children:
            return
        if len(node.path) >= MAX_PLY:
            self._main.line_too_long()
        rules, state = self._rules, node.state
        node.maximising = self._main.maximises(rules, state)
        moves = sorted(self._steps(state), key=lambda m: -rules.priority(state, m[1]))
        if not moves:
            raise no_candidates_error(rules.game, state)
        children = (self._node(rules.play(state, move), (*node.path, i)) for i, move in moves)
        node.children = list(dict.fromkeys(children))
        for child in node.children:
            child.parents.append(node)
        self.tighten(node, *self._bounds_by_children(node))

    def tighten(self, node: SplitNode[State], low: float, high: float) -> None:
        """Take in bounds on a node, and all that follows from them above it."""
        news = [(node, low, high)]
        while news:
            node, low, high = news.pop()
            if low > node.low or high < node.high:
                node.low, node.high = max(low, node.low), min(high, node.high)
                news += [(parent, *self._bounds_by_children(parent)) for parent in node.parents]

    def open_leaves(
        self, goal: float, whole: Container[SplitNode[State]] = ()
    ) -> Iterator[SplitNode[State]]:
        """The leaves that could still decide the root's test. A node in `whole` counts as a leaf.

        The first is the one that a lone search would be in; the rest are ever more likely to prove
        needless. Once one move has failed, the others mostly do, and so can be tested together:
        the Young Brothers Wait rule, except that idle workers go ahead where it says to wait.
        """
        # Each entry has the risk, the place from left to right, and the answer that is expected.
        queue: list[tuple[int, Path, SplitNode[State], bool | None]] = [(0, (), self.root, None)]
        seen = set()
        while queue:
            risk, place, node, expected = heappop(queue)
            if node in seen or not node.is_open(goal):
                continue
            seen.add(node)
            if not node.children or node in whole:
                yield node
                continue
            if not node.children[0].is_open(goal):
                expected = not node.maximising
            left = [child for child in node.children if child.is_open(goal)]
            for rank, child in enumerate(left):
                more = _risk(rank, expected, node.maximising)
                heappush(queue, (risk + more, (*place, rank), child, expected))

    def favour_deciders(self, goal: float) -> None:
        """Put first each move that has decided a node for its mover: it may do so again."""
        for node in (self.root, *self.nodes.values()):
            node.children.sort(
                key=lambda child: (
                    child.is_open(goal) or (child.low >= child.goal(goal)) != node.maximising
                )
            )

    def securing(self, path: Path, value: float) -> int | None:
        """A move after `path` that is known to give its mover `value` or better."""
        _, state = self.follow(self._solver.state, path)
        if self._rules.outcome(state) is not None:
            return None
        maximising, value = self._rules.to_move(state) == 0, delayed(value, -1)
        for step, move in self._steps(state):
            child = self.nodes.get(self._identity(self._rules.play(state, move), (*path, step)))
            if child and (child.low >= value if maximising else child.high <= value):
                return step
        return None

    def _steps(self, state: State) -> list[tuple[int, Move]]:
        """Each candidate, after the reference to it."""
        candidates = enumerate(self._rules.candidates(state))
        return [(reference(index, hash_move(move)), move) for index, move in candidates]

    def _node(self, state: State, path: Path) -> SplitNode[State]:
        identity = self._identity(state, path)
        if identity not in self.nodes:
            node = self.nodes[identity] = SplitNode(state, path)
            outcome = self._rules.outcome(state)
            if outcome is not None:
                node.low = node.high = self._main.final_value(state, outcome, 0)
            else:
                least, most = self._rules.bounds(state)
                node.low, node.high = max(LOSS + 1, float(least)), min(WIN - 1, float(most))
                if self._recall:
                    self._recall(node)
        return self.nodes[identity]

    def _identity(self, state: State, path: Path) -> Hashable:
        if (outcome := self._rules.outcome(state)) is not None:
            return "outcome", len(path), self._main.final_value(state, outcome, 0)
        if not self._rules.keyed:
            return "path", path
        return "key", len(path), hashable(self._rules.key(state))

    @staticmethod
    def _bounds_by_children(node: SplitNode[State]) -> tuple[float, float]:
        best = max if node.maximising else min
        low = best(child.low for child in node.children)
        high = best(child.high for child in node.children)
        return delayed(low, 1), delayed(high, 1)


def _risk(rank: int, expected: bool | None, maximising: bool) -> int:
    if expected is None:
        return rank * _RISK_AT_UNKNOWN_NODE
    if expected == maximising:
        return rank * _RISK_AT_CUT_NODE
    return min(rank, 1) * _RISK_AT_ALL_NODE
