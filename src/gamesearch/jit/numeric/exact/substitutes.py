"""Substitutes: built-in functions written in Python, which are compiled as users' code is.

Unlike users' code they may keep an iterator in a variable, as each reads it in one loop only.
"""

from collections.abc import Iterator
from operator import index
from types import FunctionType
from typing import Any

from gamesearch.bits import highest_bit, popcount

_LARGEST_EXPONENT = 4096


def is_substitute(function: FunctionType) -> bool:
    """Whether it is defined here. Only the compiler calls this."""
    return function.__globals__ is globals()


def same_item(first: Any, second: Any) -> Any:
    """`==` as a container applies it. The compiler emits `operators.same_item` for this."""
    return first is second or first == second


def contains(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if same_item(item, wanted):
            return True
    return False


def in_range(first: int, step: int, length: int, wanted: int) -> bool:
    steps, rest = divmod(wanted - first, step)
    return rest == 0 and 0 <= steps < length


def count(items: Any, wanted: Any, /) -> int:
    total = 0
    for item in items:
        total += same_item(item, wanted)
    return total


def any_of(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def sum_of(items: Any, /, start: int = 0) -> int:
    """Ints only: how Python rounds a sum of floats depends on its version."""
    total = start
    for item in items:
        total = index(total) + index(item)
    return total


def numbered(items: Any, /, start: int = 0) -> Iterator[tuple[int, Any]]:
    number = index(start)
    for item in items:
        yield number, item
        number += 1


def backwards(items: Any, size: int) -> Iterator[Any]:
    for place in range(size - 1, -1, -1):
        yield items[place]


def power(base: int, exponent: int) -> int:
    if not 0 <= exponent <= _LARGEST_EXPONENT:
        raise OverflowError
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


def quotient_and_rest(top: int, bottom: int, /) -> tuple[int, int]:
    return top // bottom, top % bottom


def bit_count(number: int, /) -> int:
    return popcount(abs(number))


def bit_length(number: int, /) -> int:
    return highest_bit(abs(number)) + 1
