"""A table's memory, and how entries are found and replaced. Both paths share this layout.

A bucket is two words of header, then three entries of a whole key and a value each:

    version tag tag tag | key value | key value | key value

With a key of one word that is 64 bytes, one cache line. The version is odd during a write, and a
read counts only if the version was even and stayed the same. So no thread sees half an entry.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gamesearch.kernel.keys import KeyNumbers
from gamesearch.kernel.primitives import (
    Words,
    hash_words,
    holds_words,
    prefetch,
    read_ordered,
    swap_if,
    write_ordered,
    write_words,
)
from gamesearch.kernel.record import Floats, Ints, Record, Tags, in_python
from gamesearch.kernel.shape import Shape
from gamesearch.table.tags import (
    EXACT,
    HINTED,
    PROVEN,
    TO_THE_END,
    age_of,
    depth_of,
    with_age,
    work_of,
)

WAYS = 3
HEADER = 2
# An entry from an earlier search must have cost 2**8 times the work to outlast a new one.
FRESHNESS = 8
# A table this small stays in the processor's cache, wherever its buckets start.
_CACHED_WORDS = 2048


def bucket_words(key_width: int) -> int:
    return HEADER + WAYS * (key_width + 1)


def allocate(buckets: int, key_width: int) -> NDArray[np.int64]:
    """Empty buckets that start on a cache line. The system backs them only as they are used."""
    length = buckets * bucket_words(key_width)
    if length <= _CACHED_WORDS:
        return np.zeros(length, np.int64)
    memory = np.zeros(length + 8, np.int64)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + length]


class Source(Protocol):
    """What a view asks of the buckets that it is attached to."""

    def pack(self, slots: "Slots", key: object) -> Words: ...
    def numbering(self, slots: "Slots") -> KeyNumbers: ...
    def grow(self, slots: "Slots") -> None: ...


class Slots(Record):
    """One search's view of a table's memory."""

    words: Ints
    values: Floats
    tags: Tags
    buckets: int
    age: int
    writes_until_crowded: int

    memory: NDArray[np.int64] | None = None
    source: Source
    shape: Shape | None

    def view(self, memory: NDArray[np.int64], key_width: int) -> None:
        self.memory, raw = memory, memory.data.cast("B")
        self.words, self.values, self.tags = raw.cast("q"), raw.cast("d"), raw.cast("I")
        self.buckets = len(memory) // bucket_words(key_width)

    def detach(self) -> None:
        """Let go of the table."""
        vars(self).update(memory=None, words=None, values=None, tags=None, source=None)

    def pack(self, key: Any) -> Words:
        return self.source.pack(self, key)

    def numbering(self) -> KeyNumbers:
        return self.source.numbering(self)

    def bucket(self, key: Words, depth: int) -> int:
        """Where the key's home bucket starts, or with a depth its side bucket for that depth."""
        spread = (hash_words(key) + depth * 0x9E3779B9) & 0xFFFFFFFF
        return (spread * self.buckets >> 32) * bucket_words(len(key))

    def prefetch(self, key: Words) -> None:
        prefetch(self.words, self.bucket(key, 0))

    def at_home(self, key: Words) -> tuple[float, int]:
        """The value and tag of the key's deepest entry."""
        return self.read(self.bucket(key, 0), key)

    def find(self, key: Words, depth: int) -> tuple[float, int]:
        """The value and tag of the entry most likely to help a search to `depth`.

        The deepest result for a key stays at home, and shallower ones go to side buckets.
        Otherwise a state that is reached at several depths would keep evicting itself.
        """
        value, tag = self.at_home(key)
        if depth_of(tag) > depth:
            side_value, side_tag = self.read(self.bucket(key, depth), key)
            if side_tag:
                return side_value, side_tag
        return value, tag

    def keep(self, key: Words, value: float, tag: int) -> None:
        home = self.bucket(key, 0)
        depth = depth_of(tag)
        deeper_at_home = depth < TO_THE_END and depth_of(self.read(home, key)[1]) > depth
        self.write(self.bucket(key, depth) if deeper_at_home else home, key, value, tag)
        self.writes_until_crowded -= 1
        if self.writes_until_crowded == 0:
            self.crowded()

    def read(self, bucket: int, key: Words) -> tuple[float, int]:
        header = 2 * bucket
        version = read_ordered(self.tags, header)
        for way in range(WAYS):
            at = bucket + HEADER + way * (len(key) + 1)
            if holds_words(self.words, at, key):
                value, tag = self.values[at + len(key)], self.tags[header + 1 + way]
                if version & 1 == 0 and read_ordered(self.tags, header) == version:
                    return value, tag
        return 0.0, 0

    def write(self, bucket: int, key: Words, value: float, tag: int) -> None:
        """Replace the key's entry, or else the one that cost the least work."""
        header = 2 * bucket
        version = self.tags[header] & ~1
        if not swap_if(self.tags, header, version, version + 1):
            return  # Another thread is writing here; one lost entry costs less than a wait.
        victim, least = 0, 1 << 30
        for way in range(WAYS):
            at = bucket + HEADER + way * (len(key) + 1)
            old = self.tags[header + 1 + way]
            if holds_words(self.words, at, key):
                victim = way
                tag = merged(tag, old, value == self.values[at + len(key)])
                break
            worth = work_of(old) + (FRESHNESS if age_of(old) == self.age else 0) if old else -1
            if worth < least:
                victim, least = way, worth
        at = bucket + HEADER + victim * (len(key) + 1)
        write_words(self.words, at, key)
        self.values[at + len(key)] = value
        self.tags[header + 1 + victim] = with_age(tag, self.age)
        write_ordered(self.tags, header, (version + 2) & 0xFFFFFFFF)

    @in_python
    def crowded(self) -> None:
        self.source.grow(self)


def merged(tag: int, old: int, same_value: bool) -> int:
    """A new tag for a key that had `old`: two like bounds that meet make an exact value."""
    alike = depth_of(tag) == depth_of(old) and (tag ^ old) & (PROVEN | HINTED) == 0
    if same_value and alike:
        return tag | old & EXACT
    return tag
