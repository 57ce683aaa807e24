"""Arithmetic on ints, bools and floats.

An int that may have overflowed is `WIDE`. The operators whose low bits depend on low bits alone
pass that on, and every other use fails if it did overflow. So a masked product costs nothing.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir

from gamesearch.jit.numeric.exact import substitutes
from gamesearch.jit.numeric.exact.code import Code, Scalar, Value, boolean, integer, unsupported
from gamesearch.jit.numeric.exact.forms import (
    BIT,
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    WIDE,
    WORD,
    Form,
    Known,
)

_TYPES: dict[Form, type] = {INT: int, WIDE: int, BOOL: bool, FLOAT: float}
_LOWEST = -(1 << 63)
_WHOLE_IN_A_FLOAT = 1 << 53


def type_of(value: Value) -> type | None:
    """`int`, `bool` or `float`, if it is one of them."""
    if isinstance(value.form, Known):
        kind = type(value.form.value)
        return kind if kind in (int, bool, float) else None
    return _TYPES.get(value.form)


def low_bits(code: Code, value: Value) -> tuple[Scalar, Scalar]:
    """An int's low 64 bits, and whether there may be more to it."""
    if type_of(value) not in (int, bool):
        raise unsupported("an operation for ints", value)
    value = code.at_run_time(value)
    if value.form == WIDE:
        return value.parts[0], value.parts[1]
    return code.builder.zext(value.scalar, WORD), BIT(0)


def whole(code: Code, value: Value) -> Scalar:
    """An int as one word. The code fails if it has overflowed."""
    word, overflowed = low_bits(code, value)
    if value.form not in (INT, BOOL) and not _is_small_constant(value):
        code.fail_if(overflowed)
    return word


def checked(code: Code, value: Value) -> Value:
    """The value, with a `WIDE` int made an `INT`. The code fails if it has overflowed."""
    return integer(whole(code, value)) if value.form == WIDE else value


def rounded(code: Code, value: Value) -> Scalar:
    """A number as the nearest float."""
    if type_of(value) is float:
        return code.at_run_time(value).scalar
    return code.builder.sitofp(whole(code, value), DOUBLE)


def unrounded(code: Code, value: Value) -> Scalar:
    """A number as a float that equals it. Python compares and divides ints without rounding."""
    if type_of(value) is int and not _is_small_constant(value):
        moved = code.builder.add(whole(code, value), WORD(_WHOLE_IN_A_FLOAT))
        code.fail_if(code.builder.icmp_unsigned(">", moved, WORD(2 * _WHOLE_IN_A_FLOAT)))
    return rounded(code, value)


def _is_small_constant(value: Value) -> bool:
    return isinstance(value.form, Known) and abs(value.form.value) <= _WHOLE_IN_A_FLOAT


def real(scalar: Scalar) -> Value:
    return Value(FLOAT, (scalar,))


def size_of(code: Code, number: Scalar) -> Scalar:
    """A float's absolute value."""
    return code.call("llvm.fabs.f64", DOUBLE, number)


def truncated(code: Code, number: Scalar) -> Value:
    code.fail_if(code.builder.fcmp_unordered(">=", size_of(code, number), DOUBLE(2.0**63)))
    return integer(code.builder.fptosi(number, WORD))


def from_c(name: str, code: Code, *arguments: Value) -> Value:
    """The C function that Python calls. Where Python raises, C gives an infinity or a NaN."""
    numbers = [rounded(code, argument) for argument in arguments]
    function = code.declare(name, DOUBLE, numbers)
    # LLVM would swap some calls for others that round differently.
    for attribute in ("nobuiltin", "readnone", "nounwind"):
        function.attributes.add(attribute)
    result = code.builder.call(function, numbers)
    code.fail_if(code.builder.fcmp_unordered("==", size_of(code, result), DOUBLE(math.inf)))
    return real(result)


def _carrying(name: str, code: Code, left: Value, right: Value) -> Value:
    """`+`, `-` or `*`, with a flag that is set if it or either operand overflowed."""
    builder = code.builder
    (first, first_flag), (second, second_flag) = low_bits(code, left), low_bits(code, right)
    if code.functions.is_trusted:
        return integer(getattr(builder, name)(first, second))
    pair = ir.LiteralStructType([WORD, BIT])
    overflowed = code.call(f"llvm.s{name}.with.overflow.i64", pair, first, second)
    flag = builder.or_(builder.extract_value(overflowed, 1), builder.or_(first_flag, second_flag))
    return Value(WIDE, (builder.extract_value(overflowed, 0), flag))


def _bitwise(name: str, code: Code, left: Value, right: Value) -> Value:
    builder = code.builder
    (first, first_flag), (second, second_flag) = low_bits(code, left), low_bits(code, right)
    word = getattr(builder, name)(first, second)
    if type_of(left) is type_of(right) is bool:
        return boolean(builder.trunc(word, BIT))
    if WIDE not in (code.at_run_time(left).form, code.at_run_time(right).form):
        return integer(word)
    flag = builder.or_(first_flag, second_flag)
    for side, its_word, its_flag in ((left, first, first_flag), (right, second, second_flag)):
        mask = side.form.value if isinstance(side.form, Known) and name == "and_" else -1
        if 0 <= mask < 1 << 63:
            return integer(word)
        if 0 <= mask < 1 << 64:
            return Value(WIDE, (word, builder.icmp_signed("<", word, WORD(0))))
        if name != "xor":
            # High bits that are all zeros settle an `&`, and all ones an `|`.
            lets_through = builder.icmp_signed("<" if name == "and_" else ">=", its_word, WORD(0))
            flag = builder.and_(flag, builder.or_(its_flag, lets_through))
    return Value(WIDE, (word, flag))


def _shift_left(code: Code, left: Value, right: Value) -> Value:
    builder = code.builder
    (word, flag), count = low_bits(code, left), whole(code, right)
    code.fail_if(builder.icmp_unsigned(">=", count, WORD(64)))
    shifted = builder.shl(word, count)
    if code.functions.is_trusted:
        return integer(shifted)
    lost = builder.icmp_signed("!=", builder.ashr(shifted, count), word)
    return Value(WIDE, (shifted, builder.or_(flag, lost)))


def _shift_right(code: Code, left: Value, right: Value) -> Value:
    builder, word, count = code.builder, whole(code, left), whole(code, right)
    code.fail_if(builder.icmp_signed("<", count, WORD(0)))
    return integer(builder.ashr(word, code.call("llvm.umin.i64", WORD, count, WORD(63))))


def _divided(code: Code, left: Value, right: Value) -> tuple[Value, Value]:
    builder, top, bottom = code.builder, whole(code, left), whole(code, right)
    equal, less = partial(builder.icmp_signed, "=="), partial(builder.icmp_signed, "<")
    code.fail_if(equal(bottom, WORD(0)))
    code.fail_if(builder.and_(equal(top, WORD(_LOWEST)), equal(bottom, WORD(-1))))
    # The processor rounds towards zero, and Python downwards.
    quotient, rest = builder.sdiv(top, bottom), builder.srem(top, bottom)
    is_over = builder.and_(
        builder.not_(equal(rest, WORD(0))), less(builder.xor(rest, bottom), WORD(0))
    )
    return (
        integer(builder.sub(quotient, builder.zext(is_over, WORD))),
        integer(builder.select(is_over, builder.add(rest, bottom), rest)),
    )


def _true_divide(code: Code, left: Value, right: Value) -> Value:
    convert = rounded if float in (type_of(left), type_of(right)) else unrounded
    top, bottom = convert(code, left), convert(code, right)
    code.fail_if(code.builder.fcmp_ordered("==", bottom, DOUBLE(0)))
    return real(code.builder.fdiv(top, bottom))


def _on_floats(name: str, code: Code, left: Value, right: Value) -> Value:
    return real(getattr(code.builder, name)(rounded(code, left), rounded(code, right)))


_Operation = Callable[[Code, Value, Value], Value]

ON_INTS: dict[Any, _Operation] = {
    operator.add: partial(_carrying, "add"),
    operator.sub: partial(_carrying, "sub"),
    operator.mul: partial(_carrying, "mul"),
    operator.and_: partial(_bitwise, "and_"),
    operator.or_: partial(_bitwise, "or_"),
    operator.xor: partial(_bitwise, "xor"),
    operator.lshift: _shift_left,
    operator.rshift: _shift_right,
    operator.floordiv: lambda code, left, right: _divided(code, left, right)[0],
    operator.mod: lambda code, left, right: _divided(code, left, right)[1],
    operator.truediv: _true_divide,
    operator.pow: lambda code, *both: code.functions.call(code, substitutes.power, both),
}
ON_FLOATS: dict[Any, _Operation] = {
    operator.add: partial(_on_floats, "fadd"),
    operator.sub: partial(_on_floats, "fsub"),
    operator.mul: partial(_on_floats, "fmul"),
    operator.truediv: _true_divide,
    operator.pow: partial(from_c, "pow"),
}


def signed(code: Code, function: Any, value: Value) -> Value:
    """`-value`, `+value` or `~value`."""
    if type_of(value) is float and function is not operator.invert:
        return real(code.builder.fneg(rounded(code, value))) if function is operator.neg else value
    word, flag = low_bits(code, value)
    if function is operator.neg:
        return _carrying("sub", code, integer(WORD(0)), value)
    word = code.builder.not_(word) if function is operator.invert else word
    return integer(word) if value.form in (INT, BOOL) else Value(WIDE, (word, flag))
