"""The trail: an undo log for one call of the rules.

A call may change the objects that it made as it likes. Before it first changes an older object, as
a move that is made and then taken back does, that object's memory is saved on the trail.
"""

from gamesearch.jit.objects.runtime import memory, sameness, values
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    DICT,
    FROZENSET,
    INSTANCE,
    LIST,
    SET,
    SPREAD,
    Array,
    Dict,
    List,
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
    raw,
    tagged,
)


class Saved(Struct):
    """A copy of some words of `owner` as they were. The copy follows these fields."""

    previous: Value
    owner: Value
    start: Values
    length: int


def save(owner: Value) -> None:
    """Put an object on the trail, unless it is there already."""
    if not memory.in_arena(owner):
        memory.refuse_change()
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
    saved: Saved = memory.allocate(Saved.WORDS + length)
    saved.previous, saved.owner, saved.length = context.trail, owner, length
    saved.start = address(start)
    memory.copy_words(_contents(saved), saved.start, length)
    context.trail = saved


@inline
def _contents(saved: Saved) -> Values:
    return address(raw(saved) + 8 * Saved.WORDS)


def roll_back() -> None:
    saved: Saved = context.trail
    while saved is not MISSING:
        memory.copy_words(saved.start, _contents(saved), saved.length)
        saved = saved.previous
    context.trail = MISSING


def _differs(saved: Saved) -> bool:
    """Whether the rules could tell that the saved words have changed."""
    kind, before, now = values.kind_of(saved.owner), _contents(saved), saved.start
    holds_values = raw(now) < raw(saved.owner) and raw(now + saved.length) == raw(saved.owner)
    holds_values = holds_values and kind != ARRAY  # An array's items may lie there too.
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

    If so, they may point to what the call made. That memory is then pinned, so that it is not freed
    before they are.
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
    pin: Words = memory.allocate(2)
    pin[0], pin[1] = oldest, context.pin
    context.pin, context.trail = raw(pin), MISSING
    return True
