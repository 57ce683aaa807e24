"""Words for keys, and numbers for moves: the very ones that the Python path gives.

That is why the two paths fill a table alike, and so visit the same nodes. The Python forms are
`Shape.pack`, `KeyNumbers.number` and `primitives.number_move`.
"""

import sys

from gamesearch.jit.objects.runtime import (
    dicts,
    hashing,
    ints,
    memory,
    promotion,
    sequences,
)
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    AS_PLAIN,
    BYTES,
    DICT,
    FLOAT,
    HASH,
    INSTANCE,
    LIST,
    NEEDS_ROOM,
    NEEDS_SERIALS,
    OUT_OF_MEMORY,
    SCALAR,
    SET,
    TUPLE,
    Dict,
    List,
    Store,
    Text,
    Tuple,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    bits_of,
    context,
    inline,
    machine,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    float_in,
    is_a,
    is_int,
    is_object,
    is_small,
    kind_of,
    plain,
    small,
    special,
)
from gamesearch.kernel.primitives import GOLDEN
from gamesearch.kernel.tablebase_view import NO_ROW

SERIALS_START, SERIALS_STOP = 0x6B3D_A91C << 32, 0x6B3D_AA1C << 32
ARRAY_MARK = sys.intern("<array>")
PACKED = -2
MOST_MOVE_NUMBERS = 1 << 16
MEMO_BYTES = 1 << 28
INT_SHAPE, FLOAT_SHAPE, BOOL_SHAPE = range(3)
"""In a shape. A tuple stands for a tuple, and a list for the dtype, lengths and size of a block."""


def lock(store: Store) -> None:
    while not machine("swap_if", raw(store), 0, 1):
        pass


@inline
def unlock(store: Store) -> None:
    machine("release", raw(store), 0)


def keep(store: Store, code: int, key: Value, value: Value, is_number: bool) -> None:
    """Add an entry to the recent ones, with copies in the store's own memory."""
    memo: Dict = dicts.empty(8 if _is_flat(key) and is_number else 64)
    top, limit = context.top, context.limit
    context.top, context.limit = store.top, store.limit
    try:
        if store.recent is MISSING:
            store.recent = dicts.empty()
            store.top = context.top
        kept = value if is_number else promotion.promote(value, memo, True)
        dicts.insert(store.recent, code, promotion.promote(key, memo, False), kept)
        store.top = context.top
    finally:
        context.top, context.limit = top, limit
        if context.verdict == OUT_OF_MEMORY:
            context.verdict, context.culprit = NEEDS_ROOM, tagged(raw(store))


@inline
def _is_flat(key: Value) -> bool:
    return not is_object(key) or kind_of(key) != INSTANCE


def find(table: Dict, key: Value, code: int) -> Values:
    return MISSING if table is MISSING else dicts.entry_of(table, key, code)


def _serial_of(key: Value) -> int:
    store = context.keys
    if store is MISSING:
        context.verdict, context.culprit = NEEDS_SERIALS, MISSING
        raise GiveUp
    key = _hashable(key)
    code = hashing.hash_of(key)
    lock(store)
    try:
        while store.survivors_left:
            old = store.older.entries + 3 * store.survivors[store.survivors_left - 1]
            keep(store, raw(old[0]), old[1], old[2], True)
            store.survivors_left -= 1
        entry = find(store.recent, key, code)
        if entry is not MISSING:
            return raw(entry[2])
        if store.serials_left == 0:
            context.verdict, context.culprit = NEEDS_SERIALS, key
            raise GiveUp
        entry = find(store.older, key, code)
        serial = store.serial if entry is MISSING else raw(entry[2])
        keep(store, code, key, tagged(serial), True)
        if entry is not MISSING:
            dicts.remove(store.older, entry)
        store.serial += 1
        store.serials_left -= 1
        return serial
    finally:
        unlock(store)


def _hashable(key: Value) -> Value:
    """The key, with each array replaced by a tuple that starts with `ARRAY_MARK`."""
    if is_a(key, ARRAY):
        return ARRAY_MARK, *_block_of(key)
    if is_a(key, TUPLE) and _holds_array(key):
        return sequences.frozen([_hashable(item) for item in key])  # type: ignore[arg-type]
    return key


def _holds_array(key: Tuple) -> bool:
    for place in range(key.length):
        item = key.at[place]
        if is_a(item, ARRAY) or (is_a(item, TUPLE) and _holds_array(item)):
            return True
    return False


def _block_of(value: Value) -> Value:
    """The dtype, lengths and bytes of an array, or the number that a NumPy scalar is."""
    return special(value, AS_PLAIN)(value)


def _pack(shape: Value, value: Value, words: List) -> bool:
    """Add a value's words, or return False if it does not have the shape."""
    if is_a(shape, TUPLE):
        shapes: Tuple = shape
        items: Tuple = value
        if not is_a(items, TUPLE) or items.length != shapes.length:
            return False
        for place in range(items.length):
            if is_small(items.at[place]) and raw(shapes.at[place]) == 2 * INT_SHAPE + 1:
                sequences.push(words, tagged(small(items.at[place])))
            elif not _pack(shapes.at[place], items.at[place], words):
                return False
        return True
    if is_a(shape, LIST):
        if is_a(value, ARRAY) and shape[0] is not None:
            dtype, lengths, data = _block_of(value)
            return dtype == shape[0] and lengths == shape[1] and _pack_bytes(data, words)
        is_bytes = is_a(value, BYTES) and shape[0] is None
        return is_bytes and len(value) == shape[1][0] and _pack_bytes(value, words)
    number = plain(_block_of(value) if is_a(value, SCALAR) else value)
    if not (is_int(number) or is_a(number, FLOAT)):
        return False
    if small(shape) == FLOAT_SHAPE:
        real = ints.to_float(number) if is_int(number) else float_in(number)
        sequences.push(words, tagged(bits_of(real)))
        return not is_int(number) or number == real
    if not is_int(number):
        real = float_in(number)
        if not machine("abs", real) < 1e19 or machine("floor", real) != real:
            return False
        number = ints.truncate(real)
    sequences.push(words, tagged(ints.limb(number, 0)))
    return ints.limb_count(number) == 1 and (small(shape) == INT_SHAPE or 0 <= number <= 1)


def _pack_bytes(data: Text, words: List) -> bool:
    for start in range(0, data.length, 8):
        word: int = machine("unaligned_word", data.at + start)
        left = data.length - start
        sequences.push(words, tagged(word & (1 << 8 * left) - 1 if left < 8 else word))
    return True


def write_key(key: Value) -> None:
    """Put a key's words in the context."""
    if context.key_shape is not None:
        words = sequences.new_list(0, context.key_width)
        if _pack(context.key_shape, key, words):
            memory.copy_words(context.key_words, words.at, words.length)
            if not SERIALS_START <= context.key_words[0] < SERIALS_STOP:
                return
    machine("clear", context.key_words, 8 * context.key_width)
    context.key_words[0] = _serial_of(key)


def find_exact_key(key: Value) -> int:
    """The key's row in the tablebase, or `NO_ROW`; or `PACKED`, with its words in the context."""
    if context.exact_shape is not None:
        words = sequences.new_list(0, context.exact_width)
        if _pack(context.exact_shape, key, words):
            memory.copy_words(context.exact_words, words.at, words.length)
            return PACKED
    if context.exact_rows is MISSING:
        return NO_ROW
    key = _hashable(key)
    entry = dicts.entry_of(context.exact_rows, key, hashing.hash_of(key))
    return NO_ROW if entry is MISSING else raw(entry[2])


def recall(key: Value) -> Value:
    """What a function under `functools.cache` gave for this key, or `MISSING`."""
    entry = find(context.memos.recent, key, hashing.hash_of(key))
    return MISSING if entry is MISSING else entry[2]


def remember(key: Value, answer: Value) -> Value:
    """Keep an answer, and return the kept copy.

    A full store is never emptied, as states refer to it.
    """
    store = context.memos
    if store.limit - store.top < MEMO_BYTES // 2:
        return answer
    keep(store, hashing.hash_of(key), key, answer, False)
    return store.recent.entries[3 * store.recent.used - 1]


def _is_unhashable(move: Value) -> bool:
    kind = kind_of(move)
    if special(move, HASH) is not MISSING:
        return special(move, HASH) is None
    if kind == TUPLE:
        for item in move:
            if is_object(item) and _is_unhashable(item):
                return True
    return kind == LIST or kind == DICT or kind == SET


def number_move(move: Value) -> int:
    store = context.moves
    if is_object(move) and _is_unhashable(move):
        return 0
    code = hashing.hash_of(move)
    entry = find(store.recent, move, code)
    if entry is not MISSING:
        return raw(entry[2])
    known = 0 if store.recent is MISSING else store.recent.length
    if known == MOST_MOVE_NUMBERS:
        context.verdict, context.culprit = NEEDS_SERIALS, MISSING
        raise GiveUp
    words, number = sequences.empty_list(), known
    if _flatten(move, words):
        total, factor = 0, GOLDEN
        for place in range(words.length):
            total, factor = total + raw(words.at[place]) * factor, factor * GOLDEN
        number = machine("shift_down", (total ^ machine("shift_down", total, 32)) * GOLDEN, 32)
    keep(store, code, move, tagged(number), True)
    return number


def _flatten(move: Value, words: List) -> bool:
    """As `_pack`, but by the move's own shape."""
    if is_a(move, TUPLE):
        for item in move:
            if not _flatten(item, words):
                return False
        return len(move) > 0
    if is_a(move, BYTES):
        return len(move) > 0 and _pack_bytes(move, words)
    number = plain(_block_of(move) if is_a(move, SCALAR) else move)
    return _pack(FLOAT_SHAPE if is_a(number, FLOAT) else INT_SHAPE, number, words)
