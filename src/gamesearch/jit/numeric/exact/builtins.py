"""The built-in functions that users' code may call, with those of `math` and `bits`."""

import math
import operator
import typing
from collections.abc import Callable
from functools import partial
from typing import Any

from gamesearch import bits
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import numbers, operators, sequences, substitutes
from gamesearch.jit.numeric.exact.code import (
    Code,
    Value,
    boolean,
    for_each_type,
    integer,
    known,
    make_tuple,
)
from gamesearch.jit.numeric.exact.forms import BIT, DOUBLE, WIDE, WORD, Known
from gamesearch.jit.numeric.exact.numbers import low_bits, real, rounded, type_of, whole


def _absolute(code: Code, value: Value) -> Value:
    if type_of(value) is float:
        return real(numbers.size_of(code, rounded(code, value)))
    size = code.call("llvm.abs.i64", WORD, whole(code, value), BIT(0))
    return Value(WIDE, (size, code.builder.icmp_signed("<", size, WORD(0))))


def _to_int(rounding: str, code: Code, value: Value) -> Value:
    if type_of(value) is float:
        return numbers.truncated(code, code.call(rounding, DOUBLE, rounded(code, value)))
    return numbers.signed(code, operator.pos, value)


def _square_root(code: Code, value: Value) -> Value:
    number = rounded(code, value)
    code.fail_if(code.builder.fcmp_unordered("<", number, DOUBLE(0)))
    return real(code.call("llvm.sqrt.f64", DOUBLE, number))


def _against_infinity(symbol: str, code: Code, value: Value) -> Value:
    size = numbers.size_of(code, rounded(code, value))
    return boolean(code.builder.fcmp_ordered(symbol, size, DOUBLE(math.inf)))


def _extreme(comparison: Any, code: Code, *values: Value) -> Value:
    best, *others = sequences.items_of(code, values[0]) if len(values) == 1 else values
    best = numbers.checked(code, best)
    for other in others:
        other = numbers.checked(code, other)
        is_better = operators.binary(code, comparison, other, best)
        best = code.select(operators.bit_of(code, is_better), other, best)
    return best


def _shifted(name: str, code: Code, board: Value, count: Value) -> Value:
    builder, places = code.builder, whole(code, count)
    shifted = getattr(builder, name)(low_bits(code, board)[0], places)
    return integer(builder.select(builder.icmp_unsigned("<", places, WORD(64)), shifted, WORD(0)))


def _lowest_bit(code: Code, board: Value) -> Value:
    builder, word = code.builder, low_bits(code, board)[0]
    is_empty = builder.icmp_signed("==", word, WORD(0))
    return integer(builder.select(is_empty, WORD(-1), builder.cttz(word, BIT(1))))


def _highest_bit(code: Code, board: Value) -> Value:
    return integer(code.builder.sub(WORD(63), code.builder.ctlz(low_bits(code, board)[0], BIT(0))))


def _looping(substitute: Any, code: Code, items: Value, *more: Value) -> Value:
    """Call a substitute whose first argument is an iterator over `items`."""
    return code.functions.call(code, substitute, (sequences.start(code, items), *more))


def _enumerate(code: Code, items: Value, first: Value | None = None) -> Value:
    return _looping(substitutes.numbered, code, items, integer(whole(code, first or known(0))))


@for_each_type
def _count(code: Code, items: Value, wanted: Value) -> Value:
    return _looping(substitutes.count, code, make_tuple(sequences.items_of(code, items)), wanted)


def _reversed(code: Code, items: Value) -> Value:
    return code.functions.call(code, substitutes.backwards, (items, sequences.length(code, items)))


def _slice(code: Code, *values: Value) -> Value:
    """A slice of constant ints has been folded before this, and any other is refused."""
    if not all(isinstance(value.form, Known) for value in values):
        raise Unsuitable("it takes a slice whose ends vary")
    raise Unsuitable("it takes a slice whose ends are not ints")


def _substitute(function: Any) -> Callable[..., Value]:
    return lambda code, *values: code.functions.call(code, function, values)


# Python itself runs these at compile time if all their arguments are constants.
_FOLDABLE: dict[Any, Callable[..., Value]] = {
    abs: _absolute,
    divmod: _substitute(substitutes.quotient_and_rest),
    float: lambda code, value: real(rounded(code, value)),
    int: partial(_to_int, "llvm.trunc.f64"),
    max: partial(_extreme, operator.gt),
    min: partial(_extreme, operator.lt),
    range: sequences.make_range,
    round: partial(_to_int, "llvm.rint.f64"),
    slice: _slice,
    int.bit_count: _substitute(substitutes.bit_count),
    int.bit_length: _substitute(substitutes.bit_length),
    operator.index: lambda code, value: integer(whole(code, value)),
    math.ceil: partial(_to_int, "llvm.ceil.f64"),
    math.floor: partial(_to_int, "llvm.floor.f64"),
    math.trunc: partial(_to_int, "llvm.trunc.f64"),
    math.fabs: lambda code, value: real(numbers.size_of(code, rounded(code, value))),
    math.isfinite: partial(_against_infinity, "<"),
    math.isinf: partial(_against_infinity, "=="),
    math.isnan: partial(_against_infinity, "uno"),
    math.sqrt: _square_root,
    math.pow: lambda code, base, exponent: numbers.from_c("pow", code, base, exponent),
    **{
        getattr(math, name): lambda code, value, *, name=name: numbers.from_c(name, code, value)
        for name in ("exp", "log", "log2", "log10", "sin", "cos", "atan", "tanh")
    },
    bits.wrap: lambda code, number: integer(low_bits(code, number)[0]),
    bits.popcount: lambda code, board: integer(code.builder.ctpop(low_bits(code, board)[0])),
    bits.lowest_bit: _lowest_bit,
    bits.highest_bit: _highest_bit,
    bits.shift_left: partial(_shifted, "shl"),
    bits.shift_right: partial(_shifted, "lshr"),
}
_OTHERS: dict[Any, Callable[..., Value]] = {
    all: partial(_looping, substitutes.all_of),
    any: partial(_looping, substitutes.any_of),
    bool: operators.truth,
    enumerate: _enumerate,
    len: sequences.length,
    pow: lambda code, base, exponent: operators.binary(code, operator.pow, base, exponent),
    reversed: _reversed,
    sum: partial(_looping, substitutes.sum_of),
    tuple: lambda code, items: make_tuple(sequences.items_of(code, items)),
    tuple.count: _count,
    typing.cast: lambda code, kind, value: value,
    bits.replace: lambda code, items, index, new: sequences.replaced(code, items, index, (new,)),
    substitutes.same_item: operators.same_item,
}
_BY_IDENTITY = {id(function): emit for function, emit in (_FOLDABLE | _OTHERS).items()}


def is_built_in(function: object) -> bool:
    return id(function) in _BY_IDENTITY


def call(code: Code, function: Any, arguments: list[Value]) -> Value:
    emit = _BY_IDENTITY[id(function)]
    if function in _FOLDABLE:
        if constant := operators.folded(function, *arguments):
            return constant
        # Many options for each of many arguments would make a great deal of code.
        if function not in (min, max) or len(arguments) == 1:
            emit = for_each_type(emit)
    return emit(code, *arguments)
