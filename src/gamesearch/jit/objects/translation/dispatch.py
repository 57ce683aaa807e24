"""Dispatchers: for one attribute or one test, a switch over all the classes of the program."""

import abc
import ast
import re
import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from gamesearch.introspection.origin import is_foreign, is_written_in_c
from gamesearch.jit.objects.library import objects, records
from gamesearch.jit.objects.library.numpy.packed import PackedArray
from gamesearch.jit.objects.runtime import calls, layout, values
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.classes import ClassInfo
from gamesearch.jit.objects.translation.operands import Arguments, Known, Operand, Register
from gamesearch.jit.objects.translation.packages import own_package_of
from gamesearch.jit.objects.translation.wrappers import Choice
from gamesearch.jit.readers import attribute_of

if TYPE_CHECKING:
    from gamesearch.jit.objects.translation.functions import Translator

SEQUENCES = object()
"""In place of a class to test for: what a sequence pattern matches."""
_SEQUENCE_FLAG = 1 << 5
_RECEIVER = Register("%a0")
_CHANGES = ("set", "put", "delete")
_IMMEDIATE = {layout.INT, layout.TEXT, layout.BOOL, layout.NONE_TYPE, layout.OPAQUE}
"""The classes whose values may be words with no header."""
_ASKED_BY_COPY = ("__deepcopy__", "__setstate__")
_LACKED_BY_CATCH_ALLS = ("__bytes__", "keys", records.VALUES)


class Dispatcher(NamedTuple):
    """A function that the translator writes, to do one job for an object of any class."""

    job: str
    """One of these:

    - "get", "call", "set" or "delete" an attribute.
    - "find": like "get", but an attribute that is not there gives `MISSING`.
    - "put": like "set", but it passes over `__setattr__`.
    - "named", "set named", "put named": like "find", "set" and "put", for a name that is given
      at run time. `name` is then a regular expression for the names to allow for.
    - "test" for a class, make a "new" object, or add to a "count".
    """
    name: str
    kind: Any
    """The class to make or to test for, or the one that `super()` starts after; or the counter."""
    shape: tuple[Any, ...]
    """For a call, the number of positional arguments, then the keywords."""


class DispatcherWriter:
    """Writes a dispatcher's IR. Its first argument, the receiver, is the object."""

    def __init__(self, out: "Translator", dispatcher: Dispatcher) -> None:
        self.out, self.world, self.code = out, out.world, out.code
        self.job, self.name, self.kind, self.shape = dispatcher
        self._is_inquiry = self.job in ("test", "find")

    def write(self, symbol: str) -> None:
        inlining = "inlinehint"
        count = {"set": 2, "put": 2, "named": 2, "set named": 3, "put named": 3}.get(self.job, 1)
        if self.job == "new":
            count = int(issubclass(self.kind, tuple))
            self._return(self.out.made_as(self.kind, *[_RECEIVER][:count]))
        elif self.job == "count":
            self._count()
        elif self.job.endswith("named"):
            self._by_name()
        else:
            count += self.shape[0] + len(self.shape[1:]) if self.shape else 0
            if self._by_class() == 1:  # Little is then left but a test of the header.
                inlining = "alwaysinline"
        # One that tries every name calls so many others that inlining them takes minutes.
        is_huge = self.job.endswith("named") and self.name == ".*"
        self.out.close("internal", symbol, count, "noinline optnone" if is_huge else inlining)

    def _return(self, result: Operand) -> None:
        self.code.succeed(self.out.word(result, bool if self.job == "test" else object))

    def _count(self) -> None:
        if self.world.may_read(self.name):
            self.out.refuse_change()
        else:
            place = Known(layout.Context.WORDS + self.world.constant(self.kind))
            self.out.run(objects.add_to_count, place, _RECEIVER)
        self._return(Known(None))

    def _by_class(self) -> int:
        """Switch on the receiver's class, and return the number of classes that have an answer.

        Those are tried first, by their whole headers. This code is inlined at every use of the
        attribute, so the slower switch on the class's number has only the cases that need it.
        """
        out, code, head = self.out, self.code, self.code.block
        likely: dict[int, str] = {}
        answered: set[int] = set()

        def case(info: ClassInfo) -> Operand | None:
            label, result = code.block, self._case(info)
            if result and label and code.block:
                likely[info.header] = label
                answered.add(info.number)
            return result

        cases = self._cases(case)
        others = code.block = code.label()
        settled = () if self._is_inquiry else answered - _IMMEDIATE
        rest = {number: label for number, label in cases.items() if number not in settled}
        self._switch(self._class_number, rest, self._otherwise)
        code.block, is_object = head, code.label()
        tag = code.emit("and i64 %a0, 7")
        code.branch(code.emit(f"icmp eq i64 {tag}, 0"), is_object, others, odds=1)
        code.block = is_object
        header = out.field(Register("%a0", layout.Object), "header")
        code.switch(header.name, others, likely, is_default_rare=not self._is_inquiry)
        return len(likely)

    def _cases(self, case: Callable[[ClassInfo], Operand | None]) -> dict[int, str]:
        """Write each class's case aside. Give their labels, by the classes' numbers."""
        head, cases, label = self.code.block, {}, self.code.label()
        for info in self.world.classes_in_use():
            self.code.block = label
            if result := case(info):
                self._return(result)
                cases[info.number] = label
            if self.code.has_instructions(label):
                label = self.code.label()
        self.code.block = head
        return cases

    def _switch(
        self, number: Callable[[], str], cases: dict[int, str], otherwise: Callable[[], Operand]
    ) -> None:
        if cases:
            default = self.code.label()
            self.code.switch(number(), default, cases)
            self.code.block = default
        self._return(otherwise())

    def _class_number(self) -> str:
        return self.out.convert(self.out.run(values.class_number, _RECEIVER), int)

    def _otherwise(self) -> Operand:
        if self.job == "test":
            return Known(False)
        if self.job == "find":
            return Known(MISSING)
        if self.job in _CHANGES:
            self.out.run(calls.refuse_change_to_code, _RECEIVER)
        return self.out.give_up(f"there is no compiled `.{self.name}`", _RECEIVER)

    def _unsure(self) -> Operand | None:
        """The case of a class that only Python can answer for. Most jobs give up by default."""
        return self.out.give_up(values.UNSUPPORTED, _RECEIVER) if self._is_inquiry else None

    def _case(self, info: ClassInfo) -> Operand | None:
        """The result for a receiver of one class, or `None` to leave it to the default case."""
        out, name = self.out, self.name
        is_packed = info.kind is PackedArray and self.job in ("get", "call") and not self.kind
        if info.layout == layout.OPAQUE and not (is_packed and name in vars(PackedArray)):
            return self._unsure()
        if self.job == "test":
            return self._test(info)
        if self.job in _CHANGES:
            return self._change(info)
        if info.number == layout.CLASS:
            return self._of_a_class()
        is_optional = self.job == "find"
        if self.kind:
            if not issubclass(info.kind, self.kind):
                return self._unsure()
            found = self.world.find(info.kind, name, self.kind)
            return self._used(out.inherited(info, _RECEIVER, name, found, is_optional, True))
        if info.number == layout.FUNCTION and not name.startswith("<"):
            return self._of_a_function()
        if name == "__class__" and not info.is_users:
            return self._used(out.call(Known(type), Arguments((_RECEIVER,))))
        if name == "__class__":
            self.world.classes_escape()
        is_there = (
            name in info.slots
            or self.world.find(info.kind, name)
            or (self.world.find(info.kind, "__getattr__") and not name.startswith("<"))
            or (name == "__dict__" and info.has_dict)
        )
        if is_there or (out.can_raise_for(info, name) and not is_optional):
            return self._used(out.member(info, _RECEIVER, name, is_optional))
        return self._unsure() if info.is_catch_all and name not in _LACKED_BY_CATCH_ALLS else None

    def _change(self, info: ClassInfo) -> Operand | None:
        out, name = self.out, self.name
        if info.number < layout.FIRST_ERROR:
            return None
        if self.job == "delete":
            return out.delete_member(info, _RECEIVER, name) if info.is_users else None
        is_settable = info.has_dict or name in info.slots or self.world.find(info.kind, name)
        if not is_settable:
            return None
        return out.set_member(info, _RECEIVER, name, Register("%a1"), self.job == "put")

    def _of_a_function(self) -> Operand | None:
        """An attribute of a function, such as a mark that a decorator has left on it."""
        out, is_label = self.out, self.name in ("__name__", "__qualname__", "__doc__")
        functions, head = list(self.world.functions.values()), self.code.block
        for function, _ in functions:
            if isinstance(function, FunctionType) and not own_package_of(function):
                is_there = is_label or self.name in vars(function)
                if is_there or (self.job == "find" and not hasattr(function, self.name)):
                    read = self.world.read(attribute_of, function, self.name)
                    other = self.code.label()
                    differs = f"icmp ne i64 %a0, {out.convert(Known(function))}"
                    self.code.leave_if(self.code.emit(differs), other)
                    self._return(self._used(out.operand(read) if is_there else Known(MISSING)))
                    self.code.block = other
        if self.code.block == head:
            return self._unsure()
        return out.give_up(values.UNSUPPORTED, _RECEIVER)

    def _used(self, member: Operand) -> Operand:
        """The attribute itself, or the result of calling it if that is the job."""
        if self.job != "call" or self.code.block is None:
            return member
        count, *keywords = self.shape
        given = [Register(f"%a{place + 1}") for place in range(count + len(keywords))]
        named = tuple(zip(keywords, given[count:], strict=True))
        return self.out.call(member, Arguments(tuple(given[:count]), named))

    def _of_a_class(self) -> Operand | None:
        """The case of a receiver that is itself a class."""

        def case(info: ClassInfo) -> Operand | None:
            if self.name in ("__name__", "__qualname__") and not (info.is_catch_all or self.kind):
                read = partial(self.world.fold, getattr) if info.is_users else getattr
                return self._used(Known(sys.intern(read(info.kind, self.name))))
            if not (info.is_users and self.world.may_be_a_value(info)):
                return None
            is_optional = self.job == "find"
            is_there = hasattr(info.kind, self.name) or self.world.find(info.kind, self.name)
            if not (is_there or is_optional) or (
                self.kind and not issubclass(info.kind, self.kind)
            ):
                return None
            return self._used(
                self.out.class_attribute(info.kind, self.name, self.kind, is_optional)
            )

        def number() -> str:
            header = self.out.field(Register("%a0", layout.Class), "instance_header")
            return self.code.emit(f"lshr i64 {header.name}, 8")

        if not (cases := self._cases(case)):
            return self._unsure()
        self._switch(number, cases, lambda: self.out.give_up(values.UNSUPPORTED, _RECEIVER))
        return Known(None)

    def _test(self, info: ClassInfo) -> Operand | None:
        if self.name:  # Whether the class has a method of that name.
            found = self.world.find(info.kind, self.name)
            return Known(True) if found and callable(found.value) else None
        if self.kind is SEQUENCES:
            return Known(True) if info.kind.__flags__ & _SEQUENCE_FLAG else None
        tested = _each_class(self.kind)
        if any(map(self.world.has_own_test, tested)):
            return self.out.give_up("it tests for a class in a way that has no compiled form")
        if any(isinstance(each, abc.ABCMeta) for each in tested):
            self.world.fold_registrations()
        real = getattr(info.kind, "stands_for", info.kind)
        try:
            is_one = issubclass(info.kind, self.kind) or issubclass(real, self.kind)
        except TypeError:
            return self.out.give_up("it tests for a class in a way that has no compiled form")
        if not is_one and any(self._may_follow(info, each) for each in tested):
            return self.out.give_up("it tests for a protocol that an object may meet by itself")
        is_catch_all = info.number in (layout.FUNCTION, layout.ITERATOR, layout.CLASS)
        is_choice = info.is_catch_all and isinstance(self.kind, Choice)
        if is_choice or (is_catch_all and not is_one and any(map(_may_be_in_catch_all, tested))):
            return self.out.give_up(values.UNSUPPORTED, _RECEIVER)
        return Known(True) if is_one else None

    def _may_follow(self, info: ClassInfo, protocol: type) -> bool:
        """Whether an object may have methods of a protocol that its class lacks."""
        return bool(vars(protocol).get("_is_protocol")) and (
            any(hasattr(protocol, name) for name in info.slots)
            or self.world.find(info.kind, "__getattr__") is not None
        )

    def _names(self, with_built_ins: bool) -> list[str]:
        """The names of the attributes that the program's own classes have."""
        names: list[str] = []
        for info in self.world.classes_in_use():
            if info.is_users or info.has_dict:
                names += info.slots
                for base in info.kind.__mro__[:-1]:
                    if not is_foreign(base):
                        self.world.fold(_member_names, base)
                    own = vars(base).items() if with_built_ins or not is_written_in_c(base) else ()
                    names += [
                        n for n, each in own if self.job == "named" or hasattr(each, "__set__")
                    ]
        return list(dict.fromkeys(names))

    def _by_name(self) -> None:
        """`getattr` or `setattr` with a name that is known only at run time."""
        out, given, names = self.out, Register("%a1"), self._names(with_built_ins=False)
        for name in names:
            is_hidden = name.startswith(("__", "<", "_abc")) and name not in _ASKED_BY_COPY
            if re.fullmatch(self.name, name) and not is_hidden:
                matched, other = self.code.label(), self.code.label()
                out.branch_on(out.compare(ast.Eq, given, Known(name), True), matched, other)
                self.code.block = matched
                if self.job == "named":
                    self._return(out.attribute(_RECEIVER, name, optional=True))
                else:
                    out.set_attribute(_RECEIVER, name, Register("%a2"), self.job == "put named")
                    self._return(Known(None))
                self.code.block = other
        if self.job == "named":
            known = Known(self.world.once(_set_of, " ".join(self._names(with_built_ins=True))))
            cases = self._cases(lambda info: self._of_unknown_name(info, known))
            self._switch(self._class_number, cases, self._no_name)
        else:
            out.run(objects.about_to_change, _RECEIVER)
            self._no_name()

    def _of_unknown_name(self, info: ClassInfo, known: Known) -> Operand | None:
        if not (info.is_users or info.has_dict) or self.world.find(info.kind, "__getattr__"):
            return None
        return self.out.run(objects.lacking, Register("%a1"), known)

    def _no_name(self) -> Operand:
        return self.out.give_up("it names an attribute that no class of the rules has")


def _member_names(kind: type) -> tuple[str, ...]:
    """Special names are left out, since Python adds some by itself, such as `__slotnames__`."""
    return tuple(name for name in vars(kind) if not name.startswith("__"))


def _set_of(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _each_class(kinds: Any) -> list[type]:
    if isinstance(kinds, type):
        return [kinds]
    return [each for part in getattr(kinds, "__args__", kinds) for each in _each_class(part)]


def _may_be_in_catch_all(kind: type) -> bool:
    """Whether a function, an iterator or a class might be of this class."""
    return (
        issubclass(kind, type)
        or kind.__module__ in ("collections.abc", "functools", "itertools")
        or kind.__name__ in ("generator", "method", "map", "zip", "filter", "enumerate")
    )
