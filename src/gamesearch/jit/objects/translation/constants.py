"""The classes and the constants of a program."""

import abc
import enum
import operator
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from gamesearch.introspection.origin import is_foreign
from gamesearch.jit.objects.library.numpy.packed import PackedArray
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation import classes, synthetic
from gamesearch.jit.objects.translation.classes import ClassInfo
from gamesearch.jit.objects.translation.counters import CounterVariable
from gamesearch.jit.objects.translation.lookup import Lookup
from gamesearch.jit.objects.translation.operands import immediate
from gamesearch.jit.objects.translation.packages import Package
from gamesearch.jit.objects.translation.reads import Read
from gamesearch.jit.objects.translation.tables import Fact, fact_about

_NUMPY = (*classes.NUMPY, np.str_)


class ConstantPool(Lookup):
    """The objects that compiled code refers to, and the classes of all that it may meet."""

    def __init__(self, package: Package | None, folds_data: bool) -> None:
        super().__init__(folds_data)
        self.package = package
        """The shared package that is being translated, or `None` for a game's rules."""
        self.constants: list[object] = []
        self.objects: dict[int, object] = {}
        """The constants and all their parts, by `id`."""
        self.facts: dict[int, tuple[object, Fact]] = {}
        """The constant tables that the code assumes something of, by `id`."""
        self.uses_arrays = False
        """Whether the program has NumPy's classes, and so needs their special methods."""
        self.has_text_board = False
        self.has_array_board = False
        """Whether a state holds a long string, or an array. That changes only what is inlined."""
        self.classes = [
            ClassInfo(kind, number, _layout_of(number))
            for number, kind in enumerate(classes.BUILT_IN)
        ]
        for info in self.classes[layout.FIRST_ERROR :]:
            info.slots.append("args")
        self.classes.append(
            ClassInfo(np.str_, layout.NUMPY_TEXT, layout.INSTANCE, [classes.WRAPPED])
        )
        self._infos: dict[type, ClassInfo | None] = {info.kind: info for info in self.classes}
        self._places: dict[int, int] = {}
        self._sampled: dict[int, object] = {}
        self._holders: list[object] = []
        """The constants that have attributes."""
        self._classes_escape = self._makes_text = self._reads_dicts = False

    def _parts_of_code(self, value: Any) -> list[object]:
        """Translate something that can be called, and give the constants that go with it."""
        raise NotImplementedError

    def class_info(self, kind: type) -> ClassInfo | None:
        """A class's entry, which is added if it is new; or `None` if it has no compiled form."""
        if kind not in self._infos:
            info = self._infos[kind] = classes.describe(kind, len(self.classes))
            if info:
                self.classes.append(info)
                if info.is_users:
                    self.find(kind, "__getattribute__")  # A guard: `describe` found none.
                if kind is PackedArray:
                    info.layout = layout.OPAQUE
                if issubclass(kind, enum.Enum):
                    for member in self.once(synthetic.enum_members, kind):
                        self._meet(member, self.objects)
        if kind in _NUMPY:
            self.uses_arrays = True
        return self._infos[kind]

    def known_class(self, kind: type) -> ClassInfo | None:
        """Like `class_info`, but it never adds a class."""
        if kind in _NUMPY and not self.uses_arrays:
            return None
        return self._infos.get(kind)

    def classes_in_use(self) -> Iterator[ClassInfo]:
        return (info for info in self.classes if self.known_class(info.kind))

    def classes_escape(self) -> None:
        """Note that any class may become a value, and so be called."""
        self._classes_escape = True

    def makes_text(self) -> None:
        """Note that the program needs its classes' `__str__`, `__repr__` and `__format__`."""
        self._makes_text = True

    def reads_dicts(self) -> None:
        """Note that the program uses `__dict__`, so objects must keep their attributes' order."""
        self._reads_dicts = True

    def may_be_a_value(self, info: ClassInfo) -> bool:
        return id(info.kind) in self.objects or (self._classes_escape and info.is_users)

    def ancestors_of(self, info: ClassInfo) -> tuple[type, ...] | None:
        """The class's known bases, or `None` if they are not enough to decide `isinstance`.

        That is so for an abstract class that others may register with, or for a protocol.
        """
        kind = info.kind
        if info.is_catch_all or kind.__module__ in ("collections.abc", "typing"):
            return None
        if self.has_own_test(kind):
            return None
        if isinstance(kind, abc.ABCMeta):
            self.fold_registrations()
            unrelated = (each.kind for each in self.classes if kind not in each.kind.__mro__)
            if vars(kind).get("_is_protocol") or any(issubclass(each, kind) for each in unrelated):
                return None
        return tuple(base for base in kind.__mro__ if self.known_class(base))

    def has_own_test(self, kind: type) -> bool:
        """Whether a user's metaclass decides what is an instance of the class."""
        found = self.find(type(kind), "__instancecheck__")
        return found is not None and not is_foreign(found.owner)

    def fold_registrations(self) -> None:
        """Guard against a class registering with an abstract class, which changes `isinstance`."""
        self.fold(operator.call, abc.get_cache_token)

    def fact_about(self, table: object) -> Fact:
        if id(table) not in self.facts:
            self.facts[id(table)] = table, fact_about(table)
        return self.facts[id(table)][1]

    def fill_cached_property(self, holder: object, name: str) -> None:
        """Have Python compute a `cached_property` now, as it would at the first use."""
        self.fold(_fill, holder, name)
        for each in list(self._holders):  # It may have used others.
            attributes = classes.own_attributes(each)
            if info := self.class_info(type(each)):
                info.learn(list(attributes))
            for part in attributes.values():
                self._meet(part, self.objects)

    def constant(self, value: object) -> int:
        """The value's place in the pool. It is added if it is new."""
        assert not self.package, f"shared code needs the constant {value!r}"
        if id(value) not in self._places:
            self._places[id(value)] = len(self.constants)
            self.constants.append(value)
            if not isinstance(value, CounterVariable):
                self._meet(value.value if isinstance(value, Read) else value, self.objects)
        return self._places[id(value)]

    def sample(self, value: object) -> None:
        """Learn the classes, and their attributes, from a state or a move."""
        self._meet(value, self._sampled)
        kinds = set(map(type, self._sampled.values()))
        self.has_text_board = str in kinds
        self.has_array_board = np.ndarray in kinds

    def _meet(self, root: object, seen: dict[int, object]) -> None:
        """Add the classes and functions of all that `root` reaches."""
        pending = [root]
        while pending:
            value = pending.pop()
            if id(value) in seen or id(value) in self.objects or immediate(value) is not None:
                continue
            is_code = (callable(value) and not self.class_info(type(value))) or isinstance(
                value, type | FunctionType
            )
            if isinstance(value, MethodType):  # Its object is a constant only if it is.
                seen[id(value)] = value
                pending += value.__self__, value.__func__
                continue
            if is_code and seen is not self.objects:
                self._meet(value, self.objects)
                continue
            seen[id(value)] = value
            pending += reversed(
                self._parts_of_code(value) if is_code else self._parts(value, seen is self.objects)
            )

    def _parts(self, value: Any, is_constant: bool) -> list[object]:
        info = self.class_info(type(value))
        if info is None:
            return []
        parts: list[object] = []
        if info.number >= layout.FIRST_OWN_CLASS:
            attributes = classes.own_attributes(value)
            info.learn(list(attributes))
            parts += attributes.values()
            if is_constant:
                self._holders.append(value)
        if isinstance(value, dict):
            parts += [*dict.keys(value), *dict.values(value)]
        elif isinstance(value, list | tuple | set | frozenset):
            parts += value
        elif isinstance(value, np.ndarray) and value.dtype.hasobject:
            parts += value.flat
        elif isinstance(value, slice):
            parts += value.start, value.stop, value.step
        if is_constant and isinstance(value, np.ndarray):
            self.class_info(PackedArray)
        return parts

    def members_of(self, kind: type[enum.Enum]) -> Any:
        return self.once(_members_of, kind)


def _fill(holder: object, name: str) -> None:
    with suppress(Exception):
        getattr(holder, name)


def _members_of(kind: type[enum.Enum]) -> object:
    return tuple(kind), dict(kind.__members__)


def _layout_of(number: int) -> int:
    return layout.INSTANCE if number >= layout.FIRST_ERROR else min(number, layout.SCALAR)
