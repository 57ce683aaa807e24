"""Deep copies of values that later changes do not reach, made only to be compared."""

import marshal
from array import array
from collections import deque
from typing import Any

import numpy as np

from gamesearch.introspection.versions import MAPPINGS

ATOMS = frozenset({int, float, bool, str, bytes, type(None)})
"""The classes whose values hold no other value and never change."""
SELF_EQUAL = ATOMS - {float}
"""The atoms that equal themselves, as a NaN does not."""
COLLECTIONS: tuple[type[Any], ...] = (tuple, list, set, frozenset, deque, *MAPPINGS)
CONTAINERS = (*COLLECTIONS, bytearray, array, np.ndarray)
DEEPEST = 50

_NUMBERS = (float, np.number, np.bool_)


class Freezer:
    """Copies containers to any depth. Values with equal contents get equal frozen forms.

    Any other object stands for itself. A subclass that looks into objects overrides `look_into`.
    """

    def __init__(self, *enclosing: object) -> None:
        """A reference to one of the `enclosing` objects is taken for a cycle, and not followed."""
        self.enclosing = list(map(id, enclosing))

    def freeze(self, value: Any) -> Any:
        if type(value) in SELF_EQUAL:
            return value
        if isinstance(value, _NUMBERS):
            return value if value == value else (float, "nan")
        if (form := self.shortcut(value)) is not None:
            return form
        if id(value) in self.enclosing:
            return object, self.enclosing.index(id(value))
        if len(self.enclosing) > DEEPEST:
            return type(value)
        self.enclosing.append(id(value))
        form = self.look_into(value)
        self.enclosing.pop()
        return form

    def shortcut(self, value: Any) -> Any:
        """The frozen form, if it can be had without freezing the items one by one. Else `None`."""
        if isinstance(value, (tuple, list, dict)):
            return marshalled(value)
        if isinstance(value, (set, frozenset)):
            return frozenset(value)
        if isinstance(value, (bytearray, array)):
            return bytes(value)
        return value if isinstance(value, (int, str, bytes)) else None

    def look_into(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            cells = self.freeze_all(value.ravel()) if value.dtype.hasobject else value.tobytes()
            return type(value), value.dtype.str, value.shape, cells
        if isinstance(value, (set, frozenset)):
            return type(value), frozenset(self.freeze_all(value))
        if isinstance(value, MAPPINGS):
            return type(value), self.freeze_all(value), self.freeze_all(value.values())
        if isinstance(value, CONTAINERS):
            return type(value), self.freeze_all(value)
        return value

    def freeze_all(self, items: Any) -> tuple[Any, ...]:
        if SELF_EQUAL.issuperset(map(type, items)):
            return tuple(items)
        return tuple(map(self.freeze, items))


def marshalled(value: Any) -> bytes | None:
    """The value as bytes if it is only built-in data, which is quick even for a large table."""
    try:
        return marshal.dumps(value, 2)  # Later versions also record which parts are shared.
    except ValueError:
        return None


def is_mutable(value: object) -> bool:
    """Whether it is a container that can change in place, or a tuple that holds one."""
    if isinstance(value, tuple):
        try:
            hash(value)
        except TypeError:
            return True
    return isinstance(value, CONTAINERS) and not isinstance(value, (tuple, frozenset))


def items_of(collection: Any) -> list[object]:
    """The items of a collection, or the keys and the values of a mapping."""
    return [*collection, *(collection.values() if isinstance(collection, MAPPINGS) else ())]


def equal(first: object, second: object) -> bool:
    try:
        return first is second or bool(first == second)
    except (TypeError, ValueError, RuntimeError):  # Array-like objects refuse to be one bool.
        return False
