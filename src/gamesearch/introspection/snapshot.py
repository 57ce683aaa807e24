"""A hashable record of all that is in a value, which later changes to the value do not reach."""

from array import array
from collections import deque
from collections.abc import Hashable
from enum import Enum
from functools import lru_cache
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

import numpy as np

ATOMS = frozenset({int, float, bool, str, bytes, type(None)})
_COMPARABLE = ATOMS - {float}  # A NaN does not equal itself.
_DEEPEST = 50
_COST_OF_AN_OBJECT = 40  # They are slow to read, and are often a history that only grows.


class Snapshot(NamedTuple):
    form: Hashable
    """Equal forms come from values with the same contents."""
    mutable: bool
    plain: bool
    """Whether it is only data. Objects may hold caches, which change while the meaning stays."""


class _Opaque(Exception):
    """The value is too large, or part of it cannot be looked into."""


def snapshot(value: object, limit: int, skip: object = None) -> Snapshot | None:
    """`None` if `value` has hidden contents or over `limit` parts. `skip` is not looked into."""
    if type(value) in _COMPARABLE:
        return Snapshot(value, False, True)
    camera = _Camera(limit, skip)
    try:
        return Snapshot(camera.take(value), camera.mutable, camera.plain)
    except _Opaque:
        return None


class _Camera:
    def __init__(self, limit: int, skip: object) -> None:
        self.room = limit
        self.skip = skip
        self.within: list[int] = []
        self.mutable = False
        self.plain = True

    def take(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if kind in _COMPARABLE:
            return value  # type: ignore[no-any-return]
        if isinstance(value, tuple) and _COMPARABLE.issuperset(map(type, value)):
            return tuple(value)
        if isinstance(value, float | np.number | np.bool_):
            return value if value == value else (float, "nan")
        if value is self.skip:
            self.plain = False
            return id(value)
        if isinstance(value, Enum | type):
            return value
        if isinstance(value, FunctionType | BuiltinFunctionType | ModuleType):
            self.plain = False
            return value
        if id(value) in self.within:
            return object, self.within.index(id(value))
        self.room -= 1
        if self.room < 0 or len(self.within) > _DEEPEST:
            raise _Opaque
        self.within.append(id(value))
        form = kind, self._contents(value)
        self.within.pop()
        return form

    def _contents(self, value: Any) -> Hashable:
        if isinstance(value, tuple):
            return self._items(value)
        if isinstance(value, frozenset):
            return frozenset(self._items(value))
        was_mutable, self.mutable = self.mutable, True
        if isinstance(value, np.ndarray):
            cells = self._items(value.ravel()) if value.dtype.hasobject else value.tobytes()
            return value.dtype.str, value.shape, cells
        if isinstance(value, list | deque | bytearray | array):
            return self._items(value), self._extras(value)
        if isinstance(value, set):
            return frozenset(self._items(value)), self._extras(value)
        if isinstance(value, dict):
            if hasattr(value, "__missing__"):  # Reading a defaultdict adds to it.
                self.plain = False
            return self._items(value), self._items(value.values()), self._extras(value)
        if is_pure_python(type(value)):
            self.plain = False
            self.room -= _COST_OF_AN_OBJECT
            if found := self._attributes(value):
                return found
            # An object with nothing in it, such as a sentinel, stands for itself.
            return value if isinstance(value, Hashable) else ()
        if isinstance(value, Hashable) and type(value).__eq__ is not object.__eq__:
            self.mutable, self.plain = was_mutable, False
            return value
        raise _Opaque

    def _items(self, items: Any) -> tuple[Hashable, ...]:
        if _COMPARABLE.issuperset(map(type, items)):
            return tuple(items)
        return tuple(map(self.take, items))

    def _extras(self, container: object) -> Hashable:
        """The attributes of a subclass of list, set or dict."""
        if type(container).__module__ == "builtins" or not (found := self._attributes(container)):
            return ()
        self.plain = False
        return found

    def _attributes(self, value: Any) -> tuple[Hashable, ...]:
        kind: Any = type(value)
        fields = getattr(value, "__dict__", {})
        values = [*fields.values(), *(getattr(value, name, None) for name in _slots(kind))]
        return (tuple(fields), self._items(values)) if values else ()


def is_pure_python(kind: Any) -> bool:
    """Whether instances hold nothing but their attributes."""
    return kind.__new__ is object.__new__


@lru_cache(maxsize=256)
def _slots(kind: Any) -> tuple[str, ...]:
    return tuple(
        name
        for base in kind.__mro__
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType)
    )
