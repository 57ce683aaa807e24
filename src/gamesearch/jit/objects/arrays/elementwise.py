"""Operators and functions that work item by item.

Where NumPy would warn, of a scalar's overflow or of a division by zero, these give up.
"""

from gamesearch.jit.objects.arrays import dtypes, views
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, FLOAT64, INT8, INT64, OBJECT, UINT64
from gamesearch.jit.objects.runtime import arithmetic, comparing
from gamesearch.jit.objects.runtime.layout import (
    ABS,
    ADD,
    AND,
    ARRAY,
    BYTES,
    DIVIDE,
    EQ,
    FLOAT,
    FLOOR_DIVIDE,
    GE,
    INVERT,
    LE,
    LEFT,
    LT,
    MUL,
    NE,
    NEG,
    OR,
    POS,
    POW,
    RANGE,
    RIGHT,
    SCALAR,
    SUB,
    XOR,
    Array,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    bits_of,
    c_math,
    float_of,
    inline,
    machine,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    is_a,
    is_int,
    is_sequence,
    is_small,
    is_text,
    kind_of,
)

MAXIMUM, MINIMUM, SIGN, FLOOR, CEILING, ROUND, SQRT, EXP, LOG, TANH = range(100, 110)

_NO_FORM = "it uses a NumPy operation that has no compiled form for that dtype"
_WARNS = "a NumPy operation overflows, divides by zero or gives a NaN"


@inline
def is_comparison(operation: int) -> bool:
    return LT <= operation <= GE


@inline
def _ordered(operation: int, is_less: bool, is_equal: bool, is_greater: bool) -> int:
    if operation == EQ or operation == NE:
        return 1 if is_equal == (operation == EQ) else 0
    if is_equal:
        return 1 if operation == LE or operation == GE else 0
    return 1 if (is_less if operation <= LE else is_greater) else 0


@inline
def _on_ints(operation: int, x: int, y: int, dtype: int) -> int:
    """The result has still to be cut down to the dtype."""
    flip = 1 << 63 if dtype == UINT64 else 0
    if is_comparison(operation):
        return _ordered(operation, x ^ flip < y ^ flip, x == y, x ^ flip > y ^ flip)
    if operation == ADD or operation == SUB:
        return x + y if operation == ADD else x - y
    if operation == MUL:
        return x * y
    if AND <= operation <= XOR:
        return x & y if operation == AND else x | y if operation == OR else x ^ y
    if operation == MAXIMUM or operation == MINIMUM:
        return x if (x ^ flip > y ^ flip) == (operation == MAXIMUM) else y
    return _rarely_on_ints(operation, x, y, dtype)


def _rarely_on_ints(operation: int, x: int, y: int, dtype: int) -> int:
    if operation == LEFT or operation == RIGHT:
        if not machine("below", y, 8 * dtypes.item_size(dtype)):
            return -1 if operation == RIGHT and x < 0 and dtype != UINT64 else 0
        if operation == LEFT:
            return x << y
        return machine("shift_down", x, y) if dtype == UINT64 else x >> y
    if operation == POW:
        if y < 0:
            raise GiveUp(_NO_FORM)
        result = 1
        while y:
            result, x, y = result * (x if y & 1 else 1), x * x, y >> 1
        return result
    if y == 0 or (y == -1 and x != 0 and dtypes.wrapped(-x, dtype) == x):
        raise GiveUp(_WARNS)
    quotient: int = machine("divide_unsigned", x, y) if dtype == UINT64 else x // y
    return quotient if operation == FLOOR_DIVIDE else x - quotient * y


@inline
def _on_floats(operation: int, x: float, y: float, dtype: int) -> int:
    if is_comparison(operation):
        return _ordered(operation, x < y, x == y, x > y)
    if operation == MAXIMUM or operation == MINIMUM:
        return bits_of(x if x != x or (x > y if operation == MAXIMUM else x < y) else y)
    if operation >= DIVIDE and y == 0 and operation != POW:
        raise GiveUp(_WARNS)
    result = dtypes.rounded(arithmetic.of_floats(operation, x, y), dtype)
    if machine("unlikely", not arithmetic.is_finite(float_of(result))):
        was_finite = arithmetic.is_finite(x) and arithmetic.is_finite(y)
        if was_finite or float_of(result) != float_of(result):
            raise GiveUp(_WARNS)
    return result


def _on_objects(operation: int, x: Value, y: Value, dtype: int) -> int:
    if is_comparison(operation):
        return 1 if comparing.test(operation, x, y) else 0
    if dtype != OBJECT or operation > XOR:
        raise GiveUp(_NO_FORM)
    return raw(arithmetic.binary(operation, x, y))


@inline
def combined(operation: int, x: int, y: int, dtype: int) -> int:
    if dtype < FLOAT32:
        return _on_ints(operation, x, y, dtype)
    if dtype < OBJECT:
        return _on_floats(operation, float_of(x), float_of(y), dtype)
    return _on_objects(operation, tagged(x), tagged(y), dtype)


@inline
def _loop(operation: int, dtype: int, made: Array, x: Words, y: Words, y_step: int) -> None:
    items = made.at
    for place in range(made.size):
        items[place] = combined(operation, x[place], y[place * y_step], dtype)


def of_arrays(operation: int, first: Array, second: Array, dtype: int) -> Array:
    """`dtype` is the one to work in."""
    made = views.outline(0)
    views.widen(made, first)
    views.widen(made, second)
    views.allocated(made, BOOL if is_comparison(operation) else dtype)
    y_step = 0 if second.size == 1 else 1
    x, y = (
        views.items_of(first, made, dtype),
        views.items_of(second, made if y_step else second, dtype),
    )
    if dtype == BOOL and (operation == ADD or operation == MUL):
        operation = OR if operation == ADD else AND
    # The commonest have loops of their own, with no test of the operation or dtype inside.
    if dtype < UINT64 and operation == EQ:
        _loop(EQ, INT64, made, x, y, y_step)
    elif dtype < UINT64 and operation == NE:
        _loop(NE, INT64, made, x, y, y_step)
    elif dtype < FLOAT32 and operation == AND:
        _loop(AND, INT64, made, x, y, y_step)
    elif dtype < FLOAT32 and operation == MUL:
        _loop(MUL, INT64, made, x, y, y_step)
    elif dtype < FLOAT32 and operation == ADD:
        _loop(ADD, INT64, made, x, y, y_step)
    else:
        _loop(operation, dtype, made, x, y, y_step)
    if INT8 <= made.dtype < INT64:
        for place in range(made.size):
            made.at[place] = dtypes.wrapped(made.at[place], dtype)
    return made


@inline
def _is_rows(value: Value) -> bool:
    return is_a(value, ARRAY) or is_sequence(value) or is_a(value, RANGE)


@inline
def _is_weak(value: Value) -> bool:
    """Python's own numbers take on the dtype of the other operand."""
    return is_int(value) or is_a(value, FLOAT)


@inline
def _dtype_of(value: Array) -> int:
    return value.dtype if is_a(value, ARRAY) else dtypes.dtype_for(value)


def common_dtype(first: Value, second: Value) -> int:
    if _is_weak(first) == _is_weak(second):
        return dtypes.promoted(_dtype_of(first), _dtype_of(second))
    weak, dtype = (first, _dtype_of(second)) if _is_weak(first) else (second, _dtype_of(first))
    if dtype > OBJECT:
        raise GiveUp(_NO_FORM)
    if is_int(weak):
        return INT64 if dtype == BOOL else dtype
    return FLOAT64 if dtype < FLOAT32 else dtype


def _working_dtype(operation: int, first: Value, second: Value) -> int:
    dtype = common_dtype(first, second)
    if is_comparison(operation):
        if dtype == FLOAT64 and not (_is_weak(first) or _is_weak(second)):
            if max(_dtype_of(first), _dtype_of(second)) == UINT64:
                raise GiveUp(_NO_FORM)
        return INT64 if dtype < INT64 else dtype
    if operation == DIVIDE and dtype < FLOAT32:
        return FLOAT64
    is_on_bools = operation == ADD or operation == MUL or operation >= AND
    if (dtype == BOOL and not is_on_bools) or (
        operation == POW and is_a(first, ARRAY) and _dtype_of(first) == BOOL
    ):
        raise GiveUp(_NO_FORM)
    return dtype


@inline
def operand(value: Value) -> Value:
    return views.as_array(value) if _is_rows(value) else value


def as_dtype(value: Value, dtype: int) -> Array:
    """An operand as an array. Only a Python number needs to be told its dtype."""
    if is_a(value, ARRAY):
        return value
    own = dtype if _is_weak(value) else dtypes.dtype_for(value)
    made = views.allocated(views.outline(0), own)
    made.at[0] = dtypes.stored(value, own)
    return made


def binary(operation: int, first: Value, second: Value) -> Value:
    if operation == MUL and (_repeats(first, second) or _repeats(second, first)):
        return NotImplemented
    first, second = operand(first), operand(second)
    if (operation == EQ or operation == NE) and _never_equal(first, second):
        return _all_the_same(first if is_a(first, ARRAY) else second, 1 if operation == NE else 0)
    dtype = _working_dtype(operation, first, second)
    if is_a(first, ARRAY) or is_a(second, ARRAY):
        made = of_arrays(operation, as_dtype(first, dtype), as_dtype(second, dtype), dtype)
        return views.unless_single(made)
    if dtype >= OBJECT:
        raise GiveUp(_NO_FORM)
    x, y = dtypes.stored(first, dtype), dtypes.stored(second, dtype)
    if dtype == BOOL and (operation == ADD or operation == MUL):
        operation = OR if operation == ADD else AND
    word = combined(operation, x, y, dtype)
    if is_comparison(operation) or dtype == BOOL:
        return dtypes.scalar(word, BOOL)
    if dtype < FLOAT32:
        word = dtypes.wrapped(word, dtype)
        if operation <= MUL:
            exact = arithmetic.binary(
                operation, dtypes.python_value(x, dtype), dtypes.python_value(y, dtype)
            )
            if exact != dtypes.python_value(word, dtype):
                raise GiveUp(_WARNS)
    return dtypes.scalar(word, dtype)


@inline
def _repeats(count: Value, row: Value) -> bool:
    return is_a(count, SCALAR) and not is_small(row) and kind_of(row) <= BYTES


def _never_equal(first: Value, second: Value) -> bool:
    """Numbers against `None` or a string."""
    if is_a(first, ARRAY) and is_a(second, ARRAY):
        return False
    numbers, other = (
        (first, second) if is_a(first, ARRAY) or is_a(first, SCALAR) else (second, first)
    )
    if is_a(other, ARRAY) or not (is_a(numbers, ARRAY) or is_a(numbers, SCALAR)):
        return False
    return _dtype_of(numbers) < OBJECT and (other is None or is_text(other))


def _all_the_same(model: Value, word: int) -> Value:
    if not is_a(model, ARRAY):
        return dtypes.scalar(word, BOOL)
    made = views.like(model, BOOL)
    for place in range(made.size):
        made.at[place] = word
    return views.unless_single(made)


def in_place(operation: int, array: Array, other: Value) -> Array:
    result = views.as_array(binary(operation, array, other))
    kinds = _kind(result.dtype), _kind(array.dtype)
    if kinds[0] > kinds[1] or result.ndim > array.ndim or result.size != array.size:
        raise GiveUp("the result of an operator does not fit the array that it changes")
    views.scatter(array, views.fitted(result, array, array.dtype))
    return array


@inline
def _kind(dtype: int) -> int:
    """A cast may go to the same kind, or to a later one."""
    if dtype >= FLOAT32:
        return 3 if dtype < OBJECT else 4
    return 0 if dtype == BOOL else 1 if dtypes.is_unsigned(dtype) else 2


def unary(operation: int, value: Value) -> Value:
    array = views.as_array(value)
    dtype = array.dtype
    if operation >= SQRT and dtype < FLOAT32:
        dtype = FLOAT64 if dtype >= dtypes.INT32 else FLOAT32 if dtype >= dtypes.INT16 else OBJECT
    if dtype >= OBJECT or (dtype == BOOL and operation != INVERT and operation != ABS):
        raise GiveUp(_NO_FORM)
    made = views.converted(array, dtype)
    for place in range(made.size):
        x = made.at[place]
        if dtype >= FLOAT32:
            made.at[place] = dtypes.rounded(_of_float(operation, float_of(x)), dtype)
        elif operation == INVERT:
            made.at[place] = x ^ 1 if dtype == BOOL else dtypes.wrapped(~x, dtype)
        elif operation == SIGN:
            made.at[place] = 0 if x == 0 else -1 if x < 0 and dtype != UINT64 else 1
        elif operation == NEG or (operation == ABS and x < 0 and dtype != UINT64):
            made.at[place] = dtypes.wrapped(-x, dtype)
            if made.ndim == 0 and x != 0 and (made.at[place] == x or dtypes.is_unsigned(dtype)):
                raise GiveUp(_WARNS)
    return views.unless_single(made)


@inline
def _of_float(operation: int, x: float) -> float:
    if operation == NEG or operation == POS:
        return -x if operation == NEG else x
    if operation == ABS:
        return machine("abs", x)
    if operation == SIGN:
        return 1.0 if x > 0 else -1.0 if x < 0 else 0.0 if x == 0 else x
    if operation == FLOOR or operation == CEILING:
        return machine("floor", x) if operation == FLOOR else machine("ceil", x)
    if operation == ROUND:
        return machine("rint", x)
    if operation == TANH:
        return c_math("tanh", x)
    if operation == INVERT:
        raise GiveUp(_NO_FORM)
    result: float = (
        machine("sqrt", x)
        if operation == SQRT
        else c_math("exp", x)
        if operation == EXP
        else c_math("log", x)
    )
    if not machine("abs", result) < 1e38:
        raise GiveUp(_WARNS)
    return result


def choose(condition: Value, first: Value, second: Value) -> Array:
    """`np.where` with three arguments."""
    first, second = operand(first), operand(second)
    dtype, made = common_dtype(first, second), views.outline(0)
    tests, yes, no = views.as_array(condition), as_dtype(first, dtype), as_dtype(second, dtype)
    for each in (tests, yes, no):
        views.widen(made, each)
    views.gather(no, views.allocated(made, dtype), dtype, made.at)
    is_yes, items = views.items_of(tests, made, BOOL), views.items_of(yes, made, dtype)
    for place in range(made.size):
        made.at[place] = items[place] if is_yes[place] else made.at[place]
    return made
