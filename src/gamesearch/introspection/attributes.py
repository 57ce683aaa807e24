"""The attributes that an object holds itself, in its `__dict__` or its `__slots__`."""

from functools import lru_cache
from types import MemberDescriptorType
from typing import Any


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
