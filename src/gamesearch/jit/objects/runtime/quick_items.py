"""Quick paths for subscripts and `in`. Other cases go on to the general code in `items.py`."""

from gamesearch.jit.objects.runtime import (
    calls,
    dicts,
    items,
    memory,
    quick_arithmetic,
    scalars,
    scanning,
    sequences,
    sets,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    CONTIGUOUS,
    DICT,
    GET_ITEM,
    INSTANCE,
    MAY_BE_SHARED,
    RANGE,
    READ_ONLY,
    TEXT,
    TUPLE,
    Array,
    Range,
    Text,
    Tuple,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    bits_of,
    inline,
    machine,
    raw,
    shallow,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    both_small,
    is_a,
    is_exactly,
    is_object,
    is_sequence,
    is_short_text,
    small,
    special,
)


@inline
def in_short_text(string: Value, item: Value) -> bool:
    return text.has_character(string, item) if text.is_character(item) else contains(string, item)


@shallow
def get(container: Text, index: Value) -> Value:
    if is_exactly(container, DICT):
        entry: Values = MISSING if is_object(index) else dicts.at_first_try(container, index)
        return dicts.get_item(container, index) if entry is MISSING else entry[2]
    if raw(index) & 1:
        place = small(index)
        if is_exactly(container, TEXT) and not container.is_wide:
            if machine("below", place, container.length):
                return text.character(container.at[place])
        elif is_short_text(container) and machine("below", place, text.length_of(container)):
            return text.character_at(container, place)
    return _by_method(container, index) if is_a(container, INSTANCE) else _get(container, index)


@shallow
def _by_method(container: Value, index: Value) -> Value:
    method = special(container, GET_ITEM)
    if method is MISSING:
        return items.general_get(container, index)
    return calls.call(method, (container, index), MISSING)


@shallow
def _get(container: Value, index: Value) -> Value:
    if is_a(container, ARRAY):
        if is_exactly(index, TUPLE) and len(index) == 2:
            return get_pair(container, index[0], index[1], True)
        if raw(as_place(index)) & 1:
            return _along_first_axis(container, small(as_place(index)), index)
    elif is_sequence(container) and raw(as_place(index)) & 1:
        return items.get(container, as_place(index))
    return items.general_get(container, index)


@inline
def as_place(value: Value) -> Value:
    """An `np.int64` as an int. A bool is left alone, as it means something else to an array."""
    return scalars.small_or_self(value) if scalars.is_int64(value) else value


@inline
def item_at(array: Array, offset: int) -> Value:
    word = array.at[offset]
    if machine("likely", array.dtype < scalars.OBJECT):
        return scalars.new_scalar(word, array.dtype)
    return tagged(word) if array.dtype == scalars.OBJECT else scalars.numpy_text(tagged(word))


@inline
def _along_first_axis(array: Array, index: int, given: Value) -> Value:
    if array.ndim == 1:
        return item_at(array, sequences.place_of(index, array.length3) * array.stride3)
    if array.ndim != 2:
        return items.general_get(array, given)
    offset = sequences.place_of(index, array.length2) * array.stride2
    row: Array = memory.duplicate(raw(array), Array.WORDS)
    row.at, row.ndim, row.size, row.length2, row.stride2 = array.at + offset, 1, array.length3, 1, 0
    row.flags = array.flags & ~CONTIGUOUS | (
        CONTIGUOUS if array.stride3 == 1 or row.size < 2 else 0
    )
    return row


@inline
def offset_of(array: Array, first: Value, second: Value) -> int:
    """The place of a cell among the items of a 2-D array."""
    down = sequences.place_of(small(first), array.length2) * array.stride2
    return down + sequences.place_of(small(second), array.length3) * array.stride3


@inline
def is_grid(array: Array) -> bool:
    is_array = machine("likely", is_object(array)) and array.header & 255 == ARRAY
    return is_array and machine("likely", array.ndim == 2)


@inline
def is_cell(array: Array, first: Value, second: Value) -> bool:
    """Whether this is a 2-D array with two ints for indexes."""
    return is_grid(array) and both_small(first, second)


@inline
def _names_cell(array: Array, pair: Tuple) -> bool:
    is_pair = is_exactly(pair, TUPLE) and pair.length == 2
    return is_pair and is_cell(array, as_place(pair.at[0]), as_place(pair.at[1]))


@shallow
def get_pair(container: Value, first: Value, second: Value, as_tuple: bool) -> Value:
    """`container[first, second]`, or else `container[first][second]`."""
    if is_cell(container, as_place(first), as_place(second)):
        return item_at(container, offset_of(container, as_place(first), as_place(second)))
    if not as_tuple:
        return items.get(items.get(container, first), second)
    if is_exactly(container, DICT):
        return dicts.get_item(container, (first, second))
    return items.general_get(container, (first, second))


@inline
def get_nested(container: Value, first: Value, second: Value) -> Value:
    """`container[first][second]`. An array need not make a view of the row."""
    if is_sequence(container):
        return items.get(items.get(container, first), second)
    return get_pair(container, first, second, False)


@shallow
def put(container: Array, index: Value, item: Value) -> None:
    if is_exactly(container, DICT):
        return dicts.set_item(container, index, item)
    is_wide = is_a(container, ARRAY) and (
        container.dtype == scalars.INT64 or container.dtype == scalars.FLOAT64
    )
    is_row = is_wide and container.ndim == 1 and raw(index) & 1 != 0
    if is_wide and raw(item) & 1 and (is_row or _names_cell(container, index)):
        base: Array = container.base
        if container.flags & READ_ONLY == 0 and base.flags & MAY_BE_SHARED == 0:
            if is_row:
                offset = sequences.place_of(small(index), container.length3) * container.stride3
            else:
                pair: Tuple = index
                offset = offset_of(container, as_place(pair.at[0]), as_place(pair.at[1]))
            memory.writing(container.base)
            is_float = container.dtype == scalars.FLOAT64
            container.at[offset] = (
                bits_of(quick_arithmetic.as_real(item)) if is_float else small(item)
            )
            return None
    return items.general_put(container, index, item)


@shallow
def contains(container: Range, item: Value) -> bool:
    if is_object(container):
        if container.header >> 8 <= TUPLE:
            return scanning.contains(container, item)
        if is_exactly(container, DICT):
            return dicts.contains(container, item)
        if sets.is_plain(container):
            return sets.contains(container, item)
        if is_exactly(container, RANGE) and raw(item) & 1 and container.step == 1:
            return machine("below", small(item) - container.start, container.length)
        if is_exactly(container, TEXT):
            return text.contains(container, item)
    elif is_short_text(container) and text.is_character(item):
        return text.has_character(container, item)
    return items.contains(container, item)
