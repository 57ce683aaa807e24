"""Subscripts of arrays: numbers and slices, which give views, and arrays, which pick items."""

from gamesearch.jit.objects.arrays import buffers, dtypes, elementwise, views
from gamesearch.jit.objects.arrays.building import array_of, as_array, is_rows
from gamesearch.jit.objects.arrays.views import lengths, strides
from gamesearch.jit.objects.runtime import memory, sequences, slicing
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    ARRAY,
    CONTIGUOUS,
    ORDER_UNKNOWN,
    SCALAR,
    SLICE,
    TUPLE,
    Array,
    Slice,
    Tuple,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, inline, machine
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_index,
    is_a,
    is_bool,
    is_small,
    small,
)


@inline
def _number(index: Value) -> int:
    if is_small(index):
        return small(index)
    if is_a(index, SCALAR) and dtypes.INT8 <= dtypes.dtype_in(index) <= dtypes.INT64:
        return dtypes.bits_in(index)
    if is_bool(index):
        raise GiveUp("it indexes an array with a bool")
    return as_index(index)


@inline
def item_at(array: Array, index: Tuple) -> Words:
    """The item's address if there is a number for each axis, and otherwise `MISSING`."""
    if not is_a(index, TUPLE):
        if array.ndim != 1 or not (is_small(index) or is_a(index, SCALAR)):
            return MISSING
        return array.at + sequences.place_of(_number(index), array.length3) * array.stride3
    if index.length != array.ndim:
        return MISSING
    item = array.at
    for axis in range(index.length):
        part = index.at[axis]
        if not (is_small(part) or is_a(part, SCALAR)):
            return MISSING
        item = item + sequences.place_of(_number(part), lengths(array)[axis]) * strides(array)[axis]
    return item


def get(array: Array, index: Value, ellipsis: Value) -> Value:
    item = item_at(array, index)
    if item is not MISSING:
        return dtypes.scalar(item[0], array.dtype)
    if array.ndim == 1 and is_a(index, ARRAY) and _holds_places(index):
        return _taken(array, index)
    view = sliced(array, index, ellipsis)
    if view is not MISSING:
        return view
    points = _points(array, index)
    if points is not MISSING:
        return _picked(array, points)
    view, offsets = select(array, index, ellipsis)
    if offsets is None:
        has_ellipsis = index is ellipsis or (is_a(index, TUPLE) and _holds(index, ellipsis))
        return view if has_ellipsis else views.unless_single(view)
    return views.unless_single(_picked(view, offsets))


@inline
def _holds_places(picks: Array) -> bool:
    return picks.ndim > 0 and dtypes.INT8 <= picks.dtype <= dtypes.INT64


def _taken(row: Array, picks: Array) -> Array:
    made, places = views.like(picks, row.dtype), buffers.own_items(picks)
    items, source, length = made.at, buffers.own_items(row), row.length3
    for turn in range(made.size):
        place = places[turn]
        if machine("unlikely", not machine("below", place, length)):
            place = sequences.place_of(place, length)
        items[turn] = source[place]
    return made


def sliced(array: Array, index: Value, ellipsis: Value) -> Array:
    """The view if there is no index array and an axis is left, and otherwise `MISSING`."""
    parts: Tuple = index if is_a(index, TUPLE) else (index,)
    ndim, spare, gaps = array.ndim, array.ndim, 0
    for turn in range(parts.length):
        part = parts.at[turn]
        if is_small(part) or is_a(part, SCALAR):
            ndim, spare = ndim - 1, spare - 1
        elif is_a(part, SLICE):
            spare -= 1
        elif part is None or part is ellipsis:
            ndim, gaps = ndim + (part is None), gaps + (part is ellipsis)
        else:
            return MISSING
    if spare < 0 or gaps > 1 or ndim == 0:
        return MISSING
    view, axis, kept = views.view_of(array, ndim), 0, 0
    for turn in range(parts.length + 1 - gaps):
        part = parts.at[turn] if turn < parts.length else ellipsis
        if part is None:
            kept += 1
        elif part is ellipsis or is_a(part, SLICE):
            for _ in range(spare if part is ellipsis else 1):
                lengths(view)[kept], strides(view)[kept] = (
                    lengths(array)[axis],
                    strides(array)[axis],
                )
                axis, kept = axis + 1, kept + 1
            if part is not ellipsis:
                _narrow(view, kept - 1, part)
        else:
            place = sequences.place_of(_number(part), lengths(array)[axis])
            view.at, axis = view.at + place * strides(array)[axis], axis + 1
    return views.refreshed(view)


def _points(array: Array, index: Array) -> Array:
    """The offsets of the picked items, or else `MISSING`.

    It takes a mask of the whole array, or index arrays of one shape for all the axes.
    """
    if is_a(index, ARRAY) and index.dtype == dtypes.BOOL:
        is_whole = index.ndim > 0 and views.same_shape(index, array)
        return flat_nonzero(index) if is_whole and array.flags & CONTIGUOUS else MISSING
    parts: Tuple = index if is_a(index, TUPLE) else (index,)
    if parts.length != array.ndim or array.ndim == 0:
        return MISSING
    for axis in range(parts.length):
        picks: Array = parts.at[axis]
        if not (is_a(picks, ARRAY) and _holds_places(picks)):
            return MISSING
        if not (views.same_shape(picks, parts.at[0]) and views.is_in_c_order(picks)):
            return MISSING
    offsets = _steps(parts.at[0], array, 0)
    for axis in range(1, parts.length):
        totals, more = offsets.at, _steps(parts.at[axis], array, axis).at
        for place in range(offsets.size):
            totals[place] += more[place]
    return offsets


def _holds(parts: Value, ellipsis: Value) -> bool:
    return any(part is ellipsis for part in parts)


def _picked(view: Array, offsets: Array) -> Array:
    items, source = offsets.at, view.at
    for place in range(offsets.size):
        items[place] = source[items[place]]
    offsets.dtype = view.dtype
    return offsets


def put(array: Array, index: Value, value: Value, ellipsis: Value) -> None:
    views.writing(array)
    item = item_at(array, index)
    if item is not MISSING:
        if is_a(value, ARRAY) or (is_rows(value) and array.dtype != dtypes.OBJECT):
            raise GiveUp("it stores a row in one item of an array")
        item[0] = dtypes.stored(value, array.dtype)
        return
    view, offsets = sliced(array, index, ellipsis), _points(array, index)
    if offsets is not MISSING:
        view = array
    elif view is MISSING:
        view, found = select(array, index, ellipsis)
        offsets = MISSING if found is None else found
        if view.ndim == 0 and found is None and array.dtype == dtypes.OBJECT and is_rows(value):
            raise GiveUp(UNSUPPORTED, value)
    if offsets is MISSING:
        assign(view, value)
        return
    items = _assigned(value, offsets, array.dtype)
    for place in range(offsets.size):
        view.at[offsets.at[place]] = items[place]


def _assigned(value: Value, shape: Array, dtype: int) -> Words:
    """A copy of the items to assign to a shape."""
    if dtype < dtypes.OBJECT and not is_rows(value):
        items: Words = memory.allocate(shape.size)
        word = dtypes.stored(value, dtype)
        for place in range(shape.size):
            items[place] = word
        return items
    source: Array = value if is_a(value, ARRAY) else array_of(value, dtype)
    if source.ndim > shape.ndim:
        raise GiveUp(views.NO_MATCH)
    return buffers.items_to_assign(source, shape, dtype)


def assign(view: Array, value: Value) -> None:
    buffers.scatter(view, _assigned(value, view, view.dtype))


def _parts(array: Array, index: Value, ellipsis: Value) -> Value:
    """The parts of an index, with index arrays for each mask, and slices for the missing axes."""
    parts, axis, gap = [], 0, -1
    for part in index if is_a(index, TUPLE) else (index,):
        if part is ellipsis and gap < 0:
            gap = len(parts)
        elif is_rows(part):
            picks = as_array(part)
            if picks.dtype == dtypes.BOOL and picks.ndim:
                _require_shape(picks, array, axis, gap)
                sequences.extend(parts, nonzero(picks))
                axis += picks.ndim
            elif dtypes.INT8 <= picks.dtype <= dtypes.INT64 or (
                picks.size == 0 and picks is not part
            ):
                sequences.push(parts, picks)
                axis += 1
            else:
                raise GiveUp(UNSUPPORTED, part)
        else:
            sequences.push(parts, part if part is None or is_a(part, SLICE) else _number(part))
            axis += part is not None
    if axis > array.ndim:
        raise IndexError
    rest = [slice(None)] * (array.ndim - axis)
    if gap >= 0 and not rest and _count_arrays(parts):
        raise GiveUp("it mixes `...` with index arrays")
    return parts + rest if gap < 0 else parts[:gap] + rest + parts[gap:]


def _count_arrays(parts: Value) -> int:
    count = 0
    for part in parts:
        count += is_a(part, ARRAY)
    return count


def _require_shape(mask: Array, array: Array, axis: int, gap: int) -> None:
    if gap >= 0:
        raise GiveUp("it puts a mask after `...`")
    for place in range(mask.ndim):
        if axis + place >= array.ndim or lengths(mask)[place] != lengths(array)[axis + place]:
            raise IndexError


def select(array: Array, index: Value, ellipsis: Value) -> Value:
    """A view and `None`; or with index arrays, a view and the picked items' offsets in it."""
    parts = _parts(array, index, ellipsis)
    is_advanced = _count_arrays(parts) > 0
    view, axis = views.new_view(array), 0
    picked: Value = None
    first, is_adjacent, follows_pick = -1, True, False
    for part in parts:
        if part is None:
            view, axis, follows_pick = views.with_axis(view, axis, 1, 0), axis + 1, False
        elif is_a(part, SLICE):
            _narrow(view, axis, part)
            axis, follows_pick = axis + 1, False
        elif is_advanced:
            steps = _steps(as_array(part if is_a(part, ARRAY) else _number(part)), view, axis)
            picked = (
                steps if picked is None else elementwise.of_arrays(ADD, picked, steps, dtypes.INT64)
            )
            is_adjacent = is_adjacent and (first < 0 or follows_pick)
            first, follows_pick = axis if first < 0 else first, True
            view = views.without_axis(view, axis)
        else:
            place = sequences.place_of(_number(part), lengths(view)[axis])
            view.at = view.at + place * strides(view)[axis]
            view = views.without_axis(view, axis)
    views.refreshed(view)
    return view, None if picked is None else _offsets(view, picked, first if is_adjacent else 0)


@inline
def _narrow(view: Array, axis: int, part: Slice) -> None:
    length, stride = lengths(view)[axis], strides(view)[axis]
    if part.step is None:
        start = slicing.clamped(part.start, length, 1, 0)
        length = max(slicing.clamped(part.stop, length, 1, length) - start, 0)
    else:
        places = slicing.places(part.start, part.stop, part.step, length)
        start, length = places.start, places.length
        strides(view)[axis] *= places.step if length > 1 else 1
    lengths(view)[axis] = length
    view.at = view.at + (start * stride if length else 0)


def _steps(picks: Array, view: Array, axis: int) -> Array:
    made, items = views.like(picks, dtypes.INT64), buffers.own_items(picks)
    steps, length, stride, strays = made.at, lengths(view)[axis], strides(view)[axis], 0
    for place in range(made.size):
        pick = items[place] + length if items[place] < 0 else items[place]
        strays += not machine("below", pick, length)
        steps[place] = pick * stride
    if strays:
        raise GiveUp("an index array is out of range")
    return made


def _offsets(view: Array, picked: Array, axis: int) -> Array:
    """The axes of `picked` go in among those of the view, at `axis`."""
    if view.ndim == 0:
        return picked
    own, count = views.like(view, dtypes.INT64), 1
    if own.size:
        own.at[0] = 0
        for each in range(view.ndim - 1, -1, -1):
            for place in range(count, count * lengths(view)[each]):
                own.at[place] = own.at[place - count] + strides(view)[each]
            count *= lengths(view)[each]
    for _ in range(picked.ndim):
        own = views.with_axis(own, axis, 1, 0)
    for _ in range(view.ndim - axis):
        picked = views.with_axis(picked, picked.ndim, 1, 0)
    offsets = elementwise.of_arrays(ADD, own, picked, dtypes.INT64)
    offsets.flags |= ORDER_UNKNOWN if axis else 0
    return offsets


def flat_nonzero(array: Array) -> Array:
    items, made, count = buffers.own_items(array), views.row(array.size, dtypes.INT64), 0
    places = made.at
    if array.dtype >= dtypes.FLOAT32:
        items = buffers.items_of(array, array, dtypes.BOOL)
    for place in range(array.size):
        places[count] = place
        count += items[place] != 0
    made.length3 = made.size = count
    return made


def nonzero(array: Array) -> Value:
    if array.ndim == 0:
        raise GiveUp(UNSUPPORTED, array)
    rest, rows = flat_nonzero(array), sequences.new_tuple(array.ndim)
    for axis in range(array.ndim - 1, 0, -1):
        row, length = views.row(rest.size, dtypes.INT64), lengths(array)[axis]
        places, above = rest.at, 0
        for place in range(rest.size):  # The places only rise, so counting beats dividing.
            while places[place] >= (above + 1) * length:
                above += 1
            row.at[place], places[place] = places[place] - above * length, above
        rows.at[axis] = row
    rows.at[0] = rest
    return rows
