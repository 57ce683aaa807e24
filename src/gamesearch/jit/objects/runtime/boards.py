"""What is inlined in place of the usual operators, if the board is a string or an array."""

from gamesearch.jit.objects.runtime import (
    arithmetic,
    comparing,
    items,
    scalars,
    shortcuts,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    EQ,
    SCALAR,
    TEXT,
    Object,
    Text,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    float_of,
    inline,
    machine,
    raw,
)
from gamesearch.jit.objects.runtime.values import (
    is_a,
    is_exactly,
    is_short_text,
    small,
)

# A string.


@inline
def get_character(container: Text, index: Value) -> Value:
    if is_exactly(container, TEXT) and raw(index) & 1 and not container.is_wide:
        if machine("below", small(index), container.length):
            return text.character(container.at[small(index)])
    return items.get(container, index)


@inline
def add_text(first: Value, second: Value, in_place: bool) -> Value:
    if is_short_text(first) and is_short_text(second):
        return text.joined_words(first, second)
    return arithmetic.add(first, second, in_place)


# An array.


@inline
def get_cell(container: Value, first: Value, second: Value, as_tuple: bool) -> Value:
    if shortcuts.is_cell(container, first, second):
        return shortcuts.item_at(container, shortcuts.offset_of(container, first, second))
    if as_tuple:
        return shortcuts.get_pair(container, first, second, True)
    return shortcuts.get_nested(container, first, second)


@inline
def test_cell(relation: int, first: Object, second: Value) -> bool:
    """`==` or `!=`."""
    if is_a(first, SCALAR) and arithmetic.fits_float(second):
        if first.header >> 8 <= SCALAR + scalars.INT64:
            return (scalars.bits_in(first) == small(second)) == (relation == EQ)
        if scalars.is_float64(first):
            return (float_of(scalars.bits_in(first)) == shortcuts.as_real(second)) == (
                relation == EQ
            )
    return comparing.test(relation, first, second)
