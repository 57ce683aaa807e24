"""The states that `tabulate` has found, numbered by key, and the moves that lead to each."""

from itertools import islice
from math import inf
from typing import Any

import numpy as np

from gamesearch.algorithms.tabulate.answers import Answers
from gamesearch.algorithms.tabulate.roots import Roots
from gamesearch.errors import LimitError
from gamesearch.game import Move, State
from gamesearch.kernel.keys import KeyNumbers, are_serials, packed, width_of
from gamesearch.kernel.primitives import (
    Words,
    as_float,
    hash_words,
    holds_words,
    pack_key,
    write_words,
)
from gamesearch.kernel.record import Floats, Ints, States, Tags, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import Shape
from gamesearch.runtime.buffers import lengthened, zeros
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.limits import Limits
from gamesearch.score import as_outcome
from gamesearch.storage.key_list import KeyList

MAXIMISER, MINIMISER, NOBODY = range(3)

_FIRST_CAPACITY = 256
_MOST_EDGES = 1 << 32


class StateGraph(Counters):
    """A state is a number, which indexes the buffers. Of the state itself only the key is kept."""

    size: int
    capacity: int
    most: int
    keys: Ints
    hashes: Tags
    index: Tags
    """A hash table with linear probing, at most half full: a state's number plus one, or 0."""

    root: States
    """Room for the one root in hand."""
    has_root: bool

    pending: States
    """A stack of the states whose moves have not been tried yet."""
    pending_numbers: Tags
    pending_marks: Ints
    """For each, the `game.mark()` from just after it was made."""
    pending_size: int
    pending_capacity: int

    # The moves into a state are a linked list of edges. Edge 0 ends every list.
    first_edge: Tags
    next_edge: Tags
    source: Tags
    edges: int
    edge_capacity: int

    values: Floats
    """The outcome that best play leads to; 0 until another is proven."""
    mover: Tags
    escapes: Tags
    """How many of the state's moves are not yet known to favour the mover's opponent."""
    distances: Tags

    endings: Tags
    """The finished games that are not drawn, the largest outcome in size first."""
    queue: Tags
    done: int
    """How many states the present stage has dealt with."""

    def __init__(
        self,
        rules: Rules[Any, Any],
        limits: Limits,
        shape: Shape | None,
        most: int,
        roots: Roots[Any],
    ) -> None:
        super().__init__(rules, limits)
        self.shape, self.width, self.most = shape, width_of(shape), most
        self._numbers = KeyNumbers(budget=inf)
        self.size = self.pending_size = self.done = 0
        self._roots = roots.each(lambda: self.size, rules.key)
        self.edges = 1
        self.capacity = self.pending_capacity = self.edge_capacity = capacity = _FIRST_CAPACITY
        self.keys, self.values = zeros("q", capacity * self.width), zeros("d", capacity)
        self.index, self.pending = zeros("I", 2 * capacity), self.state_buffer(capacity)
        self.pending_marks = zeros("q", capacity)
        self.hashes, self.first_edge, self.mover, self.escapes = _tags(4, capacity)
        self.pending_numbers, self.next_edge, self.source = _tags(3, capacity)
        self.distances, self.endings, self.queue = _tags(3, 1)

    def number(self, game: Rules[State, Move], state: State) -> int:
        """The state's number. A state that is new, and not finished, joins the pending ones.

        No other searcher asks for the key of a finished state, so a game's `key` may well neglect
        them. They are told apart by their outcomes too.
        """
        outcome = game.outcome(state)
        is_over, value = False, 0.0
        if outcome is not None:
            is_over, value = True, as_outcome(as_float(outcome)) + 0.0  # Never -0.0.
        key = pack_key(self, game.key(state))
        hashed = hash_words(key)
        place = self.home(hashed)
        while self.index[place]:
            number: int = self.index[place] - 1
            if (
                holds_words(self.keys, number * len(key), key)
                and (self.mover[number] == NOBODY) == is_over
                and (not is_over or self.values[number] == value)
            ):
                return number
            place = (place + 1) & (2 * self.capacity - 1)

        self.count_node()
        if self.size == self.most:
            self.too_many_states()
        number = self.size
        self.size += 1
        write_words(self.keys, number * len(key), key)
        self.hashes[number], self.index[place] = hashed, number + 1
        if self.size == self.capacity:
            self.grow()
            self.fill_index()
        if is_over:
            self.mover[number], self.values[number] = NOBODY, self.final_value(state, value, 0)
            self.done += 1
        else:
            self.add_pending(state, number, game.mark())
        return number

    def add_pending(self, state: State, number: int, mark: int) -> None:
        if self.pending_size == self.pending_capacity:
            self.grow_pending()
        self.pending[self.pending_size] = state
        self.pending_numbers[self.pending_size] = number
        self.pending_marks[self.pending_size] = mark
        self.pending_size += 1

    def home(self, hashed: int) -> int:
        return hashed * self.capacity >> 31

    def fill_index(self) -> None:
        for number in range(self.size):
            self.keep_polling()
            place = self.home(self.hashes[number])
            while self.index[place]:
                place = (place + 1) & (2 * self.capacity - 1)
            self.index[place] = number + 1

    def keep_polling(self) -> None:
        """Keep `stop` and `progress` alive in work that visits no new node."""
        self.check_at -= 1
        if self.nodes >= self.check_at:
            self.check_limits()

    def link(self, source: int, target: int) -> None:
        if self.edges == self.edge_capacity:
            self.grow_edges()
        self.source[self.edges], self.next_edge[self.edges] = source, self.first_edge[target]
        self.first_edge[target] = self.edges
        self.edges += 1
        self.escapes[source] += 1

    def pack(self, key: object) -> Words:
        if words := packed(self.shape, key):
            return words
        return (self._numbers.number(key),) + (0,) * (self.width - 1)

    def numbering(self) -> KeyNumbers:
        return self._numbers

    def list_endings(self) -> int:
        """Drop what only finding states needs, and list the endings. Return how many there are."""
        self.index, self.hashes, self.pending_numbers = _tags(3, 1)
        self.pending, self.pending_marks = self.state_buffer(1), zeros("q", 1)
        values = np.asarray(self.values)[: self.size]
        endings = np.flatnonzero(values)
        self.endings, self.distances, self.queue = _tags(3, self.size)
        order = np.argsort(-abs(values[endings]), kind="stable")
        np.asarray(self.endings)[: len(endings)] = endings[order]
        self.done = 0
        return len(endings)

    def answers(self) -> Answers:
        """The values and distances in the order of their keys. This empties the graph."""
        self.first_edge, self.next_edge, self.source = _tags(3, 1)
        self.escapes, self.endings, self.queue = _tags(3, 1)
        words = np.asarray(self.keys)[: self.size * self.width].reshape(-1, self.width).T
        # Where a key is shared, the state that is not finished sorts first, and only it is kept.
        order = np.lexsort((np.asarray(self.mover)[: self.size], *words[::-1]))
        is_first = np.zeros(self.size, bool)
        is_first[0] = True
        for row in words:
            row = row[order]
            is_first[1:] |= row[1:] != row[:-1]
        order = order[is_first]
        numbered = self._numbers.keys_by_number()
        is_object = are_serials(words[0, order]) if numbered else np.zeros(len(order), bool)
        objects = [numbered[serial] for serial in words[0, order[is_object]].tolist()]
        packed_keys = np.ascontiguousarray(words[:, order[~is_object]])
        if objects:
            order = np.concatenate((order[~is_object], order[is_object]))
        return Answers.of(
            KeyList(self.shape, packed_keys, objects),
            np.asarray(self.values)[order],
            np.asarray(self.distances)[order],
            np.asarray(self.mover)[order] == NOBODY,
        )

    @in_python
    def take_root(self) -> None:
        self.has_root = False
        for root in islice(self._roots, 1):
            self.root = self.state_buffer(1)  # How states become words is known only during a run.
            self.root[0], self.has_root = root, True

    @in_python
    def grow(self) -> None:
        self.capacity *= 2
        self.index = zeros("I", 2 * self.capacity)
        self.keys = lengthened(self.keys, self.capacity * self.width)
        for name in ("hashes", "first_edge", "values", "mover", "escapes"):
            setattr(self, name, lengthened(getattr(self, name), self.capacity))

    @in_python
    def grow_pending(self) -> None:
        self.pending_capacity *= 2
        self.pending *= 2
        self.pending_numbers = lengthened(self.pending_numbers, self.pending_capacity)
        self.pending_marks = lengthened(self.pending_marks, self.pending_capacity)

    @in_python
    def grow_edges(self) -> None:
        if self.edge_capacity == _MOST_EDGES:
            raise LimitError(f"`tabulate` cannot hold more than {_MOST_EDGES - 1:,} moves")
        self.edge_capacity *= 2
        self.source = lengthened(self.source, self.edge_capacity)
        self.next_edge = lengthened(self.next_edge, self.edge_capacity)

    @in_python
    def too_many_states(self) -> None:
        raise LimitError(
            f"The game has more than {self.most:,} states. Raise `max_states` if there is memory "
            "for them, fold equal states with `key`, or use `search` or `mcts`."
        )


def _tags(count: int, length: int) -> list[Tags]:
    return [zeros("I", length) for _ in range(count)]
