"""An array's items as one row in C order: reading them, copying them and writing them back."""

from gamesearch.jit.objects.arrays import dtypes, views
from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import (
    CONTIGUOUS,
    Array,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import GiveUp, inline


@inline
def _step(array: Array, place: int) -> int:
    return (
        0 if views.all_lengths(array)[place] == 1 else views.all_lengths(array)[views.AXES + place]
    )


@inline
def _visit(array: Array, shape: Array, items: Words, is_writing: bool) -> None:
    """Copy between an array, broadcast to a shape, and a row in order."""
    width, plane, step = shape.length3, shape.length2 * shape.length3, _step(array, 3)
    to_next_row = _step(array, 2) - width * step
    for first in range(shape.length0 if shape.size else 0):
        for second in range(shape.length1):
            # Rows are short, so one loop goes over a whole plane.
            item, left = array.at + (first * _step(array, 0) + second * _step(array, 1)), width
            for place in range(plane):
                if is_writing:
                    item[0] = items[place]
                else:
                    items[place] = item[0]
                item, left = item + step, left - 1
                if left == 0:
                    item, left = item + to_next_row, width
            items = items + plane


def gather(array: Array, shape: Array, dtype: int, items: Words) -> None:
    """Write an array's items to a row, broadcast to a shape and cast."""
    if array.flags & CONTIGUOUS and array.size == shape.size:
        memory.copy_words(items, array.at, array.size)
    else:
        _visit(array, shape, items, False)
    if not dtypes.keeps_word(array.dtype, dtype):
        dtypes.cast_row(items, shape.size, array.dtype, dtype)


@inline
def items_of(array: Array, shape: Array, dtype: int) -> Words:
    """The items in order, broadcast and cast. They are only for reading."""
    is_whole = array.flags & CONTIGUOUS != 0 and array.size == shape.size
    if is_whole and dtypes.keeps_word(array.dtype, dtype):
        return array.at
    items: Words = memory.allocate(shape.size)
    gather(array, shape, dtype, items)
    return items


@inline
def own_items(array: Array) -> Words:
    return items_of(array, array, array.dtype)


def copy(array: Array, dtype: int) -> Array:
    """A copy in C order."""
    made = views.new_view(array)
    made.flags = 0
    gather(array, views.allocated(made, dtype), dtype, made.at)
    return made


def converted(array: Array, dtype: int) -> Array:
    """A copy in another dtype, with the order in memory that NumPy would keep."""
    made = views.like(array, dtype)
    gather(array, made, dtype, made.at)
    return made


def scatter(array: Array, items: Words) -> None:
    """Write a row of items into an array."""
    views.writing(array)
    if array.flags & CONTIGUOUS:
        memory.copy_words(array.at, items, array.size)
    else:
        _visit(array, array, items, True)


def items_to_assign(source: Array, shape: Array, dtype: int) -> Words:
    """A copy of the items to assign to a shape."""
    for place in range(views.AXES):
        length = views.all_lengths(source)[place]
        if length != 1 and length != views.all_lengths(shape)[place]:
            raise GiveUp(views.NO_MATCH)
    items: Words = memory.allocate(shape.size)
    gather(source, shape, dtype, items)
    return items
