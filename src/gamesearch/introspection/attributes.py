"""The attributes that an object holds itself, in its `__dict__` or its `__slots__`."""

from collections import OrderedDict, defaultdict
from functools import lru_cache
from types import MemberDescriptorType, SimpleNamespace
from typing import Any, Generic

from gamesearch.introspection.origin import is_written_in_c

_TRANSPARENT_BASES = (
    *(object, tuple, list, dict, set, frozenset),
    *(defaultdict, OrderedDict, SimpleNamespace, Generic),
)


def attributes_of(value: object) -> dict[str, Any]:
    """A new dict of them by name. A slot that was never set is `None`."""
    attributes = dict(getattr(value, "__dict__", ()))
    kind: Any = type(value)
    for name in slot_names(kind):
        attributes[name] = getattr(value, name, None)
    return attributes


@lru_cache(maxsize=256)
def slot_names(kind: Any) -> tuple[str, ...]:
    """The slots of a class and of its bases. A private one has its mangled name."""
    return tuple(
        name
        for base in kind.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType)
    )


def is_pure_python(kind: Any) -> bool:
    """Whether the instances of a class hold nothing but their attributes."""
    return kind.__new__ is object.__new__


def sorted_attributes(value: object) -> tuple[list[str], list[Any]]:
    """The names of those that are set, in order, and their values."""
    kind: Any = type(value)
    own = getattr(value, "__dict__", {})
    if slots := slot_names(kind):
        own = own | {name: getattr(value, name) for name in slots if hasattr(value, name)}
    names = sorted(own)
    return names, [*map(own.__getitem__, names)]


@lru_cache(maxsize=256)
def is_transparent(kind: Any) -> bool:
    """Whether a class is written in Python, on no base in C but a plain container."""
    return kind is not object and all(
        base in _TRANSPARENT_BASES or not is_written_in_c(base) for base in kind.__mro__
    )
