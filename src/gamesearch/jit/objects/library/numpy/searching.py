"""The functions that find, pick, place and sort items."""

import itertools

import numpy as np

from gamesearch.jit.objects.arrays import buffers, elementwise, indexing, sorting, views
from gamesearch.jit.objects.arrays.building import array_of, as_array
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT64, INT8, INT64
from gamesearch.jit.objects.arrays.kernels import combined
from gamesearch.jit.objects.arrays.views import axis_of, lengths
from gamesearch.jit.objects.library.numpy import creation, shapes, ufuncs
from gamesearch.jit.objects.runtime import sequences
from gamesearch.jit.objects.runtime.layout import ARRAY, CONTIGUOUS, NE, READ_ONLY, Array, Value
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_sequence


@stands_for(np.take)
def take(a: Value, indices: Value, axis: Value = None) -> Value:
    array = shapes.flatten(a) if axis is None else as_array(a)
    picks = buffers.copy(_places_in(indices), INT64)
    place = 0 if axis is None else axis_of(axis, array.ndim)
    made: Array = indexing.get(array, (*(slice(None),) * place, picks) if place else picks, ...)
    if array.ndim + picks.ndim > 1:
        made.flags = CONTIGUOUS
    return made


def _places_in(indices: Value) -> Array:
    picks = as_array(indices)
    if not (INT8 <= picks.dtype <= INT64 or (picks.size == 0 and picks is not indices)):
        raise GiveUp(UNSUPPORTED, indices)
    return picks


def _along(array: Array, picks: Array, axis: int) -> Value:
    """The subscript that picks along one axis, and takes all of the others."""
    if not (is_a(array, ARRAY) and is_a(picks, ARRAY)) or array.ndim != _places_in(picks).ndim:
        raise GiveUp(UNSUPPORTED, picks)
    index = list(np.indices(views.shape_of(array), sparse=True))
    index[axis_of(axis, array.ndim)] = picks
    return tuple(index)


@stands_for(np.take_along_axis)
def take_along(arr: Value, indices: Value, axis: int) -> Value:
    return arr[_along(arr, indices, axis)]


@stands_for(np.put_along_axis)
def put_along(arr: Value, indices: Value, values: Value, axis: int) -> None:
    arr[_along(arr, indices, axis)] = values


@stands_for(np.put)
def put(a: Array, ind: Value, v: Value) -> None:
    if not is_a(a, ARRAY):
        raise GiveUp(UNSUPPORTED, a)
    items, picks = shapes.flatten(a), shapes.flatten(_places_in(ind))
    given = np.resize(np.array(v, creation.DType(a.dtype)), picks.size)
    indexing.put(items, buffers.copy(picks, INT64), given, ...)
    buffers.scatter(a, items.at)


@stands_for(np.copyto)
def copy_to(dst: Array, src: Value, *, where: Value = True) -> None:
    if not is_a(dst, ARRAY) or as_array(where).dtype != BOOL:
        raise GiveUp(UNSUPPORTED, dst)
    source = elementwise.operand(src)
    if elementwise.is_weak(source):
        source = elementwise.as_dtype(source, elementwise.common_dtype(dst, source))
    if not elementwise.may_cast(as_array(source).dtype, dst.dtype):
        raise GiveUp(UNSUPPORTED, src)
    source = buffers.converted(as_array(source), dst.dtype)
    indexing.assign(dst, source if where is True else np.where(where, source, dst))


@stands_for(np.fill_diagonal)
def fill_diagonal(a: Array, val: Value) -> None:
    if not is_a(a, ARRAY) or a.ndim != 2 or as_array(val).ndim > 1:
        raise GiveUp(UNSUPPORTED, a)
    line = views.diagonal(a, 0)
    line.flags = line.flags & ~READ_ONLY | a.flags & READ_ONLY
    indexing.assign(line, val)


@stands_for(np.select)
def select(condlist: Value, choicelist: Value, default: Value = 0) -> Value:
    """For choices that are all Python's numbers, or all of one dtype."""
    if not (is_sequence(condlist) and len(condlist) == len(choicelist) > 0):
        raise GiveUp(UNSUPPORTED, condlist)
    made, first = default, choicelist[0]
    for test, choice in zip(condlist[::-1], choicelist[::-1], strict=True):
        is_alike = elementwise.is_weak(choice) == elementwise.is_weak(first)
        if (
            not is_alike
            or as_array(choice).dtype != as_array(first).dtype
            or as_array(test).dtype != BOOL
        ):
            raise GiveUp(UNSUPPORTED, choicelist)
        made = np.where(test, choice, made)
    return made


@stands_for(np.nonzero)
def nonzero(a: Value) -> Value:
    return indexing.nonzero(as_array(a))


@stands_for(np.flatnonzero)
def flat_nonzero(a: Value) -> Value:
    return indexing.flat_nonzero(as_array(a))


@stands_for(np.argwhere)
def places(a: Value) -> Value:
    return views.transposed(array_of(nonzero(a), INT64), None)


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
    return itertools.product(*[range(length) for length in views.shape_of(views.shape_from(sizes))])


@stands_for(np.ndenumerate)
def numbered(arr: Value) -> Value:
    array: Value = as_array(arr)
    return ((index, array[index]) for index in indices(views.shape_of(array)))


@stands_for(np.unravel_index)
def unravel(indices: Value, shape: Value) -> Value:
    bounds, rest = views.shape_from(shape), buffers.copy(_places_in(indices), INT64)
    if views.refreshed(bounds).size == 0 or bounds.ndim == 0 or rest.size == 0:
        raise GiveUp(UNSUPPORTED, indices)
    for place in range(rest.size):
        if not 0 <= rest.at[place] < bounds.size:
            raise ValueError
    made = sequences.new_tuple(bounds.ndim)
    for axis in range(bounds.ndim - 1, -1, -1):
        part, length = views.like(rest, INT64), lengths(bounds)[axis]
        for place in range(rest.size):
            part.at[place], rest.at[place] = rest.at[place] % length, rest.at[place] // length
        made.at[axis] = views.unless_single(part)
    return made


@stands_for(np.ravel_multi_index)
def ravel_index(multi_index: Value, dims: Value) -> Value:
    bounds = views.shape_from(dims)
    if len(multi_index) != bounds.ndim or views.refreshed(bounds).size == 0 or bounds.ndim == 0:
        raise GiveUp(UNSUPPORTED, dims)
    total: Value = 0
    for axis in range(bounds.ndim):
        part: Value = buffers.converted(_places_in(multi_index[axis]), INT64)
        if np.size(part) == 0 or np.min(part) < 0 or np.max(part) >= lengths(bounds)[axis]:
            raise GiveUp("an index array is out of range")
        total = total * lengths(bounds)[axis] + part
    return total


@stands_for(np.ix_)
def crossed(*args: Value) -> Value:
    made = sequences.new_tuple(len(args))
    for axis in range(made.length):
        row = as_array(args[axis])
        if row.ndim != 1 or row.size == 0:
            raise GiveUp(UNSUPPORTED, row)
        row = indexing.flat_nonzero(row) if row.dtype == BOOL else row
        made.at[axis] = shapes.on_axis(row, axis, made.length)
    return made


@stands_for(np.sort)
def in_order(a: Value, axis: Value = -1, kind: Value = None) -> Value:
    _is_stable(kind)
    array = shapes.flatten(a) if axis is None else as_array(a)
    return sorting.sort(array, 0 if axis is None else axis, sorting.ITEMS)


@stands_for(np.argsort)
def order_of(a: Value, axis: Value = -1, kind: Value = None, *, stable: Value = None) -> Value:
    if stable is not None and kind is not None:
        raise ValueError
    array = shapes.flatten(a) if axis is None else as_array(a)
    wanted = sorting.STABLE_PLACES if stable or _is_stable(kind) else sorting.PLACES
    return sorting.sort(array, 0 if axis is None else axis, wanted)


def _is_stable(kind: Value) -> bool:
    if kind not in (None, "stable", "mergesort", "quicksort", "heapsort"):
        raise GiveUp(UNSUPPORTED, kind)
    return kind in ("stable", "mergesort")


@stands_for(np.unique)
def unique(ar: Value, *, return_counts: bool = False) -> Value:
    items = sorting.sort(shapes.flatten(ar), 0, sorting.ITEMS)
    counts, found = views.row(items.size, INT64), 0
    for place in range(items.size):
        if found == 0 or combined(NE, items.at[found - 1], items.at[place], items.dtype):
            items.at[found], counts.at[found], found = items.at[place], 0, found + 1
        counts.at[found - 1] += 1
    distinct = views.part_of_axis(items, 0, 0, found)
    return (distinct, views.part_of_axis(counts, 0, 0, found)) if return_counts else distinct


@stands_for(np.setdiff1d)
def difference(ar1: Value, ar2: Value) -> Value:
    items = unique(ar1)
    return items[np.isin(items, unique(ar2), invert=True)]


@stands_for(np.union1d)
def union(ar1: Value, ar2: Value) -> Value:
    return unique(np.concatenate((ar1, ar2), None))


@stands_for(np.intersect1d)
def intersection(ar1: Value, ar2: Value) -> Value:
    items = in_order(np.append(unique(ar1), unique(ar2)))
    return items[:-1][items[1:] == items[:-1]]


@stands_for(np.searchsorted)
def place_among(a: Value, v: Value, side: Value = "left") -> Value:
    row, wanted = as_array(a), as_array(v)
    sorting.require_order(row)
    sorting.require_order(wanted)
    if row.ndim != 1 or side not in ("left", "right") or np.any(row[1:] < row[:-1]):
        raise GiveUp(UNSUPPORTED, a)
    column: Value = shapes.expand(buffers.copy(wanted, wanted.dtype), -1)
    return np.sum(column > row if side == "left" else column >= row, -1)


@stands_for(np.bincount)
def count_each(x: Value, /, weights: Value = None, minlength: int = 0) -> Value:
    array = as_array(x)
    if array.ndim != 1 or array.dtype > INT64 or minlength < 0:
        raise GiveUp(UNSUPPORTED, x)
    items, length = buffers.own_items(array), minlength
    for place in range(array.size):
        if not 0 <= items[place] < 1 << 30:
            raise GiveUp(UNSUPPORTED, x)
        length = max(length, items[place] + 1)
    made = creation.zeroed(views.row(length, INT64))
    if weights is None:
        for place in range(array.size):
            made.at[items[place]] += 1
        return made
    if not views.same_shape(array, as_array(weights)) or array.size == 0:
        raise GiveUp(views.NO_MATCH)
    made.dtype = FLOAT64
    np.add.at(made, buffers.copy(array, INT64), buffers.copy(ufuncs.as_floats(weights), FLOAT64))
    return made
