"""The compiled form of `kernel/content_key.py`. It must make the very same tuple."""

from gamesearch.jit.objects.runtime import dicts, memory, sequences, sets
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    DICT,
    FLOAT,
    FROZENSET,
    HASH,
    INSTANCE,
    INT,
    LIST,
    SET,
    TEXT,
    TUPLE,
    Dict,
    List,
    Set,
    Struct,
    Tuple,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    inline,
    raw,
    stands_for,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    class_of,
    is_a,
    is_bool,
    is_exactly,
    is_object,
    kind_of,
    plain,
    slots_of,
    small,
    special,
)
from gamesearch.kernel import content_key
from gamesearch.kernel.content_key import (
    AGAIN_MARK,
    ATOM,
    BY_VALUE,
    DEEPEST,
    HAS_CONSTANTS,
    ITEMS_MARK,
    ITSELF_MARK,
    LENGTH_SHIFT,
    LIST_MARK,
    OBJECT_MARK,
    PLACE_SHIFT,
    SEQUENCE,
    TUPLE_MARK,
    UNORDERED,
    WHOLE,
)

_UNREADABLE = "its state holds a value that cannot be looked into"


class Walk(Struct):
    treatments: Dict
    constants: Set
    atoms: List
    marks: List
    seen: List
    """The mutable parts that have been met. A state has few enough to search them in turn."""


@stands_for(content_key.contents_of)
def contents_of(state: Value, treatments: Dict, constants: Set) -> Value:
    walk: Walk = memory.allocate(Walk.WORDS)
    walk.treatments, walk.constants = treatments, constants
    walk.atoms, walk.marks = sequences.new_list(0, 128), sequences.new_list(0, 32)
    walk.seen = sequences.new_list(0, 32)
    _add(walk, state, 0)
    key, count = walk.atoms, walk.atoms.length
    sequences.extend(key, walk.marks)
    sequences.push(key, count)
    sequences.push(key, "end")
    return sequences.frozen(key)


@inline
def _is_plain(value: Value) -> bool:
    if not is_object(value):
        return not is_bool(value)
    return is_exactly(value, TEXT) or is_exactly(value, INT) or is_exactly(value, BYTES)


def _add(walk: Walk, value: Value, depth: int) -> None:
    if is_exactly(value, TUPLE):
        return _add_row(walk, TUPLE_MARK, value, depth)
    seen = walk.seen
    for number in range(seen.length if is_object(value) else 0):
        if seen.at[number] is value:
            return _mark(walk, AGAIN_MARK, number)
    if is_exactly(value, LIST):
        sequences.push(seen, value)
        return _add_row(walk, LIST_MARK, value, depth)

    kind = class_of(value)
    treatment = small(dicts.get(walk.treatments, kind, 0))
    if treatment & ATOM or _is_plain(value):
        return sequences.push(walk.atoms, value)
    is_scalar = is_bool(value) or is_exactly(value, FLOAT) or kind.members is not None
    if not (is_scalar or treatment & BY_VALUE):
        sequences.push(seen, value)
    is_constant = (
        depth != 0 and treatment & HAS_CONSTANTS != 0 and sets.contains(walk.constants, value)
    )
    if is_scalar or is_constant or treatment & WHOLE:
        _mark(walk, ITSELF_MARK, 0)
        sequences.push(walk.atoms, kind)
        return sequences.push(walk.atoms, value)
    if treatment & SEQUENCE:
        _mark(walk, OBJECT_MARK, 0)
        sequences.push(walk.atoms, kind)
        return _add_row(walk, ITEMS_MARK, sequences.list_of(value), depth)
    items = _add_class(walk, value)
    _push_items(items, value, treatment & UNORDERED == 0)
    return _add_row(walk, ITEMS_MARK, items, depth)


def _add_class(walk: Walk, owner: Value) -> List:
    """Add an object's class and the names of its attributes, and return their values."""
    places: Tuple = class_of(owner).attribute_slots
    if places is None:
        raise GiveUp(_UNREADABLE, owner)
    start, found = walk.atoms.length, sequences.new_list(0, places.length + 1)
    sequences.push(walk.atoms, class_of(owner))
    for number in range(places.length):
        pair: Tuple = places.at[number]
        value = slots_of(owner)[-1 - small(pair.at[1])]
        if value is not MISSING:
            sequences.push(walk.atoms, pair.at[0])
            sequences.push(found, value)
    sequences.push(walk.marks, start << PLACE_SHIFT | found.length << LENGTH_SHIFT | OBJECT_MARK)
    return found


def _add_row(walk: Walk, mark: int, items: Tuple, depth: int) -> None:
    if depth == DEEPEST:
        raise GiveUp(_UNREADABLE, items)
    _mark(walk, mark, items.length)
    for place in range(items.length):
        if _is_plain(items.at[place]):
            sequences.push(walk.atoms, items.at[place])
        else:
            _add(walk, items.at[place], depth + 1)


@inline
def _mark(walk: Walk, mark: int, number: int) -> None:
    sequences.push(walk.marks, walk.atoms.length << PLACE_SHIFT | number << LENGTH_SHIFT | mark)


def _push_items(items: List, value: Value, keeps_order: bool) -> None:
    kind = kind_of(value)
    if kind <= TUPLE:
        row: Tuple = value
        for place in range(row.length):
            sequences.push(items, row.at[place])
    elif kind == DICT:
        table: Dict = value
        entries = _entries(table.entries + 1, table.used, 3, table.length, 0 if keeps_order else -1)
        _push_column(items, entries, table.length, 0)
        _push_column(items, entries, table.length, 1)
    elif kind == SET or kind == FROZENSET:
        members: Set = value
        entries = _entries(members.entries, members.mask + 1, 2, members.length, 1)
        _push_column(items, entries, members.length, 0)


def _entries(keys: Values, count: int, stride: int, length: int, hash_at: int) -> Values:
    """The addresses of a table's keys. They are sorted by the hashes beside them, at `hash_at`."""
    found: Values = memory.allocate(length)
    used = 0
    for number in range(count):
        key = keys[stride * number]
        if key is not MISSING:
            found[used], used = tagged(raw(keys + stride * number)), used + 1
            if is_a(plain(key), INSTANCE) and special(key, HASH) is MISSING:
                hash_at = 0
    gap = used if hash_at else 1
    while gap > 1:  # Shell's sort.
        gap = gap // 3 if gap > 8 else 1
        for end in range(gap, used):
            entry, place = found[end], end
            while place >= gap and _precedes(entry, found[place - gap], hash_at):
                found[place], place = found[place - gap], place - gap
            found[place] = entry
    return found


@inline
def _precedes(first: Value, second: Value, hash_at: int) -> bool:
    """Keys with one hash keep the table's order, as they do in Python's stable sort."""
    one: Values = address(raw(first))
    other: Values = address(raw(second))
    if one[hash_at] is other[hash_at]:
        return raw(first) < raw(second)
    return raw(one[hash_at]) < raw(other[hash_at])


def _push_column(items: List, entries: Values, length: int, column: int) -> None:
    for place in range(length):
        entry: Values = address(raw(entries[place]))
        sequences.push(items, entry[column])
