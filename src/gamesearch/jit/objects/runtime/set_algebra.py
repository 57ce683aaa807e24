"""Unions, intersections, differences and comparisons of sets.

Each loops over the same operand as CPython does, since that decides the order of the result.
"""

from gamesearch.jit.objects.runtime import (
    dicts,
    hashing,
    memory,
    sets,
    sorting,
)
from gamesearch.jit.objects.runtime.layout import (
    AND,
    DICT,
    EQ,
    GE,
    GT,
    LE,
    NE,
    OR,
    SET,
    SUB,
    XOR,
    Dict,
    Set,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    context,
    machine,
    raw,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_exactly, kind_of


def _filtered(kind: int, source: Set, other: Dict, wanted: bool) -> Set:
    """The members of `source` that are, or are not, in a set or a dict."""
    made = sets.empty(kind)
    taken = sets.used_entries(source.entries, source.mask + 1)
    for number in range(taken.length):
        entry: Values = taken.at[number]
        key, code = entry[0], raw(entry[1])
        if key is MISSING:
            continue
        if sets.is_set(other):
            is_there = sets.has_hashed(other, key, code)  # type: ignore[arg-type]
        else:
            is_there = dicts.entry_of(other, key, code) is not MISSING
        if is_there == wanted:
            sets.add_hashed(made, key, code)
    return made


def intersection(members: Set, other: Value) -> Set:
    kind = kind_of(members)
    if other is members:
        return sets.made_of(kind, members)
    if sets.is_set(other):
        larger, smaller = (other, members) if len(other) > members.length else (members, other)
        return _filtered(kind, smaller, larger, True)
    made = sets.empty(kind)
    for key in other:
        if sets.holds(members, key):
            sets.add(made, key)
            if made.length >= members.length:
                break
    return made


def difference(members: Set, other: Value) -> Set:
    if (sets.is_set(other) or is_exactly(other, DICT)) and members.length >> 2 <= len(other):
        return _filtered(kind_of(members), members, other, False)
    made = sets.made_of(kind_of(members), members)
    subtract(made, other)
    return made


def subtract(members: Set, other: Value) -> None:
    if other is members:
        sets.clear(members)
        return
    memory.writing(members)
    for key in other:
        sets.discard_hashed(members, key, hashing.key_hash(key))
    if members.fill - members.length > members.mask >> 2:
        sets.grow(members)


def toggle(members: Set, other: Value) -> None:
    if other is members:
        sets.clear(members)
        return
    for key in other if sets.is_set(other) or is_exactly(other, DICT) else sets.made_of(SET, other):
        if not sets.discard(members, key):
            sets.add(members, key)


def combine(operation: int, members: Set, other: Value) -> Set:
    if operation == AND:
        return intersection(members, other)
    if operation == SUB:
        return difference(members, other)
    if operation == XOR:
        made = sets.made_of(kind_of(members), other)
        toggle(made, members)
    elif operation == OR:
        made = sets.made_of(kind_of(members), members)
        if other is not members:
            sets.update(made, other)
    else:
        raise GiveUp(UNSUPPORTED, members)
    return made


def combine_in_place(operation: int, members: Set, other: Value) -> Set:
    if operation == OR:
        sets.update(members, other)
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
    entries, size = members.entries, members.mask + 1
    for start in range(0, size, sets.SCANNED):
        keys = sets.keys_among(entries + 2 * start, size - start)
        while keys:
            entry = entries + (2 * start + machine("trailing_zeros", keys))
            if entry[0] is not MISSING and not sets.has_hashed(other, entry[0], raw(entry[1])):
                return False
            keys &= keys - 1
    return True


def compare(relation: int, first: Set, second: Set) -> bool:
    if relation == EQ or relation == NE:
        return (first.length == second.length and is_subset(first, second)) == (relation == EQ)
    context.met_partial_order |= sorting.PARTIAL_ORDER
    if relation == GT or relation == GE:
        first, second = second, first
    may_be_equal = relation == LE or relation == GE
    return (may_be_equal or first.length < second.length) and is_subset(first, second)
