"""Sets and frozensets.

Every step puts a member where CPython would, down to the size of the table and the choice of which
operand to loop over. Rules often loop over a set, and its order then decides the node counts.
"""

from gamesearch.jit.objects.runtime import comparing, dicts, hashing, memory, sequences, sorting
from gamesearch.jit.objects.runtime.layout import (
    AND,
    DICT,
    EQ,
    FROZENSET,
    GE,
    GT,
    LE,
    NE,
    OR,
    SET,
    SUB,
    XOR,
    Dict,
    List,
    Set,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    context,
    inline,
    machine,
    raw,
    stands_for,
    tagged,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_exactly, kind_of

_SMALLEST = 8
_LINEAR_PROBES = 9
_DELETED = -1


@inline
def is_set(value: Value) -> bool:
    return is_a(value, SET) or is_a(value, FROZENSET)


@inline
def is_plain(value: Value) -> bool:
    return is_exactly(value, SET) or is_exactly(value, FROZENSET)


def empty(kind: int = SET) -> Set:
    made: Set = memory.new(kind, Set.WORDS)
    made.finger = made.version = made.hash = 0
    _start(made, _SMALLEST)
    return made


@inline
def _start(members: Set, size: int) -> None:
    members.entries = memory.zeroed(2 * size)
    members.mask = size - 1
    members.length = members.fill = 0
    members.version += 1


@inline
def _probe(members: Set, key: Value, code: int, to_add: bool) -> Values:
    """The entry with that key, or else the free one for it. With no key, nothing is compared."""
    place, perturbation, mask = code & members.mask, code, members.mask
    deleted: Values = MISSING
    while True:
        for step in range(_LINEAR_PROBES + 1 if place + _LINEAR_PROBES <= mask else 1):
            entry = members.entries + 2 * (place + step)
            if entry[0] is MISSING:
                if raw(entry[1]) == 0:
                    return deleted if to_add and deleted is not MISSING else entry
                deleted = entry
            elif key is not MISSING and raw(entry[1]) == code and comparing.same_key(entry[0], key):
                return entry
        perturbation = machine("shift_down", perturbation, 5)
        place = 5 * place + 1 + perturbation & mask


def _has(members: Set, key: Value, code: int) -> bool:
    return _probe(members, key, code, False)[0] is not MISSING


@inline
def _as_key(key: Value) -> Value:
    """A set is looked for as a frozenset."""
    return made_of(FROZENSET, key) if machine("unlikely", is_exactly(key, SET)) else key


def holds(members: Set, key: Value) -> bool:
    """Only `in`, `discard` and `remove` take a set for a frozenset."""
    return _has(members, key, hashing.key_hash(key))


def contains(members: Set, key: Value, /) -> bool:
    key = _as_key(key)
    return _probe(members, key, hashing.key_hash(key), False)[0] is not MISSING


@inline
def _taken(entries: Values, size: int) -> List:
    """The entries that hold a key. No branch is used, as none could be predicted."""
    found, count = sequences.new_list(0, size + 1), 0
    for place in range(size):
        found.at[count] = entries + 2 * place
        count += raw(entries[2 * place]) != 0
    found.length = count
    return found


def members_of(members: Set) -> List:
    found = _taken(members.entries, members.mask + 1)
    for number in range(found.length):
        entry: Values = found.at[number]
        found.at[number] = entry[0]
    return found


def _spread(members: Set, entries: Values, size: int) -> None:
    """Fill an empty table with distinct keys."""
    taken = _taken(entries, size)
    for number in range(taken.length):
        source: Values = taken.at[number]
        entry = _probe(members, MISSING, raw(source[1]), False)
        entry[0], entry[1] = source[0], source[1]
    members.length = members.fill = taken.length


def _resize(members: Set, least: int) -> None:
    size = _SMALLEST
    while size <= least:
        size *= 2
    entries, before = members.entries, members.mask + 1
    if size != _SMALLEST or before != _SMALLEST or members.fill != members.length:
        _start(members, size)
        _spread(members, entries, before)


@inline
def _grow(members: Set) -> None:
    _resize(members, members.length * (2 if members.length > 50000 else 4))


def _add(members: Set, key: Value, code: int) -> None:
    entry = _probe(members, key, code, True)
    if entry[0] is MISSING:
        is_unused = raw(entry[1]) == 0
        entry[0], entry[1] = key, tagged(code)
        members.length += 1
        members.version += 1
        if is_unused:
            members.fill += 1
            if 5 * members.fill >= 3 * members.mask:
                _grow(members)


def add(members: Set, key: Value, /) -> None:
    memory.writing(members)
    _add(members, key, hashing.key_hash(key))


def _discard(members: Set, key: Value, code: int) -> bool:
    entry = _probe(members, key, code, False)
    if entry[0] is MISSING:
        return False
    entry[0], entry[1] = MISSING, tagged(_DELETED)
    members.length -= 1
    members.version += 1
    return True


def discard(members: Set, key: Value) -> bool:
    memory.writing(members)
    key = _as_key(key)
    return _discard(members, key, hashing.key_hash(key))


def pop(members: Set, /) -> Value:
    if members.length == 0:
        raise KeyError
    memory.writing(members)
    place = members.finger & members.mask
    while members.entries[2 * place] is MISSING:
        place = place + 1 & members.mask
    key = members.entries[2 * place]
    _discard(members, key, raw(members.entries[2 * place + 1]))
    members.finger = place + 1
    return key


def clear(members: Set, /) -> None:
    memory.writing(members)
    _start(members, _SMALLEST)


@inline
def _expect(members: Set, more: int) -> None:
    if 5 * (members.fill + more) >= 3 * members.mask:
        _resize(members, 2 * (members.length + more))


def update(members: Set, source: Set) -> None:
    memory.writing(members)
    if not is_set(source):
        if is_exactly(source, DICT):
            _expect(members, source.length)
        for key in source:  # type: ignore[attr-defined]
            _add(members, key, hashing.key_hash(key))
    elif source is not members and source.length:
        _expect(members, source.length)
        members.version += 1
        if members.fill:
            taken = _taken(source.entries, source.mask + 1)
            for number in range(taken.length):
                entry: Values = taken.at[number]
                if entry[0] is not MISSING:  # An `__eq__` may have removed it since.
                    _add(members, entry[0], raw(entry[1]))
        elif members.mask == source.mask and source.fill == source.length:
            memory.copy_words(members.entries, source.entries, 2 * source.mask + 2)
            members.length = members.fill = source.length
        else:
            _spread(members, source.entries, source.mask + 1)


def made_of(kind: int, source: Value) -> Set:
    made = empty(kind)
    if source is not MISSING:
        update(made, source)
    return made


@stands_for(set)
@inline
def set_of(source: Value = MISSING, /) -> Set:
    return made_of(SET, source)


@stands_for(frozenset)
def frozenset_of(source: Value = MISSING, /) -> Set:
    is_one = source is not MISSING and is_exactly(source, FROZENSET)
    return source if is_one else made_of(FROZENSET, source)


def _filtered(kind: int, source: Set, other: Dict, wanted: bool) -> Set:
    """The members of `source` that are, or are not, in a set or a dict."""
    made = empty(kind)
    taken = _taken(source.entries, source.mask + 1)
    for number in range(taken.length):
        entry: Values = taken.at[number]
        key, code = entry[0], raw(entry[1])
        if key is MISSING:
            continue
        if is_set(other):
            is_there = _has(other, key, code)  # type: ignore[arg-type]
        else:
            is_there = dicts.entry_of(other, key, code) is not MISSING
        if is_there == wanted:
            _add(made, key, code)
    return made


def intersection(members: Set, other: Value) -> Set:
    kind = kind_of(members)
    if other is members:
        return made_of(kind, members)
    if is_set(other):
        larger, smaller = (other, members) if len(other) > members.length else (members, other)
        return _filtered(kind, smaller, larger, True)
    made = empty(kind)
    for key in other:
        if holds(members, key):
            add(made, key)
            if made.length >= members.length:
                break
    return made


def difference(members: Set, other: Value) -> Set:
    if (is_set(other) or is_exactly(other, DICT)) and members.length >> 2 <= len(other):
        return _filtered(kind_of(members), members, other, False)
    made = made_of(kind_of(members), members)
    subtract(made, other)
    return made


def subtract(members: Set, other: Value) -> None:
    if other is members:
        clear(members)
        return
    memory.writing(members)
    for key in other:
        _discard(members, key, hashing.key_hash(key))
    if members.fill - members.length > members.mask >> 2:
        _grow(members)


def toggle(members: Set, other: Value) -> None:
    if other is members:
        clear(members)
        return
    for key in other if is_set(other) or is_exactly(other, DICT) else made_of(SET, other):
        if not discard(members, key):
            add(members, key)


def combine(operation: int, members: Set, other: Value) -> Set:
    if operation == AND:
        return intersection(members, other)
    if operation == SUB:
        return difference(members, other)
    if operation == XOR:
        made = made_of(kind_of(members), other)
        toggle(made, members)
    elif operation == OR:
        made = made_of(kind_of(members), members)
        if other is not members:
            update(made, other)
    else:
        raise GiveUp(UNSUPPORTED, members)
    return made


def combine_in_place(operation: int, members: Set, other: Value) -> Set:
    if operation == OR:
        update(members, other)
    elif operation == SUB:
        subtract(members, other)
    elif operation == XOR:
        toggle(members, other)
    else:
        kept = combine(operation, members, other)
        memory.writing(members)
        members.entries, members.mask, members.fill = kept.entries, kept.mask, kept.fill
        members.length, members.version = kept.length, members.version + 1
    return members


def is_subset(members: Set, other: Set) -> bool:
    if members.length > other.length:
        return False
    for place in range(members.mask + 1):
        key = members.entries[2 * place]
        if key is not MISSING and not _has(other, key, raw(members.entries[2 * place + 1])):
            return False
    return True


def compare(relation: int, first: Set, second: Set) -> bool:
    if relation == EQ or relation == NE:
        return (first.length == second.length and is_subset(first, second)) == (relation == EQ)
    context.met_partial_order |= sorting.PARTIAL_ORDER
    if relation == GT or relation == GE:
        first, second = second, first
    may_be_equal = relation == LE or relation == GE
    return (may_be_equal or first.length < second.length) and is_subset(first, second)
