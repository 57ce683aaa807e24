"""The dtypes, NumPy's rules for mixing them, and single items as words.

A word holds an int extended to 64 bits, a float as a double, or for objects and strings a value.
"""

from gamesearch.jit.objects.runtime import ints, memory, scalars, text
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    FLOAT,
    GET_ITEM,
    OPAQUE,
    SCALAR,
    Scalar,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    bits_of,
    float_of,
    inline,
    machine,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    class_number,
    float_in,
    is_a,
    is_bool,
    is_int,
    is_small,
    is_text,
    plain,
    small,
    special,
    unwrapped,
)

BOOL, INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT32, FLOAT64 = range(11)
OBJECT, STRING = 11, 12
"""A dtype of strings is `STRING` plus their length."""

OUT_OF_RANGE = "a number does not fit a NumPy dtype"


@inline
def is_float(dtype: int) -> bool:
    return FLOAT32 <= dtype <= FLOAT64


@inline
def is_integer(dtype: int) -> bool:
    return INT8 <= dtype <= UINT64


@inline
def is_unsigned(dtype: int) -> bool:
    return is_integer(dtype) and dtype & 1 == 0


@inline
def item_size(dtype: int) -> int:
    if dtype >= FLOAT32:
        return 4 if dtype == FLOAT32 else 8 if dtype <= OBJECT else 4 * (dtype - STRING)
    return 1 << (max(dtype, 1) - 1 >> 1)


def promoted(first: int, second: int) -> int:
    low, high = min(first, second), max(first, second)
    if high >= OBJECT:
        if high > OBJECT > low:
            raise GiveUp("it mixes strings and numbers in a NumPy array")
        return OBJECT if low <= OBJECT else high
    if low == BOOL or low == high:
        return high
    if high >= FLOAT32:
        return FLOAT32 if high == FLOAT32 and low <= UINT16 else FLOAT64
    if is_unsigned(high) and not is_unsigned(low):
        return FLOAT64 if high == UINT64 else high + 1
    return high


@inline
def wrapped(word: int, dtype: int) -> int:
    """An int cut down to an integer dtype."""
    if dtype >= INT64:
        return word
    spare = 64 - 8 * item_size(dtype)
    return machine("shift_down", word << spare, spare) if dtype & 1 == 0 else word << spare >> spare


@inline
def rounded(number: float, dtype: int) -> int:
    single: float = machine("single", number)
    return bits_of(single if dtype == FLOAT32 else number)


@inline
def is_true(word: int, dtype: int) -> bool:
    if dtype >= OBJECT:
        return bool(tagged(word))
    return float_of(word) != 0 if dtype >= FLOAT32 else word != 0


@inline
def keeps_word(source: int, target: int) -> bool:
    """Whether a cast leaves every word as it is."""
    if source == target or (source < FLOAT32 and INT64 <= target <= UINT64):
        return True
    if source < target < FLOAT32:
        return source & 1 == 0 or target & 1 == 1
    return source == FLOAT32 and target == FLOAT64


def cast(word: int, source: int, target: int) -> int:
    if target == BOOL:
        return 1 if is_true(word, source) else 0
    if source >= OBJECT or target >= OBJECT:
        if source > OBJECT > target:
            raise GiveUp("it casts strings to numbers")
        return stored(python_value(word, source), target)
    if target >= FLOAT32:
        if source >= FLOAT32:
            return rounded(float_of(word), target)
        if target == FLOAT32 and not machine("below", word + (1 << 53), 1 << 54):
            raise GiveUp(OUT_OF_RANGE)
        if source == UINT64:
            return bits_of(machine("unsigned_to_float", word))
        return rounded(machine("to_float", word), target)
    if source < FLOAT32:
        return wrapped(word, target)
    return _truncated(float_of(word), target)


def cast_row(items: Words, count: int, source: int, target: int) -> None:
    if source < FLOAT32 and target == BOOL:
        for place in range(count):
            items[place] = items[place] != 0
    elif source < FLOAT32 and target < FLOAT32:
        for place in range(count):
            items[place] = wrapped(items[place], target)
    elif source <= INT64 and is_float(target):
        for place in range(count):
            word = items[place]
            is_exact = machine("below", word + (1 << 24), 1 << 25) or target == FLOAT64
            items[place] = (
                bits_of(machine("to_float", word)) if is_exact else cast(word, source, target)
            )
    elif is_float(source) and (target == BOOL or target == FLOAT32):
        for place in range(count):
            number = float_of(items[place])
            items[place] = (
                rounded(number, FLOAT32) if target == FLOAT32 else 1 if number != 0 else 0
            )
    elif not OBJECT < source < target:
        for place in range(count):
            items[place] = cast(items[place], source, target)


def _truncated(number: float, dtype: int) -> int:
    word: int = machine("to_int", number)
    if not machine("abs", number) < 9e18 or not fits(word, dtype):
        raise GiveUp(OUT_OF_RANGE)
    return word


@inline
def fits(number: int, dtype: int) -> bool:
    return number >= 0 if dtype == UINT64 else wrapped(number, dtype) == number


def _fitted(number: Value, dtype: int) -> int:
    word = ints.limb(number, 0)
    if python_value(wrapped(word, dtype), dtype) != number:
        raise GiveUp(OUT_OF_RANGE)
    return word


@inline
def python_value(word: int, dtype: int) -> Value:
    """What `item()` gives."""
    if dtype >= FLOAT32:
        return tagged(word) if dtype >= OBJECT else float_of(word)
    if dtype == BOOL:
        return word != 0
    return ints.unsigned(word) if dtype == UINT64 else ints.signed(word)


@inline
def scalar(word: int, dtype: int) -> Value:
    if dtype >= OBJECT:
        return tagged(word) if dtype == OBJECT else scalars.numpy_text(tagged(word))
    made: Scalar = memory.allocate(Scalar.WORDS)
    made.header, made.bits = SCALAR + dtype << 8 | SCALAR, word
    return made


@inline
def bits_in(value: Scalar) -> int:
    return value.bits


@inline
def dtype_in(value: Value) -> int:
    """A scalar's dtype."""
    return class_number(value) - SCALAR


@inline
def as_python(value: Value) -> Value:
    if is_a(value, SCALAR):
        return python_value(bits_in(value), dtype_in(value))
    return scalars.plain_text(value)


@inline
def dtype_for(value: Value) -> int:
    """The dtype of an array that holds just this value."""
    if is_small(value):
        return INT64
    return dtype_in(value) if is_a(value, SCALAR) else _dtype_of_other(value)


def _dtype_of_other(value: Value) -> int:
    if is_bool(value):
        return BOOL
    number = unwrapped(value)
    if is_int(number):
        if ints.limb_count(number) > 1:
            raise GiveUp(OUT_OF_RANGE)
        return INT64
    if is_text(scalars.plain_text(value)):
        return STRING + max(text.length_of(number), 1)
    if is_text(number) or may_be_rows(value):
        raise GiveUp(UNSUPPORTED, value)
    return FLOAT64 if is_a(number, FLOAT) else OBJECT


def may_be_rows(value: Value) -> bool:
    """Whether NumPy might look inside an object, and not take it as one item."""
    return is_a(value, OPAQUE) or is_a(value, BYTES) or special(value, GET_ITEM) is not MISSING


@inline
def stored(value: Value, dtype: int) -> int:
    """The word that `array[i] = value` stores."""
    if is_small(value) and is_integer(dtype) and fits(small(value), dtype):
        return small(value)
    return _stored(value, dtype)


def _stored(value: Value, dtype: int) -> int:
    if dtype == OBJECT:
        return raw(value)
    if is_a(value, SCALAR) and dtype_in(value) == dtype:
        return bits_in(value)
    if dtype > OBJECT:
        value = scalars.plain_text(value)
        if not is_text(value) or "\0" in value:
            raise GiveUp(UNSUPPORTED, value)
        return raw(value[: dtype - STRING])
    number = plain(as_python(value))
    if not (is_int(number) or is_a(number, FLOAT)):
        raise GiveUp(UNSUPPORTED, value)
    if dtype == BOOL:
        return 1 if number else 0
    if dtype >= FLOAT32:
        return rounded(number, dtype)
    return _fitted(number, dtype) if is_int(number) else _truncated(float_in(number), dtype)
