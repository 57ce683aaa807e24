"""Idioms that have a quick path of their own, at the edges of that path."""

import copy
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


ROW_ITEMS = 0, 1, "a", None, True, 1.0, (1, 2), 2**70, Side.RIGHT


@cases.compiles
def searching_rows_of_every_length(n):
    found = []
    for length in (0, 1, 7, 8, 9, 16, 17):
        for odd in ROW_ITEMS:
            row = [0, "a"] * 9 + [1]
            row[(length - n) % 19] = odd
            # The tuple's slice shares its items, so more of them lie past its end.
            for part in (row[:length], tuple(row)[:length]):
                found.append([(each in part, part.count(each)) for each in ROW_ITEMS])
    return found


@cases.compiles
def slices_of_every_kind(n):
    bounds = None, 0, n, -n, 7, 8, 16, 17, -40, 40, True, 1 << 62, -(1 << 62)
    row = list(range(19))
    wholes = row, tuple(row), Point(1, 2), "abc", "abcdefghijklmnopqrs", "abcdefghij♞k", bytes(row)
    return [whole[start:stop] for whole in wholes for start in bounds for stop in bounds]


@cases.compiles
def slices_outlive_changes(n):
    row = list(range(20))
    short, long, frozen, text = row[n:9], row[n:], tuple(row)[n:][1:9], ("abcdefghij" * 3)[n:][1:12]
    row[n] = row[n + 1] = None
    short.append(1)
    return short, long, frozen, text, hash(frozen), hash(text), {text: 1}.get(hidden(text + ""))


class Tail:
    def __radd__(self, other):
        return "after", other

    def __add__(self, other):
        return Tail()


@cases.compiles
def sums_of_three(n):
    rows = (), (1,), tuple(range(16)), tuple(range(17)), Point(1, 2), Tail()
    sums = [first + (n, "x") + last for first in rows[:5] for last in rows]  # noqa: RUF005
    return sums, type(Tail() + (n,) + ()) is Tail, [row + (n,) for row in rows[:5]]  # noqa: RUF005


@cases.compiles
def joined_strings(n):
    parts = "", "a", "1234567", "12345678", "x" * 128, "y" * 129, "♞"
    sums = [first + second for first in parts for second in parts]
    joins = [gap.join(parts[start:stop]) for gap in ("", "-") for start, stop in ((0, n), (n, 7))]
    return sums, joins, "".join(["1234567"] * n), [part * n for part in parts]


@cases.compiles
def digits_as_text(n):
    numbers = -1, 0, n, 9, 10, True
    return [f"{each}" for each in numbers], [int(c) for c in "059"], [ord(c) for c in "\0a\xff♞"]


@cases.compiles
def characters_beside_the_digits(n):
    return int("/:"[n % 2])


@cases.compiles
def popping_at_both_ends(n):
    queue, taken = list(range(n + 1)), []
    for turn in range(40):
        taken.append(queue.pop((0, -1, len(queue) // 2)[turn % 3]))
        queue += [turn] * (1 + turn % 2)
    while queue:
        taken.append(queue.pop(0))
    queue.insert(0, n)
    ring = deque(range(n + 2))
    ring.append(ring.popleft())
    return taken, queue, list(ring), list(reversed(ring))


class Collider:
    """It hashes as its number does, but equals nothing else."""

    def __init__(self, number):
        self.number = number

    def __hash__(self):
        return hash(self.number)


@cases.compiles
def keys_with_one_hash(n):
    big = 2**61 - 1
    keys = [-1, -2, 0, big, -big, big - 1, n, 1.0, True, None, (-1, n), (-2, n), (1, 2), (1.0, 2)]
    keys += Point(1, 2), (1 << 30, 0), (-(1 << 30), 0), ("a", n), Collider(n), Collider((1, 2))
    found = []
    for start in range(0, len(keys), 3):
        table, members = {}, set()
        for key in keys[start:][::-1]:
            table[key] = len(table)
            members.add(key)
        members.discard(-2)
        table.pop(-2, None)
        found.append([(key in members, key in table, table.get(key)) for key in keys])
        found.append([table[key] for key in table])
    return found


@cases.compiles
def sets_of_every_size(n):
    found = []
    for size in (0, 4, 5, 7, 8, 15, 16, 19, 33, 80):
        members = {each * (n * 8 + 3) for each in range(size)}
        holed = set(members)
        holed.discard(0)
        copies = set(members), frozenset(members), set(holed), members | {-5}, members - holed
        found.append([[each for each in copy] for copy in copies])  # noqa: C416
        found.append((holed <= members, members <= holed, list(members), n in members))
    return found


@cases.compiles
def sorts_of_every_length(n):
    rows = [[(i * 37 + n) % 11 for i in range(size)] for size in (0, 1, 2, 8, 9, 55, 56, 57)]
    return [sorted(range(len(row)), key=lambda i: row[i]) for row in rows]


@cases.compiles
def extremes_of_a_row(n):
    rows = (1, 1.0, True), [0.0, 0, n], "ba", {n: 1, 2: 0}
    return [(min(row), max(row)) for row in rows], max(range(n))


@cases.compiles
def deep_copies_of_lists(n):
    shared = [n]
    row = [0] * 7 + [shared, shared, (shared,)] + [[each] for each in range(40)]
    row.append(row)
    made = copy.deepcopy(row)
    made[7].append(1)
    return made[:-1], made[-1] is made, shared


@cases.compiles
def quotients_near_half_a_word(n):
    numbers = -1, 0, n, 2**31 - 1, 2**31, 2**32
    return [(a // b, a % b) for a in numbers for b in (-3, 1, 7, 2**31 - 1, 2**31)]


def neighbours(n):
    for row, column in ((n - 1, [n]), (n + 1, "a"), (n, None)):  # noqa: UP028
        yield row, column
    for pair in [(n, 1), (2, n)]:  # noqa: UP028
        yield pair


@cases.compiles
def loops_over_displays(n):
    ragged = [len(each) for each in ((n, 1), (n,), (n, 2, 3))]
    return list(neighbours(n)), ragged, [a + b + c for a, b, c in ((n, 1), (n, 2))[: n // 5]]


@cases.compiles
def truth_of_objects(n):
    scalars = np.int8(n), np.bool_(n), np.uint64(n), np.float64(n), np.int64(n) << 62
    return [1 if each else 0 for each in (*VALUES, *scalars, deque(range(n)), {}, set(), "")]


@cases.compiles
def numpy_scalars_compared_with_ints(n):
    row = np.int8(1), np.uint8(255), np.True_, np.float64(2), np.float64(np.nan), np.float32(1)
    return [(a == b, a != b, a < b) for a in row for b in (n, -1, 255, 2**53 + 1)]


@cases.compiles
def small_reductions(n):
    board = np.arange(12).reshape(3, 4) % (n + 1)
    arrays = board, board.T, board[::-1, ::2], board > 0, board[:0], board.astype(np.uint8)
    totals = [(a.sum(axis), a.any(axis), a.all(axis)) for a in arrays for axis in (None, 0, 1, -1)]
    lines = board.diagonal(n - 1), board[:, 1], board[1, ::-1], np.zeros((2, 2, 3), int).diagonal()
    return totals, [(a.sum(), np.count_nonzero(a), list(a)) for a in lines]


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_it_does_as_python_does(function):
    cases.check(function)
