"""From Python objects to the words of compiled code."""

import struct
import sys
import weakref
from array import array
from collections import OrderedDict
from contextlib import suppress
from itertools import count
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from gamesearch.errors import LimitError
from gamesearch.jit.objects import array_conversion, set_tables
from gamesearch.jit.objects.heap import Region, View, words_at
from gamesearch.jit.objects.runtime import hashing, layout
from gamesearch.jit.objects.translation.classes import ClassInfo, own_attributes
from gamesearch.jit.objects.translation.operands import immediate

if TYPE_CHECKING:
    from gamesearch.jit.objects.program import Program

_HEADERS = [kind << 8 | kind for kind in range(layout.SCALAR)]
_SMALL = 1 << 29
_identities = count(1)
_known: dict[int, int] = {}
originals: "weakref.WeakValueDictionary[int, Any]" = weakref.WeakValueDictionary()
"""The Python objects that have been given identities, by identity."""


def _identity_of(value: object) -> int:
    """A number for the object's whole life. Unlike its `id`, no later object gets the same."""
    identity = _known.get(id(value))
    if identity is None or originals.get(identity) is not value:
        identity = next(_identities)
        with suppress(TypeError):
            originals[identity] = value
            _known[id(value)] = identity
            weakref.finalize(value, _known.pop, id(value), None).atexit = False
    return identity


class Encoder:
    """Makes words of Python objects, in memory from `cursor.top`. Shared objects stay shared."""

    def __init__(
        self, program: "Program", region: Region, cursor: View, kept: dict[int, Any]
    ) -> None:
        """`kept` holds on to the Python objects that the words refer to."""
        self.program, self._region, self._kept = program, region, kept
        self._cursor = cursor
        self.words: dict[int, int] = {}
        """The word of each object so far, by its `id`."""
        self.alive: list[object] = []
        self.buffers: dict[int, int] = {}
        """By the `id` of each array that owns items, the address of a flat array of them."""
        self.arrays_in_place: dict[int, Any] = {}
        """The constant arrays that are read where they lie, by address."""
        self.is_for_constants = region is program.region
        self.tables: list[int] = []
        """The addresses of the dicts and sets that it has made."""
        self.opaque_kinds: set[object] = set()
        """The functions and classes that it met and that the program has no compiled form of."""
        self._old_address = 0
        self.has_uninterned_text = False
        """Whether two equal strings might be different objects."""

    def encode(self, value: Any) -> int:
        kind = type(value)
        if kind is int and layout.SMALLEST <= value <= layout.LARGEST:
            return 2 * int(value) + 1
        if kind is str and not self.has_uninterned_text:
            self.has_uninterned_text = sys.intern(value) is not value
        word = immediate(value)
        if word is None:
            word = self.program.constant_words.get(id(value)) or self.words.get(id(value))
        return self.fresh(value) if word is None else word

    def place(self, words: list[int] | bytes) -> int:
        """Copy words to new memory, and return their address."""
        data = array("q", words if isinstance(words, list) else words + bytes(-len(words) % 8))
        start = self.reserve(len(data))
        self.write(start, data)
        return start

    def reserve(self, words: int) -> int:
        start = self._cursor.top
        if start + 8 * words > self._region.end:
            raise LimitError("A state, or the data of the rules, is too large to compile.")
        self._cursor.top = start + 8 * words
        return start

    def write(self, address: int, words: Any) -> None:
        at = address - self._region.start >> 3
        self._region.words[at : at + len(words)] = (
            words if isinstance(words, array) else array("q", words)
        )

    def _start(self, value: object, slots: int, words: int) -> int:
        """Give an object its address before its parts, which may lead back to it."""
        address, self._old_address = self._old_address, 0
        address = self.words[id(value)] = address or self.reserve(slots + words) + 8 * slots
        self.alive.append(value)
        return address

    def leaf(self, value: object, words: list[int]) -> int:
        """A new object that has these words, and no slots."""
        address = self._start(value, 0, len(words))
        self.write(address, words)
        return address

    def fresh(self, value: Any) -> int:
        """Encode an object that has not been encoded before."""
        if type(value) in (list, tuple):
            return self._row(value)
        world = self.program.world
        if id(value) in self.program.functions or isinstance(value, MethodType):
            return self._function(value)
        info = world.known_class(type(value))
        if info is None or info.layout in (layout.FUNCTION, layout.CLASS):
            return self.opaque(value)
        if info.layout in (layout.ARRAY, layout.SCALAR):
            return array_conversion.encode(self, value, info.header)
        if info.layout == layout.FLOAT:
            return self.leaf(value, [info.header, *struct.unpack("q", struct.pack("d", value))])
        if info.layout == layout.INT:
            limbs = array(
                "q",
                value.to_bytes(
                    8 * ((value if value > 0 else ~value).bit_length() // 64 + 1),
                    "little",
                    signed=True,
                ),
            )
            return self.leaf(value, [info.header, len(limbs), *limbs])
        if info.layout in (layout.TEXT, layout.BYTES):
            return self._text(value, info.header)
        if info.layout == layout.RANGE:
            if max(map(abs, (value.start, value.stop, value.step))) >= 1 << 61:
                return self.opaque(value)
            return self.leaf(value, [info.header, len(value), value.start, value.stop, value.step])
        if info.layout == layout.SLICE:
            return self.leaf(
                value, [info.header, *map(self.encode, (value.start, value.stop, value.step))]
            )
        return self._holder(value, info)

    def _row(self, row: list[Any] | tuple[Any, ...]) -> int:
        """The quick way for plain lists and tuples, most of whose items are ints."""
        kind, length = (layout.LIST if type(row) is list else layout.TUPLE), len(row)
        size, encode = STRUCTS[kind].WORDS, self.encode
        address = self._start(row, 0, size + length)
        items = [2 * x + 1 if type(x) is int and abs(x) < _SMALL else encode(x) for x in row]
        fields = [_HEADERS[kind], length, address + 8 * size, length][:size]
        self.write(address, fields + items)
        return address

    def rewrite(self, value: Any, address: int) -> bool:
        """Bring an object up to date where it lies, if it still fits its class's slots."""
        info = self.program.world.known_class(type(value))
        if info is None or not own_attributes(value).keys() <= set(info.slots):
            return False
        identity = words_at(address, layout.Instance.WORDS)[:]
        self._old_address = address
        self._holder(value, info)
        if info.layout == layout.INSTANCE:
            words_at(address, layout.Instance.WORDS)[:] = identity
        return True

    def opaque(self, value: Any) -> int:
        """A mere reference to an object with no compiled form. Code that looks into it gives up."""
        is_code = isinstance(value, type | FunctionType)
        self.opaque_kinds.add(value if is_code else (type(value), *getattr(value, "__dict__", ())))
        self._kept[id(value)] = value
        return self.leaf(value, [_HEADERS[layout.OPAQUE], id(value)])

    def _text(self, value: str | bytes, header: int) -> int:
        is_wide = isinstance(value, str) and max(value) > "\xff"
        if isinstance(value, str):
            data = value.encode("utf-32-le" if is_wide else "latin-1", "surrogatepass")
        else:
            data = value
        return self.leaf(value, [header, len(value), self.place(data + bytes(8)), 0, is_wide])

    def _function(self, value: Any) -> int:
        address = self._start(value, 0, layout.Function.WORDS)
        if isinstance(value, MethodType):
            fields = [
                0,
                layout.NONE,
                layout.NONE,
                self.encode((value.__func__, value.__self__)),
                -1,
            ]
        else:
            routine, defaults = self.program.functions[id(value)]
            parts = map(self.encode, (routine.signature, defaults, None))
            fields = [0, *parts, routine.arity]
            if self.is_for_constants and not self.program.translation.is_loaded:
                self.program.unlinked.append((address, routine))
            else:
                fields[0] = self.program.translation.entry_of(routine)
        self.write(address, [_HEADERS[layout.FUNCTION], *fields])
        return address

    def _holder(self, value: Any, info: ClassInfo) -> int:
        """A container or an instance. Its slots lie before its header."""
        attributes = own_attributes(value) if info.number >= layout.FIRST_ERROR else {}
        if isinstance(value, BaseException) or not attributes.keys() <= set(info.slots):
            return self.opaque(value)
        info.note_order(attributes)
        address = self._start(value, len(info.slots), STRUCTS[info.layout].WORDS)
        if info.layout <= layout.TUPLE:
            at = self.place([self.encode(item) for item in value])
            fields = [len(value), at, len(value)][: STRUCTS[info.layout].WORDS - 1]
        elif info.layout == layout.DICT:
            fields = self._dict(value)
        elif info.layout == layout.INSTANCE:
            fields = [_identity_of(value), id(value)]
        else:
            fields = self._set(value)
        if info.layout in (layout.DICT, layout.SET, layout.FROZENSET):
            self.tables.append(address)
        slots = [self.encode(attributes[name]) if name in attributes else 0 for name in info.slots]
        self.write(address - 8 * len(slots), [*reversed(slots), info.header, *fields])
        return address

    def _dict(self, table: dict[Any, Any]) -> list[int]:
        room = max(8, 1 << len(table).bit_length())
        entries: list[int] = []
        index = array("I", bytes(4 * layout.SPREAD * room))
        for number, (key, item) in enumerate(
            table.items() if isinstance(table, OrderedDict) else dict.items(table), 1
        ):
            code = hash(key)
            entries += code, self.encode(key), self.encode(item)
            place = code * hashing.GOLDEN >> 32 & layout.SPREAD * room - 1
            while index[place]:
                place = place + 1 & layout.SPREAD * room - 1
            index[place] = number
        entries += [0] * (3 * room - len(entries))
        return [len(table), self.place(entries), len(table), room, self.place(index.tobytes()), 0]

    def _set(self, members: Any) -> list[int]:
        table = set_tables.read_table(members)
        keys = map(self.encode, table.members)
        entries: list[int] = []
        for code, is_used in zip(table.hashes, table.is_used, strict=True):
            entries += next(keys) if is_used else 0, code
        fill = sum(
            used or code == -1 for code, used in zip(table.hashes, table.is_used, strict=True)
        )
        return [
            len(table.members),
            self.place(entries),
            len(table.hashes) - 1,
            fill,
            table.finger,
            0,
            0,
        ]


STRUCTS: dict[int, type[layout.Struct]] = {
    layout.LIST: layout.List,
    layout.TUPLE: layout.Tuple,
    layout.DICT: layout.Dict,
    layout.SET: layout.Set,
    layout.FROZENSET: layout.Set,
    layout.INSTANCE: layout.Instance,
}
