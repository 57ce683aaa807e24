"""The functions that work item by item, and their `reduce`, `accumulate`, `outer` and `at`."""

import math

import numpy as np

from gamesearch.jit.objects.arrays import buffers, dtypes, elementwise, reductions, unary, views
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    OBJECT,
    UINT64,
)
from gamesearch.jit.objects.arrays.kernels import MAXIMUM, MINIMUM, combined
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    ARRAY,
    EQ,
    MUL,
    NE,
    OR,
    SCALAR,
    SUB,
    XOR,
    Array,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    bits_of,
    float_of,
    inline,
    machine,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_int

_BINARY = {
    np.add: ADD,
    np.subtract: SUB,
    np.multiply: MUL,
    np.divide: layout.DIVIDE,
    np.floor_divide: layout.FLOOR_DIVIDE,
    np.mod: layout.MOD,
    np.power: layout.POW,
    np.bitwise_and: AND,
    np.bitwise_or: OR,
    np.bitwise_xor: XOR,
    np.left_shift: layout.LEFT,
    np.right_shift: layout.RIGHT,
    np.less: layout.LT,
    np.less_equal: layout.LE,
    np.equal: EQ,
    np.not_equal: NE,
    np.greater: layout.GT,
    np.greater_equal: layout.GE,
    np.maximum: MAXIMUM,
    np.minimum: MINIMUM,
}
_UNARY = {
    np.negative: layout.NEG,
    np.abs: layout.ABS,
    np.invert: layout.INVERT,
    np.sign: unary.SIGN,
    np.floor: unary.FLOOR,
    np.ceil: unary.CEILING,
    np.sqrt: unary.SQRT,
    np.exp: unary.EXP,
    np.log: unary.LOG,
    np.trunc: unary.TRUNCATE,
    np.log2: unary.LOG2,
    np.log10: unary.LOG10,
    np.log1p: unary.LOG1P,
    np.sin: unary.SIN,
    np.cos: unary.COS,
    np.tanh: unary.TANH,
}
_LOGICAL = {np.logical_and: AND, np.logical_or: OR, np.logical_xor: XOR}
_BITWISE = {AND: reductions.BITWISE_AND, OR: reductions.BITWISE_OR}
_ROUNDS_INTS_AS_FLOATS = np.floor(1).dtype.kind == "f"
_LARGEST_SINGLE, _LARGEST_DOUBLE = float(np.finfo(np.float32).max), float(np.finfo(np.float64).max)

METHODS: dict[tuple[np.ufunc, str], Value] = {}
"""The substitutes for the methods of ufuncs."""


@inline
def delivered(result: Value, out: Value) -> Value:
    return result if out is None else elementwise.put_result(out, result)


def truths(value: Value) -> Array:
    array = as_array(value)
    if array.dtype >= OBJECT:  # Of objects, the logical functions would give the objects.
        raise GiveUp(UNSUPPORTED, value)
    return array if array.dtype == BOOL else buffers.converted(array, BOOL)


def _operand(value: Value) -> Value:
    """A ufunc's operand. Unlike an operator, a ufunc makes an array of a string or of `None`."""
    return value if elementwise.is_weak(value) or is_a(value, SCALAR) else as_array(value)


def _binary(operation: int, prepare: Value) -> Value:
    def function(first: Value, second: Value, /, out: Value = None) -> Value:
        return delivered(elementwise.binary(operation, prepare(first), prepare(second)), out)

    return function


def _unary(operation: int) -> Value:
    is_float_only = _ROUNDS_INTS_AS_FLOATS and unary.FLOOR <= operation <= unary.TRUNCATE

    def function(value: Value, /, out: Value = None) -> Value:
        if is_float_only and as_array(value).dtype < FLOAT32:
            raise GiveUp(UNSUPPORTED, value)
        return delivered(unary.apply(operation, value), out)

    return function


def _add_methods(ufunc: np.ufunc, operation: int, prepare: Value) -> None:
    reduction = operation if ufunc in _LOGICAL else _BITWISE.get(operation, operation)

    def reduce(array: Value, axis: Value = 0, *, keepdims: bool = False) -> Value:
        return reductions.reduce(reduction, prepare(array), axis, keepdims)

    def accumulate(array: Value, axis: int = 0) -> Value:
        return reductions.accumulate(operation, as_array(prepare(array)), axis)

    def outer(first: Value, second: Value, /) -> Value:
        left, right = as_array(first), as_array(second)
        for _ in range(right.ndim):
            left = views.with_axis(left, left.ndim, 1, 0)
        return ufunc(left, right)

    def at(a: Value, indices: Value, b: Value, /) -> None:
        _apply_at(operation, a, indices, prepare(b))

    METHODS[ufunc, "outer"] = outer
    if ufunc not in _LOGICAL and operation in (ADD, SUB, MUL, AND, OR, XOR, MAXIMUM, MINIMUM):
        METHODS[ufunc, "at"] = at
    if operation in (ADD, MUL, AND, OR, XOR, MAXIMUM, MINIMUM):
        METHODS[ufunc, "reduce"], METHODS[ufunc, "accumulate"] = reduce, accumulate


def _apply_at(operation: int, array: Array, index: Value, other: Value) -> None:
    if not is_a(array, ARRAY):
        raise GiveUp(UNSUPPORTED, array)
    given, dtype = as_array(other), array.dtype
    are_ints = dtypes.is_integer(dtype) and given.dtype <= INT64 and operation < MAXIMUM
    is_exact = (given.dtype == dtype and BOOL < dtype < OBJECT) or given.dtype < dtype == FLOAT64
    if not ((are_ints and dtype != UINT64) or is_exact):
        raise GiveUp(UNSUPPORTED, other)
    places = as_array(np.arange(array.size).reshape(views.shape_of(array))[index])
    if given.ndim > places.ndim:
        raise GiveUp(views.NO_MATCH)
    items, others = buffers.copy(array, dtype).at, buffers.items_to_assign(given, places, dtype)
    picks = buffers.own_items(places)
    for turn in range(places.size):
        word = combined(operation, items[picks[turn]], others[turn], dtype)
        items[picks[turn]] = dtypes.wrapped(word, dtype)
    buffers.scatter(array, items)


for _ufunc, _operation in (_BINARY | _LOGICAL).items():
    _prepare = truths if _ufunc in _LOGICAL else _operand
    stands_for(_ufunc)(_binary(_operation, _prepare))
    _add_methods(_ufunc, _operation, _prepare)
for _ufunc, _operation in _UNARY.items():
    stands_for(_ufunc)(_unary(_operation))


@stands_for(np.logical_not)
def negated(value: Value, /) -> Value:
    return unary.apply(layout.INVERT, truths(value))


@stands_for(np.square)
def square(value: Value, /) -> Value:
    if as_array(value).dtype == BOOL:
        raise GiveUp(UNSUPPORTED, value)
    return elementwise.binary(MUL, as_array(value), as_array(value))


@stands_for(np.round, np.around)
def rounded(a: Value, decimals: int = 0) -> Value:
    array: Value = as_array(a)
    if not 0 <= decimals <= 15 or as_array(a).dtype == BOOL:
        raise GiveUp(UNSUPPORTED, decimals)
    if as_array(a).dtype < FLOAT32:
        return views.unless_single(buffers.converted(array, as_array(a).dtype))
    scale: Value = decimals
    return unary.apply(unary.ROUND, array * 10**scale) / 10**scale


@stands_for(np.isnan)
def is_nan(value: Value, /) -> Value:
    if as_array(value).dtype >= dtypes.OBJECT:
        raise GiveUp(UNSUPPORTED, value)
    return elementwise.binary(NE, as_array(value), as_array(value))


@stands_for(np.clip)
def clip(a: Value, a_min: Value = None, a_max: Value = None, out: Value = None) -> Value:
    if a_min is None and a_max is None:
        raise GiveUp(UNSUPPORTED, a)
    array = as_array(a)
    if elementwise.is_weak(a_min) and a_max is not None:  # It adapts to both of the others.
        array = buffers.converted(
            array, elementwise.common_dtype(array, elementwise.operand(a_max))
        )
    floored = array if a_min is None else elementwise.binary(MAXIMUM, array, a_min)
    return delivered(floored if a_max is None else elementwise.binary(MINIMUM, floored, a_max), out)


@stands_for(np.isinf)
def is_infinite(value: Value, /) -> Value:
    return np.not_equal(is_nan(value), np.logical_not(is_finite(value)))


@stands_for(np.isfinite)
def is_finite(value: Value, /) -> Value:
    return np.abs(as_floats(value)) < math.inf


def as_floats(value: Value) -> Array:
    array = as_array(value)
    if array.dtype >= OBJECT:
        raise GiveUp(UNSUPPORTED, value)
    return array if array.dtype >= FLOAT32 else buffers.converted(array, FLOAT64)


@stands_for(np.nan_to_num)
def without_nans(x: Value, *, nan: Value = 0.0) -> Value:
    made = buffers.converted(as_array(x), as_array(x).dtype)
    if made.dtype >= OBJECT or not elementwise.is_weak(nan):
        raise GiveUp(UNSUPPORTED, x)
    largest = _LARGEST_SINGLE if made.dtype == FLOAT32 else _LARGEST_DOUBLE
    for place in range(made.size if made.dtype >= FLOAT32 else 0):
        number = float_of(made.at[place])
        if number != number:
            made.at[place] = dtypes.stored(nan, made.dtype)
        elif machine("abs", number) > largest:
            made.at[place] = bits_of(largest if number > 0 else -largest)
    return views.unless_single(made)


@stands_for(np.isclose)
def is_close(a: Value, b: Value, rtol: float = 1e-5, atol: float = 1e-8) -> Value:
    other = b + 0.0 if is_int(b) or is_a(b, layout.FLOAT) else as_floats(b)
    gaps = np.abs(np.subtract(a, other))
    return np.less_equal(gaps, atol + rtol * abs(other)) & is_finite(other) | np.equal(a, other)


@stands_for(np.allclose)
def are_close(a: Value, b: Value, rtol: float = 1e-5, atol: float = 1e-8) -> bool:
    return bool(np.all(is_close(a, b, rtol, atol)))


@stands_for(np.divmod)
def quotient_and_rest(first: Value, second: Value, /) -> Value:
    if max(as_array(first).dtype, as_array(second).dtype) >= OBJECT:
        raise GiveUp(UNSUPPORTED, first)
    return np.floor_divide(first, second), np.mod(first, second)


@stands_for(np.hypot)
def hypotenuse(first: Value, second: Value, /) -> Value:
    if min(as_array(first).dtype, as_array(second).dtype) < INT32 or FLOAT32 in (
        as_array(first).dtype,
        as_array(second).dtype,
    ):
        raise GiveUp(UNSUPPORTED, first)
    return np.sqrt(square(as_floats(first)) + square(as_floats(second)))


@stands_for(np.bitwise_count)
def count_bits(value: Value, /) -> Value:
    array = as_array(value)
    if not dtypes.is_integer(array.dtype):
        raise GiveUp(UNSUPPORTED, value)
    made, items = views.like(array, dtypes.UINT8), buffers.own_items(array)
    for place in range(made.size):
        word = items[place]
        made.at[place] = machine("ones", word if array.dtype == UINT64 else max(word, -word))
    return views.unless_single(made)


@stands_for(np.fabs)
def float_magnitude(value: Value, /) -> Value:
    if as_array(value).dtype < INT32:  # It would give a narrower float.
        raise GiveUp(UNSUPPORTED, value)
    return np.abs(as_floats(value))
