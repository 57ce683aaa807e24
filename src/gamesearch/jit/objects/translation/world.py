"""All that one program reaches: its functions, and through them its classes and constants."""

import ast
import enum
import importlib
import pkgutil
import re
from collections import deque
from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple, cast

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.objects import library
from gamesearch.jit.objects.library import functional
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.primitives import SUBSTITUTES, Word
from gamesearch.jit.objects.translation import classes, ir, reads, synthetic, wrappers
from gamesearch.jit.objects.translation.classes import ClassInfo
from gamesearch.jit.objects.translation.constants import ConstantPool
from gamesearch.jit.objects.translation.dispatch import Dispatcher, DispatcherWriter
from gamesearch.jit.objects.translation.functions import SharedName, Translator
from gamesearch.jit.objects.translation.operands import Known, Operand
from gamesearch.jit.objects.translation.routines import PACKAGE, UNITS, Routine, package_of
from gamesearch.jit.objects.translation.scopes import bound_names
from gamesearch.jit.objects.translation.source import (
    Definition,
    definition_of,
    is_generated,
)
from gamesearch.jit.objects.translation.specials import special_method

_TEXT = (layout.STR, layout.REPR, layout.FORMAT)
# The parts of the standard library whose own source is translated.
_TRANSLATED = (
    *("enum", "functools", "heapq", "contextlib"),
    *("collections", "collections.abc", "_collections_abc"),
)


class Site(NamedTuple):
    """A line of the user's code."""

    function: FunctionType
    line: int


class ClosedWorld(ConstantPool):
    def __init__(
        self, unit: str = "", folds_data: bool = True, own: Container[object] = ()
    ) -> None:
        """To compile code for all games, `unit` names its package, and `own` has its functions."""
        _load_stand_ins()
        super().__init__(unit, folds_data)
        self._own = own
        self.module = ir.Module()
        self.shared_names: set[tuple[int, str]] = set()
        """The variables that closures share, by the `id` of their scope's node."""
        self.sites: list[Site] = []
        self.functions: dict[int, tuple[object, Routine]] = {}
        """Each constant that can be called, and its code, by `id`."""
        self.replaced: dict[int, object] = {}
        """Those that a stand-in was written for, from whatever they held."""
        self.found_first: set[str] = set()
        """The names that are not always those of methods, so that arguments might rebind them."""
        self.found_last: dict[str, dict[Routine, None]] = {}
        """The routines that take each other name for a method's."""
        self.adapters: dict[Routine, str] = {}
        self.untranslated: dict[str, object] = {}
        """The functions with no compiled form, by the reason that is given on reaching one."""
        self._site_numbers: dict[Site, int] = {}
        self._routines: dict[tuple[object, ...], Routine] = {}
        self._dispatchers: dict[Dispatcher, str] = {}
        self._waiting: deque[Routine] = deque()

    # Functions.

    def plain_function(self, function: Any) -> FunctionType | None:
        """A function with a source that does what calling `function` does."""
        if substitutes := SUBSTITUTES.get(id(function)):
            function = substitutes[-1]
        if not isinstance(function, FunctionType):
            return self._synthesize(synthetic.for_callable, function)
        if not package_of(function):
            function = self._synthesize(wrappers.for_function, function) or function
            self.fold(getattr, function, "__code__")
            self.fold(reads.default_names, function)
            if is_foreign(function) and function.__globals__.get("__name__") not in _TRANSLATED:
                return None
            if "dispatches_on" in vars(function):
                self.fold(_choices_of, function)
        return function if _definition(function) else None

    def _synthesize(self, write: Callable[[Any], Any], function: object) -> FunctionType | None:
        substitute: FunctionType | None = self.once(write, function)
        if substitute:
            self.replaced[id(function)] = function
        return substitute

    def no_compiled_form(self, function: Any) -> str:
        name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
        reason = f"it calls {name or type(function).__name__}(), which has no compiled form"
        if isinstance(function, FunctionType) and not is_foreign(function):
            reason = f"the source of {name} cannot be found, or has been edited since it was run"
        self.untranslated[reason] = function
        return reason

    def member_finder(self, kind: type) -> FunctionType:
        return self.once(synthetic.member_finder, kind)

    def outline(self, function: FunctionType) -> Routine:
        """A routine that is only asked for its parameters."""
        return self.once(_outline, function)

    def routine(self, function: FunctionType, first: Operand | None = None) -> Routine:
        """It is compiled apart for a first argument that is a game, a class or a function."""
        outline, package = self.outline(function), package_of(function)
        name = outline.parameters[0] if outline.positional else ""
        known: dict[str, Known] = {}
        if isinstance(first, Known) and name and package not in UNITS:
            is_fixed = _is_worth_fixing(first.value) and not self.once(_rebinds, outline, name)
            # A parameter that is declared as a struct has fields in memory, and no attributes.
            known = {name: first} if is_fixed and outline.kind_of(name) is object else {}
        key = id(function), *(_identity(each.value) for each in known.values())
        if key in self._routines:
            return self._routines[key]
        is_shared = package in UNITS and not outline.is_inline
        title = self.shared_symbol(function) if is_shared else self._title(function.__name__)
        routine = Routine(f'@"{title}"', outline.node, function, outline.class_name, known)
        self._routines[key] = routine
        if package == "arrays" or str(function.__module__).startswith(f"{PACKAGE}library.numpy"):
            self.units.add("arrays")
        if function.__dict__.get("makes_text"):
            self.makes_text()
        if is_shared and function not in self._own:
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

    def users_code(self) -> list[str]:
        """The syntax trees of the user's functions, as text."""
        return [ast.dump(each.node) for each in self._routines.values() if not each.is_runtime]

    @cached_property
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
        return Translator(self, _outline(cast("FunctionType", library.no_source)))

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

    def _parts_of_code(self, value: Any) -> list[object]:
        if isinstance(value, type) and self.class_info(value):
            return []
        function = self.plain_function(value)
        if function is None:
            self.no_compiled_form(value)
            return []
        routine = self.routine(function)
        self.functions[id(value)] = value, routine
        self.adapter(routine)
        if routine.is_runtime:
            return [routine.signature, *reads.defaults_of(function).values()]
        names = reads.defaults_of(function)
        return [routine.signature, *(self.read(reads.default_of, function, n).value for n in names)]

    def dispatcher(
        self, job: str, name: str, kind: object = None, shape: tuple[Any, ...] = ()
    ) -> str:
        assert not self.unit, f"shared code asks for `.{name}`"
        dispatcher = Dispatcher(job, name, kind, shape)
        return self._dispatchers.setdefault(dispatcher, f'@"{job}-{len(self._dispatchers)}"')

    def may_read(self, name: str) -> bool:
        """Whether the rules might see a variable or an attribute of this name."""
        return (
            self._reads_dicts
            or any(read.arguments == (name,) for read in self.reads)
            or any(
                re.fullmatch(each.name, name) if each.job == "named" else each.name == name
                for each in self._dispatchers
                if each.job != "count"
            )
        )

    # Closing the world.

    def close(self) -> None:
        """Translate until nothing new is reached."""
        before = None
        while before != self._extent():
            before = self._extent()
            self._write_what_is_new()
            if self.unit:
                continue
            for info in list(self.classes_in_use()):
                self._fill_specials(info)
            self._add_slots_for_assignments()
            for name in [name for name in self.found_last if not self._is_only_a_method(name)]:
                self.found_first.add(name)
                self._waiting += self.found_last.pop(name)
            # The classes may have grown since each was written.
            for dispatcher, symbol in list(self._dispatchers.items()):
                DispatcherWriter(self.blank_translator(), dispatcher).write(symbol)
        for info in self.classes:
            self.once(self.ancestors_of, info)
        self.fold_what_classes_lack()

    def _write_what_is_new(self) -> None:
        written = self.module.definitions
        while True:
            while self._waiting:
                self._translate(self._waiting.popleft())
            new = [each for each in self._dispatchers.items() if each[1] not in written]
            if not new:
                return
            for dispatcher, symbol in new:
                DispatcherWriter(self.blank_translator(), dispatcher).write(symbol)

    def _extent(self) -> object:
        slots = sum(len(info.slots) for info in self.classes)
        flags = (
            self._classes_escape,
            self._makes_text,
            self._reads_dicts,
            len(self.units),
            len(self._waiting),
            len(self.reads),
        )
        return (
            len(self._routines),
            len(self._dispatchers),
            len(self.classes),
            len(self.objects),
            slots,
            flags,
        )

    def _is_only_a_method(self, name: str) -> bool:
        for info in self.classes:
            if info.is_users or info.has_dict:
                found = self.find(info.kind, name) or self.find(info.kind, "__getattr__")
                is_computed = found and not (self.find(info.kind, name) and _is_method(found.value))
                if is_computed or name in info.slots:
                    return False
        return True

    def _add_slots_for_assignments(self) -> None:
        """An attribute that is set only from outside its class might belong to any."""
        for info in self.classes if self._reads_dicts else ():
            if info.has_dict:
                info.add_slot(classes.ORDER)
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
        for number in range(len(layout.SPECIALS)):
            if number not in info.specials and (number != layout.NEW or self.may_be_a_value(info)):
                is_wanted = self._makes_text or number not in _TEXT
                method = special_method(self, info, number) if is_wanted else reads.ABSENT
                if method is not reads.ABSENT:
                    info.specials[number] = method
                    self._meet(method, self.objects)
        if issubclass(info.kind, enum.Enum):
            self._meet(self.members_of(info.kind), self.objects)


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


def _choices_of(function: FunctionType) -> object:
    return tuple(vars(function)["dispatches_on"].items())


def _is_method(member: object) -> bool:
    return callable(member) or isinstance(member, classmethod)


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
