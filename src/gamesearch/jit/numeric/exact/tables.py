"""Lists and tuples as read-only words, one for each scalar of an item."""

from array import array
from typing import Any

from llvmlite import ir

from gamesearch.bits import wrap
from gamesearch.jit.numeric.exact.forms import (
    ADDRESS,
    BIT,
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    NONE,
    RANGE,
    WIDE,
    WORD,
    Either,
    Form,
    Table,
    Tuple,
    range_fields,
    table_of,
)
from gamesearch.jit.shapes import fits_word
from gamesearch.kernel.shape import FLOAT as FLOAT_SHAPE

_SCALAR_FORMS = {int: (INT, WIDE), float: (FLOAT,), bool: (BOOL,), range: (RANGE,)}


class ConstantTable:
    """A list or a tuple that is folded into the code, as a global array."""

    def __init__(self, module: Any, items: Any) -> None:
        self.form = table_of(list(items))
        words = words_of(self.form.item, items)
        kind = ir.ArrayType(ir.IntType(8), 8 * len(words))
        variable = ir.GlobalVariable(module, kind, module.get_unique_name("table"))
        variable.global_constant, variable.align = True, 8
        variable.initializer = kind(bytearray(words))
        self.address = variable.bitcast(ADDRESS)


def words_of(form: Form, items: Any) -> "array[int]":
    words = array("q")
    _append(words, form, items)
    return words


def as_word(scalar: Any) -> int:
    return FLOAT_SHAPE.pack(scalar)[0] if type(scalar) is float else int(scalar)


def read(builder: Any, table: Table, address: Any, index: Any) -> tuple[Any, ...]:
    """The scalars of an item."""
    start = builder.gep(address, [builder.mul(index, WORD(len(table.limits)))], inbounds=True)
    scalars = []
    for offset, (part, limits) in enumerate(zip(table.item.parts, table.limits, strict=True)):
        place = builder.gep(start, [WORD(offset)], inbounds=True)
        word = builder.load(place)
        if limits and limits[1] - limits[0] < (1 << 64) - 1:
            ends = [WORD(limits[0]), WORD(wrap(limits[1] + 1))]
            word.set_metadata("range", builder.module.add_metadata(ends))
        if part == ADDRESS:
            word = builder.gep(place, [word], inbounds=True)
        elif part == BIT:
            word = builder.icmp_signed("!=", word, WORD(0))
        scalars.append(builder.bitcast(word, DOUBLE) if part == DOUBLE else word)
    return tuple(scalars)


def scalars_of(form: Form, value: Any) -> list[Any]:
    """A constant's scalars. An inner table's address is given as its items and their form."""
    if isinstance(form, Tuple):
        return [each for pair in zip(form.items, value, strict=True) for each in scalars_of(*pair)]
    if isinstance(form, Table):
        return [(form.item, value), len(value)]
    if isinstance(form, Either):
        chosen = next(option for option in form.options if _holds(option, value))
        scalars: list[Any] = [form.options.index(chosen)]
        for option in form.options:
            scalars += scalars_of(option, value) if option is chosen else [0] * len(option.parts)
        return scalars
    if form == WIDE:
        return [wrap(value), not fits_word(value)]
    if form == RANGE:
        return range_fields(value)
    return [] if value is None else [value]


def _holds(option: Form, value: Any) -> bool:
    if isinstance(option, Tuple):
        return type(value) is option.kind
    if isinstance(option, Table):  # It is the last option, so even tuples were taken already.
        return type(value) in (list, tuple)
    return option in _SCALAR_FORMS.get(type(value), (NONE,) if value is None else ())


def _append(words: "array[int]", form: Form, items: Any) -> None:
    """Add a table's words. An inner table follows it, and its address is stored as an offset."""
    if form in (INT, FLOAT):
        words.frombytes(array("q" if form == INT else "d", items).tobytes())
        return
    rows: list[Any] = []
    for item in items:
        for scalar in scalars_of(form, item):
            if type(scalar) is tuple:
                rows.append((len(words), *scalar))
                words.append(0)
            else:
                words.append(as_word(scalar))
    for place, inner, row in rows:
        words[place] = len(words) - place
        _append(words, inner, row)
