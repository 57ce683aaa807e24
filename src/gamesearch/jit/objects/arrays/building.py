"""Arrays from nested rows, and back to rows and bytes."""

from gamesearch.jit.objects.arrays import buffers, dtypes, views
from gamesearch.jit.objects.arrays.views import AXES, lengths, strides
from gamesearch.jit.objects.runtime import sequences, text
from gamesearch.jit.objects.runtime.layout import ARRAY, BYTES, RANGE, Array, Value, Words
from gamesearch.jit.objects.runtime.primitives import GiveUp, float_of, inline, machine, tagged
from gamesearch.jit.objects.runtime.values import is_a, is_sequence, is_small


@inline
def is_row(value: Value) -> bool:
    return is_sequence(value) or is_a(value, RANGE)


@inline
def is_rows(value: Value) -> bool:
    return is_a(value, ARRAY) or is_row(value)


@inline
def as_array(value: Value) -> Array:
    return value if is_a(value, ARRAY) else array_of(value, -1)


def array_of(value: Value, dtype: int) -> Array:
    """A new array from nested rows. With a `dtype` of -1, the items decide."""
    shape, inner = [], value
    while is_row(inner) and len(shape) <= AXES:
        sequences.push(shape, len(inner))
        inner = inner[0] if inner else None
    if is_a(inner, ARRAY):
        sequences.extend(shape, views.shape_of(inner))
    made = views.shape_from(shape)
    if dtype < 0 or dtype == dtypes.STRING:
        found = _common_dtype(value, -1)
        if dtype == dtypes.STRING and found < dtypes.STRING:
            raise GiveUp("it makes strings of other values")
        dtype = dtypes.FLOAT64 if found < 0 else found
    _fill(views.allocated(made, dtype), value, 0, made.at)
    return made


def _common_dtype(value: Array, dtype: int) -> int:
    if is_row(value):
        for item in value:
            if dtype != dtypes.INT64 or not is_small(item):
                dtype = _common_dtype(item, dtype)
        return dtype
    own = value.dtype if is_a(value, ARRAY) else dtypes.dtype_for(value)
    return own if dtype < 0 or dtype == own else dtypes.promoted(dtype, own)


def _fill(made: Array, value: Array, axis: int, items: Words) -> None:
    if is_a(value, ARRAY):
        is_even = value.ndim == made.ndim - axis
        for place in range(value.ndim if is_even else 0):
            is_even = is_even and lengths(value)[place] == lengths(made)[axis + place]
        buffers.gather(value if is_even else _ragged(), value, made.dtype, items)
    elif axis == made.ndim:
        if is_row(value) or (made.dtype == dtypes.OBJECT and dtypes.may_be_rows(value)):
            _ragged()
        items[0] = dtypes.stored(value, made.dtype)
    elif is_row(value) and len(value) == lengths(made)[axis]:
        for place, item in enumerate(value):
            if place >= lengths(made)[axis]:
                _ragged()
            if axis + 1 == made.ndim and is_small(item):
                items[place] = dtypes.stored(item, made.dtype)
            else:
                _fill(made, item, axis + 1, items + place * strides(made)[axis])
    else:
        _ragged()


def _ragged() -> Array:
    raise GiveUp("it makes an array of rows that differ in length")


def nested(array: Array, axis: int, items: Words) -> Value:
    """`tolist`, from one axis on."""
    if axis == array.ndim:
        return dtypes.python_value(items[0], array.dtype)
    length, step = lengths(array)[axis], strides(array)[axis]
    made = sequences.new_list(length, length)
    for place in range(length):
        if axis + 1 == array.ndim:
            made.at[place] = dtypes.python_value(items[place * step], array.dtype)
        else:
            made.at[place] = nested(array, axis + 1, items + place * step)
    return made


def bytes_of(array: Array) -> Value:
    dtype, count = array.dtype, array.size
    if dtype == dtypes.OBJECT:
        raise GiveUp("it takes the bytes of an array of objects")
    items, size = buffers.own_items(array), dtypes.item_size(dtype)
    made = text.new_text(BYTES, size * count, 0)
    data = made.at
    if size == 1:
        for place in range(count):
            data[place] = items[place]
    elif dtype > dtypes.OBJECT:
        for place in range(count):
            string = text.expanded(tagged(items[place]))
            for at in range(size >> 2):
                code = text.code_at(string, at) if at < string.length else 0
                machine("store_unaligned", data + (place * size + 4 * at), code)
    else:
        for place in range(count):
            single: int = machine("single_bits", float_of(items[place]))
            word = single if dtype == dtypes.FLOAT32 else items[place]
            machine("store_unaligned", data + place * size, word)
    return made
