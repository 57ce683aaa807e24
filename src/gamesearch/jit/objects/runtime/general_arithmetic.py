"""The arithmetic and bitwise operators on any values, with Python's rules for special methods."""

from gamesearch.jit.objects.runtime import (
    arithmetic,
    calls,
    dicts,
    formatting,
    ints,
    sequences,
    set_algebra,
    slicing,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    ABS,
    ADD,
    AND,
    ARRAY,
    BYTES,
    DICT,
    DIVIDE,
    FLOAT,
    FLOOR_DIVIDE,
    FROZENSET,
    IN_PLACE,
    INVERT,
    LIST,
    MATMUL,
    MOD,
    MUL,
    NEG,
    OR,
    POS,
    POW,
    REFLECTED,
    RIGHT,
    SCALAR,
    SET,
    SUB,
    TEXT,
    XOR,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    machine,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_float,
    as_index,
    both_small,
    class_of,
    descends,
    float_in,
    is_a,
    is_bool,
    is_exactly,
    is_int,
    is_outranked,
    is_sequence,
    is_small,
    is_text,
    kind_of,
    plain,
    small,
    special,
)


def unary(operation: int, value: Value) -> Value:
    method = special(value, operation)
    if method is not MISSING:
        return calls.call(method, (value,), MISSING)
    value = plain(value)
    if is_int(value):
        if operation == INVERT:
            return -1 - value
        return 0 - value if operation == NEG or (operation == ABS and value < 0) else value
    if not is_a(value, FLOAT) or operation == INVERT:
        raise GiveUp(UNSUPPORTED, value)
    if operation == POS:
        return value
    return -float_in(value) if operation == NEG else machine("abs", float_in(value))


def in_place_binary(operation: int, first: Value, second: Value) -> Value:
    method = special(first, IN_PLACE + operation)
    if method is not MISSING:
        result = calls.call(method, (first, second), MISSING)
        if result is not NotImplemented:
            return result
    elif is_a(first, LIST) and (operation == ADD or operation == MUL):
        if is_a(second, ARRAY) or special(second, REFLECTED + operation) is not MISSING:
            raise GiveUp(UNSUPPORTED, second)
        if operation == ADD:
            sequences.extend(first, second)
        else:
            slicing.set_slice(first, None, None, None, sequences.repeat(first, as_index(second)))
        return first
    elif is_a(first, SET) and (is_a(second, SET) or is_a(second, FROZENSET)):
        return set_algebra.combine_in_place(operation, first, second)
    elif is_a(first, DICT) and operation == OR:
        dicts.update(first, second)
        return first
    return binary(operation, first, second)


def binary(operation: int, first: Value, second: Value) -> Value:
    if is_exactly(first, FLOAT):
        if is_exactly(second, FLOAT) or is_small(second):
            return arithmetic.of_floats(operation, float_in(first), as_float(second))
    elif is_small(first):
        if is_exactly(second, FLOAT):
            return arithmetic.of_floats(operation, as_float(first), float_in(second))
    elif is_text(first):
        if operation == ADD and is_text(second):
            return text.concatenate(first, second)
        if operation == MOD:
            return formatting.interpolate(first, second)
    method, reflected = special(first, operation), special(second, REFLECTED + operation)
    if method is not MISSING or reflected is not MISSING:
        result = _by_methods(method, reflected, first, second)
        if result is not NotImplemented:
            return result
    return built_in(operation, first, second)


def _by_methods(method: Value, reflected: Value, first: Value, second: Value) -> Value:
    is_same_class = class_of(first) is class_of(second)
    if method is not MISSING:
        is_numpy = is_a(second, SCALAR) or is_a(second, ARRAY)
        may_come_first = reflected is not MISSING and not (is_same_class or is_numpy)
        if may_come_first and descends(class_of(second), class_of(first)):
            raise GiveUp("a subclass has a reflected operator of its own", second)
        result = calls.call(method, (first, second), MISSING)
        if result is not NotImplemented:
            return result
    if reflected is not MISSING and not (is_same_class or is_outranked(first, second)):
        return calls.call(reflected, (second, first), MISSING)
    return NotImplemented


def built_in(operation: int, first: Value, second: Value) -> Value:
    if AND <= operation <= XOR and is_bool(first) and is_bool(second):
        return ints.bitwise(operation, plain(first), plain(second)) != 0
    left, right = plain(first), plain(second)
    if is_int(left) and is_int(right):
        return _of_ints(operation, left, right)
    if (is_int(left) or is_a(left, FLOAT)) and (is_int(right) or is_a(right, FLOAT)):
        return arithmetic.of_floats(operation, as_float(left), as_float(right))
    kind, other_kind = kind_of(left), kind_of(right)
    if operation == ADD and kind == other_kind:
        if is_sequence(left):
            return sequences.concatenate(left, right)
        if kind == TEXT or kind == BYTES:
            return text.concatenate(left, right)
    elif operation == MUL:
        if other_kind <= BYTES:
            left, right, kind = right, left, other_kind
        if kind <= BYTES:
            count = as_index(right)
            return sequences.repeat(left, count) if is_sequence(left) else text.repeat(left, count)
    elif SET <= kind <= FROZENSET and SET <= other_kind <= FROZENSET:
        return set_algebra.combine(operation, left, right)
    elif operation == OR and is_exactly(left, DICT) and is_exactly(right, DICT):
        merged = dicts.copy(left)
        dicts.update(merged, right)
        return merged
    raise GiveUp(UNSUPPORTED, second if kind <= FLOAT + 1 else first)


def _of_ints(operation: int, first: Value, second: Value) -> Value:
    if operation == ADD or operation == SUB:
        if both_small(first, second):
            return ints.signed(
                small(first) + (small(second) if operation == ADD else -small(second))
            )
        return ints.add(first, second, 0 if operation == ADD else -1)
    if AND <= operation <= XOR:
        return ints.bitwise(operation, first, second)
    if operation == MUL:
        if both_small(first, second) and not machine("mul_overflows", small(first), small(second)):
            return ints.signed(small(first) * small(second))
        return ints.multiply(first, second)
    if operation == FLOOR_DIVIDE or operation == MOD:
        return ints.divide(first, second)[operation - FLOOR_DIVIDE]
    if operation == DIVIDE:
        if not (arithmetic.fits_float(first) and arithmetic.fits_float(second)):
            return ints.ratio(first, second)
        return arithmetic.of_floats(DIVIDE, as_float(first), as_float(second))
    if operation == POW:
        if second < 0:
            return arithmetic.of_floats(POW, as_float(first), as_float(second))
        return ints.power(first, as_index(second))
    if operation == MATMUL:
        raise GiveUp(UNSUPPORTED, first)
    count = as_index(second)
    if count < 0:
        raise ValueError
    if operation == RIGHT:
        return ints.shift_right(first, count)
    return 0 if first == 0 else ints.shift_left(first, count)
