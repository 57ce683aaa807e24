"""Looking for an item in a list or a tuple.

Most items are ints or short strings, and those are compared eight at a time, as words. A function
that gives a bit for each of eight items may read past the end of the row, but ignores what it read.
"""

from gamesearch.jit.objects.runtime import boards, comparing, sequences
from gamesearch.jit.objects.runtime.layout import (
    EQ,
    NONE,
    SCALAR,
    UNIQUE_BITS,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    inline,
    machine,
    raw,
    shallow,
)
from gamesearch.jit.objects.runtime.values import (
    is_a,
    is_small,
)


@inline
def find(items: Tuple, wanted: Value, start: int, stop: int) -> int:
    """The first place of an equal item, or -1."""
    while start < min(stop, items.length):
        if comparing.same(items.at[start], wanted):
            return start
        start += 1
    return -1


@inline
def _among_eight(items: Tuple, start: int) -> int:
    """A bit for each item that there is, of the eight from `start` on."""
    return (1 << min(items.length - start, 8)) - 1


@inline
def _doubtful(items: Tuple, start: int) -> int:
    """A bit for each of eight items that may equal a different word, as 1.0 and `True` do."""
    others: int = machine("words_lacking", items.at + start, UNIQUE_BITS)
    others &= _among_eight(items, start)
    if others:
        others &= ~machine("words_equal", items.at + start, NONE)
    return others


@inline
def _matches(items: Tuple, start: int, wanted: Value) -> int:
    """A bit for each of eight items that is the same word as `wanted`."""
    matches: int = machine("words_equal", items.at + start, raw(wanted))
    return matches & _among_eight(items, start)


@inline
def objects_among(items: Tuple, start: int) -> int:
    """A bit for each of eight items that is an object."""
    objects: int = machine("words_lacking", items.at + start, 7)
    return objects & _among_eight(items, start)


@shallow
def contains(items: Tuple, wanted: Value) -> bool:
    if not comparing.is_unique(wanted):
        return _contains(items, wanted)
    start = 0
    while start < items.length:
        if _doubtful(items, start):
            return _contains(items, wanted)
        if _matches(items, start, wanted):
            return True
        start += 8
    return False


def _contains(items: Tuple, wanted: Value) -> bool:
    return find(items, wanted, 0, sequences.LARGEST_BOUND) >= 0


@shallow
def count(items: Tuple, wanted: Value, /) -> int:
    if not comparing.is_unique(wanted):
        return _count(items, wanted)
    found = start = 0
    while start < items.length:
        if _doubtful(items, start):
            return _count(items, wanted)
        found, start = found + machine("ones", _matches(items, start, wanted)), start + 8
    return found


def _count(items: Tuple, wanted: Value) -> int:
    found = 0
    for item in items:  # type: ignore[attr-defined]
        if is_a(item, SCALAR) and is_small(wanted):  # As in a row of a NumPy board.
            found += boards.test_cell(EQ, item, wanted)
        else:
            found += comparing.same(item, wanted)
    return found
