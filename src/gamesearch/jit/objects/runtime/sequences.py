"""Lists, tuples and ranges."""

from gamesearch.jit.objects.runtime import comparing, memory, sets
from gamesearch.jit.objects.runtime.layout import (
    LIST,
    RANGE,
    SLACK_WORDS,
    TUPLE,
    List,
    Range,
    Tuple,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    context,
    inline,
    machine,
    raw,
    shallow,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    as_index,
    is_exactly,
    is_sequence,
    is_short_text,
    is_small,
    kind_of,
    small,
    whole_number,
)

_FIRST_ROOM = 8
_LARGEST_BOUND = 1 << 61


@inline
def new_tuple(length: int) -> Tuple:
    """The caller fills it."""
    made: Tuple = memory.new(TUPLE, Tuple.WORDS + length)
    made.length, made.at = length, address(raw(made) + 8 * Tuple.WORDS)
    return made


@inline
def new_list(length: int, room: int) -> List:
    made: List = memory.new(LIST, List.WORDS + room)
    made.length, made.room, made.at = length, room, address(raw(made) + 8 * List.WORDS)
    return made


@inline
def empty_list() -> List:
    return new_list(0, _FIRST_ROOM)


@inline
def _new_like(model: Value, length: int) -> Tuple:
    return new_tuple(length) if kind_of(model) == TUPLE else new_list(length, length)


@inline
def _copy_items(target: Values, source: Values, count: int) -> None:
    if count > 8:
        memory.copy_words(target, source, count)
    else:
        for place in range(count):
            target[place] = source[place]


@inline
def _copy_to_top(target: Values, source: Values, count: int) -> None:
    """Nothing lies after the target, so a few items too many cost less than a loop."""
    if count > SLACK_WORDS:
        memory.copy_words(target, source, count)
    else:
        machine("move_block", target, source)


@inline
def assume_row(row: Tuple, length: int) -> None:
    machine("assume", raw(row) & 7 == 0)
    machine("assume", row.header & 255 <= TUPLE)
    if length >= 0:
        machine("assume", row.length == length)


@shallow
def reserve(items: List, needed: int) -> None:
    room = max(needed, 2 * items.room, _FIRST_ROOM)
    if raw(items.at + items.room) == context.top and raw(items) >= context.floor:
        memory.allocate(room - items.room)
    else:
        moved = memory.allocate(room)
        memory.copy_words(moved, items.at, items.length)
        items.at = moved
    items.room = room


@inline
def push(items: List, item: Value) -> None:
    """Append to a list that this call made."""
    if machine("unlikely", items.length == items.room):
        reserve(items, items.length + 1)
    items.at[items.length] = item
    items.length += 1


@inline
def append(items: List, item: Value, /) -> None:
    memory.writing(items)
    push(items, item)


def extend(items: List, more: Tuple, /) -> None:
    memory.writing(items)
    if not is_sequence(more):
        for item in more:  # type: ignore[attr-defined]
            push(items, item)
        return
    length = items.length + more.length
    if length > items.room:
        reserve(items, length)
    _copy_items(items.at + items.length, more.at, more.length)
    items.length = length


@stands_for(list)
def list_of(source: Tuple = MISSING, /) -> List:
    if source is not MISSING and is_sequence(source):
        made = new_list(source.length, source.length)
        _copy_to_top(made.at, source.at, source.length)
        return made
    if source is not MISSING and sets.is_plain(source):
        return sets.members_of(source)
    made = empty_list()
    if source is not MISSING:
        extend(made, source)
    return made


@stands_for(tuple)
def tuple_of(source: Tuple = MISSING, /) -> Tuple:
    if source is MISSING:
        return new_tuple(0)
    if is_exactly(source, TUPLE):
        return source
    if not is_sequence(source):
        return frozen(list_of(source))
    made = new_tuple(source.length)
    _copy_to_top(made.at, source.at, source.length)
    return made


@inline
def frozen(items: List) -> Tuple:
    """A list that nothing else refers to, as a tuple."""
    items.header = TUPLE << 8 | TUPLE
    return items


@inline
def as_sequence(source: Value) -> Tuple:
    return source if is_sequence(source) else list_of(source)


@shallow
def concatenate(first: Tuple, second: Tuple) -> Tuple:
    made = _new_like(first, first.length + second.length)
    _copy_to_top(made.at, first.at, first.length)
    _copy_to_top(made.at + first.length, second.at, second.length)
    return made


@shallow
def repeat(items: Tuple, count: int) -> Tuple:
    count = min(max(count, 0), memory.CALL_BYTES) if items.length else 0
    made = _new_like(items, items.length * count)
    if items.length == 1:
        item = items.at[0]
        for place in range(count):
            made.at[place] = item
    else:
        for turn in range(count):
            _copy_to_top(made.at + turn * items.length, items.at, items.length)
    return made


@inline
def place_of(index: int, length: int) -> int:
    """An index that may count from the end."""
    if machine("likely", machine("below", index, length)):
        return index
    if not machine("below", index + length, length):
        raise IndexError
    return index + length


@inline
def find(items: Tuple, wanted: Value, start: int, stop: int) -> int:
    """The first place of an equal item, or -1."""
    while start < min(stop, items.length):
        if comparing.same(items.at[start], wanted):
            return start
        start += 1
    return -1


def count(items: Tuple, wanted: Value, /) -> int:
    found = 0
    if is_small(wanted) or is_short_text(wanted):
        doubts = 0
        for place in range(items.length):
            word = raw(items.at[place])
            found += word == raw(wanted)
            doubts += word & 5 == 0
        if doubts == 0:
            return found
        found = 0
    for item in items:  # type: ignore[attr-defined]
        found += comparing.same(item, wanted)
    return found


@shallow
def splice(items: List, start: int, stop: int, added: int) -> None:
    """Put a gap for `added` items in place of a stretch."""
    memory.writing(items)
    length = items.length + added - (stop - start)
    if length > items.room:
        reserve(items, length)
    memory.copy_words(items.at + (start + added), items.at + stop, items.length - stop)
    items.length = length


@shallow
def pop(items: List, index: int = -1, /) -> Value:
    place = place_of(index, items.length)
    item = items.at[place]
    splice(items, place, place + 1, 0)
    return item


def reverse(items: List, /) -> None:
    memory.writing(items)
    reverse_part(items.at, 0, items.length)


@inline
def reverse_part(row: Values, start: int, stop: int) -> None:
    for step in range((stop - start) >> 1):
        row[start + step], row[stop - 1 - step] = row[stop - 1 - step], row[start + step]


@inline
def range_length(start: int, stop: int, step: int) -> int:
    if step == 0:
        raise ValueError
    if not machine("below", (start + _LARGEST_BOUND) | (stop + _LARGEST_BOUND), 2 * _LARGEST_BOUND):
        raise GiveUp("a range has more than 61 bits")
    if step > 0:
        return (stop - start - 1) // step + 1 if start < stop else 0
    return (start - stop - 1) // -step + 1 if start > stop else 0


@inline
def first_count(start: int) -> int:
    """For `enumerate`, whose count is never checked again."""
    if start > _LARGEST_BOUND:
        raise GiveUp("a count has more than 61 bits")
    return start


@inline
def new_range(start: int, stop: int, step: int) -> Range:
    length = range_length(start, stop, step)
    made: Range = memory.new(RANGE, Range.WORDS)
    made.length, made.start, made.stop, made.step = length, start, stop, step
    return made


@stands_for(range)
@inline
def range_of(first: int, stop: Value = MISSING, step: int = 1, /) -> Range:
    return new_range(0, first, 1) if stop is MISSING else new_range(first, as_index(stop), step)


def _far(bound: Value) -> int:
    """A slice may end anywhere, even at `sys.maxsize`."""
    return as_index(max(min(whole_number(bound), _LARGEST_BOUND), -_LARGEST_BOUND))


@inline
def clamped(bound: Value, length: int, step: int, default: int) -> int:
    """One end of a slice."""
    if bound is None:
        return default
    place, lowest = small(bound) if is_small(bound) else _far(bound), 0 if step > 0 else -1
    return max(place + length, lowest) if place < 0 else min(place, length + lowest)


@inline
def places(start: Value, stop: Value, step: Value, length: int) -> Range:
    """The places that a slice picks."""
    stride = 1 if step is None else as_index(step)
    first = clamped(start, length, stride, 0 if stride > 0 else length - 1)
    return new_range(first, clamped(stop, length, stride, length if stride > 0 else -1), stride)


@shallow
def get_slice(items: Tuple, start: Value, stop: Value, step: Value) -> Tuple:
    if step is None:
        first = clamped(start, items.length, 1, 0)
        length = max(clamped(stop, items.length, 1, items.length) - first, 0)
        if length == items.length and is_exactly(items, TUPLE):
            return items
        made = _new_like(items, length)
        _copy_to_top(made.at, items.at + first, length)
        return made
    picked = places(start, stop, step, items.length)
    made = _new_like(items, picked.length)
    for place in range(picked.length):
        made.at[place] = items.at[picked.start + place * picked.step]
    return made


def set_slice(items: List, start: Value, stop: Value, step: Value, source: Value) -> None:
    """With no source, delete the slice."""
    added = list_of(source)
    picked = places(start, stop, step, items.length)
    if picked.step == 1:
        splice(items, picked.start, picked.start + picked.length, added.length)
        memory.copy_words(items.at + picked.start, added.at, added.length)
    elif source is MISSING:
        for turn in range(picked.length):
            pop(items, picked.start + turn * (picked.step - 1 if picked.step > 0 else picked.step))
    elif added.length != picked.length:
        raise ValueError
    else:
        memory.writing(items)
        for place in range(picked.length):
            items.at[picked.start + place * picked.step] = added.at[place]
