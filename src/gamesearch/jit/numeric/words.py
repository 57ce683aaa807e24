"""States, moves and keys in compiled code: giving them their shape, and packing them as words."""

from typing import Any

from numba.core import types

from gamesearch._portable.shape import Fields, Number, Shape
from gamesearch.jit.numeric.calls import (
    DOUBLE,
    WORD,
    Call,
    Out,
    Type,
    Value,
    is_number,
    tuple_type,
)

_NUMBERS = {"int": types.int64, "float": types.float64, "bool": types.boolean}


def type_of(shape: Shape) -> Type:
    if isinstance(shape, Number):
        return _NUMBERS[shape.kind]
    assert isinstance(shape, Fields)
    return tuple_type(map(type_of, shape.items), shape.kind)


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
    assert isinstance(shape, Fields)
    if isinstance(given, types.BaseTuple) and len(given) == len(shape.items):
        parts = [part for part in map(conforming, given, shape.items) if part]

        def emit(out: Out, value: Value) -> Value:
            items = zip(parts, out.items(given, value), strict=True)
            return out.tuple(wanted, [part.emit(out, item) for part, item in items])

        return Call(wanted, emit) if len(parts) == len(given) else None
    return None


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


def load(out: Out, shape: Shape, words: Value) -> Value:
    builder = out.builder
    if isinstance(shape, Number):
        word = builder.load(words)
        if shape.kind == "bool":
            return builder.icmp_signed("!=", word, WORD(0))
        return builder.bitcast(word, DOUBLE) if shape.kind == "float" else word
    assert isinstance(shape, Fields)
    items = []
    for item in shape.items:
        items.append(load(out, item, words))
        words = out.at(words, item.width)
    return out.tuple(type_of(shape), items)


def storing(given: Type, shape: Shape) -> Any:
    """A function `(out, value, words)` that stores a `given`, or `None` if it cannot be."""
    conform = conforming(given, shape)
    if conform is None:
        return None

    def emit(out: Out, value: Value, words: Value) -> None:
        store(out, shape, conform.emit(out, value), words)

    return emit
