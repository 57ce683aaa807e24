"""The public `Table`."""

import math
import os
from contextlib import suppress
from functools import partial
from numbers import Real
from typing import Any, Self
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from gamesearch._portable.keys import KeyNumbers, packed, width_of
from gamesearch._portable.primitives import Words
from gamesearch._portable.rules import Evaluator, Rules
from gamesearch._portable.shape import Shape, shape_of
from gamesearch.errors import FormatError, OptionError
from gamesearch.game import Game, State
from gamesearch.score import tidy
from gamesearch.table import file
from gamesearch.table.entries import Entries
from gamesearch.table.identity import SavedEvaluator, describe, recognise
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


def check_megabytes(megabytes: object) -> None:
    if isinstance(megabytes, bool) or not isinstance(megabytes, Real):
        raise OptionError(f"megabytes must be a number, not {megabytes!r}")
    if not megabytes < math.inf or megabytes <= 0:
        raise OptionError(f"megabytes must be above 0 and finite, not {megabytes!r}")


class Table:
    """A transposition table of bounded size, for one game and one evaluator.

    Pass it as `table=` to keep what one search learns for the next. It stores whole keys, so it
    never mistakes one state for another, and it never changes an answer.
    """

    _searches = 1
    """How many have used its present entries, if it has any."""

    def __init__(self, megabytes: float = DEFAULT_MEGABYTES) -> None:
        check_megabytes(megabytes)
        self._megabytes: float = megabytes
        self._larger_sizes: tuple[float, ...] = ()
        self._is_private = False
        self._memory: NDArray[np.int64] | None = None
        self._shape: Shape | None = None
        self._numbers: KeyNumbers | None = None
        self._game: Owner | None = None
        self._evaluator: Owner | None = None
        self._saved_evaluator: SavedEvaluator | None = None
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
        self._numbers = self._game = self._evaluator = self._saved_evaluator = None

    def save(self, path: file.Path) -> None:
        """Write the entries to a file. If that fails, an older file at `path` stays as it was."""
        memory = self._memory if self._game and self._memory is not None else None
        if memory is None:
            memory = allocate(1, self._key_width)
        entries = Entries.gather(memory, self._shape, self._numbers)
        fields = {"megabytes": float(self._megabytes), **self._owners(), **entries.keys.fields()}
        file.write(path, "table", fields, entries.sections())

    @classmethod
    def load(
        cls,
        path: file.Path,
        game: Game[State, Any],
        *,
        evaluate: Evaluator[State] | None = None,
        megabytes: float | None = None,
    ) -> Self:
        """The table in a file, at the size it had unless `megabytes` is given.

        A file that is damaged, or was made for another game, raises `FormatError`. So does one
        made with another evaluator than `evaluate`, or than the game's own if it was made with
        that. Otherwise the evaluator is checked by the first search that would use the estimates.
        """
        if evaluate is not None and not callable(evaluate):
            raise OptionError(f"evaluate must be a function, not {evaluate!r}")
        with file.read(path, "table") as saved:
            table = cls(_saved_size(saved) if megabytes is None else megabytes)
            if saved.header.get("game", {}) is None:  # It was saved before any search.
                Entries.read(saved)
                return table
            sample = recognise(saved, game)
            table._saved_evaluator = SavedEvaluator.read(saved, sample, evaluate)
            entries = Entries.read(saved)
        same_hints = not table._saved_evaluator or saved.header.get("hints") == sample.of_hints()
        table._game, table._shape = Owner("game", game), entries.keys.shape
        if entries.keys.objects or not table._shape:
            table._start_numbering()
        entries.scatter(table._allocate(), table._numbers, same_hints)
        return table

    def _owners(self) -> dict[str, Any]:
        """What a file says of the game and the evaluator."""
        if self._game is None:
            return {"game": None, "evaluator": None, "hints": None}
        game, sample = describe(self._game)
        evaluator = self._saved_evaluator
        try:
            if self._evaluator:
                evaluator = SavedEvaluator.of(self._evaluator, sample)
            hints = sample.of_hints() if evaluator else None
        finally:
            self._close()
        return {
            "game": game,
            "evaluator": evaluator.fields() if evaluator else None,
            "hints": hints,
        }

    @classmethod
    def _growing(cls) -> "Table":
        """A search's own table. No other game can reach it, so it has no owner to check."""
        table = cls(_GROWTH_STEPS[0])
        table._is_private = True
        table._larger_sizes = _GROWTH_STEPS[1:]
        return table

    @property
    def _key_width(self) -> int:
        return width_of(self._shape)

    def _open(
        self, rules: Rules[Any, Any], state: object, compiled_shape: Shape | None, estimating: bool
    ) -> None:
        """Begin a search from `state`. Compiled code can use keys of its own shape only."""
        is_new = self._memory is None if self._is_private else self._game is None
        shape = compiled_shape or (shape_of(rules.key(state)) if is_new else self._shape)
        if not self._is_private:
            self._admit_game(rules.game)
            if estimating:
                self._admit_evaluator(rules.evaluate)

        if self._memory is None or shape != self._shape:
            self._shape, self._numbers = shape, None
            if shape is None:
                self._start_numbering()
            self._allocate()
        self._age = (self._age + 1) % AGES
        self._searches = 1 if is_new else self._searches + 1

    def _take_back(self, has_written: bool) -> None:
        """Undo a search that is to start again, as far as can be, so that its counts repeat."""
        self._age = (self._age - 1) % AGES
        self._searches -= 1
        if self._searches == 0:
            if has_written:
                self.clear()
            self._game = None

    def _admit_game(self, game: object) -> None:
        if self._game:
            self._game.admit(game)
        else:
            self._game = Owner("game", game)

    def _admit_evaluator(self, evaluate: Evaluator[Any]) -> None:
        if self._evaluator:
            self._evaluator.admit(evaluate)
            return
        if self._saved_evaluator:
            try:
                self._saved_evaluator.require(evaluate)
            finally:
                self._close()
        self._evaluator, self._saved_evaluator = Owner("evaluator", evaluate), None

    def _close(self) -> None:
        for owner in (self._game, self._evaluator):
            if owner:
                owner.search_ended()

    def _start_numbering(self) -> KeyNumbers:
        # Keys take their room as they come, so those of a growing table need not wait for it.
        megabytes = max((self._megabytes, *self._larger_sizes))
        self._numbers = KeyNumbers(megabytes * MEGABYTE * _SHARE_FOR_OBJECTS)
        return self._numbers

    def _allocate(self) -> NDArray[np.int64]:
        share = 1 - _SHARE_FOR_OBJECTS if self._numbers else 1
        room = self._megabytes * MEGABYTE * share / (8 * bucket_words(self._key_width))
        self._memory = None
        try:
            self._memory = allocate(int(min(max(1, room), _MOST_BUCKETS)), self._key_width)
        except MemoryError:
            raise OptionError(f"megabytes={self._megabytes} is more than is free") from None
        return self._memory

    def _attach(self, slots: Slots) -> None:
        """Point a search's view at this table."""
        assert self._memory is not None
        slots.view(self._memory, self._key_width)
        slots.age = self._age
        slots.writes_until_crowded = 2 * slots.buckets if self._larger_sizes else -1
        slots.when_crowded = self._grow
        # A weak reference lets the memory go as soon as the search ends.
        slots.pack = partial(self._pack, ref(slots))
        slots.shape, slots.numbering = self._shape, partial(self._numbering, ref(slots))

    def _grow(self, slots: Slots) -> None:
        # The few entries so far are cheaper to find again than to move.
        self._megabytes, self._larger_sizes = self._larger_sizes[0], self._larger_sizes[1:]
        self._allocate()
        self._attach(slots)

    def _pack(self, slots: "ref[Slots]", key: object) -> Words:
        if words := packed(self._shape, key):
            return words
        return (self._numbering(slots).number(key),) + (0,) * (self._key_width - 1)

    def _numbering(self, slots: "ref[Slots]") -> KeyNumbers:
        numbers = self._numbers
        if numbers is None:
            numbers = self._start_numbering()
            self._allocate()
            if view := slots():
                self._attach(view)
        return numbers


def _saved_size(saved: file.Reader) -> float:
    with saved.parsing("size"):
        megabytes = float(saved.header["megabytes"])
        check_megabytes(megabytes)
    most = float(_MOST_BUCKETS * 8 * bucket_words(1))
    with suppress(AttributeError, ValueError, OSError):  # Not every system will say.
        most = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if megabytes * MEGABYTE > most:
        raise FormatError(
            f"{saved.name} claims a size of {megabytes:.6g} megabytes, more than this machine "
            "has. To load it into a smaller table, pass `megabytes`."
        )
    return tidy(megabytes)
