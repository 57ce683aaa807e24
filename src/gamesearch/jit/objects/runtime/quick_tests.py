"""Quick paths for comparisons, as `quick_arithmetic.py` has for other operators."""

from gamesearch.jit.objects.runtime import (
    arithmetic,
    calls,
    comparing,
    dicts,
    quick_arithmetic,
    sameness,
    scalars,
    set_algebra,
    sets,
    sorting,
)
from gamesearch.jit.objects.runtime.layout import (
    DICT,
    EQ,
    FIRST_OWN_CLASS,
    FLOAT,
    FROZENSET,
    INSTANCE,
    INT,
    LIST,
    NE,
    RANGE,
    SCALAR,
    SET,
    TUPLE,
    Object,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    context,
    float_of,
    inline,
    machine,
    raw,
    shallow,
)
from gamesearch.jit.objects.runtime.values import (
    are_short_texts,
    both_small,
    class_of,
    class_of_object,
    is_a,
    is_exactly,
    is_object,
    is_short_text,
    special,
    unwrapped,
)


@inline
def _is_plain(value: Object) -> bool:
    """Whether a value is of a built-in class, and so never runs the user's code."""
    return not is_object(value) or value.header >> 8 <= INT


@inline
def _has_no_equality(value: Value) -> bool:
    kind = class_of_object(value)
    return kind.specials[EQ] is MISSING and kind.specials[NE] is MISSING


@inline
def _by_identity(value: Value) -> bool:
    """Whether a value equals only itself, unless the other operand's `__eq__` says otherwise."""
    if not is_a(value, INSTANCE):
        return value is None
    return _has_no_equality(value) and not class_of(value).wraps


@inline
def test_against_member(relation: int, value: Object, member: Object, is_first: bool) -> bool:
    """`==` or `!=`, with a constant member of an enum that has no equality of its own."""
    if machine("likely", not is_object(value) or value.header == member.header):
        return (value is member) == (relation == EQ)
    return test(relation, value, member) if is_first else test(relation, member, value)


@inline
def test_text(relation: int, first: Value, second: Value) -> bool:
    """An ordering, where one side is a constant string."""
    if machine("likely", is_short_text(first) and is_short_text(second)):
        return comparing.holds(relation, in_order(first), in_order(second))
    return test(relation, first, second)


@shallow
def test(relation: int, first: Object, second: Object) -> bool:
    if not (is_object(first) and is_object(second) and first.header == second.header):
        return _test_unlike(relation, first, second)
    is_equality, kind = relation == EQ or relation == NE, first.header & 255
    if is_exactly(first, TUPLE):
        return _test_rows(relation, first, second)
    if kind == INSTANCE and is_equality and _by_identity(first):
        return (first is second or sameness.have_one_identity(first, second)) == (relation == EQ)
    if kind == FLOAT or scalars.is_float64(first):
        x, y = float_of(scalars.bits_in(first)), float_of(scalars.bits_in(second))
        if x == x and y == y:
            return comparing.holds(relation, (x > y) - (x < y), 0)
    elif kind == SCALAR:
        if first.header >> 8 <= SCALAR + scalars.INT64:
            return comparing.holds(relation, scalars.bits_in(first), scalars.bits_in(second))
    elif is_equality:
        return _equal_alike(relation, first, second)
    elif sets.is_plain(first):
        return set_algebra.compare(relation, first, second)
    return comparing.general_test(relation, first, second)


@shallow
def _equal_alike(relation: int, first: Tuple, second: Tuple) -> bool:
    """`==` or `!=`, for two objects of one class that is not compared by identity."""
    kind = first.header & 255
    if not _has_no_equality(first):
        return _equal_by_method(relation, first, second)
    if kind == INSTANCE:
        return comparing.test(relation, unwrapped(first), unwrapped(second))
    if kind <= TUPLE:
        if kind == LIST and first.length != second.length:
            return relation == NE
        return _test_rows(relation, first, second)
    if kind == DICT:
        return dicts.equal(first, second) == (relation == EQ)
    if kind == SET or kind == FROZENSET:
        return set_algebra.compare(relation, first, second)
    return comparing.general_test(relation, first, second)


def _equal_by_method(relation: int, first: Value, second: Value) -> bool:
    """`first` has an `__eq__`. `second` is of the same class, or is a built-in value."""
    if not is_a(first, INSTANCE) or class_of(first).wraps or special(first, NE) is not MISSING:
        return comparing.general_test(relation, first, second)
    context.met_partial_order |= sorting.OWN_ORDER
    answer = calls.call(special(first, EQ), (first, second), MISSING)
    if answer is NotImplemented and not _is_plain(second):
        answer = calls.call(special(first, EQ), (second, first), MISSING)
    if answer is NotImplemented:
        answer = sameness.identical_objects(first, second)
    return comparing.truth(answer) == (relation == EQ)


@shallow
def _test_unlike(relation: int, first: Object, second: Object) -> bool:
    """A comparison of values that are not objects of one class."""
    left, right = scalars.small_or_self(first), scalars.small_or_self(second)
    if both_small(left, right):
        return comparing.holds(relation, raw(left), raw(right))
    string, other = scalars.plain_text(first), scalars.plain_text(second)
    if are_short_texts(string, other):
        return comparing.holds(relation, in_order(string), in_order(other))
    is_float = is_exactly(first, FLOAT) or scalars.is_float64(first)
    if is_float and (
        is_exactly(second, FLOAT) or scalars.is_float64(second) or arithmetic.fits_float(right)
    ):
        x = float_of(scalars.bits_in(first))
        is_boxed = right is second and is_object(second)
        y: float = (
            float_of(scalars.bits_in(second)) if is_boxed else quick_arithmetic.as_real(right)
        )
        if x == x and y == y:
            return comparing.holds(relation, (x > y) - (x < y), 0)
    elif relation == EQ or relation == NE:
        if not (is_object(first) and is_object(second)):
            return _equal_to_word(relation, first, second)
        if (_by_identity(first) or _by_identity(second)) and _are_simple(first, second):
            return relation == NE
    if sets.is_plain(first) and sets.is_plain(second):
        return set_algebra.compare(relation, first, second)
    return comparing.general_test(relation, first, second)


@inline
def _are_simple(first: Value, second: Value) -> bool:
    return (_by_identity(first) or _is_plain(first)) and (_by_identity(second) or _is_plain(second))


@shallow
def _equal_to_word(relation: int, first: Value, second: Value) -> bool:
    """`==` or `!=`, where one side is a small int, a short string, `None` or a bool."""
    value: Object = second if is_object(second) else first
    word = first if is_object(second) else second
    if is_a(value, INSTANCE) and value.header >> 8 >= FIRST_OWN_CLASS:
        if not _has_no_equality(value):
            if not class_of(value).wraps and special(value, NE) is MISSING:
                return _equal_by_method(relation, value, word)
        elif class_of(value).wraps:
            return comparing.test(relation, unwrapped(value), word)
        else:
            return relation == NE
    elif is_object(value) and value.header >> 8 <= RANGE:
        return relation == NE
    elif not is_object(value):
        return (value is word) == (relation == EQ)
    return comparing.general_test(relation, first, second)


@inline
def in_order(string: Value) -> int:
    """A number that sorts as a short string does."""
    characters: int = machine("swap_bytes", raw(string) & ~255)
    return characters << 3 | raw(string) >> 3 & 7


@shallow
def _test_rows(relation: int, first: Tuple, second: Tuple) -> bool:
    for place in range(min(first.length, second.length)):
        left, right = first.at[place], second.at[place]
        if left is not right:
            if both_small(left, right):
                return comparing.holds(relation, raw(left), raw(right))
            if is_short_text(left) and is_short_text(right):
                return comparing.holds(relation, in_order(left), in_order(right))
            return _test_any_rows(relation, first, second)
    return comparing.holds(relation, first.length, second.length)


def _test_any_rows(relation: int, first: Tuple, second: Tuple) -> bool:
    place = comparing.first_difference(first, second)
    if place >= min(first.length, second.length):
        return comparing.holds(relation, first.length, second.length)
    if relation == EQ or relation == NE:
        return relation == NE
    return comparing.test(relation, first.at[place], second.at[place])
