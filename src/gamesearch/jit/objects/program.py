"""Some functions, compiled and loaded, with their constants."""

import ctypes
import enum
from collections.abc import Callable, Iterable
from typing import Any

from gamesearch.jit.objects.encoding import Encoder
from gamesearch.jit.objects.heap import Region, View, words_at
from gamesearch.jit.objects.library import entries
from gamesearch.jit.objects.linking import link
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation.classes import ClassInfo
from gamesearch.jit.objects.translation.operands import Known
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.world import World

Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)

_CONSTANT_BYTES = 1 << 30
_SERVICES = (entries.number_move, entries.number_key, entries.undo, entries.lock, entries.rehash)


class Program:
    """It is good for as long as its world's watchlist is current."""

    def __init__(
        self,
        subject: str,
        rules: dict[str, tuple[Callable[..., Any], object]],
        samples: Iterable[object],
    ) -> None:
        """For each name, `rules` has a function of `library/entries.py` and the rule to ask."""
        world = self.world = World()
        for sample in samples:
            world.sample(sample)
        for name, (entry, rule) in rules.items():
            world.blank_translator().export(name, entry, Known(rule))
        for service in _SERVICES:
            world.blank_translator().export(service.__name__, service)
        world.close()
        self._code = link(world, subject)
        names = [*rules, *(service.__name__ for service in _SERVICES)]
        self.addresses = {name: self._code.address_of(name) for name in names}
        self.entries = {name: Entry(address) for name, address in self.addresses.items()}

        self.region = Region(_CONSTANT_BYTES)
        self.constant_words: dict[int, int] = {}
        """By the `id` of each constant, and of each part of one."""
        self.constant_objects: dict[int, Any] = {}
        cursor = View(layout.Store)
        cursor.top = self.region.start
        self._kept: dict[int, Any] = {}
        encoder = self._encoder = Encoder(self, self.region, cursor, self._kept)
        records = [encoder.reserve(layout.Class.WORDS) for _ in world.classes]
        self.classes = encoder.place(records)
        self.empty_row = encoder.place([0] * layout.Tuple.WORDS)
        for info, record in zip(world.classes, records, strict=True):
            self.constant_words[id(info.kind)], self.constant_objects[record] = record, info.kind
        for info, record in zip(world.classes, records, strict=True):
            encoder.write(record, self._class_record(info, encoder))
        words = [encoder.encode(constant) for constant in world.constants]
        if words:
            words_at(self._code.address_of("constants"), len(words))[:] = words
        self.has_loose_text = encoder.has_loose_text
        self.constant_words |= encoder.words
        self.constant_objects |= {
            encoder.words[id(each)]: each for each in encoder.alive if id(each) in encoder.words
        }

    def entry_of(self, routine: Routine) -> int:
        return self._code.address_of(self.world.adapters[routine].strip('@"'))

    def _class_record(self, info: ClassInfo, encoder: Encoder) -> list[int]:
        kind, world = info.kind, self.world
        specials = [
            encoder.encode(info.specials[number]) if number in info.specials else 0
            for number in range(len(layout.SPECIALS))
        ]
        ancestors = world.ancestors_of(info)
        fields = {
            "header": layout.CLASS << 8 | layout.CLASS,
            "instance_header": info.header,
            "slots": len(info.slots),
            "slot_names": encoder.encode(info.names_in_dict),
            "ancestors": 0 if ancestors is None else encoder.encode(ancestors),
            "specials": encoder.place(specials),
            "origin": id(kind),
            "wraps": int(info.wraps),
            "is_error": int(issubclass(kind, BaseException)),
            "members": encoder.encode(
                world.members_of(kind) if issubclass(kind, enum.Enum) else None
            ),
        }
        return [fields[name] for name in layout.Class.FIELDS]
