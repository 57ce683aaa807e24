"""`is`, and whether two values could be told apart at all."""

from gamesearch.jit.objects.runtime import (
    comparing,
    scalars,
)
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    EQ,
    FLOAT,
    INSTANCE,
    INT,
    REFUSED,
    SCALAR,
    TEXT,
    TUPLE,
    Class,
    Instance,
    Object,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    bits_of,
    context,
    inline,
)
from gamesearch.jit.objects.runtime.values import (
    float_in,
    is_a,
    is_object,
    is_small,
    kind_of,
    small,
)

_DEEPEST = 200


@inline
def have_one_identity(first: Instance, second: Instance) -> bool:
    """Whether two instances are copies of one object, as a key in a table may be."""
    return first.identity == second.identity != 0


@inline
def have_one_origin(first: Class, second: Class) -> bool:
    """Whether two records are of one class. A tablebase's keys may have another program's."""
    return first.origin == second.origin


@inline
def identical(first: Value, second: Value) -> bool:
    if is_a(first, INSTANCE) or is_a(second, INSTANCE):
        return identical_objects(first, second)
    return _identical_values(first, second)


@inline
def identical_objects(first: Value, second: Value) -> bool:
    are_instances = is_a(first, INSTANCE) and is_a(second, INSTANCE)
    return first is second or (are_instances and have_one_identity(first, second))


def _identical_values(first: Value, second: Value) -> bool:
    kind = kind_of(first)
    if not are_alike(first, second):
        return False
    if is_small(first):
        if -5 <= small(first) <= 256:
            return True
    elif kind == TEXT:
        if not context.made_text:
            return True
    elif first is second:
        return True
    context.verdict = REFUSED
    raise GiveUp(
        "it uses `is` on equal numbers, strings or tuples, where Python's own answer depends on "
        "how they were made. Write == in its place"
    )


def are_alike(first: Object, second: Object, depth: int = 0) -> bool:
    """Whether two values are the same object, or equal values of one immutable class."""
    if first is second:
        return True
    if first is MISSING or second is MISSING or not (is_object(first) and is_object(second)):
        return False
    if first.header != second.header or depth > _DEEPEST:
        return False
    kind = kind_of(first)
    if kind == TUPLE:
        left: Tuple = first  # type: ignore[assignment]
        right: Tuple = second  # type: ignore[assignment]
        for place in range(min(left.length, right.length)):
            if not are_alike(left.at[place], right.at[place], depth + 1):
                return False
        return left.length == right.length
    if kind == FLOAT:
        return bits_of(float_in(first)) == bits_of(float_in(second))
    if kind == SCALAR:
        return scalars.bits_in(first) == scalars.bits_in(second)
    is_value = kind == TEXT or kind == BYTES or kind == INT
    return is_value and comparing.built_in(EQ, first, second) is True
