"""Subscripts of packed arrays. `packed_arrays.py` says what those are."""

from gamesearch.jit.objects.arrays import dtypes, indexing, views
from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    MAY_BE_SHARED,
    Array,
    Bytes,
    Packed,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    address,
    bits_of,
    inline,
    machine,
    raw,
)

_ORIGIN = 1 << 44
_MOST_ITEMS_COPIED = 512


@inline
def _item(array: Packed, offset: int) -> int:
    size = dtypes.item_size(array.dtype)
    data: Bytes = address(array.data + offset * size)
    if size == 1:
        word = data[0]
    elif size == 2:
        word = data[0] | data[1] << 8
    else:
        word = data[0] | data[1] << 8 | data[2] << 16 | data[3] << 24
    if array.dtype == dtypes.FLOAT32:
        return bits_of(machine("single_of_bits", word))
    return (1 if word else 0) if array.dtype == dtypes.BOOL else dtypes.wrapped(word, array.dtype)


def get(array: Packed, index: Value, ellipsis: Value) -> Value:
    """`array[index]`.

    `indexing.py` works out the places, on an array of this shape with no items.
    """
    empty = views.new_view(array)
    empty.header, empty.at = ARRAY << 8 | ARRAY, address(_ORIGIN)
    item = indexing.item_at(empty, index)
    if item is not MISSING:
        return dtypes.scalar(_item(array, raw(item) - _ORIGIN >> 3), array.dtype)
    view, offsets = indexing.sliced(empty, index, ellipsis), None
    if view is MISSING:
        view, offsets = indexing.select(empty, index, ellipsis)
    start = raw(view.at) - _ORIGIN >> 3
    if offsets is not None:
        return views.unless_single(_picked(array, start, offsets))
    if view.ndim == 1 and view.size <= _MOST_ITEMS_COPIED:
        row = views.row(view.size, array.dtype)
        for place in range(row.size):
            row.at[place] = _item(array, start + place * view.stride3)
        row.flags |= MAY_BE_SHARED
        return row
    part: Packed = memory.allocate(Packed.WORDS)
    memory.copy_words(raw(part), raw(view), Array.WORDS)
    part.header, part.data = array.header, array.data + start * dtypes.item_size(array.dtype)
    return part


def _picked(array: Packed, start: int, offsets: Array) -> Array:
    for place in range(offsets.size):
        offsets.at[place] = _item(array, start + offsets.at[place])
    offsets.dtype = array.dtype
    return offsets
