"""What a tablebase holds: its keys, and an outcome and a distance for each."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from math import copysign
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gamesearch.kernel.keys import hashable
from gamesearch.kernel.shape import Misfit
from gamesearch.kernel.tablebase_view import NO_ROW
from gamesearch.score import PAYOFF_LIMIT, WIN, delayed, tidy
from gamesearch.storage import file
from gamesearch.storage.key_list import KeyList


class Answer(NamedTuple):
    row: int
    outcome: float
    distance: int
    """The plies to that outcome, with the side that it favours hurrying; 0 for a draw."""

    @property
    def value(self) -> float:
        return tidy(delayed(self.outcome, self.distance))

    @property
    def is_ending(self) -> bool:
        """Whether only finished states were found with this key."""
        return self.distance == 0 and (self.outcome != 0 or copysign(1, self.outcome) < 0)


@dataclass(frozen=True)
class Answers:
    """What best play leads to from each key, in as few bytes as the numbers need."""

    keys: KeyList
    outcomes: NDArray[np.float64]
    """The outcomes that occur. That of a game which has ended in a draw is -0.0."""
    choices: NDArray[Any]
    """For each key, an index into `outcomes`."""
    distances: NDArray[Any]

    @classmethod
    def of(
        cls,
        keys: KeyList,
        values: NDArray[np.float64],
        distances: NDArray[Any],
        are_over: NDArray[np.bool_],
    ) -> Self:
        outcomes = np.unique(values)
        choices = np.searchsorted(outcomes, values)
        if (are_drawn := are_over & (values == 0)).any():
            choices[are_drawn], outcomes = len(outcomes), np.append(outcomes, -0.0)
        return cls(keys, outcomes, _narrow(choices), _narrow(distances))

    def are_endings(self) -> NDArray[np.bool_]:
        """`Answer.is_ending` for each row."""
        may_end = (self.outcomes != 0) | np.signbit(self.outcomes)
        are_endings: NDArray[np.bool_] = may_end[self.choices] & (self.distances == 0)
        return are_endings

    @cached_property
    def object_rows(self) -> dict[Hashable, int]:
        return {key: row for row, key in enumerate(self.keys.objects, self.keys.words.shape[1])}

    def find(self, key: object) -> Answer | None:
        row = self.row_of(key)
        if row == NO_ROW:
            return None
        return Answer(row, self.outcomes.item(self.choices.item(row)), self.distances.item(row))

    def row_of(self, key: object) -> int:
        row = self._packed_row(key)
        if row == NO_ROW and self.keys.objects:
            return self.object_rows.get(hashable(key), NO_ROW)
        return row

    def _packed_row(self, key: object) -> int:
        if self.keys.shape is None:
            return NO_ROW
        try:
            packed = self.keys.shape.pack(key)
        except Misfit:
            return NO_ROW
        low, high = 0, self.keys.words.shape[1]
        for place, word in enumerate(packed):
            words = self.keys.words[place].data
            low = bisect_left(words, word, low, high)
            if low == high or words[low] != word:
                return NO_ROW
            high = bisect_right(words, word, low, high)
        return low

    def fields(self) -> dict[str, Any]:
        sizes = {"choice_bytes": self.choices.itemsize, "distance_bytes": self.distances.itemsize}
        return self.keys.fields() | sizes

    def sections(self) -> file.Sections:
        numbers = {"outcomes": self.outcomes, "choices": self.choices, "distances": self.distances}
        return self.keys.sections() | numbers

    @classmethod
    def read(cls, saved: file.Reader) -> Self:
        keys = KeyList.read(saved)
        with saved.parsing("header"):
            choice, distance = (saved.header[f"{name}_bytes"] for name in ("choice", "distance"))
        outcomes = saved.section("outcomes", "<f8")
        choices = saved.section("choices", f"<u{choice}", len(keys))
        distances = saved.section("distances", f"<u{distance}", len(keys))
        is_outcome = (abs(outcomes) == WIN) | (abs(outcomes) < PAYOFF_LIMIT)
        if not is_outcome.all() or choices.max(initial=0) >= len(outcomes):
            raise saved.damaged("it has an outcome that no game can have")
        if distances.max(initial=0) > len(keys):
            raise saved.damaged("it has a distance that is longer than the game")
        return cls(keys, outcomes, choices, distances)


def _narrow(numbers: NDArray[Any]) -> NDArray[Any]:
    return numbers.astype(np.min_scalar_type(int(numbers.max())))
