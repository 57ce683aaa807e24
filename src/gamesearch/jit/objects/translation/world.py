"""All that one program reaches: its functions, classes and constants."""

import ast
import enum
import importlib
import pkgutil
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.objects import library
from gamesearch.jit.objects.library import functional
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.primitives import METHODS, SUBSTITUTES, Word
from gamesearch.jit.objects.translation import classes, ir, stand_ins
from gamesearch.jit.objects.translation.classes import ClassInfo, Found
from gamesearch.jit.objects.translation.dispatch import Dispatcher, Writer
from gamesearch.jit.objects.translation.frame import ABSENT
from gamesearch.jit.objects.translation.functions import SharedName, Translator
from gamesearch.jit.objects.translation.operands import Known, Operand, immediate
from gamesearch.jit.objects.translation.routines import PACKAGE, UNITS, Routine, package_of
from gamesearch.jit.objects.translation.scopes import bound_names
from gamesearch.jit.objects.translation.source import (
    Definition,
    definition_of,
    is_generated,
)
from gamesearch.jit.watchlist import Watchlist

_Made = TypeVar("_Made")

# The parts of the standard library whose own source is translated.
_TRANSLATED = ("enum", "functools", "heapq", "collections.abc", "_collections_abc")
_TEXT = (layout.STR, layout.REPR, layout.FORMAT)
_COPY_HOOKS = ("__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__getnewargs_ex__")
_NO_FORM = type(
    "NoCompiledForm", (), {"__slots__": (), "__getattribute__": object.__getattribute__}
)()


class Site(NamedTuple):
    """A line of the user's code."""

    function: FunctionType
    line: int


class World:
    def __init__(self, unit: str = "") -> None:
        """`unit` names the package to compile for all games. Without it, that code is imported."""
        _load_stand_ins()
        self.unit = unit
        self.module = ir.Module()
        self.watchlist = Watchlist()
        self.shared_names: set[tuple[int, str]] = set()
        """The variables that closures share, by the `id` of their scope's node."""
        self.sites: list[Site] = []
        self.constants: list[object] = []
        self.objects: dict[int, object] = {}
        """The constants and all their parts, by `id`."""
        self.functions: dict[int, tuple[Routine, tuple[object, ...]]] = {}
        """For each constant that can be called: its code, and its defaults."""
        self.adapters: dict[Routine, str] = {}
        self.untranslated: dict[str, object] = {}
        """The functions with no compiled form, by the reason that is given on reaching one."""
        self.units = {"runtime"}
        self.has_text_board = False
        """Whether a state holds a long string. It changes only what is inlined."""
        self.classes = [
            ClassInfo(kind, number, _layout_of(number))
            for number, kind in enumerate(classes.BUILT_IN)
        ]
        for info in self.classes[layout.FIRST_ERROR :]:
            info.slots.append("args")
        self._infos: dict[type, ClassInfo | None] = {info.kind: info for info in self.classes}
        self._places: dict[int, int] = {}
        self._site_numbers: dict[Site, int] = {}
        self._made: dict[tuple[object, ...], tuple[Any, object]] = {}
        self._routines: dict[tuple[object, ...], Routine] = {}
        self._dispatchers: dict[Dispatcher, str] = {}
        self._waiting: deque[Routine] = deque()
        self._sampled: dict[int, object] = {}
        self._classes_escape = self._makes_text = False

    def once(self, make: Callable[..., _Made], *arguments: Any) -> _Made:
        """`make(*arguments)`, remembered for these very objects."""
        key = make, *(each if isinstance(each, str) else id(each) for each in arguments)
        if key not in self._made:
            self._made[key] = make(*arguments), arguments
        made: _Made = self._made[key][0]
        return made

    # What the code was built on. Nothing is folded into it that is not watched.

    def watch(self, read: Callable[[], object]) -> Any:
        return self.watchlist.watch(read)

    def watch_contents(self, container: Any) -> None:
        self.watchlist.watch_contents(container)

    def own_attribute(self, value: object, name: str) -> Any:
        def read() -> object:
            return classes.own_attributes(value).get(name, ABSENT)

        if type(value).__dictoffset__ and not hasattr(type(value), name):
            return self.once(self._attribute, value, name)
        return self.watch(read)

    def _attribute(self, value: object, name: str) -> Any:
        return self.watch(lambda: vars(value).get(name, ABSENT))

    def find(self, kind: type, name: str, after: type | None = None) -> Found | None:
        """A class's attribute, with a stand-in for what has no source."""
        return self.once(self._find, kind, name, after)

    def _find(self, kind: type, name: str, after: type | None) -> Found | None:
        bases = kind.__mro__
        for base in bases[bases.index(after) + 1 if after in bases else 0 :]:
            for methods in METHODS[base].__mro__[:-1] if base in METHODS else ():
                if name in vars(methods) and name not in _NOT_METHODS and vars(methods)[name]:
                    return Found(vars(methods)[name], base, is_stand_in=True)
            read = partial(vars(base).get, name, ABSENT)
            value = read() if classes.is_library_class(base) else self.watch(read)
            if value is not ABSENT or name == stand_ins.REPLACE:
                if stand_in := stand_ins.for_method(kind, base, name):
                    return Found(stand_in, base)
            if value is not ABSENT:
                is_replaced = base in METHODS and callable(value)
                return Found(
                    _NO_FORM if is_replaced and isinstance(value, FunctionType) else value, base
                )
        return None

    # Functions.

    def plain_function(self, function: Any) -> FunctionType | None:
        """A function with a source that does what calling `function` does."""
        if substitutes := SUBSTITUTES.get(id(function)):
            function = substitutes[-1]
        if not isinstance(function, FunctionType):
            return self.once(stand_ins.for_callable, function)
        if not package_of(function):
            if is_foreign(function) and function.__globals__.get("__name__") not in _TRANSLATED:
                return None
            self.once(self._watch_function, function)
        return function if _definition(function) else None

    def _watch_function(self, function: FunctionType) -> None:
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            self.watch(partial(getattr, function, name))

    def no_compiled_form(self, function: Any) -> str:
        name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
        reason = f"it calls {name or type(function).__name__}(), which has no compiled form"
        if isinstance(function, FunctionType) and not is_foreign(function):
            reason = f"the source of {name} cannot be found, or has been edited since it was run"
        self.untranslated[reason] = function
        return reason

    def member_finder(self, kind: type) -> FunctionType:
        return self.once(stand_ins.member_finder, kind)

    def outline(self, function: FunctionType) -> Routine:
        """A routine that is only asked for its parameters."""
        return self.once(_outline, function)

    def routine(self, function: FunctionType, first: Operand | None = None) -> Routine:
        """A function is compiled apart for a first argument that is a game, a class or a function."""
        outline, package = self.outline(function), package_of(function)
        name = outline.parameters[0] if outline.positional else ""
        is_fixed = (
            isinstance(first, Known) and _is_worth_fixing(first.value) and package not in UNITS
        )
        # A parameter that is declared as a struct has fields in memory, and no attributes.
        is_fixed = is_fixed and outline.kind_of(name) is object
        known = (
            {name: first} if is_fixed and name and not self.once(_rebinds, outline, name) else {}
        )
        key = id(function), *(_identity(each.value) for each in known.values())  # type: ignore[union-attr]
        if key in self._routines:
            return self._routines[key]
        is_shared = package in UNITS and not outline.is_inline
        title = self.shared_symbol(function) if is_shared else self._title(function.__name__)
        routine = Routine(f'@"{title}"', outline.node, function, outline.class_name, known)  # type: ignore[arg-type]
        self._routines[key] = routine
        if package == "arrays" or str(function.__module__).startswith(f"{PACKAGE}library.numpy"):
            self.units.add("arrays")
        if function.__dict__.get("makes_text"):
            self.makes_text()
        if is_shared and package != self.unit:
            count = len(routine.passed)
            self.module.declarations[title] = (
                f"declare {ir.OUTCOME} {routine.symbol}({ir.parameter_list(count)}) nounwind"
            )
        elif outline.is_inline:
            routine.can_fail = self._translate(routine)
        else:
            self._waiting.append(routine)
        return routine

    @staticmethod
    def shared_symbol(function: FunctionType) -> str:
        return f"gamesearch.{function.__module__.removeprefix(PACKAGE)}.{function.__name__}"

    @property
    def has_memos(self) -> bool:
        return any(routine.home is functional.cached for routine in self._routines.values())

    def inner_routine(
        self, outer: Routine, node: Definition, known: dict[str, Known], captured: list[str]
    ) -> Routine:
        key = outer, id(node)
        if key not in self._routines:
            symbol = f'@"{self._title("inner")}"'
            self._routines[key] = Routine(
                symbol, node, outer.home, outer.class_name, known, captured
            )
            self._waiting.append(self._routines[key])
        return self._routines[key]

    def _title(self, name: str) -> str:
        return f"{name.encode('ascii', 'ignore').decode().strip('<>')}.{len(self._routines)}"

    def _translate(self, routine: Routine) -> bool:
        is_exported = (
            routine.captured is None
            and not routine.is_inline
            and package_of(routine.home) == self.unit != ""
        )
        while True:
            translator = Translator(self, routine)
            try:
                translator.translate("" if is_exported else "internal")
            except SharedName:
                continue
            return translator.can_fail

    def blank_translator(self) -> Translator:
        """For code that has no source."""
        return Translator(self, _outline(library.no_source))

    def adapter(self, routine: Routine) -> str:
        if routine not in self.adapters:
            symbol = self.adapters[routine] = f'@"entry-{len(self.adapters)}"'
            self.blank_translator().adapt(routine, symbol)
        return self.adapters[routine]

    def deletes(self, routine: Routine) -> bool:
        return self.once(_deletes, routine.home)

    def site(self, routine: Routine, line: int) -> int:
        """A number for a line of the user's code, or 0."""
        home = routine.home
        if routine.is_runtime or is_generated(home) or self.once(is_foreign, home):
            return 0
        site = Site(home, line)
        if site not in self._site_numbers:
            self.sites.append(site)
            self._site_numbers[site] = len(self.sites)
        return self._site_numbers[site]

    def dispatcher(
        self, job: str, name: str, kind: object = None, shape: tuple[Any, ...] = ()
    ) -> str:
        assert not self.unit, f"shared code asks for `.{name}`"
        dispatcher = Dispatcher(job, name, kind, shape)
        return self._dispatchers.setdefault(dispatcher, f'@"{job}-{len(self._dispatchers)}"')

    # Classes and constants.

    def class_info(self, kind: type) -> ClassInfo | None:
        if kind not in self._infos:
            info = self._infos[kind] = classes.describe(kind, len(self.classes))
            if info:
                self.classes.append(info)
                if issubclass(kind, enum.Enum):
                    for member in self.once(stand_ins.enum_members, kind):
                        self._meet(member, self.objects)
        if kind in classes.NUMPY:
            self.units.add("arrays")
        return self._infos[kind]

    def known_class(self, kind: type) -> ClassInfo | None:
        """As `class_info`, once the world is closed."""
        if kind in classes.NUMPY and "arrays" not in self.units:
            return None
        return self._infos.get(kind)

    def classes_in_use(self) -> Iterator[ClassInfo]:
        return (info for info in self.classes if self.known_class(info.kind))

    def classes_escape(self) -> None:
        """Any class may now be a value, and so be called."""
        self._classes_escape = True

    def makes_text(self) -> None:
        self._makes_text = True

    def may_be_a_value(self, info: ClassInfo) -> bool:
        is_own = info.number >= layout.FIRST_OWN_CLASS and not classes.is_library_class(info.kind)
        return id(info.kind) in self.objects or (self._classes_escape and is_own)

    def constant(self, value: object) -> int:
        """Its place in the table of constants."""
        assert not self.unit, f"shared code needs the constant {value!r}"
        if id(value) not in self._places:
            self._places[id(value)] = len(self.constants)
            self.constants.append(value)
            self._meet(value, self.objects)
        return self._places[id(value)]

    def sample(self, value: object) -> None:
        """Learn the classes, and their attributes, from a state or a move."""
        self._meet(value, self._sampled)
        self.has_text_board = str in map(type, self._sampled.values())

    def _meet(self, root: object, seen: dict[int, object]) -> None:
        pending = [root]
        while pending:
            value = pending.pop()
            if id(value) in seen or id(value) in self.objects or immediate(value) is not None:
                continue
            is_code = (callable(value) and not self.class_info(type(value))) or isinstance(
                value, type | FunctionType
            )
            if is_code and seen is not self.objects:
                if not isinstance(value, MethodType):
                    self._meet(value, self.objects)
                    continue
            seen[id(value)] = value
            pending += reversed(
                self._parts_of_code(value) if is_code else self._parts(value, seen is self.objects)
            )

    def _parts_of_code(self, value: Any) -> list[object]:
        if isinstance(value, type) and self.class_info(value):
            return []
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        function = self.plain_function(value)
        if function is None:
            self.no_compiled_form(value)
            return []
        routine = self.routine(function)
        defaults = tuple(routine.defaults().get(name, NotImplemented) for name in routine.named)
        self.functions[id(value)] = routine, defaults
        self.adapter(routine)
        return [routine.signature, defaults]

    def _parts(self, value: Any, is_constant: bool) -> list[object]:
        info = self.class_info(type(value))
        if info is None:
            return []
        parts: list[object] = []
        if info.number >= layout.FIRST_OWN_CLASS:
            attributes = classes.own_attributes(value)
            info.learn(list(attributes))
            parts += attributes.values()
            if is_constant and not isinstance(value, enum.Enum):
                self.watchlist.watch_copy(partial(classes.own_attributes, value))
        if isinstance(value, dict):
            parts += [*dict.keys(value), *dict.values(value)]
        elif isinstance(value, list | tuple | set | frozenset):
            parts += value
        elif isinstance(value, np.ndarray) and value.dtype.hasobject:
            parts += value.flat
        elif isinstance(value, slice):
            parts += value.start, value.stop, value.step
        if is_constant and isinstance(value, list | set | dict | np.ndarray):
            self.watch_contents(value)
        return parts

    # Closing the world.

    def close(self) -> None:
        """Translate until nothing new is reached."""
        before = None
        while before != self._extent():
            before = self._extent()
            while self._waiting:
                self._translate(self._waiting.popleft())
            if self.unit:
                continue
            for info in list(self.classes_in_use()):
                self._fill_specials(info)
            self._give_homes_to_attributes()
            for dispatcher, symbol in list(self._dispatchers.items()):
                Writer(self.blank_translator(), dispatcher).write(symbol)
        if not self.unit:
            size = len(self.constants)
            self.module.declarations["@constants"] = (
                f"@constants = global [{size} x i64] zeroinitializer"
            )

    def _extent(self) -> object:
        slots = sum(len(info.slots) for info in self.classes)
        flags = self._classes_escape, self._makes_text, len(self.units), len(self._waiting)
        return (
            len(self._routines),
            len(self._dispatchers),
            len(self.classes),
            len(self.objects),
            slots,
            flags,
        )

    def _give_homes_to_attributes(self) -> None:
        """An attribute that is set only from outside its class might belong to any."""
        for job, name, _, _ in self._dispatchers:
            for info in self.classes if job in ("set", "put") else ():
                # An object may hide its class's default with a value of its own.
                default = info.has_dict and name not in info.slots and self.find(info.kind, name)
                is_plain = default and not hasattr(type(default.value), "__get__")
                if is_plain and not issubclass(info.kind, enum.Enum):
                    info.slots.append(name)
            if job in ("set", "put") and not any(
                name in info.slots or hasattr(info.kind, name) for info in self.classes
            ):
                for info in self.classes:
                    if info.has_dict:
                        info.slots.append(name)

    def _fill_specials(self, info: ClassInfo) -> None:
        for number, name in enumerate(layout.SPECIALS):
            if number not in info.specials and (number != layout.NEW or self.may_be_a_value(info)):
                is_wanted = self._makes_text or number not in _TEXT
                method = self._special(info, number, name) if is_wanted else ABSENT
                if method is not ABSENT:
                    info.specials[number] = method
                    self._meet(method, self.objects)
        if issubclass(info.kind, enum.Enum):
            self._meet(self.members_of(info.kind), self.objects)

    def members_of(self, kind: type[enum.Enum]) -> Any:
        return self.once(_members_of, kind)

    def _special(self, info: ClassInfo, number: int, name: str) -> object:
        """`ABSENT` leaves it to the runtime. Anything that is not a function makes it give up."""
        kind = info.kind
        if number == layout.NEW:
            return self.once(stand_ins.constructor, kind)
        if kind is type and not any(issubclass(each.kind, enum.Enum) for each in self.classes):
            return ABSENT
        found = self.find(kind, name)
        if number in (layout.COPY, layout.DEEP_COPY):
            if issubclass(kind, enum.Enum):
                return ABSENT
            hooks = filter(None, (self.find(kind, hook) for hook in _COPY_HOOKS))
            if not found and any(map(_is_users_function, hooks)):
                return _NO_FORM
        if kind is np.ndarray and number == layout.HASH:
            return None
        if found is None or (info.number < layout.FIRST_ERROR and not found.is_stand_in):
            return ABSENT
        is_objects = found.owner is object or found.value is vars(object).get(name, ABSENT)
        if found.owner in _SERVED or (is_objects and number != layout.REPR):
            return ABSENT
        if found.is_stand_in and found.value is library.as_built_in:
            return ABSENT
        return (
            found.value
            if isinstance(found.value, FunctionType | None)
            or classes.is_cached_function(found.value)
            else _NO_FORM
        )


_SERVED = (list, tuple, dict, set, frozenset, int, float, str)
_NOT_METHODS = (
    "__module__",
    "__doc__",
    "__dict__",
    "__weakref__",
    "__annotations__",
    "contents",
    "rebuild",
)


def _is_users_function(found: Found) -> bool:
    return isinstance(found.value, FunctionType) and not is_foreign(found.value)


def _members_of(kind: type[enum.Enum]) -> object:
    return tuple(kind), dict(kind.__members__)


def _layout_of(number: int) -> int:
    return layout.INSTANCE if number >= layout.FIRST_ERROR else min(number, layout.SCALAR)


@cache
def _load_stand_ins() -> None:
    """Importing them registers them. `min` of two values must come before `min` of any."""
    for package in (*UNITS, "library"):
        list(modules_of(package))


def modules_of(package: str) -> Iterator[ModuleType]:
    path = importlib.import_module(PACKAGE + package).__path__
    for module in pkgutil.walk_packages(path, f"{PACKAGE}{package}."):
        yield importlib.import_module(module.name)


@cache
def _runtime_definition(function: FunctionType) -> tuple[Definition, str] | None:
    return definition_of(function)


def _definition(function: FunctionType) -> tuple[Definition, str] | None:
    return _runtime_definition(function) if package_of(function) else definition_of(function)


def _outline(function: FunctionType) -> Routine:
    found = _definition(function)
    assert found, function
    return Routine("", found[0], function, found[1])


def _rebinds(routine: Routine, name: str) -> bool:
    return name in bound_names(ast.walk(routine.node))


def _deletes(function: FunctionType) -> bool:
    """Whether a variable that has had a value may lose it."""
    nodes = ast.walk(_outline(function).node)
    return any(
        isinstance(node, ast.Del) or (isinstance(node, ast.ExceptHandler) and node.name)
        for node in nodes
    )


def _is_worth_fixing(value: object) -> bool:
    return (
        callable(value)
        or isinstance(value, ModuleType)
        or (not classes.is_library_class(type(value)) and not isinstance(value, Word))
    )


def _identity(value: object) -> object:
    if isinstance(value, MethodType):
        return id(value.__func__), id(value.__self__)
    return id(value)
