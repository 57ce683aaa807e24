"""Sorting."""

import sys

from gamesearch.jit.objects.runtime import comparing, memory, sequences, word_sort
from gamesearch.jit.objects.runtime.layout import (
    LT,
    SLACK_WORDS,
    List,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    context,
    inline,
)

PARTIAL_ORDER, OWN_ORDER = 1, 2
"""The bits of `Context.met_partial_order`: sets or NaNs were compared, or a class's method ran."""

_MERGED = 64
"""CPython sorts a list of this length in parts, and merges them."""
_MOST_CHECKED = 1000
_RUNS_HAVE_TIES = sys.version_info >= (3, 13)


def sort(items: List, key: Value, descending: bool) -> None:
    """Sort a new list as CPython does a short one: take the first run, and insert the rest.

    The comparisons are then the same, so even an order that is not strict comes out alike.
    """
    keys: List = items
    if key is not None:
        keys = [key(item) for item in items]  # type: ignore[attr-defined, assignment]
    if items.length < 2:
        return
    if descending:
        _reverse_both(items, keys, 0, items.length)
    if not word_sort.sort(items, keys):
        _sort_by_comparing(items, keys)
    if descending:
        sequences.reverse_part(items.at, 0, items.length)


def _sort_by_comparing(items: List, keys: List) -> None:
    before, context.met_partial_order = context.met_partial_order, 0
    for end in range(_first_run(items, keys), items.length):
        item, item_key, low, high = items.at[end], keys.at[end], 0, end
        while low < high:
            middle = (low + high) >> 1
            if comparing.test(LT, item_key, keys.at[middle]):
                high = middle
            else:
                low = middle + 1
        _insert(items.at, low, end, item)
        if keys is not items:
            _insert(keys.at, low, end, item_key)
    if items.length >= _MERGED and context.met_partial_order:
        _require_strict_order(keys)
    context.met_partial_order = before


def _is_less(keys: List, first: int, second: int) -> bool:
    return comparing.test(LT, keys.at[first], keys.at[second])


def _rise(keys: List, end: int) -> int:
    """The place at which the keys stop rising, from `end` on."""
    while end < keys.length and not _is_less(keys, end, end - 1):
        end += 1
    return end


def _first_run(items: List, keys: List) -> int:
    """Put the leading items in order, if they already rise or fall, and count them."""
    end = _rise(keys, 1)
    if end == keys.length or (end > 1 and (not _RUNS_HAVE_TIES or _is_less(keys, 0, end - 1))):
        return end
    _reverse_both(items, keys, 0, end)
    # Each stretch of ties is reversed twice, and so keeps its order.
    ties, end = end, end + 1
    while end < keys.length:
        if _is_less(keys, end, end - 1):
            _reverse_both(items, keys, ties, end)
            ties = end
        elif not _RUNS_HAVE_TIES or _is_less(keys, end - 1, end):
            break
        end += 1
    _reverse_both(items, keys, ties, end)
    _reverse_both(items, keys, 0, end)
    return _rise(keys, end) if _RUNS_HAVE_TIES else end


def _require_strict_order(keys: List) -> None:
    """Give up unless the keys have a strict weak order, on which all stable sorts agree."""
    is_strict: bool = not context.met_partial_order & PARTIAL_ORDER and keys.length <= _MOST_CHECKED
    ranks = [0]
    for last in range(1, keys.length if is_strict else 0):
        sequences.push(ranks, ranks[-1] + _is_less(keys, last - 1, last))
        for other in range(last):
            is_right = _is_less(keys, other, last) == (ranks[other] < ranks[last])
            is_strict = is_strict and is_right and not _is_less(keys, last, other)
    if not is_strict:
        raise GiveUp("it sorts a long list of values that may have no one order")


@inline
def _insert(row: Values, place: int, end: int, item: Value) -> None:
    if end - place > SLACK_WORDS:
        memory.copy_words(row + (place + 1), row + place, end - place)
        row[place] = item
    else:
        for at in range(place, end + 1):
            row[at], item = item, row[at]


def _reverse_both(items: List, keys: List, start: int, stop: int) -> None:
    sequences.reverse_part(items.at, start, stop)
    if keys is not items:
        sequences.reverse_part(keys.at, start, stop)
