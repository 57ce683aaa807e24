"""What the checker knows about one state, and a fault found at one."""

from collections import deque
from collections.abc import Hashable, Iterable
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
class Node:
    state: Any
    snapshot: Snapshot | None
    parent: "Node | None" = None
    move: Any = None
    """The move from `parent`."""
    answers: Answers | None = None
    """`None` until the game has been asked."""
    candidates: list[int] | None = None
    """Indexes into the moves."""
    children: dict[int, "Node"] = field(default_factory=dict)
    """By the index of the move; only those that have been played."""
    low: float = LOSS + 1
    high: float = WIN - 1
    """What has been proved of the value."""

    @property
    def said(self) -> Answers:
        assert self.answers is not None
        return self.answers

    @property
    def is_over(self) -> bool:
        return self.said.outcome is not None

    def line(self) -> list[Any]:
        moves, node = [], self
        while node.parent:
            moves.append(node.move)
            node = node.parent
        return moves[::-1]


def nearest_first(root: Node) -> list[Node]:
    """Every node, by its distance from `root`. Each gets the parent on its shortest line."""
    nodes, queue = {root: None}, deque([root])
    while queue:
        node = queue.popleft()
        for index, child in sorted(node.children.items()):
            if child not in nodes:
                nodes[child] = None
                child.parent, child.move = node, node.said.moves[index]
                queue.append(child)
    return list(nodes)


class Fault(Exception):
    """Something wrong with the rules. Faults of one `kind` have one cause, wherever they show."""

    def __init__(self, kind: str, problem: str, remedy: str, nodes: Iterable[Node]) -> None:
        super().__init__(problem)
        self.kind, self.problem, self.remedy = kind, problem, remedy
        self.nodes = list(nodes)


def brief(value: object, limit: int = 200) -> str:
    """`repr` on one line, cut short."""
    text = " ".join(repr(value).split())
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
