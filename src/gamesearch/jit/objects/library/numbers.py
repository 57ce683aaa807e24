"""Ints, floats, `math` and `gamesearch.bits`."""

import math
import operator
import sys

from gamesearch import bits
from gamesearch.jit.objects.library import makes_text
from gamesearch.jit.objects.runtime import arithmetic, calls, formatting, ints, memory, text
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    DIVIDE,
    FLOAT,
    OPAQUE,
    POW,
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
    special,
    whole_number,
)

_INTS, _FLOATS, _OTHERS = range(3)
_COMPENSATES = sys.version_info >= (3, 12)
_COMPENSATES_INTS = sys.version_info >= (3, 14)


@stands_for(int)
@inline
def int_of(value: Value = 0, /, base: Value = MISSING) -> Value:
    return value if is_small(value) and base is MISSING else _int_of(value, base)


def _int_of(value: Value, base: Value) -> Value:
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
        _require_number(first)
        _require_number(second)
    return first // second, first % second


def _require_number(value: Value) -> None:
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
    total = running.total = running.total + item
    if running.stage == _INTS and not (_is_word(total) and (_is_word(item) or is_bool(item))):
        running.stage = _FLOATS if is_exactly(total, FLOAT) else _OTHERS
    return running


@inline
def end_sum(running: _Sum) -> Value:
    if not _COMPENSATES or is_small(running):
        return running
    return _corrected(running.total, running.error) if running.stage == _FLOATS else running.total


@stands_for(math.fsum)
def exact_total(seq: Value, /) -> float:
    """The sum in units of the smallest power of two that is needed."""
    total: Value = 0
    places = 0
    for item in seq:
        number = as_float(item)
        if not (number == 0 or 1e-100 < machine("abs", number) < 1e100):
            raise GiveUp("it takes the `fsum` of very large or very small numbers")
        while machine("floor", number * c_math("exp2", places)) != number * c_math("exp2", places):
            total, places = total << 8, places + 8
        total += ints.truncate(number * c_math("exp2", places))
    return ints.to_float(total) * c_math("exp2", -places)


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


def _checked(result: float) -> float:
    """Python raises an error for most results that are not finite."""
    if not arithmetic.is_finite(result):
        raise GiveUp("a function of `math` meets an infinity or a NaN")
    return result


@stands_for(math.sqrt)
def root(x: float, /) -> float:
    if x < 0:
        raise ValueError
    return machine("sqrt", x)


def _from_c(name: str) -> Value:
    def function(x: float, /) -> float:
        return _checked(c_math(name, x))

    return function


for _name in (
    *("exp", "expm1", "log2", "log10", "log1p", "erf", "sin", "cos", "tan"),
    *("sinh", "cosh", "tanh", "atan", "asin", "acos"),
):
    stands_for(getattr(math, _name))(_from_c(_name))


@stands_for(math.degrees)
def in_degrees(x: float, /) -> float:
    return x * (180 / math.pi)


@stands_for(math.radians)
def in_radians(x: float, /) -> float:
    return x * (math.pi / 180)


@stands_for(math.fmod)
def remainder(x: float, y: float, /) -> float:
    return _checked(c_math("fmod", x, y))


@stands_for(math.log)
def logarithm(x: Value, base: Value = MISSING, /) -> float:
    result = _checked(c_math("log", x))
    return result if base is MISSING else arithmetic.of_floats(DIVIDE, result, logarithm(base))


@stands_for(math.pow)
def float_power(x: float, y: float, /) -> float:
    return arithmetic.of_floats(POW, x, y)


@stands_for(math.atan2)
def angle(y: float, x: float, /) -> float:
    return _checked(c_math("atan2", y, x))


@stands_for(math.copysign)
def with_sign(x: float, y: float, /) -> float:
    return c_math("copysign", x, y)


@stands_for(math.fabs)
def size_of(x: float, /) -> float:
    return machine("abs", x)


@stands_for(math.isinf)
def is_infinite(x: float, /) -> bool:
    return machine("abs", x) == math.inf


@stands_for(math.isnan)
def is_nan(x: float, /) -> bool:
    return x != x


stands_for(math.isfinite)(arithmetic.is_finite)


@stands_for(math.isclose)
def is_close(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    gap: float = machine("abs", b - a)
    is_near = (
        gap <= machine("abs", rel_tol * b) or gap <= machine("abs", rel_tol * a) or gap <= abs_tol
    )
    return a == b or (arithmetic.is_finite(a) and arithmetic.is_finite(b) and is_near)


def _whole(number: Value, rounded: float) -> Value:
    _require_number(number)
    return plain(number) if is_int(plain(number)) else ints.truncate(rounded)


@stands_for(math.floor)
def floor(x: Value, /) -> Value:
    return _whole(x, machine("floor", x))


@stands_for(math.ceil)
def ceiling(x: Value, /) -> Value:
    return _whole(x, machine("ceil", x))


@stands_for(math.trunc)
def truncated(x: Value, /) -> Value:
    if is_a(x, SCALAR):
        raise GiveUp(UNSUPPORTED, x)
    return _whole(x, x)


def _lost_in_square(number: float) -> float:
    """What rounding takes from `number * number`, by Dekker's split."""
    scaled = number * 134217729.0
    high = scaled - (scaled - number)
    low = number - high
    return high * high - number * number + 2.0 * high * low + low * low


@stands_for(math.hypot)
def length(*parts: Value) -> float:
    """Python's is correctly rounded, unless it lies all but halfway between two floats."""
    total: float = 0.0
    lost: float = 0.0
    for part in parts:
        number: float = as_float(part)
        if number != 0.0 and not 1e-100 < machine("abs", number) < 1e100:
            raise GiveUp("it takes the `hypot` or `dist` of a number that is huge or tiny")
        square = number * number
        larger: float = total if total > square else square
        smaller: float = square if total > square else total
        total = larger + smaller
        lost += larger - total + smaller + _lost_in_square(number)
    if total == 0.0:
        return total
    root: float = machine("sqrt", total)
    correction = (total - root * root - _lost_in_square(root) + lost) / (2.0 * root)
    if root + 0.999999 * correction != root + 1.000001 * correction:
        raise GiveUp("it takes a `hypot` or `dist` that is too close to round")
    return root + correction


@stands_for(math.dist)
def distance(p: Value, q: Value, /) -> Value:
    return length(*[as_float(a) - as_float(b) for a, b in zip(p, q, strict=True)])


@stands_for(math.gcd)
def common_divisor(*numbers: Value) -> Value:
    result: Value = 0
    for number in numbers:
        other = abs(whole_number(number))
        while other:
            result, other = other, result % other
    return result


@stands_for(math.lcm)
def common_multiple(*numbers: Value) -> Value:
    result: Value = 1
    for number in [abs(whole_number(each)) for each in numbers]:
        result = result * number // common_divisor(result, number) if number and result else 0
    return result


@stands_for(math.isqrt)
def whole_root(n: Value, /) -> Value:
    n = whole_number(n)
    if n < 0:
        raise ValueError
    guess = n
    while n and (better := (guess + n // guess) >> 1) < guess:
        guess = better
    return guess


@stands_for(math.perm)
def arrangements(n: int, k: Value = None, /) -> Value:
    count: int = n if k is None else k
    if n < 0 or count < 0:
        raise ValueError
    return 0 if count > n else product(range(n - count + 1, n + 1))


@stands_for(math.factorial)
def factorial(n: int, /) -> Value:
    return arrangements(n)


@stands_for(math.comb)
def choices(n: int, k: int, /) -> Value:
    count = arrangements(n, k)
    return count and count // arrangements(k)


@stands_for(math.prod)
def product(iterable: Value, /, *, start: Value = 1) -> Value:
    for item in iterable:
        start = start * item
    return start


@inline
def _low_word(number: Value) -> int:
    return ints.limb(int_of(number), 0)


@stands_for(bits.wrap)
def wrap(number: Value) -> Value:
    return ints.signed(_low_word(number))


@stands_for(bits.popcount)
def popcount(board: Value) -> int:
    return machine("ones", _low_word(board))


@stands_for(bits.lowest_bit)
def lowest_bit(board: Value) -> int:
    return machine("trailing_zeros", _low_word(board)) if _low_word(board) else -1


@stands_for(bits.highest_bit)
def highest_bit(board: Value) -> int:
    return 63 - machine("leading_zeros", _low_word(board))


@stands_for(bits.shift_left)
def shift_left(board: Value, count: Value) -> Value:
    return ints.signed(_low_word(board) << _low_word(count)) if 0 <= count < 64 else 0


@stands_for(bits.shift_right)
def shift_right(board: Value, count: Value) -> Value:
    if not 0 <= count < 64:
        return 0
    return ints.signed(machine("shift_down", _low_word(board), _low_word(count)))
