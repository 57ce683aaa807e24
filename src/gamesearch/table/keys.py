"""Words for keys of any kind, on the Python path."""

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

from gamesearch.errors import GameError

# Serial numbers start at an arbitrary word. A key that packs into their range is given a serial
# number too, so the two kinds never meet.
SERIALS = range(0x6B3D_A91C << 32, 0x6B3D_AA1C << 32)
_DICT_ENTRY_BYTES = 140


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
        if isinstance(key, np.ndarray) and not key.dtype.hasobject:
            key = (np.ndarray, key.dtype.str, key.shape, key.tobytes())
        try:
            number = self.recent.get(key)
        except TypeError:
            raise GameError(
                f"A table needs hashable keys, and {key!r} is not hashable. Give the game a "
                "`key(state)` method that returns something like an int, a tuple or a string."
            ) from None
        if number is None:
            number = self.older.pop(key, None) or next(self._serials)
            self._make_room(key)
            self.recent[key] = number
        return number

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
