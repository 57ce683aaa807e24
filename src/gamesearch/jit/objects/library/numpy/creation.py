"""dtypes, and the functions that make arrays."""

import math

import numpy as np

from gamesearch.jit.objects.arrays import buffers, building, dtypes, elementwise, indexing, views
from gamesearch.jit.objects.arrays.building import array_of
from gamesearch.jit.objects.arrays.dtypes import FLOAT64, INT64, OBJECT, STRING
from gamesearch.jit.objects.runtime import formatting, layout
from gamesearch.jit.objects.runtime.layout import ARRAY, CLASS, SCALAR, Array, Class, Range, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, inline, machine, stands_for
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_index,
    is_a,
    is_text,
)

_CODES = ("b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")
DTYPES = tuple(map(np.dtype, _CODES))
_NAMES = {
    **{
        name: code
        for code, each in enumerate(DTYPES)
        for name in (each.name, each.str, each.char, _CODES[code])
    },
    **{f"{order}U{length}": STRING + length for order in ("", "<") for length in range(1, 10)},
    "int": INT64,
    "float": FLOAT64,
    "object": OBJECT,
    "O": OBJECT,
    "str": STRING,
}
_STRINGS = tuple(each.str for each in DTYPES)


class DType:
    """What `array.dtype` gives."""

    stands_for = np.dtype

    def __init__(self, code: int) -> None:
        self._code = code

    def __eq__(self, other: Value) -> Value:
        return self._code == code_of(other, FLOAT64)

    @property
    def itemsize(self) -> int:
        return dtypes.item_size(self._code)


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
    for code, each in enumerate(DTYPES):
        if each is dtype:
            return code
    if dtype is np.str_ or dtype is np.object_:
        return STRING if dtype is np.str_ else OBJECT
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
        return array_of(object, code_of(dtype, -1))
    array: Array = object
    code = code_of(dtype, array.dtype)
    if not copy or code == STRING:
        raise GiveUp(UNSUPPORTED, dtype)
    return buffers.converted(array, code)


def _may_hold_items(value: Value) -> bool:
    """Whether NumPy would ask an object if it is an array of some kind."""
    return is_a(value, SCALAR) or not hasattr(value, "__array__")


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
        return views.view_or_copy(array if array.ndim else views.reshaped(array, 1), array.dtype)
    return array if array.flags & layout.CONTIGUOUS else buffers.copy(array, array.dtype)


@stands_for(np.fromiter)
def from_items(iter: Value, dtype: Value, count: int = -1) -> Value:
    items = list(iter)
    made = array_of(items, code_of(dtype, -1))
    if made.ndim != 1 or made.dtype >= OBJECT or (count >= 0 and count != len(items)):
        raise GiveUp(UNSUPPORTED, iter)
    return made


def _filled(made: Array, value: Value) -> Array:
    if is_a(value, layout.INT) and made.dtype == dtypes.BOOL:
        raise GiveUp(dtypes.OUT_OF_RANGE)
    indexing.assign(made, building.as_array(value) if is_a(value, SCALAR) else value)
    return made


def zeroed(made: Array) -> Array:
    if made.dtype >= OBJECT:
        return _filled(made, "" if made.dtype > OBJECT else 0)
    machine("clear", made.at, 8 * made.size)
    return made


@inline
def _new(shape: Value, code: int) -> Array:
    return views.allocated(views.shape_from(shape), STRING + 1 if code == STRING else code)


def _like(model: Value, dtype: Value) -> Array:
    array = building.as_array(model)
    return views.like(
        array, STRING + 1 if code_of(dtype, 0) == STRING else code_of(dtype, array.dtype)
    )


@stands_for(np.zeros)
def zeros(shape: Value, dtype: Value = None) -> Value:
    return zeroed(_new(shape, code_of(dtype, FLOAT64)))


@stands_for(np.empty)
def empty(shape: Value, dtype: Value = None) -> Value:
    made = _new(shape, code_of(dtype, FLOAT64))
    return _filled(made, None) if made.dtype == OBJECT else zeroed(made)


@stands_for(np.ones)
def ones(shape: Value, dtype: Value = None) -> Value:
    return _filled(_new(shape, code_of(dtype, FLOAT64)), 1)


@stands_for(np.full)
def full(shape: Value, fill_value: Value, dtype: Value = None) -> Value:
    return _filled(_new(shape, code_of(dtype, building.as_array(fill_value).dtype)), fill_value)


@stands_for(np.zeros_like)
def zeros_like(a: Value, dtype: Value = None) -> Value:
    return zeroed(_like(a, dtype))


@stands_for(np.empty_like)
def empty_like(prototype: Value, dtype: Value = None) -> Value:
    made = _like(prototype, dtype)
    return _filled(made, None) if made.dtype == OBJECT else zeroed(made)


@stands_for(np.ones_like)
def ones_like(a: Value, dtype: Value = None) -> Value:
    return _filled(_like(a, dtype), 1)


@stands_for(np.full_like)
def full_like(a: Value, fill_value: Value, dtype: Value = None) -> Value:
    return _filled(_like(a, dtype), fill_value)


@stands_for(np.arange)
def counted(start: Value, stop: Value = None, step: Value = 1, dtype: Value = None) -> Value:
    if any(is_a(bound, layout.FLOAT) for bound in (start, stop, step)) and dtype is None:
        return _counted_floats(0 if stop is None else start, start if stop is None else stop, step)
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


def _counted_floats(start: Value, stop: Value, step: Value) -> Value:
    if any(is_a(bound, SCALAR) or is_a(bound, ARRAY) for bound in (start, stop, step)) or step == 0:
        raise GiveUp(UNSUPPORTED, step)
    if not abs((stop - start) / step) < 1e9:
        raise GiveUp(UNSUPPORTED, stop)
    return start + np.arange(math.ceil((stop - start) / step)) * float(start + step - start)


@stands_for(np.linspace)
def spaced(start: Value, stop: Value, num: int = 50, endpoint: bool = True) -> Value:
    if not (elementwise.is_weak(start) and elementwise.is_weak(stop)) or num < 2:
        raise GiveUp(UNSUPPORTED, start)
    made = np.arange(num) * ((float(stop) - float(start)) / (num - 1 if endpoint else num)) + start
    if endpoint:
        made[-1] = stop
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
            return views.unless_single(buffers.converted(value, code))
        return views.unless_single(array_of(value, code))

    return make


for _code, _dtype in enumerate(DTYPES):
    stands_for(_dtype.type)(_maker_of(_code))
