"""The object route's form of `hash_move`: a hash of all that a move holds, however it compares."""

from gamesearch.jit.objects.runtime import hashing, memory
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    AS_PLAIN,
    BYTES,
    DICT,
    FLOAT,
    FROZENSET,
    INT,
    SCALAR,
    SET,
    TEXT,
    TUPLE,
    Dict,
    Set,
    Tuple,
    Value,
    Values,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, address, machine, raw
from gamesearch.jit.objects.runtime.values import class_of, is_object, kind_of, special
from gamesearch.kernel.primitives import GOLDEN

_MOST_OBJECTS = 2000
_DEEPEST = 8


def hash_move(move: Value) -> int:
    objects_left: Words = memory.allocate(1)
    objects_left[0] = _MOST_OBJECTS
    return machine("shift_down", _mixed(_of(move, _DEEPEST, objects_left)), 33) | 1


def _mixed(code: int) -> int:
    return (code ^ machine("shift_down", code, 29)) * GOLDEN


def _of(value: Value, levels: int, objects_left: Words) -> int:
    if not is_object(value) or value is MISSING:
        return raw(value)
    kind = kind_of(value)
    if kind == TEXT or kind == BYTES or kind == FLOAT or kind == INT:
        return hashing.hash_of(value)
    if levels == 0 or objects_left[0] == 0:
        return 0
    objects_left[0] -= 1
    if kind == ARRAY or kind == SCALAR:
        return _of(special(value, AS_PLAIN)(value), levels, objects_left)
    slots = class_of(value).slots
    code = class_of(value).origin + _of_row(
        address(raw(value) - 8 * slots), slots, levels, objects_left
    )
    if kind <= TUPLE:
        row: Tuple = value
        return code + _of_row(row.at, row.length, levels, objects_left)
    # The order of a dict or a set must make no difference.
    if kind == DICT:
        table: Dict = value
        for number in range(table.used):
            if table.entries[3 * number + 1] is not MISSING:
                code += _of_row(table.entries + (3 * number + 1), 2, levels, objects_left)
    elif kind == SET or kind == FROZENSET:
        members: Set = value
        for place in range(members.mask + 1):
            if members.entries[2 * place] is not MISSING:
                code += _of_row(members.entries + 2 * place, 1, levels, objects_left)
    elif slots == 0 and memory.is_constant(value):  # A sentinel.
        return raw(value)
    return code


def _of_row(row: Values, count: int, levels: int, objects_left: Words) -> int:
    code = count
    for place in range(count):
        code = _mixed(_mixed(code) + _of(row[place], levels - 1, objects_left))
    return code
