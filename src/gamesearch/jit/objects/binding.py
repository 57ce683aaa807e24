"""Checking a translation's guards against other objects than it was made from.

If they hold, new weights or a new game object can use the same machine code.
"""

import enum
import struct
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gamesearch.introspection.origin import is_foreign
from gamesearch.jit.objects.runtime.primitives import SUBSTITUTES
from gamesearch.jit.objects.translation.packages import own_package_of
from gamesearch.jit.objects.translation.reads import Read, is_data
from gamesearch.jit.objects.translation.tables import Fact, fact_about
from gamesearch.jit.objects.translation.world import ClosedWorld
from gamesearch.jit.watchlist import Watchlist

_FOLDED_WHOLE = (int, float, complex, str, bytes, range, np.generic, enum.Enum, type, ModuleType)


class Binding:
    """Repeats the translator's reads, with each object's counterpart in place of the object.

    An object's counterpart is the new object that the same reads lead to.
    """

    def __init__(
        self, world: ClosedWorld, old_roots: list[object], new_roots: list[object]
    ) -> None:
        self.watchlist = Watchlist()
        self._world = world
        self._counterparts: dict[int, Any] = {}
        self._newly_paired: list[object] = []
        self._data: dict[Read, object] = {}
        self.has_other_data = False
        """Whether it failed to fit because numbers that were folded into the code differ."""
        self.fits = (
            all(map(self._pair, old_roots, new_roots))
            and self._repeat_all()
            and all(map(self._has_the_form, world.facts.values()))
        )
        """Whether the translator would write the same code for the new objects."""

    def now(self, constant: Any) -> Any:
        """The counterpart of one of the translation's constants."""
        if isinstance(constant, Read):
            return self._data.get(constant, constant.value)
        if id(constant) in self._counterparts:
            return self._counterparts[id(constant)]
        # The translator makes these of literals, and of the constants that they name.
        if type(constant) in (tuple, dict):
            parts = list(constant.values() if type(constant) is dict else constant)
            found = list(map(self.now, parts))
            if any(old is not new for old, new in zip(parts, found, strict=True)):
                is_table = type(constant) is dict
                return dict(zip(constant, found, strict=True)) if is_table else tuple(found)
        return constant

    def _repeat_all(self) -> bool:
        """An object's reads wait for its counterpart. If no read leads to it, that is itself."""
        reads: dict[int, list[Read]] = {}
        for read in self._world.reads:
            reads.setdefault(id(read.holder), []).append(read)
        holders = sorted((each[0].holder for each in reads.values()), key=_may_be_replaced)
        for holder in (None, *holders):
            if id(holder) not in self._counterparts and not self._pair(holder, holder):
                return False
            while self._newly_paired:
                if not all(map(self._repeat, reads.get(id(self._newly_paired.pop()), ()))):
                    return False
        return True

    def _repeat(self, read: Read) -> bool:
        holder = self._counterparts[id(read.holder)]
        value = self.watchlist.watch(partial(read.reader, holder, *read.arguments))
        if not read.is_folded:
            self._data[read] = value
            return is_data(value)
        is_alike = self._pair(read.value, value)
        self.has_other_data = not is_alike and is_data(value)
        return is_alike

    def _has_the_form(self, known: tuple[object, Fact]) -> bool:
        """Whether what the code assumes of a constant table is true of its counterpart."""
        self.has_other_data = fact_about(self.now(known[0])) != known[1]
        return not self.has_other_data

    def _pair(self, old: Any, new: Any) -> bool:
        """Make `new` the counterpart of `old`, and return whether the code is valid for that."""
        if type(old) is not type(new):
            return False
        if id(old) not in self._counterparts:
            self._counterparts[id(old)] = new
            self._newly_paired.append(old)
        elif self._counterparts[id(old)] is new:
            return True
        elif type(old) is not tuple:  # The code assumes one object, and now there are two.
            return _are_one_value(old, new)
        if isinstance(old, tuple):
            return len(old) == len(new) and all(map(self._pair, old, new))
        if isinstance(old, MethodType):
            return self._pair(old.__func__, new.__func__) and self._pair(old.__self__, new.__self__)
        return old is new or _are_one_value(old, new) or self._is_known_by_its_reads(old, new)

    def _is_known_by_its_reads(self, old: Any, new: Any) -> bool:
        """Whether all that the code relies on, apart from its class, came by a `Read`."""
        if id(old) in self._world.replaced:
            return False
        if isinstance(old, FunctionType):
            is_translated = not (id(old) in SUBSTITUTES or own_package_of(old) or is_foreign(old))
            return is_translated and old.__code__ is new.__code__
        if isinstance(old, _FOLDED_WHOLE):
            return False
        kind = type(old)
        return kind is partial or not is_foreign(kind) or bool(self._world.known_class(kind))


def _may_be_replaced(holder: object) -> bool:
    return not isinstance(holder, type | ModuleType)


def _are_one_value(old: Any, new: Any) -> bool:
    kind = type(old)
    if kind is not type(new):
        return False
    if kind is float:
        return struct.pack("d", old) == struct.pack("d", new)
    if isinstance(old, np.generic):
        return bool(old.tobytes() == new.tobytes())
    if kind in (complex, range):
        return repr(old) == repr(new)
    return kind in (int, str, bytes, type([].append)) and bool(old == new)
