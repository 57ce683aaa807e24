"""Guards: checks that all that compiled code was built on is still as it was."""

import ctypes
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, repeat
from operator import call, eq, is_, mul
from types import BuiltinMethodType, MappingProxyType, MethodType
from typing import Any

import numpy as np

_LONGEST_SHORT_LIST = 32
_POINTER_BYTES = ctypes.sizeof(ctypes.c_void_p)
# This call keeps the GIL, so no thread can change a list while it is compared.
_compare_memory = (ctypes.PyDLL("msvcrt") if sys.platform == "win32" else ctypes.pythonapi)[
    "memcmp"
]
_compare_memory.argtypes = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t


class Watchlist:
    """Values that were read, and the means to read them again."""

    def __init__(self) -> None:
        # Every call of a searcher runs these, so the common kinds are laid out for `map`.
        self._readers: list[Callable[[], object]] = []
        self._values: list[object] = []
        self._method_readers: list[Callable[[], object]] = []
        self._methods: list[object] = []
        self._checks: list[Callable[[], bool]] = []
        self._lists: _Lists | None = None

    def is_current(self) -> bool:
        try:
            return (
                all(map(is_, map(call, self._readers), self._values))
                and list(map(call, self._method_readers)) == self._methods
                and all(map(call, self._checks))
            )
        except Exception:  # A property that has begun to fail, or a cell that was emptied.
            return False

    def watch(self, read: Callable[[], object]) -> object:
        """Return what `read` gives, and require it to go on giving that."""
        value = read()
        if isinstance(value, MethodType | BuiltinMethodType):
            self._method_readers.append(read)
            self._methods.append(value)
        elif read() is value:
            self._readers.append(read)
            self._values.append(value)
        else:
            self._checks.append(lambda: same_value(read(), value))
        return value

    def include(self, other: "Watchlist") -> None:
        self._checks.append(other.is_current)

    def watch_contents(self, container: Any) -> None:
        """Require a container to go on holding the very same items."""
        if type(container) is list:
            if self._lists is None:
                self._lists = _Lists()
                self._checks.append(self._lists.are_unchanged)
            self._lists.add(container)
        elif isinstance(container, np.ndarray) and not container.dtype.hasobject:
            data = container.shape, container.tobytes()
            self._checks.append(lambda: (container.shape, container.tobytes()) == data)
        else:
            then = contents(container)
            self._checks.append(lambda: _same_objects(contents(container), then))

    def watch_copy(self, read: Callable[[], Mapping[str, object]]) -> None:
        """For a `read` that makes a new mapping each time."""
        then = contents(read())
        self._checks.append(lambda: same_value(contents(read()), then))


def checker_for(watchlists: Sequence[Watchlist]) -> Callable[[], bool]:
    """A quicker `is_current` for all of these watchlists, which reads each place only once."""
    calls: dict[tuple[Any, int, bool], dict[object, tuple[object, ...]]] = {}
    for each in watchlists:
        readers, values = each._readers + each._method_readers, each._values + each._methods
        for place, (read, value) in enumerate(zip(readers, values, strict=True)):
            function, *arguments = _as_call(read)
            is_method = place >= len(each._readers)
            rows = calls.setdefault((function, len(arguments), is_method), {})
            rows[*map(id, arguments), value if is_method else id(value)] = value, *arguments
    # One `map` over columns of arguments takes half the time of calling each reader.
    groups = [
        (eq if is_method else is_, function, *_columns(rows.values()))
        for (function, _, is_method), rows in calls.items()
    ]
    checks = [check for each in watchlists for check in each._checks]

    def is_current() -> bool:
        try:
            for is_same, function, values, arguments in groups:
                if not all(map(is_same, map(function, *arguments), values)):
                    return False
            return all(map(call, checks))
        except Exception:
            return False

    return is_current


def _as_call(read: Any) -> tuple[Any, ...]:
    """A function that many readers have in common, and then its arguments."""
    if type(read) is partial and read.args and not read.keywords:
        holder: Any = getattr(read.func, "__self__", None)
        if type(holder) in (dict, MappingProxyType) and read.func.__name__ == "get":
            return type(holder).get, holder, *read.args
        if type(read.func) is BuiltinMethodType:
            return read.func, *read.args
    return call, read


def _columns(rows: Iterable[tuple[object, ...]]) -> tuple[Any, Any]:
    first, *others = zip(*rows, strict=True)
    return first, others


class _Lists:
    """Watched lists. Each must keep the very same objects, since `==` would take 1.0 for 1."""

    def __init__(self) -> None:
        self._all: list[list[object]] = []
        self._lengths: list[int] = []
        self._short: list[list[object]] = []
        self._short_items: list[object] = []
        self._long: list[list[object]] = []
        self._copies: list[list[object]] = []
        self._places: tuple[list[ctypes.c_void_p], list[ctypes.c_void_p]] = [], []

    def add(self, items: list[object]) -> None:
        copy = items.copy()
        self._all.append(items)
        self._lengths.append(len(copy))
        if len(copy) <= _LONGEST_SHORT_LIST:
            self._short.append(items)
            self._short_items += copy
        else:
            self._long.append(items)
            self._copies.append(copy)
            for places, each in zip(self._places, (items, copy), strict=True):
                places.append(_items_pointer(each))

    def are_unchanged(self) -> bool:
        # No Python code runs between taking a list's length and comparing that much of it.
        counts = map(min, map(len, self._long), map(len, self._copies))
        sizes = map(mul, counts, repeat(_POINTER_BYTES))
        return (
            list(map(len, self._all)) == self._lengths
            and all(map(is_, chain.from_iterable(self._short), self._short_items))
            and not any(map(_compare_memory, *self._places, sizes))
        )


def _items_pointer(items: list[object]) -> ctypes.c_void_p:
    """A view of CPython's `ob_item`, which is the last field of a list but one."""
    return ctypes.c_void_p.from_address(id(items) + list.__basicsize__ - 2 * _POINTER_BYTES)


def contents(container: Any) -> list[object]:
    """A container's items, or a mapping's keys and then its values."""
    if isinstance(container, Mapping):
        return [*container, *container.values()]
    return list(container.flat if isinstance(container, np.ndarray) else container)


def _same_objects(now: list[object], then: list[object]) -> bool:
    return len(now) == len(then) and all(map(is_, now, then))


def same_value(now: Any, then: Any) -> bool:
    """Whether two values cannot be told apart, although they may be different objects."""
    if now is then:
        return True
    if type(now) is not type(then) or _may_hold_attributes(type(now)):
        return False
    if isinstance(now, tuple | list):
        return len(now) == len(then) and all(map(same_value, now, then))
    if isinstance(now, float | range | slice):
        return repr(now) == repr(then)  # 0.0 is not -0.0.
    return isinstance(now, int | str) and now == then


def _may_hold_attributes(kind: type) -> bool:
    """Two objects of such a subclass of `list`, say, may differ although their items are equal."""
    if kind in (tuple, list, int, float):
        return False
    return bool(kind.__dictoffset__) or any(vars(base).get("__slots__") for base in kind.__mro__)
