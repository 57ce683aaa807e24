"""Operators and functions of one item."""

from gamesearch.jit.objects.arrays import buffers, dtypes, views
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT16,
    INT32,
    INT64,
    OBJECT,
    UINT64,
)
from gamesearch.jit.objects.arrays.kernels import NO_FORM, WARNS
from gamesearch.jit.objects.runtime.layout import ABS, INVERT, NEG, POS, SCALAR, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, c_math, float_of, inline, machine
from gamesearch.jit.objects.runtime.values import is_a

SIGN, FLOOR, CEILING, TRUNCATE, ROUND = range(110, 115)
SQRT, EXP, LOG, LOG2, LOG10, LOG1P, TANH, SIN, COS = range(115, 124)


def apply(operation: int, value: Value) -> Value:
    if is_a(value, SCALAR) and operation < SQRT:
        own = dtypes.dtype_in(value)
        return dtypes.scalar(_of_single(operation, dtypes.bits_in(value), own), own)
    array = as_array(value)
    dtype = array.dtype
    if operation >= SQRT and dtype < FLOAT32:
        # The narrowest ints would give float16.
        dtype = FLOAT64 if dtype >= INT32 else FLOAT32 if dtype >= INT16 else OBJECT
    _require_form(operation, dtype)
    made = views.like(array, dtype)
    items, results, count = buffers.items_of(array, array, dtype), made.at, made.size
    if array.ndim == 0:
        return dtypes.scalar(_of_single(operation, items[0], dtype), dtype)
    if dtype >= FLOAT32:
        for place in range(count):
            results[place] = dtypes.rounded(_of_float(operation, float_of(items[place])), dtype)
    elif dtype == BOOL and operation == INVERT:
        for place in range(count):
            results[place] = items[place] ^ 1
    elif dtype == INT64 and (operation == NEG or operation == ABS):
        for place in range(count):
            results[place] = -items[place] if operation == NEG or items[place] < 0 else items[place]
    else:
        for place in range(count):
            results[place] = _of_int(operation, items[place], dtype)
    return made


@inline
def _require_form(operation: int, dtype: int) -> None:
    is_on_bools = operation == INVERT or operation == ABS
    if dtype >= (FLOAT32 if operation == INVERT else OBJECT) or (dtype == BOOL and not is_on_bools):
        raise GiveUp(NO_FORM)


def _of_single(operation: int, x: int, dtype: int) -> int:
    _require_form(operation, dtype)
    if dtype >= FLOAT32:
        return dtypes.rounded(_of_float(operation, float_of(x)), dtype)
    word = _of_int(operation, x, dtype)
    if x != 0 and (operation == NEG or (operation == ABS and x < 0 and dtype != UINT64)):
        if word == x or dtypes.is_unsigned(dtype):
            raise GiveUp(WARNS)
    return word


@inline
def _of_int(operation: int, x: int, dtype: int) -> int:
    is_negative = x < 0 and dtype != UINT64
    if operation == INVERT:
        return x ^ 1 if dtype == BOOL else dtypes.wrapped(~x, dtype)
    if operation == SIGN:
        return 0 if x == 0 else -1 if is_negative else 1
    return (
        dtypes.wrapped(-x, dtype) if operation == NEG or (operation == ABS and is_negative) else x
    )


@inline
def _of_float(operation: int, x: float) -> float:
    if operation == NEG or operation == POS:
        return -x if operation == NEG else x
    if operation == ABS:
        return machine("abs", x)
    if operation == SIGN:
        return 1.0 if x > 0 else -1.0 if x < 0 else 0.0 if x == 0 else x
    if operation == ROUND:
        return machine("rint", x)
    if operation < SQRT:
        is_down = operation == FLOOR or (operation == TRUNCATE and x > 0)
        return machine("floor", x) if is_down else machine("ceil", x)
    result = _of_real(operation, x)
    if not machine("abs", result) < 1e38 and x == x:
        raise GiveUp(WARNS)
    return result


def _of_real(operation: int, x: float) -> float:
    if operation <= EXP:
        return machine("sqrt", x) if operation == SQRT else c_math("exp", x)
    if operation <= LOG2:
        return c_math("log", x) if operation == LOG else c_math("log2", x)
    if operation <= LOG1P:
        return c_math("log10", x) if operation == LOG10 else c_math("log1p", x)
    if operation == TANH:
        if not 0.25 < machine("abs", x) < 20:
            return c_math("tanh", x)
        return 1 - 2 / (c_math("exp", 2 * x) + 1)  # Thrice as quick, and here nearly as exact.
    return c_math("sin", x) if operation == SIN else c_math("cos", x)
