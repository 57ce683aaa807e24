"""A table's memory, together with the way in which its keys become words."""

from functools import partial
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesearch.errors import OptionError
from gamesearch.kernel.keys import KeyNumbers, packed, width_of
from gamesearch.kernel.primitives import Words
from gamesearch.kernel.shape import Shape
from gamesearch.kernel.threads import MEGABYTE
from gamesearch.table.tags import work_of
from gamesearch.table.view import HEADER, WAYS, TableView, allocate, bucket_words

DEFAULT_MEGABYTES = 64
MOST_BUCKETS = 1 << 31
GROWING = (1 / 64, 1.0, DEFAULT_MEGABYTES)
"""A search's own table starts this small and steps up as it fills, so an easy call stays cheap."""
# Keys that are Python objects take far more room than the entries that they lead to.
_SHARE_FOR_OBJECTS = 7 / 8
_works: Any = work_of  # It is plain arithmetic, so it works on a whole array too.


class Buckets:
    """The memory that holds the entries. A key is packed into words, or else given a serial number.

    Stored words never come to mean another key, so any number of searches can share the buckets.
    """

    win: float | None = None
    """If the values are averages over chance, what `WIN` counts as in them."""
    is_from_file = False

    def __init__(
        self, shape: Shape | None, sizes: tuple[float, ...], *, numbered: bool = False
    ) -> None:
        """`sizes` are in megabytes: the first size, then any to grow to (on one thread only)."""
        self.shape, self.key_width = shape, width_of(shape)
        self.age = 0
        self._sizes = sizes
        self._lock = RLock()
        self.numbers = self._new_numbers() if numbered or shape is None else None
        self.memory = self._new_memory()

    def count_entries(self) -> int:
        buckets = self.memory.view(np.uint32).reshape(-1, 2 * bucket_words(self.key_width))
        return int(np.count_nonzero(buckets[:, 1 : 1 + WAYS]))

    def attach(self, view: TableView) -> None:
        """Point a search's view at these buckets."""
        memory = self.memory
        if view.memory is not memory:
            view.point_at(memory, self.key_width)
            view.buckets, view.shape = self, self.shape
        if self.numbers:
            self.numbers.costliest = partial(_costliest_serials, memory, self.key_width)
        view.age = self.age
        view.writes_until_growth = 2 * view.bucket_count if len(self._sizes) > 1 else -1

    def empty_if_small(self) -> bool:
        """Empty a growing table that has not grown yet, for reuse. Return whether it was one."""
        if self._sizes is not GROWING or self.numbers:
            return False
        self.memory.fill(0)
        return True

    def grow(self, view: TableView) -> None:
        # The few entries so far are cheaper to find again than to move.
        self._sizes = self._sizes[1:]
        self.memory = self._new_memory()
        self.attach(view)

    def pack(self, view: TableView, key: object) -> Words:
        """The words that stand for `key` in a bucket."""
        if self.shape and (words := packed(self.shape, key)):
            return words
        with self._lock:
            number = (self.numbers or self.numbering(view)).number(key)
        return (number,) + (0,) * (self.key_width - 1)

    def numbering(self, view: TableView) -> KeyNumbers:
        """The keys' serial numbers. The first call empties the table, to make room for keys."""
        with self._lock:
            if self.numbers is None:
                self.numbers = self._new_numbers()
                self.memory = self._new_memory()
                self.attach(view)
            return self.numbers

    def _new_numbers(self) -> KeyNumbers:
        # Keys take memory only as they come, so a growing table gives them its final budget.
        return KeyNumbers(self._sizes[-1] * MEGABYTE * _SHARE_FOR_OBJECTS)

    def _new_memory(self) -> NDArray[np.int64]:
        share = 1 - _SHARE_FOR_OBJECTS if self.numbers else 1
        room = self._sizes[0] * MEGABYTE * share / (8 * bucket_words(self.key_width))
        try:
            return allocate(int(min(room, MOST_BUCKETS)) or 1, self.key_width)
        except MemoryError:
            raise OptionError(f"megabytes={self._sizes[0]} is more than is free") from None


def _costliest_serials(memory: NDArray[np.int64], key_width: int, most: int) -> set[int]:
    """The first key word of up to `most` entries. Those of equal work go in or out together."""
    rows = memory.reshape(-1, bucket_words(key_width))
    works = _works(rows.view(np.uint32)[:, 1 : 1 + WAYS])
    at_least = np.bincount(works.ravel())[::-1].cumsum()[::-1]
    index, way = np.nonzero(works >= max(1, np.count_nonzero(at_least > most)))
    return set(rows[index, HEADER + way * (key_width + 1)].tolist())
