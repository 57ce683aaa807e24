"""The default key of a state that is a list, a dict or a plain object: all that the state holds.

The key is one flat tuple. It has the state's *atoms*, such as numbers and strings, in the order in
which a walk meets them. Then it has a *mark* for each other part: an int that says what the part
is, how many items it has, and how many atoms came before it. So two states get one key only if they
are alike in their types, in their values, and in which of their parts are one object.

`jit/objects/runtime/content_keys.py` makes the same tuple in compiled code. `default_key.py`
decides which games get such a key.
"""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from gamesearch.introspection.attributes import is_transparent, sorted_attributes

PLAIN = frozenset({int, str, bytes, type(None)})
"""No value of one of these classes equals a value of another, as `True`, `1` and `1.0` do."""
DEEPEST = 30
_COLLECTIONS: tuple[Any, ...] = (tuple, list, set, frozenset)
_CONTAINERS = (*_COLLECTIONS, dict)

# What a mark stands for.
LIST_MARK, TUPLE_MARK, OBJECT_MARK, ITEMS_MARK, ITSELF_MARK, AGAIN_MARK = range(6)
LENGTH_SHIFT, PLACE_SHIFT = 3, 32

# How to treat a class, as flags. With none, its instances are looked into, if they can be.
ATOM = 1
"""Its instances equal nothing but themselves, as the members of a plain `Enum` do."""
WHOLE = 2
"""Its instances stand for themselves, as arrays and functions do."""
SEQUENCE = 4
"""It is written in C, and holds only its items, as a `deque` does."""
UNORDERED = 8
"""It is a dict whose order makes no difference."""
BY_VALUE = 16
"""It hashes by value, so it does not matter whether two references lead to one instance."""
HAS_CONSTANTS = 32


class Unique:
    """The key of a state that cannot be looked into. It equals no other."""


@dataclass(frozen=True, eq=False)
class ContentKey:
    treatments: dict[type, int]
    constants: frozenset[object] = frozenset()
    """The objects that the rules can name, and so may know by their identity alone."""

    def key(self, state: object) -> Hashable:
        return contents_of(state, self.treatments, self.constants) or Unique()


def contents_of(
    state: object, treatments: dict[type, int], constants: frozenset[object]
) -> tuple[object, ...] | None:
    """The key, or `None` if a part of the state cannot be looked into."""
    walk = _Walk(treatments, constants)
    try:
        walk.add(state, 0)
    except _Unreadable:
        return None
    return *walk.atoms, *walk.marks, len(walk.atoms), "end"


class _Unreadable(Exception):
    pass


class _Walk:
    def __init__(self, treatments: dict[type, int], constants: frozenset[object]) -> None:
        self.treatments, self.constants = treatments, constants
        self.atoms: list[object] = []
        self.marks: list[int] = []
        self.seen: dict[int, int] = {}
        """A number for each mutable part that has been met, by its `id`."""

    def add(self, value: Any, depth: int) -> None:
        kind: Any = type(value)
        atoms, seen = self.atoms, self.seen
        if kind is tuple:
            return self.add_row(TUPLE_MARK, value, depth)
        if id(value) in seen:
            return self.mark(AGAIN_MARK, seen[id(value)])
        if kind is list:
            seen[id(value)] = len(seen)
            return self.add_row(LIST_MARK, value, depth)

        treatment = self.treatments.get(kind, 0)
        if treatment & ATOM or kind in PLAIN:
            return atoms.append(value)
        is_scalar = kind is bool or kind is float or isinstance(value, Enum)
        if not (is_scalar or treatment & BY_VALUE):
            seen[id(value)] = len(seen)
        is_constant = depth and treatment & HAS_CONSTANTS and value in self.constants
        if is_scalar or is_constant or treatment & WHOLE:
            self.mark(ITSELF_MARK, 0)
            atoms += kind, value
        elif treatment & SEQUENCE:
            self.mark(OBJECT_MARK, 0)
            atoms.append(kind)
            self.add_row(ITEMS_MARK, list(value), depth)
        elif is_transparent(kind):
            names, values = sorted_attributes(value)
            self.mark(OBJECT_MARK, len(names))
            atoms += kind, *names
            if isinstance(value, _CONTAINERS):
                values += _items_of(value, not treatment & UNORDERED)
            self.add_row(ITEMS_MARK, values, depth)
        else:
            raise _Unreadable
        return None

    def add_row(self, mark: int, items: Any, depth: int) -> None:
        if depth == DEEPEST:
            raise _Unreadable
        atoms = self.atoms
        self.marks.append(len(atoms) << PLACE_SHIFT | len(items) << LENGTH_SHIFT | mark)
        if len(items) > 3 and PLAIN.issuperset(map(type, items)):
            return atoms.extend(items)
        for item in items:
            if type(item) in PLAIN:
                atoms.append(item)
            else:
                self.add(item, depth + 1)
        return None

    def mark(self, mark: int, number: int) -> None:
        self.marks.append(len(self.atoms) << PLACE_SHIFT | number << LENGTH_SHIFT | mark)


def _items_of(value: Any, keeps_order: bool) -> list[object]:
    """What a container holds, whatever methods its class has. A dict's values follow its keys."""
    if isinstance(value, dict):
        keys = [*(OrderedDict if isinstance(value, OrderedDict) else dict).keys(value)]
        keys = keys if keeps_order else _by_hash(keys)
        return keys + [dict.__getitem__(value, key) for key in keys]
    base = next(each for each in _COLLECTIONS if isinstance(value, each))
    items = [*base.__iter__(value)]
    return items if base in (tuple, list) else _by_hash(items)


def _by_hash(keys: list[Any]) -> list[Any]:
    """One order for equal dicts or sets. An address would give another order in every run."""
    kinds = set(map(type, keys)) - PLAIN
    if object in kinds or any(map(hashes_by_identity, kinds)):
        return keys
    return sorted(keys, key=hash)


def hashes_by_identity(kind: Any) -> bool:
    return kind.__hash__ is object.__hash__ and is_transparent(kind)
