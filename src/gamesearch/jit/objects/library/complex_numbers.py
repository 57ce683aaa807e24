"""`complex`, which rules use for squares and directions."""

import math
import sys
from typing import Any

from gamesearch.jit.objects.runtime import hashing, ints
from gamesearch.jit.objects.runtime.layout import FLOAT, SCALAR, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, c_math, methods_of, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_float, is_a, is_int, plain

# Python then no longer gives a real operand the imaginary part 0, which changes the sign of a zero.
_KEEPS_REALS = sys.version_info >= (3, 14)
_LARGEST_PLAIN_POWER = 100
_IMAGINARY_HASH = sys.hash_info.imag


def _made(real: float, imag: float) -> Value:
    if not (math.isfinite(real) and math.isfinite(imag)):
        raise GiveUp("a complex number is not finite")
    made = object.__new__(complex)
    made._real, made._imag = real, imag
    return made


def _is_real(value: Value) -> bool:
    if is_a(value, SCALAR):
        raise GiveUp(UNSUPPORTED, value)
    return is_int(plain(value)) or is_a(plain(value), FLOAT)


@stands_for(complex)
def complex_of(real: Value = 0, imag: Value = 0) -> Value:
    if not (_is_real(real) and _is_real(imag)):
        raise GiveUp(UNSUPPORTED, real)
    return _made(as_float(real), as_float(imag))


def _operator(operate: Value, with_real: Value, is_reflected: bool = False) -> Value:
    def method(self: Value, other: Value, /) -> Value:
        if not isinstance(other, complex):
            if not _is_real(other):
                return NotImplemented
            if _KEEPS_REALS:
                return with_real(self, as_float(plain(other)))
            other = _made(as_float(plain(other)), 0.0)
        return operate(other, self) if is_reflected else operate(self, other)

    return method


def _plus_real(z: Value, x: Value) -> Value:
    return _made(z._real + x, z._imag)


def _less_real(z: Value, x: Value) -> Value:
    return _made(z._real - x, z._imag)


def _from_real(z: Value, x: Value) -> Value:
    return _made(x - z._real, -z._imag)


def _times_real(z: Value, x: Value) -> Value:
    return _made(z._real * x, z._imag * x)


def _over_real(z: Value, x: Value) -> Value:
    return _made(z._real / x, z._imag / x)


def _into_real(z: Value, x: Value) -> Value:
    if abs(z._real) >= abs(z._imag):
        ratio = z._imag / z._real
        scale = z._real + z._imag * ratio
        return _made(x / scale, -x * ratio / scale)
    ratio = z._real / z._imag
    scale = z._real * ratio + z._imag
    return _made(x * ratio / scale, -x / scale)


def _sum(a: Value, b: Value) -> Value:
    return _made(a._real + b._real, a._imag + b._imag)


def _difference(a: Value, b: Value) -> Value:
    return _made(a._real - b._real, a._imag - b._imag)


def _product(a: Value, b: Value) -> Value:
    return _made(a._real * b._real - a._imag * b._imag, a._real * b._imag + a._imag * b._real)


def _quotient(a: Value, b: Value) -> Value:
    """Smith's method, as in Python."""
    if abs(b._real) >= abs(b._imag):
        ratio = b._imag / b._real
        scale = b._real + b._imag * ratio
        return _made((a._real + a._imag * ratio) / scale, (a._imag - a._real * ratio) / scale)
    ratio = b._real / b._imag
    scale = b._real * ratio + b._imag
    return _made((a._real * ratio + a._imag) / scale, (a._imag * ratio - a._real) / scale)


@methods_of(complex)
class ComplexMethods:
    real = property(lambda self: self._real)
    imag = property(lambda self: self._imag)
    __add__, __radd__ = _operator(_sum, _plus_real), _operator(_sum, _plus_real, True)
    __sub__, __rsub__ = _operator(_difference, _less_real), _operator(_difference, _from_real, True)
    __mul__, __rmul__ = _operator(_product, _times_real), _operator(_product, _times_real, True)
    __truediv__ = _operator(_quotient, _over_real)
    __rtruediv__ = _operator(_quotient, _into_real, True)

    def __pow__(self: Value, exponent: Value, /) -> Value:
        if not is_int(exponent) or abs(exponent) > _LARGEST_PLAIN_POWER:
            raise GiveUp(UNSUPPORTED, exponent)
        result, square, left = _made(1.0, 0.0), self, abs(exponent)
        while left:
            if left & 1:
                result = _product(result, square)
            square, left = _product(square, square), left >> 1
        return result if exponent > 0 else _quotient(_made(1.0, 0.0), result)

    def __neg__(self: Value, /) -> Value:
        return _made(-self._real, -self._imag)

    def __pos__(self: Value, /) -> Value:
        return self

    def conjugate(self: Value, /) -> Value:
        return _made(self._real, -self._imag)

    def __abs__(self: Value, /) -> float:
        size = c_math("hypot", self._real, self._imag)
        if not math.isfinite(size):
            raise GiveUp(UNSUPPORTED, self)
        return size

    def __bool__(self: Value, /) -> Value:
        return self._real != 0 or self._imag != 0

    def __eq__(self: Value, other: Value, /) -> Value:
        if isinstance(other, complex):
            return self._real == other._real and self._imag == other._imag
        return self._imag == 0 and self._real == plain(other) if _is_real(other) else NotImplemented

    def __ne__(self: Value, other: Value, /) -> Value:
        is_equal = ComplexMethods.__eq__(self, other)
        return is_equal if is_equal is NotImplemented else not is_equal

    def __hash__(self: Value, /) -> Value:
        code = hashing.of_float(self._real) + _IMAGINARY_HASH * hashing.of_float(self._imag)
        return ints.signed(code)

    def __copy__(self: Value, /) -> Value:
        return self

    def __deepcopy__(self: Value, memo: Value, /) -> Value:
        return self

    SLOTS = ("_real", "_imag")

    @staticmethod
    def contents(number: complex) -> dict[str, Any]:
        return {"_real": number.real, "_imag": number.imag}

    @staticmethod
    def make(slots: dict[str, Any]) -> complex:
        return complex(slots.pop("_real"), slots.pop("_imag"))
