"""The record of all that a translation reads of Python's objects.

Each read is a guard, which `binding.py` checks before the code is used again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

from gamesearch.jit.readers import default_of

_Made = TypeVar("_Made")

_DATA = (int, float, complex, range, bytes, list, dict, set, np.ndarray)


@dataclass(frozen=True, eq=False)
class Read:
    """`reader(holder, *arguments)` gave `value`."""

    reader: Callable[..., object]
    holder: object
    arguments: tuple[object, ...]
    value: Any
    is_folded: bool
    """If it is not folded, the code loads the value as it runs, and other data may replace it."""


class Reads:
    def __init__(self, folds_data: bool) -> None:
        self.folds_data = folds_data
        self.reads: list[Read] = []
        self._made: dict[tuple[object, ...], tuple[Any, object]] = {}

    def once(self, make: Callable[..., _Made], *arguments: Any) -> _Made:
        """`make(*arguments)`, remembered for these very objects."""
        key = make, *(each if isinstance(each, str) else id(each) for each in arguments)
        if key not in self._made:
            self._made[key] = make(*arguments), arguments
        made: _Made = self._made[key][0]
        return made

    def read(self, reader: Callable[..., object], holder: object, *arguments: object) -> Read:
        """Record a read whose value, if it is data, is used only through `Emitter.operand`."""
        return self.once(self._record, self.folds_data, reader, holder, *arguments)

    def fold(self, reader: Callable[..., object], holder: object, *arguments: object) -> Any:
        """Record a read, and return its value, which the code may depend on in any way."""
        return self.once(self._record, True, reader, holder, *arguments).value

    def fold_function(self, function: FunctionType) -> None:
        """Guard a function's code and defaults, when something else is translated in its place."""
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            self.fold(getattr, function, name)
        for name in function.__kwdefaults__ or ():
            self.fold(default_of, function, name)

    def _record(self, must_fold: bool, reader: Any, holder: object, *arguments: object) -> Read:
        value = reader(holder, *arguments)
        self.reads.append(Read(reader, holder, arguments, value, must_fold or not is_data(value)))
        return self.reads[-1]


def is_data(value: object) -> bool:
    """Whether it is a number or may hold one. Names, flags and functions shape the code."""
    if isinstance(value, tuple):
        return any(map(is_data, value))
    return type(value) in _DATA or isinstance(value, np.number)
