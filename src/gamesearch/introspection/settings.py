"""The named values that an object, a method or a function was set up with."""

import contextlib
from functools import cached_property, lru_cache, partial
from types import FunctionType, MethodType
from typing import Any

Settings = dict[str, Any]


def parts_of(subject: Any) -> Settings:
    """The named values that make `subject` what it is."""
    if isinstance(subject, MethodType):
        return parts_of(subject.__self__)
    if isinstance(subject, partial):
        return {**parts_of(subject.func), "arguments": subject.args, **subject.keywords}
    if isinstance(subject, FunctionType):
        parts: Settings = {"defaults": (subject.__defaults__, subject.__kwdefaults__)}
        for name, cell in zip(subject.__code__.co_freevars, subject.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # An empty cell.
                parts[name] = cell.cell_contents
        return parts
    kind: type = type(subject)
    slots, cached = _special_fields(kind)
    parts = {name: getattr(subject, name, None) for name in slots} if slots else {}
    parts.update(getattr(subject, "__dict__", ()))
    for name in cached:
        parts.pop(name, None)
    return parts


@lru_cache(maxsize=256)
def _special_fields(kind: type) -> tuple[list[str], list[str]]:
    """The names of a class's slots, and of its cached properties."""
    slots = [name for each in kind.__mro__ for name in vars(each).get("__slots__", ())]
    names = {name for each in kind.__mro__ for name in vars(each)}
    cached = [name for name in names if isinstance(getattr(kind, name, None), cached_property)]
    return [name for name in slots if not name.startswith("__")], cached
