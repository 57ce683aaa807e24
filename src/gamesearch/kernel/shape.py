"""A *shape* says how a state, move or key that is made of numbers is laid out as 64-bit words."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, TypeAlias, cast

import numpy as np

from gamesearch.kernel.primitives import Words

_FLOAT = struct.Struct("d")
_WORD = struct.Struct("q")
_WORD_LIMIT = 1 << 63
_JUST_INT = {int}


class Misfit(Exception):
    """A value does not have the shape, or holds an int of more than 64 bits."""


@dataclass(frozen=True)
class Number:
    kind: str
    """One of "int", "float" and "bool"."""

    @property
    def width(self) -> int:
        return 1

    def pack(self, value: Any) -> Words:
        if type(value) is int and self.kind == "int":
            if -_WORD_LIMIT <= value < _WORD_LIMIT:
                return (value,)
            raise Misfit
        if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
            raise Misfit
        try:
            if self.kind == "float":
                if isinstance(value, int | np.integer) and float(value) != int(value):
                    raise Misfit
                return _WORD.unpack(_FLOAT.pack(value))
            if int(value) != value or (self.kind == "bool" and value not in (0, 1)):
                raise Misfit
            return _WORD.unpack(_WORD.pack(int(value)))
        except (struct.error, ValueError, OverflowError):
            raise Misfit from None

    def unpack(self, words: Iterator[int]) -> Any:
        word = next(words)
        if self.kind == "float":
            return _FLOAT.unpack(_WORD.pack(word))[0]
        return bool(word) if self.kind == "bool" else word

    def __str__(self) -> str:
        return self.kind


INT, FLOAT, BOOL = Number("int"), Number("float"), Number("bool")


@dataclass(frozen=True)
class Fields:
    """A tuple or a NamedTuple."""

    items: tuple["Shape", ...]
    kind: type = field(default=tuple, compare=False)

    def __hash__(self) -> int:
        return self.width

    @cached_property
    def width(self) -> int:
        return sum(item.width for item in self.items)

    @cached_property
    def _plain_ints(self) -> str | None:
        return f"{len(self.items)}q" if all(item == INT for item in self.items) else None

    @cached_property
    def int_types(self) -> tuple[type, ...] | None:
        """The types of the items, if they are all ints."""
        return (int,) * len(self.items) if self._plain_ints else None

    def pack(self, value: Any) -> Words:
        if not isinstance(value, tuple) or len(value) != len(self.items):
            raise Misfit
        if layout := self._plain_ints:
            try:
                return struct.unpack(layout, struct.pack(layout, *value))
            except (struct.error, TypeError):
                pass
        words: Words = ()
        for item, part in zip(self.items, value, strict=True):
            words += item.pack(part)
        return words

    def unpack(self, words: Iterator[int]) -> Any:
        if self._plain_ints:
            return tuple.__new__(self.kind, islice(words, len(self.items)))
        return tuple.__new__(self.kind, [item.unpack(words) for item in self.items])

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.items))})"


@dataclass(frozen=True)
class Block:
    """A NumPy array, or `bytes`, padded with zeros to whole words."""

    dtype: str
    dimensions: tuple[int, ...]
    is_bytes: bool = False

    @cached_property
    def size(self) -> int:
        return math.prod(self.dimensions) * np.dtype(self.dtype).itemsize

    @property
    def width(self) -> int:
        return -(-self.size // 8)

    def pack(self, value: Any) -> Words:
        if shape_of(value) != self:
            raise Misfit
        data = value if self.is_bytes else value.tobytes()
        return struct.unpack(f"{self.width}q", data.ljust(8 * self.width, b"\0"))

    def unpack(self, words: Iterator[int]) -> Any:
        data = struct.pack(f"{self.width}q", *islice(words, self.width))[: self.size]
        if self.is_bytes:
            return data
        return np.frombuffer(data, self.dtype).reshape(self.dimensions).copy()

    def __str__(self) -> str:
        return f"{'bytes' if self.is_bytes else np.dtype(self.dtype).name}{list(self.dimensions)}"


Shape: TypeAlias = Number | Fields | Block


def shape_of(value: object) -> Shape | None:
    """The shape of `value`, or `None` if it is not made of numbers."""
    if type(value) is int:
        return INT
    if isinstance(value, tuple):
        return _shape_of_tuple(value)
    if isinstance(value, bool | np.bool_):
        return BOOL
    if isinstance(value, int | np.integer):
        return INT
    if isinstance(value, float | np.floating):
        return FLOAT
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.size:
        return Block(value.dtype.str, value.shape)
    if isinstance(value, bytes) and value:
        return Block("|u1", (len(value),), is_bytes=True)
    return None


def _shape_of_tuple(value: tuple[object, ...]) -> Fields | None:
    if set(map(type, value)) == _JUST_INT:
        return _tuple_of_ints(type(value), len(value))
    items = tuple(map(shape_of, value))
    return Fields(cast(tuple[Shape, ...], items), type(value)) if items and all(items) else None


@lru_cache(maxsize=256)
def _tuple_of_ints(kind: type, length: int) -> Fields:
    return Fields((INT,) * length, kind)
