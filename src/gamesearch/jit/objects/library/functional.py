"""`functools`, `operator`, `heapq` and `bisect`."""

import bisect
import functools
import heapq
import operator

from gamesearch.jit.objects.runtime import arithmetic, copying, dicts, sequences, stores
from gamesearch.jit.objects.runtime.layout import LIST, OPAQUE, RANGE, Value
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    class_number,
    is_exactly,
    is_int,
    is_text,
    kind_of,
)


def cached(function: Value, args: Value, kwargs: Value, typed: bool) -> Value:
    """A call of a function under `functools.cache`. Each thread of a search has its own memo."""
    key = copying.identity(function), _key_of(args, kwargs, typed)
    answer = stores.recall(key)
    return stores.remember(key, function(*args, **kwargs)) if answer is MISSING else answer


def _key_of(args: Value, kwargs: Value, typed: bool) -> Value:
    """As in Python, a lone int or string is its own key, so 1 and 1.0 are then kept apart."""
    if kwargs or typed:
        classes = [class_number(each) for each in (*args, *kwargs.values()) if typed]
        return args, tuple(kwargs.items()), tuple(classes)
    return args[0] if len(args) == 1 and (is_int(args[0]) or is_text(args[0])) else (args,)


@stands_for(functools.cache)
def with_memo(function: Value, /) -> Value:
    return _with_memo(function, None)


def _with_memo(function: Value, most: Value) -> Value:
    """`functools.cache` on an inner function, whose memo lasts only as long as the outer call."""
    memo = {}

    def remembering(*args: Value, **kwargs: Value) -> Value:
        key = _key_of(args, kwargs, False)
        answer = dicts.get(memo, key, MISSING)
        if answer is MISSING:
            answer = function(*args, **kwargs)
            memo.setdefault(key, answer)
        elif most is not None:
            memo[key] = dicts.pop(memo, key)
        if most is not None and len(memo) > max(most, 0):
            dicts.pop_item(memo, False)
        return answer

    return remembering


@stands_for(functools.lru_cache)
def with_bounded_memo(maxsize: Value = 128) -> Value:
    if callable(maxsize):
        return _with_memo(maxsize, 128)
    if not (maxsize is None or is_int(maxsize)):
        raise GiveUp(UNSUPPORTED, maxsize)
    return lambda function: _with_memo(function, maxsize)


@stands_for(functools.wraps)
def named_like(wrapped: Value, /) -> Value:
    return lambda function: function


@stands_for(functools.partial)
def partly(function: Value, /, *first: Value, **named: Value) -> Value:
    for each in first:
        if kind_of(each) == OPAQUE:  # It may be `functools.Placeholder`.
            raise GiveUp(UNSUPPORTED, each)
    return lambda *args, **kwargs: function(*first, *args, **{**named, **kwargs})


@stands_for(functools.reduce)
def reduced(function: Value, iterable: Value, total: Value = MISSING, /) -> Value:
    for item in iterable:
        total = item if total is MISSING else function(total, item)
    if total is MISSING:
        raise GiveUp(UNSUPPORTED, iterable)
    return total


@stands_for(functools.cmp_to_key)
def key_of(mycmp: Value) -> Value:
    return lambda item: _Compared(mycmp, item)


class _Compared:
    def __init__(self, comparison: Value, item: Value) -> None:
        self._comparison, self._item = comparison, item

    def __lt__(self, other: Value) -> Value:
        return self._comparison(self._item, other._item) < 0

    def __gt__(self, other: Value) -> Value:
        return self._comparison(self._item, other._item) > 0

    def __eq__(self, other: Value) -> Value:
        return self._comparison(self._item, other._item) == 0


@stands_for(operator.itemgetter)
def item_getter(first: Value, /, *more: Value) -> Value:
    return lambda row: tuple([row[each] for each in (first, *more)]) if more else row[first]


def _operator(function: Value, in_place: bool) -> Value:
    def apply(first: Value, second: Value, /) -> Value:
        return function(first, second, in_place)

    return apply


for _name, _function in {
    "add": arithmetic.add,
    "sub": arithmetic.subtract,
    "mul": arithmetic.multiply,
    "truediv": arithmetic.divide,
    "floordiv": arithmetic.floor_divide,
    "mod": arithmetic.modulo,
    "pow": arithmetic.power,
    "lshift": arithmetic.shift_left,
    "rshift": arithmetic.shift_right,
    "and": arithmetic.bit_and,
    "or": arithmetic.bit_or,
    "xor": arithmetic.bit_xor,
    "matmul": arithmetic.matrix_multiply,
}.items():
    stands_for(getattr(operator, f"__{_name}__"))(_operator(_function, False))
    stands_for(getattr(operator, f"__i{_name}__"))(_operator(_function, True))


@stands_for(operator.not_)
def is_false(value: Value, /) -> bool:
    return not value


def _require_list(heap: Value) -> None:
    if not is_exactly(heap, LIST):
        raise GiveUp(UNSUPPORTED, heap)


def _rise(heap: Value, top: int, place: int) -> None:
    while place > top and heap[place] < heap[(place - 1) >> 1]:
        parent = (place - 1) >> 1
        heap[place], heap[parent], place = heap[parent], heap[place], parent


def _sink(heap: Value, top: int) -> None:
    """Sift down to a leaf and back up, as Python does, since that decides the order of ties."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], heap[child], place = heap[child], heap[place], child
    _rise(heap, top, place)


@stands_for(heapq.heappush)
def heap_push(heap: Value, item: Value, /) -> None:
    _require_list(heap)
    sequences.append(heap, item)
    _rise(heap, 0, len(heap) - 1)


@stands_for(heapq.heappop)
def heap_pop(heap: Value, /) -> Value:
    _require_list(heap)
    last = sequences.pop(heap)
    return heap_replace(heap, last) if heap else last


@stands_for(heapq.heapreplace)
def heap_replace(heap: Value, item: Value, /) -> Value:
    _require_list(heap)
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@stands_for(heapq.heappushpop)
def heap_push_pop(heap: Value, item: Value, /) -> Value:
    _require_list(heap)
    return heap_replace(heap, item) if heap and heap[0] < item else item


@stands_for(heapq.heapify)
def make_heap(heap: Value, /) -> None:
    _require_list(heap)
    for place in reversed(range(len(heap) >> 1)):
        _sink(heap, place)


@stands_for(heapq.nsmallest)
def smallest(n: int, iterable: Value, key: Value = None) -> Value:
    return sorted(iterable, key=key)[:n] if n > 0 else _none_of(iterable)


@stands_for(heapq.nlargest)
def largest(n: int, iterable: Value, key: Value = None) -> Value:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else _none_of(iterable)


def _none_of(iterable: Value) -> Value:
    if kind_of(iterable) > RANGE:
        raise GiveUp(UNSUPPORTED, iterable)
    return []


def _bisected(row: Value, item: Value, low: int, end: Value, key: Value, to_right: bool) -> int:
    high: int = len(row) if end is None else end
    if low < 0 or high < 0:
        raise GiveUp(UNSUPPORTED, row)
    while low < high:
        middle = (low + high) >> 1
        other = row[middle] if key is None else key(row[middle])
        if item < other if to_right else not other < item:
            high = middle
        else:
            low = middle + 1
    return low


@stands_for(bisect.bisect_left)
def left_place(a: Value, x: Value, lo: int = 0, hi: Value = None, *, key: Value = None) -> int:
    return _bisected(a, x, lo, hi, key, False)


@stands_for(bisect.bisect_right)
def right_place(a: Value, x: Value, lo: int = 0, hi: Value = None, *, key: Value = None) -> int:
    return _bisected(a, x, lo, hi, key, True)


@stands_for(bisect.insort_left)
def insert_left(a: Value, x: Value, lo: int = 0, hi: Value = None, *, key: Value = None) -> None:
    a.insert(_bisected(a, x if key is None else key(x), lo, hi, key, False), x)


@stands_for(bisect.insort_right)
def insert_right(a: Value, x: Value, lo: int = 0, hi: Value = None, *, key: Value = None) -> None:
    a.insert(_bisected(a, x if key is None else key(x), lo, hi, key, True), x)
