"""Ints, floats and the built-in functions of them."""

import math
import operator
import sys

from gamesearch.jit.objects.library import makes_text
from gamesearch.jit.objects.runtime import arithmetic, calls, formatting, ints, memory, text
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    FLOAT,
    OPAQUE,
    SCALAR,
    SCALAR_CLASSES,
    TO_INT,
    Array,
    Object,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    c_math,
    inline,
    machine,
    methods_of,
    raw,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_float,
    both_small,
    float_in,
    is_a,
    is_bool,
    is_exactly,
    is_int,
    is_small,
    is_text,
    plain,
    small,
    special,
    whole_number,
)

_INTS, _FLOATS, _OTHERS = range(3)
_COMPENSATES = sys.version_info >= (3, 12)
_COMPENSATES_INTS = _COMPENSATES_COMPLEX = sys.version_info >= (3, 14)


@stands_for(int)
@inline
def int_of(value: Value = 0, /, base: Value = MISSING) -> Value:
    return value if is_small(value) and base is MISSING else _int_of(value, base)


def _int_of(value: Value, base: Value) -> Value:
    if text.is_character(value) and base is MISSING and 48 <= raw(value) >> 8 <= 57:
        return (raw(value) >> 8) - 48
    if special(value, TO_INT) is not MISSING and base is MISSING:
        return whole_number(calls.call(special(value, TO_INT), (value,), MISSING))
    number = plain(value)
    if is_text(number) or base is not MISSING:
        return formatting.parse_int(number, 10 if base is MISSING else base)
    return ints.truncate(float_in(number)) if is_a(number, FLOAT) else whole_number(value)


@stands_for(float)
def float_of(value: Value = 0, /) -> Value:
    if is_text(value):
        if value == "inf" or value == "-inf":
            return math.inf if value == "inf" else -math.inf
        if value == "nan":
            return c_math("copysign", math.nan, 1.0)
        if not value.isdigit():
            raise GiveUp("it reads a float from a string")
        value = int(value)
    return value if is_exactly(value, FLOAT) else as_float(value)


stands_for(operator.index)(whole_number)


@stands_for(round)
def rounded(number: Value, ndigits: Value = None) -> Value:
    if is_a(number, SCALAR) or not (is_int(plain(number)) or is_a(number, FLOAT)):
        return number.__round__() if ndigits is None else number.__round__(ndigits)
    if not is_a(number, FLOAT):
        if ndigits is None or whole_number(ndigits) >= 0:
            return plain(number)
        unit = 10 ** -whole_number(ndigits)
        count, rest = divmod(plain(number), unit)
        return unit * (count + (2 * rest + (count & 1) > unit))
    if ndigits is None:
        return ints.truncate(machine("rint", float_in(number)))
    return formatting.rounded(float_in(number), ndigits)


@stands_for(divmod)
@inline
def quotient_and_rest(first: Value, second: Value, /) -> Value:
    if not (is_small(first) and is_small(second)):
        require_number(first)
        require_number(second)
    return first // second, first % second


def require_number(value: Value) -> None:
    array: Array = value
    if is_a(value, ARRAY) and array.dtype >= SCALAR_CLASSES:
        raise GiveUp(UNSUPPORTED, value)
    if not (
        is_int(plain(value)) or is_a(value, FLOAT) or is_a(value, SCALAR) or is_a(value, ARRAY)
    ):
        raise GiveUp(UNSUPPORTED, value)


@stands_for(pow)
def power(base: Value, exp: Value, mod: Value = None) -> Value:
    if mod is None:
        return base**exp
    if not (is_int(base) and is_int(exp) and is_int(mod)) or exp < 0 or mod == 0:
        raise GiveUp(UNSUPPORTED, exp)
    result = 1 % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


@stands_for(sum)
def total_of(iterable: Value, /, start: Value = 0) -> Value:
    running = start_sum(start)
    for item in iterable:
        running = add_to_sum(running, item)
    return end_sum(running)


class _Sum(Object):
    """Neumaier's sum, for as long as Python uses it: over one run of floats after one of ints.

    A running sum is one of these unless it is a small int, or Python does not compensate at all.
    """

    total: Value
    error: float
    stage: int


@inline
def start_sum(start: Value = 0) -> Value:
    return start if is_small(start) else _start_sum(start)


def _start_sum(start: Value) -> Value:
    if is_text(plain(start)) or is_a(start, BYTES) or isinstance(start, bytearray):
        raise GiveUp(UNSUPPORTED, start)
    if not _COMPENSATES:
        return start
    made: _Sum = memory.new(OPAQUE, _Sum.WORDS)
    made.total, made.error = start, 0.0
    made.stage = _FLOATS if is_exactly(start, FLOAT) else _INTS if _is_word(start) else _OTHERS
    return made


@inline
def add_to_sum(running: Value, item: Value) -> Value:
    if is_bool(item) and is_small(running):
        item = plain(item)
    if not _COMPENSATES:
        return running + item
    if both_small(running, item) and is_small(total := running + item):
        return total
    return _add_to_sum(_start_sum(running) if is_small(running) else running, item)


def _add_to_sum(running: _Sum, item: Value) -> Value:
    is_float = is_exactly(item, FLOAT)
    if running.stage == _FLOATS and (is_float or (_COMPENSATES_INTS and is_int(plain(item)))):
        before, number = float_in(running.total), as_float(item)
        after = before + number
        is_larger = machine("abs", before) >= machine("abs", number)
        running.error += before - after + number if is_larger else number - after + before
        running.total = after
        return running
    if running.stage == _FLOATS and not _is_word(plain(item)):
        running.total, running.stage = _corrected(running.total, running.error), _OTHERS
    total = running.total + item
    if _COMPENSATES_COMPLEX and isinstance(running.total, complex):
        if total - running.total != item or total - item != running.total:
            raise GiveUp("it takes a sum of complex numbers that has to be rounded")
    running.total = total
    if running.stage == _INTS and not (_is_word(total) and (_is_word(item) or is_bool(item))):
        running.stage = _FLOATS if is_exactly(total, FLOAT) else _OTHERS
    return running


@inline
def end_sum(running: _Sum) -> Value:
    if not _COMPENSATES or is_small(running):
        return running
    return _corrected(running.total, running.error) if running.stage == _FLOATS else running.total


@inline
def _is_word(number: Value) -> bool:
    return is_int(number) and ints.limb_count(number) == 1


@inline
def _corrected(total: Value, error: float) -> Value:
    return float_in(total) + error if error != 0 and arithmetic.is_finite(error) else total


def _in_base(number: Value, prefix: Value, base: int) -> Value:
    number = whole_number(number)
    return ("-" + prefix if number < 0 else prefix) + formatting.digits(number, base)


@stands_for(bin)
def binary(number: Value, /) -> Value:
    return _in_base(number, "0b", 2)


@inline
def ones_in_binary(number: Value) -> Value:
    """`bin(number).count("1")`."""
    if is_small(number):
        return machine("ones", max(small(number), -small(number)))
    return IntMethods.bit_count(whole_number(number))


@stands_for(oct)
def octal(number: Value, /) -> Value:
    return _in_base(number, "0o", 8)


@stands_for(hex)
def hexadecimal(number: Value, /) -> Value:
    return _in_base(number, "0x", 16)


@stands_for(format)
@makes_text
def formatted(value: Value, spec: Value = "", /) -> Value:
    return formatting.format_of(value, text.finished(text.argument(spec)))


@stands_for(repr)
@makes_text
def repr_of(value: Value, /) -> Value:
    return formatting.repr_of(value)


@methods_of(int)
class IntMethods:
    bit_length = ints.bit_length
    bit_count = ints.bit_count
    numerator = property(lambda self: self)
    denominator = property(lambda self: 1)

    if sys.version_info >= (3, 12):

        def is_integer(self: Value, /) -> bool:
            return True

    def to_bytes(self: Value, length: int = 1, byteorder: Value = "big") -> Value:
        if self < 0 or self >> 8 * length or byteorder not in ("big", "little"):
            raise GiveUp(UNSUPPORTED, self)
        row = [self >> 8 * place & 255 for place in range(length)]
        return text.bytes_of(row[::-1] if byteorder == "big" else row)

    @staticmethod
    def from_bytes(bytes: Value, byteorder: Value = "big") -> Value:
        if byteorder not in ("big", "little") or is_text(plain(bytes)):
            raise GiveUp(UNSUPPORTED, byteorder)
        number: Value = 0
        for byte in text.bytes_of(bytes)[:: 1 if byteorder == "big" else -1]:  # type: ignore[index]
            number = number << 8 | byte
        return number


@methods_of(float)
class FloatMethods:
    def is_integer(self: Value) -> bool:
        return arithmetic.is_finite(self) and machine("floor", self) == float_in(self)


def _int_operator(operate: Value) -> Value:
    def method(self: Value, other: Value, /) -> Value:
        if not is_int(plain(other)):
            raise GiveUp(UNSUPPORTED, other)
        return operate(self, plain(other))

    return method


for _name in ("add", "sub", "mul", "floordiv", "mod", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(IntMethods, f"__{_name}__", _int_operator(getattr(operator, _name)))
