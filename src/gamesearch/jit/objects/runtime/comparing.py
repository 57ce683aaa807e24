"""Equality, order and truth."""

import operator
import sys

from gamesearch.jit.objects.runtime import (
    arithmetic,
    boards,
    calls,
    dicts,
    hashing,
    ints,
    quick_tests,
    sameness,
    scalars,
    set_algebra,
    sets,
    sorting,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    CLASS,
    DICT,
    EQ,
    FALSE,
    FIRST_OWN_CLASS,
    FLOAT,
    FROZENSET,
    FUNCTION,
    GE,
    GT,
    INSTANCE,
    INT,
    LE,
    LEN,
    LT,
    NE,
    NONE,
    OPAQUE,
    RANGE,
    SCALAR,
    SET,
    SHORT_TEXT,
    SLICE,
    TEXT,
    TRUTH,
    TUPLE,
    UNIQUE_BITS,
    Class,
    Function,
    Sized,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    context,
    inline,
    machine,
    raw,
    shallow,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_index,
    both_small,
    class_of,
    descends,
    float_in,
    is_a,
    is_exactly,
    is_int,
    is_object,
    is_outranked,
    is_sequence,
    kind_of,
    plain,
    small,
    special,
    unwrapped,
)

_NOT_IMPLEMENTED_HAS_NO_TRUTH = sys.version_info >= (3, 14)


@stands_for(bool, operator.truth)
@inline
def truth(value: Sized = False, /) -> bool:  # type: ignore[assignment]
    if raw(value) & 1:
        return raw(value) != 1
    if raw(value) & 7:
        if _NOT_IMPLEMENTED_HAS_NO_TRUTH and machine("unlikely", value is NotImplemented):
            raise GiveUp("it tests the truth of NotImplemented")
        return raw(value) != FALSE and raw(value) != NONE and raw(value) != SHORT_TEXT
    return value.length != 0 if is_sequence(value) else _truth_of_object(value)


@shallow
def _truth_of_object(value: Sized) -> bool:
    if value.header >> 8 <= RANGE:
        return value.length != 0
    if is_a(value, SCALAR) and value.header >> 8 <= SCALAR + scalars.INT64:
        return scalars.bits_in(value) != 0
    if is_a(value, INSTANCE) and not class_of(value).wraps:
        if special(value, TRUTH) is MISSING and special(value, LEN) is MISSING:
            return True
    return _truth_by_class(value)


def _truth_by_class(value: Sized) -> bool:
    method = special(value, TRUTH)
    if method is not MISSING:
        answer = calls.call(method, (value,), MISSING)
        if answer is not True and answer is not False:
            raise GiveUp(UNSUPPORTED, value)
        return answer is True
    if unwrapped(value) is not value:
        return truth(unwrapped(value))
    if special(value, LEN) is not MISSING:
        return len(value) != 0  # type: ignore[arg-type]
    kind = kind_of(value)
    if kind == OPAQUE:
        raise GiveUp(UNSUPPORTED, value)
    return value.length != 0 if kind <= RANGE else float_in(value) != 0 if kind == FLOAT else True


@inline
def _words_decide(first: Value, second: Value) -> bool:
    """Whether two values are equal just if their words are. That is not so for 1 and `True`."""
    if machine("likely", raw(first) & raw(second) & UNIQUE_BITS != 0):
        return True
    return is_unique(first) and is_unique(second)


@inline
def is_unique(value: Value) -> bool:
    """Whether a value is a small int, a short string or `None`. No two of those are equal."""
    return (raw(value) & UNIQUE_BITS != 0) | (raw(value) == NONE)


@inline
def holds(relation: int, first: int, second: int) -> bool:
    """Whether a relation such as `LT` holds between two machine ints."""
    if relation == EQ or relation == NE:
        return (first == second) == (relation == EQ)
    if relation == LT or relation == GE:
        return (first < second) == (relation == LT)
    return (first > second) == (relation == GT)


@inline
def _is_easy(relation: int, first: Value, second: Value) -> bool:
    is_equality = relation == EQ or relation == NE
    return machine(
        "likely", _words_decide(first, second) if is_equality else both_small(first, second)
    )


@inline
def test(relation: int, first: Value, second: Value) -> bool:
    """A comparison whose result is only tested for its truth."""
    if _is_easy(relation, first, second):
        return holds(relation, raw(first), raw(second))
    return quick_tests.test(relation, first, second)


def general_test(relation: int, first: Value, second: Value) -> bool:
    return truth(_rich(relation, first, second))


@inline
def compare(relation: int, first: Value, second: Value) -> Value:
    if _is_easy(relation, first, second):
        return holds(relation, raw(first), raw(second))
    return _compare_objects(relation, first, second)


@shallow
def _compare_objects(relation: int, first: Value, second: Value) -> Value:
    if _gives_a_bool(relation, first) and _gives_a_bool(relation, second):
        return quick_tests.test(relation, first, second)
    if scalars.is_number(first) and arithmetic.fits_float(second):
        return scalars.new_scalar(quick_tests.test(relation, first, second), scalars.BOOL)
    return _rich(relation, first, second)


@inline
def _gives_a_bool(relation: int, value: Value) -> bool:
    if not is_object(value) or is_exactly(value, FLOAT) or is_exactly(value, TEXT):
        return True
    is_equality = relation == EQ or relation == NE
    return sets.is_plain(value) or (is_equality and is_exactly(value, TUPLE))


@inline
def same(first: Value, second: Value) -> bool:
    """Equality as containers have it: an object is always equal to itself."""
    if first is second:
        return True
    return not machine("likely", _words_decide(first, second)) and _equal_objects(first, second)


@inline
def evidently_same(first: Tuple, second: Tuple) -> bool:
    """Whether two values are one word, or tuples of the same words. Others may be equal too."""
    if first is second:
        return True
    if not (hashing.is_plain_tuple(first) and hashing.is_plain_tuple(second)):
        return False
    place = first.length if first.length == second.length else -1
    while place > 0 and first.at[place - 1] is second.at[place - 1]:
        place -= 1
    return place == 0


@shallow
def _equal_objects(first: Tuple, second: Tuple) -> bool:
    if is_exactly(first, TUPLE) and is_exactly(second, TUPLE):
        if first.length != second.length:
            return False
        for place in range(first.length):
            if first.at[place] is not second.at[place]:
                if _words_decide(first.at[place], second.at[place]):
                    return False
                return _equal_tuples(first, second)
        return True
    if is_a(first, SCALAR):  # In a list, it is most often compared with an int.
        return boards.test_cell(EQ, first, second)
    return quick_tests.test(EQ, first, second)


def _equal_tuples(first: Tuple, second: Tuple) -> bool:
    """Equality of two tuples of one length."""
    return first_difference(first, second) == first.length


@inline
def first_difference(first: Tuple, second: Tuple) -> int:
    place = 0
    while place < min(first.length, second.length) and same(first.at[place], second.at[place]):
        place += 1
    return place


@inline
def _mirror(relation: int) -> int:
    return (
        relation if relation == EQ or relation == NE else relation + (4 if relation <= LE else -4)
    )


def _rich(relation: int, first: Value, second: Value) -> Value:
    """Python's rich comparison, with special methods and their reflections."""
    if (is_object(first) or is_object(second)) and not is_outranked(first, second):
        is_subclass = _is_heir(class_of(second), class_of(first))
        for turn in range(2):
            if (turn == 0) == is_subclass:
                answer = _by_method(_mirror(relation), second, first)
            else:
                answer = _by_method(relation, first, second)
            if answer is not NotImplemented:
                return answer
    return built_in(relation, first, second)


@inline
def _is_heir(kind: Class, other: Class) -> bool:
    """Whether `kind` is one of the user's classes, and a proper subclass of `other`."""
    is_own = kind.instance_header >> 8 >= FIRST_OWN_CLASS
    return kind is not other and is_own and descends(kind, other)


@inline
def _by_method(relation: int, first: Value, second: Value) -> Value:
    method = special(first, relation)
    if method is not MISSING:
        context.met_partial_order |= sorting.OWN_ORDER
        return calls.call(method, (first, second), MISSING)
    if relation == NE and is_a(first, INSTANCE) and unwrapped(first) is first:
        method = special(first, EQ)
        if method is not MISSING:
            answer = calls.call(method, (first, second), MISSING)
            return answer if answer is NotImplemented else not answer
    return NotImplemented


def built_in(relation: int, first: Value, second: Value) -> Value:
    first, second = plain(first), plain(second)
    kind, other_kind = kind_of(first), kind_of(second)
    is_equality = relation == EQ or relation == NE
    if (kind == INT or kind == FLOAT) and (other_kind == INT or other_kind == FLOAT):
        return _of_numbers(relation, first, second)
    if kind == OPAQUE or other_kind == OPAQUE:
        raise GiveUp(UNSUPPORTED, first if kind == OPAQUE else second)
    if SET <= kind <= FROZENSET and SET <= other_kind <= FROZENSET:
        return set_algebra.compare(relation, first, second)
    if kind == other_kind:
        if kind <= TUPLE:
            return _of_sequences(relation, first, second)
        if kind == TEXT or kind == BYTES:
            return holds(relation, text.compare(first, second, is_equality), 0)
        if kind == DICT and is_equality:
            return dicts.equal(first, second) == (relation == EQ)
        if kind == RANGE and is_equality:
            return _of_sequences(relation, [*first], [*second])
        if kind == SLICE or (kind == FUNCTION and (_is_method(first) or _is_method(second))):
            raise GiveUp(UNSUPPORTED, first)
    if not is_equality:
        raise GiveUp(UNSUPPORTED, first)
    is_same = (
        first is second
        or (kind == other_kind == INSTANCE and sameness.have_one_identity(first, second))
        or (kind == other_kind == CLASS and sameness.have_one_origin(first, second))
    )
    return is_same == (relation == EQ)


@inline
def _is_method(function: Function) -> bool:
    return function.entry == 0


def _of_numbers(relation: int, first: Value, second: Value) -> bool:
    if is_int(first) and is_int(second):
        return holds(relation, ints.compare(first, second), 0)
    if is_int(first):
        first, second, relation = second, first, _mirror(relation)
    left = float_in(first)
    if is_a(second, FLOAT):
        right = float_in(second)
    elif arithmetic.fits_float(second):
        right = machine("to_float", small(second))
    elif arithmetic.is_finite(left):
        return holds(relation, ints.compare(ints.truncate(left), second), 0)
    else:
        right = 0.0
    if left != left or right != right:
        context.met_partial_order |= sorting.PARTIAL_ORDER
        return relation == NE
    return holds(relation, -1 if left < right else 1 if left > right else 0, 0)


def _of_sequences(relation: int, first: Tuple, second: Tuple) -> Value:
    is_equality = relation == EQ or relation == NE
    if is_equality and first.length != second.length and not is_a(first, TUPLE):
        return relation == NE
    place = first_difference(first, second)
    if place >= min(first.length, second.length):
        return holds(relation, first.length, second.length)
    return relation == NE if is_equality else compare(relation, first.at[place], second.at[place])


@stands_for(min)
@inline
def smaller(first: Value, second: Value, /) -> Value:
    return second if test(LT, second, first) else first


@stands_for(max)
@inline
def larger(first: Value, second: Value, /) -> Value:
    return second if test(GT, second, first) else first


def checked_length(answer: Value) -> int:
    length = as_index(answer)
    if length < 0:
        raise GiveUp("a length is negative")
    return length
