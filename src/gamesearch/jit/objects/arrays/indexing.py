"""Subscripts of arrays: numbers and slices, which give views, and arrays, which pick items."""

from gamesearch.jit.objects.arrays import dtypes, elementwise, views
from gamesearch.jit.objects.arrays.views import lengths, strides
from gamesearch.jit.objects.runtime import sequences
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    ARRAY,
    ORDER_UNKNOWN,
    RANGE,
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
    is_sequence,
    is_small,
    small,
)


@inline
def _is_rows(value: Value) -> bool:
    return is_a(value, ARRAY) or is_sequence(value) or is_a(value, RANGE)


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
def _item_at(array: Array, index: Tuple) -> Words:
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
    item = _item_at(array, index)
    if item is not MISSING:
        return dtypes.scalar(item[0], array.dtype)
    view, offsets = _select(array, index, ellipsis)
    if offsets is None:
        has_ellipsis = index is ellipsis or (is_a(index, TUPLE) and _holds(index, ellipsis))
        return view if has_ellipsis else views.unless_single(view)
    return views.unless_single(_picked(view, offsets))


def _holds(parts: Value, ellipsis: Value) -> bool:
    return any(part is ellipsis for part in parts)


def _picked(view: Array, offsets: Array) -> Array:
    for place in range(offsets.size):
        offsets.at[place] = view.at[offsets.at[place]]
    offsets.dtype = view.dtype
    return offsets


def put(array: Array, index: Value, value: Value, ellipsis: Value) -> None:
    item = _item_at(array, index)
    if item is not MISSING:
        if _is_rows(value) and array.dtype != dtypes.OBJECT:
            raise GiveUp("it stores a row in one item of an array")
        word = dtypes.stored(value, array.dtype)
        views.writing(array)
        item[0] = word
        return
    pair = _select(array, index, ellipsis)
    view: Array = pair[0]
    offsets: Array = pair[1]
    if offsets is None:
        assign(view, value)
        return
    source: Array = value if is_a(value, ARRAY) else views.array_of(value, array.dtype)
    if source.ndim > offsets.ndim:
        raise GiveUp("the shapes of two arrays do not match")
    items = views.fitted(source, offsets, array.dtype)
    views.writing(array)
    for place in range(offsets.size):
        view.at[offsets.at[place]] = items[place]


def assign(view: Array, value: Value) -> None:
    source: Array = value if is_a(value, ARRAY) else views.array_of(value, view.dtype)
    if source.ndim > view.ndim:
        raise GiveUp("the shapes of two arrays do not match")
    views.scatter(view, views.fitted(source, view, view.dtype))


def _parts(array: Array, index: Value, ellipsis: Value) -> Value:
    """With index arrays for each mask, and slices for the axes that are left out."""
    parts, axis, gap = [], 0, -1
    for part in index if is_a(index, TUPLE) else (index,):
        if part is ellipsis and gap < 0:
            gap = len(parts)
        elif _is_rows(part):
            picks = views.as_array(part)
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
            sequences.push(parts, part)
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


def _select(array: Array, index: Value, ellipsis: Value) -> Value:
    """A view, and `None`; or with index arrays, also each picked item's offset from that view."""
    parts = _parts(array, index, ellipsis)
    is_advanced = _count_arrays(parts) > 0
    view, axis = views.twin(array), 0
    picked: Value = None
    first, is_adjacent, follows_pick = -1, True, False
    for part in parts:
        if part is None:
            view, axis, follows_pick = views.with_axis(view, axis, 1, 0), axis + 1, False
        elif is_a(part, SLICE):
            _narrow(view, axis, part)
            axis, follows_pick = axis + 1, False
        elif is_advanced:
            steps = _steps(views.as_array(part if is_a(part, ARRAY) else _number(part)), view, axis)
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
    views.settled(view)
    return view, None if picked is None else _offsets(view, picked, first if is_adjacent else 0)


def _narrow(view: Array, axis: int, part: Slice) -> None:
    places = sequences.places(part.start, part.stop, part.step, lengths(view)[axis])
    if places.length:
        view.at = view.at + places.start * strides(view)[axis]
    lengths(view)[axis] = places.length
    strides(view)[axis] *= places.step if places.length > 1 else 1


def _steps(picks: Array, view: Array, axis: int) -> Array:
    steps = views.copy(picks, dtypes.INT64)
    for place in range(steps.size):
        if not -lengths(view)[axis] <= steps.at[place] < lengths(view)[axis]:
            raise GiveUp("an index array is out of range")
        steps.at[place] = (
            sequences.place_of(steps.at[place], lengths(view)[axis]) * strides(view)[axis]
        )
    return steps


def _offsets(view: Array, picked: Array, axis: int) -> Array:
    """The axes of `picked` go in among those of the view, at `axis`."""
    if view.ndim == 0:
        return picked
    own = views.like(view, dtypes.INT64)
    for place in range(own.size):
        rest, offset = place, 0
        for each in range(view.ndim - 1, -1, -1):
            offset += rest % lengths(view)[each] * strides(view)[each]
            rest //= lengths(view)[each]
        own.at[place] = offset
    for _ in range(picked.ndim):
        own = views.with_axis(own, axis, 1, 0)
    for _ in range(view.ndim - axis):
        picked = views.with_axis(picked, picked.ndim, 1, 0)
    offsets = elementwise.of_arrays(ADD, own, picked, dtypes.INT64)
    offsets.flags |= ORDER_UNKNOWN
    return offsets


def flat_nonzero(array: Array) -> Array:
    items, made, count = views.own_items(array), views.row(array.size, dtypes.INT64), 0
    for place in range(array.size):
        made.at[count] = place
        count += dtypes.is_true(items[place], array.dtype)
    made.length3 = made.size = count
    return made


def nonzero(array: Array) -> Value:
    if array.ndim == 0:
        raise GiveUp(UNSUPPORTED, array)
    rest, rows = flat_nonzero(array), sequences.new_tuple(array.ndim)
    for axis in range(array.ndim - 1, 0, -1):
        row, length = views.row(rest.size, dtypes.INT64), lengths(array)[axis]
        for place in range(rest.size):
            above: int = machine("divide_unsigned", rest.at[place], length)
            row.at[place], rest.at[place] = rest.at[place] - above * length, above
        rows.at[axis] = row
    rows.at[0] = rest
    return rows
