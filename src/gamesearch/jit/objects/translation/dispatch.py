"""Dispatchers: for one attribute or one test, a switch over all the classes of the program."""

import ast
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from gamesearch.jit.objects.runtime import layout, values
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.classes import ClassInfo, is_library_class
from gamesearch.jit.objects.translation.operands import Arguments, Known, Operand, Register

if TYPE_CHECKING:
    from gamesearch.jit.objects.translation.functions import Translator

SEQUENCES = object()
"""In place of a class to test for: what a sequence pattern matches."""
_SEQUENCE_FLAG = 1 << 5
_RECEIVER = Register("%a0")


class Dispatcher(NamedTuple):
    job: str
    """"get", "find" (which may give `MISSING`), "call", "set", "put" (which passes over
    `__setattr__`), "named" and "set named" (with any name), "test" (`isinstance`) or "new"."""
    name: str
    kind: Any
    """The class to make or to test for, or the one that `super()` starts after."""
    shape: tuple[Any, ...]
    """Of a call: the number of positional arguments, then the keywords."""


class Writer:
    def __init__(self, out: "Translator", dispatcher: Dispatcher) -> None:
        self.out, self.world, self.code = out, out.world, out.code
        self.job, self.name, self.kind, self.shape = dispatcher

    def write(self, symbol: str) -> None:
        count = {"set": 2, "put": 2, "named": 2, "set named": 3}.get(self.job, 1)
        if self.job == "new":
            count = int(issubclass(self.kind, tuple))
            self._return(self.out.made_as(self.kind, *[_RECEIVER][:count]))
        elif self.job.endswith("named"):
            self._by_name()
        else:
            count += self.shape[0] + len(self.shape[1:]) if self.shape else 0
            number = self.out.convert(self.out.run(values.class_number, _RECEIVER), int)
            self._switch(number, self._case, self._otherwise)
        self.out.close("internal", symbol, count, "inlinehint")

    def _return(self, result: Operand) -> None:
        self.code.succeed(self.out.word(result, bool if self.job == "test" else object))

    def _switch(
        self,
        number: str,
        case: Callable[[ClassInfo], Operand | None],
        otherwise: Callable[[], Operand],
    ) -> None:
        head, cases = self.code.block, {}
        for info in self.world.classes_in_use():
            label = self.code.block = self.code.label()
            if result := case(info):
                self._return(result)
                cases[info.number] = label
        default = self.code.block = self.code.label()
        self._return(otherwise())
        self.code.block = head
        self.code.switch(number, default, cases)

    def _otherwise(self) -> Operand:
        if self.job == "test":
            return Known(False)
        if self.job == "find":
            return Known(MISSING)
        return self.out.give_up(f"there is no compiled `.{self.name}`", _RECEIVER)

    def _case(self, info: ClassInfo) -> Operand | None:
        out, name = self.out, self.name
        if info.number == layout.OPAQUE:
            return out.give_up(values.UNSUPPORTED, _RECEIVER)
        if self.job == "test":
            return self._test(info)
        if self.job in ("set", "put"):
            is_settable = info.has_dict or name in info.slots or self.world.find(info.kind, name)
            if info.number < layout.FIRST_ERROR or not is_settable:
                return None
            return out.set_member(info, _RECEIVER, name, Register("%a1"), self.job == "put")
        if info.number == layout.CLASS:
            return self._of_a_class()
        if self.kind:
            if not issubclass(info.kind, self.kind):
                return None
            found = self.world.find(info.kind, name, self.kind)
            return self._used(out.inherited(info, _RECEIVER, name, found, self.job == "find"))
        is_everyones = name == "__class__" and info.number not in (layout.FUNCTION, layout.ITERATOR)
        is_there = (
            name in info.slots
            or self.world.find(info.kind, name)
            or self.world.find(info.kind, "__getattr__")
        )
        if not (is_everyones or (is_there and name != "__class__")):
            # The real thing may have attributes that its stand-in lacks.
            is_vague = info.number in (layout.FUNCTION, layout.ITERATOR)
            is_vague = is_vague or (self.job == "find" and hasattr(info.kind, "stands_for"))
            return out.give_up(values.UNSUPPORTED, _RECEIVER) if is_vague else None
        if name == "__class__":
            return self._used(out.call(Known(type), Arguments((_RECEIVER,))))
        return self._used(out.member(info, _RECEIVER, name, self.job == "find"))

    def _used(self, member: Operand) -> Operand:
        if self.job != "call" or self.code.block is None:
            return member
        count, *keywords = self.shape
        given = [Register(f"%a{place + 1}") for place in range(count + len(keywords))]
        named = tuple(zip(keywords, given[count:], strict=True))
        return self.out.call(member, Arguments(tuple(given[:count]), named))

    def _of_a_class(self) -> Operand:
        """The receiver is itself a class."""

        def case(info: ClassInfo) -> Operand | None:
            is_own = info.number >= layout.FIRST_OWN_CLASS and not is_library_class(info.kind)
            is_named = self.name in ("__name__", "__qualname__")
            if not (is_own and self.world.may_be_a_value(info) and hasattr(info.kind, self.name)):
                return None
            if self.kind and not issubclass(info.kind, self.kind):
                return None
            if is_named:
                return self._used(Known(getattr(info.kind, self.name)))
            return self._used(self.out.class_attribute(info.kind, self.name, self.kind, False))

        header = self.out.field(Register("%a0", layout.Class), "instance_header")
        number = self.code.emit(f"lshr i64 {header.name}, 8")
        self._switch(number, case, lambda: self.out.give_up(values.UNSUPPORTED, _RECEIVER))
        return Known(None)

    def _test(self, info: ClassInfo) -> Operand | None:
        if self.name:  # Whether the class has a method of that name.
            found = self.world.find(info.kind, self.name)
            return Known(True) if found and callable(found.value) else None
        if self.kind is SEQUENCES:
            return Known(True) if info.kind.__flags__ & _SEQUENCE_FLAG else None
        real = getattr(info.kind, "stands_for", info.kind)
        try:
            is_one = issubclass(info.kind, self.kind) or issubclass(real, self.kind)
        except TypeError:
            return self.out.give_up("it tests for a class in a way that has no compiled form")
        is_vague = info.number in (layout.FUNCTION, layout.ITERATOR, layout.CLASS)
        if is_vague and not is_one and _may_be_vague(self.kind):
            return self.out.give_up(values.UNSUPPORTED, _RECEIVER)
        return Known(True) if is_one else None

    def _by_name(self) -> None:
        """Compare the name with each that the program's classes have."""
        names: dict[str, None] = {}
        for info in self.world.classes_in_use():
            if info.number >= layout.FIRST_OWN_CLASS and not is_library_class(info.kind):
                own = [name for base in info.kind.__mro__[:-1] for name in vars(base)]
                names |= dict.fromkeys([*info.slots, *(own if self.job == "named" else ())])
        for name in names:
            if re.fullmatch(self.name, name) and not name.startswith(("__", "<", "_abc")):
                matched, other = self.code.label(), self.code.label()
                self.out.branch_on(
                    self.out.compare(ast.Eq, Register("%a1"), Known(name), True), matched, other
                )
                self.code.block = matched
                if self.job == "named":
                    self._return(self.out.attribute(_RECEIVER, name, optional=True))
                else:
                    self.out.set_attribute(_RECEIVER, name, Register("%a2"))
                    self._return(Known(None))
                self.code.block = other
        self.out.give_up("it names an attribute that no class of the rules has")


def _may_be_vague(kinds: Any) -> bool:
    """Whether a function, an iterator or a class might be of one of these classes."""
    if isinstance(kinds, type):
        return (
            issubclass(kinds, type)
            or kinds.__module__ in ("collections.abc", "functools", "itertools")
            or kinds.__name__ in ("generator", "method", "map", "zip", "filter", "enumerate")
        )
    return any(map(_may_be_vague, getattr(kinds, "__args__", kinds)))
