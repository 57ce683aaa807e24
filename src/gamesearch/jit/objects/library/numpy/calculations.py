"""The functions that calculate: item by item, along an axis, and with matrices."""

import numpy as np

from gamesearch.jit.objects.arrays import dtypes, elementwise, reductions, views
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, FLOAT64
from gamesearch.jit.objects.arrays.elementwise import MAXIMUM, MINIMUM
from gamesearch.jit.objects.arrays.views import as_array
from gamesearch.jit.objects.library.numpy import creation, shapes
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.layout import ADD, AND, EQ, MUL, NE, OR, SUB, XOR, Array, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_sequence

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
    np.sign: elementwise.SIGN,
    np.floor: elementwise.FLOOR,
    np.ceil: elementwise.CEILING,
    np.sqrt: elementwise.SQRT,
    np.exp: elementwise.EXP,
    np.log: elementwise.LOG,
    np.tanh: elementwise.TANH,
}


def _binary(operation: int) -> Value:
    def function(first: Value, second: Value, /) -> Value:
        return elementwise.binary(
            operation, elementwise.operand(first), elementwise.operand(second)
        )

    return function


def unary(operation: int) -> Value:
    def function(value: Value, /) -> Value:
        return elementwise.unary(operation, value)

    return function


def _truths(value: Value) -> Array:
    return views.converted(as_array(value), BOOL)


def _logical(operation: int) -> Value:
    def function(first: Value, second: Value, /) -> Value:
        return elementwise.binary(operation, _truths(first), _truths(second))

    return function


def _reduction(operation: int) -> Value:
    def function(a: Value, axis: Value = None, *, keepdims: bool = False) -> Value:
        return reductions.reduce(operation, a, axis, keepdims)

    return function


for _function, _operation in _BINARY.items():
    stands_for(_function)(_binary(_operation))
for _function, _operation in _UNARY.items():
    stands_for(_function)(unary(_operation))
for _function, _operation in {np.logical_and: AND, np.logical_or: OR, np.logical_xor: XOR}.items():
    stands_for(_function)(_logical(_operation))

any_of = stands_for(np.any)(_reduction(OR))
all_of = stands_for(np.all)(_reduction(AND))
product = stands_for(np.prod)(_reduction(MUL))
greatest = stands_for(np.max, np.amax)(_reduction(MAXIMUM))
least = stands_for(np.min, np.amin)(_reduction(MINIMUM))
place_of_greatest = stands_for(np.argmax)(_reduction(reductions.FIRST_MAXIMUM))
place_of_least = stands_for(np.argmin)(_reduction(reductions.FIRST_MINIMUM))
_COUNTS_AS_SCALAR = isinstance(np.count_nonzero([1]), np.generic)


@stands_for(np.sum)
def total(a: Value, axis: Value = None, dtype: Value = None, *, keepdims: bool = False) -> Value:
    if dtype is None:
        return reductions.reduce(ADD, a, axis, keepdims)
    sums = reductions.reduce(ADD, creation.as_array(as_array(a), dtype), axis, keepdims)
    return views.unless_single(creation.as_array(as_array(sums), dtype))


@stands_for(np.count_nonzero)
def count_nonzero(a: Value, axis: Value = None, *, keepdims: bool = False) -> Value:
    count = reductions.reduce(reductions.COUNT, a, axis, keepdims)
    return count if _COUNTS_AS_SCALAR or axis is not None else dtypes.as_python(count)


@stands_for(np.mean)
def mean(a: Value, axis: Value = None, *, keepdims: bool = False) -> Value:
    array = as_array(a)
    numbers = array if array.dtype >= FLOAT32 else views.converted(array, FLOAT64)
    sums = reductions.reduce(ADD, numbers, axis, keepdims)
    return sums / (array.size // max(as_array(sums).size, 1))


@stands_for(np.var)
def variance(a: Value, axis: Value = None) -> Value:
    gaps = as_array(a) - mean(a, axis, keepdims=True)
    return mean(gaps * gaps, axis)


@stands_for(np.std)
def deviation(a: Value, axis: Value = None) -> Value:
    return elementwise.unary(elementwise.SQRT, variance(a, axis))


@stands_for(np.ptp)
def spread(a: Value, axis: Value = None) -> Value:
    return views.unless_single(as_array(as_array(greatest(a, axis)) - least(a, axis)))


@stands_for(np.cumsum)
def running_total(a: Value, axis: Value = None) -> Value:
    if axis is None:
        return reductions.running_total(shapes.flatten(a), 0)
    return reductions.running_total(as_array(a), axis)


@stands_for(np.diff)
def differences(a: Value, *, axis: int = -1) -> Value:
    array: Value = as_array(a)
    before = (slice(None),) * views.axis_of(axis, as_array(a).ndim)
    later, earlier = array[(*before, slice(1, None))], array[(*before, slice(-1))]
    return later != earlier if as_array(a).dtype == BOOL else later - earlier


@stands_for(np.trace)
def trace(a: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    return reductions.reduce(ADD, shapes.diagonal(a, offset, axis1, axis2), -1, False)


@stands_for(np.logical_not)
def negated(value: Value, /) -> Value:
    return elementwise.unary(layout.INVERT, _truths(value))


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
        return views.unless_single(views.converted(array, as_array(a).dtype))
    scale: Value = decimals
    return elementwise.unary(elementwise.ROUND, array * 10**scale) / 10**scale


@stands_for(np.isnan)
def is_nan(value: Value, /) -> Value:
    if as_array(value).dtype >= dtypes.OBJECT:
        raise GiveUp(UNSUPPORTED, value)
    return elementwise.binary(NE, as_array(value), as_array(value))


@stands_for(np.clip)
def clip(a: Value, a_min: Value = None, a_max: Value = None) -> Value:
    if a_min is None and a_max is None:
        raise GiveUp(UNSUPPORTED, a)
    floored = as_array(a) if a_min is None else elementwise.binary(MAXIMUM, as_array(a), a_min)
    return floored if a_max is None else elementwise.binary(MINIMUM, floored, a_max)


@stands_for(np.array_equal)
def are_equal(a1: Value, a2: Value) -> bool:
    first, second = as_array(a1), as_array(a2)
    return views.shape_of(first) == views.shape_of(second) and bool(all_of(first == second))


@stands_for(np.isin)
def is_among(element: Value, test_elements: Value) -> Value:
    if not (is_sequence(test_elements) or is_a(test_elements, layout.ARRAY)):
        raise GiveUp(UNSUPPORTED, test_elements)
    pairs = elementwise.binary(EQ, shapes.expand(element, -1), shapes.flatten(test_elements))
    return as_array(any_of(pairs, -1))


stands_for(np.matmul)(reductions.matrix_product)


@stands_for(np.dot)
def dot(a: Value, b: Value) -> Value:
    if as_array(a).ndim and as_array(b).ndim:
        return reductions.matrix_product(a, b)
    return elementwise.binary(MUL, as_array(a), as_array(b))


@stands_for(np.vdot)
def flat_dot(a: Value, b: Value, /) -> Value:
    return reductions.matrix_product(shapes.flatten(a), shapes.flatten(b))


@stands_for(np.outer)
def outer(a: Value, b: Value) -> Value:
    return elementwise.binary(MUL, shapes.expand(shapes.flatten(a), 1), shapes.flatten(b))


@stands_for(np.linalg.norm)
def norm(x: Value, *, axis: Value = None) -> Value:
    array = as_array(x)
    numbers: Value = array if array.dtype >= FLOAT32 else views.converted(array, FLOAT64)
    return elementwise.unary(elementwise.SQRT, total(numbers * numbers, axis))


@stands_for(np.convolve)
def convolve(a: Value, v: Value, mode: Value = "full") -> Value:
    long, short = (as_array(v), as_array(a)) if len(v) > len(a) else (as_array(a), as_array(v))
    if (
        long.ndim != 1
        or short.ndim != 1
        or short.size == 0
        or mode not in ("full", "same", "valid")
    ):
        raise GiveUp(UNSUPPORTED, mode)
    spare = short.size - 1
    widths = (
        (spare, spare)
        if mode == "full"
        else (spare - (spare >> 1), spare >> 1)
        if mode == "same"
        else 0
    )
    rows = shapes.windows(shapes.pad(long, widths), short.size)
    return reductions.matrix_product(rows, views.flipped(short, 0))
