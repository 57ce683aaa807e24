"""Ints of any size."""

from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.runtime.layout import (
    AND,
    INT,
    LARGEST,
    OR,
    SMALLEST,
    BigInt,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    address,
    bits_of,
    c_math,
    inline,
    machine,
    raw,
)
from gamesearch.jit.objects.runtime.values import both_small, is_small, small

# Beyond this size Python's own algorithms are quicker, and they can be interrupted.
_MOST_LIMBS = 1 << 10


@inline
def _limbs(number: Value) -> Words:
    return address(raw(number) + 8 * BigInt.WORDS)


@inline
def limb_count(number: BigInt) -> int:
    return 1 if raw(number) & 1 else number.length


@inline
def limb(number: BigInt, place: int) -> int:
    """One word of an int in two's complement. Past the last word, the sign is repeated."""
    if raw(number) & 1:
        return small(number) if place == 0 else raw(number) >> 63
    return (
        _limbs(number)[place] if place < number.length else _limbs(number)[number.length - 1] >> 63
    )


@inline
def is_negative(number: Value) -> bool:
    return limb(number, limb_count(number)) < 0


@inline
def _new(length: int) -> BigInt:
    made: BigInt = memory.new(INT, BigInt.WORDS + length)
    made.length = length
    return made


@inline
def _trimmed(number: BigInt) -> Value:
    limbs, length = _limbs(number), number.length
    while length > 1 and limbs[length - 1] == limbs[length - 2] >> 63:
        length -= 1
    if length == 1 and SMALLEST <= limbs[0] <= LARGEST:
        return limbs[0]
    number.length = length
    return number


def _two_limbs(low: int, high: int) -> Value:
    made = _new(2)
    _limbs(made)[0], _limbs(made)[1] = low, high
    return _trimmed(made)


@inline
def signed(word: int) -> Value:
    if SMALLEST <= word <= LARGEST:
        return word
    return _two_limbs(word, word >> 63)


@inline
def unsigned(word: int) -> Value:
    if 0 <= word <= LARGEST:
        return word
    return _two_limbs(word, 0)


def add(first: Value, second: Value, negate: int) -> Value:
    """The sum, or with `negate` -1 the difference."""
    total = _new(max(limb_count(first), limb_count(second)) + 1)
    carry = negate & 1
    for place in range(total.length):
        left = limb(first, place)
        partial = left + (limb(second, place) ^ negate)
        _limbs(total)[place] = partial + carry
        carry = 1 if machine("below", partial, left) or (carry == 1 and partial == -1) else 0
    return _trimmed(total)


def multiply(first: Value, second: Value) -> Value:
    length = limb_count(first) + limb_count(second)
    if length > _MOST_LIMBS:
        raise GiveUp("it multiplies ints of many thousands of digits")
    product = _new(length)
    limbs = _limbs(product)
    machine("clear", limbs, 8 * length)
    for row in range(length):
        factor, carry = limb(first, row), 0
        for place in range(row, length if factor else 0):
            other = limb(second, place - row)
            low = factor * other + carry
            carry = machine("multiply_high", factor, other) + machine("below", low, carry)
            limbs[place] += low
            carry += machine("below", limbs[place], low)
    return _trimmed(product)


def bitwise(operator: int, first: Value, second: Value) -> Value:
    result = _new(max(limb_count(first), limb_count(second)))
    for place in range(result.length):
        left, right = limb(first, place), limb(second, place)
        word = left & right if operator == AND else left | right if operator == OR else left ^ right
        _limbs(result)[place] = word
    return _trimmed(result)


def shift_left(number: Value, count: int) -> Value:
    whole, part = count >> 6, count & 63
    result = _new(limb_count(number) + whole + 1)
    for place in range(whole):
        _limbs(result)[place] = 0
    below = 0
    for place in range(whole, result.length):
        word = limb(number, place - whole)
        _limbs(result)[place] = machine("funnel_left", word, below, part)
        below = word
    return _trimmed(result)


def shift_right(number: Value, count: int) -> Value:
    whole, part = count >> 6, count & 63
    result = _new(max(limb_count(number) - whole, 1))
    for place in range(result.length):
        above, word = limb(number, place + whole + 1), limb(number, place + whole)
        _limbs(result)[place] = machine("funnel_right", above, word, part)
    return _trimmed(result)


def compare(first: Value, second: Value) -> int:
    """A number below, at or above 0, as `first` is less than, equal to or greater than `second`."""
    last = max(limb_count(first), limb_count(second)) - 1
    for place in range(last, -1, -1):
        left, right = limb(first, place), limb(second, place)
        if left != right:
            return -1 if (left < right if place == last else machine("below", left, right)) else 1
    return 0


@inline
def magnitude(number: Value) -> Value:
    return add(0, number, -1) if is_negative(number) else number


def bit_length(number: Value) -> int:
    number = magnitude(number)
    for place in range(limb_count(number) - 1, -1, -1):
        if limb(number, place):
            return 64 * place + 64 - machine("leading_zeros", limb(number, place))
    return 0


def bit_count(number: Value) -> int:
    number, count = magnitude(number), 0
    for place in range(limb_count(number)):
        count += machine("ones", limb(number, place))
    return count


def divide(dividend: Value, divisor: Value) -> Value:
    """The pair that `divmod` gives."""
    if divisor == 0:
        raise ZeroDivisionError
    if both_small(dividend, divisor):
        return signed(small(dividend) // small(divisor)), small(dividend) % small(divisor)
    if limb_count(dividend) > _MOST_LIMBS:
        raise GiveUp("it divides ints of many thousands of digits")
    quotient, rest = _divide_sizes(magnitude(dividend), magnitude(divisor))
    if is_negative(dividend) != is_negative(divisor):
        quotient = -quotient
        if rest != 0:
            quotient, rest = quotient - 1, magnitude(divisor) - rest
    return quotient, -rest if is_negative(divisor) else rest


def _divide_sizes(dividend: Value, divisor: Value) -> Value:
    if bit_count(divisor) == 1:
        return shift_right(dividend, bit_length(divisor) - 1), dividend & divisor - 1
    if is_small(divisor):
        return _short_division(dividend, small(divisor))
    quotient: Value = 0
    while dividend >= divisor:
        # The leading bits give a digit that is never too large.
        ignored = max(bit_length(divisor) - 30, 0)
        scale = max(bit_length(dividend) - ignored - 61, 0)
        leading = small(shift_right(dividend, ignored + scale))
        digit = shift_left(max(leading // (small(shift_right(divisor, ignored)) + 1), 1), scale)
        quotient, dividend = quotient + digit, dividend - digit * divisor
    return quotient, dividend


def _short_division(dividend: Value, divisor: int) -> Value:
    quotient, rest = _new(limb_count(dividend)), 0
    step = 32 if divisor < 1 << 31 else 1
    for place in range(quotient.length - 1, -1, -1):
        word, digits = limb(dividend, place), 0
        for _ in range(64 // step):
            rest, word = machine("funnel_left", rest, word, step), word << step
            digits, rest = digits << step | rest // divisor, rest % divisor
        _limbs(quotient)[place] = digits
    return _trimmed(quotient), rest


def power(base: Value, exponent: int) -> Value:
    result: Value = 1
    while exponent:
        if exponent & 1:
            result = result * base
        exponent >>= 1
        if exponent:
            base = base * base
    return result


def to_float(number: Value) -> float:
    if is_small(number):
        return machine("to_float", small(number))
    size = magnitude(number)
    dropped = bit_length(size) - 62
    if dropped > 960:
        raise GiveUp("an int is too large for a float")
    top = shift_right(size, dropped)
    # A lowest bit that stands for all the dropped ones makes the rounding come out right.
    sticky = 0 if shift_left(top, dropped) == size else 1
    result: float = machine("to_float", small(top) | sticky) * c_math("exp2", dropped)
    return -result if is_negative(number) else result


def ratio(dividend: Value, divisor: Value) -> float:
    """`dividend / divisor`, rounded only once."""
    scale = 60 - bit_length(dividend) + bit_length(divisor)
    if not -900 < scale < 900:
        raise GiveUp("a quotient of ints is near the limits of a float")
    quotient, rest = divide(
        shift_left(magnitude(dividend), max(scale, 0)),
        shift_left(magnitude(divisor), max(-scale, 0)),
    )
    size: float = machine("to_float", small(quotient) | (1 if rest else 0)) * c_math("exp2", -scale)
    return -size if is_negative(dividend) != is_negative(divisor) else size


def truncate(number: float) -> Value:
    if -4e18 < number < 4e18:
        return machine("to_int", number)
    bits = bits_of(number)
    exponent = bits >> 52 & 2047
    if exponent == 2047:
        raise GiveUp("it turns an infinity or a NaN into an int")
    size = shift_left(bits & (1 << 52) - 1 | 1 << 52, exponent - 1075)
    return -size if bits < 0 else size
