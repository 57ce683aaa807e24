"""Which leaves of the split tree to test next: those that are the most likely to be needed.

Each open node has a chance of reaching the goal. A leaf's chance is a prior that comes down from
its parent, and a split node's follows from its children's as if they were independent: the product
rule. So each finished job, however deep, changes which moves look like cutoffs all the way up.
"""

from collections.abc import Container, Iterable, Iterator
from heapq import heappop, heappush
from math import prod
from typing import Generic, NamedTuple

from gamesearch.engine.distributed.split_tree import Path, SplitNode
from gamesearch.game import State
from gamesearch.kernel.runner import RECURSION

_DECAY = 0.4
"""How likely a move is to be the first that cuts off, compared with the move before it."""
_LEAST_PRIOR = 0.002


class _Outlook(NamedTuple, Generic[State]):
    chance: float
    """That the node's value reaches the goal."""
    children: list[tuple[SplitNode[State], float]]
    """Those that are open, each with its chance of a cutoff. The likeliest is first."""


class Forecast(Generic[State]):
    """The chances in one test of the root."""

    def __init__(self, root: SplitNode[State], goal: float) -> None:
        self.root, self.goal = root, goal
        self._outlooks: dict[SplitNode[State], _Outlook[State]] = {}

    def revise(self, changed: Iterable[SplitNode[State]]) -> None:
        """Forget all that rests on these nodes."""
        stale = [each for node in changed for each in (node, *node.parents)]
        while stale:
            node = stale.pop()
            if self._outlooks.pop(node, None):
                stale += node.parents

    def open_leaves(self, whole: Container[SplitNode[State]] = ()) -> Iterator[SplitNode[State]]:
        """The leaves that could still decide the test. A node in `whole` counts as a leaf.

        A move is needed if its node is, and no likelier move cuts off. So, as in the Young Brothers
        Wait rule, a node's later moves come up once its first have failed, or look like failing.
        """
        if not self.root.is_open(self.goal):
            return
        with RECURSION.room():
            self._chance(self.root, 0.5)
        # Each entry has minus the chance of being needed, and the place from left to right.
        queue: list[tuple[float, Path, SplitNode[State]]] = [(-1.0, (), self.root)]
        seen = set()
        while queue:
            need, place, node = heappop(queue)
            if node in seen:
                continue
            seen.add(node)
            if not node.children or node in whole:
                yield node
                continue
            for rank, (child, cutoff) in enumerate(self._outlooks[node].children):
                heappush(queue, (need, (*place, rank), child))
                need *= 1 - cutoff

    def _chance(self, node: SplitNode[State], prior: float) -> float:
        if not node.children:
            return prior
        if node not in self._outlooks:
            self._outlooks[node] = self._outlook(node, prior)
        return self._outlooks[node].chance

    def _outlook(self, node: SplitNode[State], prior: float) -> _Outlook[State]:
        def for_mover(chance: float) -> float:
            """A chance of reaching the goal as one of a cutoff here, or the other way round."""
            return chance if node.maximising else 1 - chance

        # A move that the rules alone have ruled out says nothing of its brothers.
        goal = node.children[0].goal(self.goal)
        moves = [each for each in node.children if each.is_searched or each.low < goal <= each.high]
        children = [
            (child, for_mover(self._chance(child, for_mover(cutoff))))
            for child, cutoff in zip(moves, _priors(for_mover(prior), len(moves)), strict=True)
            if child.low < goal <= child.high
        ]
        children.sort(key=lambda pair: -pair[1])
        return _Outlook(for_mover(1 - prod(1 - cutoff for _, cutoff in children)), children)


def _priors(chance: float, moves: int) -> Iterator[float]:
    """Share out a node's chance of a cutoff: each move's chance, if those before it have failed."""
    chance = min(max(chance, _LEAST_PRIOR), 1 - _LEAST_PRIOR)
    first_to_cut_off, all_fail = chance * (1 - _DECAY) / (1 - _DECAY**moves), 1.0
    for _ in range(moves):
        yield first_to_cut_off / all_fail
        all_fail -= first_to_cut_off
        first_to_cut_off *= _DECAY
