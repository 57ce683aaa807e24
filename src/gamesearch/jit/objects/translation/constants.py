"""The classes and the constants of a program."""

import enum
from collections.abc import Iterator
from functools import partial
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation import classes, stand_ins
from gamesearch.jit.objects.translation.classes import ClassInfo
from gamesearch.jit.objects.translation.lookup import Lookup
from gamesearch.jit.objects.translation.operands import immediate


class Constants(Lookup):
    def __init__(self, unit: str) -> None:
        super().__init__()
        self.unit = unit
        self.constants: list[object] = []
        self.objects: dict[int, object] = {}
        """The constants and all their parts, by `id`."""
        self.units = {"runtime"}
        self.classes = [
            ClassInfo(kind, number, _layout_of(number))
            for number, kind in enumerate(classes.BUILT_IN)
        ]
        for info in self.classes[layout.FIRST_ERROR :]:
            info.slots.append("args")
        self._infos: dict[type, ClassInfo | None] = {info.kind: info for info in self.classes}
        self._places: dict[int, int] = {}
        self._sampled: dict[int, object] = {}
        self._classes_escape = self._makes_text = False

    def _parts_of_code(self, value: Any) -> list[object]:
        """Translate something that can be called, and give the constants that go with it."""
        raise NotImplementedError

    def class_info(self, kind: type) -> ClassInfo | None:
        if kind not in self._infos:
            info = self._infos[kind] = classes.describe(kind, len(self.classes))
            if info:
                self.classes.append(info)
                if issubclass(kind, enum.Enum):
                    for member in self.once(stand_ins.enum_members, kind):
                        self._meet(member, self.objects)
        if kind in classes.NUMPY:
            self.units.add("arrays")
        return self._infos[kind]

    def known_class(self, kind: type) -> ClassInfo | None:
        """As `class_info`, once the world is closed."""
        if kind in classes.NUMPY and "arrays" not in self.units:
            return None
        return self._infos.get(kind)

    def classes_in_use(self) -> Iterator[ClassInfo]:
        return (info for info in self.classes if self.known_class(info.kind))

    def classes_escape(self) -> None:
        """Any class may now be a value, and so be called."""
        self._classes_escape = True

    def makes_text(self) -> None:
        self._makes_text = True

    def may_be_a_value(self, info: ClassInfo) -> bool:
        is_own = info.number >= layout.FIRST_OWN_CLASS and not classes.is_library_class(info.kind)
        return id(info.kind) in self.objects or (self._classes_escape and is_own)

    def constant(self, value: object) -> int:
        """Its place in the table of constants."""
        assert not self.unit, f"shared code needs the constant {value!r}"
        if id(value) not in self._places:
            self._places[id(value)] = len(self.constants)
            self.constants.append(value)
            self._meet(value, self.objects)
        return self._places[id(value)]

    def sample(self, value: object) -> None:
        """Learn the classes, and their attributes, from a state or a move."""
        self._meet(value, self._sampled)

    def _meet(self, root: object, seen: dict[int, object]) -> None:
        pending = [root]
        while pending:
            value = pending.pop()
            if id(value) in seen or id(value) in self.objects or immediate(value) is not None:
                continue
            is_code = (callable(value) and not self.class_info(type(value))) or isinstance(
                value, type | FunctionType
            )
            if is_code and seen is not self.objects:
                if not isinstance(value, MethodType):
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
            if is_constant and not isinstance(value, enum.Enum):
                self.watchlist.watch_copy(partial(classes.own_attributes, value))
        if isinstance(value, dict):
            parts += [*dict.keys(value), *dict.values(value)]
        elif isinstance(value, list | tuple | set | frozenset):
            parts += value
        elif isinstance(value, np.ndarray) and value.dtype.hasobject:
            parts += value.flat
        elif isinstance(value, slice):
            parts += value.start, value.stop, value.step
        if is_constant and isinstance(value, list | set | dict | np.ndarray):
            self.watch_contents(value)
        return parts

    def members_of(self, kind: type[enum.Enum]) -> Any:
        return self.once(_members_of, kind)


def _members_of(kind: type[enum.Enum]) -> object:
    return tuple(kind), dict(kind.__members__)


def _layout_of(number: int) -> int:
    return layout.INSTANCE if number >= layout.FIRST_ERROR else min(number, layout.SCALAR)
