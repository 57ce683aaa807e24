"""A table's memory, together with the way in which its keys become words."""

from threading import RLock

import numpy as np
from numpy.typing import NDArray

from gamesearch.errors import OptionError
from gamesearch.kernel.keys import KeyNumbers, packed, width_of
from gamesearch.kernel.primitives import Words
from gamesearch.kernel.shape import Shape
from gamesearch.table.slots import WAYS, Slots, allocate, bucket_words

MEGABYTE = 1 << 20
DEFAULT_MEGABYTES = 64
MOST_BUCKETS = 1 << 31
GROWING = (1 / 64, 1.0, DEFAULT_MEGABYTES)
"""A search's own table starts this small and steps up as it fills, so an easy call stays cheap."""
# Keys that are Python objects take far more room than the entries that they lead to.
_SHARE_FOR_OBJECTS = 7 / 8


class Buckets:
    """A word in here never comes to mean another key, so any number of searches can share it."""

    def __init__(
        self, shape: Shape | None, sizes: tuple[float, ...], *, numbered: bool = False
    ) -> None:
        """`sizes` are in megabytes: the first, and any that it grows to, which suits one thread."""
        self.shape, self.key_width = shape, width_of(shape)
        self.age = 0
        self._sizes = sizes
        self._lock = RLock()
        self.numbers = self._new_numbers() if numbered or shape is None else None
        self.memory = self._new_memory()

    def count_entries(self) -> int:
        buckets = self.memory.view(np.uint32).reshape(-1, 2 * bucket_words(self.key_width))
        return int(np.count_nonzero(buckets[:, 1 : 1 + WAYS]))

    def attach(self, slots: Slots) -> None:
        """Point a search's view at these buckets."""
        memory = self.memory
        if slots.memory is not memory:
            slots.view(memory, self.key_width)
            slots.source, slots.shape = self, self.shape
        slots.age = self.age
        slots.writes_until_crowded = 2 * slots.buckets if len(self._sizes) > 1 else -1

    def empty_if_small(self) -> bool:
        """Whether they are now as a new growing table's would be."""
        if self._sizes is not GROWING or self.numbers:
            return False
        self.memory.fill(0)
        return True

    def grow(self, slots: Slots) -> None:
        # The few entries so far are cheaper to find again than to move.
        self._sizes = self._sizes[1:]
        self.memory = self._new_memory()
        self.attach(slots)

    def pack(self, slots: Slots, key: object) -> Words:
        if words := packed(self.shape, key):
            return words
        with self._lock:
            number = (self.numbers or self.numbering(slots)).number(key)
        return (number,) + (0,) * (self.key_width - 1)

    def numbering(self, slots: Slots) -> KeyNumbers:
        with self._lock:
            if self.numbers is None:
                self.numbers = self._new_numbers()
                self.memory = self._new_memory()
                self.attach(slots)
            return self.numbers

    def _new_numbers(self) -> KeyNumbers:
        # Keys take their room as they come, so those of a growing table need not wait for it.
        return KeyNumbers(self._sizes[-1] * MEGABYTE * _SHARE_FOR_OBJECTS)

    def _new_memory(self) -> NDArray[np.int64]:
        share = 1 - _SHARE_FOR_OBJECTS if self.numbers else 1
        room = self._sizes[0] * MEGABYTE * share / (8 * bucket_words(self.key_width))
        try:
            return allocate(int(min(room, MOST_BUCKETS)) or 1, self.key_width)
        except MemoryError:
            raise OptionError(f"megabytes={self._sizes[0]} is more than is free") from None
