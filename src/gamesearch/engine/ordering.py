"""Move ordering: a stack that holds the moves of every node on the path, and what ranks them."""

from typing import Any

from gamesearch.game import Move
from gamesearch.kernel.primitives import hash_words, sort_places
from gamesearch.kernel.record import Floats, Ints, Moves, Record, in_python, ints
from gamesearch.kernel.shape import Misfit, shape_of
from gamesearch.score import MAX_PLY

_FIRST_CAPACITY = 128
_MOST_KEPT_CAPACITY = 512
_HISTORY_SIZE = 2048
_HISTORY_MASK = _HISTORY_SIZE - 1
_NO_SCORES = ints(2 * _HISTORY_SIZE)
_KILLER = 1 << 60
_MOST_MOVE_NUMBERS = 1 << 16


class MoveStack(Record):
    """A node notes `top`, pushes its moves, takes them in turn, and then puts `top` back."""

    top: int
    capacity: int
    moves: Moves
    indexes: Ints
    """Where each move stands in the game's own list."""
    priorities: Floats
    merits: Ints
    """Killer and history scores, which decide between equal priorities."""
    order: Ints
    """The places of the moves in the other buffers, best first. Only this buffer is sorted."""

    def __init__(self) -> None:
        self.top, self.capacity = 0, _FIRST_CAPACITY
        self.moves = self.move_buffer(self.capacity)
        self.priorities = self.float_buffer(self.capacity)
        self.indexes, self.merits, self.order = map(self.int_buffer, [self.capacity] * 3)

    def push(self, move: Move, index: int, priority: float, merit: int) -> int:
        place = self.top
        if place == self.capacity:
            self.grow()
        self.top = place + 1
        self.moves[place] = move
        self.indexes[place] = index
        self.priorities[place] = priority
        self.merits[place] = merit
        self.order[place] = place
        return place

    def enqueue(self, place: int) -> None:
        """Give the move at `place` a turn after all the others."""
        if self.top == self.capacity:
            self.grow()
        self.order[self.top] = place
        self.top += 1

    def take(self, first: int, turn: int) -> int:
        """The place of the move to try at `turn`, which counts up from `first`.

        The best move often ends the node, so the others are sorted only if they are needed.
        """
        if turn == first:
            best = self.best_place(first)
            self.order[first], self.order[best] = best, first
        elif turn == first + 1:
            sort_places(self.order, turn, self.top, self.priorities, self.merits)
        chosen: int = self.order[turn]
        return chosen

    def best_place(self, first: int) -> int:
        priorities, merits = self.priorities, self.merits
        best, priority, merit = first, priorities[first], merits[first]
        for place in range(first + 1, self.top):
            if (
                merits[place] > merit
                if priorities[place] == priority
                else priorities[place] > priority
            ):
                best, priority, merit = place, priorities[place], merits[place]
        return best

    def is_large(self) -> bool:
        return self.capacity > _MOST_KEPT_CAPACITY

    @in_python
    def grow(self) -> None:
        self.moves *= 2
        self.indexes *= 2
        self.priorities *= 2
        self.merits *= 2
        self.order *= 2
        self.capacity *= 2


class History(Record):
    """The killer and history heuristics. A move is known by its number from `number_move`.

    The killers are the last two moves that caused a cutoff at each ply. The history is a running
    score of each move's cutoffs at all plies.
    """

    killers: Ints
    scores: Ints
    uses_killers: bool
    uses_scores: bool

    def __init__(self) -> None:
        self.killers = self.int_buffer(2 * (MAX_PLY + 1))
        self.scores = self.int_buffer(2 * _HISTORY_SIZE)
        self.numbers: dict[Any, int] = {}

    def forget(self, cutoffs: int, plies: int) -> None:
        """Clear what a search has left. If it had no cutoffs, there is next to nothing."""
        if cutoffs:
            self.killers[: 2 * plies] = _NO_SCORES[: 2 * plies]
            self.scores[:] = _NO_SCORES
        self.numbers.clear()

    def merit(self, number: int, ply: int, maximising: bool) -> int:
        killers, at, killer = self.killers, 2 * ply, number + 1
        if killers[at] == killer:
            return 2 * _KILLER
        if killers[at + 1] == killer:
            return _KILLER
        score: int = self.scores[2 * (number & _HISTORY_MASK) + maximising]
        return score

    def score(self, number: int, maximising: bool) -> int:
        score: int = self.scores[2 * (number & _HISTORY_MASK) + maximising]
        return score

    def reward(self, number: int, ply: int, maximising: bool, weight: int) -> None:
        if self.uses_killers and self.killers[2 * ply] != number + 1:
            self.killers[2 * ply + 1] = self.killers[2 * ply]
            self.killers[2 * ply] = number + 1
        self.add(number, maximising, weight)

    def add(self, number: int, maximising: bool, weight: int) -> None:
        if self.uses_scores:
            self.scores[2 * (number & _HISTORY_MASK) + maximising] += weight

    def number_new_move(self, move: Any) -> int:
        """Number a new move: by compiled code's hash, or serially if it is not made of numbers."""
        if len(self.numbers) == _MOST_MOVE_NUMBERS:
            self.numbers.clear()
        shape = shape_of(move)
        try:
            number = hash_words(shape.pack(move)) if shape else len(self.numbers)
        except Misfit:
            number = len(self.numbers)
        self.numbers[move] = number
        return number
