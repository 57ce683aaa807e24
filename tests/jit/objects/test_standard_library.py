"""`with`, mappings, complex numbers, typed arrays and averages on the object route."""

import copy
import math
import random
import statistics
from array import array
from collections import ChainMap, UserDict, UserList
from collections.abc import Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from types import MappingProxyType

import pytest

from tests.support.cases import Cases, name_of
from tests.support.compiled import Compiled

cases = Cases()


class Guard:
    def __init__(self, log, swallows):
        self.log, self.swallows = log, swallows

    def __enter__(self):
        self.log.append("in")
        return self.log, 1

    def __exit__(self, kind, error, traceback):
        self.log.append((kind and kind.__name__, error is None, traceback is None))
        return self.swallows


@cases.compiles
def leaving_a_with(n):
    log = []
    for turn in range(4):
        with Guard(log, n % 2) as (same, one), Guard(log, False), nullcontext(turn) as given:
            if given == 0:
                continue
            if turn == n:
                return log, same[one]
            log.append(1 // (turn - 1) if n else "fine")
            if turn == 2:
                break
    return log


@contextmanager
def trying(board, square):
    board.append(square)
    try:
        yield len(board)
    except KeyError:
        board.append("caught")
    finally:
        board.remove(square)


def lookups(row):
    for place in range(4):
        with suppress(KeyError, IndexError):
            yield row[place]


@cases.compiles
def generators_as_contexts(n):
    board = []
    with suppress(IndexError), trying(board, 7) as size, trying(board, 8):
        board.append(({}, [], {2: size}, 0, 0, "abcdef")[n][n])
    return board, list(lookups([n, n]))


def guarded(log):
    with Guard(log, False):
        yield 1


@cases.may_give_up
def a_set_among_the_items_is_unhashable(n):
    members = {frozenset({1}), 2}
    return (members.intersection, members.difference, members.isdisjoint)[n % 3]([{1}])


@cases.may_give_up
def dropped_generator(n):
    log = []
    next(guarded(log))
    return log


class Squares(Mapping):
    def __init__(self, size):
        self.size = size

    def __getitem__(self, key):
        if key not in "abcde"[: self.size]:
            raise KeyError(key)
        return ord(key)

    def __iter__(self):
        return iter("abcde"[: self.size])

    def __len__(self):
        return self.size


class Pairs(Sequence):
    def __getitem__(self, place):
        return [(1, 2), (3, 4)][place]

    def __len__(self):
        return 2


WORTH = MappingProxyType({"a": 1, "z": 2})


@cases.compiles
def mappings(n):
    squares, table = Squares(n), dict(Pairs())
    table.update(squares)
    return {**squares, **WORTH}, dict(squares), dict(**squares), table, squares.get("b"), WORTH["z"]


class Tally(UserDict):
    def __missing__(self, key):
        return 0


@cases.compiles
def collections_in_python(n):
    tally, row = Tally(), UserList([n])
    tally[n] += 1
    row.append(2)
    return dict(copy.deepcopy(tally)), list(row + row), ChainMap({1: n}, {2: 3})[2]


@cases.compiles
def set_among_frozensets(n):
    walls = {frozenset((0, 1)), frozenset((1, 2))}
    walls.discard({n, 2})
    return {n, 1} in walls, walls


@cases.compiles
def complex_numbers(n):
    z = complex(n, -1) * 1j + 2
    near = {z + 1j**turn for turn in range(4)}
    return (
        near,
        z.conjugate() / (3 - 4j),
        1 / z,
        abs(z),
        -z,
        z.real,
        z - z == 0,
        z**-2,
        n / (z - 3 - 1j * n),
    )


@cases.compiles
def complex_keys(n):
    return {n: "real"}.get(complex(n)), hash(complex(-n, 0.5)), bool(n * 1j), sum([1j, n, 0.5])


CELLS = array("b", [1, -1, 0])


@cases.compiles
def typed_arrays(n):
    cells, sizes = CELLS[:], array("d", [n])
    cells[n] = True
    cells.append(-n)
    return cells, copy.deepcopy(sizes) * 2, bytes(cells), cells == CELLS, cells.count(1), sum(cells)


@cases.may_give_up
def typed_array_overflows(n):
    return array("B", [n - 1]), bytes(array("H", [n]))


@cases.compiles
def averages_of_ints(n):
    row = [n, 1, True, 4]
    return statistics.mean(row), statistics.fmean(iter(row)), statistics.median(row[n % 2 :])


def averages(row):
    return math.fsum(row), statistics.mean(row), statistics.fmean(row)


def test_averages_of_floats_are_rounded_as_in_python():
    compiled, chance = Compiled([averages]), random.Random(1)
    compiled.check(averages, [1e16, 1.0, 1e-16])
    for _ in range(2000):
        scales = chance.choices((1, 1, 1e-3, 1e16), k=chance.randint(1, 7))
        compiled.check(averages, [round(chance.uniform(-9, 9), 1) * each for each in scales])


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_compiled_code_does_as_python_does(function):
    cases.check(function)
