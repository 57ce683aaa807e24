"""The object route's ints, floats, strings and containers, against the real ones."""

import heapq
import math
import operator
from collections import deque
from functools import cmp_to_key

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.compiled import Compiled

FUNCTIONS = []

edges = st.builds(
    lambda power, offset, sign: sign * (2**power + offset),
    st.sampled_from([0, 31, 32, 53, 61, 62, 63, 64, 127, 128, 192]),
    st.integers(-2, 2),
    st.sampled_from([1, -1]),
)
ints = edges | st.integers(-9, 9) | st.integers(-(2**200), 2**200)
finite = st.floats(allow_nan=False, allow_infinity=False)
numbers = ints | st.floats() | st.booleans()
texts = st.text("ab", max_size=20) | st.text("ab \0ÿ♔😀", max_size=12) | st.text(max_size=9)
keys = st.recursive(
    st.none() | st.booleans() | ints | st.floats(allow_nan=False) | texts | st.binary(max_size=9),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.frozensets(inner, max_size=3),
    max_leaves=4,
)
# Multiples of eight collide in a small table.
members = st.integers(-3, 40).map(lambda n: 8 * n) | st.integers(-2, 70)
places = st.integers(-12, 12)
bounds = st.none() | places


def steps(*parts):
    """Each step is the number of an action, and its operands."""
    return st.lists(st.tuples(st.integers(0, 11), *parts), min_size=8, max_size=40)


def compiles(function):
    FUNCTIONS.append(function)
    return function


@pytest.fixture(scope="module")
def check():
    return Compiled(FUNCTIONS).check


@compiles
def int_operators(a, b):
    bitwise = a & b, a | b, a ^ b, ~a, a.bit_length(), a.bit_count()
    return a + b, a - b, a * b, -a, abs(a), a < b, a == b, bitwise


@compiles
def division(a, b):
    return a // b, a % b, divmod(a, b), a / b


@compiles
def shifts(a, count):
    return a << count, a >> count, a ** (count % 5), round(a, -(count % 25))


@compiles
def int_texts(a):
    return str(a), bin(a), hex(a), f"{a:+012d}", int(str(a)), int(hex(a), 16), float(a)


@given(ints, ints, st.integers(-1, 200))
def test_ints(check, a, b, count):
    check(int_operators, a, b)
    check(division, a, b)
    check(shifts, a, count)
    check(int_texts, a)


@compiles
def mixed_operators(a, b):
    return a + b, a - b, a * b, a < b, a <= b, a == b, a != b, a > b, min(a, b), max(a, b)


@given(numbers, numbers)
def test_mixed_numbers(check, a, b):
    check(mixed_operators, a, b)
    check(division, a, b)


@compiles
def roundings(x, digits):
    return int(x), round(x), math.floor(x), math.ceil(x), round(x, digits), f"{x:.{digits}f}"


@given(finite | st.integers(-99, 99).map(lambda n: n / 8), st.integers(0, 9))
def test_rounding(check, x, digits):
    check(roundings, x, digits)


@compiles
def float_text(x):
    return repr(x), repr(-x)


@given(st.floats(1e-4, 1e14) | st.sampled_from([0.0, math.inf, math.nan]))
def test_floats_as_text(check, x):
    check(float_text, x)


@compiles
def sums(row):
    return sum(row), sum(item for item in row), sum(row, 0.1), math.fsum(row)


@given(st.lists(ints | st.booleans() | st.floats(1e-20, 1e20) | st.floats(-1e20, -1e-20)))
def test_sums(check, row):
    check(sums, row)


@compiles
def hashed(value):
    return hash(value)


@given(keys)
def test_hashes(check, value):
    check(hashed, value)


@compiles
def text_methods(text, part, start, stop):
    searches = text.find(part, start, stop), text.rfind(part, start), text.count(part, start, stop)
    tests = part in text, text < part, text == part, text.startswith(part), text.endswith(part)
    made = text + part, part * 3, text[start:stop], text[::-2], part.join(text), text.strip(part)
    cut = part and (text.split(part), text.rsplit(part, 1), text.replace(part, "♔", 2))
    return searches, tests, made, cut, [hash(each) for each in made]


@given(texts, st.text("ab♔", max_size=2) | texts, bounds, bounds)
def test_strings(check, text, part, start, stop):
    check(text_methods, text, part, start, stop)


@compiles
def list_story(story):
    row, seen = [*range(6)], []
    for action, place, start, stop, step in story:
        try:
            if action < 3:
                row.insert(place, len(seen))
            elif action == 3:
                seen.append(row.pop(place))
            elif action == 4:
                row.remove(place)
            elif action == 5:
                row[start:stop] = row[::2][:5]
            elif action == 6:
                row[start:stop:step] = row[start:stop:step][::-1]
            elif action == 7:
                del row[start:stop:step]
            elif action == 8:
                row += row[:9]
            elif action == 9:
                row.reverse()
            else:
                seen.append((row[place], row.count(place), row.index(place)))
        except (IndexError, ValueError) as error:
            seen.append(type(error))
        seen.append(row[start:stop])
    return row, seen


@given(steps(places, bounds, bounds, st.integers(-3, 3)))
def test_lists(check, story):
    check(list_story, story)


@compiles
def dict_story(story):
    table, seen = {}, []
    for action, key in story:
        try:
            if action < 5:
                table[key] = len(seen)
            elif action == 5:
                del table[key]
            elif action == 6:
                seen.append(table.popitem())
            elif action == 7:
                seen.append(table.pop(key, None))
            elif action == 8:
                table = {key: 0} | table
            elif action == 9:
                table.update(dict.fromkeys(range(len(table) % 20), key))
            else:
                seen.append(table.setdefault(key, action))
        except KeyError:
            seen.append(None)
        seen.append((key in table, len(table)))
    return table, list(reversed(table.items())), seen


@given(steps(st.integers(0, 9) | st.sampled_from([True, 1.0, -1, -2, 2**61 - 1, "x", (0, 1)])))
def test_dicts(check, story):
    check(dict_story, story)


@compiles
def set_story(story):
    held, seen = set(), []
    for action, items in story:
        other = set(items)
        if action == 0:
            held |= other
        elif action == 1:
            held -= other
        elif action == 2:
            held ^= other
        elif action == 3:
            held &= other | set(list(held)[::2])
        elif action == 4:
            held = held | other
        elif action == 5:
            held = held - other
        elif action == 6:
            held = held ^ other
        elif action == 7:
            seen.append((list(held & other), list(held.intersection(items)), held >= other))
        elif action == 8:
            seen.append([held.pop() for _ in range(len(held) // 2)])
        elif action == 9:
            held.difference_update(list(held)[::3])
        elif action == 10:
            held = held.copy()
        else:
            held.update(items)
        seen.append(list(held))
    return held, frozenset(held), seen


@given(steps(st.lists(members | st.tuples(places, places), max_size=12)))
def test_sets_keep_cpythons_order(check, story):
    check(set_story, story)


@compiles
def deque_story(story, most):
    queue, seen = deque([0, 1], most), []
    for action, place in story:
        try:
            if action < 2:
                queue.append(place)
            elif action < 4:
                queue.appendleft(place)
            elif action == 4:
                seen.append(queue.pop())
            elif action == 5:
                seen.append(queue.popleft())
            elif action == 6:
                queue.rotate(place)
            elif action == 7:
                queue.extendleft(range(place))
            elif action == 8:
                queue.insert(place, action)
            elif action == 9:
                del queue[place]
            elif action == 10:
                queue.remove(place)
            else:
                queue += [queue[place]]
        except (IndexError, ValueError) as error:
            seen.append(type(error))
    return queue, seen


@given(steps(places), st.none() | st.integers(0, 6))
def test_deques(check, story, most):
    check(deque_story, story, most)


@compiles
def in_order(row, reverse):
    return sorted(enumerate(row), key=operator.itemgetter(1), reverse=reverse)


@compiles
def in_loose_order(row):
    return sorted(enumerate(row), key=cmp_to_key(lambda a, b: 1 if a[1] > b[1] else -1))


@given(st.lists(places, max_size=20) | st.lists(places, min_size=64, max_size=99), st.booleans())
def test_sorting_is_stable(check, row, reverse):
    check(in_order, row, reverse)


@given(st.lists(st.integers(0, 3) | st.just(math.nan), max_size=63), st.booleans())
def test_short_sorts_make_cpythons_comparisons(check, row, reverse):
    check(in_order, row, reverse)
    check(in_loose_order, row)


@compiles
def heap_story(heap, story):
    heapq.heapify(heap)
    seen = []
    for action, item in story:
        if action < 5 or not heap:
            heapq.heappush(heap, item)
        elif action < 8:
            seen.append(heapq.heappop(heap))
        else:
            seen.append((heapq.heapreplace if action < 10 else heapq.heappushpop)(heap, item))
    return heap, seen, heapq.nsmallest(3, heap), heapq.nlargest(3, heap)


# An int and a float that tie can still be told apart.
ties = st.integers(0, 4) | st.integers(0, 4).map(float)


@given(st.lists(ties), steps(ties))
def test_heaps(check, heap, story):
    check(heap_story, heap, story)


@compiles
def lengths(parts):
    return math.hypot(*parts), math.dist(parts, parts[::-1])


@given(st.lists(st.integers(-9999, 9999).map(lambda n: n / 97), max_size=4))
def test_lengths_are_rounded_as_python_rounds_them(check, parts):
    check(lengths, parts)
