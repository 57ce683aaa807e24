"""Operators between arrays, scalars and Python's values: their dtypes and their shapes."""

from gamesearch.jit.objects.arrays import buffers, dtypes, kernels, views
from gamesearch.jit.objects.arrays.building import as_array, is_rows
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, FLOAT64, INT64, OBJECT, UINT64
from gamesearch.jit.objects.arrays.kernels import NO_FORM, WARNS, combined, is_comparison
from gamesearch.jit.objects.runtime import general_arithmetic, memory
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    ARRAY,
    BYTES,
    DIVIDE,
    EQ,
    FLOAT,
    LEFT,
    MUL,
    NE,
    OR,
    ORDER_UNKNOWN,
    POW,
    SCALAR,
    XOR,
    Array,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    inline,
    machine,
)
from gamesearch.jit.objects.runtime.values import (
    is_a,
    is_int,
    is_small,
    is_text,
    kind_of,
    small,
)

_WEAK = -1
"""In place of a dtype, for a Python int."""


@inline
def _for_bools(operation: int, dtype: int) -> int:
    if dtype == BOOL and (operation == ADD or operation == MUL):
        return OR if operation == ADD else AND
    return operation


def of_arrays(operation: int, first: Array, second: Array, dtype: int) -> Array:
    """An operator on two arrays, worked out in `dtype`."""
    made = views.new_view(first)
    made.flags = 0 if views.is_in_c_order(first) else ORDER_UNKNOWN
    if not (views.same_shape(first, second) and views.is_in_c_order(second)):
        views.broadcast(made, second)
    views.allocated(made, BOOL if is_comparison(operation) else dtype)
    y_step = 0 if second.size == 1 else 1
    x = buffers.items_of(first, made, dtype)
    y = buffers.items_of(second, made if y_step else second, dtype)
    kernels.combine_rows(_for_bools(operation, dtype), dtype, made, x, y, y_step)
    return made


def _with_word(operation: int, array: Array, word: int, dtype: int) -> Value:
    other: Words = memory.allocate(1)
    other[0] = word
    made = views.like(array, BOOL if is_comparison(operation) else dtype)
    kernels.combine_rows(operation, dtype, made, buffers.own_items(array), other, 0)
    return views.unless_single(made)


def _of_words(operation: int, x: int, y: int, dtype: int) -> Value:
    word = combined(_for_bools(operation, dtype), x, y, dtype)
    if is_comparison(operation) or dtype == BOOL:
        return dtypes.scalar(word, BOOL)
    if dtype >= FLOAT32:
        return dtypes.scalar(word, dtype)
    is_exact = machine("below", x + (1 << 31) | y + (1 << 31), 1 << 32) and dtype != UINT64
    if operation <= MUL and not (is_exact and dtypes.fits(word, dtype)):
        first, second = dtypes.python_value(x, dtype), dtypes.python_value(y, dtype)
        result = dtypes.python_value(dtypes.wrapped(word, dtype), dtype)
        if general_arithmetic.binary(operation, first, second) != result:
            raise GiveUp(WARNS)
    return dtypes.scalar(dtypes.wrapped(word, dtype), dtype)


@inline
def is_weak(value: Value) -> bool:
    """Whether a value is one of Python's own numbers, which take on the other operand's dtype."""
    return is_int(value) or is_a(value, FLOAT)


@inline
def _dtype_of(value: Array) -> int:
    return value.dtype if is_a(value, ARRAY) else dtypes.dtype_for(value)


def common_dtype(first: Value, second: Value) -> int:
    if is_weak(first) == is_weak(second):
        return dtypes.promoted(_dtype_of(first), _dtype_of(second))
    weak, dtype = (first, _dtype_of(second)) if is_weak(first) else (second, _dtype_of(first))
    if dtype > OBJECT:
        raise GiveUp(NO_FORM)
    if is_int(weak):
        return INT64 if dtype == BOOL else dtype
    return FLOAT64 if dtype < FLOAT32 else dtype


def _working_dtype(operation: int, first: Value, second: Value) -> int:
    dtype = common_dtype(first, second)
    if is_comparison(operation):
        if dtype == FLOAT64 and not (is_weak(first) or is_weak(second)):
            if max(_dtype_of(first), _dtype_of(second)) == UINT64:
                raise GiveUp(NO_FORM)
        return INT64 if dtype < INT64 else dtype
    if dtype > OBJECT or (dtypes.is_float(dtype) and LEFT <= operation <= XOR):
        raise GiveUp(NO_FORM)
    if operation == DIVIDE and dtype < FLOAT32:
        return FLOAT64
    is_on_bools = operation == ADD or operation == MUL or operation >= AND
    if (dtype == BOOL and not is_on_bools) or (
        operation == POW and is_a(first, ARRAY) and _dtype_of(first) == BOOL
    ):
        raise GiveUp(NO_FORM)
    return dtype


@inline
def operand(value: Value) -> Value:
    return as_array(value) if is_rows(value) else value


def as_dtype(value: Value, dtype: int) -> Array:
    """An operand as an array. Only a Python number needs to be told its dtype."""
    if is_a(value, ARRAY):
        return value
    own = dtype if is_weak(value) else dtypes.dtype_for(value)
    made = views.allocated(views.new_shape(0), own)
    made.at[0] = dtypes.stored(value, own)
    return made


@inline
def _evident_dtype(value: Array) -> int:
    if is_small(value):
        return _WEAK
    if is_a(value, ARRAY):
        return value.dtype
    return dtypes.dtype_in(value) if is_a(value, SCALAR) else OBJECT


@inline
def _word_in(value: Value) -> int:
    return small(value) if is_small(value) else dtypes.bits_in(value)


@inline
def _int_dtype(operation: int, first: Value, second: Value) -> int:
    """The integer dtype to work in, if both operands fit it with no cast. Otherwise `_WEAK`."""
    left, right = _evident_dtype(first), _evident_dtype(second)
    dtype = max(left, right)
    if dtype > UINT64 or operation == DIVIDE or operation == POW:
        return _WEAK
    if dtype == UINT64:  # As in a bitboard.
        is_natural = min(left, right) == _WEAK and small(first if left == _WEAK else second) >= 0
        return UINT64 if left == right or is_natural else _WEAK
    if is_comparison(operation):
        return INT64
    if min(left, right) == _WEAK:
        dtype = INT64 if dtype <= BOOL else dtype
        return dtype if dtypes.fits(small(first if left == _WEAK else second), dtype) else _WEAK
    if dtype == BOOL and operation < AND:
        return _WEAK
    return dtype if left == right else dtypes.promoted(left, right)


def binary(operation: int, first: Value, second: Value) -> Value:
    dtype = _int_dtype(operation, first, second)
    if dtype != _WEAK:
        if is_a(first, ARRAY):
            if is_a(second, ARRAY):
                return views.unless_single(of_arrays(operation, first, second, dtype))
            return _with_word(operation, first, _word_in(second), dtype)
        if not is_a(second, ARRAY):
            return _of_words(operation, _word_in(first), _word_in(second), dtype)
        if operation == ADD or operation == MUL:
            return _with_word(operation, second, _word_in(first), dtype)
    return _of_any(operation, first, second)


def _of_any(operation: int, first: Value, second: Value) -> Value:
    if operation == MUL and (_repeats(first, second) or _repeats(second, first)):
        return NotImplemented
    first, second = operand(first), operand(second)
    if (operation == EQ or operation == NE) and _never_equal(first, second):
        model = first if is_a(first, ARRAY) else second
        if not is_a(model, ARRAY) and (first is None or second is None):
            return operation == NE  # NumPy gives Python's own bool here.
        return _all_the_same(model, 1 if operation == NE else 0)
    dtype = _working_dtype(operation, first, second)
    if is_a(first, ARRAY) or is_a(second, ARRAY):
        made = of_arrays(operation, as_dtype(first, dtype), as_dtype(second, dtype), dtype)
        return views.unless_single(made)
    if dtype >= OBJECT:
        raise GiveUp(NO_FORM)
    return _of_words(operation, dtypes.stored(first, dtype), dtypes.stored(second, dtype), dtype)


@inline
def _repeats(count: Value, row: Value) -> bool:
    return is_a(count, SCALAR) and not is_small(row) and kind_of(row) <= BYTES


def _never_equal(first: Value, second: Value) -> bool:
    """Whether this compares numbers with `None` or a string, or strings with a number."""
    if is_a(first, ARRAY) and is_a(second, ARRAY):
        return False
    items, other = (first, second) if is_a(first, ARRAY) or is_a(first, SCALAR) else (second, first)
    if is_a(other, ARRAY) or not (is_a(items, ARRAY) or is_a(items, SCALAR)):
        return False
    if _dtype_of(items) > OBJECT:
        return is_small(other)
    return _dtype_of(items) < OBJECT and (other is None or is_text(other))


def _all_the_same(model: Value, word: int) -> Value:
    if not is_a(model, ARRAY):
        return dtypes.scalar(word, BOOL)
    made = views.like(model, BOOL)
    for place in range(made.size):
        made.at[place] = word
    return views.unless_single(made)


def in_place(operation: int, array: Array, other: Value) -> Array:
    other = operand(other)
    if (array.dtype != OBJECT and not is_weak(other) and _dtype_of(other) == OBJECT) or (
        array.ndim == 0 and array.dtype == OBJECT
    ):
        raise GiveUp(NO_FORM)
    return put_result(array, binary(operation, array, other))


def put_result(array: Array, value: Value) -> Array:
    """Store a result in an array, as the `out` of a NumPy function does."""
    result = as_array(value)
    if (
        not is_a(array, ARRAY)
        or not views.same_shape(result, array)
        or not (may_cast(result.dtype, array.dtype))
    ):
        raise GiveUp("the result of an operator does not fit the array that it changes")
    buffers.scatter(array, buffers.items_of(result, array, array.dtype))
    return array


@inline
def may_cast(source: int, target: int) -> bool:
    """NumPy's `same_kind` rule: a cast may go to the same kind, or to a more general one."""
    return _kind(source) <= _kind(target)


@inline
def _kind(dtype: int) -> int:
    if dtype >= FLOAT32:
        return 3 if dtype < OBJECT else 5 if dtype == OBJECT else 4
    return 0 if dtype == BOOL else 1 if dtypes.is_unsigned(dtype) else 2


def choose(condition: Value, first: Value, second: Value) -> Array:
    """`np.where` with three arguments."""
    first, second = operand(first), operand(second)
    dtype, made = common_dtype(first, second), views.new_shape(0)
    tests, yes, no = as_array(condition), as_dtype(first, dtype), as_dtype(second, dtype)
    for each in (tests, yes, no):
        views.broadcast(made, each)
    buffers.gather(no, views.allocated(made, dtype), dtype, made.at)
    is_yes, items = buffers.items_of(tests, made, BOOL), buffers.items_of(yes, made, dtype)
    for place in range(made.size):
        made.at[place] = items[place] if is_yes[place] else made.at[place]
    return made
