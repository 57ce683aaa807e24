"""Sets and frozensets.

Every step puts a member where CPython would, down to the size of the table and the choice of which
operand to loop over. Rules often loop over a set, and its order then decides the node counts.
"""

from gamesearch.jit.objects.runtime import comparing, hashing, memory, sequences
from gamesearch.jit.objects.runtime.layout import (
    DICT,
    FROZENSET,
    SET,
    List,
    Set,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    inline,
    machine,
    raw,
    shallow,
    stands_for,
    tagged,
)
from gamesearch.jit.objects.runtime.values import is_a, is_exactly, is_object

SCANNED = 32
"""How many entries `keys_among` covers."""
_SMALLEST = 8
_LINEAR_PROBES = 9
_DELETED = -1
_EVEN_BITS = 0x5555


@inline
def is_set(value: Value) -> bool:
    return is_a(value, SET) or is_a(value, FROZENSET)


@inline
def is_plain(value: Value) -> bool:
    return is_exactly(value, SET) or is_exactly(value, FROZENSET)


@inline
def _new(kind: int) -> Set:
    """A set with no table yet."""
    made: Set = memory.new(kind, Set.WORDS)
    made.finger = made.version = made.hash = 0
    return made


@shallow
def empty(kind: int = SET) -> Set:
    made = _new(kind)
    _start(made, _SMALLEST)
    return made


@inline
def _start(members: Set, size: int) -> None:
    members.entries = memory.zeroed(2 * size)
    members.mask = size - 1
    members.length = members.fill = 0
    members.version += 1


@inline
def _probe(members: Set, key: Value, code: int, to_add: bool, may_compare: bool) -> Values:
    """The key's entry, or else the free entry where it belongs.

    Unless `may_compare` is true, any entry with that hash counts as the key's. If the key is
    `MISSING`, none does.
    """
    place, perturbation, mask, step = code & members.mask, code, members.mask, 0
    deleted: Values = MISSING
    while True:
        entry = members.entries + 2 * (place + step)
        if entry[0] is MISSING:
            if machine("likely", raw(entry[1]) == 0):
                return deleted if to_add and deleted is not MISSING else entry
            deleted = entry
        elif key is not MISSING and raw(entry[1]) == code:
            if not may_compare or comparing.same(entry[0], key):
                return entry
        if step < _LINEAR_PROBES and place + _LINEAR_PROBES <= mask:
            step += 1
        else:
            perturbation = machine("shift_down", perturbation, 5)
            place, step = 5 * place + 1 + perturbation & mask, 0


@inline
def _is_decided(entry: Values, key: Value) -> bool:
    """Whether a probe that compared no keys has found the right entry."""
    return entry[0] is MISSING or machine("likely", comparing.evidently_same(entry[0], key))


def _entry_by_comparing(members: Set, key: Value, code: int, to_add: bool) -> Values:
    return _probe(members, key, code, to_add, True)


@shallow
def has_hashed(members: Set, key: Value, code: int) -> bool:
    entry = _probe(members, key, code, False, False)
    if _is_decided(entry, key):
        return entry[0] is not MISSING
    return _has_by_comparing(members, key, code)


@shallow
def _has_by_comparing(members: Set, key: Value, code: int) -> bool:
    return _entry_by_comparing(members, key, code, False)[0] is not MISSING


@inline
def _as_key(key: Value) -> Value:
    """The key to look for. Python looks for a set as the equal frozenset."""
    return made_of(FROZENSET, key) if machine("unlikely", is_exactly(key, SET)) else key


def holds(members: Set, key: Value) -> bool:
    """`key in members`, except that a set as the key is an error, as it is for most methods."""
    return has_hashed(members, key, hashing.key_hash(key))


@shallow
def contains(members: Set, key: Value, /) -> bool:
    if members.length == 0 and not is_object(key):
        return False
    code = hashing.evident_hash(key)
    return _contains(members, key) if code == hashing.NO_HASH else has_hashed(members, key, code)


def _contains(members: Set, key: Value) -> bool:
    key = _as_key(key)
    return has_hashed(members, key, hashing.hash_of(key))


@inline
def used_entries(entries: Values, size: int) -> List:
    """The entries that hold a key."""
    found, count = sequences.new_list(0, size), 0
    for start in range(0, size, SCANNED):
        keys = keys_among(entries + 2 * start, size - start)
        while keys:
            found.at[count] = entries + (2 * start + machine("trailing_zeros", keys))
            keys, count = keys & keys - 1, count + 1
    found.length = count
    return found


@inline
def keys_among(entries: Values, size: int) -> int:
    """A bit for each word that is a key, in up to `SCANNED` entries."""
    keys = 0
    for start in range(0, 2 * min(size, SCANNED), 16):
        zeros: int = machine("words_equal", entries + start, 0)
        zeros |= machine("words_equal", entries + (start + 8), 0) << 8
        keys |= (~zeros & _EVEN_BITS) << start
    return keys


def members_of(members: Set) -> List:
    found = used_entries(members.entries, members.mask + 1)
    for number in range(found.length):
        entry: Values = found.at[number]
        found.at[number] = entry[0]
    return found


def _spread(members: Set, entries: Values, size: int) -> None:
    """Fill an empty table with distinct keys."""
    taken = used_entries(entries, size)
    for number in range(taken.length):
        source: Values = taken.at[number]
        entry = _probe(members, MISSING, raw(source[1]), False, False)
        entry[0], entry[1] = source[0], source[1]
    members.length = members.fill = taken.length


@inline
def _size_for(least: int) -> int:
    """The smallest table with more entries than that."""
    zeros: int = machine("leading_zeros", least)
    return max(1 << 64 - zeros, _SMALLEST)


def _resize(members: Set, least: int) -> None:
    size = _size_for(least)
    entries, before = members.entries, members.mask + 1
    if size != _SMALLEST or before != _SMALLEST or members.fill != members.length:
        _start(members, size)
        _spread(members, entries, before)


@inline
def grow(members: Set) -> None:
    return _resize(members, members.length * (2 if members.length > 50000 else 4))


@shallow
def add_hashed(members: Set, key: Value, code: int) -> None:
    entry = _probe(members, key, code, True, False)
    if not _is_decided(entry, key):
        return _add_by_comparing(members, key, code)
    return _occupy(members, entry, key, code)


@shallow
def _add_by_comparing(members: Set, key: Value, code: int) -> None:
    _occupy(members, _entry_by_comparing(members, key, code, True), key, code)


@inline
def _occupy(members: Set, entry: Values, key: Value, code: int) -> None:
    """Put a key in the entry that a probe gave, unless the key is there already."""
    if entry[0] is MISSING:
        is_unused = raw(entry[1]) == 0
        entry[0], entry[1] = key, tagged(code)
        members.length += 1
        members.version += 1
        if is_unused:
            members.fill += 1
            if 5 * members.fill >= 3 * members.mask:
                return grow(members)
    return None


@shallow
def add(members: Set, key: Value, /) -> None:
    code = hashing.evident_hash(key)
    if code == hashing.NO_HASH or not memory.is_new(members):
        return _hash_and_add(members, key)
    return add_hashed(members, key, code)


def _hash_and_add(members: Set, key: Value) -> None:
    memory.writing(members)
    add_hashed(members, key, hashing.hash_of(key))


def discard_hashed(members: Set, key: Value, code: int) -> bool:
    entry = _entry_by_comparing(members, key, code, False)
    if entry[0] is MISSING:
        return False
    entry[0], entry[1] = MISSING, tagged(_DELETED)
    members.length -= 1
    members.version += 1
    return True


def discard(members: Set, key: Value) -> bool:
    memory.writing(members)
    key = _as_key(key)
    return discard_hashed(members, key, hashing.key_hash(key))


def pop(members: Set, /) -> Value:
    if members.length == 0:
        raise KeyError
    memory.writing(members)
    place = members.finger & members.mask
    while members.entries[2 * place] is MISSING:
        place = place + 1 & members.mask
    key = members.entries[2 * place]
    discard_hashed(members, key, raw(members.entries[2 * place + 1]))
    members.finger = place + 1
    return key


def clear(members: Set, /) -> None:
    memory.writing(members)
    _start(members, _SMALLEST)


@inline
def _expect(members: Set, more: int) -> None:
    """Make room for `more` members, if CPython would."""
    if 5 * (members.fill + more) >= 3 * members.mask:
        _resize(members, 2 * (members.length + more))


def update(members: Set, source: Set) -> None:
    memory.writing(members)
    if not is_set(source):
        if is_exactly(source, DICT):
            _expect(members, source.length)
        for key in source:  # type: ignore[attr-defined]
            add_hashed(members, key, hashing.key_hash(key))
    elif source is not members and source.length:
        _expect(members, source.length)
        members.version += 1
        if members.fill:
            taken = used_entries(source.entries, source.mask + 1)
            for number in range(taken.length):
                entry: Values = taken.at[number]
                if entry[0] is not MISSING:  # An `__eq__` may have removed it since.
                    add_hashed(members, entry[0], raw(entry[1]))
        elif members.mask == source.mask and source.fill == source.length:
            memory.copy_words(members.entries, source.entries, 2 * source.mask + 2)
            members.length = members.fill = source.length
        else:
            _spread(members, source.entries, source.mask + 1)


def made_of(kind: int, source: Set) -> Set:
    """A new set or frozenset of the items of `source`, which may be `MISSING`."""
    if source is not MISSING and is_set(source) and source.fill == source.length:
        size = _size_for(2 * source.length) if source.length > 4 else _SMALLEST
        if size == source.mask + 1:  # CPython copies the table as it is.
            made = _new(kind)
            made.entries = memory.allocate(2 * size)
            memory.copy_to_top(made.entries, source.entries, 2 * size)
            made.mask, made.length, made.fill = source.mask, source.length, source.length
            return made
    made = empty(kind)
    if source is not MISSING:
        update(made, source)
    return made


@stands_for(set)
@inline
def set_of(source: Value = MISSING, /) -> Set:
    return empty() if source is MISSING else made_of(SET, source)


@stands_for(frozenset)
def frozenset_of(source: Value = MISSING, /) -> Set:
    is_one = source is not MISSING and is_exactly(source, FROZENSET)
    return source if is_one else made_of(FROZENSET, source)
