"""The functions that make an array out of the parts of others."""

import numpy as np

from gamesearch.jit.objects.arrays import buffers, dtypes, elementwise, indexing, views
from gamesearch.jit.objects.arrays.building import as_array, is_rows
from gamesearch.jit.objects.arrays.dtypes import BOOL, INT64, OBJECT
from gamesearch.jit.objects.arrays.views import axis_of, lengths, strides
from gamesearch.jit.objects.library.numpy import creation, shapes
from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    ORDER_UNKNOWN,
    SLICE,
    TUPLE,
    Array,
    Slice,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    inline,
    methods_of,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_index, is_a, is_sequence


@stands_for(np.concatenate)
def concatenate(arrays: Value, /, axis: Value = 0) -> Array:
    if not (is_sequence(arrays) or is_a(arrays, ARRAY)) or len(arrays) == 0:
        raise GiveUp(UNSUPPORTED, arrays)
    if axis is None and not all(is_rows(each) for each in arrays):
        raise GiveUp(UNSUPPORTED, arrays)
    parts: Value = [shapes.flatten(each) if axis is None else as_array(each) for each in arrays]
    made = views.new_view(parts[0])
    place, total, dtype = axis_of(0 if axis is None else axis, made.ndim), 0, made.dtype
    made.flags = 0
    for each in parts:
        part: Array = each
        for other in range(made.ndim):
            if part.ndim != made.ndim or (
                other != place and lengths(part)[other] != lengths(made)[other]
            ):
                raise GiveUp(views.NO_MATCH)
        total, dtype = total + lengths(part)[place], dtypes.promoted(dtype, part.dtype)
        if not views.is_in_c_order(part):
            made.flags = ORDER_UNKNOWN
    lengths(made)[place] = total
    views.allocated(made, dtype)
    start = 0
    for each in parts:
        part = each
        if place == 0:
            buffers.gather(part, part, dtype, made.at + start * strides(made)[0])
        else:
            buffers.scatter(
                views.part_of_axis(made, place, start, lengths(part)[place]),
                buffers.items_of(part, part, dtype),
            )
        start += lengths(part)[place]
    return made


def _rows(arrays: Value) -> Value:
    if not (is_sequence(arrays) or is_a(arrays, ARRAY)):
        raise GiveUp(UNSUPPORTED, arrays)
    return arrays


@stands_for(np.stack)
def stack(arrays: Value, axis: int = 0) -> Value:
    return concatenate([shapes.expand(each, axis) for each in _rows(arrays)], axis)


@stands_for(np.vstack)
def stack_rows(tup: Value) -> Value:
    return concatenate([shapes.at_least(each, 2) for each in _rows(tup)])


@stands_for(np.hstack)
def stack_across(tup: Value) -> Value:
    parts: Value = [shapes.at_least(each, 1) for each in _rows(tup)]
    return concatenate(parts, 1 if parts and as_array(parts[0]).ndim > 1 else 0)


@stands_for(np.column_stack)
def stack_columns(tup: Value) -> Value:
    parts = [shapes.at_least(each, 1) for each in _rows(tup)]
    return concatenate(
        [shapes.expand(each, 1) if as_array(each).ndim == 1 else each for each in parts], 1
    )


@stands_for(np.append)
def append(arr: Value, values: Value, axis: Value = None) -> Value:
    return concatenate((as_array(arr), as_array(values)), axis)


@stands_for(np.delete)
def delete(arr: Value, obj: Value, axis: Value = None) -> Value:
    array = shapes.flatten(arr) if axis is None else as_array(arr)
    place = axis_of(0 if axis is None else axis, array.ndim)
    is_kept = creation.ones(lengths(array)[place], "bool")
    if is_rows(obj) and as_array(obj).dtype == BOOL and np.shape(obj) != (len(is_kept),):
        raise GiveUp(views.NO_MATCH)
    if obj is None or obj is ...:
        raise GiveUp(UNSUPPORTED, obj)
    is_kept[list(obj) if is_sequence(obj) else obj] = False
    return _in_some_order(np.take(array, indexing.flat_nonzero(is_kept), place))


def _in_some_order(made: Array) -> Array:
    made.flags |= ORDER_UNKNOWN if made.ndim > 1 else 0
    return made


@stands_for(np.insert)
def insert(arr: Value, obj: int, values: Value, axis: Value = None) -> Value:
    array = shapes.flatten(arr) if axis is None else as_array(arr)
    place = axis_of(0 if axis is None else axis, array.ndim)
    length, given = lengths(array)[place], as_array(np.array(values, creation.DType(array.dtype)))
    if not -length <= obj <= length:
        raise IndexError
    if given.ndim > array.ndim:
        raise GiveUp(views.NO_MATCH)
    given = views.moved_axis(shapes.at_least(given, array.ndim), 0, place)
    middle, cut = views.new_view(array), obj + length if obj < 0 else obj
    lengths(middle)[place] = lengths(given)[place]
    indexing.assign(views.allocated(_writable(middle), array.dtype), given)
    before, after = (
        views.part_of_axis(array, place, 0, cut),
        views.part_of_axis(array, place, cut, length - cut),
    )
    return _in_some_order(concatenate((before, middle, after), place))


@inline
def _writable(array: Array) -> Array:
    array.flags = 0
    return array


@stands_for(np.resize)
def resize(a: Value, new_shape: Value) -> Value:
    array = shapes.flatten(a)
    if array.size == 0:
        raise GiveUp(UNSUPPORTED, a)
    made = views.allocated(views.shape_from(new_shape), array.dtype)
    for place in range(made.size):
        made.at[place] = array.at[place] if place < array.size else made.at[place - array.size]
    return made


@stands_for(np.dstack)
def stack_in_depth(tup: Value) -> Value:
    parts = [shapes.at_least(each, 2) for each in _rows(tup)]
    return concatenate(
        [shapes.expand(each, 2) if np.ndim(each) == 2 else each for each in parts], 2
    )


@stands_for(np.block)
def block(arrays: Value) -> Value:
    """`np.block`, for a list of lists of arrays with at most two axes."""
    if type(arrays) is not list or not all(type(row) is list for row in arrays):
        raise GiveUp(UNSUPPORTED, arrays)
    if any(is_sequence(each) or np.ndim(each) > 2 for row in arrays for each in row):
        raise GiveUp(UNSUPPORTED, arrays)
    rows = [concatenate([shapes.at_least(each, 2) for each in row], 1) for row in arrays]
    return concatenate(rows)


@methods_of(type(np.r_))
class RowJoiner:
    def __getitem__(self: Value, key: Value, /) -> Value:
        return concatenate([shapes.at_least(each, 1) for each in _parts_to_join(key)])


@methods_of(type(np.c_))
class ColumnJoiner:
    def __getitem__(self: Value, key: Value, /) -> Value:
        parts = _parts_to_join(key)
        if any(np.ndim(each) > 2 for each in parts):
            raise GiveUp(UNSUPPORTED, key)
        return _in_some_order(stack_columns(parts))


def _parts_to_join(key: Value) -> Value:
    """The parts as arrays. Python's numbers take on the dtype of the rest."""
    given = key if is_a(key, TUPLE) else (key,)
    parts = [_counted(each) if is_a(each, SLICE) else elementwise.operand(each) for each in given]
    strong = [each for each in parts if not elementwise.is_weak(each)]
    model = as_array(strong[0] if strong else parts[0])
    for each in strong + parts:
        model = views.row(0, elementwise.common_dtype(model, each))
        if model.dtype >= OBJECT:
            raise GiveUp(UNSUPPORTED, each)
    return [elementwise.as_dtype(each, model.dtype) for each in parts]


def _counted(part: Slice) -> Value:
    return np.arange(part.start or 0, as_index(part.stop), 1 if part.step is None else part.step)


@stands_for(np.roll)
def roll(a: Value, shift: Value, axis: Value = None) -> Value:
    array = as_array(a)
    if axis is None:
        return _rolled(array, as_index(shift), array.size, 1)
    if is_sequence(axis) and axis:
        for turn, each in enumerate(axis):
            if is_sequence(shift) and len(shift) != len(axis):
                raise GiveUp(UNSUPPORTED, shift)
            array = roll(array, shift[turn] if is_sequence(shift) else shift, each)
        return array
    place, inner = axis_of(axis, array.ndim), 1
    for later in range(place + 1, array.ndim):
        inner *= lengths(array)[later]
    made = _rolled(array, as_index(shift), lengths(array)[place], inner)
    return made if views.is_in_c_order(array) else _in_some_order(made)


def _rolled(array: Array, shift: int, length: int, inner: int) -> Array:
    made = views.allocated(_writable(views.new_view(array)), array.dtype)
    items, block, cut = buffers.own_items(array), length * inner, shift % max(length, 1) * inner
    for start in range(0, made.size, max(block, 1)):
        memory.copy_words(made.at + (start + cut), items + start, block - cut)
        memory.copy_words(made.at + start, items + (start + block - cut), cut)
    return made


@stands_for(np.tile)
def tile(A: Value, reps: Value) -> Value:
    counts = tuple(reps) if is_sequence(reps) else (reps,)
    array = buffers.copy(shapes.at_least(A, len(counts)), as_array(A).dtype)
    for turn, count in enumerate(counts):
        array = concatenate([array] * count, turn - len(counts))
    return array if views.is_in_c_order(as_array(A)) else _in_some_order(array)


@stands_for(np.repeat)
def repeat(a: Value, repeats: Value, axis: Value = None) -> Value:
    array = shapes.flatten(a) if axis is None else as_array(a)
    place, counts = axis_of(0 if axis is None else axis, array.ndim), as_array(repeats)
    if counts.ndim > 1 or counts.dtype > INT64 or np.any(np.less(counts, 0)):
        raise GiveUp(UNSUPPORTED, repeats)
    each = buffers.items_to_assign(counts, views.row(lengths(array)[place], INT64), INT64)
    picks = [at for at in range(lengths(array)[place]) for _ in range(each[at])]
    return np.take(array, picks, place)


@stands_for(np.pad)
def pad(
    array: Value, pad_width: Value, mode: Value = "constant", *, constant_values: Value = MISSING
) -> Value:
    inner, given = as_array(array), as_array(pad_width)
    if given.ndim > 2 or given.dtype != INT64 or inner.ndim == 0:
        raise GiveUp(UNSUPPORTED, pad_width)
    pairs, made = views.new_shape(2), _writable(views.new_view(inner))
    pairs.length2, pairs.length3 = inner.ndim, 2
    widths = buffers.items_to_assign(given, views.refreshed(pairs), INT64)
    for axis in range(inner.ndim):
        if (widths[2 * axis] | widths[2 * axis + 1]) >> 30:
            raise GiveUp(UNSUPPORTED, pad_width)
        lengths(made)[axis] += widths[2 * axis] + widths[2 * axis + 1]
    if mode == "constant" and (constant_values is MISSING or not is_rows(constant_values)):
        view = views.allocated(made, inner.dtype)
        value = 0 if constant_values is MISSING else constant_values
        indexing.assign(
            made, views.unless_single(as_array(value)) if made.dtype == OBJECT else value
        )
        for axis in range(inner.ndim):
            view = views.part_of_axis(view, axis, widths[2 * axis], lengths(inner)[axis])
        indexing.assign(view, inner)
    elif mode in ("edge", "wrap") and constant_values is MISSING and inner.size:
        made = inner
        for axis in range(inner.ndim):
            length = lengths(inner)[axis]
            picks = np.arange(-widths[2 * axis], length + widths[2 * axis + 1])
            picks = picks % length if mode == "wrap" else np.clip(picks, 0, length - 1)
            made = np.take(made, picks, axis)
    else:
        raise GiveUp(UNSUPPORTED, mode)
    return made if views.is_in_c_order(inner) else _in_some_order(made)
