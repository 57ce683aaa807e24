"""The public `Table`."""

import math
from functools import partial
from numbers import Real
from typing import Any
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from gamesearch._portable.primitives import Words
from gamesearch._portable.rules import Rules
from gamesearch._portable.shape import Misfit, Shape, shape_of
from gamesearch.errors import OptionError
from gamesearch.table.keys import SERIALS, KeyNumbers
from gamesearch.table.owner import Owner
from gamesearch.table.slots import WAYS, Slots, allocate, bucket_words
from gamesearch.table.tag import AGES

MEGABYTE = 1 << 20
DEFAULT_MEGABYTES = 64
_MOST_BUCKETS = 1 << 31
# A search's own table starts this small and steps up as it fills, so an easy call stays cheap.
_GROWTH_STEPS = (1 / 64, 1.0, DEFAULT_MEGABYTES)
# Keys that are Python objects take far more room than the entries that they lead to.
_SHARE_FOR_OBJECTS = 7 / 8


class Table:
    """A transposition table of bounded size, for one game and one evaluator.

    Pass it as `table=` to keep what one search learns for the next. It stores whole keys, so it
    never mistakes one state for another, and it never changes an answer.
    """

    def __init__(self, megabytes: float = DEFAULT_MEGABYTES) -> None:
        if isinstance(megabytes, bool) or not isinstance(megabytes, Real):
            raise OptionError(f"megabytes must be a number, not {megabytes!r}")
        if not 0 < megabytes < math.inf:
            raise OptionError(f"megabytes must be above 0 and finite, not {megabytes!r}")
        self._megabytes: float = megabytes
        self._larger_sizes: tuple[float, ...] = ()
        self._memory: NDArray[np.int64] | None = None
        self._shape: Shape | None = None
        self._numbers: KeyNumbers | None = None
        self._game: Owner | None = None
        self._evaluator: Owner | None = None
        self._age: int = 0

    @property
    def megabytes(self) -> float:
        """The most memory that the table uses."""
        return self._megabytes

    def __len__(self) -> int:
        """The number of entries."""
        if self._memory is None:
            return 0
        buckets = self._memory.view(np.uint32).reshape(-1, 2 * bucket_words(self._key_width))
        return int(np.count_nonzero(buckets[:, 1 : 1 + WAYS]))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"Table(megabytes={self._megabytes})"

    def clear(self) -> None:
        """Forget every entry, and the game and evaluator."""
        if self._memory is not None:
            self._memory.fill(0)
        if self._numbers:
            self._memory = None
        self._numbers = self._game = self._evaluator = None

    @classmethod
    def _growing(cls) -> "Table":
        table = cls(_GROWTH_STEPS[0])
        table._larger_sizes = _GROWTH_STEPS[1:]
        return table

    @property
    def _key_width(self) -> int:
        return self._shape.width if self._shape else 1

    def _open(
        self, rules: Rules[Any, Any], state: object, compiled_shape: Shape | None, estimating: bool
    ) -> None:
        """Begin a search from `state`. Compiled code can use keys of its own shape only."""
        is_new = self._game is None
        self._game = self._game or Owner("game", rules.game)
        self._game.admit(rules.game)
        if estimating:
            self._evaluator = self._evaluator or Owner("evaluator", rules.evaluate)
            self._evaluator.admit(rules.evaluate)

        shape = compiled_shape or (shape_of(rules.key(state)) if is_new else self._shape)
        if self._memory is None or shape != self._shape or (compiled_shape and self._numbers):
            self._shape, self._numbers = shape, None
            self._allocate()
        self._age = (self._age + 1) % AGES

    def _close(self) -> None:
        for owner in (self._game, self._evaluator):
            if owner:
                owner.search_ended()

    def _allocate(self) -> None:
        share = 1 - _SHARE_FOR_OBJECTS if self._numbers else 1
        room = self._megabytes * MEGABYTE * share / (8 * bucket_words(self._key_width))
        try:
            self._memory = allocate(min(max(1, int(room)), _MOST_BUCKETS), self._key_width)
        except MemoryError:
            raise OptionError(f"megabytes={self._megabytes} is more than is free") from None

    def _attach(self, slots: Slots) -> None:
        """Point a search's view at this table."""
        assert self._memory is not None
        slots.view(self._memory, self._key_width)
        slots.age = self._age
        slots.writes_until_crowded = 2 * slots.buckets if self._larger_sizes else -1
        slots.when_crowded = self._grow
        # A weak reference lets the memory go as soon as the search ends.
        slots.pack = partial(self._pack, ref(slots))

    def _grow(self, slots: Slots) -> None:
        # The few entries so far are cheaper to find again than to move.
        self._megabytes, self._larger_sizes = self._larger_sizes[0], self._larger_sizes[1:]
        if self._numbers:
            self._numbers.budget = self._megabytes * MEGABYTE * _SHARE_FOR_OBJECTS
        self._allocate()
        self._attach(slots)

    def _pack(self, slots: "ref[Slots]", key: object) -> Words:
        if self._shape:
            try:
                words = self._shape.pack(key)
                if words[0] not in SERIALS:
                    return words
            except Misfit:
                pass
        if self._numbers is None:
            self._numbers = KeyNumbers(self._megabytes * MEGABYTE * _SHARE_FOR_OBJECTS)
            self._allocate()
            if view := slots():
                self._attach(view)
        return (self._numbers.number(key),) + (0,) * (self._key_width - 1)
