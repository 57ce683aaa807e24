"""Trees whose nodes have names. A node's name becomes the label of the move that leads to it.

an adjacency table    {"A": ["B", "C"], "B": [3, 5], "C": ["d", 9], "d": 2}
names first           ["A", ["B", 3, 5], ["C", ("d", 2), 9]]
objects               {"name": "A", "children": [{"name": "B", "value": 3}, ...]}
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from gamesearch import OptionError
from gamesearch.games.tree_text import leaf_value

Named: TypeAlias = tuple[str | None, Any]
"""A node's name, and the node: a leaf, or a dict from its children's names to them."""

_NAME_KEYS = ("name", "id", "label")
_OBJECT_KEYS = {*_NAME_KEYS, "children", "value"}


def resolve_names(tree: Any) -> Named:
    """The name of the root, and the tree as nested dicts. A tree with no names is left as it is."""
    try:
        if isinstance(tree, Mapping):
            if "children" in tree and set(tree) <= _OBJECT_KEYS:
                return _from_object(tree)
            if "children" in tree and any(_is_name(tree.get(key)) for key in _NAME_KEYS):
                unknown = next(key for key in tree if key not in _OBJECT_KEYS)
                raise OptionError(f"a node has a name, and children or a value, but no {unknown!r}")
            if _is_adjacency_table(tree):
                return from_adjacency(tree)
        elif _is_list(tree) and _has_names_first(tree):
            return _from_names_first(tree, is_named=_starts_with(tree, _is_word))
    except RecursionError:
        raise OptionError("this tree is too deep to have names, or contains itself") from None
    return None, tree


def from_outer_entry(tree: Any) -> Named:
    """A node that is written as a dict of one entry: {"A": [{"B": [3, 5]}, {"C": {"d": 2}}]}."""
    if not isinstance(tree, Mapping) or len(tree) != 1:
        return None, tree
    [(name, node)] = tree.items()
    return name, _labelled(map(from_outer_entry, node)) if _is_list(node) else node


def from_adjacency(table: Mapping[Any, Any]) -> Named:
    """A tree from each node's list of children, or its value if it is a leaf."""
    entries = {str(name): entry for name, entry in table.items()}
    if "root" in entries and _is_name(entries["root"]):  # It only says which node is the root.
        del entries["root"]
    lists = {name: entry for name, entry in entries.items() if _is_list(entry)}
    children = [str(child) for entry in lists.values() for child in entry]
    numbers = [child for child in children if not _is_word(child)]
    if any(each in entries for each in numbers) and not all(each in entries for each in numbers):
        both = next(each for each in numbers if each in entries)
        raise OptionError(f"{both} may be a node's name or a leaf's value; name nodes by letters")

    nodes: dict[str, Any] = {
        name: {} if name in lists else entry for name, entry in entries.items()
    }
    for name, entry in lists.items():
        if not entry:
            raise OptionError(f"the node {name!r} has neither children nor a value")
        nodes[name].update(_labelled(_child(each, name, nodes) for each in entry))
    roots = [name for name in entries if name not in set(children)]
    if len(roots) != 1:
        found = f"that is so of {', '.join(roots[:5])}" if roots else "every node has a parent"
        raise OptionError(f"one node, the root, must be no other node's child, but {found}")
    reached, pending = {roots[0]}, roots[:]
    while pending:
        below = {str(child) for child in lists.get(pending.pop(), ())} - reached
        reached |= below
        pending += below
    if lost := [name for name in entries if name not in reached]:
        raise OptionError(f"the node {lost[0]!r} cannot be reached from the root, {roots[0]!r}")
    return roots[0], nodes[roots[0]]


def _child(child: Any, parent: str, nodes: Mapping[str, Any]) -> Named:
    if str(child) in nodes:
        return str(child), nodes[str(child)]
    # Among nodes called C and E, a D is a node that was forgotten, and not a draw.
    is_letter = _is_word(child) and len(child) == 1
    in_series = is_letter and any(chr(ord(child) + step) in nodes for step in (-1, 1))
    if _is_name(child) or in_series:
        raise OptionError(f"{child!r}, a child of {parent!r}, has neither children nor a value")
    return None, child


def _is_adjacency_table(tree: Mapping[Any, Any]) -> bool:
    """Whether the keys name nodes, and not moves as in {"left": [1, 2], "right": ["W", "L"]}."""
    names = list(map(str, tree))
    lists = [entry for entry in tree.values() if _is_list(entry)]
    children = [child for entry in lists for child in entry if isinstance(child, str | int)]
    if any(_is_name(child) and child in tree for child in children):
        return True
    # Names such as D and 2 could be leaves, so all of the keys must fit together as one tree.
    first: Any = next(iter(tree.values()), None)
    return (
        _is_list(first)
        and len(first) > 1
        and all(isinstance(child, str | int) and str(child) in names for child in first)
        and sorted(name for name in map(str, children) if name in names) == sorted(names[1:])
    )


def _has_names_first(tree: Sequence[Any]) -> bool:
    """Whether lists start with names. One such word alone is more likely a mistyped leaf."""
    names, pending, seen = 0, [tree], set[int]()
    while pending and names < 2:
        node = pending.pop()
        if id(node) not in seen:
            seen.add(id(node))
            names += _starts_with(node, _is_name)
            pending += filter(_is_list, node)
    return names == 2


def _from_names_first(node: Sequence[Any], is_named: bool) -> Named:
    name, items = (node[0], node[1:]) if is_named else (None, node)
    if is_named and len(items) == 1:
        if not _is_list(items[0]):
            return name, items[0]
        if not _is_named_node(items[0]):  # As in ("B", [3, 5]).
            items = items[0]
    lists = [item for item in items if _is_list(item)]
    are_named = any(_starts_with(each, _is_name) for each in lists)
    are_named |= is_named and any(map(_is_named_node, lists))
    if are_named and not all(_starts_with(each, _is_word) for each in lists):
        named = next(each[0] for each in lists if _starts_with(each, _is_word))
        raise OptionError(f"{named!r} is not a leaf. If it is a name, its siblings need names too")
    return name, _labelled(
        _from_names_first(item, are_named) if _is_list(item) else (None, item) for item in items
    )


def _is_named_node(node: Sequence[Any]) -> bool:
    """In a tree with names, ["D", 3] has the name D, but ["W", "L"] is two leaves."""
    is_leaves = all(_is_word(item) and not _is_name(item) for item in node)
    return _starts_with(node, _is_word) and not is_leaves


def _from_object(node: Any) -> Named:
    if not isinstance(node, Mapping):
        return None, node
    name = next((str(node[key]) for key in _NAME_KEYS if key in node), None)
    if _is_list(node.get("children")) and node["children"]:
        return name, _labelled(map(_from_object, node["children"]))
    if "value" not in node:
        raise OptionError(f"the node {name or dict(node)!r} has neither children nor a value")
    return name, node["value"]


def _labelled(children: Iterable[Named]) -> dict[str, Any]:
    node: dict[str, Any] = {}
    for name, child in children:
        label = str(len(node) if name is None else name)
        if label.lower() in ("max", "min"):
            raise OptionError(f"{label} names a player, not a node; the players take turns")
        if label in node:
            raise OptionError(f"two children of one node are both called {label!r}")
        node[label] = child
    return node


def _starts_with(node: Sequence[Any], is_kind: Callable[[Any], bool]) -> bool:
    return len(node) > 1 and is_kind(node[0])


def _is_list(item: Any) -> bool:
    return isinstance(item, list | tuple)


def _is_word(item: Any) -> bool:
    """Whether this could be a name. W, L and D could also be leaves."""
    return isinstance(item, str) and item[:1].isalpha()


def _is_name(item: Any) -> bool:
    return _is_word(item) and leaf_value(item) is None and item.lower() not in ("inf", "nan")
