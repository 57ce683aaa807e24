"""An array's axes: making arrays, viewing them in other shapes, and reading them in order."""

from gamesearch.jit.objects.arrays import dtypes
from gamesearch.jit.objects.runtime import memory, sequences
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    CONTIGUOUS,
    GET_ITEM,
    ORDER_UNKNOWN,
    RANGE,
    READ_ONLY,
    Array,
    Tuple,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, address, inline, raw
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_index, is_a, is_sequence, special

AXES = 4
TOO_MANY_AXES = "a NumPy array has more than four axes"
_LENGTHS = 8 * Array.FIELDS["length0"][0]


@inline
def lengths(array: Array) -> Words:
    """By axis, counted from 0. The unused ones lie before it."""
    return address(raw(array) + _LENGTHS + 8 * (AXES - array.ndim))


@inline
def strides(array: Array) -> Words:
    return lengths(array) + AXES


@inline
def all_lengths(array: Array) -> Words:
    return address(raw(array) + _LENGTHS)


@inline
def axis_of(axis: int, ndim: int) -> int:
    if not -ndim <= axis < ndim:
        raise GiveUp("an axis is out of range")
    return axis + ndim if axis < 0 else axis


def outline(ndim: int) -> Array:
    """An array with no items yet, and axes of length 1."""
    if ndim > AXES:
        raise GiveUp(TOO_MANY_AXES)
    made: Array = memory.new(ARRAY, Array.WORDS)
    made.ndim, made.flags = ndim, 0
    made.length0 = made.length1 = made.length2 = made.length3 = 1
    made.stride0 = made.stride1 = made.stride2 = made.stride3 = 0
    return made


@inline
def _in_order(array: Array) -> None:
    array.stride3, array.stride2 = 1, array.length3
    array.stride1 = array.stride2 * array.length2
    array.stride0 = array.stride1 * array.length1
    array.size = array.stride0 * array.length0
    array.flags |= CONTIGUOUS


@inline
def allocated(array: Array, dtype: int) -> Array:
    """Give an outline room for its items."""
    _in_order(array)
    array.at, array.dtype, array.base = memory.allocate(array.size), dtype, array
    return array


def row(length: int, dtype: int) -> Array:
    made = outline(1)
    made.length3 = length
    return allocated(made, dtype)


def outline_of(shape: Value) -> Array:
    is_row = is_sequence(shape) or is_a(shape, ARRAY)
    given: Tuple = sequences.as_sequence(shape) if is_row else (shape,)
    made, size = outline(given.length), 1
    for axis in range(given.length):
        length = lengths(made)[axis] = as_index(given.at[axis])
        size *= min(max(length, 1), 1 << 30)
        if length < 0 or size >= 1 << 30:
            raise GiveUp("a NumPy array has a negative or a huge size")
    return made


@inline
def twin(array: Array) -> Array:
    """Another view of the same items."""
    return memory.duplicate(raw(array), Array.WORDS)


@inline
def like(array: Array, dtype: int) -> Array:
    """A new array of the same shape. NumPy would keep the order in memory too."""
    made = twin(array)
    is_plain = array.flags & (CONTIGUOUS | ORDER_UNKNOWN) == CONTIGUOUS or array.ndim < 2
    made.flags = 0 if is_plain else ORDER_UNKNOWN
    return allocated(made, dtype)


def settled(view: Array) -> Array:
    """Bring the size and flags up to date after a change of axes."""
    size, is_contiguous = 1, True
    for place in range(AXES - 1, -1, -1):
        length = all_lengths(view)[place]
        is_contiguous = is_contiguous and (length == 1 or all_lengths(view)[AXES + place] == size)
        size *= length
    view.size = size
    view.flags = view.flags & ~CONTIGUOUS | (CONTIGUOUS if is_contiguous or size == 0 else 0)
    return view


def view_of(array: Array, ndim: int) -> Array:
    """The caller sets its axes, and settles it."""
    view = outline(ndim)
    view.at, view.dtype, view.base, view.flags = array.at, array.dtype, array.base, array.flags
    return view


def without_axis(array: Array, axis: int) -> Array:
    view = view_of(array, array.ndim - 1)
    for place in range(view.ndim):
        source = place + (place >= axis)
        lengths(view)[place], strides(view)[place] = lengths(array)[source], strides(array)[source]
    return settled(view)


def with_axis(array: Array, axis: int, length: int, stride: int) -> Array:
    view = view_of(array, array.ndim + 1)
    for source in range(array.ndim):
        place = source + (source >= axis)
        lengths(view)[place], strides(view)[place] = lengths(array)[source], strides(array)[source]
    lengths(view)[axis], strides(view)[axis] = length, stride
    return settled(view)


def moved_axis(array: Array, axis: int, target: int) -> Array:
    if axis == target:
        return array
    return with_axis(without_axis(array, axis), target, lengths(array)[axis], strides(array)[axis])


def swapped(array: Array, first: int, second: int) -> Array:
    view, first, second = twin(array), axis_of(first, array.ndim), axis_of(second, array.ndim)
    lengths(view)[first], strides(view)[first] = lengths(array)[second], strides(array)[second]
    lengths(view)[second], strides(view)[second] = lengths(array)[first], strides(array)[first]
    return settled(view)


def transposed(array: Array, order: Value) -> Array:
    view, seen = twin(array), 0
    for place in range(array.ndim):
        source = array.ndim - 1 - place if order is None else axis_of(order[place], array.ndim)
        lengths(view)[place], strides(view)[place] = lengths(array)[source], strides(array)[source]
        seen |= 1 << source
    if seen != (1 << array.ndim) - 1 or (order is not None and len(order) != array.ndim):
        raise GiveUp(UNSUPPORTED, order)
    return settled(view)


def flipped(array: Array, axis: int) -> Array:
    view, axis = twin(array), axis_of(axis, array.ndim)
    view.at = view.at + strides(view)[axis] * max(lengths(view)[axis] - 1, 0)
    strides(view)[axis] = -strides(view)[axis]
    return settled(view)


def diagonal(array: Array, offset: int) -> Array:
    if array.ndim < 2:
        raise GiveUp(UNSUPPORTED, array)
    down, across = max(-offset, 0), max(offset, 0)
    length = max(min(lengths(array)[0] - down, lengths(array)[1] - across), 0)
    rest = without_axis(without_axis(array, 0), 0)
    view = with_axis(rest, rest.ndim, length, strides(array)[0] + strides(array)[1])
    if length:
        view.at = view.at + (down * strides(array)[0] + across * strides(array)[1])
    view.flags |= READ_ONLY
    return view


def reshaped(array: Array, shape: Value) -> Array:
    given = sequences.list_of(shape) if is_sequence(shape) else [shape]
    unknown, known = -1, 1
    for axis in range(len(given)):
        if as_index(given[axis]) == -1 and unknown < 0:
            unknown = axis
        else:
            known *= min(as_index(given[axis]), 1 << 30)
    if unknown >= 0 and known > 0:
        given[unknown] = array.size // known
    view = outline_of(given)
    _in_order(view)
    if view.size != array.size:
        raise GiveUp("it reshapes an array to another size")
    if array.flags & (CONTIGUOUS | ORDER_UNKNOWN) != CONTIGUOUS:
        # NumPy might give a view or a copy, and only a write would tell which.
        array = copy(array, array.dtype)
        array.flags |= READ_ONLY
    view.at, view.dtype, view.base = array.at, array.dtype, array.base
    view.flags |= array.flags & READ_ONLY
    return view


def widen(shape: Array, other: Array) -> None:
    """Broadcast an outline against an array."""
    shape.ndim = max(shape.ndim, other.ndim)
    for place in range(AXES):
        length = all_lengths(other)[place]
        if length != 1:
            if all_lengths(shape)[place] != 1 and all_lengths(shape)[place] != length:
                raise GiveUp("the shapes of two arrays do not match")
            all_lengths(shape)[place] = length
    if other.ndim > 1 and other.flags & (CONTIGUOUS | ORDER_UNKNOWN) != CONTIGUOUS:
        shape.flags |= ORDER_UNKNOWN


@inline
def _step(array: Array, place: int) -> int:
    return 0 if all_lengths(array)[place] == 1 else all_lengths(array)[AXES + place]


@inline
def _visit(array: Array, shape: Array, items: Words, is_writing: bool) -> None:
    """Copy between an array, broadcast to a shape, and a row in order."""
    step = _step(array, 3)
    for first in range(shape.length0):
        for second in range(shape.length1):
            for third in range(shape.length2):
                start = first * _step(array, 0) + second * _step(array, 1) + third * _step(array, 2)
                for place in range(shape.length3):
                    if is_writing:
                        array.at[start + place * step] = items[place]
                    else:
                        items[place] = array.at[start + place * step]
                items = items + shape.length3


def gather(array: Array, shape: Array, dtype: int, items: Words) -> None:
    if array.flags & CONTIGUOUS and array.size == shape.size:
        memory.copy_words(items, array.at, array.size)
    else:
        _visit(array, shape, items, False)
    if not dtypes.keeps_word(array.dtype, dtype):
        for place in range(shape.size):
            items[place] = dtypes.cast(items[place], array.dtype, dtype)


@inline
def items_of(array: Array, shape: Array, dtype: int) -> Words:
    """The items in order, broadcast and cast. They are only for reading."""
    is_whole = array.flags & CONTIGUOUS != 0 and array.size == shape.size
    if is_whole and dtypes.keeps_word(array.dtype, dtype):
        return array.at
    items: Words = memory.allocate(shape.size)
    gather(array, shape, dtype, items)
    return items


def own_items(array: Array) -> Words:
    return items_of(array, array, array.dtype)


def copy(array: Array, dtype: int) -> Array:
    """In C order."""
    made = twin(array)
    made.flags = 0
    gather(array, allocated(made, dtype), dtype, made.at)
    return made


def converted(array: Array, dtype: int) -> Array:
    made = like(array, dtype)
    gather(array, made, dtype, made.at)
    return made


@inline
def writing(array: Array) -> None:
    if array.flags & READ_ONLY:
        raise GiveUp("it writes to an array that is read-only, or is a view of unknown order")
    memory.writing(array.base)


def scatter(array: Array, items: Words) -> None:
    writing(array)
    _visit(array, array, items, True)


def fitted(source: Array, shape: Array, dtype: int) -> Words:
    """A copy of the items to assign to a shape."""
    for place in range(AXES):
        length = all_lengths(source)[place]
        if length != 1 and length != all_lengths(shape)[place]:
            raise GiveUp("the shapes of two arrays do not match")
    items: Words = memory.allocate(shape.size)
    gather(source, shape, dtype, items)
    return items


@inline
def _is_row(value: Value) -> bool:
    return is_sequence(value) or is_a(value, RANGE)


@inline
def as_array(value: Value) -> Array:
    return value if is_a(value, ARRAY) else array_of(value, -1)


def array_of(value: Value, dtype: int) -> Array:
    """A new array from nested rows. With a `dtype` of -1, the items decide."""
    shape, inner = [], value
    while _is_row(inner) and len(shape) <= AXES:
        sequences.push(shape, len(inner))
        inner = inner[0] if inner else None
    if is_a(inner, ARRAY):
        sequences.extend(shape, shape_of(inner))
    made = outline_of(shape)
    if dtype < 0 or dtype == dtypes.STRING:
        found = _common_dtype(value, -1)
        if dtype == dtypes.STRING and found < dtypes.STRING:
            raise GiveUp("it makes strings of other values")
        dtype = dtypes.FLOAT64 if found < 0 else found
    _fill(allocated(made, dtype), value, 0, made.at)
    return made


def shape_of(array: Array) -> Value:
    return sequences.frozen([lengths(array)[axis] for axis in range(array.ndim)])


def _common_dtype(value: Array, dtype: int) -> int:
    if _is_row(value):
        for item in value:
            dtype = _common_dtype(item, dtype)
        return dtype
    own = value.dtype if is_a(value, ARRAY) else dtypes.dtype_for(value)
    return own if dtype < 0 or dtype == own else dtypes.promoted(dtype, own)


def _fill(made: Array, value: Array, axis: int, items: Words) -> None:
    if is_a(value, ARRAY):
        is_even = value.ndim == made.ndim - axis
        for place in range(value.ndim if is_even else 0):
            is_even = is_even and lengths(value)[place] == lengths(made)[axis + place]
        gather(value if is_even else _ragged(), value, made.dtype, items)
    elif axis == made.ndim:
        if _is_row(value) or is_a(value, BYTES) or special(value, GET_ITEM) is not MISSING:
            _ragged()
        items[0] = dtypes.stored(value, made.dtype)
    elif _is_row(value) and len(value) == lengths(made)[axis]:
        for place, item in enumerate(value):
            _fill(made, item, axis + 1, items + place * strides(made)[axis])
    else:
        _ragged()


def _ragged() -> Array:
    raise GiveUp("it makes an array of rows that differ in length")


@inline
def unless_single(array: Array) -> Value:
    """An array with no axes comes out of most functions as a scalar."""
    return array if array.ndim else dtypes.scalar(array.at[0], array.dtype)
