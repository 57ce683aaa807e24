"""The second line: cases that are too bulky to inline, and too common for the general code.

Each function handles a few exact types with no calls of its own, and passes all else on.
"""

from gamesearch.jit.objects.runtime import (
    arithmetic,
    calls,
    comparing,
    dicts,
    ints,
    items,
    memory,
    scalars,
    sequences,
    sets,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    ARRAY,
    CONTIGUOUS,
    DICT,
    FLOAT,
    GET_ITEM,
    INSTANCE,
    INT,
    LEFT,
    LIST,
    MAY_BE_SHARED,
    MUL,
    OR,
    RANGE,
    READ_ONLY,
    SET,
    SUB,
    TEXT,
    TUPLE,
    Array,
    Object,
    Range,
    Text,
    Tuple,
    Value,
    Values,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    address,
    bits_of,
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
    is_sequence,
    is_short_text,
    is_small,
    small,
    special,
)

_LONGEST_SCANNED = 9

# Arithmetic.


@inline
def _of_numbers(operation: int, first: Value, second: Value) -> Value:
    """A sum, difference or product, or `MISSING`."""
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
    return _add(first, second, in_place)


@shallow
def _add(first: Object, second: Object, in_place: bool) -> Value:
    if is_object(first) and is_object(second) and first.header == second.header:
        if is_exactly(first, TUPLE) or (is_exactly(first, LIST) and not in_place):
            return sequences.concatenate(first, second)
        if is_exactly(first, LIST):
            sequences.extend(first, second)
            return first
    result = _of_numbers(ADD, first, second)
    return arithmetic.general(ADD, first, second, in_place) if result is MISSING else result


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
    """A bitboard of up to 127 bits."""
    if _has_two_words(first) and _has_two_words(second):
        low = _bits_of(operation, ints.limb(first, 0), ints.limb(second, 0))
        return _from_two_words(low, _bits_of(operation, ints.limb(first, 1), ints.limb(second, 1)))
    if sets.is_plain(first) and sets.is_plain(second) and not in_place:
        return sets.combine(operation, first, second)
    return arithmetic.general(operation, first, second, in_place)


@inline
def has_bit(board: Value, place: Value) -> bool:
    """Whether `board & 1 << place` is true. A wide board then needs no new ints."""
    if is_int(board) and is_small(place) and machine("below", small(place), 1 << 16):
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


@inline
def in_short_text(string: Value, item: Value) -> bool:
    return text.has_character(string, item) if text.is_character(item) else contains(string, item)


# Subscripts.


@shallow
def get(container: Text, index: Value) -> Value:
    if is_exactly(container, DICT):
        entry: Values = MISSING if is_object(index) else dicts.at_first_try(container, index)
        return dicts.get_item(container, index) if entry is MISSING else entry[2]
    if raw(index) & 1:
        place = small(index)
        if is_exactly(container, TEXT) and not container.is_wide:
            if machine("below", place, container.length):
                return text.character(container.at[place])
        elif is_short_text(container) and machine("below", place, text.length_of(container)):
            return text.character_at(container, place)
    return _get(container, index)


@shallow
def _get(container: Value, index: Value) -> Value:
    if is_a(container, INSTANCE) and special(container, GET_ITEM) is not MISSING:
        return calls.call(special(container, GET_ITEM), (container, index), MISSING)
    if is_a(container, ARRAY):
        if is_exactly(index, TUPLE) and len(index) == 2:
            return get_pair(container, index[0], index[1], True)
        if raw(_index(index)) & 1:
            return _along_first_axis(container, small(_index(index)), index)
    elif is_sequence(container) and raw(_index(index)) & 1:
        return items.get(container, _index(index))
    return items.general_get(container, index)


@inline
def _index(value: Value) -> Value:
    """A bool means something else to an array."""
    return scalars.small_or_self(value) if scalars.is_int64(value) else value


@inline
def item_at(array: Array, offset: int) -> Value:
    word = array.at[offset]
    if machine("likely", array.dtype < scalars.OBJECT):
        return scalars.new_scalar(word, array.dtype)
    return tagged(word) if array.dtype == scalars.OBJECT else scalars.numpy_text(tagged(word))


@inline
def _along_first_axis(array: Array, index: int, given: Value) -> Value:
    if array.ndim == 1:
        return item_at(array, sequences.place_of(index, array.length3) * array.stride3)
    if array.ndim != 2:
        return items.general_get(array, given)
    offset = sequences.place_of(index, array.length2) * array.stride2
    row: Array = memory.duplicate(raw(array), Array.WORDS)
    row.at, row.ndim, row.size, row.length2, row.stride2 = array.at + offset, 1, array.length3, 1, 0
    row.flags = array.flags & ~CONTIGUOUS | (
        CONTIGUOUS if array.stride3 == 1 or row.size < 2 else 0
    )
    return row


@inline
def offset_of(array: Array, first: Value, second: Value) -> int:
    down = sequences.place_of(small(first), array.length2) * array.stride2
    return down + sequences.place_of(small(second), array.length3) * array.stride3


@inline
def is_cell(array: Array, first: Value, second: Value) -> bool:
    return is_a(array, ARRAY) and array.ndim == 2 and both_small(first, second)


@shallow
def get_pair(container: Value, first: Value, second: Value, as_tuple: bool) -> Value:
    """`container[first, second]`, or else `container[first][second]`."""
    if is_cell(container, _index(first), _index(second)):
        return item_at(container, offset_of(container, _index(first), _index(second)))
    if not as_tuple:
        return items.get(items.get(container, first), second)
    if is_exactly(container, DICT):
        return dicts.get_item(container, (first, second))
    return items.general_get(container, (first, second))


@inline
def get_nested(container: Value, first: Value, second: Value) -> Value:
    if is_sequence(container):
        return items.get(items.get(container, first), second)
    return get_pair(container, first, second, False)


@shallow
def put(container: Array, index: Value, item: Value) -> None:
    if is_exactly(container, DICT):
        dicts.set_item(container, index, item)
        return
    is_wide = is_a(container, ARRAY) and (
        container.dtype == scalars.INT64 or container.dtype == scalars.FLOAT64
    )
    if is_wide and raw(item) & 1 and container.ndim == 1 and raw(index) & 1:
        base: Array = container.base
        if container.flags & READ_ONLY == 0 and base.flags & MAY_BE_SHARED == 0:
            offset = sequences.place_of(small(index), container.length3) * container.stride3
            memory.writing(container.base)
            is_float = container.dtype == scalars.FLOAT64
            container.at[offset] = bits_of(as_real(item)) if is_float else small(item)
            return
    items.general_put(container, index, item)


@shallow
def contains(container: Tuple, item: Value) -> bool:
    is_row = is_exactly(container, LIST) or is_exactly(container, TUPLE)
    if is_short_text(container) and text.is_character(item):
        return text.has_character(container, item)
    if is_row and comparing.is_unique(item):
        hits = doubts = 0
        for place in range(container.length):
            hits |= container.at[place] is item
            doubts |= not comparing.is_unique(container.at[place])
            if place >= _LONGEST_SCANNED and hits | doubts:  # A short row needs no early end.
                break
        if not doubts:
            return hits != 0
    return _contains(container, item)


@shallow
def _contains(container: Value, item: Value) -> bool:
    if is_exactly(container, DICT):
        return dicts.get(container, item, MISSING) is not MISSING
    if is_exactly(container, LIST) or is_exactly(container, TUPLE):
        return sequences.find(container, item, 0, 1 << 62) >= 0
    numbers: Range = container
    if is_exactly(numbers, RANGE) and raw(item) & 1 and numbers.step == 1:
        return machine("below", small(item) - numbers.start, numbers.length)
    if sets.is_plain(container) and not is_a(item, SET):
        return sets.contains(container, item)
    return items.contains(container, item)
