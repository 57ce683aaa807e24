"""The graph of the states that the checker has seen, and two orders in which to go through it."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gamesearch.introspection.snapshot import Snapshot
from gamesearch.score import LOSS, WIN


class Answers(NamedTuple):
    """What the game's methods said of a state. Each field has its method's name."""

    outcome: float | None = None
    key: Hashable = None
    exact_key: Hashable = None
    to_move: int = 0
    moves: tuple[Any, ...] = ()
    chances: tuple[float, ...] = ()
    evaluate: float = 0
    bounds: tuple[float, float] | None = None


@dataclass(eq=False, slots=True)
class SeenState:
    """A state, with all that the checker has learnt about it."""

    state: Any
    snapshot: Snapshot | None
    parent: "SeenState | None" = None
    move: Any = None
    """The move from `parent`."""
    answers: Answers = field(init=False)
    """Not set until the game has been asked."""
    candidates: list[int] | None = None
    """The indexes in `moves` of the game's `candidates`, if it has that hint."""
    children: dict[int, "SeenState"] = field(default_factory=dict)
    """By the index of the move; only those that have been played."""
    low: float = LOSS + 1
    high: float = WIN - 1
    """The value has been proved to lie from `low` to `high`."""

    @property
    def is_over(self) -> bool:
        return self.answers.outcome is not None

    def line(self) -> list[Any]:
        """The moves that lead here from the root."""
        moves, node = [], self
        while node.parent:
            moves.append(node.move)
            node = node.parent
        return moves[::-1]


def nearest_first(root: SeenState) -> list[SeenState]:
    """Every node, by its distance from `root`. Each gets the parent on its shortest line."""
    nodes, queue = {root: None}, deque([root])
    while queue:
        node = queue.popleft()
        for index, child in sorted(node.children.items()):
            if child not in nodes:
                nodes[child] = None
                child.parent, child.move = node, node.answers.moves[index]
                queue.append(child)
    return list(nodes)


def children_first(root: SeenState) -> list[SeenState]:
    """Every node, after those that it leads to; a cycle is cut where it closes."""
    order, seen = [], {root}
    stack = [(root, iter(root.children.values()))]
    while stack:
        child = next((each for each in stack[-1][1] if each not in seen), None)
        if child is None:
            order.append(stack.pop()[0])
        else:
            seen.add(child)
            stack.append((child, iter(child.children.values())))
    return order
