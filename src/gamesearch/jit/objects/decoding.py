"""From the words of compiled code to Python objects."""

import ctypes
import sys
from collections import OrderedDict
from types import GetSetDescriptorType, MemberDescriptorType, MethodType
from typing import TYPE_CHECKING, Any

from gamesearch.introspection.origin import is_written_in_c
from gamesearch.jit.native import word_at
from gamesearch.jit.objects import array_conversion, set_tables
from gamesearch.jit.objects.encoding import originals
from gamesearch.jit.objects.heap import fields_of, words_at
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.primitives import METHODS
from gamesearch.jit.objects.translation.classes import WRAPPED, ClassInfo

if TYPE_CHECKING:
    from gamesearch.jit.objects.program import Program

_SINGLETONS = {
    layout.NONE: None,
    layout.FALSE: False,
    layout.TRUE: True,
    layout.NOT_IMPLEMENTED: NotImplemented,
}


class NoPythonForm(Exception):
    """A value that exists only in compiled code. The argument says what it is."""


class Decoder:
    """Makes Python objects of words. Shared objects stay shared, and constants are not copied."""

    def __init__(
        self, program: "Program", *, as_keys: bool = False, minds_order: bool = True
    ) -> None:
        """With `as_keys`, an object that compares by identity decodes to its Python original.

        With `minds_order`, an array whose order in memory is not known raises `NoPythonForm`.
        """
        self.program, self._as_keys = program, as_keys
        self._minds_order = minds_order and not as_keys
        self.objects: dict[int, Any] = {}
        """The objects that have been made, by address."""
        self.buffers: dict[int, Any] = {}
        """The items of each array that owns some, by its address."""

    def decode(self, word: int) -> Any:
        if word & 1:
            return word >> 1
        if word & 7 == layout.SHORT_TEXT:
            data = (word >> 8 & (1 << 56) - 1).to_bytes(7, "little")
            return sys.intern(data[: word >> 3 & 7].decode("latin-1"))
        if word & 7:
            return _SINGLETONS[word]
        for known in (self.objects, self.program.constant_objects):
            if word in known:
                return known[word]
        header = word_at(word)
        made = self._object(word, self.program.world.classes[header >> 8])
        return self.objects.setdefault(word, made)

    def _each(self, address: int, count: int) -> list[Any]:
        return [self.decode(word) for word in words_at(address, count)[:]] if count else []

    def _object(self, address: int, info: ClassInfo) -> Any:
        match info.layout:
            case layout.FLOAT:
                return ctypes.c_double.from_address(address + 8).value
            case layout.INT:
                data = ctypes.string_at(address + 16, 8 * word_at(address + 8))
                return int.from_bytes(data, "little", signed=True)
            case layout.TEXT | layout.BYTES:
                text = fields_of(layout.Text, address)
                data = ctypes.string_at(text.at, text.length << 2 * text.is_wide)
                encoding = "utf-32-le" if text.is_wide else "latin-1"
                return (
                    data
                    if info.kind is bytes
                    else sys.intern(data.decode(encoding, "surrogatepass"))
                )
            case layout.RANGE:
                return range(*words_at(address + 16, 3))
            case layout.SLICE:
                return slice(*self._each(address + 8, 3))
            case layout.SCALAR:
                return array_conversion.decode_scalar(self, address)
            case layout.ARRAY | layout.OPAQUE if info.number != layout.OPAQUE:
                if self._minds_order and array_conversion.has_unknown_order(address):
                    raise NoPythonForm("an array that may not be in C order, as its `.copy()` is")
                return array_conversion.decode(self, address)
            case layout.OPAQUE:
                return ctypes.cast(word_at(address + 8), ctypes.py_object).value
            case layout.FUNCTION:
                function = fields_of(layout.Function, address)
                if function.entry:
                    raise NoPythonForm("a lambda or an inner function")
                return MethodType(*self.decode(function.captured))
            case layout.ITERATOR:
                raise NoPythonForm("a generator or an iterator")
        if hasattr(info.kind, "stands_for"):
            raise NoPythonForm("a view of a dict")
        return self._holder(address, info)

    def _holder(self, address: int, info: ClassInfo) -> Any:
        """A container or an instance. It is recorded before its parts, which may refer to it."""
        kind: Any = info.kind
        if info.layout == layout.TUPLE:
            row = fields_of(layout.Tuple, address)
            made = tuple.__new__(kind, self._each(row.at, row.length))
        elif info.layout == layout.FROZENSET:
            table = self._table(address)
            set_tables.arrange(made := frozenset(table.members), table)
        elif make := getattr(METHODS.get(kind), "make", None):
            return make(self._slots(address, info))
        else:
            if self._as_keys and info.layout == layout.INSTANCE and kind.__eq__ is object.__eq__:
                original = originals.get(fields_of(layout.Instance, address).identity)
                if original is not None:
                    return original
            base: Any = next(
                each
                for each in kind.__mro__
                if is_written_in_c(each) and each.__module__ != "typing"
            )
            made = base.__new__(kind, *self._each(address - 8, info.wraps))
        made = self.objects.setdefault(address, made)
        self._set_attributes(made, address, info)
        if info.layout == layout.LIST:
            row = fields_of(layout.List, address)
            list.extend(made, self._each(row.at, row.length))
        elif info.layout == layout.DICT:
            put = OrderedDict.__setitem__ if isinstance(made, OrderedDict) else dict.__setitem__
            for key, value in self.entries(address):
                put(made, key, self.decode(value))
        elif info.layout == layout.SET:
            table = self._table(address)
            set.update(made, table.members)
            set_tables.arrange(made, table)
        return made

    def _slots(self, address: int, info: ClassInfo) -> dict[str, Any]:
        words = words_at(address - 8 * len(info.slots), len(info.slots))[::-1]
        named = zip(info.slots, words, strict=True)
        return info.in_order({n: self.decode(word) for n, word in named if word and n != WRAPPED})

    def _set_attributes(self, made: object, address: int, info: ClassInfo) -> None:
        slots = self._slots(address, info)
        for base in info.kind.__mro__:
            if rebuild := getattr(METHODS.get(base), "rebuild", None):
                rebuild(made, slots)
        for name, value in slots.items():
            member = next((vars(b)[name] for b in info.kind.__mro__ if name in vars(b)), None)
            if isinstance(member, MemberDescriptorType | GetSetDescriptorType):
                member.__set__(made, value)
            else:
                vars(made)[name] = value

    def entries(self, address: int) -> list[tuple[Any, int]]:
        """A dict's keys, with the words of their values."""
        table = fields_of(layout.Dict, address)
        words = words_at(table.entries, 3 * table.used)[:]
        return [
            (self.decode(key), value)
            for key, value in zip(words[1::3], words[2::3], strict=True)
            if key
        ]

    def _table(self, address: int) -> set_tables.Table:
        members = fields_of(layout.Set, address)
        words = words_at(members.entries, 2 * members.mask + 2)[:]
        keys = words[::2]
        decoded = [self.decode(key) for key in keys if key]
        return set_tables.Table(decoded, words[1::2], list(map(bool, keys)), members.finger)
