"""Finding, without running it, all that some code can reach: functions, globals and attributes."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

from gamesearch.introspection.bytecode import CLOSURE, GLOBAL, names_in
from gamesearch.introspection.freezer import ATOMS, COLLECTIONS, items_of, marshalled
from gamesearch.introspection.origin import is_foreign
from gamesearch.introspection.versions import finish_imports

_LEAVES = ATOMS | {complex, range}
_OPERATORS = ("__call__", "__getitem__", "__contains__", "__iter__", "__len__", "__eq__")
_INITIALISERS = ("__init__", "__post_init__")
_MISSING = object()


class Place(NamedTuple):
    """Somewhere that a value is kept: a global, an attribute, or a variable of a closure."""

    label: str
    """What to call it in a message."""
    read: Callable[[], object]
    name: str
    scopes: Collection[str]
    """The scopes in which a write to `name` is a write to this place."""


class Crawler:
    """Follows functions to the globals that they name, and objects to their attributes.

    It errs on the safe side: an attribute counts if any function that was reached uses its name.
    """

    def __init__(
        self,
        roots: Collection[object],
        members: Collection[str],
        is_followed: Callable[[FunctionType | ModuleType], bool],
    ) -> None:
        """Start from the `roots`, and from the attributes named `members` of those that have any.

        Only the functions and modules that pass `is_followed` are looked into.
        """
        self.places: list[Place] = []
        self.attributes = {*members, *_OPERATORS}
        """The name of every attribute that the code may use."""
        self.globals: set[str] = set()
        """The name of every global and built-in that the code may use."""
        self.written: set[tuple[str, str]] = set()
        """The scope and name of everything that the code writes to."""
        self._members, self._is_followed = set(members), is_followed
        self._seen: dict[int, object] = {}
        self._globals: set[tuple[int, str]] = set()
        # Each object that has attributes, with the names that have been looked for in it so far.
        self._holders: list[tuple[object, set[str]]] = []
        self._pending: list[object] = []
        for root in roots:
            # A root's closure, and what its constructor did, are left to `settings.py`.
            if isinstance(root, FunctionType):
                self._follow_code(root)
            elif isinstance(root, type):
                self._seen[id(root)] = root
                self._holders.append((root, set()))
            else:
                self._pending.append(root)
        while self._advance():
            pass

    @property
    def objects(self) -> list[object]:
        """All that was reached, but for numbers, strings and plain tables of those."""
        return list(self._seen.values())

    def is_written(self, place: Place) -> bool:
        return any((scope, place.name) in self.written for scope in place.scopes)

    def _advance(self) -> bool:
        """Visit what is pending, then look for the new names. Return whether there were any."""
        while self._pending:
            value = self._pending.pop()
            if type(value) not in _LEAVES and id(value) not in self._seen:
                self._seen[id(value)] = value
                self._visit(value)
        unread = [(holder, read) for holder, read in self._holders if read != self.attributes]
        for holder, read in unread:
            self._add_attributes(holder, self.attributes - read)
            read |= self.attributes
        return bool(unread)

    def _visit(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            if self._is_followed(value):
                self._follow_code(value)
                self._add_parts_of_function(value)
            self._pending.append(getattr(value, "__wrapped__", None))
        elif isinstance(value, COLLECTIONS):
            if not marshalled(value):
                self._pending += [type(value), *items_of(value)]
        elif inner := _wrapped(value):
            self._pending += inner
        elif isinstance(value, type):
            self._holders.append((value, set()))
            self._add_attributes(value, _INITIALISERS)
        elif isinstance(value, ModuleType):
            if self._is_followed(value):
                self._holders.append((value, set()))
        elif value is not _MISSING:
            self._holders.append((value, set()))
            self._pending.append(type(value))

    def _follow_code(self, function: FunctionType) -> None:
        if not self._is_followed(function):
            return
        code, space = function.__code__, function.__globals__
        names = names_in(code, code.co_qualname)
        self.attributes |= names.attributes
        self.globals |= names.globals
        self.written |= names.written
        finish_imports(space, names.globals)
        for name in names.globals:
            if name in space and (id(space), name) not in self._globals:
                self._globals.add((id(space), name))
                self._add(name, partial(space.get, name, _MISSING), name, [GLOBAL])

    def _add_parts_of_function(self, function: FunctionType) -> None:
        label = function.__name__
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            if getattr(function, name):
                self._add(label, partial(getattr, function, name), name, [])
        cells = function.__closure__ or ()
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            if name != "__class__":
                self._add(name, partial(_cell_value, cell), name, [CLOSURE])

    def _add_attributes(self, holder: Any, names: Iterable[str]) -> None:
        kind = holder if isinstance(holder, type) else type(holder)
        scopes = scopes_of(kind)
        if holder is kind:
            # An overridden entry matters, since `super()` reaches it. So does one yet to be added.
            classes = [each for each in kind.__mro__ if not is_foreign(each)]
            for name in names:
                if name in self._members or any(name in vars(each) for each in classes):
                    for each in classes:
                        read = partial(vars(each).get, name, _MISSING)
                        self._add(f"{each.__name__}.{name}", read, name, scopes)
            return
        title = holder.__name__ if isinstance(holder, ModuleType) else kind.__name__
        fields = getattr(holder, "__dict__", {})
        for name in names:
            member = getattr(kind, name, None)
            if isinstance(member, property | cached_property):
                continue
            # An instance may later be given its own value in place of the class's default.
            is_shadowable = member is not None and type(member) in _LEAVES
            if name in fields or is_shadowable or isinstance(member, MemberDescriptorType):
                read = partial(getattr, holder, name, _MISSING)
                self._add(f"{title}.{name}", read, name, scopes)

    def _add(self, label: str, read: Callable[[], object], name: str, scopes: list[str]) -> None:
        self.places.append(Place(label, read, name, scopes))
        if not self.is_written(self.places[-1]):  # What is written is a cache, which may be huge.
            self._pending.append(read())


def scopes_of(kind: type) -> list[str]:
    """The scopes in which code writes to the attributes of a class or its instances."""
    return [each.__qualname__ for each in kind.__mro__]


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


def _cell_value(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING
