"""Corners of the language on the object route. Each case runs compiled, and as in Python."""

# Much of this code is odd on purpose.
# ruff: noqa: B012, B023, B905, C401, F821, F841, SIM105

import copy
import enum
import heapq
import math
import operator
import re
import sys
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache
from itertools import count, islice
from typing import NamedTuple

import pytest

from tests.support.compiled import Compiled, GaveUp, in_python

CASES, LEFT_TO_PYTHON = {}, {}
TEMPLATE = "%s and %r"


def case(*arguments, among=CASES):
    def register(function):
        among[function] = arguments
        return function

    return register


def left_to_python(*arguments):
    return case(*arguments, among=LEFT_TO_PYTHON)


@pytest.fixture(scope="module")
def compiled():
    return Compiled([*CASES, *LEFT_TO_PYTHON])


class Point(NamedTuple):
    x: int
    y: int


class Side(enum.Enum):
    WHITE = 1


class Right(enum.Flag):
    SHORT = 1
    LONG = 2


@dataclass
class Move:
    to: int


class Piece:
    has_moved = False

    def __init__(self, place):
        self.place = place

    def moved(self):
        return self.__class__(self.place + 1)


class King(Piece):
    pass


def noted(log, item):
    log.append(item)
    return item


# Classes.


@case(3)
def records_are_made(n):
    return Point(n, 1), Move(n)


@case(3)
def an_objects_class_is_called(n):
    return [piece.moved() for piece in (Piece(n), King(n))]


@case(1)
def flags_combine(n):
    return Right(n) | Right.LONG, Right(n) & Right.LONG, ~Right(n), Right.SHORT in Right(n)


@case(3)
def an_object_hides_a_default_of_its_class(n):
    first, second = Piece(n), King(n)
    second.has_moved = True
    return first.has_moved, second.has_moved


@case(3)
def classes_are_keys(n):
    return {Piece: 1, King: 100}[type(King(n))], list({King, Piece, int})


@case()
def a_constant_class_is_tested():
    return issubclass(King, Piece), issubclass(Piece, King)


class Row(NamedTuple):
    length: int
    at: int


ROW = Row(9, 4)


@case(4)
def fields_may_share_the_runtimes_names(n):
    return ROW.index(n), ROW.count(n)


@case([2, 5])
def an_iterators_methods_are_called_by_name(row):
    items = iter(row)
    return items.__next__(), list(items.__iter__())


@left_to_python([1])
def an_iterator_is_asked_what_it_has(row):
    return hasattr((item for item in row), "send")


@left_to_python(7)
def a_number_has_no_vars(n):
    return len(vars(n))


class Doubling(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key, 2 * value)


@left_to_python(1)
def a_copy_is_filled_by_its_own_setitem(n):
    return dict(copy.copy(Doubling(a=n)))


# Calls.


@lru_cache(typed=True)
def typed(value):
    return value


@case(1)
def memos_tell_apart_what_python_does(n):
    @lru_cache(maxsize=2)
    def inner(value):
        return noted(log, value)

    log = []
    return [inner(each) for each in (n, 1.0, True, 2, 3, n)], log, typed(1.0), typed(True)


@case(1)
def not_implemented_is_a_keywords_value(n):
    return (lambda first, second=2: second)(n, second=NotImplemented)


@left_to_python([1])
def operators_take_two_arguments(row):
    return operator.add(row, row, True)


# Order of evaluation.


@case([1, 2, 3])
def later_arguments_come_before_a_generators_items(row):
    log = []
    sum((noted(log, item) for item in row), noted(log, 10))
    min((noted(log, item) for item in row), default=noted(log, 20))
    sorted((noted(log, item) for item in row), reverse=noted(log, True))
    return log


@case([1, 2, 3])
def a_key_is_taken_before_the_next_item(row):
    log = []
    max((noted(log, item) for item in row), key=lambda item: noted(log, -item))
    return log


@case([(1, 2, 3)])
def a_bad_pair_is_met_before_the_next_is_made(rows):
    return dict(rows[place] for place in range(2))


@case([1, 2])
def a_generator_takes_only_its_first_iterable_at_once(row):
    scale = 1
    items = (scale * item for item in row)
    row.append(3)
    row, scale = [], 10
    return list(items), list(items)


@case([])
def an_error_in_a_methods_argument_is_caught(row):
    try:
        row.append(row[0])
    except IndexError:
        return 1


@left_to_python(())
def a_missing_method_comes_before_its_arguments(row):
    try:
        row.append(row[0])
    except IndexError:
        return 1


@case([0, 0, 0])
def targets_are_assigned_from_the_left(row):
    place = 0
    place, row[place] = 2, 7
    row[place], place = 8, 1
    return row


@case(3)
def a_default_may_bind_a_name(n):
    def inner(step=(kept := n + 1)):
        return step

    return inner(), kept


@case(3)
def closures_share_a_loops_variable(n):
    late = [lambda: item for item in range(n)]
    early = [lambda item=item: item for item in range(n)]
    return [each() for each in late + early]


# Exceptions.


@case(3)
def built_in_errors_are_raised_and_caught(n):
    try:
        raise ValueError(n, "taken")
    except ValueError as error:
        return error.args


@case([])
def a_bare_raise_in_finally_raises_the_error_in_flight(row):
    try:
        return 1 // len(row)
    except ZeroDivisionError:
        try:
            return row[0]
        finally:
            raise


@case(4)
def finally_overrides_the_way_out(n):
    log = []
    for item in range(n):
        try:
            try:
                if item == 1:
                    break
                return log[item + 5]
            finally:
                log.append(item)
        finally:
            continue
    return log


@case([1, 0, 2])
def a_generator_that_raised_is_finished(row):
    items = (6 // item for item in row)
    try:
        list(items)
    except ZeroDivisionError:
        pass
    return list(items)


@left_to_python([])
def the_name_of_an_error_is_unbound_by_break(row):
    for _ in range(1):
        try:
            row.pop()
        except IndexError as error:
            break
    return type(error)


@left_to_python(7)
def an_enums_error_has_a_message(n):
    try:
        return Side(n)
    except ValueError as error:
        return error.args


@left_to_python([1, 0, 2])
def map_goes_on_after_an_error(row):
    items = map(lambda item: 6 // item, row)  # noqa: C417
    try:
        list(items)
    except ZeroDivisionError:
        pass
    return list(items)


@left_to_python([])
def only_errors_can_be_caught(row):
    try:
        return row[0]
    except Piece:
        return None
    except IndexError:
        return 1


@left_to_python([[]])
def an_unhashable_item_is_met_before_the_next_is_made(rows):
    try:
        return set(rows[place] for place in range(2))
    except IndexError:
        return None


# Numbers.


@case(math.nan)
def containers_tell_one_nan_from_another(x):
    first, second = ([float("nan"), math.inf - math.inf] for _ in range(2))
    return x in [x], +x in [x], -x in [x], first[0] in second, first[1] in second


@case(2**64 + 1, 3)
def large_ints_are_divided_with_one_rounding(a, b):
    return a / b, b / a, 0 / -a, (2**53 + 1) / (b - 2)


@case(math.inf)
def infinities_have_text_and_limits(x):
    return f"{x} {-x}", x**2, math.tanh(x), math.exp(-x)


@case(2**60)
def a_long_range_is_not_searched(n):
    numbers = range(-n, n)
    return True in numbers, 2**70 in numbers, numbers.index(n - 1), numbers.count(5)


@left_to_python(2**62 - 1)
def enumerate_counts_past_a_word(n):
    return list(enumerate("ab", n))


@left_to_python("")
def an_empty_string_is_no_bytes(text):
    return int.from_bytes(text)


@left_to_python(b"")
def bytes_cannot_be_summed(start):
    return sum([b"a"], start)


# Containers and text.


@case()
def a_set_literal_has_two_orders():
    looped = [item for item in {0, 8, 16, 1, 32}]  # noqa: C416
    return looped, list(enumerate({0, 8, 16, 1, 32})), list(zip({0, 8, 16, 1, 32}, "abcde"))


@case([3, 1, 4, 1, 5, 9, 2, 6])
def ties_fall_as_in_python_when_a_comparison_never_gives_0(row):
    return sorted(row, key=cmp_to_key(lambda a, b: 1 if a % 2 > b % 2 else -1))


@left_to_python(2**40)
def reverse_must_fit_a_c_int(n):
    return sorted([1, 2], reverse=n)


@left_to_python(list(range(70)))
def a_long_sort_needs_a_strict_order(row):
    return sorted(row, key=cmp_to_key(lambda a, b: 1 if a % 2 > b % 2 else -1))


@case({1, 2}, [2, 1, 3, 4])
def an_intersection_stops_when_it_is_full(members, row):
    items = iter(row)
    return members.intersection(items), list(items)


@case({"a": 1, "b": 2})
def a_reversed_view_is_live(table):
    values = reversed(table.values())
    table["a"] = 5
    return list(values), ("a", 5) in table.items(), ["a", 5] in table.items()


@case({1: 2})
def a_view_is_compared_from_the_right(table):
    return {1} == table.keys(), set() <= table.keys(), table == table.values()


@case([1, 2, 1])
def collections_take_generators(row):
    counts, queue = Counter(item for item in row), deque((item for item in row), maxlen=2)
    return counts | Counter([3]), counts & Counter([1]), queue


@case([[0]] * 2)
def a_deep_copy_keeps_aliases_and_cycles(grid):
    grid.append(grid)
    made = copy.deepcopy(grid)
    made[0].append(1)
    return made[1], made[2] is made, grid[0]


@case("a b,c")
def strings_are_formatted_and_cut(text):
    cut = text.rsplit(",", 1), text.rpartition(" "), f"{text}\n\n".splitlines(), text.title()
    return cut, "{}-{:>3}".format(*text[:2]), TEMPLATE % (Point(1, 2), Move(3))


@case(2)
def an_ordered_dict_is_reversed_and_compared(n):
    table = OrderedDict({n: 0, 5: 1})
    return list(reversed(table)), table == OrderedDict({5: 1, n: 0}), table == {5: 1, n: 0}


@case([1, 2, 3])
def slices_need_no_end(row):
    return row[1 : sys.maxsize], list(islice(row, 1, None))


@left_to_python([1, 2, 3])
def a_zip_that_has_ended_still_takes_items(row):
    items = iter(row)
    pairs = zip(items, "a")
    return list(pairs), list(pairs), list(items)


@left_to_python(True)
def a_count_may_start_with_a_bool(start):
    return next(count(start, 2))


@left_to_python("")
def strip_checks_its_argument(text):
    return text.strip(3)


@left_to_python(3)
def nsmallest_checks_its_argument(n):
    return heapq.nsmallest(0, n)


RAISING = (
    a_bad_pair_is_met_before_the_next_is_made,
    a_bare_raise_in_finally_raises_the_error_in_flight,
)


@pytest.mark.parametrize("function", CASES, ids=lambda function: function.__name__)
def test_it_runs_compiled(compiled, function):
    answer = in_python(function, *copy.deepcopy(CASES[function]))
    assert isinstance(answer, type) == (function in RAISING)
    compiled.check(function, *copy.deepcopy(CASES[function]))


@pytest.mark.parametrize("function", LEFT_TO_PYTHON, ids=lambda function: function.__name__)
def test_it_is_left_to_python(compiled, function):
    with pytest.raises(GaveUp):
        compiled(function, *LEFT_TO_PYTHON[function])


def test_no_two_functions_have_one_symbol(compiled):
    """Users' functions are numbered too, and may be called `get` or `call`."""
    world = compiled._thread.program.world
    made = [*world._dispatchers.values(), *world.adapters.values()]
    assert made
    assert not [symbol for symbol in made if re.fullmatch(r'@"\w+\.\d+"', symbol)]


def test_a_template_from_outside_does_not_pass_over_repr():
    def filled(template, x):
        return template % (Point(x, x),)

    # Nothing else in this program makes text, so `Point.__repr__` is not compiled.
    with pytest.raises(GaveUp):
        Compiled([filled])(filled, "%s", 1)
