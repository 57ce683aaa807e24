"""Functions of two ints that the numeric route must take, or must refuse."""

import copy
import enum
import functools
import itertools
import math
from collections import namedtuple
from typing import NamedTuple

import numba
import numpy as np

from gamesearch import bits

ROW = (3, 1, 4, 1, 5)
ARRAY = np.array(ROW, np.uint8)
LOOKUP = {0: 5, 1: 6}
MIXED = [1, 0.5, None, True, (1, 2), 1 << 70]
NAN_PAIR = (math.nan, 1)
NUMBERS = (0, 1, -1, 2, 3, 5, 62, 64, 2**53 + 1, 2**63 - 1, -(2**63))


class Point(NamedTuple):
    x: int
    y: int = 7

    def moved(self, by=1):
        return self._replace(x=self.x + by)


class OwnOrder(NamedTuple):
    x: int
    y: int

    def __lt__(self, other):
        return self.y < other.y


class OwnNew(namedtuple("OwnNew", "x y")):
    __slots__ = ()

    def __new__(cls, x, y):
        return super().__new__(cls, y, x)


class Colour(enum.IntEnum):
    RED = 1


class Base:
    weight = 3

    def scaled(self, number):
        return self.weight * number


class Derived(Base):
    def __call__(self, a, b):
        return super().scaled(a) - b


def winner(a):
    return None if a < 0 else a % 2


def doubled(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return 2 * function(*arguments[::-1])

    return wrapper


def best_of_none(a, b):
    best = -math.inf
    for number in range(a % 4):
        best = max(best, number + b)
    return best, int(best)


def first_seen(a, b):
    first = None
    for cell in bits.set_bits(a):
        if first is None or cell % 3 < first % 3:
            first = cell
    return first


def raises(a, b):
    if a <= 0:
        raise ValueError(f"{a} is not positive")
    return b


def swaps(a, b):
    while b:
        a, b = b, a % b
    return a


def assigns_midway(a, b):
    first = 0
    for _ in range(2):
        a, first, b = -1, (b := b + 3), a
    return a, first, b


@numba.njit
def wrapping(a, b):
    return a * b, np.uint8(a), a / 2 if b else None


@numba.njit
def picked(array, index):
    if index > 4:
        raise IndexError
    return array[index % 5] + np.arange(3).sum()


@numba.njit
def factorial(number):
    return 1 if number < 2 else number * factorial(number - 1)


@numba.njit
def overwrites(array, index):
    array[0] = index


def unbound(a, b):
    if a > 0:
        x = b
    return x


def loop_never_ran(a, b):
    for i in range(a):  # noqa: B007
        pass
    return i


def deleted(a, b):
    del a
    return a  # noqa: F821


def half_points(a, b):
    scores = [0, 0]
    scores[0] += a / 2
    return scores[0]


def used_up(a, b):
    cells = bits.set_bits(a)
    return sum(cells) + sum(cells)


def both_sums(cells):
    return sum(cells) + sum(cells)


def catches(a, b):
    try:
        return a // b
    except ZeroDivisionError:
        return 0


def recurses(a, b):
    return recurses(a - 1, b) if a else b


def grows(a, b):
    path = ()
    for step in range(a):
        path += (step,)
    return len(path)


def extends_a_constant(a, b):
    items = MIXED
    items += (a,)


TAKEN = {
    "a large product": lambda a, b: (1 << a) * b > 100,
    "a wrapped sum": lambda a, b: bits.wrap(a + b),
    "a masked product": lambda a, b: a * b * 0x9E3779B97F4A7C15 & 0xFFFF,
    "pow": lambda a, b: pow(a, b),
    "a discount": lambda a, b: 0.99**a,
    "an inverted bool": lambda a, b: ~(a > 0),
    "a shifted bool": lambda a, b: ((a > 0) << b) & 0xFFFF,
    "division": lambda a, b: (divmod(a, b), a / b),
    "an int against a float": lambda a, b: a == float(a),
    "None compared": lambda a, b: (winner(a) == 1, winner(a) in (0, 1), not winner(a)),
    "None as an index": lambda a, b: ROW[winner(a)],
    "a mixed table": lambda a, b: MIXED[a],
    "a NaN in a tuple": lambda a, b: (NAN_PAIR[a], b) == NAN_PAIR,
    "an int or a float": lambda a, b: -max(a, 0.0) * 0,
    "a long range": lambda a, b: len(range(a, b)),
    "a NamedTuple": lambda a, b: (Point(a).moved(by=b), Point(y=a, x=b) < (1, 2)),
    "super": Derived(),
    "a partial": functools.partial(lambda a, b, *, c: a - b * c, c=2),
    "a decorator": doubled(lambda a, b: a - b),
    "njit": lambda a, b: wrapping(a, b),
    "njit with an array": lambda a, b: picked(ARRAY, a),
    "njit that recurses": lambda a, b: factorial(a % 30),
    **{each.__name__: each for each in (best_of_none, first_seen, raises, swaps, assigns_midway)},
}
REFUSED = {
    "round to digits": lambda a, b: round(a * 0.05, 1),
    "a dict": lambda a, b: LOOKUP.get(a / 2, -1),
    "a set": lambda a, b: a in {1, 2},
    "a string": lambda a, b: "ab"[a],
    "an enum": lambda a, b: a == Colour.RED,
    "an array": lambda a, b: int(ARRAY[a]),
    "a NumPy number": lambda a, b: np.uint8(3) + a,
    "a list against a tuple": lambda a, b: (a, b) == MIXED,
    "a copy": lambda a, b: copy.deepcopy((a, b)),
    "a slice that varies": lambda a, b: len(ROW[:a]),
    "itertools": lambda a, b: sum(itertools.chain(ROW, ROW)),
    "a generator expression": lambda a, b: sum(x for x in ROW if x > a),
    "a sum of floats": lambda a, b: sum((a / 3, 0.1)),
    "identity": lambda a, b: a is b,
    "an order of its own": lambda a, b: min(OwnOrder(a, b), OwnOrder(b, a)).x,
    "a constructor of its own": lambda a, b: OwnNew(a, b).x,
    "an iterator as an argument": lambda a, b: both_sums(bits.set_bits(a)),
    "njit that changes an array": lambda a, b: overwrites(ARRAY, a),
    **{each.__name__: each for each in (unbound, loop_never_ran, deleted, half_points, used_up)},
    **{each.__name__: each for each in (catches, recurses, grows, extends_a_constant)},
}
