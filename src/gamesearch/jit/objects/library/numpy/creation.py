"""dtypes, and the functions that make arrays."""

import numpy as np

from gamesearch.jit.objects.arrays import dtypes, indexing, views
from gamesearch.jit.objects.arrays.dtypes import FLOAT64, INT64, OBJECT, STRING
from gamesearch.jit.objects.runtime import formatting, layout
from gamesearch.jit.objects.runtime.layout import ARRAY, CLASS, SCALAR, Array, Class, Range, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, inline, stands_for
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_index,
    is_a,
    is_int,
    is_text,
)

_CODES = ("b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")
_OBJECTS = tuple(map(np.dtype, _CODES))
_NAMES = {
    **{
        name: code
        for code, each in enumerate(_OBJECTS)
        for name in (each.name, each.str, _CODES[code])
    },
    **{f"{order}U{length}": STRING + length for order in ("", "<") for length in range(1, 10)},
    "int": INT64,
    "float": FLOAT64,
    "object": OBJECT,
    "O": OBJECT,
    "str": STRING,
}
_STRINGS = tuple(each.str for each in _OBJECTS)


class DType:
    """What `array.dtype` gives."""

    stands_for = np.dtype

    def __init__(self, code: int) -> None:
        self._code = code

    def __eq__(self, other: Value) -> Value:
        return self._code == code_of(other, FLOAT64)


@inline
def code_of(dtype: Value, default: int) -> int:
    return default if dtype is None else _code_of(dtype)


def _code_of(dtype: Class) -> int:
    if is_a(dtype, CLASS):
        number = dtype.instance_header >> 8
        if SCALAR <= number < layout.FIRST_ERROR:
            return number - SCALAR
        if number == layout.INT or number == layout.FLOAT:
            return INT64 if number == layout.INT else FLOAT64
        if number == layout.BOOL or number == layout.TEXT or number == layout.INSTANCE:
            return (
                dtypes.BOOL
                if number == layout.BOOL
                else STRING
                if number == layout.TEXT
                else OBJECT
            )
    elif is_text(dtype) and dtype in _NAMES:
        return _NAMES[dtype]
    for code, each in enumerate(_OBJECTS):
        if each is dtype:
            return code
    if not isinstance(dtype, DType):
        raise GiveUp(UNSUPPORTED, dtype)
    return dtype._code


def string_of(code: int) -> Value:
    """`dtype.str`."""
    if code == OBJECT:
        raise GiveUp("it uses an array of objects as a key")
    return _STRINGS[code] if code < OBJECT else "<U" + formatting.digits(code - STRING, 10)


@stands_for(np.array)
def new_array(object: Value, dtype: Value = None, *, copy: bool = True) -> Value:
    if not is_a(object, ARRAY):
        if not copy or not _may_hold_items(object):
            raise GiveUp(UNSUPPORTED, object)
        return views.array_of(object, code_of(dtype, -1))
    array: Array = object
    code = code_of(dtype, array.dtype)
    if not copy or code == STRING:
        raise GiveUp(UNSUPPORTED, dtype)
    return views.converted(array, code)


def _may_hold_items(value: Value) -> bool:
    """NumPy would ask any other object whether it is an array of some kind."""
    return not hasattr(value, "__array__") or is_a(value, SCALAR)


@stands_for(np.asarray, np.asanyarray)
def as_array(a: Array, dtype: Value = None) -> Value:
    return a if is_a(a, ARRAY) and code_of(dtype, a.dtype) == a.dtype else new_array(a, dtype)


@stands_for(np.copy)
def copied(a: Value) -> Value:
    return new_array(a)


@stands_for(np.ascontiguousarray)
def in_c_order(a: Value, dtype: Value = None) -> Value:
    array: Array = as_array(a, dtype)
    if array.ndim == 0 or array.flags & layout.ORDER_UNKNOWN:
        made = views.copy(views.reshaped(array, 1) if array.ndim == 0 else array, array.dtype)
        made.flags |= layout.READ_ONLY  # NumPy might have given the array itself.
        return made
    return array if array.flags & layout.CONTIGUOUS else views.copy(array, array.dtype)


@stands_for(np.fromiter)
def from_items(iter: Value, dtype: Value, count: int = -1) -> Value:
    items = list(iter)
    made = views.array_of(items, code_of(dtype, -1))
    if made.ndim != 1 or made.dtype >= OBJECT or (count >= 0 and count != len(items)):
        raise GiveUp(UNSUPPORTED, iter)
    return made


def _filled(made: Array, value: Value) -> Array:
    if is_int(value) and made.dtype < OBJECT:
        word = dtypes.stored(value, made.dtype)
        for place in range(made.size):
            made.at[place] = word
    else:
        indexing.assign(made, value)
    return made


def _blank(made: Array) -> Array:
    return _filled(made, "" if made.dtype > OBJECT else 0)


@inline
def _new(shape: Value, code: int) -> Array:
    return views.allocated(views.outline_of(shape), STRING + 1 if code == STRING else code)


def _like(model: Value, dtype: Value) -> Array:
    array = views.as_array(model)
    return views.like(
        array, STRING + 1 if code_of(dtype, 0) == STRING else code_of(dtype, array.dtype)
    )


@stands_for(np.zeros)
def zeros(shape: Value, dtype: Value = None) -> Value:
    return _blank(_new(shape, code_of(dtype, FLOAT64)))


@stands_for(np.empty)
def empty(shape: Value, dtype: Value = None) -> Value:
    made = _new(shape, code_of(dtype, FLOAT64))
    return _filled(made, None) if made.dtype == OBJECT else _blank(made)


@stands_for(np.ones)
def ones(shape: Value, dtype: Value = None) -> Value:
    return _filled(_new(shape, code_of(dtype, FLOAT64)), 1)


@stands_for(np.full)
def full(shape: Value, fill_value: Value, dtype: Value = None) -> Value:
    return _filled(_new(shape, code_of(dtype, views.as_array(fill_value).dtype)), fill_value)


@stands_for(np.zeros_like)
def zeros_like(a: Value, dtype: Value = None) -> Value:
    return _blank(_like(a, dtype))


@stands_for(np.empty_like)
def empty_like(prototype: Value, dtype: Value = None) -> Value:
    made = _like(prototype, dtype)
    return _filled(made, None) if made.dtype == OBJECT else _blank(made)


@stands_for(np.ones_like)
def ones_like(a: Value, dtype: Value = None) -> Value:
    return _filled(_like(a, dtype), 1)


@stands_for(np.full_like)
def full_like(a: Value, fill_value: Value, dtype: Value = None) -> Value:
    return _filled(_like(a, dtype), fill_value)


@stands_for(np.arange)
def counted(start: Value, stop: Value = None, step: Value = 1, dtype: Value = None) -> Value:
    for bound in (start, stop, step):
        if is_a(bound, SCALAR) and not dtypes.INT8 <= dtypes.dtype_in(bound) <= INT64:
            raise GiveUp(UNSUPPORTED, bound)
    if step == 0:
        raise GiveUp(UNSUPPORTED, step)
    numbers: Range = range(0, start, step) if stop is None else range(start, stop, step)
    made = views.row(numbers.length, code_of(dtype, INT64))
    if made.dtype == dtypes.BOOL:
        raise GiveUp(UNSUPPORTED, dtype)
    for place in range(numbers.length):
        made.at[place] = dtypes.stored(numbers.start + place * numbers.step, made.dtype)
    return made


@stands_for(np.eye)
def eye(N: int, M: Value = None, k: int = 0, dtype: Value = None) -> Value:
    made, width = zeros((N, N if M is None else M), dtype), N if M is None else as_index(M)
    for row in range(max(-k, 0), min(N, width - k)):
        made[row, row + k] = 1
    return made


@stands_for(np.identity)
def identity(n: int, dtype: Value = None) -> Value:
    return eye(n, None, 0, dtype)


def _maker_of(code: int) -> Value:
    def make(value: Value = 0, /) -> Value:
        if is_a(value, SCALAR):
            return dtypes.scalar(
                dtypes.cast(dtypes.bits_in(value), dtypes.dtype_in(value), code), code
            )
        if is_a(value, ARRAY):
            return views.unless_single(views.converted(value, code))
        return views.unless_single(views.array_of(value, code))

    return make


for _code, _dtype in enumerate(_OBJECTS):
    stands_for(_dtype.type)(_maker_of(_code))
