"""Constant arrays, read where they lie. So they are never copied, and a change is always seen.

Compiled arrays have a word for each item. A large array of narrower items is *packed*: it can be
indexed as it is, and is unpacked into a copy only if the rules do anything else with it.
"""

import threading
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from gamesearch.jit.native import word_at
from gamesearch.jit.objects.heap import fields_of
from gamesearch.jit.objects.library.numpy.packed import PackedArray
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation.classes import DTYPES

if TYPE_CHECKING:
    from gamesearch.jit.objects.encoding import Encoder

_MOST_BYTES_COPIED = 1 << 14
_unpacking = threading.Lock()


def form_of(array: Any) -> object:
    """An array's address, shape, strides and dtype, as one string, which is quick to compare."""
    return str(array.__array_interface__)


def encode(encoder: "Encoder", array: Any, fields: list[int]) -> int | None:
    """`fields` are those of a `layout.Array`. `None` says that it must be copied."""
    is_even = array.flags.aligned and not any(step % array.itemsize for step in array.strides)
    if not (array.dtype in DTYPES and is_even and array.size):
        return None
    header = fields[0]
    if array.itemsize < 8:
        info = encoder.program.world.known_class(PackedArray)
        is_whole = array.flags.c_contiguous or array.flags.f_contiguous
        if not (info and is_whole and array.nbytes > _MOST_BYTES_COPIED):
            return None
        header = info.header
    address = encoder.leaf(array, [header, *fields[1:], array.ctypes.data])
    made = fields_of(layout.Array, address)
    made.at, made.base = array.ctypes.data, address
    encoder.arrays_in_place[address] = array
    return address


def is_packed(address: int) -> bool:
    return word_at(address) & 255 == layout.OPAQUE


def unpack(encoder: "Encoder", word: int) -> list[Any]:
    """Unpack the array with this word, or all if it is 0. Return those that were copied."""
    info, arrays = encoder.program.world.known_class(PackedArray), encoder.arrays_in_place
    if word and not (info and word & 7 == 0 and word_at(word) == info.header):
        return []
    with _unpacking:
        wanted = list(filter(is_packed, [fields_of(layout.Array, word).base] if word else arrays))
        for address in wanted:
            items, made = arrays[address].ravel("K"), fields_of(layout.Array, address)
            made.at = encoder.place(
                items.astype("f8" if items.dtype.kind == "f" else "i8").tobytes()
            )
            made.header = layout.ARRAY << 8 | layout.ARRAY  # Last, as other threads may be reading.
    return [arrays[address] for address in wanted]


def view_of(owner: Any, address: int, shape: list[int], steps: list[int]) -> Any:
    """The Python form of a view of `owner`, an array that is read in place."""
    view = fields_of(layout.Packed, address)
    moved = (view.at - fields_of(layout.Array, view.base).at) // 8 * owner.itemsize
    interface = {
        "data": (
            view.data if is_packed(address) else owner.ctypes.data + moved,
            bool(view.flags & layout.READ_ONLY),
        ),
        "shape": tuple(shape),
        "strides": tuple(step * owner.itemsize for step in steps),
        "typestr": owner.dtype.str,
        "version": 3,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, base=owner))
