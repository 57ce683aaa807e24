"""What compiled code knows of a class: its number, its layout and its slots."""

import dataclasses
import dis
import enum
import functools
import sys
import types
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.primitives import METHODS
from gamesearch.jit.objects.translation.routines import PACKAGE
from gamesearch.jit.objects.translation.source import codes_in


class Iterator:
    """Stands for the classes of all generators and built-in iterators."""

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return next(self)


class Opaque:
    """Stands for every class that has no compiled form."""


DTYPES = tuple(map(np.dtype, ("?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")))
BUILT_IN: tuple[type, ...] = (
    *(list, tuple, str, bytes, dict, set, frozenset, range, float, int, slice, np.ndarray, object),
    *(types.FunctionType, Iterator, type, Opaque, bool, type(None)),
    *(dtype.type for dtype in DTYPES),
    *layout.ERRORS,
)
"""In the order of their numbers."""
NUMPY = (np.ndarray, *(dtype.type for dtype in DTYPES))
WRAPPED = "<value>"

_LAYOUTS = {list: layout.LIST, tuple: layout.TUPLE, dict: layout.DICT, set: layout.SET}
# Compiled code reads a list or a tuple in these ways without asking its class.
_INLINE = ("__getitem__", "__setitem__", "__len__", "__iter__", "__bool__")
_CACHED_FUNCTION = type(functools.cache(len))
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


class Found(NamedTuple):
    """An attribute of a class."""

    value: Any
    owner: type
    is_stand_in: bool = False


@dataclass(eq=False)
class ClassInfo:
    kind: type
    number: int
    layout: int
    slots: list[str] = field(default_factory=list)
    specials: dict[int, object] = field(default_factory=dict)
    is_sampled: bool = False

    def learn(self, names: list[str]) -> None:
        """Make room for an object's attributes. The first object also decides their order."""
        ordered = [*self.slots, *names] if self.is_sampled else [*names, *self.slots]
        self.slots = sorted(dict.fromkeys(ordered), key=lambda name: name != WRAPPED)
        self.is_sampled = True

    @property
    def header(self) -> int:
        return self.number << 8 | self.layout

    @property
    def wraps(self) -> bool:
        return self.slots[:1] == [WRAPPED]

    @property
    def has_dict(self) -> bool:
        is_own = self.number >= layout.FIRST_OWN_CLASS and self.kind not in METHODS
        return is_own and bool(self.kind.__dictoffset__)


def is_cached_function(value: object) -> bool:
    return isinstance(value, _CACHED_FUNCTION)


def is_written_in_c(kind: type) -> bool:
    return not kind.__flags__ & _HEAP_TYPE or bool(kind.__flags__ & _IMMUTABLE_TYPE)


def describe(kind: type, number: int) -> ClassInfo | None:
    """`None` if the class has no compiled form."""
    if issubclass(kind, type):  # Every class is of the one built-in class `type` here.
        return None
    is_error = issubclass(kind, BaseException)
    is_ours = kind in METHODS or kind.__module__.startswith(PACKAGE + "library")
    is_abstract = kind.__module__ in ("abc", "collections.abc", "typing", "enum")
    is_data = (
        kind is types.SimpleNamespace
        or hasattr(kind, "_fields")
        or hasattr(kind, "__dataclass_fields__")
    )
    if not (is_error or is_ours or is_abstract or is_data) and is_library_class(kind):
        return None
    shape, slots = layout.INSTANCE, []
    for base in kind.__mro__[:-1]:
        if base in _LAYOUTS:
            shape = _LAYOUTS[base]
        elif base in (int, float, str):
            if not issubclass(kind, enum.Enum):
                return None
            slots.insert(0, WRAPPED)
        elif is_written_in_c(base) and base not in METHODS:
            if not (is_error or base is types.SimpleNamespace or base.__module__ == "typing"):
                return None
        elif base not in METHODS and "__getattribute__" in vars(base):
            return None
        slots += _slot_names(METHODS.get(base, base))
    if shape <= layout.TUPLE:
        base = list if shape == layout.LIST else tuple
        if any(getattr(kind, name, None) is not getattr(base, name, None) for name in _INLINE):
            return None
    if not kind.__dictoffset__ and not is_ours:
        inherited = [
            name for base in kind.__mro__ if base in METHODS for name in _slot_names(METHODS[base])
        ]
        slots = [
            n
            for n in slots
            if n in inherited or isinstance(getattr(kind, n, None), types.MemberDescriptorType)
        ]
    return ClassInfo(kind, number, shape, list(dict.fromkeys(slots)))


def is_library_class(kind: type) -> bool:
    """Whether it is part of Python, NumPy or numba."""
    module = sys.modules.get(kind.__module__)
    return is_foreign(kind) or (module is not None and is_foreign(module))


def _slot_names(kind: type) -> list[str]:
    """The attributes that a class's own code may give its objects."""
    names = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    for name, member in vars(kind).items():
        if isinstance(member, types.MemberDescriptorType | functools.cached_property):
            names.append(name)
        for part in ("__func__", "fget", "fset", "func", "__wrapped__", "__code__"):
            inner = getattr(member, part, None) if _is_method(member) else None
            code = getattr(inner, "__code__", inner)
            if isinstance(code, types.CodeType) and kind.__module__ != "enum":
                steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
                names += [step.argval for step in steps if step.opname == "STORE_ATTR"]
    return names


def _is_method(member: object) -> bool:
    kinds = (types.FunctionType, property, classmethod, staticmethod, functools.cached_property)
    return isinstance(member, kinds)


def own_attributes(value: Any) -> dict[str, Any]:
    """What an object holds itself, by the names of its slots."""
    kind = type(value)
    found = dict(getattr(value, "__dict__", ())) if kind.__dictoffset__ else {}
    for base in kind.__mro__[:-1]:
        if contents := getattr(METHODS.get(base), "contents", None):
            found |= contents(value)
        elif base in (int, float, str):
            found[WRAPPED] = str.__str__(value) if base is str else base(value)
        elif "__slots__" in vars(base):
            for name, member in vars(base).items():
                if isinstance(member, types.MemberDescriptorType) and hasattr(value, name):
                    found[name] = member.__get__(value)
    if isinstance(value, enum.Enum):
        found.pop("__objclass__", None)
    return found
