"""Calls between plain functions. Each is compiled when it is first called with new types."""

import inspect
from collections.abc import Mapping
from functools import partial
from itertools import count
from types import FunctionType, MethodType
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import fix_returning_optional
from numba.core.registry import cpu_target

from gamesearch.jit.fingerprint import is_foreign, is_library, unwrapped
from gamesearch.jit.layout import Layout
from gamesearch.jit.numeric import constants, substitutes, words
from gamesearch.jit.numeric.builtins import SUBSTITUTES, built_in_member, is_built_in, named_tuple
from gamesearch.jit.numeric.bytecode import Routine
from gamesearch.jit.numeric.calls import (
    Call,
    Out,
    Primitive,
    Refusal,
    Type,
    Value,
    native,
    plain,
    tuple_type,
)
from gamesearch.jit.numeric.diagnosis import Problem, Problems
from gamesearch.jit.numeric.kinds import Bound, Callee, Constant, Own, binding
from gamesearch.jit.numeric.pipeline import Unit, WrongGuess, compile_unit
from gamesearch.jit.numeric.primitives import PRIMITIVES
from gamesearch.jit.numeric.records import RecordType
from gamesearch.jit.twins import annotated_shape

# Larger functions are left for LLVM to judge, so that inlining cannot blow up the code.
_LARGEST_INLINED = 2500
_RECURSION_GUESSES = 4


class Session:
    """The functions that have been compiled for one game."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.typing = cpu_target.typing_context
        self.typing.refresh()
        cpu_target.target_context.refresh()
        self.target = cpu_target.target_context.subtarget(enable_nrt=True)
        # A generator's type does not tell two games' constants apart.
        self.target._generators = {}
        self.problems = Problems()
        self._units: dict[Any, Unit | Problem] = {}
        self._dictionaries: dict[int, constants.Dictionary] = {}
        self._serials = count()

    def call(self, callee: Callee, given: tuple[Type, ...], keywords: dict[str, Type]) -> Call:
        """Calling a value of the type `callee`, which is the call's first argument."""
        if isinstance(callee, Constant):
            call = self._call(callee.value, given, keywords)
            return Call(call.result, lambda out, this, *values: call.emit(out, *values))
        assert isinstance(callee, Bound)
        method = self._call(callee.function, (*callee.leading, *given), keywords)

        def emit(out: Out, bound: Value, *values: Value) -> Value:
            leading = out.items(callee.leading, out.builder.extract_value(bound, 0))
            return method.emit(out, *leading, *values)

        return Call(method.result, emit)

    def call_to(self, function: Any, /, *given: Type, **keywords: Type) -> Call:
        return self._call(function, given, keywords)

    def yielding(self, function: Any, *given: Type) -> Call:
        """Calling a method that returns items, as if it yielded them."""
        routine = Routine(function.__func__, yields=True)
        return self._partly(routine, (function.__self__,), {}, given, {})

    def substitute(self, name: str, /, *given: Type, **keywords: Type) -> Call:
        return self._call(getattr(substitutes, name), given, keywords)

    def member(self, kind: Type, name: str) -> Call | None:
        """Reading an attribute, unless that is left to numba."""
        own = kind.member(name) if isinstance(kind, Own) else None
        return own or built_in_member(self, kind, name)

    def class_member(self, kind: Type, found: Any) -> Call | None:
        """Reading a method, property or constant of a record's or a NamedTuple's class."""
        if isinstance(found, FunctionType):
            return binding(found, kind)
        if isinstance(found, property):
            return self._call(found.fget, (kind,), {})
        if isinstance(found, staticmethod):
            found = found.__func__
        return None if found is None else self.constant(found)

    def constant(self, value: Any) -> Call:
        return constants.constant(self.dictionary(value) if isinstance(value, Mapping) else value)

    def dictionary(self, mapping: Mapping[Any, Any]) -> constants.Dictionary:
        if id(mapping) not in self._dictionaries:
            self._dictionaries[id(mapping)] = constants.Dictionary(mapping)
        return self._dictionaries[id(mapping)]

    def misfit(self, role: str, given: Type) -> Refusal:
        return Refusal(
            f"it gives a {role} of the type {plain(given)}, where others are "
            f"{getattr(self.layout, role)}",
            f"Give every {role} the same types, writing 0.0 for a number that can be a float",
        )

    def _call(self, function: Any, given: tuple[Type, ...], keywords: dict[str, Type]) -> Call:
        if is_built_in(function):
            function = PRIMITIVES.get(function) or SUBSTITUTES[function]
        if isinstance(function, Primitive):
            try:
                inspect.signature(function.typed).bind(self, *given, **keywords)
            except TypeError as error:
                raise Refusal(f"a call has the wrong arguments: {error}") from None
            return function.typed(self, *given, **keywords)
        if isinstance(function, MethodType):
            return self._partly(function.__func__, (function.__self__,), {}, given, keywords)
        if isinstance(function, partial):
            return self._partly(function.func, function.args, function.keywords, given, keywords)
        if isinstance(function, type) and hasattr(function, "_fields"):
            arguments = self._arguments(function, inspect.signature(function), given, keywords)
            return _applied(
                named_tuple(self, function, [each.result for each in arguments]), arguments
            )
        if isinstance(function, FunctionType) and not is_foreign(function):
            function = Routine(function)
        if isinstance(function, Routine):
            return self._call_routine(function, given, keywords)
        if inner := unwrapped(function):
            return self._call(inner, given, keywords)
        if isinstance(getattr(function, "__call__", None), MethodType):  # noqa: B004
            return self._call(function.__call__, given, keywords)
        try:
            return native(function, *given)
        except ValueError:
            name = getattr(function, "__qualname__", type(function).__name__)
            raise Refusal(f"it calls {name}(), which has no compiled form") from None

    def _partly(
        self, function: Any, leading: Any, preset: dict[str, Any], given: Any, keywords: Any
    ) -> Call:
        first = [self.constant(value) for value in leading]
        last = {
            name: self.constant(value) for name, value in preset.items() if name not in keywords
        }
        kinds = keywords | {name: each.result for name, each in last.items()}
        call = self._call(function, (*(each.result for each in first), *given), kinds)

        def emit(out: Out, *values: Value) -> Value:
            before, after = ([each.emit(out) for each in part] for part in (first, last.values()))
            return call.emit(out, *before, *values, *after)

        return Call(call.result, emit)

    def _arguments(
        self, function: Any, signature: inspect.Signature, given: Any, keywords: Any, skip: int = 0
    ) -> list[Call]:
        """For each parameter, how to pick its value from those of the call. Nothing is retained."""
        kinds = [*given, *keywords.values()]
        picks = [Call(kind, partial(_pick, place)) for place, kind in enumerate(kinds)]
        try:
            by_name = dict(zip(keywords, picks[len(given) :], strict=True))
            bound = signature.bind(*picks[skip : len(given)], **by_name).arguments
        except TypeError as error:
            raise Refusal(f"{function.__qualname__} is called wrongly: {error}") from None
        arguments = picks[:skip]
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                raise Refusal(
                    f"{function.__qualname__} takes **{name}",
                    "Name its arguments, or do without the decorator",
                )
            if parameter.kind is parameter.VAR_POSITIONAL:
                arguments.append(_gathered(bound.get(name, ())))
            else:
                arguments.append(bound.get(name) or self.constant(parameter.default))
        return arguments

    def _call_routine(self, routine: Routine, given: Any, keywords: Any) -> Call:
        function = routine.function
        signature = inspect.signature(function, follow_wrapped=False)
        arguments = self._arguments(function, signature, given, keywords, len(routine.captured))
        # The library's annotations are exact, so its recursive functions have one signature each.
        hints = function.__annotations__ if is_library(function) else {}
        names = [*routine.captured, *signature.parameters]
        conversions = [
            self._converting(each.result, hints.get(name))
            for each, name in zip(arguments, names, strict=True)
        ]
        wanted = [conversion.result for conversion in conversions]
        returns = annotated_shape(hints.get("return"), self.layout)
        is_scalar = hints.get("return") in (int, float, bool)
        result = words.type_of(returns) if returns and is_scalar else None
        if "return" in hints and hints["return"] is None:
            result = types.none
        unit = self._unit(routine, wanted, result)
        returned = unit.result

        def emit(out: Out, *values: Value) -> Value:
            converted = [c.emit(out, value) for c, value in zip(conversions, values, strict=True)]
            value = _emit_call(out, unit, returned, wanted, converted)
            for kind, argument in zip(wanted, converted, strict=True):
                out.release(kind, argument)
            return out.cast(value, returned, plain(returned))

        call = _applied(Call(plain(returned), emit), arguments)
        if not unit.is_finished and given and isinstance(given[0], RecordType):
            return self._releasing(call, given[0])
        return _iterating(call) if unit.is_listed_generator else call

    def _releasing(self, call: Call, game: RecordType) -> Call:
        """A kernel that calls itself needs no state or move from that call once it has returned."""
        kind: Any = game.kind
        mark = self.call_to(kind.mark, game)
        release = self.call_to(kind.release, game, types.int64)

        def emit(out: Out, this: Value, *values: Value) -> Value:
            marked = mark.emit(out, this)
            value = call.emit(out, this, *values)
            release.emit(out, this, marked)
            return value

        return Call(call.result, emit)

    def _converting(self, given: Type, annotation: object) -> Call:
        if shape := annotated_shape(annotation, self.layout):
            conversion = words.conforming(given, shape)
            role = getattr(annotation, "__name__", "").lower()
            if conversion is None and role in ("state", "move"):
                raise self.misfit(role, given)
            if conversion:
                return conversion
        wanted = plain(given)
        return Call(wanted, lambda out, value: out.retain(wanted, out.cast(value, given, wanted)))

    def _unit(self, routine: Routine, given: list[Type], result: Type | None) -> Unit:
        key = routine, tuple(given)
        if key not in self._units:
            try:
                self._compile(key, routine, given, result)
            except Exception as error:
                self._units[key] = self.problems.found_in(routine.function, error)
        unit = self._units[key]
        if isinstance(unit, Problem):
            raise self.problems.passed_on(unit)
        if not unit.is_finished:
            unit.is_recursive = unit.assumes_result = True
        return unit

    def _compile(self, key: Any, routine: Routine, given: list[Type], result: Type | None) -> None:
        is_generator = routine.is_generator
        if is_generator and not routine.consumer and any(map(_owns_memory, given)):
            routine = routine._replace(consumer=iter)
        if is_generator:
            result = None
        # A function that calls itself needs a type for that call before its own is known.
        guess, before = result or types.int64, dict(self._units)
        for _ in range(_RECURSION_GUESSES):
            self._units = dict(before)
            unit = self._units[key] = Unit(self.target.codegen(), f"unit{next(self._serials)}")
            unit.result = guess
            try:
                unit.result = compile_unit(self, unit, routine, given, result)
            except WrongGuess as wrong:
                guess = wrong.args[0]
                continue
            if routine.consumer or not (is_generator and _owns_memory(unit.result)):
                break
            routine = routine._replace(consumer=iter)
        else:
            raise Refusal("it calls itself, and its result has no one type")
        is_rare = routine.function.__dict__.get("rarely", False)
        unit.is_finished, unit.is_listed_generator = True, routine.consumer is iter
        unit.is_inlined = not (unit.is_recursive or is_rare) and unit.size <= _LARGEST_INLINED
        for function in unit.get_defined_functions():
            if function.linkage.name == "external" and (unit.is_inlined or is_rare):
                function.add_function_attribute("noinline" if is_rare else "alwaysinline")


def _pick(place: int, out: Out, *values: Value) -> Value:
    return values[place]


def _gathered(items: Any) -> Call:
    kind = tuple_type(item.result for item in items)
    return Call(kind, lambda out, *values: out.tuple(kind, [i.emit(out, *values) for i in items]))


def _applied(call: Call, arguments: list[Call]) -> Call:
    def emit(out: Out, *values: Value) -> Value:
        return call.emit(out, *[argument.emit(out, *values) for argument in arguments])

    return Call(call.result, emit)


def _iterating(call: Call) -> Call:
    """A generator that was run into a list can still be used up only once."""
    iterate = native(iter, call.result)

    def emit(out: Out, *values: Value) -> Value:
        items = call.emit(out, *values)
        iterator = iterate.emit(out, items)
        out.release(call.result, items)
        return iterator

    return Call(iterate.result, emit)


def _emit_call(out: Out, unit: Unit, result: Type, kinds: list[Type], values: list[Value]) -> Value:
    caller, convention = out.context.active_code_library, out.context.call_conv
    caller.add_linking_library(unit)
    caller.size += unit.size if unit.is_inlined else 0
    layout = convention.get_function_type(result, kinds)
    function = cgutils.get_or_insert_function(out.builder.module, layout, unit.symbol)
    status, value = convention.call_function(out.builder, function, result, kinds, values)
    with cgutils.if_unlikely(out.builder, status.is_error):
        convention.return_status_propagate(out.builder, status)
    return fix_returning_optional(out.context, out.builder, result(*kinds), status, value)


def _owns_memory(kind: Type) -> bool:
    """numba never frees what a generator holds, so one that holds memory is run into a list."""
    if isinstance(kind, types.Generator):
        return any(map(_owns_memory, (*kind.arg_types, *kind.state_types)))
    if isinstance(kind, types.Array) and not kind.mutable:
        return False  # A constant.
    model = cpu_target.target_context.data_model_manager[kind]
    return bool(
        model.has_nrt_meminfo() or any(_owns_memory(m.fe_type) for m in model.inner_models())
    )
