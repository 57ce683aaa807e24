"""What compiled code knows of a class: its number, its layout and its slots."""

import collections
import contextlib
import dataclasses
import dis
import enum
import functools
import inspect
import types
import typing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gamesearch.introspection.attributes import is_transparent, slot_names
from gamesearch.introspection.origin import is_foreign, is_written_in_c
from gamesearch.jit.objects.library.catch_alls import Iterator, Opaque
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.primitives import METHODS
from gamesearch.jit.objects.translation.packages import LIBRARY, NUMPY_LIBRARY, own_package_of_class
from gamesearch.jit.objects.translation.source import codes_in

DTYPES = tuple(map(np.dtype, ("?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")))
BUILT_IN: tuple[type, ...] = (
    *(list, tuple, str, bytes, dict, set, frozenset, range, float, int, slice, np.ndarray, object),
    *(types.FunctionType, Iterator, type, Opaque, bool, type(None)),
    *(dtype.type for dtype in DTYPES),
    *layout.ERRORS,
)
"""The classes that every program has, in the order of their numbers."""
NUMPY = (np.ndarray, *(dtype.type for dtype in DTYPES))
WRAPPED, ORDER = "<value>", "<order>"
"""Hidden slots, which come first: the plain int, float or str, and the order of the `__dict__`."""

_LAYOUTS = {list: layout.LIST, tuple: layout.TUPLE, dict: layout.DICT, set: layout.SET}
# Compiled code reads a list or a tuple in these ways without asking its class.
_INLINE = ("__getitem__", "__setitem__", "__len__", "__iter__", "__bool__")
# Classes of the standard library that are translated from their source.
_TRANSLATED = (
    *(collections.UserDict, collections.UserList, collections.ChainMap),
    *(contextlib.suppress, contextlib.nullcontext),
)
_CACHED_FUNCTION = type(functools.cache(len))


class Found(NamedTuple):
    """An attribute of a class."""

    value: Any
    owner: type
    is_substitute: bool = False


@dataclass(eq=False)
class ClassInfo:
    """A class of the program. `layout` says which struct its objects have."""

    kind: type
    number: int
    layout: int
    slots: list[str] = field(default_factory=list)
    specials: dict[int, object] = field(default_factory=dict)
    is_sampled: bool = False

    def learn(self, names: list[str]) -> None:
        """Make room for an object's attributes. The first object also decides their order."""
        ordered = [*self.slots, *names] if self.is_sampled else [*names, *self.slots]
        self.slots = sorted(
            dict.fromkeys(ordered), key=lambda name: (name != WRAPPED, name != ORDER)
        )
        self.is_sampled = True

    def add_slot(self, name: str) -> None:
        if name not in self.slots:
            self.slots.insert(self.wraps if name == ORDER else len(self.slots), name)

    def is_in_dict(self, name: str) -> bool:
        """Whether a slot is for an entry of the object's `__dict__`."""
        bases = self.kind.__mro__
        is_member = isinstance(
            inspect.getattr_static(self.kind, name, None), types.MemberDescriptorType
        )
        is_ours = any(name in _slot_names(METHODS[base]) for base in bases if base in METHODS)
        return self.has_dict and not (is_member or is_ours or name in (WRAPPED, ORDER))

    @functools.cached_property
    def names_in_dict(self) -> tuple[str | None, ...]:
        """For each slot, its name if it is in the `__dict__`. Read it only after translating."""
        is_read = ORDER in self.slots
        return tuple(name if is_read and self.is_in_dict(name) else None for name in self.slots)

    @functools.cached_property
    def attribute_slots(self) -> tuple[tuple[str, int], ...] | None:
        """What `sorted_attributes` reads. Read it only after translating."""
        if not is_transparent(self.kind) or self.is_catch_all:
            return None
        names = {*filter(self.is_in_dict, self.slots), *slot_names(self.kind)}
        return tuple(sorted((name, at) for at, name in enumerate(self.slots) if name in names))

    def note_order(self, attributes: dict[str, Any]) -> None:
        """Add the order of the attributes to them, as a number with a digit for each."""
        if ORDER in self.slots:
            order, names = 0, self.names_in_dict
            for name in filter(names.__contains__, attributes):
                order = order * (len(names) + 1) + names.index(name) + 1
            attributes[ORDER] = order

    def in_order(self, slots: dict[str, Any]) -> dict[str, Any]:
        """The reverse of `note_order`."""
        order = slots.pop(ORDER, 0)
        names: list[str] = []
        while order:
            order, digit = divmod(order, len(self.slots) + 1)
            names.insert(0, self.slots[digit - 1])
        return {name: slots[name] for name in (*names, *slots)}

    @property
    def header(self) -> int:
        return self.number << 8 | self.layout

    @property
    def wraps(self) -> bool:
        """Whether it is a subclass of int, float or str, whose first slot holds the plain value."""
        return self.slots[:1] == [WRAPPED]

    @property
    def has_dict(self) -> bool:
        return self.kind is types.SimpleNamespace or (
            self.is_users and bool(self.kind.__dictoffset__)
        )

    @functools.cached_property
    def is_users(self) -> bool:
        """Whether it is written in Python, and neither has a substitute nor is one."""
        kind = self.kind
        return not (is_written_in_c(kind) or kind in METHODS or own_package_of_class(kind))

    @property
    def is_catch_all(self) -> bool:
        """Whether it represents other classes than its own, as one does all iterators."""
        is_many = self.number in (layout.FUNCTION, layout.ITERATOR, layout.CLASS, layout.OPAQUE)
        return is_many or hasattr(self.kind, "stands_for")


def is_cached_function(value: object) -> bool:
    return isinstance(value, _CACHED_FUNCTION)


def describe(kind: type, number: int) -> ClassInfo | None:
    """A class's layout and slots, or `None` if it has no compiled form."""
    if issubclass(kind, type):  # Every class is of the one built-in class `type` here.
        return None
    is_error = issubclass(kind, BaseException)
    is_ours = kind in METHODS or own_package_of_class(kind) in (LIBRARY, NUMPY_LIBRARY)
    is_abstract = kind.__module__ in ("abc", "collections.abc", "enum") or kind in (
        typing.Generic,
        typing.Protocol,
    )
    is_data = kind in _TRANSLATED or hasattr(kind, "_fields") or dataclasses.is_dataclass(kind)
    if not (is_error or is_ours or is_abstract or is_data) and is_foreign(kind):
        return None
    shape = layout.INSTANCE
    slots: list[str] = []
    for base in kind.__mro__[:-1]:
        if base in _LAYOUTS:
            shape = _LAYOUTS[base]
        elif base in (int, float, str):
            slots.insert(0, WRAPPED)
        elif base is not kind and hasattr(METHODS.get(base), "make"):
            return None
        elif is_written_in_c(base) and base not in METHODS:
            if not (is_error or base.__module__ == "typing"):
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


@functools.cache
def substitutes_with(name: str) -> tuple[type, ...]:
    """The built-in classes whose substitutes keep something of their own under a private name."""
    if not name.startswith("_") or name.endswith("__"):
        return ()
    return tuple(
        kind
        for kind, methods in METHODS.items()
        if (hasattr(methods, name) or name in _slot_names(methods)) and not hasattr(kind, name)
    )


def _slot_names(kind: type) -> list[str]:
    """The attributes that a class's own code may give its objects."""
    names = [*vars(kind).get("SLOTS", ())] if own_package_of_class(kind) else []
    if dataclasses.is_dataclass(kind):
        names += [each.name for each in dataclasses.fields(kind)]
    for name, member in vars(kind).items():
        if isinstance(member, types.MemberDescriptorType | functools.cached_property):
            names.append(name)
        if _is_method(member):
            for part in ("__func__", "fget", "fset", "func", "__wrapped__", "__code__"):
                inner = getattr(member, part, None)
                code = getattr(inner, "__code__", inner)
                if isinstance(code, types.CodeType) and kind.__module__ != "enum":
                    names += _stored_names(code)
        elif hasattr(type(member), "__get__") and not is_foreign(type(member)):
            # A descriptor keeps its value under its own name, or under one that it holds.
            texts = [each for each in own_attributes(member).values() if isinstance(each, str)]
            names += [name, *filter(str.isidentifier, texts)]
    return names


@functools.lru_cache(maxsize=4096)
def _stored_names(code: types.CodeType) -> list[str]:
    steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return [step.argval for step in steps if step.opname == "STORE_ATTR"]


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
            found[WRAPPED] = getattr(base, f"__{base.__name__}__")(value)
        elif "__slots__" in vars(base):
            for name, member in vars(base).items():
                if isinstance(member, types.MemberDescriptorType):
                    with contextlib.suppress(AttributeError):
                        found[name] = member.__get__(value)
    if isinstance(value, enum.Enum):
        found.pop("__objclass__", None)
    return found
