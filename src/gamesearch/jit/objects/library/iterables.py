"""The built-in functions over iterables, and `itertools`.

Each takes its iterators at once, as Python's do, and leaves the rest to a generator.
"""

import itertools
import operator
import sys

from gamesearch.jit.objects.runtime import calls, comparing, iteration, sequences, sorting
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    DICT,
    FLOAT,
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
    as_index,
    is_exactly,
    is_int,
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
                    yield MISSING  # The end, but Python would take more from those if asked again.
                    raise GiveUp("it goes on with a `zip` that has ended")
                return
        position += 1
        yield row


def _any_left(sources: Value, position: int) -> bool:
    return any(iteration.step(source, position) is not MISSING for source in sources)


@stands_for(map)
def mapped(function: Value, iterable: Value, /, *more: Value) -> Value:
    if more:
        return _star_mapped(function, zipped(iterable, *more))
    return _mapped(function, iteration.loop_source(iterable))


def _mapped_strictly(
    function: Value, iterable: Value, /, *more: Value, strict: bool = False
) -> Value:
    if more:
        return _star_mapped(function, zipped(iterable, *more, strict=strict))
    return mapped(function, iterable)


if sys.version_info >= (3, 14):
    stands_for(map)(_mapped_strictly)


def _mapped(function: Value, items: Value) -> Value:
    for item in items:
        yield function(item)


@stands_for(itertools.starmap)
def star_mapped(function: Value, iterable: Value, /) -> Value:
    return _star_mapped(function, iter(iterable))


def _star_mapped(function: Value, rows: Value) -> Value:
    for row in rows:
        yield function(*row)


@stands_for(filter)
def filtered(function: Value, iterable: Value, /) -> Value:
    return _filtered(function, iteration.loop_source(iterable), True)


@stands_for(itertools.filterfalse)
def rejected(function: Value, iterable: Value, /) -> Value:
    return _filtered(function, iteration.loop_source(iterable), False)


def _filtered(function: Value, items: Value, wanted: bool) -> Value:
    for item in items:
        if bool(item if function is None else function(item)) == wanted:
            yield item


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


def _comparison(relation: int) -> Value:
    def compare(first: Value, second: Value, /) -> Value:
        return comparing.compare(relation, first, second)

    return compare


for _relation, _name in enumerate(("lt", "le", "eq", "ne", "gt", "ge"), LT):
    stands_for(getattr(operator, _name))(_comparison(_relation))
