"""Python's built-in functions in plain Python, for the cases that numba lacks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamesearch import bits


def any_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def list_of(items: Any) -> Any:
    result = []
    for item in items:
        result.append(item)
    return result


def contains(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def count(items: Any, wanted: Any) -> int:
    total = 0
    for item in items:
        if item == wanted:
            total += 1
    return total


def index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError("the item is not in the sequence")


def backwards(items: Any) -> Iterator[Any]:
    for place in range(len(items) - 1, -1, -1):
        yield items[place]


def range_backwards(numbers: Any) -> Any:
    last = numbers.start + (len(numbers) - 1) * numbers.step
    return range(last, numbers.start - numbers.step, -numbers.step)


def itself(item: Any) -> Any:
    return item


def least(items: Any, key: Any = itself, default: Any = None) -> Any:
    return _extreme(items, key, default, False)


def greatest(items: Any, key: Any = itself, default: Any = None) -> Any:
    return _extreme(items, key, default, True)


def _extreme(items: Any, key: Any, default: Any, highest: bool) -> Any:
    rest = iter(items)
    for best in rest:
        best_key = key(best)
        for item in rest:
            item_key = key(item)
            if precedes(best_key, item_key) if highest else precedes(item_key, best_key):
                best, best_key = item, item_key
        return best
    if default is None:
        raise ValueError("min() or max() of an empty sequence")
    return default


def in_order(items: Any, key: Any = itself, reverse: bool = False) -> Any:
    """An insertion sort: stable as Python's is, and quick for a list of moves."""
    result = list_of(items)
    keys = [key(item) for item in result]
    for end in range(1, len(result)):
        item, item_key, at = result[end], keys[end], end
        while at and (keys[at - 1] < item_key if reverse else item_key < keys[at - 1]):
            result[at], keys[at] = result[at - 1], keys[at - 1]
            at -= 1
        result[at], keys[at] = item, item_key
    return result


def copy_of(items: Any) -> Any:
    return items.copy()


def replace_in_list(items: Any, at: int, value: Any) -> Any:
    result = list_of(items)
    result[at] = value
    return result


def bit_count(number: int) -> int:
    return bits.popcount(abs(number))


def bit_length(number: int) -> int:
    return bits.highest_bit(abs(number)) + 1


class Binary(NamedTuple):
    """What `bin` returns, for the sake of `bin(board).count("1")`."""

    number: int

    def count(self, digit: Any) -> int:
        ones = bit_count(self.number)
        return ones if ord(digit) == ord("1") else max(bit_length(self.number), 1) - ones + 1


def binary(number: int) -> Binary:
    return Binary(number)


def sliced(items: Any, part: Any) -> Any:
    start, stop, step = part.indices(len(items))
    return [items[place] for place in range(start, stop, step)]


def joined(first: Any, second: Any) -> Any:
    result = list_of(first)
    for item in second:
        result.append(item)
    return result


def equal(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(first[at] == second[at] for at in range(len(first)))


def unequal(first: Any, second: Any) -> bool:
    return not equal(first, second)


def first_of(items: Any) -> Any:
    for item in items:
        return item
    raise StopIteration("the iterator has no more items")


def first_or(items: Any, default: Any) -> Any:
    for item in items:
        return item
    return default


def filtered(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if test is None else test(item):
            yield item


def mapped(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def reduced(function: Any, items: Any, start: Any = None) -> Any:
    rest = iter(items)
    total = first_of(rest) if start is None else start
    for item in rest:
        total = function(total, item)
    return total


def pairs(firsts: Any, seconds: Any) -> Iterator[Any]:
    for first in firsts:
        for second in seconds:
            yield first, second


def chained(first: Any, second: Any) -> Iterator[Any]:
    yield from first
    yield from second


def cast(kind: Any, value: Any) -> Any:
    return value


def all_along(array: Any, axis: Any = None) -> Any:
    return array.all() if axis is None else (array == 0).sum(axis=axis) == 0


def any_along(array: Any, axis: Any = None) -> Any:
    return array.any() if axis is None else (array != 0).sum(axis=axis) > 0


def trace(array: Any) -> Any:
    return sum(array[at, at] for at in range(min(array.shape)))


def array_copy(array: Any, dtype: Any = None) -> Any:
    return array.copy() if dtype is None else array.astype(dtype)


def array_from(items: Any, dtype: Any = None) -> Any:
    return np.asarray(items) if dtype is None else np.asarray(items, dtype)


def array_from_table(items: Any, dtype: Any = None) -> Any:
    return array_from(list_of(items), dtype)


def precedes(first: Any, second: Any) -> Any:
    """`first < second`. It has a compiled form of its own, as numba cannot compare bytes."""
    return first < second


def bytes_precede(first: Any, second: Any) -> Any:
    for at in range(min(len(first), len(second))):
        if first[at] != second[at]:
            return first[at] < second[at]
    return len(first) < len(second)


def dot(first: Any, second: Any) -> Any:
    return sum(first[at] * second[at] for at in range(max(len(first), len(second))))
