"""Lists, tuples and ranges."""

from gamesearch.jit.objects.runtime import memory, sets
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
    kind_of,
)

_FIRST_ROOM = 8
LARGEST_BOUND = 1 << 61


@inline
def new_tuple(length: int) -> Tuple:
    """A new tuple, whose items the caller sets."""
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
def new_like(model: Value, length: int) -> Tuple:
    return new_tuple(length) if kind_of(model) == TUPLE else new_list(length, length)


@inline
def _copy_items(target: Values, source: Values, count: int) -> None:
    if count > 8:
        memory.copy_words(target, source, count)
    else:
        for place in range(count):
            target[place] = source[place]


@inline
def assume_row(row: Tuple, length: int) -> None:
    """Tell LLVM that this is a list or a tuple, and its length unless that is -1."""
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


@inline
def _is_short(value: Tuple) -> bool:
    """Whether a value is a list or a tuple that one block copy covers."""
    return is_sequence(value) and machine("likely", value.length <= SLACK_WORDS)


@inline
def short_list(items: Values, length: int) -> List:
    made = new_list(length, length)
    machine("move_block", made.at, items)
    return made


@stands_for(list)
@shallow
def list_of(source: Tuple = MISSING, /) -> List:
    if source is not MISSING and _is_short(source):
        return short_list(source.at, source.length)
    return _list_of(source)


def _list_of(source: Tuple) -> List:
    if source is not MISSING and is_sequence(source):
        made = new_list(source.length, source.length)
        memory.copy_words(made.at, source.at, source.length)
        return made
    if source is not MISSING and sets.is_plain(source):
        return sets.members_of(source)
    made = empty_list()
    if source is not MISSING:
        extend(made, source)
    return made


@stands_for(tuple)
@inline
def tuple_of(source: Tuple = (), /) -> Tuple:  # type: ignore[assignment]
    return source if is_exactly(source, TUPLE) else frozen(list_of(source))


@inline
def frozen(items: List) -> Tuple:
    """Turn a list that nothing else refers to into a tuple."""
    items.header = TUPLE << 8 | TUPLE
    return items


@inline
def as_sequence(source: Value) -> Tuple:
    return source if is_sequence(source) else list_of(source)


@shallow
def concatenate(first: Tuple, second: Tuple) -> Tuple:
    made = new_like(first, first.length + second.length)
    memory.copy_to_top(made.at, first.at, first.length)
    if second.length == 1:  # A block load would stall on an item that was just stored.
        made.at[first.length] = second.at[0]
    else:
        memory.copy_to_top(made.at + first.length, second.at, second.length)
    return made


@shallow
def concatenate_three(first: Tuple, middle: Tuple, last: Tuple) -> Tuple:
    """Join three tuples, of which the middle one is short."""
    made = new_tuple(first.length + middle.length + last.length)
    memory.copy_to_top(made.at, first.at, first.length)
    for place in range(middle.length):
        made.at[first.length + place] = middle.at[place]
    memory.copy_to_top(made.at + (first.length + middle.length), last.at, last.length)
    return made


@shallow
def repeat(items: Tuple, count: int) -> Tuple:
    count = min(max(count, 0), memory.CALL_BYTES) if items.length else 0
    made = new_like(items, items.length * count)
    if items.length == 1:
        item = items.at[0]
        for place in range(count):
            made.at[place] = item
    else:
        for turn in range(count):
            memory.copy_to_top(made.at + turn * items.length, items.at, items.length)
    return made


@inline
def place_of(index: int, length: int) -> int:
    """The place of an index that may count from the end. Raise `IndexError` if there is none."""
    if machine("likely", machine("below", index, length)):
        return index
    if not machine("below", index + length, length):
        raise IndexError
    return index + length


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
    if memory.is_new(items) and (place == 0 or place == items.length - 1):
        items.length -= 1
        if place < items.length:  # The list moves up, so that a queue need not be copied.
            items.at, items.room = items.at + 1, items.room - 1
    else:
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
    if not machine("below", (start + LARGEST_BOUND) | (stop + LARGEST_BOUND), 2 * LARGEST_BOUND):
        raise GiveUp("a range has more than 61 bits")
    if step > 0:
        return (stop - start - 1) // step + 1 if start < stop else 0
    return (start - stop - 1) // -step + 1 if start > stop else 0


@inline
def first_count(start: int) -> int:
    """Check the start of `enumerate`, so that its count need never be checked for overflow."""
    if start > LARGEST_BOUND:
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
