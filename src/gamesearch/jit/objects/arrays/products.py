"""Products of matrices."""

from gamesearch.jit.objects.arrays import buffers, dtypes, reductions, views
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import FLOAT32, INT64, OBJECT
from gamesearch.jit.objects.arrays.views import lengths
from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import ORDER_UNKNOWN, Floats, Value, Words
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    address,
    float_of,
    inline,
    machine,
    raw,
)


def matrix_product(first: Value, second: Value) -> Value:
    """`@`. The left operand may be a stack of matrices, and the right has at most two axes."""
    left, right = as_array(first), as_array(second)
    inner, dtype = left.length3, dtypes.promoted(left.dtype, right.dtype)
    if not (left.ndim and 1 <= right.ndim <= 2) or lengths(right)[0] != inner or dtype >= OBJECT:
        raise GiveUp("it multiplies matrices whose shapes do not match, or have no compiled form")
    width = right.length3 if right.ndim == 2 else 1
    shape = views.without_axis(left, left.ndim - 1)
    shape = views.with_axis(shape, shape.ndim, width, 0) if right.ndim == 2 else shape
    shape.flags = 0 if left.ndim < 3 or views.is_in_c_order(left) else ORDER_UNKNOWN
    made = views.allocated(shape, dtype)
    machine("clear", made.at, 8 * made.size)
    x, y = buffers.items_of(left, left, dtype), buffers.items_of(right, right, dtype)
    rows = made.size // max(width, 1)
    if dtype >= FLOAT32:
        parts = _floats(memory.allocate(inner >> 2))
        for row in range(rows):
            sums, numbers = _floats(made.at + row * width), _floats(x + row * inner)
            if width == 1:
                sums[0] = _float_dot(numbers, _floats(y), inner, parts)
            else:
                _float_row(sums, numbers, _floats(y), inner, width)
        for place in range(made.size):
            made.at[place] = reductions.finite(float_of(made.at[place]), dtype)
        return views.unless_single(made)
    if width == 1:
        _int_column(made.at, x, y, rows, inner)
    else:
        for row in range(rows):
            _int_row(made.at + row * width, x + row * inner, y, inner, width)
    if dtype < INT64:
        dtypes.cast_row(made.at, made.size, INT64, dtype)
    return views.unless_single(made)


@inline
def _floats(items: Words) -> Floats:
    return address(raw(items))


def _float_row(sums: Floats, row: Floats, matrix: Floats, inner: int, width: int) -> None:
    for place in range(0, inner - 3, 4):  # Four rows at a time spare loads and stores of the sums.
        a, b, c, d = row[place], row[place + 1], row[place + 2], row[place + 3]
        upper, lower = matrix + place * width, matrix + (place + 2) * width
        for column in range(width):
            half = a * upper[column] + b * upper[width + column]
            sums[column] += half + (c * lower[column] + d * lower[width + column])
    for place in range(inner & ~3, inner):
        factor, others = row[place], matrix + place * width
        for column in range(width):
            sums[column] += factor * others[column]


@inline
def _float_dot(x: Floats, y: Floats, count: int, parts: Floats) -> float:
    """A dot product, by four partial sums, since a single running sum cannot be vectorised."""
    quarter, total = count >> 2, 0.0
    for at in range(quarter):
        second, third, fourth = at + quarter, at + 2 * quarter, at + 3 * quarter
        half = x[at] * y[at] + x[second] * y[second]
        parts[at] = half + (x[third] * y[third] + x[fourth] * y[fourth])
    for at in range(4 * quarter, count):
        total += x[at] * y[at]
    return total + reductions.pairwise(parts, quarter, 1)


def _int_column(sums: Words, matrix: Words, column: Words, rows: int, inner: int) -> None:
    """Add the products for one column. Boards are mostly zeros, which are skipped."""
    places: Words = memory.allocate(inner)
    count = 0
    for place in range(inner):
        places[count] = place
        count += column[place] != 0
    for row in range(rows):
        items, total = matrix + row * inner, 0
        if 2 * count < inner:
            for turn in range(count):
                total += items[places[turn]] * column[places[turn]]
        else:
            for place in range(inner):
                total += items[place] * column[place]
        sums[row] = total


def _int_row(sums: Words, row: Words, matrix: Words, inner: int, width: int) -> None:
    for place in range(inner):
        factor = row[place]
        for column in range(width if factor else 0):
            sums[column] += factor * matrix[place * width + column]
