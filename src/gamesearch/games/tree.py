"""A game tree written out by hand, as in a textbook's exercises."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any, Literal, Self

import numpy as np

from gamesearch import WIN, FormatError, OptionError
from gamesearch.games.checks import whole_number
from gamesearch.games.tree_names import Named, from_adjacency, from_outer_entry, resolve_names
from gamesearch.games.tree_text import (
    LEAF_RULE,
    PAYOFF_LIMIT,
    Word,
    has_brackets,
    leaf_value,
    read_adjacency,
    read_levels,
    read_nested,
)

_LONGEST_RENDERING = 200
_FORMS = (
    "Write a tree in brackets, as in '[[3, 12], [2, W]]'; as each node's children, as in "
    "'A: B C; B: 3 12; C: 2 W'; or as child counts by level and leaves, as in '2; 2; 3 12 2 W'"
)


@dataclass(frozen=True, init=False, repr=False)
class Tree:
    """A game whose tree is given: `Tree([[3, 12], [2, "W"]])`, or the same as text.

    A list is a node, and a dict is a node whose moves have labels. A leaf is player 0's payoff,
    "W" or "L". The players take turns, and `root` says who starts. A list that is used twice with
    the same player to move is one state. A state is a node's number, and moves count from 0.

    Nodes may have names, as in `{"A": ["B", "C"], "B": [3, 12], "C": [2, 4]}` or
    `["A", ["B", 3, 12], ["C", 2, 4]]`. A move is then labelled with the node that it leads to.
    """

    _children: tuple[tuple[int, ...], ...]
    _players: tuple[int, ...]
    _values: tuple[float, ...]
    _labels: tuple[tuple[str, ...], ...]
    _root_name = ""

    def __init__(
        self,
        nested: Any = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]",
        *,
        root: Literal["max", "min"] = "max",
    ) -> None:
        if not isinstance(root, str) or root not in ("max", "min"):
            raise OptionError(f"root must be 'max' or 'min', not {root!r}")
        first_player = int(root == "min")
        if isinstance(nested, str):
            name, nodes = _read(nested, first_player)
        else:
            name, nested = resolve_names(nested)
            nodes = _flatten(nested, first_player)
        if name is not None:
            vars(self)["_root_name"] = str(name)
        vars(self).update(
            _children=tuple(tuple(node.children) for node in nodes),
            _players=tuple(node.player for node in nodes),
            _values=tuple(node.value for node in nodes),
            _labels=tuple(tuple(node.labels) for node in nodes),
        )

    @classmethod
    def from_levels(
        cls,
        counts: Iterable[int | Iterable[int]],
        leaves: Iterable[float | str],
        *,
        root: Literal["max", "min"] = "max",
    ) -> Self:
        """A tree from the child counts of each level, and its leaves from left to right.

        A level is one count for all its nodes, or a list of counts, where 0 makes a leaf.
        """
        for name, argument in ("counts", counts), ("leaves", leaves):
            if isinstance(argument, str) or not isinstance(argument, Iterable):
                raise OptionError(f"{name} must be a list, not {argument!r}")
        return cls(_nest(counts, list(leaves)), root=root)

    def initial(self) -> int:
        return 0

    def to_move(self, node: int) -> int:
        return self._players[node]

    def moves(self, node: int) -> range:
        return range(len(self._children[node]))

    def play(self, node: int, move: int) -> int:
        return self._children[node][move]

    def outcome(self, node: int) -> float | None:
        return None if len(self._children[node]) else self._values[node]

    def move_name(self, node: int, move: int) -> str:
        return self._labels[node][move]

    def render(self, node: int) -> str:
        """The tree below `node` in brackets, cut short if it is long."""
        text = ""
        pending: list[int | str] = [node]
        while pending and len(text) < _LONGEST_RENDERING:
            item = pending.pop()
            if isinstance(item, str):
                text += item
            elif self._children[item]:
                pending += reversed(list(self._parts(item)))
            else:
                text += _leaf_text(self._values[item])
        return text + ("..." if pending else "")

    def __repr__(self) -> str:
        root = ", root='min'" if self._players[0] else ""
        return f"Tree({self.render(0)!r}{root})"

    def _parts(self, node: int) -> Iterator[int | str]:
        for move, child in enumerate(self._children[node][:_LONGEST_RENDERING]):
            label = self._labels[node][move]
            yield (", " if move else "[") + ("" if label == str(move) else f"{label!r}: ")
            yield child
        yield "]"


def root_name(game: object, state: object) -> str:
    """The name of a tree's root, which no move is labelled with; otherwise nothing."""
    return game._root_name if isinstance(game, Tree) and state == 0 else ""


def with_outer_entry_as_root(tree: Tree, text: str) -> Tree | None:
    """`tree` read again, if `text` is like {"A": {"B": 3, "C": 5}}, where A is hardly a move."""
    is_dict = re.match(r"(?:\s|#.*\n|\w+\s*=)*\{", text.lstrip("\ufeff"))
    if not is_dict or tree._root_name or len(tree._children[0]) != 1 or not tree._children[1]:
        return None
    root: Literal["max", "min"] = "min" if tree._players[0] else "max"
    try:
        name, nested = from_outer_entry(read_nested(text))
        if name is None:
            return None
        if name.lower() in {"max", "min"} - {root}:
            raise OptionError(f"the root is called {name}, but {root} is to move; pass --root")
        named = Tree(nested, root=root)
    except (FormatError, OptionError) as error:
        raise FormatError(f"{error}. {_FORMS}") from None
    vars(named)["_root_name"] = name
    return named


@dataclass
class _TreeNode:
    player: int
    value: float = 0.0
    children: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def _leaf_text(value: float) -> str:
    if abs(value) == WIN:
        return "W" if value == WIN else "L"
    return str(int(value) if value.is_integer() else value)


def _read(text: str, first_player: int) -> tuple[str | None, list[_TreeNode]]:
    """The name of the root and the nodes, from any of the ways to type a tree."""
    try:
        name, nested = _read_any_form(text)
        return name, _flatten(nested, first_player)
    except (FormatError, OptionError) as error:
        raise FormatError(f"{error}. {_FORMS}") from None


def _read_any_form(text: str) -> Named:
    try:
        nested = read_nested(text) if has_brackets(text) else _nest(*read_levels(text))
    except FormatError:
        if (table := read_adjacency(text)) is None:
            raise
        return from_adjacency(table)
    return resolve_names(nested)


def _nest(counts: Iterable[int | Iterable[int]], leaves: list[Any]) -> Any:
    """Nested lists with these child counts and leaves."""
    rows: list[list[int]] = []
    width, early_leaves = 1, 0
    for level, given in enumerate(counts, start=1):
        several = isinstance(given, Iterable) and not isinstance(given, str)
        row = [
            whole_number(f"a child count on level {level}", count, 0)
            for count in (given if several else [given])  # type: ignore[union-attr]
        ]
        if len(row) not in (1, width) or width == 0:
            raise OptionError(f"level {level} has {width} node(s), but {len(row)} child count(s)")
        if width > 1000 * len(leaves) + 1000:  # Counting on could fill the memory.
            raise OptionError(f"these child counts need far more leaves than {len(leaves):,}")
        rows.append(row * width if len(row) == 1 else row)
        width, early_leaves = sum(rows[-1]), early_leaves + rows[-1].count(0)
    if width + early_leaves != len(leaves):
        needed = "1 leaf" if width + early_leaves == 1 else f"{width + early_leaves:,} leaves"
        raise OptionError(f"these child counts need {needed}, not {len(leaves):,}")

    # Depth first meets the leaves from left to right, and each level's nodes in order too.
    counts_left, leaves_left = [iter(row) for row in rows], iter(leaves)
    top: list[Any] = []
    pending = [(top, 0)]
    while pending:
        siblings, level = pending.pop()
        count = next(counts_left[level]) if level < len(rows) else 0
        siblings.append([] if count else next(leaves_left))
        pending += [(siblings[-1], level + 1)] * count
    return top[0]


def _flatten(nested: Any, first_player: int) -> list[_TreeNode]:
    """The nodes, numbered depth first. It uses no recursion, as a tree may be very deep."""
    nodes: list[_TreeNode] = []
    numbers: dict[tuple[int, int], int] = {}
    # The nodes being filled, from the root down, by the `id` of their lists.
    path: dict[int, tuple[_TreeNode, Iterator[tuple[Any, Any]]]] = {}

    def error(cause: str) -> OptionError:
        labels = [node.labels[-1] for node, _ in path.values()]
        shown = labels if len(labels) <= 12 else [*labels[:6], "...", *labels[-6:]]
        place = f"after the moves {', '.join(shown)}" if labels else "at the root"
        return OptionError(f"{place}: {cause}")

    def add(item: Any, player: int) -> int:
        if id(item) in path:
            raise error("a node contains itself, so the tree has no end")
        if (id(item), player) in numbers:
            return numbers[id(item), player]
        node = _TreeNode(player)
        if isinstance(item, list | tuple | range | Mapping):
            if not item:
                raise error("a node is empty; give it a child, or make it a leaf")
            if isinstance(item, Mapping) and len(set(map(str, item))) < len(item):
                raise error("two moves have the same label")
            numbers[id(item), player] = len(nodes)
            path[id(item)] = (
                node,
                iter(item.items() if isinstance(item, Mapping) else enumerate(item)),
            )
        elif (value := _leaf(item)) is None:
            if isinstance(item, Word):
                raise item.not_a_leaf()
            raise error(f"{item!r:.60} is neither a list nor a leaf: {LEAF_RULE}")
        else:
            node.value = value
        nodes.append(node)
        return len(nodes) - 1

    arrays = []  # These are kept alive, as the `id` of a freed list could be used again.

    def plain(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            item = item.tolist()
            arrays.append(item)
        return item

    add(plain(nested), first_player)
    while path:
        parent, branches = next(reversed(path.values()))
        if branch := next(branches, None):
            parent.labels.append(str(branch[0]))
            parent.children.append(add(plain(branch[1]), 1 - parent.player))
        else:
            path.popitem()
    return nodes


def _leaf(item: Any) -> float | None:
    if isinstance(item, str):
        value = leaf_value(item)
        return None if value is None else float(value)
    if isinstance(item, bool) or not isinstance(item, Real | Decimal):
        return None
    number: Any = item
    fits = number == number and (abs(number) < PAYOFF_LIMIT or abs(number) == WIN)
    return float(number) if fits else None
