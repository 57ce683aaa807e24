"""Adding floats in the order that Python and NumPy do, so that the last digits agree."""

import math
import sys
from typing import Any

_IS_COMPENSATED = sys.version_info >= (3, 12)


def plain_step(total: Any, error: Any, item: Any) -> tuple[Any, Any]:
    return total + item, error


def compensated_step(total: Any, error: Any, item: Any) -> tuple[Any, Any]:
    """Neumaier's step, which keeps what rounding loses. With ints that is always 0."""
    after = total + item
    if abs(total) >= abs(item):
        return after, error + (total - after + item)
    return after, error + (item - after + total)


def step_for(is_float: bool, is_numpy: bool) -> Any:
    """Python's `sum` compensates its own floats, but not NumPy's."""
    return compensated_step if _IS_COMPENSATED and is_float and not is_numpy else plain_step


def finished(total: Any, error: Any) -> Any:
    return total + error if math.isfinite(error) else total


def sum_by(step: Any, items: Any, start: Any = 0) -> Any:
    total, error = start, 0
    for item in items:
        total, error = step(total, error, item)
    return finished(total, error)


def array_sum(array: Any) -> float:
    return _pairwise(array.ravel(), 0, array.size)


def _pairwise(numbers: Any, start: int, count: int) -> float:
    """Halves down to blocks of 128, each of which is added in eight lanes."""
    if count > 128:
        half = count // 16 * 8
        return _pairwise(numbers, start, half) + _pairwise(numbers, start + half, count - half)
    in_lanes = count // 8 * 8
    total = 0.0
    if in_lanes:
        end = start + in_lanes
        total = _four_lanes(numbers, start, end) + _four_lanes(numbers, start + 4, end)
    for at in range(start + in_lanes, start + count):
        total += numbers[at]
    return total


def _four_lanes(numbers: Any, start: int, end: int) -> float:
    first = second = third = fourth = 0.0
    for at in range(start, end, 8):
        first, second = first + numbers[at], second + numbers[at + 1]
        third, fourth = third + numbers[at + 2], fourth + numbers[at + 3]
    return (first + second) + (third + fourth)
