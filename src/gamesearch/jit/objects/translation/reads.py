"""All that a translation reads of Python's objects, so that it can be tried on others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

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
    """If not, the code loads the value as it runs, and any other data may take its place."""


class Reads:
    def __init__(self, folds_data: bool) -> None:
        self.folds_data = folds_data
        self.reads: list[Read] = []
        self.reads_by_holder: dict[int, list[Read]] = {}
        self._made: dict[tuple[object, ...], tuple[Any, object]] = {}

    def once(self, make: Callable[..., _Made], *arguments: Any) -> _Made:
        """`make(*arguments)`, remembered for these very objects."""
        key = make, *(each if isinstance(each, str) else id(each) for each in arguments)
        if key not in self._made:
            self._made[key] = make(*arguments), arguments
        made: _Made = self._made[key][0]
        return made

    def read(self, reader: Callable[..., object], holder: object, *arguments: object) -> Read:
        """For a value that goes to `Frame.operand`, and is used in no other way if it is data."""
        return self.once(self._record, self.folds_data, reader, holder, *arguments)

    def fold(self, reader: Callable[..., object], holder: object, *arguments: object) -> Any:
        """A value that the code may depend on in any way."""
        return self.once(self._record, True, reader, holder, *arguments).value

    def _record(self, must_fold: bool, reader: Any, holder: object, *arguments: object) -> Read:
        value = reader(holder, *arguments)
        self.reads.append(Read(reader, holder, arguments, value, must_fold or not is_data(value)))
        self.reads_by_holder.setdefault(id(holder), []).append(self.reads[-1])
        return self.reads[-1]


def is_data(value: object) -> bool:
    """Whether it is a number or may hold one. Names, flags and functions shape the code."""
    if isinstance(value, tuple):
        return any(map(is_data, value))
    return type(value) in _DATA or isinstance(value, np.number)


# The readers.

ABSENT = object()


def attribute_of(holder: object, name: str) -> object:
    return getattr(holder, name, ABSENT)


def entry_of(holder: object, name: str) -> object:
    """What is in a class's or an object's own `__dict__`."""
    return vars(holder).get(name, ABSENT)


def global_of(function: FunctionType, name: str) -> object:
    return function.__globals__.get(name, ABSENT)


def captured_by(function: FunctionType, name: str) -> object:
    try:
        return (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
    except ValueError:
        return ABSENT


def defaults_of(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    names, given = code.co_varnames[: code.co_argcount][::-1], function.__defaults__ or ()
    return dict(zip(names, given[::-1], strict=False)) | (function.__kwdefaults__ or {})


def default_of(function: FunctionType, name: str) -> object:
    return defaults_of(function).get(name, ABSENT)


def default_names(function: FunctionType) -> object:
    """Which parameters have defaults. Most functions have none, and that is quick to check."""
    return tuple(defaults_of(function)) if function.__defaults__ or function.__kwdefaults__ else ()


def argument_of(function: "partial[Any]", place: int | str) -> object:
    return function.args[place] if isinstance(place, int) else function.keywords[place]


def places_in(function: "partial[Any]") -> tuple[int | str, ...]:
    return *range(len(function.args)), *function.keywords
