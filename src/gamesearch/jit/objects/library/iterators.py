"""`itertools`. Each takes its iterators at once, and leaves the rest to a generator."""

import itertools
import sys

from gamesearch.jit.objects.library.iterables import each_applied, each_passing, zipped
from gamesearch.jit.objects.runtime import comparing, iteration, sequences
from gamesearch.jit.objects.runtime.layout import (
    FLOAT,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_index,
    is_exactly,
    is_int,
)


@stands_for(itertools.filterfalse)
def rejected(function: Value, iterable: Value, /) -> Value:
    return each_passing(function, iteration.loop_source(iterable), False)


@stands_for(itertools.starmap)
def star_mapped(function: Value, iterable: Value, /) -> Value:
    return each_applied(function, iter(iterable))


@stands_for(itertools.chain)
def chained(*iterables: Value) -> Value:
    for each in iterables:
        yield from each


@stands_for(vars(itertools.chain)["from_iterable"])
def flattened(iterable: Value, /) -> Value:
    return _flattened(iter(iterable))


def _flattened(iterables: Value) -> Value:
    for each in iterables:
        yield from each


@stands_for(itertools.product)
def cartesian(*iterables: Value, repeat: int = 1) -> Value:
    if repeat < 0:
        raise ValueError
    return _cartesian([tuple(each) for each in iterables] * repeat if repeat else [])


def _cartesian(pools: Value) -> Value:
    """The places count up like the digits of a number."""
    places = [0] * len(pools)
    turning = 0 if all(pools) else -1
    while turning >= 0:
        row = sequences.new_tuple(len(pools))
        for digit in range(row.length):
            row.at[digit] = pools[digit][places[digit]]
        yield row
        turning = len(pools) - 1
        while turning >= 0 and places[turning] == len(pools[turning]) - 1:
            places[turning] = 0
            turning -= 1
        if turning >= 0:
            places[turning] += 1


def _pool(iterable: Value, size: int) -> Value:
    if size < 0:
        raise ValueError
    return tuple(iterable)


@stands_for(itertools.combinations)
def combinations(iterable: Value, r: int) -> Value:
    return _selections(_pool(iterable, r), r, 1)


@stands_for(itertools.combinations_with_replacement)
def multisets(iterable: Value, r: int) -> Value:
    return _selections(_pool(iterable, r), r, 0)


def _selections(pool: Value, size: int, gap: int) -> Value:
    """Each place is at least `gap` after the one before."""
    places = [gap * at for at in range(size)]
    turning = 0 if size == 0 or places[-1] < len(pool) else -1
    while turning >= 0:
        yield tuple([pool[place] for place in places])
        turning = size - 1
        while turning >= 0 and places[turning] == len(pool) - 1 - gap * (size - 1 - turning):
            turning -= 1
        if turning >= 0:
            first = as_index(places[turning]) + 1
            for at in range(turning, size):
                places[at] = first + gap * (at - turning)


@stands_for(itertools.permutations)
def permutations(iterable: Value, r: Value = None) -> Value:
    pool = _pool(iterable, 0 if r is None else r)
    return _orders((), pool, len(pool) if r is None else r)


def _orders(chosen: Value, rest: Value, size: int) -> Value:
    if len(chosen) == size:
        yield chosen
    elif len(chosen) + len(rest) >= size:
        for place, item in enumerate(rest):
            yield from _orders((*chosen, item), rest[:place] + rest[place + 1 :], size)


@stands_for(itertools.count)
def counting(start: Value = 0, step: Value = 1) -> Value:
    for number in (start, step):
        if not (is_int(number) or is_exactly(number, FLOAT)):
            raise GiveUp(UNSUPPORTED, number)
    return _counting(start, step, start + step)


def _counting(number: Value, step: Value, following: Value) -> Value:
    while True:
        yield number
        number, following = following, following + step


@stands_for(itertools.repeat)
def repeated(object: Value, times: Value = MISSING) -> Value:
    return _cycled(iter((object,))) if times is MISSING else _repeated(object, times)


def _repeated(item: Value, times: int) -> Value:
    for _ in range(times):
        yield item


@stands_for(itertools.cycle)
def cycled(iterable: Value, /) -> Value:
    return _cycled(iter(iterable))


def _cycled(items: Value) -> Value:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


@stands_for(itertools.islice)
def sliced(iterable: Value, first: Value, stop: Value = MISSING, step: Value = None, /) -> Value:
    if stop is MISSING:
        first, stop = None, first
    start, stride = 0 if first is None else as_index(first), 1 if step is None else as_index(step)
    end = 1 << 60 if stop is None else as_index(stop)
    if start < 0 or end < 0 or stride < 1:
        raise ValueError
    return _sliced(iter(iterable), start, end, stride)


def _sliced(items: Value, start: int, stop: int, step: int) -> Value:
    for place, item in zip(range(max(start, stop)), items):  # noqa: B905
        if start <= place < stop and (place - start) % step == 0:
            yield item


@stands_for(itertools.takewhile)
def leading(predicate: Value, iterable: Value, /) -> Value:
    return _leading(predicate, iter(iterable))


def _leading(predicate: Value, items: Value) -> Value:
    for item in items:
        if not predicate(item):
            return
        yield item


@stands_for(itertools.dropwhile)
def trailing(predicate: Value, iterable: Value, /) -> Value:
    return _trailing(predicate, iter(iterable))


def _trailing(predicate: Value, items: Value) -> Value:
    for item in items:
        if not predicate(item):
            yield item
            yield from items


@stands_for(itertools.accumulate)
def accumulated(iterable: Value, func: Value = None, *, initial: Value = None) -> Value:
    return _accumulated(iter(iterable), func, MISSING if initial is None else initial)


def _accumulated(items: Value, function: Value, total: Value) -> Value:
    if total is not MISSING:
        yield total
    for item in items:
        total = (
            item
            if total is MISSING
            else total + item
            if function is None
            else function(total, item)
        )
        yield total


@stands_for(itertools.pairwise)
def neighbours(iterable: Value, /) -> Value:
    return _neighbours(iter(iterable))


def _neighbours(items: Value) -> Value:
    before = MISSING
    for item in items:
        if before is not MISSING:
            yield before, item
        before = item


def _batched(iterable: Value, n: int) -> Value:
    return _batched_strictly(iterable, n)


def _batched_strictly(iterable: Value, n: int, *, strict: bool = False) -> Value:
    if n < 1:
        raise ValueError
    return _batches(iter(iterable), n, strict)


def _batches(items: Value, size: int, strict: bool) -> Value:
    while batch := tuple(_sliced(items, 0, size, 1)):
        if strict and len(batch) < size:
            raise ValueError
        yield batch


if sys.version_info >= (3, 12):
    stands_for(itertools.batched)(_batched_strictly if sys.version_info >= (3, 13) else _batched)


@stands_for(itertools.compress)
def selected(data: Value, selectors: Value) -> Value:
    return (item for item, is_wanted in zipped(data, selectors) if is_wanted)


@stands_for(itertools.zip_longest)
def zipped_longest(*iterables: Value, fillvalue: Value = None) -> Value:
    return _zipped_longest([iter(each) for each in iterables], fillvalue)


def _zipped_longest(sources: Value, filler: Value) -> Value:
    while True:
        row = [iteration.advance(source) for source in sources]
        found = 0
        for place in range(len(row)):
            if iteration.item_of_row(row, place) is MISSING:
                row[place] = filler
            else:
                found += 1
        if found == 0:
            return
        yield tuple(row)


@stands_for(itertools.groupby)
def grouped(iterable: Value, key: Value = None) -> Value:
    return _groups([iter(iterable), key, (), 0])


def _waiting(reader: Value) -> Value:
    """A reader is the items, the key function, the key and item in hand, and the group's number."""
    if not reader[2]:
        item = iteration.advance(reader[0])
        if item is not MISSING:
            reader[2] = (item if reader[1] is None else reader[1](item)), item
    return reader[2]


def _groups(reader: Value) -> Value:
    key = MISSING
    while True:
        reader[3] += 1
        while key is not MISSING and _waiting(reader) and comparing.same(key, reader[2][0]):
            reader[2] = ()
        if not _waiting(reader):
            return
        key = reader[2][0]
        yield key, _group(reader, key, reader[3])


def _group(reader: Value, key: Value, number: Value) -> Value:
    while reader[3] == number and _waiting(reader) and comparing.same(key, reader[2][0]):
        item, reader[2] = reader[2][1], ()
        yield item
