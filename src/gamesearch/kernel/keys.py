"""Turning a key of any kind into the 64-bit words that a table holds.

A key that is made of numbers is packed into words of its own. Any other is given a serial number.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gamesearch.errors import GameError
from gamesearch.kernel.primitives import Words
from gamesearch.kernel.shape import Misfit, Shape

# Serial numbers start at an arbitrary word. A key that packs into their range is given a serial
# number too, so the two kinds never meet.
SERIALS = range(0x6B3D_A91C << 32, 0x6B3D_AA1C << 32)
_DICT_ENTRY_BYTES = 140
_FEWEST_SERIALS, _MOST_SERIALS = 256, 16_384
_MOST_PARTS = 500
_KEYS_PER_SURVIVOR = 16
_granting = threading.Lock()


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


class Keeper(Protocol):
    """Compiled code that has taken over the numbering of keys, until Python reclaims it."""

    def generations(self) -> tuple[dict[Hashable, int], dict[Hashable, int]]:
        """The older keys and the recent ones."""

    def give_up_serials(self) -> tuple[int, int]:
        """Its next serial number, and how many it had left."""


class KeyNumbers:
    """Serial numbers for keys that do not pack into words: strings, sets, objects, huge ints.

    A number is never given twice, so to forget a key costs table hits and causes no false one.
    Numbers are handed out in batches, and only then is the memory that the keys take looked at.
    So compiled code can do all the rest, and still forget the same keys at the same time.
    The keys of the costliest entries survive, though they are the least often used.
    """

    costliest: Callable[[int], set[int]] | None = None
    """Gives the serial numbers of up to so many of the table's costliest entries."""

    def __init__(self, budget: float) -> None:
        self.recent: dict[Hashable, int] = {}
        self.older: dict[Hashable, int] = {}
        self.serial = self.serials_left = 0
        self.keeper: Keeper | None = None
        self.budget = budget
        self._unused = SERIALS
        self._spent = 0

    def __getstate__(self) -> dict[str, Any]:
        self.reclaim()
        return vars(self) | {"costliest": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        KeyNumbers.__init__(self, state["budget"])
        if "_serials" in state:  # Version 1 gave them out one by one.
            self._unused = range(next(state.pop("_serials")), SERIALS.stop)
        vars(self).update(state)

    @property
    def unused(self) -> int:
        """How many serial numbers have not been handed out yet."""
        return len(self._unused)

    def number(self, key: Any) -> int:
        if self.keeper:
            self.reclaim()
        return self.number_here(key)

    def number_here(self, key: Any) -> int:
        """As `number`, but leaving the keeper its keys. For a key that only Python can hash."""
        try:
            number = self.recent.get(key)
        except TypeError:
            key = hashable(key)
            number = self.recent.get(key)
        if number is None:
            if self.serials_left == 0:
                serials, is_new_generation = self.next_serials(key)
                self.serial, self.serials_left = serials.start, len(serials)
                if is_new_generation:
                    self._begin_generation()
            # The number is taken before any call, where Ctrl-C or another thread could come in.
            serial = self.serial
            self.serial, self.serials_left = serial + 1, self.serials_left - 1
            number = self.recent[key] = self.older.pop(key, serial)
        return number

    def next_serials(self, key: Hashable) -> tuple[range, bool]:
        """A batch of numbers for keys of this one's size, and whether to forget the older keys."""
        size = _DICT_ENTRY_BYTES + _size(key, [], [0])
        with _granting:
            is_full = self._spent + size > self.budget / 2
            self._spent = 0 if is_full else self._spent
            wanted = min(_FEWEST_SERIALS + 3 * (self._unused.start - SERIALS.start), _MOST_SERIALS)
            count = max(1, int(min(wanted, (self.budget / 2 - self._spent) / size)))
            self._spent += count * size
            serials, self._unused = self._unused[:count], self._unused[count:]
        return serials, is_full

    def surviving_serials(self, generation_size: int) -> set[int]:
        """Those whose keys count as used as soon as a new generation begins."""
        return self.costliest(generation_size // _KEYS_PER_SURVIVOR) if self.costliest else set()

    def _begin_generation(self) -> None:
        self.older, self.recent = self.recent, {}
        serials = self.surviving_serials(len(self.older))
        for key, number in list(self.older.items()):
            if number in serials:
                self.recent[key] = number

    def hand_over(self, keeper: Keeper) -> None:
        self.keeper, self.recent, self.older, self.serials_left = keeper, {}, {}, 0

    def reclaim(self) -> None:
        keeper, self.keeper = self.keeper, None
        if keeper:
            older, recent = keeper.generations()
            self.older, self.recent = self.older | older, self.recent | recent
            self.serial, self.serials_left = keeper.give_up_serials()

    def keys_by_number(self) -> dict[int, Hashable]:
        kept = self.keeper.generations() if self.keeper else ()
        tables = self.older, self.recent, *kept
        return {number: key for table in tables for key, number in list(table.items())}


def _size(value: Any, holders: list[object], parts: list[int]) -> int:
    """Roughly the bytes that keeping `value` alive costs. Equal values have the same size."""
    parts[0] += 1
    if isinstance(value, str | bytes):
        return 0 if len(value) <= 1 else 50 + len(value)
    if isinstance(value, int):
        return 0 if -5 <= value <= 256 else 32 + value.bit_length() // 8
    if isinstance(value, np.ndarray):
        return 120 + value.nbytes
    if value is None or callable(value) or isinstance(value, Enum):
        return 0
    if any(value is holder for holder in holders):
        return 0
    each, inner = 8, []
    if isinstance(value, tuple | list):
        inner = list(value)
    elif isinstance(value, set | frozenset | dict):
        each, inner = 48, list(value.values() if isinstance(value, dict) else value)
    elif hasattr(value, "__dict__"):
        each, inner = 16, [part for _, part in sorted(vars(value).items())]
    else:
        inner = [getattr(value, name, None) for name in getattr(value, "__slots__", ())]
    holders = [*holders, value]
    sizes = (_size(part, holders, parts) for part in inner if parts[0] < _MOST_PARTS)
    return 56 + each * len(inner) + sum(sizes)
