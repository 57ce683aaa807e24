"""A `Translation` is some rules as machine code. A `Program` adds one game's constants."""

import ctypes
import enum
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, Self
from weakref import proxy

import numpy as np

from gamesearch.jit.lock import compiling
from gamesearch.jit.objects import linking, packed_arrays
from gamesearch.jit.objects.binding import Binding
from gamesearch.jit.objects.encoding import Encoder
from gamesearch.jit.objects.heap import Region, fields_of
from gamesearch.jit.objects.library import entries
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.shared_tables import SharedTable, containers_in
from gamesearch.jit.objects.translation.classes import ClassInfo, own_attributes
from gamesearch.jit.objects.translation.counters import CounterVariable
from gamesearch.jit.objects.translation.operands import Known
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.world import ClosedWorld
from gamesearch.jit.readers import defaults_of

Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)

_CONSTANT_BYTES = 1 << 32
_LEAST_BYTES = 4 << 20
_SERVICES = (
    entries.number_move,
    entries.hash_move,
    entries.number_key,
    entries.undo,
    entries.lock,
    entries.rehash,
)


class Translation:
    """The code for some rules. It serves every game that a `Binding` finds it valid for."""

    def __init__(
        self,
        subject: str,
        rules: dict[str, tuple[Callable[..., Any], object]],
        samples: Iterable[object],
        folds_data: bool = True,
    ) -> None:
        """For each name, `rules` has a function of `library/entries.py` and the rule to ask."""
        world = self.world = ClosedWorld(folds_data=folds_data)
        for sample in samples:
            world.sample(sample)
        for name, (entry, rule) in rules.items():
            world.blank_translator().export(name, entry, Known(rule))
        for service in _SERVICES:
            world.blank_translator().export(service.__name__, service)
        world.close()
        self.rules = [rule for _, rule in rules.values()]
        self._names = [*rules, *(service.__name__ for service in _SERVICES)]
        self.ir = linking.ProgramIR(world, self._names, subject)
        self._code: linking.Linked | None = None
        self._adapters: dict[Routine, int] = {}

    @property
    def is_loaded(self) -> bool:
        return self._code is not None

    def load(self, meanwhile: Callable[[], object] = lambda: None) -> linking.Linked:
        """The machine code. If it is not loaded yet, `meanwhile` is called while LLVM works."""
        if self._code is None:
            with compiling():
                self._code = self._code or self.ir.link(meanwhile)
        return self._code

    @cached_property
    def addresses(self) -> dict[str, int]:
        return {name: self.load().address_of(name) for name in self._names}

    @cached_property
    def entries(self) -> dict[str, Any]:
        return {name: Entry(address) for name, address in self.addresses.items()}

    def entry_of(self, routine: Routine) -> int:
        """The address by which the runtime calls a routine that is used as a value."""
        if routine not in self._adapters:
            symbol = self.world.adapters[routine].strip('@"')
            self._adapters[routine] = self.load().address_of(symbol)
        return self._adapters[routine]

    def bind(self, rules: list[object]) -> Binding:
        return Binding(self.world, self.rules, rules)


class Program:
    """A translation, with its constants encoded for one game. It is valid while `is_current`."""

    def __init__(
        self, translation: Translation, binding: Binding | None = None, first: Self | None = None
    ) -> None:
        """`first` is the translation's first program, whose unchanged tables this one shares."""
        binding = binding or translation.bind(translation.rules)
        world = self.world = translation.world
        self.translation, self._binding = translation, binding
        self.unlinked: list[tuple[int, Routine]] = []
        """The functions among the constants, by address, that still lack their code's address."""
        self.functions: dict[int, tuple[Routine, tuple[object, ...]]] = {}
        """For each constant that can be called: its code, and its defaults."""
        for function, routine in world.functions.values():
            given = defaults_of(binding.now(routine.home))
            defaults = tuple(given.get(name, NotImplemented) for name in routine.named)
            self.functions[id(binding.now(function))] = routine, defaults

        self.region = Region(_CONSTANT_BYTES)
        self.constant_words: dict[int, int] = {}
        """The word of each constant, and of each part of one, by `id`."""
        self.constant_objects: dict[int, Any] = {}
        self.first = first
        for shared in first.shared_tables if first else ():
            if shared.watchlist.is_current():
                self.constant_words |= shared.words
                self.constant_objects |= shared.objects
                binding.watchlist.include(shared.watchlist)
        cursor = fields_of(layout.Store)
        cursor.top = self.region.start
        self._kept: dict[int, Any] = {}
        # With no cycle, a program's memory goes as soon as the program does.
        encoder = self._encoder = Encoder(proxy(self), self.region, cursor, self._kept)
        self.arrays_in_place = encoder.arrays_in_place
        records = [encoder.reserve(layout.Class.WORDS) for _ in world.classes]
        self.classes = encoder.place(records)
        self.empty_row = encoder.place([0] * layout.Tuple.WORDS)
        for info, record in zip(world.classes, records, strict=True):
            self.constant_words[id(info.kind)], self.constant_objects[record] = record, info.kind
        for info, record in zip(world.classes, records, strict=True):
            if world.known_class(info.kind):
                encoder.write(record, self._class_record(info, encoder))
        self.table = [
            0 if isinstance(constant, CounterVariable) else encoder.encode(binding.now(constant))
            for constant in world.constants
        ]
        """The constant pool as words. Each thread has a copy, after its context."""
        self.counters = {
            place: partial(each.add, binding.now(each.holder))
            for place, each in enumerate(world.constants)
            if isinstance(each, CounterVariable)
        }
        """For each counter's place in the pool, a function that adds to the real variable."""
        self._counted = [each.name for each in world.constants if isinstance(each, CounterVariable)]
        self.opaque_kinds = encoder.opaque_kinds
        self.has_uninterned_text: bool = encoder.has_uninterned_text or bool(
            first and first.has_uninterned_text
        )
        self.constant_words |= encoder.words
        own = {encoder.words[id(each)]: each for each in encoder.alive if id(each) in encoder.words}
        self.constant_objects |= own
        for address, constant in own.items():
            self._watch(address, constant)
        roots = () if first else map(binding.now, world.constants)
        self.shared_tables: list[SharedTable] = [
            SharedTable(containers, encoder.words)
            for containers in map(containers_in, roots)
            if containers and all(id(each) in encoder.words for each in containers)
        ]
        in_place = sum(each.nbytes for each in self.arrays_in_place.values())
        self.size = _LEAST_BYTES + 4 * (cursor.top - self.region.start) + in_place
        """Roughly the bytes that it keeps alive."""

    @property
    def addresses(self) -> dict[str, int]:
        return self._linked().addresses

    @property
    def entries(self) -> dict[str, Any]:
        return self._linked().entries

    def _linked(self) -> Translation:
        """Load the code only when it is to be run, so that a kernel can be compiled meanwhile."""
        if unlinked := self.unlinked:
            for address, routine in unlinked:
                fields_of(layout.Function, address).entry = self.translation.entry_of(routine)
            self.unlinked = []
        return self.translation

    def is_current(self) -> bool:
        return self._binding.fits and self._binding.watchlist.is_current()

    def _watch(self, address: int, constant: Any) -> None:
        """Watch a constant that was copied, so that a change to the original is noticed."""
        if type(constant) is tuple or isinstance(constant, type):
            return
        watchlist, info = self._binding.watchlist, self.world.known_class(type(constant))
        if isinstance(constant, np.ndarray):
            watchlist.watch(partial(packed_arrays.form_of, constant))
        is_copied = info and address not in self.arrays_in_place
        if is_copied and isinstance(constant, list | set | dict | np.ndarray):
            watchlist.watch_contents(constant)
        if isinstance(constant, enum.Enum):
            if _added_to_member(constant):
                watchlist.watch_copy(partial(_added_to_member, constant))
        elif info and info.number >= layout.FIRST_OWN_CLASS:
            watchlist.watch_copy(partial(_attributes_but, self._counted, constant))

    def unpack(self, word: int = 0) -> bool:
        """Unpack the packed array with this word, or all of them. Return whether there was any."""
        arrays = packed_arrays.unpack(self._encoder, word)
        for each in arrays:
            self._binding.watchlist.watch_contents(each)
        return bool(arrays)

    def _class_record(self, info: ClassInfo, encoder: Encoder) -> list[int]:
        kind, world = info.kind, self.world
        specials = encoder.reserve(len(layout.SPECIALS))  # New memory holds zeros.
        for number, method in info.specials.items():
            encoder.write(specials + 8 * number, [encoder.encode(self._binding.now(method))])
        ancestors = world.once(world.ancestors_of, info)
        fields = {
            "header": layout.CLASS << 8 | layout.CLASS,
            "instance_header": info.header,
            "slots": len(info.slots),
            "attribute_slots": encoder.encode(info.attribute_slots),
            "slot_names": encoder.encode(info.names_in_dict),
            "ancestors": 0 if ancestors is None else encoder.encode(ancestors),
            "specials": specials,
            "origin": id(kind),
            "wraps": int(info.wraps),
            "is_error": int(issubclass(kind, BaseException)),
            "members": encoder.encode(
                world.members_of(kind) if issubclass(kind, enum.Enum) else None
            ),
        }
        return [fields[name] for name in layout.Class.FIELDS]


def _attributes_but(names: list[str], holder: object) -> dict[str, object]:
    attributes = own_attributes(holder) | {"__class__": type(holder)}
    for name in names:
        attributes.pop(name, None)
    return attributes


def _added_to_member(member: enum.Enum) -> dict[str, object]:
    """The attributes of an enum's member, less those that `enum` itself gives it."""
    return {name: each for name, each in vars(member).items() if not name[0] == name[-1] == "_"}
