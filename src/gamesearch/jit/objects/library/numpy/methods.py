"""The attributes, methods and operators of arrays and scalars."""

import numpy as np

from gamesearch.jit.objects.arrays import (
    buffers,
    building,
    dtypes,
    elementwise,
    indexing,
    products,
    unary,
    views,
)
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import BOOL, FLOAT32, OBJECT
from gamesearch.jit.objects.arrays.views import axis_of, lengths, strides
from gamesearch.jit.objects.library import as_built_in
from gamesearch.jit.objects.library.numpy import (
    accessors,
    calculations,
    creation,
    joining,
    packing,
    searching,
    shapes,
    ufuncs,
)
from gamesearch.jit.objects.runtime import copying, formatting, hashing, ints, layout, sequences
from gamesearch.jit.objects.runtime.layout import (
    SCALAR,
    TUPLE,
    Array,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    inline,
    methods_of,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_float,
    as_index,
    float_in,
    is_a,
    is_bool,
    plain,
)

_SCALARS = tuple(dtype.type for dtype in creation.DTYPES)
_SCALAR_NAMES = tuple(f"np.{kind.__name__}(" for kind in _SCALARS)


class _Shared:
    """A scalar has most of the methods of an array."""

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
    cumprod = calculations.running_product
    round = ufuncs.rounded
    shape = property(shapes.shape)
    size = property(shapes.size)

    @property
    def ndim(self) -> int:
        return as_array(self).ndim

    @property
    def itemsize(self) -> int:
        return dtypes.item_size(as_array(self).dtype)

    @property
    def dtype(self) -> Value:
        return creation.DType(as_array(self).dtype)

    @property
    def nbytes(self) -> int:
        return dtypes.item_size(as_array(self).dtype) * as_array(self).size

    def flatten(self, order: Value = "C") -> Value:
        return shapes.flatten(shapes.in_order(self, order))

    def clip(self, min: Value = None, max: Value = None) -> Value:
        return ufuncs.clip(self, min, max)

    def astype(self, dtype: Value, *, copy: bool = True) -> Value:
        wanted = float if dtype is None else dtype
        array = as_array(self)
        made = creation.new_array(array, wanted) if copy else creation.as_array(array, wanted)
        return views.unless_single(made) if is_a(self, SCALAR) else made

    def item(self, *args: Value) -> Value:
        array = as_array(self)
        index = args[0] if len(args) == 1 and is_a(args[0], TUPLE) else args
        if len(index) == 1:
            item = accessors.flat_item(array, sequences.place_of(_place_in(index[0]), array.size))
        elif len(index) == array.ndim or (array.size == 1 and not index):
            item = array.at
            for axis in range(len(index)):
                place = sequences.place_of(_place_in(index[axis]), lengths(array)[axis])
                item = item + place * strides(array)[axis]
        else:
            raise ValueError
        return dtypes.python_value(item[0], array.dtype)

    def tolist(self) -> Value:
        return building.nested(as_array(self), 0, as_array(self).at)

    def tobytes(self) -> Value:
        return building.bytes_of(as_array(self))


def _sign(operation: int) -> Value:
    @inline
    def method(self: Value, /) -> Value:
        return unary.apply(operation, self)

    return method


def _operator(operation: int, is_reflected: bool = False) -> Value:
    @inline
    def method(self: Value, other: Value, /) -> Value:
        if is_reflected:
            return elementwise.binary(operation, other, self)
        return elementwise.binary(operation, self, other)

    return method


def _in_place(operation: int) -> Value:
    @inline
    def method(self: Value, other: Value, /) -> Value:
        return elementwise.in_place(operation, self, other)

    return method


def _place_in(index: Value) -> int:
    if is_bool(index):
        raise GiveUp(UNSUPPORTED, index)
    return as_index(index)


def _number_in(array: Array) -> Value:
    if array.ndim or array.dtype >= OBJECT:
        raise GiveUp("it uses an array as a number")
    return dtypes.python_value(array.at[0], array.dtype)


def _truncated(number: Value) -> Value:
    """`int` of a number. Every NumPy game has this, and `int` itself takes longer to compile."""
    return ints.truncate(float_in(number)) if is_a(number, layout.FLOAT) else plain(number)


@methods_of(np.ndarray)
class ArrayMethods(_Shared):
    __matmul__ = products.matrix_product
    reshape = shapes.reshape
    ravel = shapes.ravel
    transpose = shapes.transpose
    swapaxes = shapes.swap_axes
    squeeze = shapes.squeeze
    diagonal = shapes.diagonal
    nonzero = searching.nonzero
    take = searching.take
    put = searching.put
    searchsorted = searching.place_among
    repeat = joining.repeat
    argsort = searching.order_of
    trace = calculations.trace
    dot = calculations.dot
    T = property(shapes.transpose)
    flat = property(lambda self: accessors.Flat(self))
    flags = property(lambda self: accessors.Flags(self))
    data = property(lambda self: accessors.Data(self))

    def __rmatmul__(self, other: Value, /) -> Value:
        return products.matrix_product(other, self)

    def __getitem__(self: Value, index: Value, /) -> Value:
        return indexing.get(self, index, ...)

    def __setitem__(self: Value, index: Value, value: Value, /) -> None:
        indexing.put(self, index, value, ...)

    def __len__(self: Value, /) -> int:
        return views.lengths(self)[views.axis_of(0, as_array(self).ndim)]

    def __iter__(self: Value, /) -> Value:
        axis_of(0, as_array(self).ndim)
        return accessors.rows_of(self)

    def __contains__(self: Value, item: Value, /) -> Value:
        return calculations.any_of(self == item)

    def __bool__(self: Value, /) -> bool:
        array: Array = self
        if array.size != 1:
            raise GiveUp("it tests an array of several items for truth")
        return dtypes.is_true(array.at[0], array.dtype)

    def __int__(self: Value, /) -> Value:
        return _truncated(_number_in(self))

    def __float__(self: Value, /) -> Value:
        return as_float(_number_in(self))

    def __copy__(self: Value, /) -> Value:
        return buffers.converted(self, as_array(self).dtype)

    def __deepcopy__(self: Value, memo: Value, /) -> Value:
        made = buffers.converted(self, as_array(self).dtype)
        for place in range(made.size if made.dtype == OBJECT else 0):
            made.at[place] = raw(copying.deepcopy(tagged(made.at[place]), memo))
        return made

    def __as_plain__(self: Value, /) -> Value:
        return (
            creation.string_of(as_array(self).dtype),
            views.shape_of(self),
            building.bytes_of(self),
        )

    def copy(self: Value, order: Value = "C") -> Value:
        if order != "C":
            raise GiveUp(UNSUPPORTED, order)
        return buffers.copy(self, as_array(self).dtype)

    def view(self: Value, dtype: Value = None) -> Value:
        return packing.viewed_as(self, creation.code_of(dtype, as_array(self).dtype))

    def fill(self: Value, value: Value, /) -> None:
        if as_array(value).ndim:
            raise GiveUp(UNSUPPORTED, value)
        indexing.assign(self, value)

    def sort(self: Value, axis: int = -1) -> None:
        indexing.assign(self, searching.in_order(self, axis))

    def setflags(self: Value, write: Value = None) -> None:
        if write is not None:
            accessors.set_writeable(self, write)


@methods_of(*_SCALARS)
class ScalarMethods(_Shared):
    def __as_plain__(self: Value, /) -> Value:
        return dtypes.as_python(self)

    def __bool__(self: Value, /) -> bool:
        return dtypes.is_true(dtypes.bits_in(self), dtypes.dtype_in(self))

    def __hash__(self: Value, /) -> Value:
        return ints.signed(hashing.any_hash(dtypes.as_python(self)))

    def __index__(self: Value, /) -> Value:
        if not dtypes.is_integer(dtypes.dtype_in(self)):
            raise GiveUp(UNSUPPORTED, self)
        return dtypes.as_python(self)

    def __int__(self: Value, /) -> Value:
        return _truncated(dtypes.as_python(self))

    def __float__(self: Value, /) -> Value:
        return as_float(dtypes.as_python(self))

    def __round__(self: Value, ndigits: Value = None, /) -> Value:
        if dtypes.dtype_in(self) == BOOL:
            raise GiveUp(UNSUPPORTED, self)
        return round(dtypes.as_python(self)) if ndigits is None else ufuncs.rounded(self, ndigits)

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


@methods_of(np.str_)
class TextMethods:
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = as_built_in
    __radd__ = __rmul__ = __bool__ = __int__ = __float__ = as_built_in

    def __repr__(self: Value, /) -> Value:
        return "np.str_(" + formatting.built_in_repr(plain(self)) + ")"

    def item(self: Value, /) -> Value:
        return plain(self)

    __str__ = tolist = item

    def __copy__(self: Value, memo: Value = None, /) -> Value:
        return self

    __deepcopy__ = __copy__


for _operation in range(layout.MATMUL):
    _name = layout.SPECIALS[_operation]
    setattr(_Shared, _name, _operator(_operation))
    setattr(_Shared, layout.SPECIALS[layout.REFLECTED + _operation], _operator(_operation, True))
    setattr(ArrayMethods, layout.SPECIALS[layout.IN_PLACE + _operation], _in_place(_operation))
for _operation in range(layout.LT, layout.GE + 1):
    setattr(_Shared, layout.SPECIALS[_operation], _operator(_operation))
for _operation in (layout.NEG, layout.POS, layout.INVERT, layout.ABS):
    setattr(_Shared, layout.SPECIALS[_operation], _sign(_operation))
