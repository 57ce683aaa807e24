"""A solver's table as the split tree sees it, one state at a time and from Python."""

from math import inf
from typing import Generic, NamedTuple

import numpy as np

from gamesearch.engine.distributed.exchange import Batch, layout_of
from gamesearch.engine.solve.solver import Solver
from gamesearch.game import Move, State
from gamesearch.kernel.banked_score import plus
from gamesearch.kernel.primitives import Words
from gamesearch.table.tags import (
    LOWER,
    NO_MOVE,
    PROVEN,
    TO_THE_END,
    UPPER,
    make_tag,
    move_of,
    work_of,
)
from gamesearch.table.view import TableView

# The work that is recorded for a node of the split tree. Its entry outlasts most others, and the
# longer the nearer it is to the root, as a long run leaves many deep ones that no longer matter.
_ROOT_WORK, _LEAST_SPLIT_WORK = 31, 24
_PLIES_PER_HALVING = 2
_MOST_FROM_A_BATCH = 64


class Known(NamedTuple):
    """What a table says of a state."""

    low: float = -inf
    high: float = inf
    move: int = NO_MOVE
    """The index of the best of its candidates."""
    nodes: int = 0
    """About how many the bound took to find."""

    @property
    def is_large(self) -> bool:
        """Whether the table is likely to know more of the states below it."""
        return self.nodes >= 1 << _LEAST_SPLIT_WORK


class TableAccess(Generic[State, Move]):
    """Reads and writes proven bounds. Without a table it knows nothing."""

    def __init__(self, solver: Solver[State, Move]) -> None:
        self._rules, self._buckets, self._view = solver.rules, solver.buckets, TableView()

    def read(self, state: State) -> Known:
        if not self._buckets:
            return Known()
        key, banked = self._key_and_score(state)
        value, tag = self._view.probe_deepest(key)
        if not tag & PROVEN:
            return Known()
        value = plus(value, banked)
        low, high = value if tag & LOWER else -inf, value if tag & UPPER else inf
        return Known(low, high, move_of(tag), 1 << work_of(tag))

    def key(self, state: State) -> Words:
        return self._key_and_score(state)[0] if self._buckets else ()

    def write(self, state: State, low: float, high: float, goal: float, ply: int) -> None:
        """An entry has room for one bound, so it gets the one that answers the test for `goal`.

        If neither does, the entry tells a later run to look for what is known below the state.
        """
        if self._buckets:
            key, banked = self._key_and_score(state)
            is_lower = abs(low) < abs(high) if low < goal <= high else low >= goal
            value = low if is_lower else high
            flags = PROVEN | LOWER * (value == low) | UPPER * (value == high)
            nodes = 1 << max(_ROOT_WORK - ply // _PLIES_PER_HALVING, _LEAST_SPLIT_WORK)
            self._view.store(key, plus(value, -banked), make_tag(flags, TO_THE_END, NO_MOVE, nodes))

    def take(self, batch: Batch) -> None:
        """Keep the costliest of a worker's entries."""
        if self._buckets and batch.layout == layout_of(self._buckets):
            self._buckets.attach(self._view)
            cells = batch.cells[:_MOST_FROM_A_BATCH]
            values, tags = cells.view(np.float64)[:, -1], batch.tags[:_MOST_FROM_A_BATCH]
            for key, value, tag in zip(
                cells[:, :-1].tolist(), values.tolist(), tags.tolist(), strict=True
            ):
                self._view.store(tuple(key), value, tag)

    def _key_and_score(self, state: State) -> tuple[Words, float]:
        assert self._buckets
        self._buckets.attach(self._view)  # Its memory may have been replaced.
        rules, banked = self._rules, 0.0
        if rules.has_banked_score:
            state, banked = rules.without_score(state), float(rules.banked_score(state))
        return self._view.pack(rules.key(state)), banked
