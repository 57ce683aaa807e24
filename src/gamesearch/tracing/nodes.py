"""What a trace holds: the nodes that a search visited, and those that it left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from gamesearch.game import Game
from gamesearch.result import Bound, Result

Kind = Literal["max", "min", "chance", "leaf", "estimate"]
Window = tuple[float, float]


@dataclass(eq=False, kw_only=True)
class TraceNode:
    """One visit to a state, or a state that was pruned. Every number is from player 0's side."""

    move: str | None = None
    """The name of the move that leads here; `None` at a root."""
    kind: Kind = "leaf"
    """Who chooses here; or "leaf" if the game is over, and "estimate" at the depth limit."""
    order: int | None = None
    """The number of the visit, from 1; `None` if the node was pruned."""
    window: Window | None = None
    """Alpha and beta as the search entered, if the searcher has them."""
    value: float | None = None
    bound: Bound = Bound.EXACT
    table_hit: bool = False
    best: bool = False
    """Whether the node is on the line of best play."""

    state: Any = field(repr=False)
    parent: "TraceNode | None" = field(default=None, repr=False)
    children: "list[TraceNode]" = field(default_factory=list, repr=False)
    probability: float | None = field(default=None, repr=False)
    returned: float | None = field(default=None, repr=False)
    """What the parent was given: fail-hard moves a leaf's value into the window."""
    negated: bool = field(default=False, repr=False)
    """Whether negamax passed the value up with its sign changed."""
    improved: bool = field(default=False, repr=False)
    """Whether the parent took this as its best move so far."""
    repeated: bool = field(default=False, repr=False)
    """Whether the parent had searched this move before."""
    cutoff: bool = field(default=False, repr=False)

    @property
    def pruned(self) -> bool:
        return self.order is None

    @property
    def crossed(self) -> bool:
        """Whether a pruned branch starts here, which the drawings mark with a cross."""
        return self.pruned and self.parent is not None and not self.parent.pruned

    def walk(self) -> Iterator["TraceNode"]:
        """This node and all below it, parents first. No recursion, as a line may be long."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)


@dataclass(frozen=True)
class RootSearch:
    """One pass: a search from a root. MTD(f) makes several."""

    root: TraceNode
    ply: int
    """Above 0 for a search that finishes the line of best play below a table hit."""
    depth: int


@dataclass(frozen=True)
class Recording:
    """All that was recorded of one call of a searcher. Every format is drawn from this."""

    searcher: str
    game: Game[Any, Any]
    passes: tuple[RootSearch, ...]
    result: Result[Any]
    line: tuple[str, ...]
    """The names of the result's moves."""

    def nodes(self) -> Iterator[TraceNode]:
        for each in self.passes:
            yield from each.root.walk()
