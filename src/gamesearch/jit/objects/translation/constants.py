"""The classes and the constants of a program."""

import abc
import enum
import inspect
from collections.abc import Iterator
from contextlib import suppress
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
        self.has_text_board = False
        self.has_array_board = False
        """Whether a state holds a long string, or an array. That changes only what is inlined."""
        self.classes = [
            ClassInfo(kind, number, _layout_of(number))
            for number, kind in enumerate(classes.BUILT_IN)
        ]
        for info in self.classes[layout.FIRST_ERROR :]:
            info.slots.append("args")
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

    def reads_dicts(self) -> None:
        self._reads_dicts = True

    def may_be_a_value(self, info: ClassInfo) -> bool:
        return id(info.kind) in self.objects or (self._classes_escape and info.is_users)

    def ancestors_of(self, info: ClassInfo) -> tuple[type, ...] | None:
        """`None` for a class whose heirs might not name it, as when they register with it."""
        kind = info.kind
        if info.is_vague or kind.__module__ in ("collections.abc", "typing"):
            return None
        if has_own_test(kind):
            return None
        if isinstance(kind, abc.ABCMeta):
            self.once(self.watch, abc.get_cache_token)
            strangers = (each.kind for each in self.classes if kind not in each.kind.__mro__)
            if vars(kind).get("_is_protocol") or any(issubclass(each, kind) for each in strangers):
                return None
        return tuple(base for base in kind.__mro__ if self.known_class(base))

    def fill_cached_property(self, holder: object, name: str) -> None:
        """Have Python work it out now, as it would at the first use."""
        with suppress(Exception):
            getattr(holder, name)
        for each in list(self._holders):  # It may have used others.
            attributes = classes.own_attributes(each)
            if info := self.class_info(type(each)):
                info.learn(list(attributes))
            for part in attributes.values():
                self._meet(part, self.objects)

    def _watch_holders(self) -> None:
        for holder in self._holders:
            if not isinstance(holder, enum.Enum):
                self.watchlist.watch_copy(partial(classes.own_attributes, holder))
            elif _added_to_member(holder):
                self.watchlist.watch_copy(partial(_added_to_member, holder))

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
        kinds = set(map(type, self._sampled.values()))
        self.has_text_board = str in kinds
        self.has_array_board = any(kind.__name__ == "ndarray" for kind in kinds)

    def _meet(self, root: object, seen: dict[int, object]) -> None:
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
        if is_constant and isinstance(value, list | set | dict | np.ndarray):
            self.watch_contents(value)
        return parts

    def members_of(self, kind: type[enum.Enum]) -> Any:
        return self.once(_members_of, kind)


def has_own_test(kind: type) -> bool:
    """Whether its metaclass decides what is an instance of it."""
    metaclasses: tuple[type, ...] = inspect.getmro(type(kind))
    return any(
        "__instancecheck__" in vars(each) and not classes.is_library_class(each)
        for each in metaclasses
    )


def _added_to_member(member: enum.Enum) -> dict[str, object]:
    """The rest of its attributes are `enum`'s own."""
    return {name: each for name, each in vars(member).items() if not name.endswith("_")}


def _members_of(kind: type[enum.Enum]) -> object:
    return tuple(kind), dict(kind.__members__)


def _layout_of(number: int) -> int:
    return layout.INSTANCE if number >= layout.FIRST_ERROR else min(number, layout.SCALAR)
