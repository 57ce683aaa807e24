"""`copy`, `deepcopy`, and the copies that outlive the arena."""

import copy as python_copy

from gamesearch.jit.objects.runtime import calls, dicts, hashing, ints, memory, sets
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    COPY,
    DEEP_COPY,
    DICT,
    EQ,
    FLOAT,
    FROZENSET,
    FUNCTION,
    INSTANCE,
    INT,
    ITERATOR,
    LIST,
    OPAQUE,
    RANGE,
    SCALAR,
    SCALAR_CLASSES,
    SET,
    SET_ITEM,
    SLICE,
    TEXT,
    TUPLE,
    Array,
    BigInt,
    Dict,
    Function,
    Instance,
    List,
    Range,
    Scalar,
    Set,
    Text,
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
    is_exactly,
    is_object,
    kind_of,
    slots_of,
    special,
)

_NO_COPY = "it copies a value that has no compiled copy"


def _shell(value: Value, words: int) -> Value:
    """A copy of an object's slots and fields, which shares what they point to."""
    slots = class_of(value).slots
    return tagged(memory.duplicate(raw(value) - 8 * slots, slots + words) + 8 * slots)


def _shallow(value: Value) -> Value:
    kind = kind_of(value)
    if kind == INSTANCE:
        instance: Instance = _shell(value, Instance.WORDS)
        instance.identity = instance.origin = 0
        return instance
    if kind <= TUPLE:
        row: List = _shell(value, List.WORDS if kind == LIST else Tuple.WORDS)
        row.at = memory.duplicate(row.at, row.length)
        if kind == LIST:
            row.room = row.length
        return row
    if kind == DICT:
        table: Dict = _shell(value, Dict.WORDS)
        dicts.fill(table, value)
        return table
    members: Set = _shell(value, Set.WORDS)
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
    return _shallow(x)


@stands_for(id)
@inline
def identity(value: Value, /) -> int:
    if not is_object(value):
        raise GiveUp("it takes the id of a number or a string")
    return raw(value)


@stands_for(python_copy.deepcopy)
def deepcopy(x: Value, memo: Value = None) -> Value:
    if memo is None:
        memo = dicts.empty(16)
    elif not is_exactly(memo, DICT):
        raise GiveUp(_NO_COPY, memo)
    return _deep(x, memo)


@inline
def _deep(value: Value, memo: Dict) -> Value:
    return _deep_object(value, memo) if is_object(value) and value is not MISSING else value


@inline
def _recall(memo: Dict, value: Value) -> Value:
    entry = dicts.entry_of(memo, raw(value), raw(value))
    return MISSING if entry is MISSING else entry[2]


@inline
def _remember(memo: Dict, value: Value, made: Value) -> None:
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
    made = _recall(memo, value)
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
        made = _shallow(value)
        _remember(memo, value, made)
        _deepen(made, kind, memo)
        return made
    if _recall(memo, value) is not MISSING and method is MISSING:
        return _recall(memo, value)
    dicts.set_item(memo, raw(value), made)
    return made


@inline
def _is_flat(row: Tuple) -> bool:
    for place in range(row.length):
        if is_object(row.at[place]):
            return False
    return True


def _deep_tuple(row: Tuple, memo: Dict) -> Value:
    made: Tuple = _shallow(row)
    _deepen(made, TUPLE, memo)
    for place in range(row.length):
        if made.at[place] is not row.at[place]:
            return made
    return row if is_exactly(row, TUPLE) else made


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


def lasting(value: Value, memo: Dict, whole: bool) -> Value:
    """A copy that shares nothing with the arena, made wherever `context.top` now points.

    Unless it is to be `whole`, an object that is compared by identity keeps only that.
    `memo` is a dict in the arena with room to spare, which breaks cycles.
    """
    if not is_object(value) or value is MISSING or memory.is_constant(value):
        return value
    kind = kind_of(value)
    if kind == TEXT or kind == BYTES:
        string: Text = _shell(value, Text.WORDS)
        string.at = memory.duplicate(string.at, (string.length << 2 * string.is_wide >> 3) + 2)
        return string
    if kind == INT:
        return _shell(value, BigInt.WORDS + ints.limb_count(value))
    if kind == FLOAT or kind == SCALAR or kind == RANGE:
        return _shell(value, Range.WORDS if kind == RANGE else Scalar.WORDS)
    if kind == ARRAY:
        return _lasting_array(value)
    if kind > FROZENSET and kind != INSTANCE:
        raise GiveUp("a key or a move holds a value that cannot be kept", value)
    is_mutable = kind != TUPLE and kind != FROZENSET
    if is_mutable and _recall(memo, value) is not MISSING:
        return _recall(memo, value)
    made = _shallow(value)
    if is_mutable and memo.used < memo.room:
        _remember(memo, value, made)
    slots = class_of(value).slots
    if kind == INSTANCE:
        kept: Instance = made
        original: Instance = value
        kept.identity, kept.origin = hashing.identity_of(value), original.origin
        if special(value, EQ) is MISSING and not (whole or class_of(value).wraps):
            for slot in range(slots):
                slots_of(made)[-1 - slot] = MISSING
            return made
    whole = whole or is_mutable
    _keep_each(address(raw(made) - 8 * slots), slots, 1, memo, whole)
    if kind <= TUPLE:
        row: Tuple = made
        _keep_each(row.at, row.length, 1, memo, whole)
    elif kind == DICT:
        table: Dict = made
        for number in range(table.used):
            if table.entries[3 * number + 1] is not MISSING:
                _keep_each(table.entries + (3 * number + 1), 2, 1, memo, whole)
    elif kind != INSTANCE:
        members: Set = made
        _keep_each(members.entries, members.mask + 1, 2, memo, whole)
    return made


@inline
def _keep_each(row: Values, count: int, stride: int, memo: Dict, whole: bool) -> None:
    for place in range(count):
        if is_object(row[stride * place]):
            row[stride * place] = lasting(row[stride * place], memo, whole)


def _lasting_array(array: Array) -> Array:
    if array.dtype >= SCALAR_CLASSES:
        raise GiveUp("a key or a move holds an array of strings or objects", array)
    owner: Array = array.base
    made: Array = _shell(array, Array.WORDS)
    if memory.is_constant(owner):
        return made
    base: Array = made if owner is array else _shell(owner, Array.WORDS)
    start = memory.duplicate(owner.at, owner.size)
    made.at = address(start + raw(array.at) - raw(owner.at))
    base.at, base.base, made.base = start, base, base
    return made
