"""Loops, iterators and unpacking."""

from gamesearch.jit.objects.runtime import (
    calls,
    items,
    memory,
    scalars,
    sequences,
    sets,
    slicing,
    text,
)
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    DICT,
    ERRORS,
    FIRST_ERROR,
    FROZENSET,
    GET_ITEM,
    INSTANCE,
    ITEMS,
    ITER,
    ITERATOR,
    KEYS,
    NEXT,
    RANGE,
    SET,
    TEXT,
    TUPLE,
    Array,
    Cursor,
    Dict,
    Iterator,
    Range,
    Set,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    context,
    enter,
    inline,
    machine,
    raw,
    shallow,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    is_a,
    is_exactly,
    is_sequence,
    is_text,
    kind_of,
    special,
    unwrapped,
)

_LONGEST_LISTED = 144
RUNNING, FINISHED = -2, -1
"""Positions of a generator."""
_STOP_ITERATION = FIRST_ERROR + ERRORS.index(StopIteration)


@inline
def loop_source(source: Value) -> Value:
    """What `step` takes: a list or a tuple as it is, or else an iterator."""
    return source if is_sequence(source) else _loop_source(source)


@shallow
def _loop_source(source: Array) -> Value:
    if is_exactly(source, ITERATOR):
        return source
    is_row = is_exactly(source, ARRAY) and source.ndim == 1
    if is_row or is_exactly(source, DICT) or is_exactly(source, SET):
        return new_cursor(source, KEYS)
    return _listed_or_iterator(source)


@shallow
def _listed_or_iterator(source: Range) -> Value:
    """List a short range or string, or a frozenset, which is quicker than to step through it."""
    if is_exactly(source, RANGE) and source.length <= _LONGEST_LISTED:
        made = sequences.new_tuple(source.length)
        for place in range(source.length):
            made.at[place] = source.start + place * source.step
        return made
    if is_text(source) and text.length_of(source) <= _LONGEST_LISTED:
        made = sequences.new_tuple(text.length_of(source))
        for place in range(made.length):
            made.at[place] = text.character_at(source, place)
        return made
    return sets.members_of(source) if is_exactly(source, FROZENSET) else iterator_of(source)


@inline
def step(source: Tuple, position: int) -> Value:
    """The next item, or `MISSING`."""
    if is_sequence(source):
        if position >= source.length:
            return MISSING
        item = source.at[position]
        machine("assume", item is not MISSING)
        return item
    return advance(source)


@inline
def row_in(source: Value) -> Value:
    return source if is_sequence(source) else context.empty_row


@inline
def iterator_in(source: Value) -> Value:
    return MISSING if is_sequence(source) else source


@inline
def step_either(row: Tuple, iterator: Value, position: int) -> Value:
    """As `step`, for a source that was sorted into a row or an iterator before the loop.

    The other of the two is empty.
    """
    if position < row.length:
        return item_of(row, position)
    return MISSING if machine("likely", iterator is MISSING) else advance(iterator)


@shallow
def new_cursor(source: Value, part: int) -> Cursor:
    """An iterator over a built-in container. `part` says what to take from a dict's entries."""
    made: Cursor = memory.new(ITERATOR, Cursor.WORDS)
    made.entry, made.position, made.source, made.part = 0, 0, source, part
    kind = kind_of(source)
    made.version = _version(source) if DICT <= kind < RANGE else 0
    return made


@inline
def _version(source: Value) -> int:
    table: Dict = source
    members: Set = source
    return table.version if is_a(source, DICT) else members.version


@stands_for(iter)
def iterator_of(source: Value, /) -> Value:
    method = special(source, ITER)
    if method is not MISSING:
        made = calls.call(method, (source,), MISSING)
        if not is_a(made, ITERATOR) and special(made, NEXT) is MISSING:
            raise GiveUp(UNSUPPORTED, made)
        return made
    source = unwrapped(source)
    kind = kind_of(source)
    if kind == ITERATOR:
        return source
    if kind > RANGE and (kind != INSTANCE or special(source, GET_ITEM) is MISSING):
        raise GiveUp(UNSUPPORTED, source)
    return new_cursor(source, KEYS)


@shallow
def advance(iterator: Cursor) -> Value:
    """The next item, or `MISSING`. This part takes the steps that need no call."""
    if not (is_a(iterator, ITERATOR) and iterator.position >= 0 and memory.is_new(iterator)):
        return _advance(iterator)
    if iterator.entry:
        return _resume(iterator)
    source, position = iterator.source, iterator.position
    table: Dict = source
    members: Set = source
    array: Array = source
    if is_a(table, DICT) and table.version == iterator.version:
        entry = table.entries + 3 * position
        if position >= table.used:
            return _finish(iterator)
        if entry[1] is not MISSING:
            iterator.position += 1
            return (entry[1], entry[2]) if iterator.part == ITEMS else entry[iterator.part]
    elif is_a(members, SET) and members.version == iterator.version:
        for place in range(position, members.mask + 1):
            if members.entries[2 * place] is not MISSING:
                iterator.position = place + 1
                return members.entries[2 * place]
        return _finish(iterator)
    elif is_a(array, ARRAY) and array.dtype < scalars.OBJECT:
        if position >= array.length3:
            return _finish(iterator)
        iterator.position += 1
        return scalars.new_scalar(array.at[position * array.stride3], array.dtype)
    return _advance(iterator)


@inline
def _finish(iterator: Iterator) -> Value:
    iterator.position = FINISHED
    return MISSING


def _resume(generator: Iterator) -> Value:
    """Run a generator to its next item. Unlike `advance`, this checks the depth."""
    return enter(generator.entry, generator, MISSING)


def _advance(iterator: Iterator) -> Value:
    if not is_a(iterator, ITERATOR):
        return _next_by_method(iterator)
    position = iterator.position
    if position == FINISHED:
        return MISSING
    memory.writing(iterator)
    if iterator.entry:
        if position == RUNNING:
            raise GiveUp("it resumes an iterator that is running, or has raised an error")
        return enter(iterator.entry, iterator, MISSING)
    iterator.position = position + 1
    item = _item_at(iterator, position)  # type: ignore[arg-type]
    if item is MISSING:
        iterator.position = FINISHED
    return item


def _next_by_method(iterator: Value) -> Value:
    method = special(iterator, NEXT)
    if method is MISSING:
        raise GiveUp(UNSUPPORTED, iterator)
    try:
        return calls.call(method, (iterator,), MISSING)
    except StopIteration:
        return MISSING


@inline
def _item_at(cursor: Cursor, position: int) -> Value:
    source = cursor.source
    kind = kind_of(source)
    if kind <= TUPLE:
        row: Tuple = source
        return row.at[position] if position < row.length else MISSING
    if kind == TEXT:
        return text.character_at(source, position) if position < text.length_of(source) else MISSING
    if kind == RANGE:
        numbers: Range = source
        if position >= numbers.length:
            return MISSING
        return numbers.start + position * numbers.step
    if not DICT <= kind < RANGE:
        return _item_by_index(source, position)
    if _version(source) != cursor.version:
        raise GiveUp("it changes a dict or a set while it loops over it")
    if kind == DICT:
        table: Dict = source
        for number in range(position, table.used):
            entry = table.entries + 3 * number
            if entry[1] is not MISSING:
                cursor.position = number + 1
                return (entry[1], entry[2]) if cursor.part == ITEMS else entry[cursor.part]
    else:
        members: Set = source
        for place in range(position, members.mask + 1):
            if members.entries[2 * place] is not MISSING:
                cursor.position = place + 1
                return members.entries[2 * place]
    return MISSING


def _item_by_index(source: Value, position: int) -> Value:
    try:
        return items.get(source, position)
    except (IndexError, StopIteration):
        return MISSING


@stands_for(next)
@inline
def next_of(iterator: Value, default: Value = MISSING, /) -> Value:
    item = advance(iterator)
    return or_default(default) if item is MISSING else item


@inline
def or_default(default: Value) -> Value:
    if default is MISSING:
        raise StopIteration
    return default


@inline
def new_generator(entry: int, words: int) -> Value:
    made: Iterator = memory.new(ITERATOR, words)
    made.entry, made.position = entry, 0
    return made


def generator_failed() -> None:
    """Python turns a `StopIteration` that leaves a generator into another error."""
    if context.error is not MISSING and calls.catches(context.classes[_STOP_ITERATION]):
        context.error = MISSING


@inline
def unpack(source: Tuple, count: int) -> Tuple:
    if not is_sequence(source):
        source = _first_items(source, count + 1)
    if machine("unlikely", source.length != count):
        raise ValueError
    return source


def _first_items(source: Value, most: int) -> Tuple:
    found = sequences.empty_list()
    for item in source:
        sequences.push(found, item)
        if found.length == most:
            break
    return found


def unpack_starred(source: Value, before: int, after: int) -> Tuple:
    """The values for the targets, with a list for the starred one."""
    found = sequences.list_of(source)
    if found.length < before + after:
        raise ValueError
    stop = found.length - after
    middle = slicing.get_slice(found, before, stop, None)
    sequences.splice(found, before, stop, 1)
    found.at[before] = middle
    return found


@inline
def item_of(row: Tuple, place: int) -> Value:
    item = row.at[place]
    machine("assume", raw(item) != 0)
    return item


@inline
def item_of_row(row: Tuple, place: int) -> Value:
    """As `item_of`, but the item may be `MISSING`, which is a substitute's default."""
    return row.at[place]
