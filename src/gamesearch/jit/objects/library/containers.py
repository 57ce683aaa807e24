"""The methods of lists, tuples, ranges, slices, dicts and sets."""

from collections import abc

from gamesearch.jit.objects.library.iterables import is_descending
from gamesearch.jit.objects.library.objects import new_tuple
from gamesearch.jit.objects.runtime import (
    comparing,
    dicts,
    items,
    iteration,
    scanning,
    sequences,
    set_algebra,
    sets,
    slicing,
    sorting,
)
from gamesearch.jit.objects.runtime.layout import (
    AND,
    DICT,
    FROZENSET,
    ITEMS,
    KEYS,
    OR,
    SET,
    SUB,
    VALUES,
    XOR,
    Dict,
    List,
    Range,
    Slice,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, methods_of, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_exactly, is_int, kind_of


def index_of(self: Tuple, item: Value, start: int = 0, stop: int = 1 << 61, /) -> int:
    first = slicing.clamped(start, self.length, 1, 0)
    place = scanning.find(self, item, first, slicing.clamped(stop, self.length, 1, 0))
    if place < 0:
        raise ValueError
    return place


@methods_of(tuple)
class TupleMethods:
    __new__ = staticmethod(new_tuple)  # type: ignore[assignment]
    __getitem__ = items.get_built_in
    count = scanning.count
    index = index_of


@methods_of(list)
class ListMethods:
    __getitem__ = items.get_built_in
    append = sequences.append
    extend = sequences.extend
    count = scanning.count
    index = index_of
    pop = sequences.pop
    reverse = sequences.reverse
    copy = sequences.list_of

    def __init__(self: Value, source: Value = (), /) -> None:
        slicing.set_slice(self, None, None, None, source)

    def insert(self: Value, index: int, item: Value, /) -> None:
        place = slicing.clamped(index, len(self), 1, 0)
        sequences.splice(self, place, place, 1)
        self[place] = item

    def remove(self: Value, item: Value, /) -> None:
        sequences.pop(self, index_of(self, item))

    def clear(self: Value, /) -> None:
        sequences.splice(self, 0, len(self), 0)

    def sort(self: List, /, *, key: Value = None, reverse: int = 0) -> None:  # type: ignore[misc]
        # As in Python, the list is empty while the keys are worked out.
        ordered = sequences.list_of(self)
        sequences.splice(self, 0, self.length, 0)
        is_sorted = False
        try:
            sorting.sort(ordered, key, is_descending(reverse))
            is_sorted = self.length == 0
        finally:
            if not is_sorted:  # Only Python knows the order that a failed sort leaves.
                raise GiveUp
        sequences.extend(self, ordered)


@methods_of(range)
class RangeMethods:
    start = property(lambda self: _range(self).start)
    stop = property(lambda self: _range(self).stop)
    step = property(lambda self: _range(self).step)

    def index(self: Value, item: Value, /) -> int:
        if not is_int(item):
            return index_of(tuple(self), item)  # type: ignore[arg-type]
        if item not in self:
            raise ValueError
        return (item - _range(self).start) // _range(self).step

    def count(self: Value, item: Value, /) -> int:
        return item in self if is_int(item) else scanning.count(tuple(self), item)


def _range(value: Value) -> Range:
    return value


@methods_of(slice)
class SliceMethods:
    start = property(lambda self: _slice(self).start)
    stop = property(lambda self: _slice(self).stop)
    step = property(lambda self: _slice(self).step)


def _slice(value: Value) -> Slice:
    return value


def update(self: Value, source: Value = MISSING, /, **named: Value) -> None:
    if source is not MISSING:
        dicts.update(self, source)
    if named:
        dicts.update(self, named)


@stands_for(dict)
def copied_dict(source: Value, /) -> Value:
    if is_exactly(source, DICT):
        return dicts.copy(source)
    made = dicts.empty()
    dicts.update(made, source)
    return made


@stands_for(dict)
def dict_of(source: Value = (), /, **named: Value) -> Value:
    made = copied_dict(source)
    dicts.update(made, named)
    return made


@methods_of(dict)
class DictMethods:
    __init__ = update
    __getitem__ = dicts.get_item
    __setitem__ = dicts.set_item
    __contains__ = dicts.contains
    get = dicts.get
    pop = dicts.pop
    clear = dicts.clear
    copy = dicts.copy
    update = update

    def __delitem__(self: Value, key: Value, /) -> None:
        dicts.pop(self, key)

    def __reversed__(self: Value, /) -> Value:
        return _backwards(self, KEYS)

    def keys(self: Value, /) -> Value:
        return KeysView(self)

    def values(self: Value, /) -> Value:
        return ValuesView(self)

    def items(self: Value, /) -> Value:
        return ItemsView(self)

    def setdefault(self: Value, key: Value, default: Value = None, /) -> Value:
        found = dicts.get(self, key, MISSING)
        if found is MISSING:
            dicts.set_item(self, key, default)
        return default if found is MISSING else found

    def popitem(self: Value, /) -> Value:
        return dicts.pop_item(self, True)

    @classmethod
    def fromkeys(cls: Value, keys: Value, value: Value = None, /) -> Value:
        made = cls()
        for key in keys:
            made[key] = value
        return made


def _backwards(table: Dict, part: int) -> Value:
    return _entries_backwards(table, part, table.version)


def _entries_backwards(table: Dict, part: int, version: int) -> Value:
    for number in range(table.used - 1, -2, -1):
        if table.version != version:
            raise GiveUp("it changes a dict or a set while it loops over it")
        entry = table.entries + 3 * number
        if number >= 0 and entry[1] is not MISSING:
            yield (entry[1], entry[2]) if part == ITEMS else entry[part]


class _View:
    def __init__(self, table: Value) -> None:
        self._table = table

    def __len__(self) -> int:
        table: Dict = self._table
        return table.length

    def __copy__(self) -> Value:
        raise GiveUp(UNSUPPORTED, self)

    def __deepcopy__(self, memo: Value) -> Value:
        raise GiveUp(UNSUPPORTED, self)


class ValuesView(_View):
    stands_for = abc.ValuesView

    def __iter__(self) -> Value:
        return iteration.new_cursor(self._table, VALUES)

    def __reversed__(self) -> Value:
        return _backwards(self._table, VALUES)


class _SetLikeView(_View):
    def __eq__(self: Value, other: Value) -> Value:
        if not (sets.is_set(other) or isinstance(other, abc.Set)):
            return NotImplemented
        return len(self) == len(other) and all(item in other for item in self)

    def __le__(self: Value, other: Value) -> Value:
        if not (sets.is_set(other) or isinstance(other, abc.Set)):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self: Value, other: Value) -> Value:
        if not (sets.is_set(other) or isinstance(other, abc.Set)):
            return NotImplemented
        return len(self) >= len(other) and all(item in self for item in other)


class ItemsView(_SetLikeView):
    stands_for = abc.ItemsView

    def __iter__(self) -> Value:
        return iteration.new_cursor(self._table, ITEMS)

    def __reversed__(self) -> Value:
        return _backwards(self._table, ITEMS)

    def __contains__(self, pair: Value) -> bool:
        if not isinstance(pair, tuple) or len(pair) != 2:
            return False
        value = dicts.get(self._table, pair[0], MISSING)
        return value is not MISSING and comparing.same(value, pair[1])


class KeysView(_SetLikeView):
    stands_for = abc.KeysView

    def __iter__(self) -> Value:
        return iteration.new_cursor(self._table, KEYS)

    def __reversed__(self) -> Value:
        return _backwards(self._table, KEYS)

    def __contains__(self, key: Value) -> bool:
        return dicts.contains(self._table, key)

    def __sub__(self, other: Value) -> Value:
        return set_algebra.combine_in_place(SUB, self._as_set(), other)

    def __rsub__(self, other: Value) -> Value:
        return set_algebra.combine_in_place(SUB, sets.set_of(other), self)

    def __or__(self, other: Value) -> Value:
        return set_algebra.combine_in_place(OR, self._as_set(), other)

    def __ror__(self, other: Value) -> Value:
        return set_algebra.combine_in_place(OR, sets.set_of(other), self)

    def __xor__(self, other: Value) -> Value:
        return set_algebra.combine_in_place(XOR, self._as_set(), other)

    def __and__(self: Value, other: Value) -> Value:
        if is_exactly(other, SET) and len(self) <= len(other):
            return set_algebra.intersection(other, self)
        if isinstance(other, abc.KeysView) and len(other) > len(self):
            self, other = other, self
        return {key for key in other if key in self}

    __rand__ = __and__

    def _as_set(self) -> Value:
        return sets.set_of(self._table if is_exactly(self._table, DICT) else self)


@methods_of(frozenset)
class FrozenSetMethods:
    __contains__ = sets.contains

    def copy(self: Value, /) -> Value:
        return self if is_exactly(self, FROZENSET) else sets.set_of(self)

    def union(self: Value, /, *others: Value) -> Value:
        made = sets.made_of(kind_of(self), self)
        for other in others:
            if other is not self:
                sets.update(made, other)
        return made

    def intersection(self: Value, first: Value = MISSING, /, *others: Value) -> Value:
        if first is MISSING:
            return sets.made_of(kind_of(self), self)
        made = set_algebra.intersection(self, first)
        for other in others:
            made = set_algebra.intersection(made, other)
        return made

    def difference(self: Value, first: Value = MISSING, /, *others: Value) -> Value:
        if first is MISSING:
            return sets.made_of(kind_of(self), self)
        made = set_algebra.difference(self, first)
        for other in others:
            set_algebra.subtract(made, other)
        return made

    def symmetric_difference(self: Value, other: Value, /) -> Value:
        return set_algebra.combine(XOR, self, other)

    def issubset(self: Value, other: Value, /) -> bool:
        return set_algebra.is_subset(self, other if sets.is_set(other) else set(other))

    def issuperset(self: Value, other: Value, /) -> bool:
        if sets.is_set(other):
            return set_algebra.is_subset(other, self)
        return all(sets.holds(self, key) for key in other)

    def isdisjoint(self: Value, other: Value, /) -> bool:
        return not any(sets.holds(self, key) for key in other)


@methods_of(set)
class SetMethods(FrozenSetMethods):
    add = sets.add
    pop = sets.pop
    clear = sets.clear

    def __init__(self: Value, source: Value = (), /) -> None:
        sets.clear(self)
        sets.update(self, source)

    def discard(self: Value, key: Value, /) -> None:
        sets.discard(self, key)

    def remove(self: Value, key: Value, /) -> None:
        if not sets.discard(self, key):
            raise KeyError

    def update(self: Value, /, *others: Value) -> None:
        for other in others:
            sets.update(self, other)

    def difference_update(self: Value, /, *others: Value) -> None:
        for other in others:
            set_algebra.subtract(self, other)

    def intersection_update(self: Value, other: Value, /) -> None:
        set_algebra.combine_in_place(AND, self, other)

    def symmetric_difference_update(self: Value, other: Value, /) -> None:
        set_algebra.toggle(self, other)
