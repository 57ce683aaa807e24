"""What compiled code was built on, so that a change to any of it is noticed."""

from collections.abc import Callable, Mapping
from operator import call, is_
from types import MethodType
from typing import Any

import numpy as np


class Watchlist:
    def __init__(self) -> None:
        # Every call of a searcher runs these, so the common kinds are laid out for `map`.
        self._readers: list[Callable[[], object]] = []
        self._readings: list[object] = []
        self._method_readers: list[Callable[[], object]] = []
        self._methods: list[object] = []
        self._checks: list[Callable[[], bool]] = []

    def is_current(self) -> bool:
        try:
            return (
                all(map(is_, map(call, self._readers), self._readings))
                and list(map(call, self._method_readers)) == self._methods
                and all(map(call, self._checks))
            )
        except Exception:  # A property that has begun to fail, or a cell that was emptied.
            return False

    def watch(self, read: Callable[[], object]) -> object:
        """What `read` gives now, and must go on giving."""
        value = read()
        if isinstance(value, MethodType):
            self._method_readers.append(read)
            self._methods.append(value)
        elif read() is value:
            self._readers.append(read)
            self._readings.append(value)
        else:
            self._checks.append(lambda: same_value(read(), value))
        return value

    def watch_contents(self, container: Any) -> None:
        if isinstance(container, np.ndarray) and not container.dtype.hasobject:
            data = container.shape, container.tobytes()
            self._checks.append(lambda: (container.shape, container.tobytes()) == data)
        else:
            then = contents(container)
            self._checks.append(lambda: _same_objects(contents(container), then))

    def watch_copy(self, read: Callable[[], Mapping[str, object]]) -> None:
        """For a `read` that makes a new mapping each time."""
        then = contents(read())
        self._checks.append(lambda: same_value(contents(read()), then))


def contents(container: Any) -> list[object]:
    if isinstance(container, Mapping):
        return [*container, *container.values()]
    return list(container.flat if isinstance(container, np.ndarray) else container)


def _same_objects(now: list[object], then: list[object]) -> bool:
    return len(now) == len(then) and all(map(is_, now, then))


def same_value(now: Any, then: Any) -> bool:
    """For attributes that are made anew each time that they are read."""
    if now is then:
        return True
    if type(now) is not type(then):
        return False
    if isinstance(now, tuple | list):
        return len(now) == len(then) and all(map(same_value, now, then))
    return isinstance(now, int | float | str | range) and now == then
