"""States, moves and keys in compiled code: giving them their shape, and packing them as words."""

from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.cpython.listobj import ListInstance
from numba.np import arrayobj, numpy_support

from gamesearch._portable.shape import Block, Fields, Number, Shape
from gamesearch.errors import GameError
from gamesearch.jit.numeric.calls import (
    BYTES,
    DOUBLE,
    WORD,
    Call,
    Out,
    Type,
    Value,
    is_number,
    tuple_type,
)
from gamesearch.jit.numeric.sequences import Sequence

_NUMBERS = {"int": types.int64, "float": types.float64, "bool": types.boolean}
_SHAPE_CHANGED = "A state, move or key changed its size. Compiled games need one size throughout."


def type_of(shape: Shape) -> Type:
    if isinstance(shape, Number):
        return _NUMBERS[shape.kind]
    if isinstance(shape, Fields):
        return tuple_type(map(type_of, shape.items), shape.kind)
    return types.Array(numpy_support.from_dtype(np.dtype(shape.dtype)), len(shape.dimensions), "C")


def conforming(given: Type, shape: Shape) -> Call | None:
    """Turning a `given` into the shape's own type, or `None` if it cannot have that shape."""
    wanted = type_of(shape)
    if isinstance(given, types.Optional):
        inner = conforming(given.type, shape)
        if inner is None:
            return None
        return Call(wanted, lambda out, it: inner.emit(out, out.cast(it, given, given.type)))
    if isinstance(shape, Number):
        if not is_number(given) or (isinstance(given, types.Float) and shape.kind != "float"):
            return None
        return Call(wanted, lambda out, number: out.cast(number, given, wanted))
    if isinstance(shape, Block):
        return _conforming_array(given, shape)
    if isinstance(given, types.BaseTuple) and len(given) == len(shape.items):
        parts = [part for part in map(conforming, given, shape.items) if part]

        def emit(out: Out, value: Value) -> Value:
            items = zip(parts, out.items(given, value), strict=True)
            return out.tuple(wanted, [part.emit(out, item) for part, item in items])

        return Call(wanted, emit) if len(parts) == len(given) else None
    return _conforming_list(given, shape)


def _conforming_list(given: Type, shape: Fields) -> Call | None:
    """`tuple(items)` is a list until here, where its length is known."""
    if not isinstance(given, types.List | Sequence):
        return None
    item = given.iterator_type.yield_type
    parts = [part for each in shape.items if (part := conforming(item, each))]

    def emit(out: Out, value: Value) -> Value:
        if isinstance(given, Sequence):
            length = out.builder.extract_value(value, 1)
        else:
            instance = ListInstance(out.context, out.builder, given, value)
            length = instance.size
        out.raise_if(
            out.builder.icmp_signed("!=", length, WORD(len(parts))), GameError, _SHAPE_CHANGED
        )
        items = [
            given.load(out, value, index)
            if isinstance(given, Sequence)
            else instance.getitem(index)
            for index in map(WORD, range(len(parts)))
        ]
        converted = [part.emit(out, each) for part, each in zip(parts, items, strict=True)]
        return out.tuple(type_of(shape), converted)

    return Call(type_of(shape), emit) if len(parts) == len(shape.items) else None


def _conforming_array(given: Type, shape: Block) -> Call | None:
    wanted = type_of(shape)
    if not isinstance(given, types.Buffer) or (given.dtype, given.ndim) != (
        wanted.dtype,
        wanted.ndim,
    ):
        return None

    def emit(out: Out, value: Value) -> Value:
        array = out.context.make_array(given)(out.context, out.builder, value)
        # numba's `bytes` has a size, but no shape.
        lengths = (
            [array.nitems] if given.ndim == 1 else cgutils.unpack_tuple(out.builder, array.shape)
        )
        for found, length in zip(lengths, shape.dimensions, strict=True):
            out.raise_if(
                out.builder.icmp_signed("!=", found, WORD(length)), GameError, _SHAPE_CHANGED
            )
        if given.layout == "C":
            return out.retain(given, value)
        signature = wanted(given)
        return out.context.compile_internal(out.builder, lambda it: it.copy(), signature, [value])

    return Call(wanted, emit)


def store(out: Out, shape: Shape, value: Value, words: Value) -> None:
    """Write a value of the shape's own type at the pointer `words`."""
    builder = out.builder
    if isinstance(shape, Number):
        if shape.kind == "float":
            value = builder.bitcast(value, WORD)
        builder.store(builder.zext(value, WORD) if shape.kind == "bool" else value, words)
    elif isinstance(shape, Fields):
        for index, item in enumerate(shape.items):
            store(out, item, builder.extract_value(value, index), words)
            words = out.at(words, item.width)
    else:
        builder.store(WORD(0), out.at(words, shape.width - 1))
        array = out.context.make_array(type_of(shape))(out.context, builder, value)
        _copy(out, words, array.data, shape.size)


def load(out: Out, shape: Shape, words: Value) -> Value:
    builder = out.builder
    if isinstance(shape, Number):
        word = builder.load(words)
        if shape.kind == "bool":
            return builder.icmp_signed("!=", word, WORD(0))
        return builder.bitcast(word, DOUBLE) if shape.kind == "float" else word
    if isinstance(shape, Fields):
        items = []
        for item in shape.items:
            items.append(load(out, item, words))
            words = out.at(words, item.width)
        return out.tuple(type_of(shape), items)
    array = out.context.make_array(type_of(shape))(out.context, builder)
    memory = out.context.nrt.meminfo_alloc(builder, WORD(shape.size))
    data = builder.bitcast(out.context.nrt.meminfo_data(builder, memory), array.data.type)
    model = np.empty(shape.dimensions, shape.dtype)
    lengths, strides = ([WORD(number) for number in each] for each in (model.shape, model.strides))
    arrayobj.populate_array(array, data, lengths, strides, WORD(model.itemsize), memory)
    _copy(out, data, words, shape.size)
    return array._getvalue()


def storing(given: Type, shape: Shape) -> Any:
    """A function `(out, value, words)` that stores a `given`, or `None` if it cannot be."""
    conform = conforming(given, shape)
    if conform is None:
        return None

    def emit(out: Out, value: Value, words: Value) -> None:
        value = conform.emit(out, value)
        store(out, shape, value, words)
        out.release(conform.result, value)

    return emit


def _copy(out: Out, target: Value, source: Value, size: int) -> None:
    pointers = (out.builder.bitcast(pointer, BYTES) for pointer in (target, source))
    cgutils.raw_memcpy(out.builder, *pointers, WORD(size), 1)
