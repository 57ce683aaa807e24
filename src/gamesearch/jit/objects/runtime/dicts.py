"""Dicts. They keep the order of insertion, so their table need not be like CPython's."""

from gamesearch.jit.objects.runtime import calls, comparing, hashing, items, memory
from gamesearch.jit.objects.runtime.layout import (
    DICT,
    ITER,
    KEYS_OF,
    NO_ITEM,
    SPREAD,
    Dict,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    inline,
    machine,
    raw,
    shallow,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    is_a,
    is_exactly,
    is_object,
    small,
    special,
)

FIRST_ROOM = 8
_UNDECIDED = 1


def empty(room: int = FIRST_ROOM) -> Dict:
    """A new dict. `room` is a power of two."""
    made: Dict = memory.new(DICT, Dict.WORDS)
    made.version = 0
    start(made, room)
    return made


@inline
def start(table: Dict, room: int) -> None:
    """Give a dict an empty table."""
    index, entries = memory.zeroed(SPREAD // 2 * room), memory.allocate(3 * room)
    table.index, table.entries, table.room = index, entries, room
    table.length = table.used = 0


@inline
def _home(table: Dict, code: int) -> int:
    """The place in the index where the search for a hash starts."""
    return code * hashing.GOLDEN >> 32 & SPREAD * table.room - 1


@inline
def _probe(table: Dict, key: Value, code: int, may_compare: bool) -> Values:
    """The key's entry, or `MISSING`.

    Unless `may_compare` is true, this gives the first entry with that hash, whatever its key.
    """
    place = _home(table, code)
    while table.index[place]:
        entry = table.entries + 3 * (table.index[place] - 1)
        if raw(entry[0]) == code and entry[1] is not MISSING:
            if not may_compare or comparing.same(entry[1], key):
                return entry
        place = place + 1 & SPREAD * table.room - 1
    return MISSING


@inline
def entry_of(table: Dict, key: Value, code: int) -> Values:
    """The hash, the key and the value, or `MISSING`."""
    entry = _probe(table, key, code, False)
    if entry is MISSING or machine("likely", comparing.evidently_same(entry[1], key)):
        return entry
    return _entry_by_comparing(table, key, code)


def _entry_by_comparing(table: Dict, key: Value, code: int) -> Values:
    return _probe(table, key, code, True)


@inline
def _evident_entry(table: Dict, key: Value) -> Values:
    """As `entry_of`, but the address `_UNDECIDED` if a call would be needed to hash or compare."""
    code = hashing.evident_hash(key)
    if code == hashing.NO_HASH:
        return address(_UNDECIDED)
    entry = _probe(table, key, code, False)
    is_decided = entry is MISSING or comparing.evidently_same(entry[1], key)
    if machine("likely", is_decided):
        return entry
    return address(_UNDECIDED)


@inline
def at_first_try(table: Dict, key: Value) -> Values:
    """The entry for a small int or a short string, or `MISSING` if it takes a second probe."""
    number = table.index[_home(table, small(key) if raw(key) & 1 else hashing.likely_hash(key))]
    entry = table.entries + 3 * (number - 1)
    return entry if machine("likely", number != 0 and entry[1] is key) else MISSING


@inline
def item_by_word(table: Dict, key: Value) -> Value:
    """`table[key]`, for a short string as the key and most likely a dict as the table."""
    if machine("likely", is_exactly(table, DICT)):
        entry = at_first_try(table, key)
        if entry is not MISSING:
            return entry[2]
    return items.get_any(table, key)


@shallow
def get(table: Dict, key: Value, default: Value = None, /) -> Value:
    entry = _evident_entry(table, key)
    if raw(entry) == _UNDECIDED:
        return _get(table, key, default)
    return default if entry is MISSING else entry[2]


def _get(table: Dict, key: Value, default: Value) -> Value:
    entry = entry_of(table, key, hashing.hash_of(key))
    return default if entry is MISSING else entry[2]


@shallow
def contains(table: Dict, key: Value, /) -> bool:
    entry = _evident_entry(table, key)
    return _contains(table, key) if raw(entry) == _UNDECIDED else entry is not MISSING


def _contains(table: Dict, key: Value) -> bool:
    return entry_of(table, key, hashing.hash_of(key)) is not MISSING


@shallow
def get_item(table: Dict, key: Value, /) -> Value:
    entry = _evident_entry(table, key)
    return _get_item(table, key) if entry is MISSING or raw(entry) == _UNDECIDED else entry[2]


def _get_item(table: Dict, key: Value) -> Value:
    value = _get(table, key, MISSING)
    if value is not MISSING:
        return value
    method = special(table, NO_ITEM)
    if method is MISSING:
        raise KeyError
    return calls.call(method, (table, key), MISSING)


@inline
def _append(table: Dict, code: int, key: Value, value: Value) -> None:
    entry = table.entries + 3 * table.used
    entry[0], entry[1], entry[2] = tagged(code), key, value
    table.used += 1
    table.length += 1
    place = _home(table, code)
    while table.index[place]:
        place = place + 1 & SPREAD * table.room - 1
    table.index[place] = table.used


@inline
def insert(table: Dict, code: int, key: Value, value: Value) -> None:
    """Add a key that is not there."""
    if machine("unlikely", table.used == table.room):
        _rebuild(table)
    _append(table, code, key, value)
    table.version += 1


def _rebuild(table: Dict) -> None:
    """Make room, by dropping the deleted entries or by doubling."""
    entries, used = table.entries, table.used
    start(table, 2 * table.room if 2 * table.length > used else table.room)
    for number in range(used):
        entry = entries + 3 * number
        if entry[1] is not MISSING:
            _append(table, raw(entry[0]), entry[1], entry[2])


@inline
def _put(table: Dict, code: int, key: Value, value: Value) -> None:
    entry = entry_of(table, key, code)
    if entry is MISSING:
        insert(table, code, key, value)
    else:
        entry[2] = value


def set_item(table: Dict, key: Value, value: Value, /) -> None:
    memory.writing(table)
    _put(table, hashing.key_hash(key), key, value)


@inline
def remove(table: Dict, entry: Values) -> None:
    entry[1] = MISSING
    table.length -= 1
    table.version += 1


def pop(table: Dict, key: Value, default: Value = MISSING, /) -> Value:
    entry = entry_of(table, key, hashing.key_hash(key))
    if entry is MISSING:
        if default is MISSING:
            raise KeyError
        return default
    memory.writing(table)
    remove(table, entry)
    return entry[2]


def pop_item(table: Dict, last: bool) -> Value:
    for turn in range(table.used):
        entry = table.entries + 3 * (table.used - 1 - turn if last else turn)
        key = entry[1]
        if key is not MISSING:
            memory.writing(table)
            remove(table, entry)
            return key, entry[2]
    raise KeyError


def clear(table: Dict, /) -> None:
    memory.writing(table)
    start(table, FIRST_ROOM)
    table.version += 1


@inline
def fill(target: Dict, source: Dict) -> None:
    """Give a new dict the items of another."""
    target.index = memory.allocate(SPREAD // 2 * source.room)
    memory.copy_to_top(target.index, source.index, SPREAD // 2 * source.room)
    target.entries = memory.allocate(3 * source.room)
    memory.copy_to_top(target.entries, source.entries, 3 * source.used)
    target.length, target.used, target.room = source.length, source.used, source.room


def copy(table: Dict, /) -> Dict:
    made: Dict = memory.new(DICT, Dict.WORDS)
    made.version = 0
    fill(made, table)
    return made


@inline
def set_value(table: Dict, number: int, value: Value) -> None:
    """Set a value by the entry's number, in a new dict whose keys are known."""
    table.entries[3 * number + 2] = value


def update(table: Dict, source: Dict) -> None:
    memory.writing(table)
    if is_a(source, DICT) and special(source, ITER) is MISSING:
        if table.used == 0 and table is not source:
            fill(table, source)
            table.version += 1
            return
        for number in range(source.used):
            entry = source.entries + 3 * number
            if entry[1] is not MISSING:
                _put(table, raw(entry[0]), entry[1], entry[2])
        return
    if special(source, KEYS_OF) is not MISSING:
        for key in list(calls.call(special(source, KEYS_OF), (source,), MISSING)):
            _put(table, hashing.hash_of(key), key, source[key])
        return
    if is_a(source, DICT):
        raise GiveUp(UNSUPPORTED, source)
    for key, value in source:  # type: ignore[attr-defined]
        _put(table, hashing.key_hash(key), key, value)


def equal(first: Dict, second: Dict) -> bool:
    if first.length != second.length:
        return False
    for number in range(first.used):
        entry = first.entries + 3 * number
        if entry[1] is not MISSING:
            other = second.entries + 3 * number
            if number >= second.used or other[1] is not entry[1] or is_object(entry[1]):
                other = entry_of(second, entry[1], raw(entry[0]))
            if other is MISSING or not comparing.same(entry[2], other[2]):
                return False
    return True


def merge(table: Dict, source: Value) -> None:
    """`**source` in a display."""
    if not is_a(source, DICT) and special(source, KEYS_OF) is MISSING:
        raise GiveUp(UNSUPPORTED, source)
    update(table, source)
