"""Sums and their like along an axis, and products of matrices."""

from gamesearch.jit.objects.arrays import dtypes, elementwise, views
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, INT64, OBJECT, UINT64
from gamesearch.jit.objects.arrays.elementwise import MAXIMUM, MINIMUM
from gamesearch.jit.objects.arrays.views import lengths
from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    CONTIGUOUS,
    GT,
    LT,
    MUL,
    OR,
    ORDER_UNKNOWN,
    Array,
    Floats,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    address,
    float_of,
    inline,
    machine,
    raw,
)
from gamesearch.jit.objects.runtime.values import as_index, is_sequence

COUNT, FIRST_MAXIMUM, FIRST_MINIMUM = range(200, 203)
_NO_FORM = "it uses a NumPy reduction that has no compiled form for that dtype"


@inline
def total_dtype(dtype: int) -> int:
    return dtype if dtype >= INT64 else UINT64 if dtypes.is_unsigned(dtype) else INT64


def reduce(operation: int, value: Value, axis: Value, keepdims: bool) -> Value:
    """`OR` is `any`, and `AND` is `all`."""
    array = views.as_array(value)
    if array.dtype >= OBJECT and operation != OR and operation != AND and operation != COUNT:
        raise GiveUp(_NO_FORM)
    if axis is None:
        word = _of_row(operation, views.own_items(array), array.size, 1, array.dtype)
        total = dtypes.scalar(word, _result_dtype(operation, array.dtype))
        return views.reshaped(views.as_array(total), (1,) * array.ndim) if keepdims else total
    wanted = 0
    for each in axis if is_sequence(axis) and operation <= COUNT else (axis,):
        bit = 1 << views.axis_of(as_index(each), array.ndim)
        if wanted & bit:
            raise GiveUp("an axis is named twice")
        wanted |= bit
    if wanted == 0:
        raise GiveUp(_NO_FORM)
    for place in range(array.ndim - 1, -1, -1):
        if wanted >> place & 1:
            array = _along(operation, array, place)
            operation = ADD if operation == COUNT else operation
            array = views.with_axis(array, place, 1, 0) if keepdims else array
    return views.unless_single(array)


@inline
def _result_dtype(operation: int, dtype: int) -> int:
    if operation == OR or operation == AND:
        return BOOL
    return INT64 if operation >= COUNT else total_dtype(dtype) if operation <= MUL else dtype


def _along(operation: int, array: Array, axis: int) -> Array:
    rest = views.without_axis(array, axis)
    made, inner = views.like(rest, _result_dtype(operation, array.dtype)), 1
    if array.flags & CONTIGUOUS:
        made.flags = CONTIGUOUS | array.flags & ORDER_UNKNOWN
    for later in range(axis + 1, array.ndim):
        inner *= lengths(array)[later]
    items, length, place = views.own_items(array), lengths(array)[axis], 0
    while place < made.size:
        for offset in range(inner):
            made.at[place + offset] = _of_row(operation, items + offset, length, inner, array.dtype)
        items, place = items + length * inner, place + inner
    return made


@inline
def _of_row(operation: int, items: Words, length: int, step: int, dtype: int) -> int:
    if dtype < FLOAT32 and (operation == OR or operation == AND or operation == COUNT):
        count = 0
        for place in range(length):
            count += items[place * step] != 0
        return _verdict(operation, count, length)
    if dtype < FLOAT32 and operation == ADD:
        total = 0
        for place in range(length):
            total += items[place * step]
        return total
    return _of_any_row(operation, items, length, step, dtype)


@inline
def _verdict(operation: int, count: int, length: int) -> int:
    return (
        count
        if operation == COUNT
        else 1
        if (count > 0 if operation == OR else count == length)
        else 0
    )


def _of_any_row(operation: int, items: Words, length: int, step: int, dtype: int) -> int:
    if operation == OR or operation == AND or operation == COUNT:
        count = 0
        for place in range(length):
            count += dtypes.is_true(items[place * step], dtype)
        return _verdict(operation, count, length)
    if operation == ADD:
        return _finite(_pairwise(address(raw(items)), length, step) + 0.0, dtype)
    if operation == MUL:
        product = dtypes.stored(1, dtype)
        for place in range(length):
            product = elementwise.combined(MUL, product, items[place * step], dtype)
        return product
    if length == 0:
        raise ValueError
    best, relation = 0, GT if operation == MAXIMUM or operation == FIRST_MAXIMUM else LT
    for place in range(length):
        word = items[place * step]
        if dtype >= FLOAT32 and float_of(word) != float_of(word):
            raise GiveUp("it looks for the extreme of an array that holds a NaN")
        if elementwise.combined(relation, word, items[best * step], dtype):
            best = place
    return items[best * step] if operation == MAXIMUM or operation == MINIMUM else best


@inline
def _finite(number: float, dtype: int) -> int:
    word = dtypes.rounded(number, dtype)
    if not machine("abs", float_of(word)) < 1e308:
        raise GiveUp("a sum of NumPy floats is not finite")
    return word


def _pairwise(numbers: Floats, count: int, step: int) -> float:
    """NumPy's order for a row: halves down to blocks of 128, each added in eight lanes."""
    in_lanes = count & ~7 if step == 1 else 0
    if count > 128 and in_lanes:
        half = count // 16 * 8
        return _pairwise(numbers, half, 1) + _pairwise(numbers + half, count - half, 1)
    total = _four_lanes(numbers, in_lanes) + _four_lanes(numbers + 4, in_lanes)
    for place in range(in_lanes, count):
        total += numbers[place * step]
    return total


@inline
def _four_lanes(numbers: Floats, count: int) -> float:
    first = second = third = fourth = 0.0
    for at in range(0, count, 8):
        first, second = first + numbers[at], second + numbers[at + 1]
        third, fourth = third + numbers[at + 2], fourth + numbers[at + 3]
    return (first + second) + (third + fourth)


def running_total(array: Array, axis: int) -> Array:
    if array.dtype >= OBJECT:
        raise GiveUp(_NO_FORM)
    made = views.copy(array, total_dtype(array.dtype))
    axis = views.axis_of(axis, made.ndim)
    step, length = views.strides(made)[axis], lengths(made)[axis]
    for place in range(made.size):
        if place // step % length:
            made.at[place] = elementwise.combined(
                ADD, made.at[place - step], made.at[place], made.dtype
            )
    return made


def matrix_product(first: Value, second: Value) -> Value:
    """`@`, for a stack of matrices or less on the left, and one matrix or less on the right."""
    left, right = views.as_array(first), views.as_array(second)
    inner = left.length3
    dtype = dtypes.promoted(left.dtype, right.dtype)
    if not (left.ndim and 1 <= right.ndim <= 2) or lengths(right)[0] != inner or dtype >= OBJECT:
        raise GiveUp("it multiplies matrices whose shapes do not match, or have no compiled form")
    width = right.length3 if right.ndim == 2 else 1
    shape = views.without_axis(left, left.ndim - 1)
    shape = views.with_axis(shape, shape.ndim, width, 0) if right.ndim == 2 else shape
    shape.flags = 0
    made = views.allocated(shape, dtype)
    machine("clear", made.at, 8 * made.size)
    x, y = views.items_of(left, left, dtype), views.items_of(right, right, dtype)
    for row in range(made.size // max(width, 1)):
        if dtype >= FLOAT32:
            _float_row(
                address(raw(made.at + row * width)),
                address(raw(x + row * inner)),
                address(raw(y)),
                inner,
                width,
            )
        else:
            _int_row(made.at + row * width, x + row * inner, y, inner, width)
    for place in range(made.size):
        word = made.at[place]
        made.at[place] = (
            _finite(float_of(word), dtype) if dtype >= FLOAT32 else dtypes.cast(word, INT64, dtype)
        )
    return views.unless_single(made)


def _float_row(sums: Floats, row: Floats, matrix: Floats, inner: int, width: int) -> None:
    if width == 1:
        products: Floats = memory.allocate(inner)
        for place in range(inner):
            products[place] = row[place] * matrix[place]
        sums[0] += _pairwise(products, inner, 1)
        return
    for place in range(inner):
        factor, others = row[place], matrix + place * width
        for column in range(width):
            sums[column] += factor * others[column]


def _int_row(sums: Words, row: Words, matrix: Words, inner: int, width: int) -> None:
    for place in range(inner):
        factor = row[place]
        for column in range(width if factor else 0):
            sums[column] += factor * matrix[place * width + column]
