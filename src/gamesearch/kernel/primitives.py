"""The few operations that are written twice: here in Python, and in `jit/` as LLVM code."""

import math
import time
from array import array
from collections.abc import Iterable
from functools import cache
from operator import mul
from typing import Any

from gamesearch.kernel.record import Floats, Ints, Tags

Words = tuple[int, ...]
"""A value laid out as signed 64-bit ints; see `shape.py`."""

_ALL = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15


def clock() -> float:
    return time.perf_counter()


def stack_address() -> int:
    """Where the machine's stack has grown down to. Python's frames do not live on it."""
    return _ALL


def as_float(value: Any) -> float:
    """A number from a game as a float, or NaN if it is no number."""
    try:
        return float(value + 0)
    except (TypeError, OverflowError):
        return math.nan


def numbers_in(answer: Any) -> Iterable[float]:
    """A game's sequence of numbers, such as its payoffs, as floats. Anything else has none.

    It goes by index, since a loop would take a dict's keys, and a set in any order.
    """
    try:
        return [as_float(answer[place]) for place in range(len(answer))]
    except (TypeError, LookupError):
        return []


def just_above(value: float) -> float:
    """The next float, so that `(value, just_above(value))` is a null window for any values."""
    return math.nextafter(value, math.inf)


def just_below(value: float) -> float:
    return -just_above(-value)


def copy_within(buffer: Ints, target: int, source: int, length: int) -> None:
    buffer[target : target + length] = buffer[source : source + length]


def taken_at_once(moves: Iterable[Any]) -> Iterable[Any]:
    """The moves, safe from a game that refills one list for each state. Compiled rules cannot."""
    return tuple(moves)


def pack_key(keys: Any, key: Any) -> Words:
    """A key's words, by the record `keys`. Python has `keys.pack` for keys of any kind."""
    words: Words = keys.pack(key)
    return words


def number_move(history: Any, move: Any) -> int:
    """`hash_words` of a move's words. In Python, `history` numbers moves of any kind."""
    try:
        number: int | None = history.numbers.get(move)
    except TypeError:
        return 0
    return history.number_new_move(move) if number is None else number


def row_in(tablebase: Any, key: Any) -> int:
    """`tablebase.row_of` a key's words. In Python, its index finds keys of any kind."""
    row: int = tablebase.index.row_of(key)
    return row


def sort_places(order: Ints, first: int, end: int, priorities: Floats, merits: Ints) -> None:
    """Sort `order[first:end]` by falling priority, then falling merit, then rising place."""
    places = sorted(order[first:end])
    places.sort(key=merits.__getitem__, reverse=True)
    places.sort(key=priorities.__getitem__, reverse=True)
    order[first:end] = places


@cache
def multipliers(count: int) -> Words:
    """Odd constants for `hash_words`, one for each word."""
    return tuple(pow(GOLDEN, power + 1, 1 << 64) for power in range(count))


def hash_words(words: Words) -> int:
    """32 well-mixed bits. They choose a place in a table, and never stand in for the words."""
    count = len(words)
    total: int = words[0] * GOLDEN if count == 1 else sum(map(mul, words, multipliers(count)))
    total &= _ALL
    return ((total ^ total >> 32) * GOLDEN & _ALL) >> 32


def holds_words(buffer: Ints, at: int, words: Words) -> bool:
    return buffer[at] == words[0] and (len(words) == 1 or (*buffer[at : at + len(words)],) == words)


def write_words(buffer: Ints, at: int, words: Words) -> None:
    if len(words) == 1:
        buffer[at] = words[0]
    else:
        buffer[at : at + len(words)] = array("q", words)


def prefetch(buffer: Ints, at: int) -> None:
    """Start loading `buffer[at]` into the processor's cache. Python is too slow to gain by it."""


def read_ordered(buffer: Tags, at: int) -> int:
    """`buffer[at]`, read after every earlier read and before every later one."""
    value: int = buffer[at]
    return value


def write_ordered(buffer: Tags, at: int, value: int) -> None:
    """Set `buffer[at]` after every earlier write."""
    buffer[at] = value


def swap_if(buffer: Tags, at: int, expected: int, value: int) -> bool:
    """Set `buffer[at]` if it holds `expected`, as one step that no thread can split."""
    if buffer[at] != expected:
        return False
    buffer[at] = value
    return True
