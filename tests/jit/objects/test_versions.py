"""The object route follows the Python that it runs on, wherever the versions differ."""

import copy
import dataclasses
import enum
import functools
import itertools
import math
import operator
import sys
import typing
from collections import Counter

import pytest

from tests.support.cases import Cases, hidden, name_of

cases = Cases()


def since(minor):
    """Before that version the function raises an error, or does something else."""
    return cases.compiles if sys.version_info >= (3, minor) else cases.may_give_up


@cases.compiles
def order_of_set_literals(n):
    def passed_on():
        yield from {1, 9, 17, 25, 33, 41, 64, 72, 3}

    kept = (x for x in {1, 9, 17, 25, 33, 41, 64, 72, 3})
    found = [list(passed_on()), list(kept), [x for x in {16, 8, 0, 24, 32}], [x for x in {8, 0}]]  # noqa: C416
    found.append(tuple(x for x in {16, 8, 0, 24, 32, 40, 48}))
    found.append(dict.fromkeys({16, 8, 0, 24, 32}, n))
    found.append([y for x in (n,) for y in {16, 8, 0, 24, 32}])
    found.append([*{-1, 7, 15, 23, 2**5 - 1}])
    for x in {16, 8, 0, 24, 32}:
        found.append(x)
    return found


@cases.compiles
def a_generator_takes_its_iterator_at_once(n):
    rows = Rows([n])
    kept = (x for x in rows)
    rows.items = [7]
    return list(kept)


class Rows:
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(self.items)


@cases.compiles
def sums_of_floats(n):
    rows = [0.1] * (10 + n), [1e100, 1.0, -1e100, n], [1e16, 1, 1, n, True], [0.1, 2**70, -(2**70)]
    return [(sum(row), sum(row, 0.5), sum(x for x in row), sum(row, 2**64)) for row in rows]


@cases.compiles
def sum_of_whole_complex_numbers(n):
    return sum([1j, n + 2j, 3, 0.5, -1j]), sum(x * 1j for x in range(n))


@cases.may_give_up
def sum_of_complex_numbers(n):
    return sum([0.1 + 0.1j] * (10 + n))


@cases.may_give_up
def sum_of_complex_numbers_that_cancel(n):
    return sum([1e100j, 1j, -1e100j], complex(n))


@cases.compiles
def complex_with_real(n):
    parts, reals = (0.0, -0.0, 1.0, -2.5, 0.3), (0, -0.0, n, -3, 0.7, True)
    found = []
    for z in [complex(real, imag) for real in parts for imag in parts]:
        for x in reals:
            found += z + x, x + z, z - x, x - z, z * x, x * z, x and z / x, z and x / z
    return found


@cases.may_give_up
def truth_of_not_implemented(n):
    return 1 if hidden(NotImplemented) else 2


@cases.may_give_up
def truth_of_a_known_not_implemented(n):
    return not NotImplemented


class Truncated:
    def __trunc__(self):
        return 3


@cases.may_give_up
def int_by_trunc(n):
    return int(Truncated())


class Exponent:
    def __rpow__(self, base, modulus=None):
        return base, modulus


@cases.may_give_up
def reflected_power_with_a_modulus(n):
    return pow(n, Exponent(), 5)


@cases.may_give_up
def slice_as_a_key(n):
    table = {}
    table[1:n] = 2
    return len(table)


@cases.may_give_up
def missing_slice(n):
    try:
        return hidden({1: 2})[1:n]
    except KeyError:
        return 1
    except TypeError:
        return 2


@cases.compiles
def hash_of_none(n):
    return hash(None), list({None, n, 8, (None, n)})


def listed(*args):
    return len(args), args[-1]


PLACEHOLDER = getattr(functools, "Placeholder", None)
GAPPED = functools.partial(listed, PLACEHOLDER, 7)


class Holder:
    plain = functools.partial(listed, 1)
    gapped = functools.partialmethod(listed, PLACEHOLDER, 7)

    @classmethod
    @property
    def chained(cls):
        return 3

    def size(self):
        return 2


@cases.may_give_up
def known_partial_with_a_gap(n):
    return GAPPED(n)


@cases.may_give_up
def unknown_partial_with_a_gap(n):
    return hidden(GAPPED)(n)


@cases.may_give_up
def new_partial_with_a_gap(n):
    return functools.partial(listed, PLACEHOLDER, 7)(n)


@cases.may_give_up
def partialmethod_with_a_gap(n):
    return Holder().gapped(n)


@cases.may_give_up
def partial_as_a_method(n):
    return Holder().plain(n)


@cases.may_give_up
def property_inside_classmethod(n):
    return Holder.chained == 3, Holder().chained == 3


class Heir(Holder):
    def size(self):
        return [super().size() for _ in range(2)]

    def lazy_size(self):
        return list(super().size() for _ in range(2))  # noqa: C400


@cases.may_give_up
def super_in_a_comprehension(n):
    return Heir().size()


@cases.may_give_up
def super_in_a_generator(n):
    return Heir().lazy_size()


@dataclasses.dataclass(frozen=True, order=True)
class Piece:
    worth: float
    side: int = 0


@dataclasses.dataclass(slots=True)
class Board:
    rows: list = dataclasses.field(default_factory=list)
    turn: int = 0


class Square(typing.NamedTuple):
    row: int
    column: int = 0


@cases.compiles
def dataclass_with_a_nan(n):
    piece = Piece(math.nan, n)
    return piece == piece, Piece(1, n) == Piece(1.0, 2), Piece(1, n) < Piece(1, 2)


@cases.may_give_up
def dataclasses_that_share_a_nan(n):
    nan = hidden(math.nan)
    return Piece(nan) == Piece(nan), Piece(nan) <= Piece(nan)


@since(13)
def copy_replace(n):
    records = Piece(1.5), Board([n]), Square(n)
    changes = {"side": n}, {"turn": 1}, {"column": 4}
    made = [copy.replace(each, **change) for each, change in zip(records, changes, strict=True)]
    return made, copy.replace(Square(1), row=n), copy.replace(Piece(n))


@cases.may_give_up
def replace_with_a_wrong_name(n):
    try:
        return Square(n)._replace(file=1)
    except TypeError:
        return 1
    except ValueError:
        return 2


class Side(enum.IntEnum):
    WHITE = 0
    BLACK = 1


class Way(enum.Flag):
    UP = 1
    DOWN = 2
    LEFT = 4


@cases.may_give_up
def value_in_an_enum(n):
    return n in Side


@cases.compiles
def flags(n):
    ways = Way(n)
    return ~ways, list(ways), len(ways), Way.UP in ways, f"{ways} {Side(n % 2)} {ways!r}"


EITHER = typing.Union[Piece, int]  # noqa: UP007


@cases.compiles
def unions_of_classes(n):
    return isinstance(n, int | str), isinstance(hidden(None), Piece | None)


@cases.may_give_up
def union_from_typing(n):
    return isinstance(n, EITHER), isinstance(hidden(None), EITHER)


@typing.runtime_checkable
class Sized(typing.Protocol):
    def size(self): ...


class Obliging:
    def __getattr__(self, name):
        return len


@cases.may_give_up
def protocol_met_by_getattr(n):
    return isinstance(Obliging(), Sized)


@cases.may_give_up
def protocol_met_by_an_attribute(n):
    rows = Rows(n)
    rows.size = len
    return isinstance(rows, Sized)


@since(12)
def whole_ints(n):
    return hidden(n).is_integer(), hidden(True).is_integer()


@since(12)
def batches(n):
    return list(itertools.batched(range(6), n)), list(itertools.batched("", 2))


@since(13)
def strict_batches(n):
    return list(itertools.batched(range(6), n, strict=True))


@since(14)
def strict_map(n):
    return list(map(operator.add, range(2), range(n), strict=True))


@cases.may_give_up
def keywords_that_came_later(n):
    if n == 0:
        return "aaa".replace("a", "b", count=1)
    return functools.reduce(operator.add, [1], initial=n) if n == 1 else Counter("a") ^ Counter("b")


@cases.may_give_up
def grouping_in_a_fraction(n):
    return f"{1234.56789 + n:,.6_f}"


@cases.compiles
def inner_annotations_are_harmless(n):
    def twice(number: int) -> int:
        doubled: Unheard = 2 * number  # noqa: F821
        return doubled

    return twice(n)


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_as_this_python_does(function):
    cases.check(function)
