"""The arena, and the trail that lets a call of the rules be undone.

A call may change the objects that it made as it likes. Before it first changes an older one, as a
move that is made and then taken back does, that object's memory is saved on the trail.
"""

from gamesearch.jit.objects.runtime import sameness, values
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    DICT,
    FROZENSET,
    INSTANCE,
    LIST,
    OUT_OF_MEMORY,
    REFUSED,
    SET,
    SPREAD,
    Address,
    Array,
    Dict,
    List,
    Object,
    Set,
    Struct,
    Value,
    Values,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    context,
    inline,
    machine,
    raw,
    shallow,
    tagged,
)

CALL_BYTES = 1 << 29
"""The most that one call of the rules may allocate."""
CHANGES_A_CONSTANT = (
    "it changes a field, a global or a cached value, and those are constants once compiled. "
    "Keep all that changes in the state, and use functools.cache in place of a memo"
)

_STACK_BYTES = 1 << 19
# Python's own limit is higher during a search, so Python is the one to say what is too deep.
_DEEPEST = 4000
SHALLOW = 32
# Python can be interrupted, so a loop that may never end is left to it.
_PATIENCE = 1 << 27


class Saved(Struct):
    """A stretch of memory as it was. The words follow."""

    previous: Value
    owner: Value
    start: Values
    length: int


@inline
def allocate(words: int) -> Address:
    start = context.top
    if machine("unlikely", machine("below", (context.limit - start) >> 3, words)):
        context.verdict = OUT_OF_MEMORY
        raise GiveUp
    context.top = start + 8 * words
    return address(start)


@inline
def new(kind: int, words: int) -> Value:
    """An object of a built-in class."""
    made: Object = allocate(words)
    made.header = kind << 8 | kind
    return made


@inline
def copy_words(target: Address, source: Address, count: int) -> None:
    machine("move", target, source, 8 * count)


@inline
def zeroed(words: int) -> Address:
    start = allocate(words)
    machine("clear", start, 8 * words)
    return start


@inline
def duplicate(source: Address, words: int) -> Address:
    start = allocate(words)
    copy_words(start, source, words)
    return start


@inline
def in_arena(value: Value) -> bool:
    return machine("below", raw(value) - context.base, context.end - context.base)


@inline
def is_constant(value: Value) -> bool:
    is_shared = context.shared_constants <= raw(value) < context.shared_constants_end
    return is_shared or context.constants <= raw(value) < context.constants_end


@inline
def is_new(value: Value) -> bool:
    """Whether this call made it."""
    return machine("below", raw(value) - context.floor, CALL_BYTES)


@inline
def writing(owner: Value) -> None:
    """Call this before changing an object."""
    if machine("unlikely", not is_new(owner)):
        _save(owner)


def refuse_change() -> None:
    # If Python made the change, the compiled rules would not see it.
    context.verdict = REFUSED
    raise GiveUp(CHANGES_A_CONSTANT)


def _save(owner: Value) -> None:
    if not in_arena(owner):
        refuse_change()
    saved: Saved = context.trail
    while saved is not MISSING:
        if saved.owner is owner:
            return
        saved = saved.previous
    kind = values.kind_of(owner)
    slots = values.class_of(owner).slots
    _save_words(owner, raw(owner) - 8 * slots, slots)
    if kind == LIST:
        items: List = owner
        _save_words(owner, raw(items.at), items.length)
        _save_words(owner, raw(owner), List.WORDS)
    elif kind == DICT:
        table: Dict = owner
        _save_words(owner, raw(table.entries), 3 * table.used)
        _save_words(owner, raw(table.index), SPREAD // 2 * table.room)
        _save_words(owner, raw(owner), Dict.WORDS)
    elif kind == SET or kind == FROZENSET:
        members: Set = owner
        _save_words(owner, raw(members.entries), 2 * members.mask + 2)
        _save_words(owner, raw(owner), Set.WORDS)
    elif kind == ARRAY:
        array: Array = owner
        _save_words(owner, raw(array.at), array.size)
    elif kind != INSTANCE and slots == 0:
        raise GiveUp("it uses an iterator or a closure that is kept in the state")


def _save_words(owner: Value, start: int, length: int) -> None:
    saved: Saved = allocate(Saved.WORDS + length)
    saved.previous, saved.owner, saved.length = context.trail, owner, length
    saved.start = address(start)
    copy_words(_contents(saved), saved.start, length)
    context.trail = saved


@inline
def _contents(saved: Saved) -> Values:
    return address(raw(saved) + 8 * Saved.WORDS)


def roll_back() -> None:
    saved: Saved = context.trail
    while saved is not MISSING:
        copy_words(saved.start, _contents(saved), saved.length)
        saved = saved.previous
    context.trail = MISSING


def _differs(saved: Saved) -> bool:
    """Whether the rules could tell the stretch from what it was."""
    kind, before, now = values.kind_of(saved.owner), _contents(saved), saved.start
    holds_values = raw(now) < raw(saved.owner) and raw(now + saved.length) == raw(saved.owner)
    holds_values = holds_values and kind != ARRAY  # Its items may lie where slots would.
    if kind == LIST and not holds_values:
        items: List = saved.owner
        if raw(now) == raw(items):
            was: List = tagged(raw(before))
            return was.length != items.length
        if saved.length != items.length:
            return True
        now, holds_values = items.at, True
    for place in range(saved.length):
        old, current = before[place], now[place]
        if old is not current and not (holds_values and sameness.are_alike(old, current)):
            return True
    return False


def changed_a_container() -> bool:
    saved: Saved = context.trail
    while saved is not MISSING:
        if values.kind_of(saved.owner) != INSTANCE and _differs(saved):
            return True
        saved = saved.previous
    return False


def settle() -> bool:
    """End a call that wrote to older objects. Return whether it left any of them changed.

    If so, they may point to what the call made, which is pinned for as long as they last.
    """
    oldest = 0
    saved: Saved = context.trail
    while saved is not MISSING:
        if (oldest == 0 or raw(saved.owner) < oldest) and _differs(saved):
            oldest = raw(saved.owner)
        saved = saved.previous
    if oldest == 0:
        roll_back()
        return False
    pin: Words = allocate(2)
    pin[0], pin[1] = oldest, context.pin
    context.pin, context.trail = raw(pin), MISSING
    return True


@inline
def begin_call() -> None:
    context.floor = context.top
    if context.end - context.top < CALL_BYTES:
        context.verdict = OUT_OF_MEMORY
        raise GiveUp
    context.limit = context.top + CALL_BYTES
    context.stack_floor = machine("stack") - _STACK_BYTES
    context.patience = _PATIENCE


@inline
def end_call() -> None:
    if context.trail is not MISSING:
        settle()


@inline
def end_call_and_free() -> None:
    if context.trail is MISSING or not settle():
        context.top = context.floor


@shallow
def check_depth(depth: int) -> None:
    if depth > _DEEPEST or machine("stack") < context.stack_floor:
        raise GiveUp("it recurses thousands of calls deep")


@inline
def loop_again() -> None:
    context.patience -= 1
    if context.patience == 0:
        raise GiveUp("a loop runs for more than a hundred million turns")
