"""Calls: of known functions and classes directly, and of anything else through the runtime."""

import ast
import enum
import inspect
from dataclasses import replace
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from gamesearch.introspection.versions import has_placeholder
from gamesearch.jit import readers
from gamesearch.jit.objects.runtime import (
    boards,
    calls,
    dicts,
    items,
    layout,
    quick_items,
    sequences,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, SUBSTITUTES
from gamesearch.jit.objects.translation import logs
from gamesearch.jit.objects.translation.attribute_stores import AttributeStores
from gamesearch.jit.objects.translation.classes import is_cached_function
from gamesearch.jit.objects.translation.operands import (
    Arguments,
    Known,
    Method,
    Operand,
    Pack,
    Register,
    immediate,
)
from gamesearch.jit.objects.translation.routines import Routine


class Calls(AttributeStores):
    def intrinsic(self, function: object, arguments: Arguments) -> Operand | None:
        """A call that the translator emits itself."""
        raise NotImplementedError

    def arguments(self, node: ast.Call, *first: Operand) -> Arguments:
        """Evaluate a call's arguments. `first` are those that have been evaluated already."""
        nodes = node.args[len(first) :]
        stars = [place for place, each in enumerate(nodes) if isinstance(each, ast.Starred)]
        simple = stars[0] if stars else len(nodes)
        positional = (*first, *map(self.evaluate, nodes[:simple]))
        if not stars and all(each.arg for each in node.keywords):
            named = (
                (self.mangled(str(each.arg)), self.evaluate(each.value)) for each in node.keywords
            )
            return Arguments(positional, tuple(named))
        rest = self.run(sequences.frozen, self.display(nodes[simple:]))
        keywords = self.run(dicts.empty) if node.keywords else Known(MISSING)
        for each in node.keywords:
            more = self.evaluate(each.value)
            self.run(
                calls.add_keywords, keywords, self.dict_of([(each.arg, more)]) if each.arg else more
            )
        return Arguments(positional, (), (rest, keywords))

    def display(self, nodes: list[ast.expr]) -> Operand:
        """A new list, of items that may be starred."""
        if not any(isinstance(node, ast.Starred) for node in nodes):
            values = [self.value(self.evaluate(node)) for node in nodes]
            room = Known(len(values) or 8)
            return self.filled(self.run(sequences.new_list, Known(len(values)), room), values)
        made = self.value(self.run(sequences.empty_list))
        for node in nodes:
            if isinstance(node, ast.Starred):
                self.run(sequences.extend, made, self.evaluate(node.value))
            else:
                self.run(sequences.push, made, self.evaluate(node))
        return made

    def dict_of(self, pairs: Any) -> Operand:
        made = self.value(self.run(dicts.empty))
        for name, value in pairs:
            self.run(dicts.set_item, made, Known(name), value)
        return made

    def call(self, callee: Operand, arguments: Arguments) -> Operand:
        if isinstance(callee, Method):
            return self.call(Known(callee.function), arguments.after(callee.first))
        if not isinstance(callee, Known):
            return self._call_value(callee, arguments)
        return self.intrinsic(callee.value, arguments) or self._call_known(callee.value, arguments)

    def _call_value(self, callee: Operand, arguments: Arguments) -> Operand:
        """Call an object that is known only at run time."""
        positional: Operand = Pack(arguments.positional)
        keywords = self.dict_of(arguments.keywords) if arguments.keywords else Known(MISSING)
        if arguments.spread:
            rest, keywords = arguments.spread
            positional = (
                self.run(sequences.concatenate, positional, rest) if arguments.positional else rest
            )
        return self.run(calls.call, callee, positional, keywords)

    def _call_known(self, function: Any, arguments: Arguments) -> Operand:
        if getattr(function, "__module__", None) == "logging":
            function = logs.substitute(self.world, function) or function
        if substitutes := SUBSTITUTES.get(id(function)):
            fitting = (each for each in substitutes if self._bound(each, arguments) is not None)
            function = next(fitting, substitutes[-1])
        if isinstance(function, MethodType):
            return self.call(Known(function.__func__), arguments.after(Known(function.__self__)))
        if isinstance(function, type):
            return self._construct(function, arguments)
        if type(function) is partial and not (arguments.spread or has_placeholder(function.args)):
            return self._call_partial(function, arguments)
        if not isinstance(function, FunctionType) and not is_cached_function(function):
            info = self.world.class_info(type(function))
            if info and (found := self.world.find(info.kind, "__call__")):
                method = self.inherited(info, Known(function), "__call__", found, False)
                return self.call(method, arguments)
        plain = self.world.plain_function(function)
        if plain is None:
            return self.give_up(self.world.no_compiled_form(function))
        if arguments.spread:
            return self._call_value(Known(plain), arguments)
        bound = self._bound(plain, arguments)
        if bound is None:
            return self.give_up(
                f"it calls {_name_of(function)} with arguments that have no compiled form"
            )
        first = arguments.positional[0] if arguments.positional else None
        return self.call_routine(self.world.routine(plain, first), bound)

    def _call_partial(self, function: "partial[Any]", arguments: Arguments) -> Operand:
        kept = {
            place: self.operand(self.world.read(readers.argument_of, function, place))
            for place in self.world.fold(readers.places_in, function)
        }
        leading = [kept.pop(place) for place in range(len(function.args))]
        named = tuple((kept | dict(arguments.keywords)).items())
        inner = self.world.fold(readers.attribute_of, function, "func")
        return self.call(Known(inner), Arguments(arguments.positional, named).after(*leading))

    def call_routine(self, routine: Routine, bound: dict[str, Operand], *closure: str) -> Operand:
        words = [self.word(bound[name], routine.kind_of(name)) for name in routine.passed]
        word = self.call_symbol(routine.symbol, [*closure, *words], routine)
        return replace(self.from_word(word, routine.kind_of("return")), odds=routine.odds)

    def _bound(self, function: FunctionType, arguments: Arguments) -> dict[str, Operand] | None:
        """The operand for each parameter, or `None` if the arguments do not fit."""
        if arguments.spread:
            return None
        routine = self.world.outline(function)
        shape, given = routine.node.args, arguments.positional
        bound = dict(zip(routine.parameters[: routine.positional], given, strict=False))
        extra_named = []
        for name, value in arguments.keywords:
            if name not in routine.named[len(shape.posonlyargs) :]:
                extra_named.append((name, value))
            elif bound.setdefault(name, value) is not value:
                return None
        for name, default in readers.defaults_of(function).items():
            if name not in bound:
                read = (
                    None
                    if routine.is_runtime
                    else self.world.read(readers.default_of, function, name)
                )
                bound[name] = self.operand(read) if read else Known(default)
        extra = given[routine.positional :]
        if (extra and not shape.vararg) or (extra_named and not shape.kwarg):
            return None
        if len(bound) < len(routine.named):
            return None
        if shape.vararg:
            bound[shape.vararg.arg] = Pack(extra)
        if shape.kwarg:
            bound[shape.kwarg.arg] = self.dict_of(extra_named)
        return bound

    def _construct(self, kind: type, arguments: Arguments) -> Operand:
        info = self.world.class_info(kind)
        if info and issubclass(kind, enum.Enum):
            return self._call_known(self.world.member_finder(kind), arguments)
        maker = self.world.fold(getattr, type(kind), "__call__")
        is_special = maker is not type.__call__ or inspect.isabstract(kind)
        if info is None or is_special or (info.number < layout.FIRST_ERROR):
            return self.give_up(self.world.no_compiled_form(kind))
        new, init = self.world.find(kind, "__new__"), self.world.find(kind, "__init__")
        assert new and init
        has_own_new = isinstance(new.value, staticmethod) and new.owner is not object
        if has_own_new:
            made = self.value(self.call(Known(new.value.__func__), arguments.after(Known(kind))))
        else:
            made = self.blank(kind)
        if init.owner is object and has_own_new:
            return made
        if has_own_new:
            other = self.code.emit(
                f"xor i1 {self.convert(self.is_instance(made, kind), bool)}, true"
            )
            self.give_up_if(other, "__new__ returns an object of another class")
        self.run(calls.initialised, self.call(Known(init.value), arguments.after(made)))
        return made

    def blank(self, kind: type) -> Register:
        """A new object of a class, before its `__init__`."""
        return Register(self.call_symbol(self.world.dispatcher("new", "", kind), []))

    def subscript(self, container: Operand, index: Operand) -> Operand:
        if isinstance(container, Register) and issubclass(container.kind, layout.Pointer):
            return self.item(container, index)
        if isinstance(container, Known) and isinstance(index, Known):
            is_fixed = type(container.value) in (tuple, str) and type(index.value) is int
            if is_fixed and 0 <= index.value < len(container.value):
                return Known(container.value[index.value])
        if fact := self.item_fact(container):
            return self.described(self.run(items.get_by_number, container, index), fact)
        is_name = isinstance(index, Known) and type(index.value) is str and immediate(index.value)
        if is_name and not self.is_runtime:
            return self.run(dicts.item_by_word, container, index)
        if isinstance(index, Pack) and len(index.items) == 2:
            return self.run(quick_items.get_pair, container, *index.items, Known(True))
        return self.run(boards.get_character if self.expects_text else items.get, container, index)


def _name_of(function: object) -> str:
    return f"{getattr(function, '__name__', type(function).__name__).lstrip('_')}()"
