"""A hashable frozen form of a state or a move, with all that its objects hold."""

from collections.abc import Hashable
from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, NamedTuple

from gamesearch.introspection.attributes import attributes_of, is_pure_python
from gamesearch.introspection.freezer import CONTAINERS, DEEPEST, SELF_EQUAL, Freezer

_COST_OF_AN_OBJECT = 40  # Objects are slow to read, and are often a history that only grows.
_WITHOUT_ATTRIBUTES = (list, dict, set)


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
    if type(value) in SELF_EQUAL:
        return Snapshot(value, False, True)
    freezer = _StateFreezer(limit, skip)
    try:
        return Snapshot(freezer.freeze(value), freezer.mutable, freezer.plain)
    except _Opaque:
        return None


class _StateFreezer(Freezer):
    """Looks into objects too, and notes on the way what kinds of value it has met."""

    def __init__(self, limit: int, skip: object) -> None:
        self.enclosing = []
        self.parts_left, self.skip = limit, skip
        self.mutable, self.plain = False, True

    def shortcut(self, value: Any) -> Hashable:
        """Nothing is marshalled here, as the bytes would tell 1 from 1.0 and hide mutable parts."""
        if isinstance(value, tuple) and SELF_EQUAL.issuperset(map(type, value)):
            return tuple(value)
        if value is self.skip:
            self.plain = False
            return id(value)
        if isinstance(value, (FunctionType, BuiltinFunctionType, ModuleType)):
            self.plain = False
            return value
        return value if isinstance(value, (Enum, type)) else None

    def look_into(self, value: Any) -> Any:
        self.parts_left -= 1
        if self.parts_left < 0 or len(self.enclosing) > DEEPEST:
            raise _Opaque
        if isinstance(value, (tuple, frozenset)):
            return super().look_into(value)
        if not isinstance(value, CONTAINERS):
            self.plain = False
            return type(value), self._object(value)
        self.mutable = True
        if type(value) in _WITHOUT_ATTRIBUTES:
            return super().look_into(value)
        attributes = self._attributes(value)
        if attributes or hasattr(value, "__missing__"):  # Reading a defaultdict adds to it.
            self.plain = False
        return super().look_into(value), attributes

    def _object(self, value: Any) -> Hashable:
        if is_pure_python(type(value)):
            self.mutable = True
            self.parts_left -= _COST_OF_AN_OBJECT
            # An object with nothing in it, such as a sentinel, stands for itself.
            return self._attributes(value) or (value if isinstance(value, Hashable) else ())
        if isinstance(value, Hashable) and type(value).__eq__ is not object.__eq__:
            return value
        raise _Opaque

    def _attributes(self, value: object) -> tuple[Hashable, ...]:
        attributes = attributes_of(value)
        return (tuple(attributes), self.freeze_all(attributes.values())) if attributes else ()
