"""`math`."""

import math

from gamesearch.jit.objects.library.numbers import require_number
from gamesearch.jit.objects.runtime import arithmetic, ints
from gamesearch.jit.objects.runtime.layout import (
    DIVIDE,
    POW,
    SCALAR,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    c_math,
    machine,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_float,
    is_a,
    is_int,
    plain,
    whole_number,
)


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
    require_number(number)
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
