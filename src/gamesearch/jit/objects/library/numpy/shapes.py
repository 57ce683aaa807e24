"""The functions that view an array in another shape."""

import itertools

import numpy as np

from gamesearch.jit.objects.arrays import buffers, indexing, views
from gamesearch.jit.objects.arrays.building import as_array, is_rows
from gamesearch.jit.objects.arrays.views import axis_of, lengths, strides
from gamesearch.jit.objects.library.numpy import creation
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    CONTIGUOUS,
    ORDER_UNKNOWN,
    READ_ONLY,
    SCALAR,
    TUPLE,
    Array,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    inline,
    methods_of,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_index, is_a, is_sequence, is_small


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
def ravel(a: Value, order: Value = "C") -> Value:
    array = in_order(a, order)
    if array.flags & ORDER_UNKNOWN:
        array = views.view_or_copy(array, array.dtype)
    if array.flags & CONTIGUOUS == 0:
        return flatten(array)
    view = views.view_of(array, 1)
    view.length3, view.stride3, view.size = array.size, 1, array.size
    return view


@inline
def in_order(a: Value, order: Value) -> Array:
    """An array whose C order is the given order of `a`."""
    if order != "C" and order != "F":
        raise GiveUp(UNSUPPORTED, order)
    return as_array(a) if order == "C" else views.transposed(as_array(a), None)


def flatten(a: Value) -> Array:
    array = as_array(a)
    made = views.row(array.size, array.dtype)
    buffers.gather(array, array, array.dtype, made.at)
    return made


@stands_for(np.transpose)
def transpose(a: Value, axes: Value = None, *more: Value) -> Value:
    return views.transposed(as_array(a), (axes, *more) if more or is_small(axes) else axes)


@stands_for(np.swapaxes)
def swap_axes(a: Value, axis1: int, axis2: int) -> Value:
    return views.swapped(as_array(a), axis1, axis2)


@stands_for(np.moveaxis)
def move_axis(a: Value, source: int, destination: int) -> Value:
    array = views.new_view(as_array(a))
    return views.moved_axis(array, axis_of(source, array.ndim), axis_of(destination, array.ndim))


@stands_for(np.expand_dims)
def expand(a: Value, axis: int) -> Array:
    array = as_array(a)
    return views.with_axis(array, axis_of(axis, array.ndim + 1), 1, 0)


@stands_for(np.squeeze)
def squeeze(a: Value, axis: Value = None) -> Value:
    array = as_array(a)
    if is_a(a, SCALAR) or (axis is not None and lengths(array)[axis_of(axis, array.ndim)] != 1):
        raise GiveUp(UNSUPPORTED, a)
    if axis is not None:
        return views.without_axis(array, axis_of(axis, array.ndim))
    for place in range(array.ndim - 1, -1, -1):
        array = views.without_axis(array, place) if lengths(array)[place] == 1 else array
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
    array = views.new_view(array)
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
    array = as_array(v)
    if array.ndim == 2:
        return views.diagonal(array, k)
    if array.ndim != 1:
        raise GiveUp(UNSUPPORTED, v)
    side = array.size + max(k, -k)
    made = creation.zeros((side, side), creation.DType(array.dtype))
    line = views.diagonal(made, k)
    line.flags &= ~READ_ONLY
    indexing.assign(line, array)
    return made


@stands_for(np.lib.stride_tricks.sliding_window_view)
def windows(x: Value, window_shape: Value, axis: Value = None) -> Value:
    array = as_array(x)
    sizes = window_shape if is_sequence(window_shape) else (window_shape,)
    axes = range(array.ndim) if axis is None else axis if is_sequence(axis) else (axis,)
    view = views.new_view(array)
    for length, each in zip(sizes, axes, strict=True):
        place = axis_of(each, array.ndim)
        if not 0 < length <= lengths(view)[place]:
            raise GiveUp(views.NO_MATCH)
        lengths(view)[place] -= as_index(length) - 1
        view = views.with_axis(view, view.ndim, length, strides(view)[place])
    view.flags |= READ_ONLY
    return view


def at_least(value: Value, ndim: int) -> Array:
    array = as_array(value)
    while array.ndim < ndim:
        array = views.with_axis(array, 0, 1, 0)
    return array


@stands_for(np.ndim)
def count_axes(a: Value) -> int:
    return as_array(a).ndim


@stands_for(np.atleast_1d)
def as_row(a: Value, /) -> Value:
    return at_least(a, 1)


@stands_for(np.atleast_2d)
def as_matrix(a: Value, /) -> Value:
    return at_least(a, 2)


@stands_for(np.broadcast_to)
def broadcast(array: Value, shape: Value) -> Value:
    source, wanted = as_array(array), views.shape_from(shape)
    view = views.new_view(at_least(source, wanted.ndim))
    for axis in range(view.ndim):
        if view.ndim > wanted.ndim or lengths(view)[axis] not in (1, lengths(wanted)[axis]):
            raise GiveUp(views.NO_MATCH)
        if lengths(view)[axis] == 1:
            lengths(view)[axis], strides(view)[axis] = lengths(wanted)[axis], 0
    view.flags |= READ_ONLY
    return views.refreshed(view)


@stands_for(np.array_split)
def split_roughly(ary: Array, indices_or_sections: Value, axis: int = 0) -> Value:
    if not is_a(ary, ARRAY):
        raise GiveUp(UNSUPPORTED, ary)
    before, cuts = (slice(None),) * axis_of(axis, ary.ndim), indices_or_sections
    if not is_rows(cuts):
        if as_index(cuts) <= 0:
            raise ValueError
        each, spare = divmod(lengths(ary)[len(before)], as_index(cuts))
        cuts = [turn * each + min(turn, spare) for turn in range(1, cuts)]
    return [
        ary[(*before, slice(start, stop))] for start, stop in itertools.pairwise([0, *cuts, None])
    ]


@stands_for(np.split)
def split(ary: Value, indices_or_sections: Value, axis: int = 0) -> Value:
    count, array = indices_or_sections, as_array(ary)
    if not is_rows(count) and (count <= 0 or lengths(array)[axis_of(axis, array.ndim)] % count):
        raise GiveUp(views.NO_MATCH)
    return split_roughly(ary, count, axis)


@stands_for(np.hsplit)
def split_across(ary: Value, indices_or_sections: Value) -> Value:
    return split(ary, indices_or_sections, 1 if as_array(ary).ndim > 1 else 0)


@stands_for(np.vsplit)
def split_rows(ary: Value, indices_or_sections: Value) -> Value:
    return split(ary, indices_or_sections, axis_of(1, as_array(ary).ndim) - 1)


def _triangle(m: Value, k: int, is_lower: bool) -> Value:
    array = as_array(m)
    if array.ndim < 2:
        raise GiveUp(UNSUPPORTED, m)
    gaps = np.arange(array.length3) - expand(np.arange(array.length2), 1)
    return np.where(
        gaps <= k if is_lower else gaps >= k, array, np.zeros(1, creation.DType(array.dtype))
    )


@stands_for(np.tril)
def lower_triangle(m: Value, k: int = 0) -> Value:
    return _triangle(m, k, True)


@stands_for(np.triu)
def upper_triangle(m: Value, k: int = 0) -> Value:
    return _triangle(m, k, False)


@stands_for(np.apply_along_axis)
def apply_to_rows(func1d: Value, axis: int, arr: Value, *args: Value) -> Value:
    array = as_array(arr)
    place = axis_of(axis, array.ndim)
    rows: Value = views.moved_axis(array, place, array.ndim - 1)
    outer = views.shape_of(rows)[:-1]
    made: Array = MISSING
    for index in np.ndindex(outer):
        result = as_array(func1d(rows[index], *args))
        if made is MISSING:
            made = creation.zeros(outer + views.shape_of(result), creation.DType(result.dtype))
            made.flags |= ORDER_UNKNOWN if result.ndim > 1 else 0
        indexing.assign(made[(*index, ...)], result)
    if made is MISSING:
        raise ValueError
    for turn in range(made.ndim - array.ndim + 1):
        made = views.moved_axis(made, array.ndim - 1 + turn, place + turn)
    return made


def on_axis(row: Array, axis: int, ndim: int) -> Array:
    """A view of a row with axes of length 1 round it."""
    view = views.view_of(row, ndim)
    lengths(view)[axis], strides(view)[axis] = row.length3, row.stride3
    return views.refreshed(view)


@stands_for(np.indices)
def grid_places(dimensions: Value, dtype: Value = int, sparse: bool = False) -> Value:
    sizes = views.shape_of(views.shape_from(tuple(dimensions)))
    rows = [
        on_axis(np.arange(each, dtype=dtype), axis, len(sizes)) for axis, each in enumerate(sizes)
    ]
    if not rows:
        raise GiveUp(UNSUPPORTED, dimensions)
    return tuple(rows) if sparse else np.array([broadcast(row, sizes) for row in rows])


@stands_for(np.meshgrid)
def mesh(*xi: Value, indexing: Value = "xy") -> Value:
    if indexing not in ("xy", "ij"):
        raise ValueError
    rows, axes = [flatten(each) for each in xi], list(range(len(xi)))
    if indexing == "xy" and len(rows) > 1:
        axes[:2] = 1, 0
    sizes = [len(rows[axis]) for axis in axes]
    made = [
        broadcast(on_axis(row, axis, len(rows)), sizes)
        for row, axis in zip(rows, axes, strict=True)
    ]
    return tuple(buffers.copy(each, as_array(each).dtype) for each in made)


@methods_of(type(np.s_))
class SubscriptMaker:
    def __getitem__(self: Value, item: Value, /) -> Value:
        return (item,) if self.maketuple and not is_a(item, TUPLE) else item
