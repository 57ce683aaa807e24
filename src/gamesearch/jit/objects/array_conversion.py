"""Converting NumPy's arrays and scalars to words, and back. Views stay views of one base."""

from typing import TYPE_CHECKING, Any

import numpy as np

from gamesearch.jit.native import word_at
from gamesearch.jit.objects import packed_arrays
from gamesearch.jit.objects.arrays.dtypes import FLOAT32, OBJECT, STRING
from gamesearch.jit.objects.heap import fields_of, words_at
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation.classes import DTYPES

if TYPE_CHECKING:
    from gamesearch.jit.objects.decoding import Decoder
    from gamesearch.jit.objects.encoding import Encoder

_MOST_AXES = 4


def _code_of(dtype: np.dtype[Any]) -> int | None:
    if dtype.kind == "U" and dtype.isnative:
        return STRING + dtype.itemsize // 4
    return OBJECT if dtype.kind == "O" else DTYPES.index(dtype) if dtype in DTYPES else None


def _words_of(encoder: "Encoder", items: Any, code: int) -> list[int] | bytes:
    if code >= OBJECT:
        return [encoder.encode(item) for item in items.ravel().tolist()]
    data: bytes = items.astype(np.float64 if code >= FLOAT32 else np.int64).tobytes()
    return data


def _owner_of(array: Any) -> Any:
    """The contiguous array that owns this one's memory, or `None` if there is none."""
    owner = array
    # `sliding_window_view` puts a plain object between a view and its base.
    while isinstance(base := getattr(owner.base, "base", None), np.ndarray) or isinstance(
        base := owner.base, np.ndarray
    ):
        owner = base
    is_whole = owner.flags.c_contiguous or owner.flags.f_contiguous
    return owner if is_whole and owner.dtype == array.dtype else None


def encode(encoder: "Encoder", value: Any, header: int) -> int:
    code = _code_of(value.dtype)
    if code is None or code == STRING or value.ndim > _MOST_AXES:
        return encoder.opaque(value)
    if isinstance(value, np.generic):
        bits = np.asarray(value).astype(np.float64 if code >= FLOAT32 else np.int64).view(np.int64)
        return encoder.leaf(value, [header, bits.item()])
    in_place = encoder.is_for_constants and packed_arrays.encode(
        encoder, value, [header, 0, code, value.ndim, value.size, 0, *_form_of(value, value)]
    )
    if in_place:
        return in_place
    owner = _owner_of(value)
    source = value if owner is not None else (owner := value.copy())
    if id(owner) not in encoder.buffers:
        start = encoder.place(_words_of(encoder, owner.ravel("K"), code))
        base = encoder.reserve(layout.Array.WORDS)
        flat = [1, 1, 1, owner.size, 0, 0, 0, 1]
        encoder.write(base, [header, start, code, 1, owner.size, base, layout.CONTIGUOUS, *flat])
        encoder.buffers[id(owner)] = base
        encoder.alive.append(owner)
    base, size = encoder.buffers[id(owner)], value.itemsize
    offset = (source.ctypes.data - owner.ctypes.data) // size if source.size else 0
    start = fields_of(layout.Array, base).at + 8 * offset
    fields = [header, start, code, value.ndim, value.size, base, *_form_of(value, source)]
    return encoder.leaf(value, fields)


def _form_of(value: Any, source: Any) -> list[int]:
    """The flags, lengths and strides. `source` is the array, or the copy that has its items."""
    flags = layout.CONTIGUOUS if source.flags.c_contiguous else 0
    flags |= 0 if value.flags.writeable else layout.READ_ONLY
    unused, steps = _MOST_AXES - value.ndim, (step // value.itemsize for step in source.strides)
    return [flags, *[1] * unused, *value.shape, *[0] * unused, *steps]


def rewrite(encoder: "Encoder", value: Any, address: int) -> None:
    """Copy the items of an array that Python has changed back to the array at `address`."""
    base = fields_of(layout.Array, fields_of(layout.Array, address).base)
    owner = _owner_of(value)
    words = _words_of(encoder, value if owner is None else owner.ravel("K"), base.dtype)
    words_at(base.at, base.size)[:] = (
        words if isinstance(words, list) else memoryview(words).cast("q")
    )


def _items_at(decoder: "Decoder", start: int, size: int, code: int) -> Any:
    words = words_at(start, size)
    if code < OBJECT:
        return np.frombuffer(words, np.float64 if code >= FLOAT32 else np.int64).astype(
            DTYPES[code]
        )
    items = np.empty(size, object if code == OBJECT else f"U{code - STRING}")
    for place, word in enumerate(words):
        items[place] = decoder.decode(word)
    return items


def decode_scalar(decoder: "Decoder", address: int) -> Any:
    return _items_at(decoder, address + 8, 1, (word_at(address) >> 8) - layout.SCALAR)[0]


def decode(decoder: "Decoder", address: int) -> Any:
    array = fields_of(layout.Array, address)
    axes = words_at(address + 8 * layout.Array.FIELDS["length0"][0], 2 * _MOST_AXES)
    shape, steps = axes[_MOST_AXES - array.ndim : _MOST_AXES], axes[2 * _MOST_AXES - array.ndim :]
    owner = decoder.program.arrays_in_place.get(array.base)
    if owner is not None:
        return packed_arrays.view_of(owner, address, shape, steps)
    if array.base not in decoder.buffers:
        base = fields_of(layout.Array, array.base)
        decoder.buffers[array.base] = _items_at(decoder, base.at, base.size, base.dtype)
    items = decoder.buffers[array.base]
    if array.size == 0:
        return np.empty(shape, items.dtype)
    offset = (array.at - fields_of(layout.Array, array.base).at) // 8 * items.itemsize
    made = np.ndarray(shape, items.dtype, items, offset, [step * items.itemsize for step in steps])
    made.flags.writeable = not array.flags & layout.READ_ONLY
    return made


def has_unknown_order(address: int) -> bool:
    """Whether NumPy might have laid out the array at `address` in another order."""
    array = fields_of(layout.Array, address)
    return array.ndim > 1 and array.size > 1 and array.flags & layout.ORDER_UNKNOWN != 0
