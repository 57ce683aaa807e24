"""Python's built-in functions in plain Python, for the cases that numba lacks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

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


def sum_of(items: Any, start: Any = 0) -> Any:
    total = start
    for item in items:
        total = total + item
    return total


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
            if item_key > best_key if highest else item_key < best_key:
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
