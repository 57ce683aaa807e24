"""Words for keys of any kind, on the Python path."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesearch._portable.primitives import Words
from gamesearch._portable.shape import Misfit, Shape
from gamesearch.errors import GameError

# Serial numbers start at an arbitrary word. A key that packs into their range is given a serial
# number too, so the two kinds never meet.
SERIALS = range(0x6B3D_A91C << 32, 0x6B3D_AA1C << 32)
_DICT_ENTRY_BYTES = 140


@dataclass(frozen=True, slots=True)
class ArrayKey:
    """A NumPy array in a form that can be hashed."""

    dtype: str
    dimensions: tuple[int, ...]
    data: bytes


def hashable(key: Any) -> Hashable:
    """The key, with any arrays in it made hashable."""
    try:
        hash(key)
    except TypeError:
        if isinstance(key, np.ndarray) and not key.dtype.hasobject:
            return ArrayKey(key.dtype.str, key.shape, key.tobytes())
        if isinstance(key, tuple):
            return tuple(map(hashable, key))
        raise GameError(
            f"A table needs hashable keys, and {key!r} is not hashable. Give the game a "
            "`key(state)` method that returns something like an int, a tuple or a string."
        ) from None
    same: Hashable = key
    return same


def equal(first: object, second: object) -> bool:
    try:
        return first is second or bool(first == second)
    except (TypeError, ValueError, RuntimeError):  # Array-like objects refuse to be one bool.
        return False


def width_of(shape: Shape | None) -> int:
    """The words that a key takes. A serial number takes one."""
    return shape.width if shape else 1


def packed(shape: Shape | None, key: object) -> Words | None:
    """The key's own words, or `None` if it needs a serial number."""
    if shape is None:
        return None
    try:
        words = shape.pack(key)
    except Misfit:
        return None
    return None if words[0] in SERIALS else words


def are_serials(words: NDArray[np.int64]) -> NDArray[np.bool_]:
    return (words >= SERIALS.start) & (words < SERIALS.stop)


class KeyNumbers:
    """Serial numbers for keys that do not pack into words: strings, sets, objects, huge ints.

    A number is never given twice, so to forget a key costs table hits and causes no false one.
    """

    def __init__(self, budget: float) -> None:
        self.recent: dict[Hashable, int] = {}
        self.older: dict[Hashable, int] = {}
        self._serials = iter(SERIALS)
        self.budget = budget
        self._spent = 0
        self._key_bytes = 0

    def number(self, key: Any) -> int:
        try:
            number = self.recent.get(key)
        except TypeError:
            key = hashable(key)
            number = self.recent.get(key)
        if number is None:
            number = self.older.pop(key, None) or next(self._serials)
            self._make_room(key)
            self.recent[key] = number
        return number

    def keys_by_number(self) -> dict[int, Hashable]:
        return {number: key for key, number in (self.older | self.recent).items()}

    def _make_room(self, key: Hashable) -> None:
        if len(self.recent) % 16 == 0:  # Keys are much alike, and measuring is slow.
            self._key_bytes = _DICT_ENTRY_BYTES + _size(key, set())
        self._spent += self._key_bytes
        if self._spent > self.budget / 2:
            self.older, self.recent, self._spent = self.recent, {}, self._key_bytes


def _size(value: object, seen: set[int]) -> int:
    """Roughly the bytes that keeping `value` alive costs."""
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    parts: list[object] = []
    if len(seen) < 500:
        if isinstance(value, tuple | list | set | frozenset):
            parts = list(value)
        elif isinstance(value, dict):
            parts = list(value.values())
        elif hasattr(value, "__dict__"):
            parts = [vars(value)]
        else:
            parts = [getattr(value, name, None) for name in getattr(value, "__slots__", ())]
    return sys.getsizeof(value) + sum(_size(part, seen) for part in parts)
