"""Calls that the translator emits itself: primitives, and those that name classes or attributes."""

import ast
import dataclasses
import logging
import operator
import sys
import typing
from contextlib import suppress
from types import UnionType
from typing import Any

from gamesearch.jit.objects.library import records
from gamesearch.jit.objects.runtime import calls, layout, primitives, sequences, values
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation import instructions, synthetic
from gamesearch.jit.objects.translation.calls import Calls
from gamesearch.jit.objects.translation.comparisons import is_plain
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Arguments,
    Known,
    Method,
    Operand,
    Register,
    Super,
    is_number,
)

# On constants these give a constant.
_FOLDED = (
    operator.attrgetter,
    operator.itemgetter,
    operator.methodcaller,
    float,
    ord,
    logging.getLogger,
)
# Any other comprehension is a function to Python, and `super()` finds no `self` in it.
_INLINED = (ast.ListComp, ast.SetComp, ast.DictComp) if sys.version_info >= (3, 12) else ()


class Intrinsics(Calls):
    def intrinsic(self, function: Any, arguments: Arguments) -> Operand | None:
        given = arguments.positional
        if function is dataclasses.replace and len(given) == 1 and not arguments.spread:
            return self.call_method(given[0], records.REPLACE, Arguments((), arguments.keywords))
        if isinstance(function, type) and arguments.keywords:
            self._make_room(function, [name for name, _ in arguments.keywords])
        if not arguments.are_simple:
            return None
        if self.is_runtime and (result := self._primitive(function, given)):
            return result
        if any(function is each for each in (*_FOLDED, *synthetic.NUMPY_FACTS)):
            constants = [each.value for each in given if isinstance(each, Known)]
            is_fixed = function in synthetic.NUMPY_FACTS or all(map(is_plain, given))
            if len(constants) == len(given) and is_fixed:
                with suppress(TypeError, ValueError, OverflowError):
                    made = function(*constants)
                    if made == made:  # Each NaN is an object of its own, which containers can tell.
                        return Known(made)
        if function is typing.cast and len(given) == 2:
            return given[1]
        if function is super:
            return self._super(given)
        if function is isinstance and len(given) == 2:
            if isinstance(given[1], Known) and _is_class_info(given[1].value):
                return self.is_instance(given[0], given[1].value)
            return self.run(values.is_instance, *given)
        if function is type:
            self.world.classes_escape()
        return self._by_name(function, given) if given else None

    def _make_room(self, kind: type, keywords: list[str]) -> None:
        """Give a class slots for the keywords that its `__init__` takes with `**`.

        They usually become attributes.
        """
        info = self.world.class_info(kind)
        if info and info.has_dict and (init := self.world.find(kind, "__init__")):
            function = self.world.plain_function(init.value)
            outline = function and self.world.outline(function)
            if outline and outline.node.args.kwarg:
                for name in keywords:
                    if name not in outline.named:
                        info.add_slot(name)

    def _by_name(self, function: Any, given: tuple[Operand, ...]) -> Operand | None:
        """A call that makes an object of a known class, or `getattr` or the like.

        Otherwise `None`.
        """
        first = given[0]
        if isinstance(first, Known) and isinstance(first.value, type):
            info = function in (
                synthetic.new_object,
                synthetic.new_tuple,
            ) and self.world.class_info(first.value)
            if info and function is synthetic.new_object:
                return self.blank(first.value)
            if info and info.layout == layout.TUPLE and len(given) == 2:
                symbol = self.world.dispatcher("new", "", first.value)
                return Register(self.call_symbol(symbol, [self.convert(given[1])]))
        name = given[1].value if len(given) > 1 and isinstance(given[1], Known) else None
        is_setter = function is setattr or function is synthetic.set_plainly
        if is_setter and len(given) == 3:
            if isinstance(name, str):
                self.set_attribute(first, name, given[2], plainly=function is not setattr)
            else:
                job = "set named" if function is setattr else "put named"
                self.call_symbol(self.world.dispatcher(job, ".*"), list(map(self.convert, given)))
            return NOTHING
        if function is delattr and len(given) == 2 and isinstance(name, str):
            self.delete_attribute(first, name)
            return NOTHING
        is_getter = function is getattr and 2 <= len(given) <= 3
        if not (is_getter or (function is hasattr and len(given) == 2)):
            return None
        if isinstance(name, str):
            found = self.attribute(first, name, optional=not is_getter or len(given) == 3)
        else:
            symbol = self.world.dispatcher("named", self.name_pattern if is_getter else ".*")
            found = Register(self.call_symbol(symbol, list(map(self.convert, given[:2]))))
        if is_getter:
            is_there = isinstance(name, str) and len(given) == 2
            return found if is_there else self._or_default(found, given[2:])
        if isinstance(found, Known | Method):
            return Known(isinstance(found, Method) or found.value is not MISSING)
        return Register(self.code.emit(f"xor i1 {self.is_missing(found)}, true"), bool)

    name_pattern = ".*"
    """What the last f-string or sum of strings may give, for `getattr` to choose among."""

    def _or_default(self, found: Operand, default: tuple[Operand, ...]) -> Operand:
        if isinstance(found, Known) and found.value is not MISSING:
            return found
        found, absent = self.value(found), self.code.label()
        self.code.leave_if(self.is_missing(found), absent)
        ends: list[tuple[str | None, Operand]] = [(self.code.block, found)]
        self.code.block = absent
        if default or not self.world.known_class(AttributeError):
            other = default[0] if default else self.give_up("there is no such attribute")
        else:
            other = self.run(calls.throw, Known(AttributeError))
        return self.merge([*ends, (self.code.block, other)])

    def _super(self, given: tuple[Operand, ...]) -> Operand:
        scope = self.scope
        while scope.parent and isinstance(scope.node, _INLINED):
            scope = scope.parent
        is_method = self.routine.parameters and self.routine.captured is None and not scope.parent
        if not given and is_method:
            given = self.look_up("__class__"), self.look_up(self.routine.parameters[0])
        if len(given) == 2 and isinstance(given[0], Known) and isinstance(given[0].value, type):
            return Super(given[0].value, given[1])
        return self.give_up("it calls super() in a way that has no compiled form")

    def _primitive(self, function: Any, given: tuple[Operand, ...]) -> Operand | None:
        """A call of one of `runtime/primitives.py`, or `None` for any other function."""
        emit, kinds = self.code.emit, [self.kind(each) for each in given]
        if (function is min or function is max) and len(given) == 2 and set(kinds) == {int}:
            first, second = (self.convert(each, int) for each in given)
            return Register(
                emit(f"call i64 @llvm.s{function.__name__}.i64(i64 {first}, i64 {second})"), int
            )
        if not getattr(function, "primitive", False):
            return None
        match function:
            case primitives.raw:
                assert not is_number(kinds[0]), f"{self.routine.symbol}:{self.line}"
                return Register(self.convert(given[0]), int)
            case primitives.tagged:
                return Register(self.convert(given[0], int))
            case primitives.address:
                return Register(self.convert(given[0], int), layout.Pointer)
            case primitives.bits_of:
                return Register(self.word(given[0], float), int)
            case primitives.float_of:
                return self.from_word(self.convert(given[0], int), float)
            case primitives.enter:
                entry = emit(f"inttoptr i64 {self.convert(given[0], int)} to ptr")
                return Register(self.call_symbol(entry, list(map(self.convert, given[1:]))))
            case primitives.reraise:
                self.code.jump(self.failure())
                return NOTHING
        assert isinstance(given[0], Known)
        name, given = given[0].value, given[1:]
        if function is primitives.c_math:
            declaration = f"declare double @{name}({', '.join(['double'] * len(given))})"
            self.world.module.declarations[name] = declaration
            numbers = ", ".join(f"double {self.convert(each, float)}" for each in given)
            # LLVM's own simplifications may round differently.
            return Register(emit(f"call double @{name}({numbers}) nobuiltin"), float)
        if name in ("likely", "unlikely"):
            return Register(self.convert(given[0], bool), bool, 1 if name == "likely" else -1)
        instruction = instructions.INSTRUCTIONS[name]
        operands = [self.convert(*pair) for pair in zip(given, instruction.operands, strict=True)]
        result = instructions.emit(instruction, operands, self.code, self.world.module)
        odds = -name.endswith("_overflows")
        return Register(result, instruction.result, odds) if instruction.result else NOTHING

    def made_as(self, kind: type, *items: Operand) -> Operand:
        """The body of the "new" dispatcher."""
        info = self.world.class_info(kind)
        assert info
        if items:
            row = self.run(sequences.as_sequence, items[0])
            return self.run(calls.tuple_of_class, Known(info.header), Known(len(info.slots)), row)
        if info.layout == layout.INSTANCE and not info.wraps:
            return self.run(values.new_instance, Known(info.header), Known(len(info.slots)))
        classes = self.field(Known(primitives.context), "classes")
        return self.run(calls.blank, self.item(classes, Known(info.number)))


def _is_class_info(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_is_class_info, value))
    return isinstance(value, type | UnionType)
