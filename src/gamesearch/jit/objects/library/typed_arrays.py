"""`array.array`, of ints or of doubles."""

import array
from typing import Any

from gamesearch.jit.objects.library import containers
from gamesearch.jit.objects.runtime import scanning, sequences
from gamesearch.jit.objects.runtime.layout import BYTES, SLICE, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, methods_of
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    as_float,
    is_a,
    is_text,
    plain,
    whole_number,
)


def _bounds_of(code: str) -> tuple[int, int]:
    count = 1 << 8 * array.array(code).itemsize
    return (0, count) if code.isupper() else (-count // 2, count // 2)


_BOUNDS = {code: _bounds_of(code) for code in "bBhHiIlLqQ"} | {"d": None}


def _item(holder: Value, item: Value) -> Value:
    if holder._code == "d":
        if item != item:  # Python makes a new NaN at each reading, which is not equal to the last.
            raise GiveUp(UNSUPPORTED, holder)
        return as_float(item)
    number = whole_number(item)
    if holder._bounds is None or not holder._bounds[0] <= number < holder._bounds[1]:
        raise GiveUp("it puts a number in an array that cannot hold it")
    return number


def _like(model: Value, row: Value) -> Value:
    made = object.__new__(array.array)
    made._code, made._bounds, made._row = model._code, model._bounds, row
    return made


def _row_of(other: Value, model: Value) -> Value:
    if not isinstance(other, array.array) or other._code != model._code:
        raise GiveUp(UNSUPPORTED, other)
    return other._row


@methods_of(array.array)
class TypedArrayMethods:
    typecode = property(lambda self: self._code)

    def __init__(self, code: Value, source: Value = (), /) -> None:
        is_raw = is_a(source, BYTES) or isinstance(source, bytearray)
        if code not in _BOUNDS or is_text(plain(source)) or (is_raw and code != "B"):
            raise GiveUp(UNSUPPORTED, source)
        self._code, self._bounds = code, _BOUNDS[code]
        self._row = [_item(self, item) for item in source]

    def __len__(self) -> int:
        return len(self._row)

    def __iter__(self) -> Value:
        return iter(self._row)

    def __contains__(self, item: Value) -> Value:
        return item in self._row

    def __getitem__(self, index: Value) -> Value:
        return _like(self, self._row[index]) if is_a(index, SLICE) else self._row[index]

    def __setitem__(self, index: Value, item: Value) -> None:
        if is_a(index, SLICE):
            if len(self._row[index]) != len(_row_of(item, self)):
                raise GiveUp(UNSUPPORTED, item)
            self._row[index] = item._row
        else:
            self._row[index] = _item(self, item)

    def __eq__(self, other: Value) -> Value:
        return self._row == other._row if isinstance(other, array.array) else NotImplemented

    def __ne__(self, other: Value) -> Value:
        return self._row != other._row if isinstance(other, array.array) else NotImplemented

    def __add__(self, other: Value) -> Value:
        return _like(self, self._row + _row_of(other, self))

    def __mul__(self, count: int) -> Value:
        return _like(self, self._row * count)

    def __copy__(self) -> Value:
        return _like(self, self._row[:])

    def __deepcopy__(self, memo: Value) -> Value:
        return _like(self, self._row[:])

    def append(self, item: Value, /) -> None:
        sequences.append(self._row, _item(self, item))

    def pop(self, index: int = -1, /) -> Value:
        return sequences.pop(self._row, index)

    def count(self, item: Value, /) -> Value:
        return scanning.count(self._row, item)

    def index(self, item: Value, /) -> Value:
        return containers.index_of(self._row, item)

    def tolist(self) -> Value:
        return self._row[:]

    def tobytes(self) -> Value:
        if self._code not in ("b", "B"):
            raise GiveUp(UNSUPPORTED, self)
        return bytes([item & 255 for item in self._row])

    @staticmethod
    def contents(data: Any) -> dict[str, Any]:
        return {"_code": data.typecode, "_bounds": _BOUNDS.get(data.typecode), "_row": list(data)}

    @staticmethod
    def make(slots: dict[str, Any]) -> Any:
        del slots["_bounds"]
        return array.array(slots.pop("_code"), slots.pop("_row"))
