"""An array's axes: making arrays, and viewing them in other shapes."""

from gamesearch.jit.objects.arrays import buffers, dtypes
from gamesearch.jit.objects.runtime import memory, sequences
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    CONTIGUOUS,
    MAY_BE_SHARED,
    ORDER_UNKNOWN,
    READ_ONLY,
    Array,
    Tuple,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import GiveUp, address, inline, raw
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_index, is_a, is_sequence

AXES = 4
TOO_MANY_AXES = "a NumPy array has more than four axes"
NO_MATCH = "the shapes of two arrays do not match"
_HUGE = "a NumPy array has a negative or a huge size"
_LENGTHS = 8 * Array.FIELDS["length0"][0]


@inline
def lengths(array: Array) -> Words:
    """The lengths, by axis from 0. Those of the unused axes lie before them."""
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


@inline
def new_shape(ndim: int) -> Array:
    """An array that is only a shape: it has no items yet, and each axis has length 1."""
    if ndim > AXES:
        raise GiveUp(TOO_MANY_AXES)
    made: Array = memory.new(ARRAY, Array.WORDS)
    made.ndim, made.flags = ndim, 0
    made.length0 = made.length1 = made.length2 = made.length3 = 1
    made.stride0 = made.stride1 = made.stride2 = made.stride3 = 0
    return made


@inline
def _count(array: Array) -> None:
    outer, inner = array.length0 * array.length1, array.length2 * array.length3
    if (array.length0 | array.length1 | array.length2 | array.length3 | outer | inner) >> 31:
        raise GiveUp(_HUGE)
    array.size = outer * inner


@inline
def _in_order(array: Array) -> None:
    _count(array)
    array.stride3, array.stride2 = 1, array.length3
    array.stride1 = array.stride2 * array.length2
    array.stride0 = array.stride1 * array.length1
    array.flags |= CONTIGUOUS


@inline
def allocated(array: Array, dtype: int) -> Array:
    """Give a shape room for its items, and return it as an array."""
    _in_order(array)
    array.at, array.dtype, array.base = memory.allocate(array.size), dtype, array
    return array


def row(length: int, dtype: int) -> Array:
    made = new_shape(1)
    made.length3 = length
    return allocated(made, dtype)


def shape_from(shape: Value) -> Array:
    is_row = is_sequence(shape) or is_a(shape, ARRAY)
    given: Tuple = sequences.as_sequence(shape) if is_row else (shape,)
    made, size = new_shape(given.length), 1
    for axis in range(given.length):
        length = lengths(made)[axis] = as_index(given.at[axis])
        size *= min(max(length, 1), 1 << 30)
        if length < 0 or size >= 1 << 30:
            raise GiveUp(_HUGE)
    return made


@inline
def new_view(array: Array) -> Array:
    """Another view of the same items."""
    return memory.duplicate(raw(array), Array.WORDS)


@inline
def is_in_c_order(array: Array) -> bool:
    """Whether NumPy is sure to lay out in C order any result that it calculates from an array."""
    return array.flags & (CONTIGUOUS | ORDER_UNKNOWN) == CONTIGUOUS or _strides_fall(array)


def _strides_fall(array: Array) -> bool:
    last = 1 << 62
    for axis in range(array.ndim):
        if lengths(array)[axis] > 1:
            step = max(strides(array)[axis], -strides(array)[axis])
            if step > last:
                return False
            last = step
    return array.ndim < 2 or array.flags & ORDER_UNKNOWN == 0


@inline
def like(array: Array, dtype: int) -> Array:
    """A new array of the same shape, which NumPy would also give the same order in memory."""
    made = new_view(array)
    made.flags = 0 if is_in_c_order(array) else ORDER_UNKNOWN
    return allocated(made, dtype)


@inline
def same_shape(first: Array, second: Array) -> bool:
    inner = first.length3 ^ second.length3 | first.length2 ^ second.length2
    outer = first.length1 ^ second.length1 | first.length0 ^ second.length0
    return inner | outer | first.ndim ^ second.ndim == 0


def refreshed(view: Array) -> Array:
    """Bring the size and flags up to date after a change of axes."""
    _count(view)
    plane = view.length2 * view.length3
    is_contiguous = (
        (view.length3 == 1 or view.stride3 == 1)
        and (view.length2 == 1 or view.stride2 == view.length3)
        and (view.length1 == 1 or view.stride1 == plane)
        and (view.length0 == 1 or view.stride0 == plane * view.length1)
    )
    view.flags = view.flags & ~CONTIGUOUS | (CONTIGUOUS if is_contiguous or view.size == 0 else 0)
    return view


@inline
def view_of(array: Array, ndim: int) -> Array:
    """A view of the same items. The caller sets its axes, and then calls `refreshed`."""
    view = new_shape(ndim)
    view.at, view.dtype, view.base, view.flags = array.at, array.dtype, array.base, array.flags
    return view


def without_axis(array: Array, axis: int) -> Array:
    view = view_of(array, array.ndim - 1)
    for place in range(view.ndim):
        source = place + (place >= axis)
        lengths(view)[place], strides(view)[place] = lengths(array)[source], strides(array)[source]
    return refreshed(view)


def with_axis(array: Array, axis: int, length: int, stride: int) -> Array:
    view = view_of(array, array.ndim + 1)
    for source in range(array.ndim):
        place = source + (source >= axis)
        lengths(view)[place], strides(view)[place] = lengths(array)[source], strides(array)[source]
    lengths(view)[axis], strides(view)[axis] = length, stride
    return refreshed(view)


def moved_axis(array: Array, axis: int, target: int) -> Array:
    if axis == target:
        return array
    return with_axis(without_axis(array, axis), target, lengths(array)[axis], strides(array)[axis])


def swapped(array: Array, first: int, second: int) -> Array:
    view, first, second = new_view(array), axis_of(first, array.ndim), axis_of(second, array.ndim)
    lengths(view)[first], strides(view)[first] = lengths(array)[second], strides(array)[second]
    lengths(view)[second], strides(view)[second] = lengths(array)[first], strides(array)[first]
    return refreshed(view)


def transposed(array: Array, order: Value) -> Array:
    view, seen = new_view(array), 0
    if order is not None and not (is_sequence(order) and len(order) == array.ndim):
        raise GiveUp(UNSUPPORTED, order)
    for place in range(array.ndim):
        source = array.ndim - 1 - place if order is None else axis_of(order[place], array.ndim)
        lengths(view)[place], strides(view)[place] = lengths(array)[source], strides(array)[source]
        seen |= 1 << source
    if seen != (1 << array.ndim) - 1:
        raise GiveUp(UNSUPPORTED, order)
    return refreshed(view)


def flipped(array: Array, axis: int) -> Array:
    view, axis = new_view(array), axis_of(axis, array.ndim)
    view.at = view.at + strides(view)[axis] * max(lengths(view)[axis] - 1, 0)
    strides(view)[axis] = -strides(view)[axis]
    return refreshed(view)


def diagonal(array: Array, offset: int) -> Array:
    if array.ndim < 2:
        raise GiveUp(UNSUPPORTED, array)
    down, across = max(-offset, 0), max(offset, 0)
    length = max(min(lengths(array)[0] - down, lengths(array)[1] - across), 0)
    stride = strides(array)[0] + strides(array)[1]
    if array.ndim == 2:
        view = view_of(array, 1)
        view.length3, view.stride3 = length, stride
        refreshed(view)
    else:
        view = with_axis(without_axis(without_axis(array, 0), 0), array.ndim - 2, length, stride)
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
    view = shape_from(given)
    _in_order(view)
    if view.size != array.size:
        raise GiveUp("it reshapes an array to another size")
    if array.flags & ORDER_UNKNOWN and array.ndim > 1:
        array = view_or_copy(array, array.dtype)
    elif array.flags & CONTIGUOUS == 0 and not _restride(view, array):
        array = buffers.copy(array, array.dtype)
        _in_order(view)
    view.at, view.dtype, view.base, view.flags = array.at, array.dtype, array.base, array.flags
    return refreshed(view)


def _restride(view: Array, array: Array) -> bool:
    """Give a view the strides that reach an array's items in order, if there are any such."""
    source, run, step = AXES - 1, 1, 0
    for place in range(AXES - 1, -1, -1):
        length = all_lengths(view)[place]
        while run % length:
            if all_lengths(array)[source] > 1:
                if run > 1 and all_lengths(array)[AXES + source] != step * run:
                    return False
                step = step if run > 1 else all_lengths(array)[AXES + source]
                run *= all_lengths(array)[source]
            source -= 1
        all_lengths(view)[AXES + place] = step
        step, run = step * length, run // length
    return True


def view_or_copy(array: Array, dtype: int) -> Array:
    """A copy, where NumPy might give a view.

    Only a write could tell, so a write to either gives up.
    """
    made = buffers.copy(array, dtype)
    base: Array = array.base
    made.flags |= MAY_BE_SHARED | array.flags & READ_ONLY
    if memory.in_arena(base):
        base.flags |= MAY_BE_SHARED
    return made


def part_of_axis(array: Array, axis: int, start: int, length: int) -> Array:
    """A view of a part of one axis. The caller has checked the bounds."""
    view = new_view(array)
    view.at = view.at + start * strides(view)[axis]
    lengths(view)[axis] = length
    return refreshed(view)


def broadcast(shape: Array, other: Array) -> None:
    """Widen a shape as broadcasting it against an array does."""
    shape.ndim = max(shape.ndim, other.ndim)
    for place in range(AXES):
        length = all_lengths(other)[place]
        if length != 1:
            if all_lengths(shape)[place] != 1 and all_lengths(shape)[place] != length:
                raise GiveUp(NO_MATCH)
            all_lengths(shape)[place] = length
    if not is_in_c_order(other):
        shape.flags |= ORDER_UNKNOWN


@inline
def writing(array: Array) -> None:
    base: Array = array.base
    if array.flags & READ_ONLY or base.flags & MAY_BE_SHARED:
        raise GiveUp("it writes to an array that is read-only, or might be a view or a copy")
    memory.writing(base)


def shape_of(array: Array) -> Value:
    return sequences.frozen([lengths(array)[axis] for axis in range(array.ndim)])


@inline
def unless_single(array: Array) -> Value:
    """The array, or its item if it has no axes, as most NumPy functions give."""
    return array if array.ndim else dtypes.scalar(array.at[0], array.dtype)
