"""Copying a value out of the arena, so that it outlives the node that made it."""

from gamesearch.jit.objects.runtime import (
    copying,
    hashing,
    ints,
    memory,
)
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    DICT,
    EQ,
    FLOAT,
    FROZENSET,
    INSTANCE,
    INT,
    RANGE,
    SCALAR,
    SCALAR_CLASSES,
    TEXT,
    TUPLE,
    Array,
    BigInt,
    Dict,
    Instance,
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
)
from gamesearch.jit.objects.runtime.values import (
    class_of,
    is_object,
    kind_of,
    slots_of,
    special,
)


def promote(value: Value, memo: Dict, whole: bool) -> Value:
    """A copy that shares nothing with the arena, made wherever `context.top` now points.

    Unless `whole` is true, an object that is compared by identity keeps nothing but its identity.
    `memo` is a dict in the arena with room to spare, which breaks cycles.
    """
    if not is_object(value) or value is MISSING or memory.is_constant(value):
        return value
    kind = kind_of(value)
    if kind == TEXT or kind == BYTES:
        string: Text = copying.copy_fields(value, Text.WORDS)
        string.at = memory.duplicate(string.at, (string.length << 2 * string.is_wide >> 3) + 2)
        return string
    if kind == INT:
        return copying.copy_fields(value, BigInt.WORDS + ints.limb_count(value))
    if kind == FLOAT or kind == SCALAR or kind == RANGE:
        return copying.copy_fields(value, Range.WORDS if kind == RANGE else Scalar.WORDS)
    if kind == ARRAY:
        return _promote_array(value)
    if kind > FROZENSET and kind != INSTANCE:
        raise GiveUp("a key or a move holds a value that cannot be kept", value)
    is_mutable = kind != TUPLE and kind != FROZENSET
    if is_mutable and copying.recall(memo, value) is not MISSING:
        return copying.recall(memo, value)
    made = copying.shallow_copy(value)
    if is_mutable and memo.used < memo.room:
        copying.remember(memo, value, made)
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
    _promote_each(address(raw(made) - 8 * slots), slots, 1, memo, whole)
    if kind <= TUPLE:
        row: Tuple = made
        _promote_each(row.at, row.length, 1, memo, whole)
    elif kind == DICT:
        table: Dict = made
        for number in range(table.used):
            if table.entries[3 * number + 1] is not MISSING:
                _promote_each(table.entries + (3 * number + 1), 2, 1, memo, whole)
    elif kind != INSTANCE:
        members: Set = made
        _promote_each(members.entries, members.mask + 1, 2, memo, whole)
    return made


@inline
def _promote_each(row: Values, count: int, stride: int, memo: Dict, whole: bool) -> None:
    for place in range(count):
        if is_object(row[stride * place]):
            row[stride * place] = promote(row[stride * place], memo, whole)


def _promote_array(array: Array) -> Array:
    if array.dtype >= SCALAR_CLASSES:
        raise GiveUp("a key or a move holds an array of strings or objects", array)
    owner: Array = array.base
    made: Array = copying.copy_fields(array, Array.WORDS)
    if memory.is_constant(owner):
        return made
    base: Array = made if owner is array else copying.copy_fields(owner, Array.WORDS)
    start = memory.duplicate(owner.at, owner.size)
    made.at = address(start + raw(array.at) - raw(owner.at))
    base.at, base.base, made.base = start, base, base
    return made
