"""Sums and their like along an axis."""

from gamesearch.jit.objects.arrays import buffers, dtypes, views
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, INT64, OBJECT, UINT64
from gamesearch.jit.objects.arrays.kernels import MAXIMUM, MINIMUM, combined
from gamesearch.jit.objects.arrays.views import lengths, strides
from gamesearch.jit.objects.runtime import arithmetic
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    ARRAY,
    CONTIGUOUS,
    GT,
    LT,
    MUL,
    OR,
    ORDER_UNKNOWN,
    TUPLE,
    XOR,
    Array,
    Floats,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    address,
    bits_of,
    float_of,
    inline,
    machine,
    raw,
    shallow,
    tagged,
)
from gamesearch.jit.objects.runtime.values import as_index, is_a, is_small, small

BITWISE_AND, BITWISE_OR = 150, 151
COUNT, FIRST_MAXIMUM, FIRST_MINIMUM = range(200, 203)
_SMALL = 256
_NO_FORM = "it uses a NumPy reduction that has no compiled form for that dtype"


@inline
def total_dtype(dtype: int) -> int:
    return dtype if dtype >= INT64 else UINT64 if dtypes.is_unsigned(dtype) else INT64


@shallow
def reduce(operation: int, value: Array, axis: Value, keepdims: bool) -> Value:
    """Reduce along an axis, or along all if it is `None`. `OR` is `any`, and `AND` is `all`."""
    is_sum = operation == OR or operation == AND or operation == COUNT or operation == ADD
    if is_a(value, ARRAY) and value.dtype < FLOAT32 and is_sum and not keepdims:
        if axis is None and (value.ndim == 1 or value.flags & CONTIGUOUS):
            step = value.stride3 if value.ndim == 1 else 1
            word = _of_ints(operation, value.at, value.size, step)
            return dtypes.scalar(word, _result_dtype(operation, value.dtype))
        if value.ndim == 2 and is_small(axis) and 0 <= small(axis) <= 1 and value.size <= _SMALL:
            return _along_grid(operation, value, small(axis))
    return _reduce(operation, value, axis, keepdims)


@shallow
def _along_grid(operation: int, grid: Array, axis: int) -> Array:
    """`reduce` for a small 2-D array of ints, such as a board."""
    made = views.row(lengths(grid)[1 - axis], _result_dtype(operation, grid.dtype))
    length, step, gap = lengths(grid)[axis], strides(grid)[axis], strides(grid)[1 - axis]
    for place in range(made.size):
        made.at[place] = _of_ints(operation, grid.at + place * gap, length, step)
    return made


def _reduce(operation: int, value: Value, axis: Value, keepdims: bool) -> Value:
    array = as_array(value)
    is_count = operation == OR or operation == AND or operation == COUNT
    if array.dtype >= OBJECT and not is_count:
        if operation == ADD and array.dtype == OBJECT and not keepdims:
            return _total_of_ints(array, axis)
        raise GiveUp(_NO_FORM)
    if array.dtype >= FLOAT32 and (operation == XOR or BITWISE_AND <= operation <= BITWISE_OR):
        raise GiveUp(_NO_FORM)
    if axis is None:
        word = _of_row(operation, buffers.own_items(array), array.size, 1, array.dtype)
        total = dtypes.scalar(word, _result_dtype(operation, array.dtype))
        return views.reshaped(as_array(total), (1,) * array.ndim) if keepdims else total
    wanted = 0
    for each in axis if is_a(axis, TUPLE) and operation <= COUNT else (axis,):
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


def _total_of_ints(array: Array, axis: Value) -> Value:
    """The sum of an array of objects, if they are ints that are too small to overflow."""
    numbers = buffers.converted(array, OBJECT)
    for place in range(numbers.size):
        item = tagged(numbers.at[place])
        if not (is_small(item) and -(1 << 31) < small(item) < 1 << 31):
            raise GiveUp(_NO_FORM)
        numbers.at[place] = small(item)
    numbers.dtype = INT64
    totals = as_array(reduce(ADD, numbers, axis, False))
    return views.unless_single(buffers.converted(totals, OBJECT))


@inline
def _result_dtype(operation: int, dtype: int) -> int:
    if operation == OR or operation == AND:
        return BOOL
    return INT64 if operation >= COUNT else total_dtype(dtype) if operation <= MUL else dtype


def _along(operation: int, array: Array, axis: int) -> Array:
    made, inner = views.without_axis(array, axis), 1
    made.flags = 0 if made.ndim < 2 or views.is_in_c_order(array) else ORDER_UNKNOWN
    if views.allocated(made, _result_dtype(operation, array.dtype)).size == 0:
        if lengths(array)[axis] == 0 and operation >= MAXIMUM:
            raise GiveUp(_NO_FORM)
    for later in range(axis + 1, array.ndim):
        inner *= lengths(array)[later]
    items, length, place = buffers.own_items(array), lengths(array)[axis], 0
    is_count = operation == OR or operation == AND or operation == COUNT
    if array.dtype < FLOAT32 and (is_count or operation == ADD):
        if is_count and array.dtype != BOOL:
            items = buffers.items_of(array, array, BOOL)
        _add_up(made, items, length, inner)
        for place in range(made.size if is_count else 0):
            made.at[place] = _verdict(operation, made.at[place], length)
        return made
    if operation == ADD and inner > 1 and _add_floats(made, address(raw(items)), length, inner):
        return made
    while place < made.size:
        for offset in range(inner):
            made.at[place + offset] = _of_row(operation, items + offset, length, inner, array.dtype)
        items, place = items + length * inner, place + inner
    return made


def _add_up(made: Array, items: Words, length: int, inner: int) -> None:
    sums, count = made.at, made.size
    machine("clear", sums, 8 * count)
    if inner == 1 and length < 16:  # The longer loop goes inside.
        for turn in range(length):
            for place in range(count):
                sums[place] += items[place * length + turn]
    elif inner == 1:
        for place in range(count):
            sums[place] = _of_row(ADD, items + place * length, length, 1, INT64)
    else:
        for _ in range(count // max(inner, 1)):
            for _ in range(length):
                for place in range(inner):
                    sums[place] += items[place]
                items = items + inner
            sums = sums + inner


def _add_floats(made: Array, numbers: Floats, length: int, inner: int) -> bool:
    """Add up floats along an axis, and return whether all the sums are finite."""
    sums: Floats = address(raw(made.at))
    machine("clear", sums, 8 * made.size)
    for start in range(0, made.size, inner):
        for _ in range(length):
            for place in range(inner):
                sums[start + place] += numbers[place]
            numbers = numbers + inner
    for place in range(made.size):
        made.at[place] = dtypes.rounded(sums[place], made.dtype)
        if machine("abs", sums[place]) > 1e308:
            return False
    return True


@inline
def _of_row(operation: int, items: Words, length: int, step: int, dtype: int) -> int:
    is_sum = operation == OR or operation == AND or operation == COUNT or operation == ADD
    if dtype < FLOAT32 and is_sum:
        return _of_ints(operation, items, length, step)
    return _of_any_row(operation, items, length, step, dtype)


@inline
def _of_ints(operation: int, items: Words, length: int, step: int) -> int:
    """A sum, or a count of the items that are true."""
    total = 0
    if operation == ADD:
        for place in range(length):
            total += items[place * step]
        return total
    for place in range(length):
        total += items[place * step] != 0
    return _verdict(operation, total, length)


@inline
def _verdict(operation: int, count: int, length: int) -> int:
    """What `any`, `all` or a count gives when `count` of `length` items are true."""
    if operation == COUNT:
        return count
    return count > 0 if operation == OR else count == length


def _of_any_row(operation: int, items: Words, length: int, step: int, dtype: int) -> int:
    if operation == OR or operation == AND or operation == COUNT:
        count = 0
        for place in range(length):
            count += dtypes.is_true(items[place * step], dtype)
        return _verdict(operation, count, length)
    if operation == ADD:
        return _float_total(address(raw(items)), length, step, dtype)
    if operation == MUL:
        product = dtypes.stored(1, dtype)
        for place in range(length):
            product = combined(MUL, product, items[place * step], dtype)
        return product
    if operation == XOR or BITWISE_AND <= operation <= BITWISE_OR:
        each = XOR if operation == XOR else AND if operation == BITWISE_AND else OR
        bits = dtypes.cast(-1, INT64, dtype) if each == AND else 0
        for place in range(length):
            bits = combined(each, bits, items[place * step], INT64)
        return bits
    if length == 0:
        raise ValueError
    if dtype < UINT64:
        high = low = items[0]
        for place in range(length):
            high, low = max(high, items[place * step]), min(low, items[place * step])
        extreme, first = high if operation == MAXIMUM or operation == FIRST_MAXIMUM else low, 0
        while operation > COUNT and items[first * step] != extreme:
            first += 1
        return first if operation > COUNT else extreme
    best, relation = 0, GT if operation == MAXIMUM or operation == FIRST_MAXIMUM else LT
    for place in range(length):
        word = items[place * step]
        if dtype >= FLOAT32 and float_of(word) != float_of(word):
            best = place
            break
        if combined(relation, word, items[best * step], dtype):
            best = place
    return items[best * step] if operation == MAXIMUM or operation == MINIMUM else best


@inline
def finite(number: float, dtype: int) -> int:
    word = dtypes.rounded(number, dtype)
    if not machine("abs", float_of(word)) < 1e308:
        raise GiveUp("a sum of NumPy floats is not finite")
    return word


def _float_total(numbers: Floats, count: int, step: int, dtype: int) -> int:
    total = pairwise(numbers, count, step) + 0.0
    if not arithmetic.is_finite(total):
        for place in range(count):
            number = numbers[place * step]
            if number != number or number == total:
                return bits_of(total)
    return finite(total, dtype)


def pairwise(numbers: Floats, count: int, step: int) -> float:
    """NumPy's order for a row: halves down to blocks of 128, each added in eight lanes."""
    in_lanes = count & ~7 if step == 1 else 0
    if count > 128 and in_lanes:
        half = count // 16 * 8
        return pairwise(numbers, half, 1) + pairwise(numbers + half, count - half, 1)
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


def accumulate(operation: int, array: Array, axis: int) -> Array:
    if array.dtype >= OBJECT or (array.dtype >= FLOAT32 and AND <= operation <= XOR):
        raise GiveUp(_NO_FORM)
    made = buffers.converted(array, total_dtype(array.dtype) if operation <= MUL else array.dtype)
    axis = views.axis_of(axis, made.ndim)
    items, step = made.at, views.strides(made)[axis]
    block = step * lengths(made)[axis]
    for start in range(0, made.size, max(block, 1)):
        for place in range(start + step, start + block):
            items[place] = combined(operation, items[place - step], items[place], made.dtype)
    return made
