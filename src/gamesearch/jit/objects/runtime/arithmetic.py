"""The arithmetic and bitwise operators. Each does small ints inline, and calls out for the rest."""

import math
import operator

from gamesearch.jit.objects.runtime import (
    general_arithmetic,
    ints,
    quick_arithmetic,
)
from gamesearch.jit.objects.runtime.layout import (
    ABS,
    ADD,
    AND,
    DIVIDE,
    FLOOR_DIVIDE,
    INVERT,
    LEFT,
    MATMUL,
    MOD,
    MUL,
    NEG,
    OR,
    POS,
    POW,
    RIGHT,
    SUB,
    XOR,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    c_math,
    inline,
    machine,
    raw,
    stands_for,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    both_small,
    is_small,
    small,
)

_EXACT_IN_FLOAT = 1 << 53


@inline
def _slowly(operation: int, first: Value, second: Value, in_place: bool) -> Value:
    if operation == ADD:
        return quick_arithmetic.add(first, second, in_place)
    if operation == SUB:
        return quick_arithmetic.subtract(first, second, in_place)
    if operation == MUL:
        return quick_arithmetic.multiply(first, second, in_place)
    if operation == LEFT:
        return quick_arithmetic.shift_left(first, second, in_place)
    if AND <= operation <= XOR:
        return quick_arithmetic.bitwise(operation, first, second, in_place)
    return general(operation, first, second, in_place)


@inline
def general(operation: int, first: Value, second: Value, in_place: bool) -> Value:
    return (
        general_arithmetic.in_place_binary(operation, first, second)
        if in_place
        else general_arithmetic.binary(operation, first, second)
    )


@inline
def add(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and not machine("add_overflows", raw(first), raw(second) - 1):
        return tagged(raw(first) + (raw(second) - 1) | 1)
    return _slowly(ADD, first, second, in_place)


@inline
def subtract(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and not machine("sub_overflows", raw(first), raw(second) - 1):
        return tagged(raw(first) - (raw(second) - 1) | 1)
    return _slowly(SUB, first, second, in_place)


@inline
def multiply(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and not machine("mul_overflows", small(first), raw(second) - 1):
        return tagged(small(first) * (raw(second) - 1) | 1)
    return _slowly(MUL, first, second, in_place)


@inline
def _are_half_words(first: Value, second: Value) -> bool:
    """Such small ints are not negative, and the machine divides them in fewer steps."""
    is_half_word = machine("likely", machine("below", raw(first), 1 << 32))
    return is_half_word and machine("likely", machine("below", raw(second), 1 << 32))


@inline
def floor_divide(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and small(second) > 0:
        if _are_half_words(first, second):
            return machine("divide_unsigned", small(first), small(second))
        return small(first) // small(second)
    return _slowly(FLOOR_DIVIDE, first, second, in_place)


@inline
def modulo(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and small(second) > 0:
        if _are_half_words(first, second):
            return machine("rest_unsigned", small(first), small(second))
        return small(first) % small(second)
    return _slowly(MOD, first, second, in_place)


@inline
def shift_left(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and machine("below", small(second), 63):
        shifted = raw(first) - 1 << small(second)
        if shifted >> small(second) == raw(first) - 1:
            return tagged(shifted | 1)
    return _slowly(LEFT, first, second, in_place)


@inline
def shift_right(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second) and small(second) >= 0:
        return tagged(raw(first) >> min(small(second), 63) | 1)
    return _slowly(RIGHT, first, second, in_place)


@inline
def bit_and(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second):
        return tagged(raw(first) & raw(second) | 1)
    return _slowly(AND, first, second, in_place)


@inline
def bit_or(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second):
        return tagged(raw(first) | raw(second) | 1)
    return _slowly(OR, first, second, in_place)


@inline
def bit_xor(first: Value, second: Value, in_place: bool = False) -> Value:
    if both_small(first, second):
        return tagged(raw(first) ^ raw(second) | 1)
    return _slowly(XOR, first, second, in_place)


@inline
def divide(first: Value, second: Value, in_place: bool = False) -> Value:
    return _slowly(DIVIDE, first, second, in_place)


@inline
def power(first: Value, second: Value, in_place: bool = False) -> Value:
    if raw(second) == 5 and is_small(first):  # A square.
        return multiply(first, first)
    return _slowly(POW, first, second, in_place)


@inline
def matrix_multiply(first: Value, second: Value, in_place: bool = False) -> Value:
    return _slowly(MATMUL, first, second, in_place)


@stands_for(operator.neg)
@inline
def negate(value: Value) -> Value:
    return subtract(0, value) if is_small(value) else general_arithmetic.unary(NEG, value)


@stands_for(operator.invert)
@inline
def invert(value: Value) -> Value:
    return tagged(~raw(value) | 1) if is_small(value) else general_arithmetic.unary(INVERT, value)


@stands_for(operator.pos)
@inline
def positive(value: Value) -> Value:
    return value if is_small(value) else general_arithmetic.unary(POS, value)


@stands_for(abs, operator.abs)
@inline
def absolute(value: Value, /) -> Value:
    return (
        ints.signed(max(small(value), -small(value)))
        if is_small(value)
        else general_arithmetic.unary(ABS, value)
    )


@inline
def fits_float(number: Value) -> bool:
    return is_small(number) and -_EXACT_IN_FLOAT <= small(number) <= _EXACT_IN_FLOAT


@inline
def is_finite(number: float) -> bool:
    return machine("abs", number) < math.inf


@inline
def of_floats(operation: int, first: float, second: float) -> float:
    if operation == ADD:
        return first + second
    if operation == SUB:
        return first - second
    if operation == MUL:
        return first * second
    return _float_division(operation, first, second)


def _float_division(operation: int, first: float, second: float) -> float:
    if operation == POW:
        result = c_math("pow", first, second)
        if is_finite(first) and is_finite(second) and not is_finite(result):
            raise GiveUp("a power is infinite or complex")
        return result
    if operation > POW:
        raise GiveUp("it uses a bitwise operator on a float")
    if second == 0:
        raise ZeroDivisionError
    if operation == DIVIDE:
        return first / second
    rest = c_math("fmod", first, second)
    quotient = (first - rest) / second
    if rest == 0:
        rest = c_math("copysign", 0.0, second)
    elif (second < 0) != (rest < 0):
        rest, quotient = rest + second, quotient - 1
    if operation == MOD:
        return rest
    if quotient == 0:
        return c_math("copysign", 0.0, first / second)
    floor: float = machine("floor", quotient)
    return floor + 1 if quotient - floor > 0.5 else floor
