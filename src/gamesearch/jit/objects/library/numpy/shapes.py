"""The functions that rearrange, join and search arrays."""

import itertools

import numpy as np

from gamesearch.jit.objects.arrays import dtypes, elementwise, indexing, views
from gamesearch.jit.objects.arrays.dtypes import INT64
from gamesearch.jit.objects.arrays.views import as_array, axis_of, lengths, strides
from gamesearch.jit.objects.library.numpy import creation
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    CONTIGUOUS,
    ORDER_UNKNOWN,
    READ_ONLY,
    Array,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_index, is_a, is_sequence

_NO_MATCH = "the shapes of two arrays do not match"


@stands_for(np.shape)
def shape(a: Value) -> Value:
    return views.shape_of(as_array(a))


@stands_for(np.size)
def size(a: Value) -> int:
    return as_array(a).size


@stands_for(np.reshape)
def reshape(a: Value, /, shape: Value, *more: Value) -> Value:
    return views.reshaped(as_array(a), (shape, *more) if more else shape)


@stands_for(np.ravel)
def ravel(a: Value) -> Value:
    array = as_array(a)
    is_copy = array.flags & (CONTIGUOUS | ORDER_UNKNOWN) == 0
    return flatten(array) if is_copy else views.reshaped(array, array.size)


def flatten(a: Value) -> Array:
    array = as_array(a)
    made = views.row(array.size, array.dtype)
    views.gather(array, array, array.dtype, made.at)
    return made


@stands_for(np.transpose)
def transpose(a: Value, axes: Value = None, *more: Value) -> Value:
    return views.transposed(as_array(a), (axes, *more) if more else axes)


@stands_for(np.swapaxes)
def swap_axes(a: Value, axis1: int, axis2: int) -> Value:
    return views.swapped(as_array(a), axis1, axis2)


@stands_for(np.moveaxis)
def move_axis(a: Value, source: int, destination: int) -> Value:
    array = views.twin(as_array(a))
    return views.moved_axis(array, axis_of(source, array.ndim), axis_of(destination, array.ndim))


@stands_for(np.expand_dims)
def expand(a: Value, axis: int) -> Array:
    array = as_array(a)
    return views.with_axis(array, axis_of(axis, array.ndim + 1), 1, 0)


@stands_for(np.squeeze)
def squeeze(a: Value) -> Value:
    array = as_array(a)
    for axis in range(array.ndim - 1, -1, -1):
        array = views.without_axis(array, axis) if lengths(array)[axis] == 1 else array
    return array


@stands_for(np.flip)
def flip(m: Value, axis: Value = None) -> Value:
    array = as_array(m)
    axes = range(array.ndim) if axis is None else axis if is_sequence(axis) else (axis,)
    if len({axis_of(each, array.ndim) for each in axes}) < max(len(axes), 1):
        raise GiveUp(UNSUPPORTED, axis)
    for each in axes:
        array = views.flipped(array, each)
    return array


@stands_for(np.flipud)
def flip_rows(m: Value) -> Value:
    return views.flipped(as_array(m), 0)


@stands_for(np.fliplr)
def flip_columns(m: Value) -> Value:
    return views.flipped(as_array(m), 1)


@stands_for(np.rot90)
def rotate(m: Value, k: int = 1, axes: Value = (0, 1)) -> Value:
    array = as_array(m)
    first, second = axes
    if axis_of(first, array.ndim) == axis_of(second, array.ndim):
        raise GiveUp(UNSUPPORTED, axes)
    array = views.twin(array)
    for _ in range(k & 3):
        array = views.swapped(views.flipped(array, second), first, second)
    return array


@stands_for(np.diagonal)
def diagonal(a: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    array = as_array(a)
    first, second = axis_of(axis1, array.ndim), axis_of(axis2, array.ndim)
    if first == second:
        raise GiveUp(UNSUPPORTED, a)
    array = views.moved_axis(array, first, 0)
    return views.diagonal(views.moved_axis(array, second + (second < first), 1), offset)


@stands_for(np.diag)
def diag(v: Value, k: int = 0) -> Value:
    if as_array(v).ndim != 2:
        raise GiveUp(UNSUPPORTED, v)
    return views.diagonal(as_array(v), k)


@stands_for(np.lib.stride_tricks.sliding_window_view)
def windows(x: Value, window_shape: Value, axis: Value = None) -> Value:
    array = as_array(x)
    sizes = window_shape if is_sequence(window_shape) else (window_shape,)
    axes = range(array.ndim) if axis is None else axis if is_sequence(axis) else (axis,)
    view = views.twin(array)
    for length, each in zip(sizes, axes, strict=True):
        place = axis_of(each, array.ndim)
        if not 0 < length <= lengths(view)[place]:
            raise GiveUp(_NO_MATCH)
        lengths(view)[place] -= as_index(length) - 1
        view = views.with_axis(view, view.ndim, length, strides(view)[place])
    view.flags |= READ_ONLY
    return view


def _stretch(array: Array, axis: int, start: int, length: int) -> Array:
    view = views.twin(array)
    view.at = view.at + start * strides(view)[axis]
    lengths(view)[axis] = length
    return views.settled(view)


@stands_for(np.concatenate)
def concatenate(arrays: Value, /, axis: Value = 0) -> Array:
    if not (is_sequence(arrays) or is_a(arrays, ARRAY)) or len(arrays) == 0:
        raise GiveUp(UNSUPPORTED, arrays)
    parts: Value = [flatten(each) if axis is None else as_array(each) for each in arrays]
    made = views.twin(parts[0])
    place, total, dtype = axis_of(0 if axis is None else axis, made.ndim), 0, made.dtype
    made.flags = 0
    for each in parts:
        part: Array = each
        for other in range(made.ndim):
            if part.ndim != made.ndim or (
                other != place and lengths(part)[other] != lengths(made)[other]
            ):
                raise GiveUp(_NO_MATCH)
        total, dtype = total + lengths(part)[place], dtypes.promoted(dtype, part.dtype)
        if part.ndim > 1 and part.flags & (CONTIGUOUS | ORDER_UNKNOWN) != CONTIGUOUS:
            made.flags = ORDER_UNKNOWN
    lengths(made)[place] = total
    views.allocated(made, dtype)
    start = 0
    for each in parts:
        part = each
        if place == 0:
            views.gather(part, part, dtype, made.at + start * strides(made)[0])
        else:
            views.scatter(
                _stretch(made, place, start, lengths(part)[place]),
                views.items_of(part, part, dtype),
            )
        start += lengths(part)[place]
    return made


def _rows(arrays: Value) -> Value:
    if not (is_sequence(arrays) or is_a(arrays, ARRAY)):
        raise GiveUp(UNSUPPORTED, arrays)
    return arrays


def _at_least(value: Value, ndim: int) -> Array:
    array = as_array(value)
    while array.ndim < ndim:
        array = views.with_axis(array, 0, 1, 0)
    return array


@stands_for(np.stack)
def stack(arrays: Value, axis: int = 0) -> Value:
    return concatenate([expand(each, axis) for each in _rows(arrays)], axis)


@stands_for(np.vstack)
def stack_rows(tup: Value) -> Value:
    return concatenate([_at_least(each, 2) for each in _rows(tup)])


@stands_for(np.hstack)
def stack_across(tup: Value) -> Value:
    parts: Value = [_at_least(each, 1) for each in _rows(tup)]
    return concatenate(parts, 1 if parts and as_array(parts[0]).ndim > 1 else 0)


@stands_for(np.column_stack)
def stack_columns(tup: Value) -> Value:
    parts = [_at_least(each, 1) for each in _rows(tup)]
    return concatenate([expand(each, 1) if as_array(each).ndim == 1 else each for each in parts], 1)


@stands_for(np.append)
def append(arr: Value, values: Value, axis: Value = None) -> Value:
    return concatenate((arr, values), axis)


@stands_for(np.take)
def take(a: Value, indices: Value, axis: Value = None) -> Value:
    array = flatten(a) if axis is None else as_array(a)
    picks = as_array(indices)
    if not dtypes.is_integer(picks.dtype) and picks.size:
        raise GiveUp(UNSUPPORTED, indices)
    before = (slice(None),) * (0 if axis is None else axis_of(axis, array.ndim))
    return indexing.get(array, (*before, views.copy(picks, INT64)), ...)


@stands_for(np.delete)
def delete(arr: Value, obj: Value, axis: Value = None) -> Value:
    array = flatten(arr) if axis is None else as_array(arr)
    place = axis_of(0 if axis is None else axis, array.ndim)
    is_kept = creation.ones(lengths(array)[place], "bool")
    is_kept[list(obj) if is_sequence(obj) else obj] = False
    return take(array, indexing.flat_nonzero(is_kept), place)


@stands_for(np.roll)
def roll(a: Value, shift: Value, axis: Value = None) -> Value:
    array = as_array(a)
    if axis is None:
        return views.reshaped(roll(flatten(array), as_index(shift), 0), views.shape_of(array))
    if is_sequence(axis) and axis:
        for turn, each in enumerate(axis):
            if is_sequence(shift) and len(shift) != len(axis):
                raise GiveUp(UNSUPPORTED, shift)
            array = roll(array, shift[turn] if is_sequence(shift) else shift, each)
        return array
    place, made = axis_of(axis, array.ndim), views.like(array, array.dtype)
    length = lengths(array)[place]
    cut = as_index(shift) % max(length, 1)
    indexing.assign(
        _stretch(made, place, cut, length - cut), _stretch(array, place, 0, length - cut)
    )
    indexing.assign(_stretch(made, place, 0, cut), _stretch(array, place, length - cut, cut))
    return made


@stands_for(np.tile)
def tile(A: Value, reps: Value) -> Value:
    counts = tuple(reps) if is_sequence(reps) else (reps,)
    array = views.copy(_at_least(A, len(counts)), as_array(A).dtype)
    for turn, count in enumerate(counts):
        array = concatenate([array] * count, turn - len(counts))
    return array


@stands_for(np.repeat)
def repeat(a: Value, repeats: int, axis: Value = None) -> Value:
    array = flatten(a) if axis is None else as_array(a)
    place = axis_of(0 if axis is None else axis, array.ndim)
    if repeats < 0:
        raise GiveUp(UNSUPPORTED, repeats)
    return take(array, [at for at in range(lengths(array)[place]) for _ in range(repeats)], place)


@stands_for(np.pad)
def pad(
    array: Value, pad_width: Value, mode: Value = "constant", *, constant_values: Value = 0
) -> Value:
    inner: Array = as_array(array)
    widths = creation.full((inner.ndim, 2), pad_width)
    if mode != "constant" or as_array(constant_values).ndim or as_array(widths).dtype != INT64:
        raise GiveUp(UNSUPPORTED, mode)
    sizes = [
        lengths(inner)[axis] + as_index(widths[axis, 0] + widths[axis, 1])
        for axis in range(inner.ndim)
    ]
    made: Array = creation.full(sizes, constant_values, creation.DType(inner.dtype))
    view = made
    for axis in range(inner.ndim):
        if widths[axis, 0] < 0 or widths[axis, 1] < 0:
            raise GiveUp(UNSUPPORTED, pad_width)
        view = _stretch(view, axis, widths[axis, 0], lengths(inner)[axis])
    indexing.assign(view, inner)
    made.flags |= 0 if inner.flags & CONTIGUOUS else ORDER_UNKNOWN
    return made


@stands_for(np.nonzero)
def nonzero(a: Value) -> Value:
    return indexing.nonzero(as_array(a))


@stands_for(np.flatnonzero)
def flat_nonzero(a: Value) -> Value:
    return indexing.flat_nonzero(as_array(a))


@stands_for(np.argwhere)
def places(a: Value) -> Value:
    return views.transposed(views.array_of(nonzero(a), INT64), None)


@stands_for(np.where)
def where(condition: Value, x: Value = MISSING, y: Value = MISSING, /) -> Value:
    if x is MISSING:
        return nonzero(condition)
    if y is MISSING:
        raise GiveUp(UNSUPPORTED, x)
    return elementwise.choose(condition, x, y)


@stands_for(np.ndindex)
def indices(*shape: Value) -> Value:
    sizes = shape[0] if len(shape) == 1 and is_sequence(shape[0]) else shape
    return itertools.product(*[range(length) for length in views.shape_of(views.outline_of(sizes))])


@stands_for(np.ndenumerate)
def numbered(arr: Value) -> Value:
    array: Value = as_array(arr)
    return ((index, array[index]) for index in indices(shape(array)))


@stands_for(np.unravel_index)
def unravel(indices: Value, shape: Value) -> Value:
    outline, rest = views.outline_of(shape), views.copy(as_array(indices), INT64)
    if not dtypes.is_integer(as_array(indices).dtype) or outline.ndim == 0:
        raise GiveUp(UNSUPPORTED, indices)
    places: Value = []
    left: Value = views.unless_single(rest)
    for axis in range(outline.ndim - 1, -1, -1):
        places.append(left % lengths(outline)[axis])
        left = left // lengths(outline)[axis]
    if indexing.flat_nonzero(as_array(left)).size:
        raise GiveUp(UNSUPPORTED, indices)
    return tuple(places[::-1])


def _order(array: Array) -> Value:
    """The places of a row's items, in a stable order of size."""
    if array.ndim != 1 or array.dtype == dtypes.OBJECT:
        raise GiveUp("it sorts an array that is not one row of numbers or strings")
    items: Value = [dtypes.as_python(item) for item in array]
    return sorted(range(array.size), key=lambda place: items[place])


@stands_for(np.sort)
def in_order(a: Value, axis: Value = -1) -> Value:
    array = flatten(a) if axis is None else as_array(a)
    place = axis_of(0 if axis is None else axis, array.ndim)
    if array.ndim == 1 or array.size == 0:
        return take(array, _order(array), 0)
    rows = [in_order(row) for row in views.moved_axis(array, place, array.ndim - 1)]
    made = views.converted(
        views.moved_axis(views.array_of(rows, array.dtype), array.ndim - 1, place), array.dtype
    )
    made.flags |= ORDER_UNKNOWN
    return made


@stands_for(np.argsort)
def order_of(a: Value, kind: Value = None) -> Value:
    array: Value = as_array(a)
    order = _order(array)
    if kind != "stable" and any(array[x] == array[y] for x, y in itertools.pairwise(order)):
        raise GiveUp('the order of ties in `argsort` depends on the processor. Pass kind="stable"')
    return views.array_of(order, INT64)


@stands_for(np.unique)
def unique(ar: Value, *, return_counts: bool = False) -> Value:
    items: Value = flatten(ar)
    firsts: Value = []
    counts: Value = []
    for place in _order(items):
        if firsts and items[firsts[-1]] == items[place]:
            counts[-1] += 1
        else:
            firsts.append(place)
            counts.append(1)
    distinct = take(items, firsts)
    return (distinct, views.array_of(counts, INT64)) if return_counts else distinct


@stands_for(np.bincount)
def count_each(x: Value, /, *, minlength: int = 0) -> Value:
    array = as_array(x)
    if array.ndim != 1 or array.dtype > INT64 or minlength < 0:
        raise GiveUp(UNSUPPORTED, x)
    items, length = views.own_items(array), minlength
    for place in range(array.size):
        if not 0 <= items[place] < 1 << 30:
            raise GiveUp(UNSUPPORTED, x)
        length = max(length, items[place] + 1)
    made: Array = creation.zeros(length, "i8")
    for place in range(array.size):
        made.at[items[place]] += 1
    return made
