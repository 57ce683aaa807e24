"""The functions of a program: which have a source to translate, and the symbol of each."""

import ast
from collections import deque
from collections.abc import Callable, Container
from functools import cache, cached_property
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from gamesearch.introspection.origin import is_foreign
from gamesearch.jit import readers
from gamesearch.jit.objects.library import functional
from gamesearch.jit.objects.runtime.primitives import SUBSTITUTES, Word
from gamesearch.jit.objects.translation import ir, synthetic, wrappers
from gamesearch.jit.objects.translation.constants import ConstantPool
from gamesearch.jit.objects.translation.operands import Known, Operand
from gamesearch.jit.objects.translation.packages import Package, own_package_of
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.scopes import bound_names
from gamesearch.jit.objects.translation.source import (
    Definition,
    definition_of,
    is_generated,
)

# The parts of the standard library whose own source is translated.
_TRANSLATED = (
    *("enum", "functools", "heapq", "contextlib"),
    *("collections", "collections.abc", "_collections_abc"),
)


class Site(NamedTuple):
    """A line of the user's code."""

    function: FunctionType
    line: int


class RoutineTable(ConstantPool):
    """The symbol table. Asking for a function's routine queues it for translation."""

    def __init__(self, package: Package | None, folds_data: bool, own: Container[object]) -> None:
        super().__init__(package, folds_data)
        self._own = own
        self.module = ir.Module()
        self.sites: list[Site] = []
        self.replaced: dict[int, object] = {}
        """By `id`, the callables for which a function was synthesized from what they held."""
        self.untranslated: dict[str, object] = {}
        """The functions with no compiled form, by the reason that is given on reaching one."""
        self._site_numbers: dict[Site, int] = {}
        self._routines: dict[tuple[object, ...], Routine] = {}
        self._waiting: deque[Routine] = deque()

    def _translate(self, routine: Routine) -> bool:
        """Add the routine to the module, and return whether it can fail."""
        raise NotImplementedError

    def plain_function(self, function: Any) -> FunctionType | None:
        """A function with a source that does what calling `function` does."""
        if substitutes := SUBSTITUTES.get(id(function)):
            function = substitutes[-1]
        if not isinstance(function, FunctionType):
            return self._synthesize(synthetic.for_callable, function)
        if not own_package_of(function):
            function = self._synthesize(wrappers.for_function, function) or function
            self.fold(getattr, function, "__code__")
            self.fold(readers.default_names, function)
            if is_foreign(function) and function.__globals__.get("__name__") not in _TRANSLATED:
                return None
            if "context_of" in vars(function):
                self.fold_function(vars(function)["context_of"])
            if "dispatches_on" in vars(function):
                self.fold(_choices_of, function)
        return function if _definition(function) else None

    def _synthesize(self, write: Callable[[Any], Any], function: object) -> FunctionType | None:
        substitute: FunctionType | None = self.once(write, function)
        if substitute:
            self.replaced[id(function)] = function
        return substitute

    def no_compiled_form(self, function: Any) -> str:
        """Note that a function cannot be translated, and return the reason to give."""
        name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
        reason = f"it calls {name or type(function).__name__}(), which has no compiled form"
        if isinstance(function, FunctionType) and not is_foreign(function):
            reason = f"the source of {name} cannot be found, or has been edited since it was run"
        self.untranslated[reason] = function
        return reason

    def member_finder(self, kind: type) -> FunctionType:
        return self.once(synthetic.member_finder, kind)

    def outline(self, function: FunctionType) -> Routine:
        """A routine that is never translated, and only tells a function's parameters."""
        return self.once(_outline, function)

    def routine(self, function: FunctionType, first: Operand | None = None) -> Routine:
        """A function's routine, specialised for a first argument that is a constant object."""
        outline, package = self.outline(function), own_package_of(function)
        name = outline.parameters[0] if outline.positional else ""
        is_in_shared = package is not None and package.is_shared
        known: dict[str, Known] = {}
        if isinstance(first, Known) and name and not is_in_shared:
            is_fixed = _is_worth_fixing(first.value) and not self.once(_rebinds, outline, name)
            # A parameter that is declared as a struct has fields in memory, and no attributes.
            known = {name: first} if is_fixed and outline.kind_of(name) is object else {}
        key = id(function), *(readers.identity(each.value) for each in known.values())
        if key in self._routines:
            return self._routines[key]
        is_shared = is_in_shared and not outline.is_inline
        title = shared_symbol(function) if is_shared else self._title(function.__name__)
        routine = Routine(f'@"{title}"', outline.node, function, outline.class_name, known)
        self._routines[key] = routine
        if package and package.needs_arrays:
            self.uses_arrays = True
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

    def users_code(self) -> list[str]:
        """The syntax trees of the user's functions, as text."""
        return [ast.dump(each.node) for each in self._routines.values() if not each.is_runtime]

    @cached_property
    def has_memos(self) -> bool:
        """Whether the program uses `functools.cache` or `lru_cache`."""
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


def shared_symbol(function: FunctionType) -> str:
    """The name by which every program calls a function of a shared package."""
    return f"{function.__module__}.{function.__name__}"


@cache
def _runtime_definition(function: FunctionType) -> tuple[Definition, str] | None:
    return definition_of(function)


def _definition(function: FunctionType) -> tuple[Definition, str] | None:
    return _runtime_definition(function) if own_package_of(function) else definition_of(function)


def _outline(function: FunctionType) -> Routine:
    found = _definition(function)
    assert found, function
    return Routine("", found[0], function, found[1])


def _choices_of(function: FunctionType) -> object:
    return tuple(vars(function)["dispatches_on"].items())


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
    """Whether to specialise a function for this constant as its first argument."""
    return (
        callable(value)
        or isinstance(value, ModuleType)
        or (not is_foreign(type(value)) and not isinstance(value, Word))
    )
