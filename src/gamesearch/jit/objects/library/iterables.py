"""The built-in functions over iterables.

Each takes its iterators at once, as Python's do, and leaves the rest to a generator.
"""

import operator
import sys

from gamesearch.jit.objects.runtime import calls, comparing, iteration, sequences, sorting
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    DICT,
    GET_ITEM,
    GT,
    LT,
    RANGE,
    REVERSED,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, inline, stands_for
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    is_sequence,
    kind_of,
    special,
)


@stands_for(any)
def any_of(iterable: Value, /) -> bool:
    for item in iterable:
        if item:
            return True
    return False


@stands_for(all)
def all_of(iterable: Value, /) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


@inline
def _extreme(relation: int, first: Value, more: Value, key: Value, default: Value) -> Value:
    if more and default is not MISSING:
        raise GiveUp(UNSUPPORTED, default)
    best = best_key = MISSING
    for item in (first, *more) if more else first:
        item_key = item if key is None else key(item)
        if best is MISSING or comparing.test(relation, item_key, best_key):
            best, best_key = item, item_key
    return found(best, default)


@inline
def found(best: Value, default: Value) -> Value:
    if best is MISSING and default is MISSING:
        raise ValueError
    return default if best is MISSING else best


@inline
def least_so_far(best: Value, item: Value) -> Value:
    return item if best is MISSING else comparing.smaller(best, item)


@inline
def greatest_so_far(best: Value, item: Value) -> Value:
    return item if best is MISSING else comparing.larger(best, item)


@stands_for(min)
def least_item(iterable: Value, /) -> Value:
    best = MISSING
    for item in iterable:
        best = least_so_far(best, item)
    return found(best, MISSING)


@stands_for(max)
def greatest_item(iterable: Value, /) -> Value:
    best = MISSING
    for item in iterable:
        best = greatest_so_far(best, item)
    return found(best, MISSING)


@stands_for(min)
def least(first: Value, /, *more: Value, key: Value = None, default: Value = MISSING) -> Value:
    return _extreme(LT, first, more, key, default)


@stands_for(max)
def greatest(first: Value, /, *more: Value, key: Value = None, default: Value = MISSING) -> Value:
    return _extreme(GT, first, more, key, default)


@stands_for(sorted)
def in_order(iterable: Value, /, *, key: Value = None, reverse: int = 0) -> Value:
    items = sequences.list_of(iterable)
    sorting.sort(items, key, is_descending(reverse))
    return items


@inline
def is_descending(reverse: int) -> bool:
    if not -(1 << 31) <= reverse < 1 << 31:  # Python 3.11 reads it as a C int.
        raise GiveUp("it sorts with a huge number for `reverse`")
    return reverse != 0


@stands_for(reversed)
def backwards(items: Value, /) -> Value:
    if special(items, REVERSED) is not MISSING:
        return calls.call(special(items, REVERSED), (items,), MISSING)
    kind = kind_of(items)
    if kind == DICT or (kind > BYTES and kind != RANGE and special(items, GET_ITEM) is MISSING):
        return items.__reversed__()
    return _backwards(items, len(items))


def _backwards(items: Value, length: int) -> Value:
    for place in range(length - 1, -1, -1):
        if place >= len(items):
            return
        yield items[place]


@stands_for(enumerate)
def numbered(iterable: Value, start: int = 0) -> Value:
    return _numbered(iter(iterable), sequences.first_count(start))


def _numbered(items: Value, start: int) -> Value:
    yield from enumerate(items, start)


@stands_for(zip)
def zipped(*iterables: Value, strict: bool = False) -> Value:
    return _zipped([iteration.loop_source(each) for each in iterables], strict)


def _zipped(sources: Value, strict: bool) -> Value:
    position = 0
    while sources:
        row = sequences.new_tuple(len(sources))
        for place, source in enumerate(sources):
            row.at[place] = item = iteration.step(source, position)
            if item is MISSING:
                if strict and (place or _any_left(sources[1:], position)):
                    raise ValueError
                if place and not all(map(is_sequence, sources[:place])):
                    yield MISSING  # The end. Asked again, Python would take further items.
                    raise GiveUp("it goes on with a `zip` that has ended")
                return
        position += 1
        yield row


def _any_left(sources: Value, position: int) -> bool:
    return any(iteration.step(source, position) is not MISSING for source in sources)


@stands_for(map)
def mapped(function: Value, iterable: Value, /, *more: Value) -> Value:
    if more:
        return each_applied(function, zipped(iterable, *more))
    return _mapped(function, iteration.loop_source(iterable))


def _mapped_strictly(
    function: Value, iterable: Value, /, *more: Value, strict: bool = False
) -> Value:
    if more:
        return each_applied(function, zipped(iterable, *more, strict=strict))
    return mapped(function, iterable)


if sys.version_info >= (3, 14):
    stands_for(map)(_mapped_strictly)


def _mapped(function: Value, items: Value) -> Value:
    for item in items:
        yield function(item)


def each_applied(function: Value, rows: Value) -> Value:
    for row in rows:
        yield function(*row)


@stands_for(filter)
def filtered(function: Value, iterable: Value, /) -> Value:
    return each_passing(function, iteration.loop_source(iterable), True)


def each_passing(function: Value, items: Value, wanted: bool) -> Value:
    for item in items:
        if bool(item if function is None else function(item)) == wanted:
            yield item


def _comparison(relation: int) -> Value:
    def compare(first: Value, second: Value, /) -> Value:
        return comparing.compare(relation, first, second)

    return compare


for _relation, _name in enumerate(("lt", "le", "eq", "ne", "gt", "ge"), LT):
    stands_for(getattr(operator, _name))(_comparison(_relation))
