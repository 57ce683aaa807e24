"""Subscripts, slices, `len` and `in`, for a container of any kind."""

import operator

from gamesearch.jit.objects.runtime import (
    calls,
    comparing,
    dicts,
    memory,
    quick_items,
    scanning,
    sequences,
    sets,
    slicing,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    CONTAINS,
    DELETE_ITEM,
    DICT,
    FROZENSET,
    GET_ITEM,
    LEN,
    LIST,
    RANGE,
    SET,
    SET_ITEM,
    SLICE,
    TEXT,
    TUPLE,
    Range,
    Sized,
    Slice,
    Text,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    inline,
    machine,
    shallow,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_index,
    is_a,
    is_bool,
    is_exactly,
    is_int,
    is_object,
    is_sequence,
    is_short_text,
    is_small,
    is_text,
    kind_of,
    plain,
    small,
    special,
    unwrapped,
)


@stands_for(len)
@inline
def length_of(container: Sized, /) -> int:
    return container.length if is_sequence(container) else _length(container)


@shallow
def _length(container: Sized) -> int:
    if is_object(container) and container.header >> 8 <= RANGE:
        return container.length
    return text.length_of(container) if is_short_text(container) else _length_by_class(container)


def _length_by_class(container: Sized) -> int:
    method = special(container, LEN)
    if method is not MISSING:
        return comparing.checked_length(calls.call(method, (container,), MISSING))
    container = unwrapped(container)
    if is_short_text(container):
        return text.length_of(container)
    if kind_of(container) > RANGE:
        raise GiveUp(UNSUPPORTED, container)
    return container.length


@stands_for(operator.getitem)
@inline
def get(container: Tuple, index: Value) -> Value:
    if is_sequence(container) and is_small(index):
        return container.at[sequences.place_of(small(index), container.length)]
    return quick_items.get(container, index)


@shallow
def get_any(container: Value, index: Value) -> Value:
    """`get`, as a call."""
    return get(container, index)


@inline
def get_by_number(row: Tuple, index: int) -> Value:
    """`row[index]` for a list or a tuple. Any index but a number makes it give up."""
    return row.at[sequences.place_of(index, row.length)]


def general_get(container: Value, index: Value) -> Value:
    if is_text(container) and is_small(index):
        place = sequences.place_of(small(index), text.length_of(container))
        return text.character_at(container, place)
    if is_exactly(container, DICT):
        return dicts.get_item(container, index)
    method = special(container, GET_ITEM)
    if method is not MISSING:
        return calls.call(method, (container, index), MISSING)
    return get_built_in(unwrapped(container), index)


def get_built_in(container: Value, index: Value, /) -> Value:
    kind = kind_of(container)
    if kind == DICT:
        return dicts.get_item(container, index)
    if kind > BYTES and kind != RANGE:
        raise GiveUp(UNSUPPORTED, container)
    if is_a(index, SLICE):
        part: Slice = index
        return _slice_of(container, part.start, part.stop, part.step)
    place = sequences.place_of(as_index(index), length_of(container))
    if kind == RANGE:
        numbers: Range = container
        return numbers.start + place * numbers.step
    if kind == BYTES:
        data: Text = container
        return data.at[place]
    return get(container, place)


@stands_for(slice)
def new_slice(start: Value, stop: Value = MISSING, step: Value = None, /) -> Slice:
    made: Slice = memory.new(SLICE, Slice.WORDS)
    made.start, made.stop = (None, start) if stop is MISSING else (start, stop)
    made.step = step
    return made


@inline
def get_part(container: Tuple, start: Value, stop: Value) -> Value:
    """`container[start:stop]`."""
    if slicing.is_simple_bound(start) and slicing.is_simple_bound(stop):
        if is_object(container) and container.header >> 8 <= TEXT:
            first = slicing.simple_bound(start, container.length, 0)
            last = slicing.simple_bound(stop, container.length, container.length)
            if is_sequence(container):
                return slicing.part_of(container, first, last)
            is_whole = start is None and stop is None
            return container if is_whole else text.part_of(container, first, last)
    return get_slice(container, start, stop, None)


def get_slice(container: Value, start: Value, stop: Value, step: Value) -> Value:
    if is_sequence(container):
        return slicing.get_slice(container, start, stop, step)
    if is_text(container):
        return text.get_slice(container, start, stop, step)
    return general_get(container, new_slice(start, stop, step))


def _slice_of(container: Value, start: Value, stop: Value, step: Value) -> Value:
    kind = kind_of(container)
    if kind <= TUPLE:
        return slicing.get_slice(container, start, stop, step)
    if kind != RANGE:
        return text.get_slice(container, start, stop, step)
    numbers: Range = container
    picked = slicing.places(start, stop, step, numbers.length)
    first, stride = numbers.start, numbers.step
    scale: Value = stride  # Unlike a machine int, a value cannot overflow.
    return sequences.new_range(
        first + picked.start * scale, first + picked.stop * scale, picked.step * scale
    )


@stands_for(operator.setitem)
@inline
def put(container: Tuple, index: Value, item: Value) -> None:
    if (
        machine("likely", is_object(container))
        and machine("likely", container.header & 255 == LIST)
        and is_small(index)
    ):
        place = sequences.place_of(small(index), container.length)
        memory.writing(container)
        container.at[place] = item
    else:
        quick_items.put(container, index, item)


def general_put(container: Value, index: Value, item: Value) -> None:
    method = special(container, SET_ITEM)
    if method is not MISSING:
        calls.call(method, (container, index, item), MISSING)
    elif is_a(container, DICT):
        dicts.set_item(container, index, item)
    elif not is_a(container, LIST):
        raise GiveUp(UNSUPPORTED, container)
    elif is_a(index, SLICE):
        part: Slice = index
        slicing.set_slice(container, part.start, part.stop, part.step, item)
    else:
        _put_at(container, as_index(index), item)


def _put_at(items: Tuple, index: int, item: Value) -> None:
    place = sequences.place_of(index, items.length)
    memory.writing(items)
    items.at[place] = item


def delete(container: Value, index: Value) -> None:
    method = special(container, DELETE_ITEM)
    if method is not MISSING:
        calls.call(method, (container, index), MISSING)
    elif is_a(container, DICT):
        dicts.pop(container, index)
    elif not is_a(container, LIST):
        raise GiveUp(UNSUPPORTED, container)
    elif is_a(index, SLICE):
        part: Slice = index
        slicing.set_slice(container, part.start, part.stop, part.step, MISSING)
    else:
        sequences.pop(container, as_index(index))


@stands_for(operator.contains)
def contains(container: Value, item: Value) -> bool:
    if is_short_text(container):
        return text.contains(container, item)
    method = special(container, CONTAINS)
    if method is not MISSING:
        return comparing.truth(calls.call(method, (container, item), MISSING))
    container = unwrapped(container)
    kind = kind_of(container)
    if kind <= TUPLE:
        return scanning.contains(container, item)
    if kind == DICT:
        return dicts.contains(container, item)
    if kind == SET or kind == FROZENSET:
        return sets.contains(container, item)
    if kind == TEXT:
        return text.contains(container, item)
    if kind == RANGE and (is_int(item) or is_bool(item)):
        numbers: Range = container
        item = plain(item)
        return is_small(item) and in_range(small(item), numbers.start, numbers.length, numbers.step)
    if kind == BYTES:
        part = item if is_a(item, BYTES) else text.bytes_of((item,))
        return text.find(container, part, 0, length_of(container)) >= 0
    for each in container:
        if comparing.same(each, item):
            return True
    return False


@inline
def in_range(number: int, start: int, length: int, step: int) -> bool:
    return (number - start) % step == 0 and 0 <= (number - start) // step < length


@inline
def range_contains(start: int, stop: int, step: int, item: Value) -> bool:
    if is_small(item):
        return in_range(small(item), start, sequences.range_length(start, stop, step), step)
    return contains(sequences.new_range(start, stop, step), item)
