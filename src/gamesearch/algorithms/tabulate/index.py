"""A tablebase's answers as the arrays that a `TablebaseView` reads. They are made only once."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesearch.algorithms.tabulate.answers import Answers
from gamesearch.kernel.primitives import GOLDEN, multipliers
from gamesearch.kernel.record import Floats, Ints, Tags
from gamesearch.kernel.shape import Misfit
from gamesearch.kernel.tablebase_view import TablebaseView
from gamesearch.score import PAYOFF_LIMIT


class TablebaseIndex:
    def __init__(self, answers: Answers) -> None:
        self.shape = answers.keys.shape
        self.compiled_forms: dict[Any, Any] = {}
        self._answers = answers

    @property
    def object_rows(self) -> dict[Hashable, int]:
        return self._answers.object_rows

    def row_of(self, key: object) -> int:
        return self._answers.row_of(key)

    @cached_property
    def longest(self) -> int:
        """The greatest distance to an outcome."""
        return int(self._answers.distances.max(initial=0))

    @cached_property
    def _values(self) -> Floats:
        answers = self._answers
        outcomes = answers.outcomes[answers.choices]
        values = outcomes - np.sign(outcomes) * (abs(outcomes) >= PAYOFF_LIMIT) * answers.distances
        values[answers.are_endings()] = np.nan
        return values.data

    def attach(self, view: TablebaseView, *, is_compiled: bool) -> None:
        view.index, view.values = self, self._values
        if is_compiled:
            view.keys, view.slots, view.homes = self._hash_table

    @cached_property
    def _hash_table(self) -> tuple[Ints, Tags, int]:
        keys, rows = self._packed_keys()
        hashes = _hashes(keys)[rows]
        order, homes = np.argsort(hashes), 2 * len(rows) + 1
        hashes, rows, ranks = hashes[order], rows[order], np.arange(len(rows))
        # In this order each key takes its home, or else the slot after that of the key before it.
        places = np.maximum.accumulate((hashes * homes >> 32) - ranks) + ranks
        slots = np.zeros((max(homes, places.max(initial=0) + 2), 2), np.uint32)
        slots[places, 0], slots[places, 1] = rows + 1, hashes
        return keys.reshape(-1).data, slots.reshape(-1).data, homes

    def _packed_keys(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The words of each row's key, and the rows that have any."""
        words = self._answers.keys.words
        width, count = words.shape
        others = {}
        if self.shape:  # A key that packs is kept as an object if it looks like a serial number.
            for key, row in self.object_rows.items():
                with suppress(Misfit):
                    others[row] = self.shape.pack(key)
        keys = np.zeros((max(others, default=count) + 1, width), np.int64)
        keys[:count] = words.T
        for row, packed in others.items():
            keys[row] = packed
        return keys, np.concatenate((np.arange(count), np.array([*others], np.int64)))


def _hashes(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """`hash_words` of each row."""
    half = np.uint64(32)
    totals = keys.view(np.uint64) @ np.array(multipliers(keys.shape[1]), np.uint64)
    hashes: NDArray[np.int64] = ((totals ^ totals >> half) * np.uint64(GOLDEN) >> half).view("q")
    return hashes
