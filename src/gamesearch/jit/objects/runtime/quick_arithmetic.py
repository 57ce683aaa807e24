"""Quick paths for arithmetic: cases that are too bulky to inline, but too common to be slow.

Each function handles a few exact types, and passes all others on to `general_arithmetic.py`.
"""

from gamesearch.jit.objects.runtime import (
    arithmetic,
    ints,
    memory,
    scalars,
    sequences,
    set_algebra,
    sets,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    FLOAT,
    INT,
    LEFT,
    LIST,
    MUL,
    OR,
    SUB,
    TUPLE,
    Object,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    address,
    inline,
    machine,
    raw,
    shallow,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    both_small,
    float_in,
    is_a,
    is_bool,
    is_exactly,
    is_int,
    is_object,
    is_short_text,
    is_small,
    is_text,
    small,
)


@inline
def _of_numbers(operation: int, first: Value, second: Value) -> Value:
    """The sum, difference or product of floats or NumPy ints, or else `MISSING`."""
    if is_exactly(first, FLOAT) or is_exactly(second, FLOAT):
        if _is_real(first) and _is_real(second):
            return arithmetic.of_floats(operation, as_real(first), as_real(second))
        return MISSING
    is_numpy = is_object(first) or is_object(second)
    if is_numpy and not (scalars.is_int64(first) or scalars.is_int64(second)):
        return MISSING
    left, right = scalars.small_or_self(first), scalars.small_or_self(second)
    if not both_small(left, right):
        return MISSING
    x, y = small(left), small(right)
    if not machine("below", x + (1 << 30) | y + (1 << 30), 1 << 31):
        return MISSING
    result = x + y if operation == ADD else x - y if operation == SUB else x * y
    return scalars.new_scalar(result, scalars.INT64) if is_numpy else result


@inline
def _is_real(value: Value) -> bool:
    return raw(value) & 1 != 0 or is_exactly(value, FLOAT)


@inline
def as_real(value: Value) -> float:
    return machine("to_float", small(value)) if raw(value) & 1 else float_in(value)


@shallow
def add(first: Object, second: Object, in_place: bool) -> Value:
    if is_short_text(first) and is_short_text(second):
        return text.joined_words(first, second)
    if is_object(first) and is_object(second) and first.header == second.header:
        if is_exactly(first, TUPLE) or (is_exactly(first, LIST) and not in_place):
            return sequences.concatenate(first, second)
    return _add(first, second, in_place)


@shallow
def _add(first: Object, second: Object, in_place: bool) -> Value:
    if is_exactly(first, LIST) and is_exactly(second, LIST):
        sequences.extend(first, second)
        return first
    if is_text(first) and is_text(second):
        return text.concatenate(first, second)
    result = _of_numbers(ADD, first, second)
    return arithmetic.general(ADD, first, second, in_place) if result is MISSING else result


@inline
def add_unless_tuple(first: Value, middle: Value) -> Value:
    """Begin `first + middle + last`, where `middle` is a tuple.

    If `first` is a tuple too, give `MISSING`, so that all three can be joined at once.
    """
    return MISSING if is_exactly(first, TUPLE) else add(first, middle, False)


@inline
def add_third(begun: Value, first: Value, middle: Value, last: Value) -> Value:
    """Finish what `add_unless_tuple` has begun."""
    if begun is MISSING and is_exactly(last, TUPLE):
        return sequences.concatenate_three(first, middle, last)
    return add(sequences.concatenate(first, middle) if begun is MISSING else begun, last, False)


@shallow
def subtract(first: Value, second: Value, in_place: bool) -> Value:
    result = _of_numbers(SUB, first, second)
    return arithmetic.general(SUB, first, second, in_place) if result is MISSING else result


@shallow
def multiply(first: Value, second: Value, in_place: bool) -> Value:
    if (is_exactly(first, LIST) or is_exactly(first, TUPLE)) and raw(second) & 1 and not in_place:
        return sequences.repeat(first, small(second))
    result = _of_numbers(MUL, first, second)
    return arithmetic.general(MUL, first, second, in_place) if result is MISSING else result


@inline
def with_flags(operation: int, first: Value, second: Value) -> Value:
    """A sum, difference or product in which a comparison counts as 0 or 1."""
    left = (1 if first is True else 0) if is_bool(first) else first
    right = (1 if second is True else 0) if is_bool(second) else second
    if not both_small(left, right):
        left, right = first, second
    return left + right if operation == ADD else left - right if operation == SUB else left * right


@inline
def _has_two_words(value: Value) -> bool:
    return raw(value) & 1 != 0 or (is_a(value, INT) and ints.limb_count(value) <= 2)


@inline
def _from_two_words(low: int, high: int) -> Value:
    if high == low >> 63 and low << 1 >> 1 == low:
        return low
    made: Words = address(raw(memory.new(INT, 4)))
    made[1], made[2], made[3] = 1 if high == low >> 63 else 2, low, high
    return made


@inline
def _bits_of(operation: int, x: int, y: int) -> int:
    return x & y if operation == AND else x | y if operation == OR else x ^ y


@shallow
def bitwise(operation: int, first: Value, second: Value, in_place: bool) -> Value:
    """`&`, `|` or `^`, with quick paths for bitboards of up to 127 bits, and for sets."""
    if _has_two_words(first) and _has_two_words(second):
        low = _bits_of(operation, ints.limb(first, 0), ints.limb(second, 0))
        return _from_two_words(low, _bits_of(operation, ints.limb(first, 1), ints.limb(second, 1)))
    if sets.is_plain(first) and sets.is_plain(second) and not in_place:
        return set_algebra.combine(operation, first, second)
    return arithmetic.general(operation, first, second, in_place)


@inline
def has_bit(board: Value, place: Value) -> bool:
    """Whether `board & 1 << place` is true. A wide board then needs no new ints."""
    if (
        is_int(board)
        and is_small(place)
        and machine("likely", machine("below", small(place), 1 << 16))
    ):
        return ints.limb(board, small(place) >> 6) >> (small(place) & 63) & 1 != 0
    return _has_bit(board, place)


def _has_bit(board: Value, place: Value) -> bool:
    return bool(board & 1 << place)


@shallow
def shift_left(first: Value, second: Value, in_place: bool) -> Value:
    if both_small(first, second) and first is tagged(3) and machine("below", small(second), 127):
        bit = 1 << (small(second) & 63)
        return _from_two_words(bit, 0) if small(second) < 64 else _from_two_words(0, bit)
    return arithmetic.general(LEFT, first, second, in_place)
