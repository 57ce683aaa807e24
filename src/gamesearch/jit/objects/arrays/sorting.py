"""Sorting along an axis."""

from gamesearch.jit.objects.arrays import buffers, dtypes, views
from gamesearch.jit.objects.arrays.dtypes import INT64, OBJECT
from gamesearch.jit.objects.arrays.kernels import combined
from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import LT, ORDER_UNKNOWN, Array, Words
from gamesearch.jit.objects.runtime.primitives import GiveUp, float_of

ITEMS, STABLE_PLACES, PLACES = range(3)
"""What a sort gives."""


def sort(array: Array, axis: int, wanted: int) -> Array:
    axis, dtype = views.axis_of(axis, array.ndim), array.dtype
    rows = buffers.copy(views.moved_axis(array, axis, array.ndim - 1), dtype)
    require_order(rows)
    length = rows.length3
    for start in range(0, rows.size, max(length, 1)):
        items = rows.at + start
        order = _order(items, length, dtype)
        for place in range(1, length if wanted == PLACES else 0):
            if not combined(LT, items[order[place - 1]], items[order[place]], dtype):
                raise GiveUp(
                    'the order of ties in `argsort` depends on the processor. Pass kind="stable"'
                )
        for place in range(length if wanted == ITEMS else 0):
            order[place] = items[order[place]]
        memory.copy_words(items, order, length)
    rows.dtype = dtype if wanted == ITEMS else INT64
    made = buffers.copy(views.moved_axis(rows, array.ndim - 1, axis), rows.dtype)
    made.flags |= 0 if views.is_in_c_order(array) else ORDER_UNKNOWN
    return made


def require_order(array: Array) -> None:
    if array.dtype == OBJECT:
        raise GiveUp("it sorts an array of objects")
    items = buffers.own_items(array)
    for place in range(array.size if dtypes.is_float(array.dtype) else 0):
        if float_of(items[place]) != float_of(items[place]):
            raise GiveUp("it sorts an array that holds a NaN")


def _order(items: Words, count: int, dtype: int) -> Words:
    """The places of the items in a stable order, by merging runs of twice the width each time."""
    order: Words = memory.allocate(count)
    merged: Words = memory.allocate(count)
    for place in range(count):
        order[place] = place
    width = 1
    while width < count:
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for place in range(start, end):
                if left == middle or (
                    right < end
                    and combined(LT, items[order[right]], items[order[left]], dtype) != 0
                ):
                    merged[place], right = order[right], right + 1
                else:
                    merged[place], left = order[left], left + 1
        order, merged, width = merged, order, 2 * width
    return order
