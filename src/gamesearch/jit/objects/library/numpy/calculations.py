"""The functions that calculate along an axis, and with matrices."""

import math

import numpy as np

from gamesearch.jit.objects.arrays import dtypes, elementwise, products, reductions, unary, views
from gamesearch.jit.objects.arrays.building import as_array, is_rows
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, OBJECT
from gamesearch.jit.objects.arrays.kernels import MAXIMUM, MINIMUM
from gamesearch.jit.objects.arrays.views import axis_of, lengths, strides
from gamesearch.jit.objects.library.numpy import creation, shapes, ufuncs
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.layout import ADD, AND, EQ, MUL, NE, OR, SUB, Array, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_small


def _reduction(operation: int) -> Value:
    def function(a: Value, axis: Value = None, *, keepdims: bool = False) -> Value:
        return reductions.reduce(operation, a, axis, keepdims)

    return function


def _extreme(operation: int) -> Value:
    def function(
        a: Value, axis: Value = None, *, keepdims: bool = False, initial: Value = None
    ) -> Value:
        if initial is None:
            return reductions.reduce(operation, a, axis, keepdims)
        array = as_array(a)
        if array.dtype >= OBJECT or keepdims or (array.size == 0 and axis is not None):
            raise GiveUp(UNSUPPORTED, a)
        start = dtypes.scalar(dtypes.stored(initial, array.dtype), array.dtype)
        found = reductions.reduce(operation, array, axis, False) if array.size else start
        return elementwise.binary(operation, found, start)

    return function


any_of = stands_for(np.any)(_reduction(OR))
all_of = stands_for(np.all)(_reduction(AND))
product = stands_for(np.prod)(_reduction(MUL))
greatest = stands_for(np.max, np.amax)(_extreme(MAXIMUM))
least = stands_for(np.min, np.amin)(_extreme(MINIMUM))
place_of_greatest = stands_for(np.argmax)(_reduction(reductions.FIRST_MAXIMUM))
place_of_least = stands_for(np.argmin)(_reduction(reductions.FIRST_MINIMUM))
_COUNTS_AS_SCALAR = isinstance(np.count_nonzero([1]), np.generic)


@stands_for(np.sum)
def total(a: Value, axis: Value = None, dtype: Value = None, *, keepdims: bool = False) -> Value:
    if dtype is None:
        return reductions.reduce(ADD, a, axis, keepdims)
    if as_array(a).dtype >= OBJECT:
        raise GiveUp(UNSUPPORTED, a)
    sums = reductions.reduce(ADD, creation.as_array(as_array(a), dtype), axis, keepdims)
    return views.unless_single(creation.as_array(as_array(sums), dtype))


@stands_for(np.count_nonzero)
def count_nonzero(a: Value, axis: Value = None, *, keepdims: bool = False) -> Value:
    count = reductions.reduce(reductions.COUNT, a, axis, keepdims)
    return count if _COUNTS_AS_SCALAR or axis is not None else dtypes.as_python(count)


@stands_for(np.mean)
def mean(a: Value, axis: Value = None, *, keepdims: bool = False) -> Value:
    array = ufuncs.as_floats(a)
    sums = reductions.reduce(ADD, array, axis, keepdims)
    if array.size == 0:
        raise GiveUp(UNSUPPORTED, a)
    return sums / (array.size // as_array(sums).size)


@stands_for(np.var)
def variance(a: Value, axis: Value = None) -> Value:
    gaps = as_array(a) - mean(a, axis, keepdims=True)
    return mean(gaps * gaps, axis)


@stands_for(np.std)
def deviation(a: Value, axis: Value = None) -> Value:
    return unary.apply(unary.SQRT, variance(a, axis))


@stands_for(np.ptp)
def spread(a: Value, axis: Value = None) -> Value:
    return views.unless_single(as_array(as_array(greatest(a, axis)) - least(a, axis)))


def _accumulation(operation: int) -> Value:
    def function(a: Value, axis: Value = None) -> Value:
        if axis is None:
            return reductions.accumulate(operation, shapes.flatten(a), 0)
        return reductions.accumulate(operation, as_array(a), axis)

    return function


running_total = stands_for(np.cumsum)(_accumulation(ADD))
running_product = stands_for(np.cumprod)(_accumulation(MUL))


@stands_for(np.nansum)
def total_without_nans(a: Value, axis: Value = None) -> Value:
    is_float = dtypes.is_float(as_array(a).dtype)
    return total(np.where(np.isnan(a), 0, as_array(a)) if is_float else a, axis)


@stands_for(np.average)
def average(a: Value, axis: Value = None, weights: Value = None) -> Value:
    if weights is None:
        return mean(a, axis)
    array, scales = as_array(a), as_array(weights)
    if not views.same_shape(array, scales) or FLOAT32 in (array.dtype, scales.dtype):
        raise GiveUp(UNSUPPORTED, weights)
    scales = ufuncs.as_floats(scales)
    return total(np.multiply(array, scales), axis) / total(scales, axis)


@stands_for(np.median)
def median(a: Value, axis: Value = None) -> Value:
    place = 0 if axis is None else axis
    array: Array = np.sort(a, axis)
    length = lengths(array)[axis_of(place, array.ndim)]
    if length == 0:
        raise GiveUp(UNSUPPORTED, a)
    return mean(
        views.part_of_axis(array, axis_of(place, array.ndim), length - 1 >> 1, 2 - length % 2),
        place,
    )


@stands_for(np.diff)
def differences(a: Value, n: int = 1, axis: int = -1) -> Value:
    array = as_array(a)
    place = axis_of(axis, array.ndim)
    if n < 1:
        raise GiveUp(UNSUPPORTED, n)
    for _ in range(n):
        length = max(lengths(array)[place] - 1, 0)
        later, earlier = (
            views.part_of_axis(array, place, 1, length),
            views.part_of_axis(array, place, 0, length),
        )
        array = elementwise.binary(NE if array.dtype == BOOL else SUB, later, earlier)
    return array


@stands_for(np.trace)
def trace(a: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    return reductions.reduce(ADD, shapes.diagonal(a, offset, axis1, axis2), -1, False)


@stands_for(np.array_equal)
def are_equal(a1: Value, a2: Value) -> bool:
    first, second = as_array(a1), as_array(a2)
    return views.same_shape(first, second) and bool(all_of(first == second))


@stands_for(np.isin)
def is_among(element: Value, test_elements: Value, *, invert: bool = False) -> Value:
    if not is_rows(test_elements):
        raise GiveUp(UNSUPPORTED, test_elements)
    array, others = as_array(element), shapes.flatten(test_elements)
    made: Value = np.zeros(views.shape_of(array), bool)
    for place in range(others.size):
        made |= elementwise.binary(
            EQ, array, views.without_axis(views.part_of_axis(others, 0, place, 1), 0)
        )
    return as_array(~made) if invert else made


stands_for(np.matmul)(products.matrix_product)


@stands_for(np.dot)
def dot(a: Value, b: Value) -> Value:
    if (as_array(a).ndim and as_array(b).ndim) or OBJECT in (as_array(a).dtype, as_array(b).dtype):
        return products.matrix_product(a, b)
    return elementwise.binary(MUL, as_array(a), as_array(b))


@stands_for(np.vdot)
def flat_dot(a: Value, b: Value, /) -> Value:
    return products.matrix_product(shapes.flatten(a), shapes.flatten(b))


@stands_for(np.outer)
def outer(a: Value, b: Value) -> Value:
    return elementwise.binary(MUL, shapes.expand(shapes.flatten(a), 1), shapes.flatten(b))


@stands_for(np.inner)
def inner(a: Value, b: Value, /) -> Value:
    if as_array(a).ndim == 0:
        return dot(a, b)
    return dot(a, views.transposed(as_array(b), None))


@stands_for(np.linalg.norm)
def norm(x: Value, ord: Value = None, axis: Value = None) -> Value:
    numbers: Value = ufuncs.as_floats(x)
    is_of_rows = as_array(numbers).ndim == 1 if axis is None else is_small(axis)
    if (ord is None and (axis is None or is_of_rows)) or (is_of_rows and ord == 2):
        return np.sqrt(total(numbers * numbers, axis))
    if not is_of_rows or as_array(numbers).size == 0 or ord not in (1, math.inf):
        raise GiveUp(UNSUPPORTED, ord)
    return total(abs(numbers), axis) if ord == 1 else greatest(abs(numbers), axis)


@stands_for(np.einsum)
def sum_over_letters(subscripts: Value, /, *operands: Value) -> Value:
    given, arrow, wanted = subscripts.replace(" ", "").partition("->")
    terms, arrays = given.split(","), [as_array(each) for each in operands]
    if not arrow:
        wanted = "".join(sorted(each for each in given if each != "," and given.count(each) == 1))
    letters = wanted
    for letter in given:
        letters += "" if letter == "," or letter in letters else letter
    is_sound = letters.isalpha() and all(
        wanted.count(each) == 1 and each in given for each in wanted
    )
    if not is_sound or [len(term) for term in terms] != [as_array(each).ndim for each in arrays]:
        raise GiveUp(UNSUPPORTED, subscripts)
    if len(terms) == 2 and _is_matrix_product(terms[0], terms[1], wanted):
        return products.matrix_product(arrays[0], arrays[1])
    dtype = as_array(arrays[0]).dtype
    for each in arrays:
        dtype = dtypes.promoted(dtype, as_array(each).dtype)
    if dtype >= OBJECT:
        raise GiveUp(UNSUPPORTED, subscripts)
    made = _by_letters(arrays[0], terms[0], letters)
    if len(terms) == 1 and letters == wanted:
        return views.view_or_copy(made, dtype)
    for place in range(1, len(terms)):
        made = elementwise.of_arrays(
            MUL, made, _by_letters(arrays[place], terms[place], letters), dtype
        )
    for _ in range(len(letters) - len(wanted)):
        made = as_array(total(made, -1, creation.DType(dtype)))
    made.flags |= layout.ORDER_UNKNOWN
    return views.unless_single(made)


def _is_matrix_product(left: Value, right: Value, wanted: Value) -> bool:
    if not (0 < len(left) <= 2 and 0 < len(right) <= 2 and len(wanted) < 2):
        return False
    return left[-1] == right[0] and left[:-1] + right[1:] == wanted and left[-1] not in wanted


def _by_letters(array: Array, term: Value, letters: Value) -> Array:
    """A view with an axis for each letter of an `einsum` term.

    A repeated letter takes a diagonal.
    """
    view = views.view_of(array, len(letters))
    for axis in range(array.ndim):
        place: int = letters.index(term[axis])
        if lengths(array)[term.index(term[axis])] != lengths(array)[axis]:
            raise GiveUp(views.NO_MATCH)
        lengths(view)[place] = lengths(array)[axis]
        strides(view)[place] += strides(array)[axis]
    return views.refreshed(view)


@stands_for(np.convolve)
def convolve(a: Value, v: Value, mode: Value = "full") -> Value:
    long, short = (
        (as_array(v), as_array(a))
        if as_array(v).size > as_array(a).size
        else (as_array(a), as_array(v))
    )
    if (
        long.ndim != 1
        or short.ndim != 1
        or short.size == 0
        or mode not in ("full", "same", "valid")
    ):
        raise GiveUp(UNSUPPORTED, mode)
    spare = short.size - 1
    if mode != "valid":
        after = spare if mode == "full" else spare >> 1
        long = np.pad(long, (spare if mode == "full" else spare - after, after))
    rows = shapes.windows(long, short.size)
    return products.matrix_product(rows, views.flipped(short, 0))


@stands_for(np.correlate)
def correlate(a: Value, v: Value, mode: Value = "valid") -> Value:
    if as_array(v).size > as_array(a).size:
        raise GiveUp(UNSUPPORTED, v)
    return convolve(a, views.flipped(as_array(v), 0), mode)
