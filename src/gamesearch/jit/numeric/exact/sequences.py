"""Tuples, tables and ranges: their lengths and items, and loops over them and over generators."""

from functools import partial, reduce

from llvmlite import ir

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import numbers, tables
from gamesearch.jit.numeric.exact.code import (
    LONGEST_IN_REGISTERS,
    Code,
    Fails,
    Scalar,
    Value,
    blank,
    boolean,
    bundle,
    for_each_type,
    integer,
    known,
    make_tuple,
    unsupported,
)
from gamesearch.jit.numeric.exact.forms import (
    RANGE,
    WORD,
    Cursor,
    Generator,
    Known,
    Native,
    Range,
    Table,
    Tuple,
    join,
)
from gamesearch.jit.shapes import is_tuple_class


def items_of(code: Code, value: Value) -> list[Value]:
    """The items of a tuple."""
    value = code.at_run_time(value)
    if not isinstance(value.form, Tuple):
        raise unsupported("an operation for tuples", value)
    return value.items


def _is_constant_sequence(value: Value) -> bool:
    kind = type(value.form.value) if isinstance(value.form, Known) else object
    return kind in (list, range) or is_tuple_class(kind)


def _indexable(code: Code, value: Value) -> Value:
    """A tuple, table or range whose items can be picked at run time."""
    if isinstance(value.form, Known) and _is_constant_sequence(value):
        if type(value.form.value) is range or not value.form.value:
            return code.at_run_time(value) if value.form.value else bundle([])
        return code.table(value.form)
    if isinstance(value.form, Tuple | Table | Range):
        return value
    raise unsupported("a loop or an index", value)


@for_each_type
def length(code: Code, value: Value) -> Value:
    if isinstance(value.form, Known) and _is_constant_sequence(value):
        return known(len(value.form.value))
    value = _indexable(code, value)
    if isinstance(value.form, Range):
        return Value(value.form.fields, value.parts).items[-1]
    return known(len(value.items)) if isinstance(value.form, Tuple) else integer(value.parts[-1])


def position(code: Code, index: Value, count: Scalar) -> Scalar:
    """A negative index counts from the end, and one out of range fails."""
    builder, word = code.builder, numbers.whole(code, index)
    word = builder.select(builder.icmp_signed("<", word, WORD(0)), builder.add(word, count), word)
    code.fail_if(builder.icmp_unsigned(">=", word, count))
    return word


@for_each_type
def item(code: Code, items: Value, index: Value) -> Value:
    if isinstance(items.form, Native):
        return items.form.item(code, items, index)
    if isinstance(index.form, Known) and type(index.form.value) in (int, bool, slice):
        try:
            if isinstance(items.form, Known) and _is_constant_sequence(items):
                return known(items.form.value[index.form.value])
            if isinstance(items.form, Tuple):
                found = items.items[index.form.value]
                return found if isinstance(found, Value) else make_tuple(found)
        except (IndexError, TypeError, ValueError):
            raise Fails from None
    items = _indexable(code, items)
    return _item_at(code, items, position(code, index, numbers.whole(code, length(code, items))))


def _item_at(code: Code, sequence: Value, index: Scalar) -> Value:
    builder, form = code.builder, sequence.form
    if isinstance(form, Table):
        return Value(form.item, tables.read(builder, form, sequence.scalar, index))
    if isinstance(form, Range):
        first, step, _ = code.widen(sequence, RANGE).parts
        return integer(builder.add(first, builder.mul(index, step)))
    if not sequence.items:
        raise Fails
    common = reduce(join, (each.form for each in sequence.items))
    items = [code.widen(each, common) for each in sequence.items]
    columns = zip(*(each.parts for each in items), strict=True)
    return Value(common, tuple(_pick(code, column, index) for column in columns))


def _pick(code: Code, scalars: tuple[Scalar, ...], index: Scalar) -> Scalar:
    builder = code.builder
    if len(scalars) <= LONGEST_IN_REGISTERS:
        picked = scalars[0]
        for place, scalar in enumerate(scalars[1:], 1):
            picked = builder.select(builder.icmp_signed("==", index, WORD(place)), scalar, picked)
        return picked
    # A variable is stored only as a block ends, so what was loaded from its row is still there.
    places = [each.operands[0] if isinstance(each, ir.LoadInstr) else None for each in scalars]
    if code.rows.get(places[0]) != places:
        places = code.row(scalars[0].type, len(scalars))
        for scalar, place in zip(scalars, places, strict=True):
            builder.store(scalar, place)
    return builder.load(builder.gep(places[0], [index], inbounds=True))


@for_each_type
def unpacked(code: Code, value: Value, count: int) -> Value:
    """The right-hand side of `a, b = value`."""
    size = length(code, value)
    if isinstance(size.form, Known) and size.form.value != count:
        raise Fails
    code.fail_if(code.builder.icmp_signed("!=", numbers.whole(code, size), WORD(count)))
    return bundle([item(code, value, known(index)) for index in range(count)])


@for_each_type
def replaced(code: Code, items: Value, index: Value, new: tuple[Value]) -> Value:
    """`bits.replace`. The new item comes in a tuple, so that it is not split by type."""
    items = code.at_run_time(items)
    changed, value = items_of(code, items), numbers.checked(code, new[0])
    assert isinstance(items.form, Tuple)
    place = position(code, index, WORD(len(changed)))
    if isinstance(index.form, Known):
        if not -len(changed) <= index.form.value < len(changed):
            raise Fails
        changed[index.form.value] = value
    else:
        is_at = partial(code.builder.icmp_signed, "==", place)
        changed = [code.select(is_at(WORD(at)), value, old) for at, old in enumerate(changed)]
    return make_tuple(changed, items.form.kind)


@for_each_type
def make_range(code: Code, *arguments: Value) -> Value:
    if not 1 <= len(arguments) <= 3:
        raise Fails
    given = ([known(0), *arguments, known(1)] if len(arguments) == 1 else [*arguments, known(1)])[
        :3
    ]
    builder = code.builder
    first, stop, step = (numbers.whole(code, each) for each in given)
    code.fail_if(builder.icmp_signed("==", step, WORD(0)))
    rises = builder.icmp_signed(">", step, WORD(0))
    low, high = builder.select(rises, first, stop), builder.select(rises, stop, first)
    stride = builder.select(rises, step, builder.neg(step))
    steps = builder.udiv(builder.sub(builder.sub(high, low), WORD(1)), stride)
    count = builder.select(
        builder.icmp_signed("<", low, high), builder.add(steps, WORD(1)), WORD(0)
    )
    code.fail_if(builder.icmp_signed("<", count, WORD(0)))
    ends = [
        each if each.form in (Known(0), Known(1), Known(-1)) else integer(word)
        for each, word in ((given[0], first), (given[2], step))
    ]
    fields = bundle([*ends, integer(count)])
    assert isinstance(fields.form, Tuple)
    return Value(Range(fields.form), fields.parts)


@for_each_type
def start(code: Code, value: Value) -> Value:
    """`iter(value)`."""
    if value.form.is_iterator:
        return value
    value = _indexable(code, value)
    return Value(Cursor(value.form), (*value.parts, WORD(0)))


@for_each_type
def advance(code: Code, iterator: Value) -> Value:
    """The next item, whether there was one, and the iterator as it is afterwards."""
    builder, form = code.builder, iterator.form
    if isinstance(form, Native):
        return form.advance(code, iterator)
    if isinstance(form, Generator):
        found, more, frame = form.resume.call(code, iterator.parts).items
        return bundle([found, more, Value(form, frame.parts)])
    if not isinstance(form, Cursor):
        raise Unsuitable("it loops over something that is no iterator")
    sequence, index = Value(form.sequence, iterator.parts[:-1]), iterator.parts[-1]
    if sequence.form == Tuple(()):
        return bundle([known(None), known(False), iterator])
    more = builder.icmp_unsigned("<", index, numbers.whole(code, length(code, sequence)))
    before = builder.block
    with builder.if_then(more):
        found, inside = _item_at(code, sequence, index), builder.block
    merged = tuple(builder.phi(part.type) for part in found.parts)
    for phi, part, nothing in zip(merged, found.parts, blank(found.form).parts, strict=True):
        phi.add_incoming(part, inside)
        phi.add_incoming(nothing, before)
    after = Value(form, (*sequence.parts, builder.add(index, WORD(1))))
    return bundle([Value(found.form, merged), boolean(more), after])
