"""What an array gives to reach its items by: its iterator, `flat`, `flags` and `data`."""

import numpy as np

from gamesearch.jit.objects.arrays import buffers, building, dtypes, indexing, views
from gamesearch.jit.objects.arrays.building import as_array
from gamesearch.jit.objects.arrays.dtypes import BOOL
from gamesearch.jit.objects.arrays.views import lengths
from gamesearch.jit.objects.library.numpy import shapes
from gamesearch.jit.objects.runtime import layout, memory, sequences
from gamesearch.jit.objects.runtime.layout import ARRAY, LIST, SCALAR, SLICE, Array, Value, Words
from gamesearch.jit.objects.runtime.primitives import GiveUp
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_small


class Flat:
    """What `array.flat` gives."""

    stands_for = np.flatiter

    def __init__(self, array: Value) -> None:
        self._array, self._place = array, 0

    def __len__(self) -> int:
        return as_array(self._array).size

    def __iter__(self) -> Value:
        return self

    def __next__(self) -> Value:
        if self._place == len(self):
            raise StopIteration
        self._place += 1
        return dtypes.scalar(
            flat_item(self._array, self._place - 1)[0], as_array(self._array).dtype
        )

    def __getitem__(self, index: Value) -> Value:
        array, self._place = as_array(self._array), 0
        if is_small(index) or is_a(index, SCALAR):
            item = flat_item(array, sequences.place_of(index, array.size))
            return dtypes.scalar(item[0], array.dtype)
        return indexing.get(shapes.flatten(array), _flat_index(index), ...)

    def __setitem__(self, index: Value, value: Value) -> None:
        if as_array(value).ndim:
            raise GiveUp(UNSUPPORTED, value)
        array, self._place = as_array(self._array), 0
        if (is_small(index) or is_a(index, SCALAR)) and not is_a(value, ARRAY):
            views.writing(array)
            word = dtypes.stored(value, array.dtype)
            flat_item(array, sequences.place_of(index, array.size))[0] = word
        else:
            items = shapes.flatten(array)
            indexing.put(items, _flat_index(index), value, ...)
            buffers.scatter(array, items.at)

    def __eq__(self, other: Value) -> Value:
        return shapes.flatten(self._array) == other

    def __ne__(self, other: Value) -> Value:
        return shapes.flatten(self._array) != other


def _flat_index(index: Value) -> Value:
    if not (is_a(index, SLICE) or is_a(index, ARRAY) or is_a(index, LIST)):
        raise GiveUp(UNSUPPORTED, index)
    if is_a(index, LIST) and as_array(index).dtype == BOOL:
        raise GiveUp(UNSUPPORTED, index)
    return index


class Flags:
    """What `array.flags` gives."""

    stands_for = type(np.empty(0).flags)

    def __init__(self, array: Value) -> None:
        self._array = array

    @property
    def writeable(self) -> bool:
        return as_array(self._array).flags & layout.READ_ONLY == 0

    @writeable.setter
    def writeable(self, write: bool) -> None:
        set_writeable(self._array, write)


def set_writeable(array: Array, write: bool) -> None:
    if write == (array.flags & layout.READ_ONLY != 0):
        # The trail does not hold flags, and a view depends on those of its base.
        if not memory.is_new(array) or write:
            raise GiveUp("it changes whether an array that it did not make can be written to")
        array.flags |= layout.READ_ONLY


def rows_of(array: Array) -> Value:
    for place in range(lengths(array)[0]):
        if array.ndim == 1:
            yield dtypes.scalar(array.at[place * array.stride3], array.dtype)
        else:
            yield indexing.get(array, place, ...)


def flat_item(array: Array, place: int) -> Words:
    if array.flags & layout.CONTIGUOUS:
        return array.at + place
    item = array.at
    for axis in range(array.ndim - 1, -1, -1):
        item = item + place % views.lengths(array)[axis] * views.strides(array)[axis]
        place //= views.lengths(array)[axis]
    return item


class Data:
    """What `array.data` gives."""

    stands_for = memoryview

    def __init__(self, array: Value) -> None:
        self._array = array

    def tobytes(self) -> Value:
        return building.bytes_of(self._array)
