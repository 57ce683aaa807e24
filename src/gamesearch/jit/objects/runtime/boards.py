"""What is inlined in place of the usual operators, if the board is a string or an array."""

from gamesearch.jit.objects.runtime import (
    arithmetic,
    comparing,
    items,
    quick_arithmetic,
    quick_items,
    quick_tests,
    scalars,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    EQ,
    SCALAR,
    TEXT,
    Array,
    Object,
    Text,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    float_of,
    inline,
    machine,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    are_short_texts,
    is_a,
    is_object,
    is_small,
    small,
)

# A string.


@inline
def get_character(container: Text, index: Value) -> Value:
    """`container[index]`, where the container is likely to be a long string."""
    is_text = machine("likely", is_object(container)) and container.header == TEXT << 8 | TEXT
    if is_text and is_small(index) and machine("likely", container.is_wide == 0):
        if machine("likely", machine("below", small(index), container.length)):
            return text.character(container.at[small(index)])
    return items.get(container, index)


@inline
def add_text(first: Value, second: Value, in_place: bool) -> Value:
    if are_short_texts(first, second):
        return text.joined_words(first, second)
    return arithmetic.add(first, second, in_place)


# An array.


@inline
def row_unless_grid(table: Array, row: Value) -> Value:
    """Begin `table[row][column]`. A 2-D array need not make a view, and gives `MISSING`."""
    place = row if is_small(row) else quick_items.as_place(row)
    if machine("likely", quick_items.is_grid(table)) and is_small(place):
        if machine("likely", machine("below", small(place), table.length2)):
            return MISSING
    return items.get(table, row)


@inline
def get_cell(begun: Value, table: Value, row: Value, column: Value, as_tuple: bool) -> Value:
    """`table[row, column]`, or else the rest of `table[row][column]`."""
    if begun is not MISSING:
        return items.get(begun, column)
    if quick_items.is_cell(table, row, column):
        return quick_items.item_at(table, quick_items.offset_of(table, row, column))
    return quick_items.get_pair(table, row, column, as_tuple)


@inline
def cell_dtype(table: Array, row: Value, column: Value) -> int:
    """The dtype, if this is a cell of a 2-D array of numbers. Otherwise `OBJECT`."""
    if machine("likely", quick_items.is_cell(table, row, column)):
        if machine("likely", machine("below", small(row), table.length2)):
            if machine("likely", machine("below", small(column), table.length3)):
                return min(table.dtype, scalars.OBJECT)
    return scalars.OBJECT


@inline
def cell_word(
    dtype: int, begun: Value, table: Array, row: Value, column: Value, as_tuple: bool
) -> int:
    """As `get_cell`, but a number is left as the array holds it."""
    if machine("likely", dtype != scalars.OBJECT):
        return table.at[small(row) * table.stride2 + small(column) * table.stride3]
    if begun is not MISSING:
        return raw(items.get(begun, column))
    return raw(quick_items.get_pair(table, row, column, as_tuple))


@inline
def test_word(relation: int, dtype: int, word: int, other: Value) -> bool:
    """`==` or `!=`, for what `cell_word` gave."""
    if dtype <= scalars.INT64 and is_small(other):
        return (word == small(other)) == (relation == EQ)
    if dtype == scalars.FLOAT64 and machine("likely", arithmetic.fits_float(other)):
        return (float_of(word) == quick_arithmetic.as_real(other)) == (relation == EQ)
    if dtype == scalars.OBJECT:
        return comparing.test(relation, tagged(word), other)
    return quick_tests.test(relation, scalars.new_scalar(word, dtype), other)


@inline
def test_cell(relation: int, first: Object, second: Value) -> bool:
    """`==` or `!=`, where `first` is likely to be a NumPy scalar."""
    if is_a(first, SCALAR) and arithmetic.fits_float(second):
        if first.header >> 8 <= SCALAR + scalars.INT64:
            return (scalars.bits_in(first) == small(second)) == (relation == EQ)
        if scalars.is_float64(first):
            return (float_of(scalars.bits_in(first)) == quick_arithmetic.as_real(second)) == (
                relation == EQ
            )
    return comparing.test(relation, first, second)
