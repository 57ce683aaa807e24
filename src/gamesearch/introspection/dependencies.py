"""What rules read from outside their own object: methods, class attributes, helpers, globals."""

import marshal
import sysconfig
from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from itertools import compress, count
from operator import call, is_not
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from gamesearch.introspection.code_names import CLOSURE, GLOBAL, names_in
from gamesearch.introspection.versions import MAPPINGS, finish_imports
from gamesearch.kernel.keys import equal

_ATOMS = {type(None), bool, int, float, complex, str, bytes, range}
_CONTAINERS: tuple[type[Any], ...] = (tuple, list, set, frozenset, deque, *MAPPINGS)
_OPERATORS = ("__call__", "__getitem__", "__contains__", "__iter__", "__len__", "__eq__")
_CONSTRUCTORS = ("__init__", "__post_init__")
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), "<frozen ")
_GAMES = ("gamesearch.games.", "gamesearch.adapters.")
_IMMUTABLE_TYPE = 1 << 8
_DEEPEST = 20
_MISSING = object()


class Place(NamedTuple):
    """Somewhere that a value is kept."""

    label: str
    read: Callable[[], object]
    name: str
    scopes: Collection[str]
    """The scopes in which a write to `name` is a write to this place."""


class Dependencies:
    """The places that some functions, and the `members` of some classes, can be seen to read.

    It errs on the safe side: an attribute counts if any function that was reached uses its name.
    What those functions write is a counter or a cache, and is left out.
    """

    def __init__(self, roots: Collection[object], members: Collection[str]) -> None:
        finder = _Finder(roots, members)
        self.attributes = finder.attributes
        self._places = [each for each in finder.places if not finder.writes(each)]
        self._readers = [place.read for place in self._places]
        self._values = list(map(call, self._readers))
        self._copies = list(map(_copy, self._values))
        # A list or a dict of constants is many times quicker to compare with a shallow copy.
        values = list(enumerate(self._values))
        self._flat = {index: copy(value) for index, value in values if _is_flat(value)}
        self._nested = [i for i, value in values if is_mutable(value) and i not in self._flat]

    def changes(self, ignored: Collection[int] = ()) -> dict[int, str]:
        """The number and label of each place whose value is no longer what it was."""
        replaced = compress(count(), map(is_not, map(call, self._readers), self._values))
        altered = [i for i, then in self._flat.items() if not equal(self._values[i], then)]
        return {
            index: self._places[index].label
            for index in (*replaced, *altered, *self._nested)
            if index not in ignored
            and not equal(_copy(self._readers[index]()), self._copies[index])
        }


class _Finder:
    """Follows functions to the globals that they name, and objects to the attributes."""

    def __init__(self, roots: Collection[object], members: Collection[str]) -> None:
        self.places: list[Place] = []
        self.written: set[tuple[str, str]] = set()
        self._members = set(members)
        self.attributes = {*members, *_OPERATORS}
        self._packages = {_package(each) for root in roots for each in _lineage(root)}
        self._seen: dict[int, object] = {}
        self._globals: set[tuple[int, str]] = set()
        self._holders: list[tuple[object, set[str]]] = []
        self._pending: list[object] = []
        for root in roots:
            # What a root closes over, and what its constructor did, are among the owner's settings.
            if isinstance(root, FunctionType):
                self._follow_code(root)
            elif isinstance(root, type):
                self._seen[id(root)] = root
                self._holders.append((root, set()))
            else:
                self._pending.append(root)
        while self._advance():
            pass

    def writes(self, place: Place) -> bool:
        return any((scope, place.name) in self.written for scope in place.scopes)

    def _advance(self) -> bool:
        while self._pending:
            value = self._pending.pop()
            if type(value) not in _ATOMS and id(value) not in self._seen:
                self._seen[id(value)] = value
                self._visit(value)
        unread = [(holder, read) for holder, read in self._holders if read != self.attributes]
        for holder, read in unread:
            self._watch_attributes(holder, self.attributes - read)
            read |= self.attributes
        return bool(unread)

    def _visit(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            if self._is_followed(value):
                self._follow_code(value)
                self._watch_function(value)
            self._pending.append(getattr(value, "__wrapped__", None))
        elif isinstance(value, _CONTAINERS):
            if not plain_copy(value):
                self._pending += [type(value), *_items(value)]
        elif inner := _wrapped(value):
            self._pending += inner
        elif isinstance(value, type):
            self._holders.append((value, set()))
            self._watch_attributes(value, _CONSTRUCTORS)
        elif isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] not in ("gamesearch", "numpy", "sys"):
                self._holders.append((value, set()))
        elif value is not _MISSING:
            self._holders.append((value, set()))
            self._pending.append(type(value))

    def _is_followed(self, function: FunctionType) -> bool:
        """Other people's libraries, and this one, are taken to stay as they are."""
        if _package(function) == "gamesearch":
            return function.__module__.startswith(_GAMES)
        path = function.__code__.co_filename
        if "-packages" in path:
            return _package(function) in self._packages
        return not path.startswith(_STANDARD_LIBRARY)

    def _follow_code(self, function: FunctionType) -> None:
        if not self._is_followed(function):
            return
        code, space = function.__code__, function.__globals__
        names = names_in(code, code.co_qualname)
        self.attributes |= names.attributes
        self.written |= names.written
        finish_imports(space, names.globals)
        for name in names.globals:
            if name in space and (id(space), name) not in self._globals:
                self._globals.add((id(space), name))
                self._watch(name, partial(space.get, name, _MISSING), name, [GLOBAL])

    def _watch_function(self, function: FunctionType) -> None:
        label = function.__name__
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            if getattr(function, name):
                self._watch(label, partial(getattr, function, name), name, [])
        cells = function.__closure__ or ()
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            if name != "__class__":
                self._watch(name, partial(_contents, cell), name, [CLOSURE])

    def _watch_attributes(self, holder: Any, names: Iterable[str]) -> None:
        kind = holder if isinstance(holder, type) else type(holder)
        scopes = _scopes_of(kind)
        if holder is kind:
            # An overridden entry matters, since `super()` reaches it. So does one yet to be added.
            classes = [each for each in kind.__mro__ if _can_change(each)]
            for name in names:
                if name in self._members or any(name in vars(each) for each in classes):
                    for each in classes:
                        read = partial(vars(each).get, name, _MISSING)
                        self._watch(f"{each.__name__}.{name}", read, name, scopes)
            return
        title = holder.__name__ if isinstance(holder, ModuleType) else kind.__name__
        fields = getattr(holder, "__dict__", {})
        for name in names:
            member = getattr(kind, name, None)
            if isinstance(member, property | cached_property):
                continue
            is_shadowable = member is not None and type(member) in _ATOMS
            if name in fields or is_shadowable or isinstance(member, MemberDescriptorType):
                read = partial(getattr, holder, name, _MISSING)
                self._watch(f"{title}.{name}", read, name, scopes)

    def _watch(self, label: str, read: Callable[[], object], name: str, scopes: list[str]) -> None:
        self.places.append(Place(label, read, name, scopes))
        if not self.writes(self.places[-1]):  # A cache may be huge.
            self._pending.append(read())


def _scopes_of(kind: type) -> list[str]:
    """The scopes in which code writes to the attributes of a class or its instances."""
    return [each.__qualname__ for each in kind.__mro__]


def written_fields(roots: Collection[object], members: Collection[str], holder: object) -> set[str]:
    """The names of the counters and caches that the code keeps in `holder`."""
    scopes = [CLOSURE] if isinstance(holder, FunctionType) else _scopes_of(type(holder))
    return {name for scope, name in _Finder(roots, members).written if scope in scopes}


def _copy(value: Any, depth: int = 0) -> object:
    """What to compare a value by. An object stands for itself, as its attributes are places."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, bytearray | array):
        return bytes(value)
    if isinstance(value, _CONTAINERS):
        if depth == _DEEPEST:
            return id(value)
        return plain_copy(value) or [_copy(item, depth + 1) for item in _items(value)]
    return value


def plain_copy(container: Any) -> bytes | None:
    """Large tables hold only numbers and the like, and for those this is quick."""
    with suppress(ValueError):
        return marshal.dumps(container, 2)
    return None


def _items(container: Any) -> list[object]:
    return [*container, *(container.values() if isinstance(container, MAPPINGS) else ())]


def is_mutable(value: object) -> bool:
    if isinstance(value, tuple):
        with suppress(TypeError):
            hash(value)
            return False
        return True
    return isinstance(value, (list, set, deque, bytearray, array, np.ndarray, *MAPPINGS))


def _is_flat(value: object) -> bool:
    return type(value) in (list, dict, set) and not any(map(is_mutable, _items(value)))


def _wrapped(value: Any) -> list[object]:
    """What lies inside a method, a property, `functools.cache` and their like."""
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    inner = getattr(value, "__dict__", {}).get("__wrapped__")
    return [inner] if inner else []


def _contents(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING


def _can_change(kind: type) -> bool:
    return not kind.__flags__ & _IMMUTABLE_TYPE and _package(kind) not in ("typing", "abc", "enum")


def _lineage(root: object) -> tuple[object, ...]:
    return root.__mro__ if isinstance(root, type) else (root,)


def _package(thing: object) -> str:
    return str(getattr(thing, "__module__", "")).partition(".")[0]
