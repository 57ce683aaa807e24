"""`defaultdict`, `Counter`, `OrderedDict`, `deque` and `bytearray`."""

import collections
from typing import Any

from gamesearch.jit.objects.library import as_built_in, containers
from gamesearch.jit.objects.runtime import dicts, scanning, sequences
from gamesearch.jit.objects.runtime.layout import BYTES, DICT, INSTANCE, SLICE, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, methods_of
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    is_a,
    is_int,
    whole_number,
)


@methods_of(collections.defaultdict)
class DefaultDictMethods:
    def __init__(self: Value, factory: Value = None, source: Value = (), /, **named: Value) -> None:
        if factory is not None and not callable(factory):
            raise GiveUp(UNSUPPORTED, factory)
        self.default_factory = factory
        dicts.update(self, source)
        dicts.update(self, named)

    def __missing__(self: Value, key: Value, /) -> Value:
        if self.default_factory is None:
            raise KeyError
        self[key] = value = self.default_factory()
        return value

    def copy(self: Value, /) -> Value:
        if type(self) is not collections.defaultdict:
            return type(self)(self.default_factory, self)
        return collections.defaultdict(self.default_factory, self)

    __copy__ = copy

    @staticmethod
    def contents(table: Any) -> dict[str, Any]:
        return {"default_factory": table.default_factory}


@methods_of(collections.OrderedDict)
class OrderedDictMethods(containers.DictMethods):
    __iter__ = __setitem__ = __delitem__ = as_built_in  # type: ignore[assignment]

    def copy(self: Value, /) -> Value:
        return collections.OrderedDict(self)

    def __eq__(self: Value, other: Value) -> Value:
        if not is_a(other, DICT):
            return NotImplemented
        is_ordered = isinstance(other, collections.OrderedDict)
        return dicts.equal(self, other) and (not is_ordered or list(self) == list(other))

    def __ne__(self: Value, other: Value) -> Value:
        return not OrderedDictMethods.__eq__(self, other) if is_a(other, DICT) else NotImplemented

    def popitem(self: Value, /, last: bool = True) -> Value:
        return dicts.pop_item(self, last)

    def move_to_end(self: Value, /, key: Value) -> None:
        dicts.set_item(self, key, dicts.pop(self, key))


@methods_of(collections.Counter)
class CounterMethods:
    def __init__(self: Value, source: Value = None, /, **named: Value) -> None:
        _tally(self, source, 1)
        if named:
            _tally(self, named, 1)

    def __missing__(self, key: Value) -> Value:
        return 0

    def __delitem__(self: Value, key: Value) -> None:
        dicts.pop(self, key, None)

    def __eq__(self: Value, other: Value) -> Value:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return all(self[key] == other[key] for counts in (self, other) for key in counts)

    def __ne__(self: Value, other: Value) -> Value:
        return not self == other if isinstance(other, collections.Counter) else NotImplemented

    def __le__(self: Value, other: Value) -> Value:
        return all(self[key] <= other[key] for counts in (self, _counter(other)) for key in counts)

    def __ge__(self: Value, other: Value) -> Value:
        return _counter(other) <= self

    def __add__(self: Value, other: Value) -> Value:
        return _positive(_tally(_as_numbers(self), _counter(other), 1))

    def __sub__(self: Value, other: Value) -> Value:
        return _positive(_tally(_as_numbers(self), _counter(other), -1))

    def __iadd__(self: Value, other: Value) -> Value:
        return _positive(_tally(self, _counter(other), 1))

    def __isub__(self: Value, other: Value) -> Value:
        return _positive(_tally(self, _counter(other), -1))

    def __or__(self: Value, other: Value) -> Value:
        keys = [*self, *_counter(other)]
        return _positive(collections.Counter({key: max(self[key], other[key]) for key in keys}))

    def __and__(self: Value, other: Value) -> Value:
        other = _counter(other)
        return _positive(collections.Counter({key: min(other[key], self[key]) for key in self}))

    def __pos__(self: Value) -> Value:
        return _positive(self.copy())

    def update(self: Value, source: Value = None, /) -> None:
        _tally(self, source, 1)

    def subtract(self: Value, source: Value = None, /) -> None:
        _tally(self, source, -1)

    def copy(self: Value) -> Value:
        if type(self) is not collections.Counter:
            raise GiveUp(UNSUPPORTED, self)
        return collections.Counter(self)

    def total(self: Value) -> Value:
        return sum(self.values())

    def most_common(self: Value, n: Value = None) -> Value:
        pairs = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return pairs if n is None else pairs[: max(n, 0)]

    def elements(self: Value) -> Value:
        return (key for key, count in self.items() for _ in range(count))


def _counter(value: Value) -> Value:
    if not isinstance(value, collections.Counter):
        raise GiveUp(UNSUPPORTED, value)
    return value


def _as_numbers(counts: Value) -> Value:
    """Python adds 0 to a count that the other operand lacks, which makes an int of a bool."""
    return collections.Counter({key: count + 0 for key, count in counts.items()})


def _tally(counts: Value, source: Value, sign: int) -> Value:
    if not is_a(source, DICT):
        if is_a(source, INSTANCE) and isinstance(source, collections.abc.Mapping):
            raise GiveUp(UNSUPPORTED, source)
        for key in () if source is None else source:
            counts[key] = dicts.get(counts, key, 0) + sign
    elif sign > 0 and not counts:
        dicts.update(counts, source)
    else:
        for key, count in source.items():
            before = dicts.get(counts, key, 0)
            counts[key] = before + count if sign > 0 else before - count
    return counts


def _positive(counts: Value) -> Value:
    for key in [key for key, count in counts.items() if not count > 0]:
        del counts[key]
    return counts


class _Row:
    """A sequence that keeps its items in a list."""

    _row: Value

    def __len__(self) -> int:
        return len(self._row)

    def count(self, item: Value, /) -> Value:
        return scanning.count(self._row, item)

    def index(self, item: Value, start: int = 0, stop: int = 1 << 61, /) -> Value:
        return containers.index_of(self._row, item, start, stop)


@methods_of(collections.deque)
class DequeMethods(_Row):
    """A queue in a game is short, so a list is quick enough at both ends."""

    def __init__(self, iterable: Value = (), maxlen: Value = None) -> None:
        if maxlen is not None and (not is_int(maxlen) or maxlen < 0):
            raise GiveUp(UNSUPPORTED, maxlen)
        self._row, self._maxlen, self._changes = list(iterable), maxlen, 0
        self._changed(0)

    @property
    def maxlen(self) -> Value:
        return self._maxlen

    def _changed(self, end: int) -> None:
        self._changes += 1
        while self._maxlen is not None and len(self._row) > self._maxlen:
            sequences.pop(self._row, end)

    def __iter__(self) -> Value:
        return self._unless_changed(0, 1, self._changes)

    def __reversed__(self) -> Value:
        return self._unless_changed(len(self._row) - 1, -1, self._changes)

    def _unless_changed(self, place: int, step: int, changes: Value) -> Value:
        while self._changes == changes:
            if not 0 <= place < len(self._row):
                return
            yield self._row[place]
            place += step
        raise GiveUp("it changes a deque while it loops over it")

    def __contains__(self, item: Value) -> Value:
        return item in self._row

    def __getitem__(self, index: int) -> Value:
        return self._row[index]

    def __setitem__(self, index: int, item: Value) -> None:
        self._row[index] = item

    def __delitem__(self, index: int) -> None:
        sequences.pop(self._row, index)
        self._changes += 1

    def __iadd__(self, items: Value) -> Value:
        DequeMethods.extend(self, items)
        return self

    def insert(self, index: int, item: Value, /) -> None:
        if len(self._row) == self._maxlen:
            raise IndexError
        containers.ListMethods.insert(self._row, index, item)
        self._changes += 1

    def __eq__(self, other: Value) -> Value:
        return self._row == other._row if isinstance(other, collections.deque) else NotImplemented

    def __ne__(self, other: Value) -> Value:
        return self._row != other._row if isinstance(other, collections.deque) else NotImplemented

    def append(self, item: Value, /) -> None:
        sequences.append(self._row, item)
        self._changed(0)

    def appendleft(self, item: Value, /) -> None:
        containers.ListMethods.insert(self._row, 0, item)
        self._changed(-1)

    def pop(self) -> Value:
        item = sequences.pop(self._row)
        self._changes += 1
        return item

    def popleft(self) -> Value:
        item = sequences.pop(self._row, 0)
        self._changes += 1
        return item

    def extend(self, items: Value, /) -> None:
        for item in list(items) if items is self else items:
            DequeMethods.append(self, item)

    def extendleft(self, items: Value, /) -> None:
        for item in list(items) if items is self else items:
            DequeMethods.appendleft(self, item)

    def remove(self, item: Value, /) -> None:
        sequences.pop(self._row, containers.index_of(self._row, item))
        self._changes += 1

    def clear(self) -> None:
        self._row = []
        self._changes += 1

    def reverse(self) -> None:
        sequences.reverse(self._row)
        self._changes += 1

    def rotate(self, n: int = 1, /) -> None:
        if len(self._row) > 1:
            cut = -n % len(self._row)
            self._row = self._row[cut:] + self._row[:cut]
            self._changes += 1

    def copy(self) -> Value:
        if type(self) is not collections.deque:  # type: ignore[comparison-overlap]
            raise GiveUp(UNSUPPORTED, self)
        return collections.deque(self._row, self._maxlen)

    __copy__ = copy

    @staticmethod
    def contents(queue: Any) -> dict[str, Any]:
        return {"_row": list(queue), "_maxlen": queue.maxlen, "_changes": 0}

    @staticmethod
    def rebuild(queue: Any, slots: dict[str, Any]) -> None:
        del slots["_changes"]
        collections.deque.__init__(queue, slots.pop("_row"), slots.pop("_maxlen"))


@methods_of(bytearray)
class ByteArrayMethods(_Row):
    def __init__(self, source: Value = 0, /) -> None:
        self._row = list(bytes(source))

    def __iter__(self) -> Value:
        return iter(self._row)

    def __contains__(self, item: Value) -> Value:
        return _byte(item) in self._row

    def __getitem__(self, index: Value) -> Value:
        return bytearray(self._row[index]) if is_a(index, SLICE) else self._row[index]

    def __setitem__(self, index: Value, item: Value) -> None:
        if is_a(index, SLICE):
            if is_int(item) or not item:
                raise GiveUp(UNSUPPORTED, item)
            self._row[index] = bytes(item)
        else:
            self._row[index] = _byte(item)

    def __eq__(self, other: Value) -> Value:
        is_bytes = is_a(other, BYTES) or isinstance(other, bytearray)
        return self._row == list(other) if is_bytes else NotImplemented

    def __ne__(self, other: Value) -> Value:
        return not self == other

    def count(self, item: Value, /) -> Value:
        return scanning.count(self._row, _byte(item))

    def index(self, item: Value, start: int = 0, stop: int = 1 << 61, /) -> Value:
        return containers.index_of(self._row, _byte(item), start, stop)

    def append(self, item: Value, /) -> None:
        sequences.append(self._row, _byte(item))

    def extend(self, items: Value, /) -> None:
        sequences.extend(self._row, [_byte(item) for item in items])

    def pop(self, index: int = -1, /) -> Value:
        return sequences.pop(self._row, index)

    def find(self, item: Value, /) -> Value:
        return scanning.find(self._row, _byte(item), 0, len(self._row))

    def copy(self) -> Value:
        return bytearray(self._row)

    __copy__ = copy

    @staticmethod
    def contents(data: Any) -> dict[str, Any]:
        return {"_row": list(data)}

    @staticmethod
    def rebuild(data: Any, slots: dict[str, Any]) -> None:
        data[:] = slots.pop("_row")


def _byte(item: Value) -> Value:
    number = whole_number(item)
    if not 0 <= number < 256:
        raise GiveUp(UNSUPPORTED, item)
    return number
