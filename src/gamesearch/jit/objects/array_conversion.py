"""Between NumPy's arrays and scalars and those of compiled code. Views stay views of one base."""

from typing import TYPE_CHECKING, Any

import numpy as np

from gamesearch.jit.objects.arrays.dtypes import FLOAT32, OBJECT, STRING
from gamesearch.jit.objects.heap import View, word_at, words_at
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
    """The array whose memory it shares, in the order of that memory."""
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
    flags = layout.CONTIGUOUS if source.flags.c_contiguous else 0
    flags |= 0 if value.flags.writeable else layout.READ_ONLY
    unused = _MOST_AXES - value.ndim
    axes = [*[1] * unused, *value.shape, *[0] * unused, *(step // size for step in source.strides)]
    start = View(layout.Array, base).at + 8 * offset
    return encoder.leaf(value, [header, start, code, value.ndim, value.size, base, flags, *axes])


def rewrite(encoder: "Encoder", value: Any, address: int) -> None:
    base = View(layout.Array, View(layout.Array, address).base)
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


def decode(decoder: "Decoder", address: int, kind: type) -> Any:
    if kind is not np.ndarray:
        return _items_at(decoder, address + 8, 1, (word_at(address) >> 8) - layout.SCALAR)[0]
    array = View(layout.Array, address)
    base = View(layout.Array, array.base)
    if array.base not in decoder.buffers:
        decoder.buffers[array.base] = _items_at(decoder, base.at, base.size, base.dtype)
    items = decoder.buffers[array.base]
    axes = words_at(address + 8 * layout.Array.FIELDS["length0"][0], 2 * _MOST_AXES)
    shape = axes[_MOST_AXES - array.ndim : _MOST_AXES]
    strides = [step * items.itemsize for step in axes[2 * _MOST_AXES - array.ndim :]]
    if array.size == 0:
        return np.empty(shape, items.dtype)
    offset = (array.at - base.at) // 8 * items.itemsize
    made = np.ndarray(shape, items.dtype, items, offset, strides)
    made.flags.writeable = not array.flags & layout.READ_ONLY
    return made
