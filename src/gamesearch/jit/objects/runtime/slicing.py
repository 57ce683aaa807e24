"""Slices of lists and tuples, and the bounds of any slice."""

from gamesearch.jit.objects.runtime import memory, sequences
from gamesearch.jit.objects.runtime.layout import (
    LIST,
    SLACK_WORDS,
    TUPLE,
    List,
    Range,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    inline,
    raw,
    shallow,
)
from gamesearch.jit.objects.runtime.values import (
    as_index,
    is_a,
    is_exactly,
    is_small,
    small,
    whole_number,
)


def _far(bound: Value) -> int:
    """A bound that is not a small int, such as `sys.maxsize`, brought into range."""
    return as_index(
        max(min(whole_number(bound), sequences.LARGEST_BOUND), -sequences.LARGEST_BOUND)
    )


@inline
def clamped(bound: Value, length: int, step: int, default: int) -> int:
    """One bound of a slice, brought into range as Python does it."""
    if bound is None:
        return default
    place, lowest = small(bound) if is_small(bound) else _far(bound), 0 if step > 0 else -1
    return max(place + length, lowest) if place < 0 else min(place, length + lowest)


@inline
def places(start: Value, stop: Value, step: Value, length: int) -> Range:
    """The places that a slice picks."""
    stride = 1 if step is None else as_index(step)
    first = clamped(start, length, stride, 0 if stride > 0 else length - 1)
    return sequences.new_range(
        first, clamped(stop, length, stride, length if stride > 0 else -1), stride
    )


@inline
def is_simple_bound(bound: Value) -> bool:
    return (raw(bound) & 1 != 0) | (bound is None)


@inline
def simple_bound(bound: Value, length: int, default: int) -> int:
    """As `clamped`, for a small int or `None`, and a step of 1."""
    if bound is None:
        return default
    return max(small(bound) + length, 0) if small(bound) < 0 else min(small(bound), length)


@shallow
def part_of(items: Tuple, start: int, stop: int) -> Tuple:
    """The items between two places that are in range. A slice of a tuple shares its items."""
    length = max(stop - start, 0)
    if is_a(items, LIST):
        if length > SLACK_WORDS:
            return sequences.list_of(_shared(items, start, length))
        return sequences.short_list(items.at + start, length)
    is_whole = length == items.length and is_exactly(items, TUPLE)
    return items if is_whole else _shared(items, start, length)


@inline
def _shared(items: Tuple, start: int, length: int) -> Tuple:
    made = sequences.new_tuple(0)
    made.at, made.length = items.at + start, length
    return made


def get_slice(items: Tuple, start: Value, stop: Value, step: Value) -> Tuple:
    picked = places(start, stop, step, items.length)
    if picked.step == 1:
        return part_of(items, picked.start, picked.stop)
    made = sequences.new_like(items, picked.length)
    for place in range(picked.length):
        made.at[place] = items.at[picked.start + place * picked.step]
    return made


def set_slice(items: List, start: Value, stop: Value, step: Value, source: Value) -> None:
    """Assign to a slice, or delete it if `source` is `MISSING`."""
    added = sequences.list_of(source)
    picked = places(start, stop, step, items.length)
    if picked.step == 1:
        sequences.splice(items, picked.start, picked.start + picked.length, added.length)
        memory.copy_words(items.at + picked.start, added.at, added.length)
    elif source is MISSING:
        for turn in range(picked.length):
            sequences.pop(
                items, picked.start + turn * (picked.step - 1 if picked.step > 0 else picked.step)
            )
    elif added.length != picked.length:
        raise ValueError
    else:
        memory.writing(items)
        for place in range(picked.length):
            items.at[picked.start + place * picked.step] = added.at[place]
