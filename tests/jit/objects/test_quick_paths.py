"""Idioms that have a quick path of their own, at the edges of that path."""

import enum
import functools
import operator
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from tests.support.cases import Cases, hidden, name_of

cases = Cases()


class Colour(enum.Enum):
    RED, BLUE = 1, 2


class Side(enum.IntEnum):
    LEFT, RIGHT = 0, 1


class Point(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True)
class Pawn:
    side: Side


class Agreeable:
    def __eq__(self, other):
        return "yes" if other is None or other is Colour.RED else NotImplemented


class Contrary:
    def __ne__(self, other):
        return False


VALUES = [
    *(None, True, 1, 0, 1.0, "a", "a long string", (1,), [1], [1, 2], {"a": 1}, {"a": 1.0}, {1}),
    *(Colour.RED, Colour.BLUE, Side.LEFT, Side.RIGHT, Point(1, 2), (1, 2), Pawn(Side.LEFT)),
    *(Pawn(0), Agreeable(), Agreeable(), Contrary(), frozenset({1}), range(1), b"a", 2**70),
]


@cases.compiles
def equality_of_every_pair(n):
    return [(1 if a == b else 0) + (2 if a != b else 0) for a in VALUES for b in VALUES]


@cases.compiles
def equality_with_a_member(n):
    return [(1 if each == Colour.RED else 0, 1 if Colour.RED != each else 0) for each in VALUES]  # noqa: SIM300


@cases.compiles
def named_tuples_and_members_as_keys(n):
    table = {Point(n, -1): 1, Colour.RED: 2, Side.RIGHT: 3}
    found = [table.get(key) for key in ((n, -1), Point(n, -1), Point(n, -2), Colour.RED, 1)]
    return found, hash(Point(n, 2)), [hash(Colour.BLUE) for _ in range(2)], hash((n, -1))


@cases.compiles
def records(n):
    record = {"x": n, "y": [n], 3: None, -1: "z"}
    record["w"] = record["x"] + 1
    del record["y"]
    other = {"w": n + 1, -1: "z", 3: None, "x": n}
    repeated = {1: n, True: 2}  # noqa: F601
    return record, record[hidden(-1)], record == other, repeated, record["y" if n else "w"]


@cases.compiles
def characters(n):
    every = [chr(code) for code in range(128)]
    kinds = [(c.isupper(), c.islower(), c.isdigit(), c.isspace(), c.isalnum()) for c in every]
    found = [
        [c in text for c in (*every, "\xff", "", "NK")] for text in ("", "PNK", "\0\1a\xffdefg")
    ]
    return kinds, found, [c for c in every if c in "PNK\1"], "".join(every).swapcase()


@cases.compiles
def binary_digits(n):
    numbers = n, -n, n << 61, -(1 << 62), (1 << 64) - n, -n << 90, n == 1
    return [(bin(each), bin(each).count("1"), f"{each:b}") for each in numbers]


@cases.compiles
def rounding(n):
    numbers = 0.125, 2.675, -0.0004, n / 7, 1e15 / 3, 0.5, 1.005, n * 1e-23, 123456789.98765
    return [round(each, places) for each in numbers for places in (0, 2, 3, 9, 22, 23)]


@cases.compiles
def sorts_by_words(n):
    numbers = [(each * 37 + n) % 23 - 11 for each in range(n * 17)]
    keys = abs, float, lambda x: -x * 0.0, lambda x: (x % 3, "ba"[x % 2]), lambda x: (x * 400, 1)
    keys += str, lambda x: x > 0, lambda x: x or 0.5, lambda x: Point(x % 2, 0), lambda x: (0,) * x
    return [sorted(numbers, key=key, reverse=way) for key in keys for way in (False, True)]


@cases.may_give_up
def sorts_of_values_with_no_order(n):
    return sorted([[(1, "a"), (1, 2)], [1, "a"], [2.0, float("nan"), 1.0]][n % 3])


class Near:
    """Close numbers tie, so ties do not carry over."""

    def __init__(self, number, slack):
        self.number, self.slack = number, slack

    def __lt__(self, other):
        return self.number + self.slack < other.number


@cases.compiles
def long_sorts_by_a_method(n):
    return [each.number for each in sorted(Near((i * 37 + n) % 50, 0) for i in range(150))]


@cases.may_give_up
def long_sorts_by_a_method_with_no_one_order(n):
    return [each.number for each in sorted(Near(i * 37 % 101, n) for i in range(150))]


@cases.compiles
def fused_maps_and_sets(n):
    sums = tuple(map(operator.add, (n, 2), hidden([3, 4, 5])))
    return sums, [each for each in set(range(0, 40 * n, 7))], [*hidden(frozenset(range(n * 9)))]  # noqa: C416


@cases.compiles
def items_of_string_arrays(n):
    board = np.array([["X", "."], ["long string", "O"]])
    item = board[n % 2, 0]
    board[0, 1] = item
    tests = item == "X", "O" < item, item in "XO", item in ["X"], {"X": 1}.get(item), bool(item)  # noqa: SIM300
    texts = (
        repr(item),
        str(item),
        f"{item}",
        item + "a",
        "a" + item,
        "".join(board[0]),
        item.lower(),
    )
    return item, type(item), isinstance(item, str), tests, texts, board == item, tuple(board[1])


@cases.compiles
def operators_of_ints_by_name(n):
    return (
        list(map((-1).__mul__, (n, True, 2**70))),
        n.__lt__(2),
        n.__int__(),
        (n / 2).__neg__(),
        hidden(n).__floordiv__(n),
    )


@cases.compiles
def counting_numpy_scalars(n):
    rows = [list(np.array([0, 1, 1, 5], dtype)) for dtype in (float, int, bool, "f4", "u8")]
    return [(row.count(n), row.count(1.0), n in row, row.count(None)) for row in rows]


class Squares:
    @functools.cache
    @staticmethod
    def of(n):
        return n * n


@cases.compiles
def a_cached_static_method(n):
    return Squares.of(n)


@cases.compiles
def single_bits(n):
    boards = n, -n, 1 << 62, (1 << 64) - n, -n << 70, True, np.int64(n)
    return [
        [1 if board & 1 << place else 0 for board in boards[: 6 if place > 9 else 7]]
        for place in (0, 2, 62, 63, 64, 72, 200)
    ]


@cases.compiles
def a_bit_below_zero(n):
    return "set" if n & 1 << n - 1 else "clear"


@cases.compiles
def constant_lists_and_membership(n):
    pits, others = [4] * 2 + [0] + ["a", None] * 5 + [n], [0] * 3
    others[0] = n
    rows = pits, pits[:3], [1.0, 5], [5, 1.0], range(1, 5), range(0, 6, 2)
    return (
        others,
        [0] * 3,
        [1] * -1,
        [n in row for row in rows],
        [c for c in "ahi" if "a" < c <= "h"],
    )


@cases.compiles
def comparisons_as_numbers(n):
    products = [(n > 1) * each for each in (3, 0.5, "ab", [1], True, np.array([True]), 1 << 70)]
    return products, (n > 0) - (n < 2), n + (n == 1), (np.int8(n) > 1) + (n > 1)


class Switch:
    def __init__(self):
        self.act = abs

    def flip(self):
        self.act = operator.neg
        return 3


@cases.compiles
def a_callee_is_found_before_its_arguments(n):
    switch = Switch()
    return switch.act(switch.flip()), switch.act(n + 1)


@cases.may_give_up
def what_a_stand_in_keeps_is_hidden(n):
    return hasattr(deque([n]), "_row")


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_it_does_as_python_does(function):
    cases.check(function)
