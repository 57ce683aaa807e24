"""Games written as people write them, with no thought for the compiler."""

import collections
import copy
import enum
import functools
import itertools
import math
import typing
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

import gamesearch as gs
from gamesearch import bits

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
NEIGHBOURS = {0: [1, 2], 1: [3], 2: [3, 4, 5], 3: [6], 4: [6, 7], 5: [7], 6: [8], 7: [8], 8: []}
SCORES = {(8, 0): 1.5, (8, 1): -2}
TOP_ROW = 0xFF00000000000000


def has_won(board, mark):
    return any(all(board[cell] == mark for cell in line) for line in LINES)


class Tuples:
    """Comprehensions, lambdas, and a board that goes through a list."""

    def initial(self):
        return ((0,) * 9, False)

    def to_move(self, state):
        return int(state[1])

    def moves(self, state):
        board, _ = state
        free = [cell for cell, mark in enumerate(board) if not mark]
        return sorted(free, key=lambda cell: abs(cell - 4), reverse=state[1] > 0)

    def play(self, state, move):
        board = list(state[0])
        if board[move] != 0:
            raise ValueError(f"{move} is taken in {state}")
        board[move] = 2 if state[1] else 1
        return tuple(board), not state[1]

    def outcome(self, state):
        for mark, value in ((1, gs.WIN), (2, gs.LOSS)):
            if has_won(state[0], mark):
                return value
        return None if 0 in state[0] else gs.DRAW

    def evaluate(self, state):
        def count(mark):
            return sum(1 for line in LINES if mark in [state[0][cell] for cell in line])

        return (count(1) - count(2)) / 10 + state[0].count(0)


class Arrays:
    """A two-dimensional board, pairs as moves, and bytes as the key."""

    def __init__(self, size=3):
        self.size = size
        self.weights = np.arange(size * size).reshape(size, size) % 4

    def initial(self):
        return np.zeros((self.size, self.size), dtype=np.int8)

    def to_move(self, board):
        return np.count_nonzero(board) % 2

    def moves(self, board):
        for row in range(self.size):
            for column in range(self.size):
                if board[row, column] == 0:
                    yield row, column

    def play(self, board, move):
        after = copy.deepcopy(board)
        after[move] = 1 if self.to_move(board) == 0 else -1
        return after

    def outcome(self, board):
        for index in range(self.size):
            for total in (board[index, :].sum(), board[:, index].sum()):
                if abs(total) == self.size:
                    return gs.WIN if total > 0 else gs.LOSS
        return 0 if board.all() else None

    def key(self, board):
        return board.tobytes()

    def evaluate(self, board):
        return (board * self.weights).sum()


class Player(enum.IntEnum):
    FIRST = 0
    SECOND = 1


class Heaps(NamedTuple):
    sizes: tuple
    player: int = Player.FIRST
    score: float = 0

    @property
    def total(self):
        return sum(self.sizes)

    def after(self, heap, take):
        sizes = bits.replace(self.sizes, heap, self.sizes[heap] - take)
        return self._replace(sizes=sizes, player=1 - self.player)


class Take(NamedTuple):
    heap: int
    stones: int


def gcd(first, second):
    return first if second == 0 else gcd(second, first % second)


@functools.cache
def is_even(number):
    return True if number == 0 else not is_even(number - 1)


@dataclass
class Base:
    most: int = 2
    bonus: float | None = None
    START: ClassVar = (2, 3, 1)

    def initial(self):
        return Heaps(self.START)

    def to_move(self, state):
        return state.player

    def takes(self, heap, size):
        return (Take(heap, stones=stones) for stones in range(1, min(size, self.most) + 1))

    def moves(self, state):
        for heap in reversed(range(len(state.sizes))):
            yield from self.takes(heap, state.sizes[heap])

    def play(self, state, move):
        return state.after(*move)

    def outcome(self, state):
        if state.total == 0:
            return state.score
        return None


@dataclass
class Inherited(Base):
    """Dataclasses, `super`, properties, NamedTuples with methods, defaults and recursion."""

    settings: dict = field(default_factory=lambda: {"scale": 3})

    @property
    def scale(self):
        return self.settings["scale"] * 2

    @staticmethod
    def sign(player, *, flip=False):
        return -1 if (player == Player.SECOND) != flip else 1

    @classmethod
    def points(cls, *numbers):
        return max(numbers) / len(cls.START)

    def play(self, state, move):
        after = super().play(state, move)
        gain = self.points(move.stones, gcd(state.total, self.scale)) + is_even(state.total)
        if self.bonus is not None:
            gain += self.bonus
        return Heaps(after.sizes, after.player, score=state.score + self.sign(state.player) * gain)

    def evaluate(self, state):
        return math.sqrt(state.total) + max((size for size in state.sizes if size > 2), default=0)


class Dictionaries:
    """A map kept in dicts and sets, and moves returned as a tuple or a constant list."""

    def initial(self):
        return (0, 0)

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return NEIGHBOURS[state[0]]

    def play(self, state, move):
        assert move in NEIGHBOURS[state[0]]
        return move, state[1] if move in {2, 7} else 1 - state[1]

    def outcome(self, state):
        return SCORES[state] * 2 if state in SCORES else None

    def evaluate(self, state):
        return SCORES.get(state, 0) + len(NEIGHBOURS) - bin(state[0]).count("1")


class Bitboards:
    """A plain int as the state, with bit 63 in use."""

    def initial(self):
        return bits.wrap(TOP_ROW) & ~bits.bit(58) | 1

    def to_move(self, board):
        return bits.popcount(board) % 2

    def moves(self, board):
        return bits.set_bits(board & bits.wrap(TOP_ROW))

    def play(self, board, cell):
        return board ^ bits.bit(cell) ^ bits.shift_right(bits.shift_left(board, 60 - cell), 62)

    def outcome(self, board):
        if board & bits.wrap(TOP_ROW):
            return None
        return board.bit_count() - board.bit_length() + (board >> 70)

    def evaluate(self, board):
        return bits.highest_bit(board) - bits.lowest_bit(board)


class Side(enum.IntEnum):
    LEFT = -1
    RIGHT = 1


def neighbours(board, cell):
    if board[cell] == 0:
        return []
    return [cell + side.value for side in Side if 0 <= cell + side < 5]


class Idioms:
    """Slices, sets, itertools and sums of floats; moves as a list, a tuple or a range."""

    WEIGHTS = (0.1, 0.7, 1e7, 0.3, -1e7)
    FINE = np.linspace(0.1, 7.3, 150) ** 3
    SEEN: ClassVar = collections.Counter([1, 1, 2])

    def initial(self):
        return (0, 0, 0, 0, 0, 0)

    def to_move(self, state):
        return typing.cast(int, state[-1])

    def moves(self, state):
        if not any(state):
            return range(5)
        if min(state[:5]) > 1:
            return []
        free = []
        for cell in filter(lambda cell: state[cell] < 2, range(5)):
            free += [cell]
        return free[1:] or (free[0],)

    def play(self, state, cell):
        board = state[:cell] + (state[cell] + 1,) + state[cell + 1 : 5]  # noqa: RUF005
        return board + (1 - state[5],)  # noqa: RUF005

    def outcome(self, state):
        if len({state[cell] for cell in range(5)}) == 3 and tuple(state[:2]) != (2, 2):
            return next((cell for cell in range(5) if state[cell] == 2), -1)
        return 0 if min(state[:5]) > 1 else None

    def evaluate(self, state):
        value = sum(weight * mark for weight, mark in zip(self.WEIGHTS, state[:5]))  # noqa: B905
        value += (self.FINE * state[0]).sum() - np.sum(self.FINE[: 20 + state[1]])
        value += sum(state[a] * b for a, b in itertools.product(range(2), repeat=2))
        kept = grown = tuple(list(state))  # noqa: C414
        grown += (1,)
        value += len(kept) * len(grown)
        marks = (mark for mark in list(state))
        return value + sum(marks) + sum(marks) + len(neighbours(state, 0)) + self.SEEN[state[2]]


STYLES = [Tuples(), Arrays(), Inherited(), Dictionaries(), Bitboards(), Idioms()]
