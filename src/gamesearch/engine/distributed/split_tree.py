"""The top of a game's tree, with what is proved of each node.

As in `proof.py`, a node's bounds count their plies from its own state.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Generic

from gamesearch.engine.distributed.table_access import Known, TableAccess
from gamesearch.engine.hints import no_candidates_error
from gamesearch.engine.solve.solver import Solver
from gamesearch.game import Move, State, index_of
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.move_references import hash_move, index_in, reference, resolve
from gamesearch.kernel.primitives import Words
from gamesearch.score import LOSS, MAX_PLY, WIN, delayed

Path = tuple[int, ...]
"""The way to a state, as references to the game's `candidates`. It means the same on any worker."""


@dataclass(eq=False)
class SplitNode(Generic[State]):
    """A state near the root, and the proven bounds on its value."""

    state: State
    path: Path
    low: float = -inf
    high: float = inf
    maximising: bool = True
    known: Known = field(default_factory=Known)
    """What the table said when the node was made."""
    is_searched: bool = False
    """Whether it took a search to find its bounds. Only such a move says much of its brothers."""
    steps: Path = ()
    """The moves to its children, in the order that they had when it was split."""
    children: list["SplitNode[State]"] = field(default_factory=list)
    """Best first; empty until the node is split."""
    parents: list["SplitNode[State]"] = field(default_factory=list)

    def goal(self, root_goal: float) -> float:
        return delayed(root_goal, -len(self.path))

    def is_open(self, root_goal: float) -> bool:
        return self.low < self.goal(root_goal) <= self.high

    def is_needed(self, root_goal: float) -> bool:
        """Whether it is open, as is every node on some way to it."""
        layer = {self}
        while layer := {node for node in layer if node.is_open(root_goal)}:
            if not all(node.parents for node in layer):
                return True
            layer = {parent for node in layer for parent in node.parents}
        return False


class SplitTree(Generic[State, Move]):
    """States with one key at one ply are one node. Keeping the plies apart rules out cycles."""

    def __init__(self, solver: Solver[State, Move], path: Path = ()) -> None:
        """The root is at the end of `path`. Each new node starts with the table's bounds."""
        self._solver, self._rules = solver, solver.rules
        self._main = solver.pool.main
        self.table = TableAccess(solver)
        self.nodes: dict[Hashable, SplitNode[State]] = {}
        self._split_keys: set[Words] = set()
        self.root = SplitNode(self.follow(solver.state, path)[1], path)
        # A path's own state is kept, as its node may have a mirror image, whose moves differ.
        self._by_path = {path: (self.root.state, self.root)}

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
        """The path must lead through the root."""
        if path not in self._by_path:
            self.node_at(path[:-1])
            self._node(self.follow(self._by_path[path[:-1]][0], path[-1:])[1], path)
        return self._by_path[path][1]

    def split(self, node: SplitNode[State], order: Sequence[int] = ()) -> list[SplitNode[State]]:
        """Give a node its children, in this `order` if one is known. Return as `tighten` does."""
        if node.children:
            return []
        if len(node.path) >= MAX_PLY:
            self._main.line_too_long()
        rules, state = self._rules, node.state
        node.maximising = self._main.maximises(rules, state)
        moves = dict(self._steps(state))
        if not moves:
            raise no_candidates_error(rules.game, state)
        if sorted(order) != sorted(moves):
            best = self.table.read(state).move
            order = sorted(
                moves,
                key=lambda step: (index_in(step) != best, -rules.priority(state, moves[step])),
            )
        node.steps = tuple(order)
        self._split_keys.add(self.table.key(state))
        children = (self._node(rules.play(state, moves[i]), (*node.path, i)) for i in order)
        node.children = list(dict.fromkeys(children))
        for child in node.children:
            child.parents.append(node)
        return [node, *self.tighten(node, *self._bounds_by_children(node))]

    def was_split_earlier(self, leaf: SplitNode[State]) -> bool:
        """Whether an earlier run split its state. A state that recurs in a cycle counts once."""
        return leaf.known.is_large and self.table.key(leaf.state) not in self._split_keys

    def order_by(self, state: State, ranks: Mapping[Words, tuple[float, int]]) -> Path:
        """The steps from a state by the ranks of their children's keys; none if few have one."""
        play, steps = self._rules.play, self._steps(state)
        keys = {step: self.table.key(play(state, move)) for step, move in steps}
        if sum(key in ranks for key in keys.values()) < 2:
            return ()
        return tuple(sorted(keys, key=lambda step: ranks.get(keys[step], (-inf, 0)), reverse=True))

    def tighten(self, node: SplitNode[State], low: float, high: float) -> list[SplitNode[State]]:
        """Take in bounds on a node, and all that follows above it. Return the nodes that change."""
        news, changed = [(node, low, high)], []
        while news:
            node, low, high = news.pop()
            if low > node.low or high < node.high:
                node.low, node.high = max(low, node.low), min(high, node.high)
                news += [(parent, *self._bounds_by_children(parent)) for parent in node.parents]
                node.is_searched = True
                changed.append(node)
        return changed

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
                known = node.known = self.table.read(state)
                node.low = max(LOSS + 1, float(least), known.low)
                node.high = min(WIN - 1, float(most), known.high)
                node.is_searched = known.low > -inf or known.high < inf
        self._by_path[path] = state, self.nodes[identity]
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
