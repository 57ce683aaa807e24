"""The arena, and the start and end of each call of the rules."""

from gamesearch.jit.objects.runtime import trail
from gamesearch.jit.objects.runtime.layout import (
    OUT_OF_MEMORY,
    REFUSED,
    SLACK_WORDS,
    Address,
    Object,
    Value,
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
"""Up to this depth of calls, the stack is not checked."""
# Python can be interrupted, so a loop that may never end is left to it.
_PATIENCE = 1 << 27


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
    """A new object of a built-in class. The caller sets its fields."""
    made: Object = allocate(words)
    made.header = kind << 8 | kind
    return made


@inline
def copy_words(target: Address, source: Address, count: int) -> None:
    machine("move", target, source, 8 * count)


@inline
def copy_to_top(target: Address, source: Address, count: int) -> None:
    """Copy to the newest allocation. Nothing lies after it, so a whole block may be written."""
    if machine("unlikely", count > SLACK_WORDS):
        copy_words(target, source, count)
    else:
        machine("move_block", target, source)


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
    """Whether this call of the rules made the object."""
    return machine("below", raw(value) - context.floor, CALL_BYTES)


@inline
def writing(owner: Value) -> None:
    """Call this before changing an object, so that the change can be undone."""
    if machine("unlikely", not is_new(owner)):
        trail.save(owner)


def refuse_change() -> None:
    # If Python made the change, the compiled rules would not see it.
    context.verdict = REFUSED
    raise GiveUp(CHANGES_A_CONSTANT)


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
        trail.settle()


@inline
def end_call_and_free() -> None:
    if context.trail is MISSING or not trail.settle():
        context.top = context.floor


@shallow
def check_depth(depth: int) -> None:
    if depth > _DEEPEST or machine("stack") < context.stack_floor:
        raise GiveUp("it recurses thousands of calls deep")


@inline
def loop_again() -> None:
    """Count one turn of a `while` loop."""
    context.patience -= 1
    if context.patience == 0:
        raise GiveUp("a loop runs for more than a hundred million turns")
