"""The attributes, methods and operators of arrays and scalars."""

import numpy as np

from gamesearch.jit.objects.arrays import dtypes, elementwise, indexing, reductions, views
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, OBJECT
from gamesearch.jit.objects.arrays.views import as_array
from gamesearch.jit.objects.library.numpy import calculations, creation, shapes
from gamesearch.jit.objects.runtime import copying, formatting, layout, memory, sequences, text
from gamesearch.jit.objects.runtime.layout import SCALAR, Array, Value, Words
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    float_of,
    machine,
    methods_of,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a

_SCALARS = tuple(np.dtype(code).type for code in "?bBhHiI") + (
    np.int64,
    np.uint64,
    np.float32,
    np.float64,
)
_SCALAR_NAMES = tuple(f"np.{kind.__name__}(" for kind in _SCALARS)


class _Shared:
    """A scalar has most of the methods of an array."""

    __neg__ = calculations.unary(layout.NEG)
    __pos__ = calculations.unary(layout.POS)
    __abs__ = calculations.unary(layout.ABS)
    __invert__ = calculations.unary(layout.INVERT)
    any = calculations.any_of
    all = calculations.all_of
    sum = calculations.total
    prod = calculations.product
    max = calculations.greatest
    min = calculations.least
    argmax = calculations.place_of_greatest
    argmin = calculations.place_of_least
    mean = calculations.mean
    std = calculations.deviation
    var = calculations.variance
    cumsum = calculations.running_total
    round = calculations.rounded
    flatten = shapes.flatten
    shape = property(shapes.shape)
    size = property(shapes.size)

    @property
    def ndim(self) -> int:
        return as_array(self).ndim

    @property
    def dtype(self) -> Value:
        return creation.DType(as_array(self).dtype)

    def clip(self, min: Value = None, max: Value = None) -> Value:
        return calculations.clip(self, min, max)

    def astype(self, dtype: Value) -> Value:
        made = creation.new_array(as_array(self), dtype)
        return views.unless_single(made) if is_a(self, SCALAR) else made

    def item(self) -> Value:
        array = as_array(self)
        if array.size != 1:
            raise GiveUp(UNSUPPORTED, self)
        return dtypes.python_value(array.at[0], array.dtype)

    def tolist(self) -> Value:
        return _nested(as_array(self), 0, as_array(self).at)

    def tobytes(self) -> Value:
        array = as_array(self)
        if array.dtype == OBJECT:
            raise GiveUp("it takes the bytes of an array of objects")
        items, size = views.own_items(array), dtypes.item_size(array.dtype)
        made = text.new_text(layout.BYTES, size * array.size, 0)
        for place in range(array.size):
            word = items[place]
            if array.dtype > OBJECT:
                string = text.expanded(tagged(word))
                for at in range(size >> 2):
                    code = text.code_at(string, at) if at < string.length else 0
                    machine("store_unaligned", made.at + (place * size + 4 * at), code)
            else:
                single: int = machine("single_bits", float_of(word))
                machine(
                    "store_unaligned",
                    made.at + place * size,
                    single if array.dtype == FLOAT32 else word,
                )
        return made


def _nested(array: Array, axis: int, items: Words) -> Value:
    if axis == array.ndim:
        return dtypes.python_value(items[0], array.dtype)
    made = sequences.new_list(views.lengths(array)[axis], views.lengths(array)[axis])
    for place in range(made.length):
        made.at[place] = _nested(array, axis + 1, items + place * views.strides(array)[axis])
    return made


def _operator(operation: int, is_reflected: bool = False) -> Value:
    def method(self: Value, other: Value, /) -> Value:
        if is_reflected:
            return elementwise.binary(operation, other, self)
        return elementwise.binary(operation, self, other)

    return method


def _in_place(operation: int) -> Value:
    def method(self: Value, other: Value, /) -> Value:
        return elementwise.in_place(operation, self, other)

    return method


def _number_in(array: Array) -> Value:
    if array.ndim or array.dtype >= OBJECT:
        raise GiveUp("it uses an array as a number")
    return dtypes.python_value(array.at[0], array.dtype)


class Flat:
    """What `array.flat` gives."""

    stands_for = np.flatiter

    def __init__(self, array: Value) -> None:
        self._array, self._place = array, 0

    def __len__(self) -> int:
        return as_array(self._array).size

    def __iter__(self) -> Value:
        return self

    def __next__(self) -> Value:
        if self._place == len(self):
            raise StopIteration
        self._place += 1
        return dtypes.scalar(
            _flat_item(self._array, self._place - 1)[0], as_array(self._array).dtype
        )

    def __getitem__(self, index: Value) -> Value:
        self._place = 0
        return shapes.flatten(self._array)[index]  # type: ignore[index]

    def __setitem__(self, index: Value, value: Value) -> None:
        if as_array(value).ndim:
            raise GiveUp(UNSUPPORTED, value)
        self._place = 0
        items: Value = shapes.flatten(self._array)
        items[index] = value
        views.scatter(self._array, as_array(items).at)

    def __eq__(self, other: Value) -> Value:
        return shapes.flatten(self._array) == other

    def __ne__(self, other: Value) -> Value:
        return shapes.flatten(self._array) != other


def _flat_item(array: Array, place: int) -> Words:
    if array.flags & layout.CONTIGUOUS:
        return array.at + place
    item = array.at
    for axis in range(array.ndim - 1, -1, -1):
        item = item + place % views.lengths(array)[axis] * views.strides(array)[axis]
        place //= views.lengths(array)[axis]
    return item


@methods_of(np.ndarray)
class ArrayMethods(_Shared):
    __matmul__ = reductions.matrix_product
    reshape = shapes.reshape
    ravel = shapes.ravel
    transpose = shapes.transpose
    swapaxes = shapes.swap_axes
    squeeze = shapes.squeeze
    diagonal = shapes.diagonal
    nonzero = shapes.nonzero
    take = shapes.take
    repeat = shapes.repeat
    argsort = shapes.order_of
    trace = calculations.trace
    dot = calculations.dot
    T = property(shapes.transpose)
    flat = property(lambda self: Flat(self))

    def __rmatmul__(self, other: Value, /) -> Value:
        return reductions.matrix_product(other, self)

    def __getitem__(self: Value, index: Value, /) -> Value:
        return indexing.get(self, index, ...)

    def __setitem__(self: Value, index: Value, value: Value, /) -> None:
        indexing.put(self, index, value, ...)

    def __len__(self: Value, /) -> int:
        return views.lengths(self)[views.axis_of(0, as_array(self).ndim)]

    def __iter__(self: Value, /) -> Value:
        return (self[place] for place in range(len(self)))

    def __contains__(self: Value, item: Value, /) -> Value:
        return calculations.any_of(self == item)

    def __bool__(self: Value, /) -> bool:
        array: Array = self
        if array.size != 1:
            raise GiveUp("it tests an array of several items for truth")
        return dtypes.is_true(array.at[0], array.dtype)

    def __int__(self: Value, /) -> Value:
        return int(_number_in(self))

    def __float__(self: Value, /) -> Value:
        return float(_number_in(self))

    def __copy__(self: Value, /) -> Value:
        return views.converted(self, as_array(self).dtype)

    def __deepcopy__(self: Value, memo: Value, /) -> Value:
        made = views.converted(self, as_array(self).dtype)
        for place in range(made.size if made.dtype == OBJECT else 0):
            made.at[place] = raw(copying.deepcopy(tagged(made.at[place]), memo))
        return made

    def __as_plain__(self: Value, /) -> Value:
        return creation.string_of(as_array(self).dtype), views.shape_of(self), _Shared.tobytes(self)

    def copy(self: Value) -> Value:
        return views.copy(self, as_array(self).dtype)

    def view(self: Value) -> Value:
        return views.twin(self)

    def fill(self: Value, value: Value, /) -> None:
        if as_array(value).ndim:
            raise GiveUp(UNSUPPORTED, value)
        indexing.assign(self, value)

    def sort(self: Value, axis: int = -1) -> None:
        indexing.assign(self, shapes.in_order(self, axis))

    def setflags(self: Value, write: bool) -> None:
        array: Array = self
        if write or not memory.is_new(array):
            raise GiveUp(UNSUPPORTED, self)
        array.flags |= layout.READ_ONLY


@methods_of(*_SCALARS)
class ScalarMethods(_Shared):
    def __as_plain__(self: Value, /) -> Value:
        return dtypes.as_python(self)

    def __bool__(self: Value, /) -> bool:
        return dtypes.is_true(dtypes.bits_in(self), dtypes.dtype_in(self))

    def __hash__(self: Value, /) -> Value:
        return hash(dtypes.as_python(self))

    def __index__(self: Value, /) -> Value:
        if not dtypes.is_integer(dtypes.dtype_in(self)):
            raise GiveUp(UNSUPPORTED, self)
        return dtypes.as_python(self)

    def __int__(self: Value, /) -> Value:
        return int(dtypes.as_python(self))

    def __float__(self: Value, /) -> Value:
        return float(dtypes.as_python(self))

    def __round__(self: Value, ndigits: Value = None, /) -> Value:
        if dtypes.dtype_in(self) == BOOL:
            raise GiveUp(UNSUPPORTED, self)
        return (
            round(dtypes.as_python(self))
            if ndigits is None
            else calculations.rounded(self, ndigits)
        )

    def __str__(self: Value, /) -> Value:
        if dtypes.dtype_in(self) == FLOAT32:
            raise GiveUp(UNSUPPORTED, self)
        return formatting.built_in_repr(dtypes.as_python(self))

    def __repr__(self: Value, /) -> Value:
        written = ScalarMethods.__str__(self)
        if dtypes.dtype_in(self) == BOOL:
            return "np." + written + "_"
        return _SCALAR_NAMES[dtypes.dtype_in(self)] + written + ")"

    def __format__(self: Value, spec: Value, /) -> Value:
        return (
            formatting.built_in_format(dtypes.as_python(self), spec)
            if spec
            else ScalarMethods.__str__(self)
        )

    def __copy__(self: Value, /) -> Value:
        return self

    copy = __copy__

    def __deepcopy__(self: Value, memo: Value, /) -> Value:
        return self

    def bit_count(self: Value) -> Value:
        return ScalarMethods.__index__(self).bit_count()


for _operation in range(layout.MATMUL):
    _name = layout.SPECIALS[_operation]
    setattr(_Shared, _name, _operator(_operation))
    setattr(_Shared, layout.SPECIALS[layout.REFLECTED + _operation], _operator(_operation, True))
    setattr(ArrayMethods, layout.SPECIALS[layout.IN_PLACE + _operation], _in_place(_operation))
for _operation in range(layout.LT, layout.GE + 1):
    setattr(_Shared, layout.SPECIALS[_operation], _operator(_operation))
