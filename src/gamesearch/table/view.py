"""How entries are found and replaced in a table's memory, by Python and compiled code alike.

A bucket is two words of header, then three entries of a whole key and a value each:

    sequence tag tag tag | key value | key value | key value

With a key of one word that is 64 bytes, one cache line.

Locking: each bucket has a seqlock. Its sequence number is odd during a write, and a read counts
only if the number was even and stayed the same. So no thread sees half an entry.

Replacement: the table is three-way set-associative, and a new entry evicts the one whose subtree
had the fewest nodes (the scheme known as "big"). With ageing, entries from earlier searches count
for less, so that they do not fill the table for ever.

Depths: a key's deepest entry is in its primary bucket. An entry for a lesser depth goes to a
secondary bucket, chosen by the key and that depth. Otherwise a state that is reached at several
depths would keep evicting itself.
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
    PROVEN,
    STYLE,
    TO_THE_END,
    age_of,
    depth_of,
    with_age,
    work_of,
)

WAYS = 3
"""The entries in a bucket."""
HEADER = 2
"""The words before a bucket's first entry."""
# Ageing: an entry from an earlier search must have cost 2**8 times the work to outlast a new one.
_AGE_BONUS = 8
# A table this small stays in the processor's cache, wherever its buckets start.
_CACHED_WORDS = 2048


def bucket_words(key_width: int) -> int:
    """The size of a bucket, for keys of `key_width` words."""
    return HEADER + WAYS * (key_width + 1)


def allocate(buckets: int, key_width: int) -> NDArray[np.int64]:
    """Empty buckets that start on a cache line. The system backs them only as they are used."""
    length = buckets * bucket_words(key_width)
    if length <= _CACHED_WORDS:
        return np.zeros(length, np.int64)
    memory = np.zeros(length + 8, np.int64)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + length]


class ViewedBuckets(Protocol):
    """The methods of `Buckets` that a view calls. They run in Python only."""

    def pack(self, view: "TableView", key: object) -> Words: ...
    def numbering(self, view: "TableView") -> KeyNumbers: ...
    def grow(self, view: "TableView") -> None: ...


class TableView(Record):
    """One thread's view of a table's memory, which it reads as words, as floats and as tags."""

    words: Ints
    values: Floats
    tags: Tags
    bucket_count: int
    age: int
    writes_until_growth: int

    memory: NDArray[np.int64] | None = None
    buckets: ViewedBuckets
    shape: Shape | None

    def point_at(self, memory: NDArray[np.int64], key_width: int) -> None:
        self.memory, raw = memory, memory.data.cast("B")
        self.words, self.values, self.tags = raw.cast("q"), raw.cast("d"), raw.cast("I")
        self.bucket_count = len(memory) // bucket_words(key_width)

    def detach(self) -> None:
        """Let go of the table."""
        vars(self).update(memory=None, words=None, values=None, tags=None, buckets=None)

    def pack(self, key: Any) -> Words:
        return self.buckets.pack(self, key)

    def numbering(self) -> KeyNumbers:
        return self.buckets.numbering(self)

    def bucket(self, key: Words, depth: int) -> int:
        """Where a bucket starts: for depth 0 the key's primary one, and else a secondary one."""
        spread = (hash_words(key) + depth * 0x9E3779B9) & 0xFFFFFFFF
        return (spread * self.bucket_count >> 32) * bucket_words(len(key))

    def prefetch(self, key: Words) -> None:
        bucket = self.bucket(key, 0)
        prefetch(self.words, bucket)
        if len(key) > 1:  # The bucket goes on in another cache line.
            prefetch(self.words, bucket + bucket_words(len(key)) - 1)

    def probe_deepest(self, key: Words) -> tuple[float, int]:
        """The value and tag of the key's deepest entry."""
        return self.read(self.bucket(key, 0), key)

    def probe(self, key: Words, depth: int) -> tuple[float, int]:
        """The value and tag of the entry most likely to help a search to `depth`."""
        value, tag = self.probe_deepest(key)
        if depth_of(tag) > depth:
            shallow_value, shallow_tag = self.read(self.bucket(key, depth), key)
            if shallow_tag:
                return shallow_value, shallow_tag
        return value, tag

    def store(self, key: Words, value: float, tag: int) -> None:
        primary = self.bucket(key, 0)
        depth = depth_of(tag)
        # No lock is needed here: at worst, a race puts the entry where it is not looked for.
        way = self.way_of(primary, key) if depth < TO_THE_END else -1
        has_deeper = way >= 0 and depth_of(self.tags[2 * primary + 1 + way]) > depth
        self.write(self.bucket(key, depth) if has_deeper else primary, key, value, tag)
        self.writes_until_growth -= 1
        if self.writes_until_growth == 0:
            self.grow()

    def read(self, bucket: int, key: Words) -> tuple[float, int]:
        """The value and tag of the key's entry in this bucket. The tag is 0 if there is none."""
        header = 2 * bucket
        sequence = read_ordered(self.tags, header)
        way = self.way_of(bucket, key)
        if way >= 0:
            value = self.values[bucket + HEADER + way * (len(key) + 1) + len(key)]
            tag = self.tags[header + 1 + way]
            if sequence & 1 == 0 and read_ordered(self.tags, header) == sequence:
                return value, tag
        return 0.0, 0

    def write(self, bucket: int, key: Words, value: float, tag: int) -> None:
        """Replace the key's entry, or else the one that cost the least work."""
        header, tags = 2 * bucket, self.tags
        sequence = tags[header] & ~1
        if not swap_if(tags, header, sequence, sequence + 1):
            return  # Another thread is writing here; one lost entry costs less than a wait.
        own = self.way_of(bucket, key)
        way = own if own >= 0 else self.victim(header)
        at = bucket + HEADER + way * (len(key) + 1)
        if own >= 0:
            tag = merged(tag, tags[header + 1 + way], value == self.values[at + len(key)])
        else:
            write_words(self.words, at, key)
        self.values[at + len(key)] = value
        tags[header + 1 + way] = with_age(tag, self.age)
        write_ordered(tags, header, (sequence + 2) & 0xFFFFFFFF)

    def way_of(self, bucket: int, key: Words) -> int:
        """Which of the bucket's entries has this key, or -1."""
        words, at, stride = self.words, bucket + HEADER, len(key) + 1
        for way in range(WAYS):
            if words[at] == key[0] and holds_words(words, at, key):
                return way
            at += stride
        return -1

    def victim(self, header: int) -> int:
        """The way to give to a new key: an empty one, or else the one that is worth the least."""
        victim, least = 0, 1 << 30
        for way in range(WAYS):
            old = self.tags[header + 1 + way]
            if old == 0:
                return way
            worth = work_of(old) + (_AGE_BONUS if age_of(old) == self.age else 0)
            if worth < least:
                victim, least = way, worth
        return victim

    @in_python
    def grow(self) -> None:
        self.buckets.grow(self)


def merged(tag: int, old: int, same_value: bool) -> int:
    """The tag that replaces `old`. A lower and an upper bound that meet make an exact value."""
    alike = depth_of(tag) == depth_of(old) and (tag ^ old) & (PROVEN | STYLE) == 0
    if same_value and alike:
        return tag | old & EXACT
    return tag
