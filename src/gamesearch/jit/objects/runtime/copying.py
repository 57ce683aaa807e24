"""`copy` and `deepcopy`."""

import copy as python_copy

from gamesearch.jit.objects.runtime import (
    calls,
    dicts,
    memory,
    scanning,
    sequences,
    sets,
)
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    COPY,
    DEEP_COPY,
    DICT,
    FROZENSET,
    FUNCTION,
    INSTANCE,
    ITERATOR,
    LIST,
    OPAQUE,
    RANGE,
    SET,
    SET_ITEM,
    SLICE,
    TEXT,
    TUPLE,
    Address,
    Dict,
    Function,
    Instance,
    List,
    Set,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    inline,
    machine,
    raw,
    stands_for,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    class_of,
    is_exactly,
    is_object,
    kind_of,
    slots_of,
    special,
)

_NO_COPY = "it copies a value that has no compiled copy"


@inline
def _duplicate(source: Address, words: int) -> Address:
    """As `memory.duplicate`, but quicker for a few words. It may read past the source."""
    start = memory.allocate(words)
    memory.copy_to_top(start, source, words)
    return start


@inline
def copy_fields(value: Value, words: int) -> Value:
    """A copy of an object's slots and fields, which shares what they point to."""
    slots = class_of(value).slots
    return tagged(_duplicate(raw(value) - 8 * slots, slots + words) + 8 * slots)


def shallow_copy(value: Value) -> Value:
    kind = kind_of(value)
    if kind == INSTANCE:
        instance: Instance = copy_fields(value, Instance.WORDS)
        instance.identity = instance.origin = 0
        return instance
    if kind <= TUPLE:
        row: List = copy_fields(value, List.WORDS if kind == LIST else Tuple.WORDS)
        row.at = _duplicate(row.at, row.length)
        if kind == LIST:
            row.room = row.length
        return row
    if kind == DICT:
        table: Dict = copy_fields(value, Dict.WORDS)
        dicts.fill(table, value)
        return table
    members: Set = copy_fields(value, Set.WORDS)
    members.entries = memory.duplicate(members.entries, 2 * members.mask + 2)
    return members


@inline
def _is_atomic(value: Value, kind: int) -> bool:
    if kind == INSTANCE:
        return class_of(value).members is not None
    if kind == OPAQUE or kind == ITERATOR or kind == SLICE or kind == ARRAY:
        raise GiveUp(_NO_COPY, value)
    if kind == DICT and special(value, SET_ITEM) is not MISSING:  # Python fills the copy by that.
        raise GiveUp(_NO_COPY, value)
    if kind == FUNCTION:
        function: Function = value
        if function.entry == 0:
            raise GiveUp(_NO_COPY, value)
    return kind == TEXT or kind == BYTES or kind >= RANGE


@stands_for(python_copy.copy)
def copy(x: Value) -> Value:
    if not is_object(x) or is_exactly(x, TUPLE) or is_exactly(x, FROZENSET):
        return x
    if special(x, COPY) is not MISSING:
        return calls.call(special(x, COPY), (x,), MISSING)
    kind = kind_of(x)
    if _is_atomic(x, kind):
        return x
    if is_exactly(x, SET):
        return sets.made_of(SET, x)
    if kind == SET or kind == FROZENSET:
        raise GiveUp(_NO_COPY, x)
    return shallow_copy(x)


@stands_for(id)
@inline
def identity(value: Value, /) -> int:
    if not is_object(value):
        raise GiveUp("it takes the id of a number or a string")
    return raw(value)


@stands_for(python_copy.deepcopy)
def deepcopy(x: Value, memo: Value = None) -> Value:
    if memo is None:
        memo = dicts.empty(32)
    elif not is_exactly(memo, DICT):
        raise GiveUp(_NO_COPY, memo)
    return _deep(x, memo)


@inline
def _deep(value: Value, memo: Dict) -> Value:
    if not is_object(value) or value is MISSING:
        return value
    return _deep_list(value, memo) if is_exactly(value, LIST) else _deep_object(value, memo)


def _deep_list(row: List, memo: Dict) -> Value:
    known = recall(memo, row)
    if known is not MISSING:
        return known
    made = sequences.new_list(row.length, row.length)
    memory.copy_to_top(made.at, row.at, row.length)
    remember(memo, row, made)
    for start in range(0, made.length, 8):
        objects = scanning.objects_among(made, start)
        while objects:
            place: int = start + machine("trailing_zeros", objects)
            made.at[place], objects = _deep(made.at[place], memo), objects & objects - 1
    return made


@inline
def recall(memo: Dict, value: Value) -> Value:
    """The copy that has been made of a value, or `MISSING`."""
    entry = dicts.entry_of(memo, raw(value), raw(value))
    return MISSING if entry is MISSING else entry[2]


@inline
def remember(memo: Dict, value: Value, made: Value) -> None:
    dicts.insert(memo, raw(value), raw(value), made)


def _deep_object(value: Value, memo: Dict) -> Value:
    kind, method = kind_of(value), special(value, DEEP_COPY)
    if method is MISSING:
        function: Function = value
        if kind == FUNCTION and function.entry == 0:
            return calls.bound_method(function.captured[0], _deep(function.captured[1], memo))
        if _is_atomic(value, kind):
            return value
        if is_exactly(value, TUPLE) and _is_flat(value):
            return value
    made = recall(memo, value)
    if made is not MISSING:
        return made
    if method is not MISSING:
        made = calls.call(method, (value, memo), MISSING)
    elif kind == TUPLE:
        made = _deep_tuple(value, memo)
    elif kind == SET or kind == FROZENSET:
        if not is_exactly(value, kind):
            raise GiveUp(_NO_COPY, value)
        made = sets.made_of(kind, [_deep(member, memo) for member in value])
    else:
        made = shallow_copy(value)
        remember(memo, value, made)
        _deepen(made, kind, memo)
        return made
    if recall(memo, value) is not MISSING and method is MISSING:
        return recall(memo, value)
    dicts.set_item(memo, raw(value), made)
    return made


@inline
def _is_flat(row: Tuple) -> bool:
    for place in range(row.length):
        if is_object(row.at[place]):
            return False
    return True


def _deep_tuple(row: Tuple, memo: Dict) -> Value:
    made: Tuple = shallow_copy(row)
    _deepen(made, TUPLE, memo)
    for place in range(row.length):
        if made.at[place] is not row.at[place]:
            return made
    return row if is_exactly(row, TUPLE) else made


@inline
def _deepen(made: Value, kind: int, memo: Dict) -> None:
    """Replace each part of a shallow copy with a deep one."""
    slots = slots_of(made)
    for slot in range(class_of(made).slots):
        slots[-1 - slot] = _deep(slots[-1 - slot], memo)
    if kind <= TUPLE:
        row: Tuple = made
        for place in range(row.length):
            row.at[place] = _deep(row.at[place], memo)
    elif kind == DICT:
        table: Dict = made
        entries, used, has_new_keys = table.entries, table.used, False
        for number in range(used):
            entry = entries + 3 * number
            if entry[1] is not MISSING:
                entry[2] = _deep(entry[2], memo)
                key = _deep(entry[1], memo)
                has_new_keys = has_new_keys or key is not entry[1]
                entry[1] = key
        if has_new_keys:
            dicts.clear(table)
            for number in range(used):
                if entries[3 * number + 1] is not MISSING:
                    dicts.set_item(table, entries[3 * number + 1], entries[3 * number + 2])
