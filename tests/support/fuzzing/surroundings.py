"""The modules, classes, functions and constants that the programs may use."""

import bisect
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from collections import Counter, OrderedDict, defaultdict, deque
from typing import NamedTuple

MODULES = (bisect, copy, dataclasses, functools, heapq, itertools, math, operator)
COLLECTIONS = (Counter, OrderedDict, defaultdict, deque)

ROW = [3, -1, 2**62, 0, 3]
STEPS = ((0, 1), (1, 0), (-1, -1))
WORTH = {"x": 1, "o": -1, "a longer name": 9, (0, 1): 2, 3: 4}
CORNERS = frozenset({0, 8, 16, 2, 64})
TEMPLATE = "<%s|%r>"


class Colour(enum.Enum):
    RED = 1
    BLACK = -1
    NONE = 0

    @property
    def other(self):
        return Colour(-self.value)


class Rank(enum.IntEnum):
    EMPTY = 0
    PAWN = 1
    KING = 2


class Right(enum.Flag):
    SHORT = 1
    LONG = 2
    PASS = 4


class Mark(enum.StrEnum):
    X = "x"
    DRAW = "nobody wins"


class Point(NamedTuple):
    x: int
    y: int = 4

    def moved(self, by):
        return Point(self.x + by, self.y - by)


@dataclasses.dataclass(frozen=True, order=True)
class Move:
    start: int
    end: int = 0


@dataclasses.dataclass
class Board:
    cells: list
    turn: int = 0
    seen: set = dataclasses.field(default_factory=set)

    def __len__(self):
        return len(self.cells)

    def __getitem__(self, place):
        return self.cells[place]

    def __setitem__(self, place, item):
        self.cells[place] = item

    def play(self, item):
        self.cells.append(item)
        self.seen.add(item)
        self.turn ^= 1
        return self.turn


class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        if not isinstance(other, Vector):
            return NotImplemented
        return Vector(self.x + other.x, self.y + other.y)

    def __rmul__(self, factor):
        return Vector(+factor * +self.x, +factor * +self.y)

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __eq__(self, other):
        return isinstance(other, Vector) and (self.x, self.y) == (other.x, other.y)

    def __hash__(self):
        return hash((self.x, self.y))

    def __lt__(self, other):
        # Not a strict order, so a sort shows just which comparisons it makes.
        return self.x <= other.x

    def __bool__(self):
        return bool(self.x or self.y)

    def __iter__(self):
        yield self.x
        yield self.y

    def __repr__(self):
        return f"Vector({self.x}, {self.y})"


class Piece:
    worth = 1

    def __init__(self, place):
        self._place, self.moves = place, 0

    @property
    def place(self):
        return self._place

    @place.setter
    def place(self, place):
        self._place = place
        self.moves += 1

    def reach(self, far=1):
        return [self.place + far]

    @classmethod
    def at_home(cls):
        return cls(cls.worth)

    def __call__(self, step):
        return self.place - step

    def __repr__(self):
        return f"{type(self).__name__}@{self.place}"


class King(Piece):
    worth = 100

    def reach(self, far=2):
        return [*super().reach(far), self.place - far]


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left <= 0:
            raise StopIteration
        self.left -= 1
        return self.left


class IllegalError(ValueError):
    pass


def mix(first, second=2, *more, scale=1, **named):
    return first - second + len(more) + scale + sum(named.values())


def checked(number):
    if number % 3 == 0:
        raise IllegalError(number)
    return number


def noted(log, item):
    """It shows when, and how often, an expression is evaluated."""
    log.append(item)
    return item


def leaves(tree):
    if isinstance(tree, list | tuple):
        for branch in tree:
            yield from leaves(branch)
    else:
        yield tree


@functools.cache
def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)
