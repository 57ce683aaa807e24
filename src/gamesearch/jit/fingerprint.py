"""A digest of all the code and constants that compiled code could have been built from."""

import builtins
import hashlib
import sysconfig
from collections.abc import Collection
from enum import Enum
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gamesearch._portable.code_names import names_in
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.watchlist import Watchlist, contents

_PLAIN = {type(None), bool, int, float, complex, str, bytes, range, slice, type(...)}
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), "<frozen ")
_MOST_OBJECTS = 20_000
_MISSING = object()


class Fingerprint:
    """Follows functions to the globals that they name, and objects to the attributes.

    It errs on the safe side: an attribute counts if any function that was reached uses its name.
    """

    def __init__(self, *roots: object) -> None:
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        self.names = {"__call__", "__getitem__", "__contains__", "__len__", "__missing__"}
        self._holders: list[tuple[object, set[str]]] = []
        self._watchlist = Watchlist()
        self._watch = self._watchlist.watch
        self.add(*roots)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def add(self, *roots: object) -> None:
        for root in roots:
            self._visit(root)
        while unread := [(holder, read) for holder, read in self._holders if read != self.names]:
            if len(self._holders) > _MOST_OBJECTS:
                raise Unsuitable(f"the rules reach more than {_MOST_OBJECTS:,} objects")
            for holder, read in unread:
                names = sorted(self.names - read)
                read.update(names)
                self._read(holder, names)

    def is_current(self) -> bool:
        """Whether all is as it was. This is far quicker than a new digest."""
        return self._watchlist.is_current()

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any) -> None:
        if value is _MISSING:
            self._note("missing")
        elif type(value) in _PLAIN or isinstance(value, np.generic | np.dtype | np.ufunc):
            self._note(hex(value) if type(value) is int else value)
        elif isinstance(value, MethodType):
            self._visit_all("method", value.__func__, value.__self__)
        elif isinstance(value, tuple | frozenset):
            self._visit_items(value)
        elif id(value) in self._seen:
            self._note("again", self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self._visit_object(value)

    def _visit_all(self, label: str, *values: object) -> None:
        self._note(label, len(values))
        for value in values:
            self._visit(value)

    def _visit_items(self, items: Any) -> None:
        if hasattr(items, "_fields"):
            self._visit(type(items))
        if set(map(type, items)) <= _PLAIN:
            self._note(type(items).__name__, *items)
        else:
            self._visit_all(type(items).__name__, *items)

    def _visit_object(self, value: Any) -> None:
        if _is_container(value):
            self._watchlist.watch_contents(value)
            self._visit_all(type(value).__name__, tuple(contents(value)))
            self._visit(getattr(value, "default_factory", None))
            if not is_foreign(type(value)):
                self._visit_holder(value)
        elif isinstance(value, np.ndarray):
            self._watchlist.watch_contents(value)
            self._note(value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest())
        elif isinstance(value, type | ModuleType | FunctionType) and is_foreign(value):
            self._note(getattr(value, "__module__", ""), value.__name__)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, partial):
            self._visit_all("partial", value.func, value.args, value.keywords)
        elif isinstance(value, property):
            self._visit_all("property", value.fget)
        elif inner := unwrapped(value):
            self._visit_all(type(value).__name__, inner)
            self._note(_njit_settings(value))
        elif callable(value) and not isinstance(value, type) and is_foreign(type(value)):
            self._note(getattr(value, "__module__", ""), getattr(value, "__qualname__", ""))
        else:
            self._visit_holder(value)

    def _visit_holder(self, value: Any) -> None:
        self._holders.append((value, set()))
        if isinstance(value, type):
            self._note(value.__qualname__, getattr(value, "_fields", ()))
            # Code uses a special method without naming it.
            self._note(self._watch(lambda: tuple(filter(_is_special, vars(value)))))
            members = tuple(value) if issubclass(value, Enum) else None
            defaults = getattr(value, "_field_defaults", None)
            self._visit_all("class", members, defaults, *value.__mro__[1:])
        elif not isinstance(value, ModuleType):
            self._visit_all("object", type(value), value.value if isinstance(value, Enum) else None)
            if isinstance(value, int | float | str):
                self._note(value)

    def _visit_function(self, function: FunctionType) -> None:
        if function.__dict__.get("in_python"):
            self._note("in_python", function.__name__, _annotations(function))
            return
        names = names_in(function.__code__, function.__qualname__)
        self._note(_digest_of(function.__code__), _annotations(function), sorted(function.__dict__))
        self.names |= names.attributes
        if not is_library(function):
            for name in function.__dict__:
                self._visit(self._watch(partial(function.__dict__.get, name, _MISSING)))
        for name in ("__code__", "__defaults__"):
            self._watch(partial(getattr, function, name))
        self._visit_all("defaults", function.__defaults__, function.__kwdefaults__)
        for cell in function.__closure__ or ():
            if _attribute(cell, "cell_contents") is not _MISSING:
                self._visit(self._watch(partial(getattr, cell, "cell_contents")))
        for name in sorted(names.globals):
            value = self._watch(partial(function.__globals__.get, name, _MISSING))
            self._visit(getattr(builtins, name, None) if value is _MISSING else value)

    def _read(self, holder: object, names: list[str]) -> None:
        self._note("attributes of", self._seen[id(holder)][0])
        for name in names:
            if isinstance(holder, type):
                # A class's own entries matter even if overridden, since `super()` reaches them.
                if any(name in vars(each) for each in holder.__mro__[:-1]):
                    self._visit_all(name, self._watch(partial(vars(holder).get, name, _MISSING)))
            elif _attribute(holder, name) is not _MISSING:
                self._visit_all(name, self._watch(partial(getattr, holder, name)))


def is_foreign(thing: Any) -> bool:
    """Whether a function, class or module is part of Python, NumPy or numba."""
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    if str(module).partition(".")[0] in ("builtins", "numpy", "numba"):
        return True
    if isinstance(thing, type):
        return bool(thing.__flags__ & 1 << 8)  # Only a type written in C is immutable.
    if isinstance(thing, ModuleType):
        origin = getattr(thing.__spec__, "origin", None) or ""
        path = "<frozen " if origin in ("built-in", "frozen") else origin
    else:
        path = thing.__code__.co_filename
    return path.startswith(_STANDARD_LIBRARY) and "-packages" not in path


def unwrapped(value: object) -> object | None:
    """The function inside `functools.cache`, `staticmethod`, `numba.njit` and their like."""
    if isinstance(value, FunctionType | MethodType | type | ModuleType):
        return None
    inner = _attribute(value, "__wrapped__")
    return inner if isinstance(inner, FunctionType) and not is_foreign(inner) else None


@lru_cache(maxsize=4096)
def _digest_of(code: CodeType) -> str:
    constants = [
        _digest_of(each) if isinstance(each, CodeType) else each for each in code.co_consts
    ]
    facts = code.co_code, constants, code.co_names, code.co_varnames, code.co_qualname
    counts = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    return hashlib.sha256(repr((facts, counts)).encode()).hexdigest()


def _is_special(name: str) -> bool:
    """Pickling and type hints add a few such names to a class as they go."""
    return name.startswith("__") and name not in ("__slotnames__", "__annotations__")


def _njit_settings(wrapper: Any) -> object:
    is_fixed = not getattr(wrapper, "_can_compile", True)
    settings = (getattr(wrapper, name, {}).items() for name in ("targetoptions", "locals"))
    return [sorted(map(str, each)) for each in settings], is_fixed and str(wrapper.signatures)


def _annotations(function: FunctionType) -> list[str]:
    if not is_library(function):
        return []
    return [getattr(each, "__name__", "") for each in function.__annotations__.values()]


def is_library(function: FunctionType) -> bool:
    """Whether a function is the searchers' own. Bundled games count as users' code."""
    module = str(function.__module__)
    return module.startswith("gamesearch.") and not module.startswith("gamesearch.games.")


def _attribute(holder: object, name: str) -> Any:
    try:
        return getattr(holder, name, _MISSING)
    except Exception:  # A property that the rules may never use.
        return _MISSING


def _is_container(value: Any) -> bool:
    """Whether it holds items that no attribute leads to."""
    if isinstance(value, np.ndarray):
        return bool(value.dtype.hasobject)
    is_built_in = isinstance(value, list | set | dict) or is_foreign(type(value))
    return is_built_in and isinstance(value, Collection)
