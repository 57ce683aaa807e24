"""Arrays as bits and bytes."""

import numpy as np

from gamesearch.jit.objects.arrays import buffers, dtypes, views
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, FLOAT64, OBJECT, UINT8
from gamesearch.jit.objects.arrays.views import axis_of
from gamesearch.jit.objects.library.numpy import creation, shapes
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    ORDER_UNKNOWN,
    READ_ONLY,
    Array,
    Text,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import GiveUp, machine, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_index, is_a


@stands_for(np.packbits)
def pack_bits(a: Value, /, axis: Value = None, bitorder: Value = "big") -> Value:
    rows = _as_rows(a, axis, bitorder)
    if rows.dtype >= FLOAT32:
        raise GiveUp(UNSUPPORTED, a)
    width, flip = rows.length3, 7 if bitorder == "big" else 0
    made, items = _rows_like(rows, width + 7 >> 3), buffers.own_items(rows)
    for row in range(rows.size // max(width, 1)):
        packed, bits = made.at + row * made.length3, items + row * width
        for place in range(width):
            packed[place >> 3] |= (bits[place] != 0) << (place & 7 ^ flip)
    return _turned_back(made, axis)


@stands_for(np.unpackbits)
def unpack_bits(
    a: Value, /, axis: Value = None, count: Value = None, bitorder: Value = "big"
) -> Value:
    rows = _as_rows(a, axis, bitorder)
    width, flip = (
        8 * rows.length3 if count is None else as_index(count),
        7 if bitorder == "big" else 0,
    )
    if rows.dtype != UINT8 or not 0 <= width <= 8 * rows.length3:
        raise GiveUp(UNSUPPORTED, a)
    made, items = _rows_like(rows, width), buffers.own_items(rows)
    for row in range(made.size // max(width, 1)):
        for place in range(width):
            byte = items[row * rows.length3 + (place >> 3)]
            made.at[row * width + place] = byte >> (place & 7 ^ flip) & 1
    return _turned_back(made, axis)


def _as_rows(value: Value, axis: Value, bitorder: Value) -> Array:
    array = as_array(value)
    if bitorder not in ("big", "little"):
        raise GiveUp(UNSUPPORTED, bitorder)
    if axis is None:
        return shapes.flatten(array)
    return views.moved_axis(array, axis_of(axis, array.ndim), array.ndim - 1)


def _rows_like(rows: Array, width: int) -> Array:
    made = views.new_view(rows)
    made.length3, made.flags = width, ORDER_UNKNOWN if rows.ndim > 1 else 0
    return creation.zeroed(views.allocated(made, UINT8))


def _turned_back(made: Array, axis: Value) -> Array:
    return made if axis is None else views.moved_axis(made, made.ndim - 1, axis_of(axis, made.ndim))


@stands_for(np.frombuffer)
def from_bytes(buffer: Text, dtype: Value = None) -> Value:
    code = creation.code_of(dtype, FLOAT64)
    if not is_a(buffer, BYTES) or code == FLOAT32 or code >= OBJECT:
        raise GiveUp(UNSUPPORTED, buffer)
    size = dtypes.item_size(code)
    if buffer.length % size:
        raise ValueError
    made = views.row(buffer.length // size, code)
    for place in range(made.size):
        word = dtypes.wrapped(machine("unaligned_word", buffer.at + place * size), code)
        if code == BOOL and word > 1:
            raise GiveUp(UNSUPPORTED, buffer)
        made.at[place] = word
    made.flags |= READ_ONLY
    return made


def viewed_as(array: Array, dtype: int) -> Array:
    """`array.view(dtype)`."""
    if dtype == array.dtype:
        return views.new_view(array)
    is_as_wide = dtypes.item_size(dtype) == dtypes.item_size(array.dtype)
    if not (is_as_wide and dtypes.is_integer(dtype) and array.dtype < FLOAT32):
        raise GiveUp("it views an array as a dtype of another size or kind")
    return views.view_or_copy(array, dtype)
