"""Looking a state up in a tablebase from inside a search, by Python and compiled code alike.

A key leads to a *row*, which has its value. The arrays are data, so one kernel serves every
tablebase of a game. Nothing is written to them, so all threads share one view.
"""

from collections.abc import Hashable
from math import nan
from typing import Any, Protocol

from gamesearch.game import Move, State
from gamesearch.kernel.primitives import Words, hash_words, holds_words
from gamesearch.kernel.record import Floats, Ints, Record, Tags
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import Shape

NO_ROW = -1


class IndexedKeys(Protocol):
    """What the Python path and the object route need of a tablebase's keys."""

    shape: Shape | None
    compiled_forms: dict[Any, Any]
    """Where the object route keeps its own copies of `object_rows`."""

    @property
    def object_rows(self) -> dict[Hashable, int]:
        """The rows of the keys that do not pack into words."""

    def row_of(self, key: object) -> int: ...


class TablebaseView(Record):
    """A search's view of a tablebase. Only compiled code has the hash table."""

    values: Floats
    """For each row, its value counted from its own state; NaN if that state is finished."""
    keys: Ints
    """For each row, the words of its key."""
    slots: Tags
    """A hash table with linear probing. A slot is a row plus one, or 0, and then its key's hash."""
    homes: int
    """How many slots a hash can lead to. More follow them, the last one empty, so none wraps."""

    index: IndexedKeys

    def value_of(self, game: Rules[State, Move], state: State) -> float:
        """The exact value of an unfinished state, or NaN if the tablebase does not hold it."""
        row = game.row_in(self, game.exact_key(state))
        value: float = nan if row == NO_ROW else self.values[row]
        return value

    def row_of(self, key: Words) -> int:
        hashed = hash_words(key)
        at = 2 * (hashed * self.homes >> 32)
        while self.slots[at]:
            row: int = self.slots[at] - 1
            if self.slots[at + 1] == hashed and holds_words(self.keys, row * len(key), key):
                return row
            at += 2
        return NO_ROW
