"""Guards: checks that all that compiled code was built on is still as it was."""

import ctypes
import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, repeat
from keyword import iskeyword
from operator import call, is_, mul
from types import BuiltinMethodType, CodeType, MappingProxyType, MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesearch.jit.readers import identity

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
    """A quicker `is_current` for all of these watchlists, which reads each place only once.

    It is one Python expression, since the interpreter caches where each attribute in that lies.
    """
    objects: list[object] = []
    names: dict[object, str] = {}

    def name(value: object) -> str:
        key = identity(value)
        if key not in names:
            names[key] = f"_{len(objects)}"
            objects.append(value)
        return names[key]

    def source(read: Any) -> str:
        if type(read) is not partial or read.keywords:
            return f"{name(read)}()"
        function = read.func
        arguments = [*map(_canonical, read.args)]
        if function is getattr and len(arguments) == 2 and _is_plain_name(arguments[1]):
            return f"{name(arguments[0])}.{arguments[1]}"
        holder = _canonical(function.__self__) if type(function) is BuiltinMethodType else None
        called = f"{name(holder)}.{function.__name__}" if type(holder) is dict else name(function)
        return f"{called}({', '.join(map(name, arguments))})"

    tests = ["True"]
    for each in watchlists:
        for read, value in zip(each._readers, each._values, strict=True):
            tests.append(f"{source(read)} is {name(value)}")
        for read, value in zip(each._method_readers, each._methods, strict=True):
            tests.append(f"{source(read)} == {name(value)}")
        tests += (f"{name(check)}()" for check in each._checks)
    namespace: dict[str, Any] = {f"_{place}": each for place, each in enumerate(objects)}
    exec(_compiled(" and ".join(dict.fromkeys(tests))), namespace)
    check: Callable[[], bool] = namespace.pop("check")
    return check


def _canonical(value: Any) -> Any:
    """One object for all copies of a name, and for all views of a class's `__dict__`."""
    if type(value) is MappingProxyType:
        (viewed,) = gc.get_referents(value)
        return viewed if type(viewed) is dict else value
    return sys.intern(value) if type(value) is str else value


def _is_plain_name(name: object) -> bool:
    return type(name) is str and name.isascii() and name.isidentifier() and not iskeyword(name)


@lru_cache(maxsize=32)
def _compiled(expression: str) -> CodeType:
    source = f"def check():\n try: return {expression}\n except Exception: return False"
    return compile(source, "<guards>", "exec")


class _Lists:
    """Watched lists. Each must keep the very same objects, since `==` would take 1.0 for 1."""

    def __init__(self) -> None:
        self._all: list[list[object]] = []
        self._lengths: list[int] = []
        self._short: list[list[object]] = []
        self._short_items: list[object] = []
        self._long: list[list[object]] = []
        self._copies: list[NDArray[np.object_]] = []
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
            # NumPy asks for huge pages, which are quicker to read through than a list's.
            self._copies.append(np.fromiter(copy, object, len(copy)))
            self._places[0].append(_items_pointer(items))
            self._places[1].append(ctypes.c_void_p(self._copies[-1].ctypes.data))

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
