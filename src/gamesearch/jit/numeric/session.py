"""Calls between kernels' functions. Each is compiled when it is first called with new types."""

import inspect
from functools import partial
from itertools import count
from types import FunctionType, MethodType
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import fix_returning_optional
from numba.core.registry import cpu_target

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import Layout
from gamesearch.jit.numeric import words
from gamesearch.jit.numeric.builtins import built_in_member, is_built_in, named_tuple
from gamesearch.jit.numeric.calls import (
    Call,
    Out,
    Primitive,
    Type,
    Value,
    native,
    plain,
)
from gamesearch.jit.numeric.constants import constant
from gamesearch.jit.numeric.kinds import Bound, Callee, Constant, Own, binding
from gamesearch.jit.numeric.pipeline import compile_unit
from gamesearch.jit.numeric.primitives import PRIMITIVES
from gamesearch.jit.numeric.records import RecordType
from gamesearch.jit.numeric.unit import LARGEST_INLINED, Unit
from gamesearch.jit.twins import annotated_shape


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
        self.refusal: Unsuitable | None = None
        """Why the rules were refused. numba may turn the error itself into one of its own."""
        self._units: dict[Any, Unit] = {}
        self._serials = count()

    def new_unit(self) -> Unit:
        return Unit(self.target.codegen(), f"unit{next(self._serials)}")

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
        return None if found is None else constant(found)

    def constant(self, value: Any) -> Call:
        return constant(value)

    def misfit(self, role: str, given: Type) -> Exception:
        error: Exception = TypingError(f"{plain(given)} is no {role}: {getattr(self.layout, role)}")
        return error

    def _call(self, function: Any, given: tuple[Type, ...], keywords: dict[str, Type]) -> Call:
        if is_built_in(function):
            function = PRIMITIVES[function]
        if isinstance(function, Primitive):
            return function.typed(self, *given, **keywords)
        if isinstance(function, MethodType):
            owner = constant(function.__self__)
            call = self._call(function.__func__, (owner.result, *given), keywords)
            return Call(call.result, lambda out, *values: call.emit(out, owner.emit(out), *values))
        if isinstance(function, type) and hasattr(function, "_fields"):
            arguments = _arguments(function, given, keywords)
            return _applied(named_tuple(function, [each.result for each in arguments]), arguments)
        if isinstance(function, FunctionType) and not is_foreign(function):
            return self._call_function(function, given, keywords)
        return native(function, *given)

    def _call_function(self, function: FunctionType, given: Any, keywords: Any) -> Call:
        arguments = _arguments(function, given, keywords)
        # Kernels' annotations are exact, so a recursive function has one signature.
        hints, names = function.__annotations__, inspect.signature(function).parameters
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
        unit = self._unit(function, wanted, result)
        returned = unit.result

        def emit(out: Out, *values: Value) -> Value:
            converted = [c.emit(out, value) for c, value in zip(conversions, values, strict=True)]
            value = _emit_call(out, unit, returned, wanted, converted)
            return out.cast(value, returned, plain(returned))

        call = _applied(Call(plain(returned), emit), arguments)
        if not unit.is_finished and given and isinstance(given[0], RecordType):
            return self._releasing(call, given[0])
        return call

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
        return Call(wanted, lambda out, value: out.cast(value, given, wanted))

    def _unit(self, function: FunctionType, given: list[Type], result: Type | None) -> Unit:
        key = function, tuple(given)
        if key not in self._units:
            self._units[key] = self.new_unit()
            try:
                self._compile(self._units[key], function, given, result)
            except BaseException:
                del self._units[key]
                raise
        unit = self._units[key]
        unit.is_recursive |= not unit.is_finished
        return unit

    def _compile(
        self, unit: Unit, function: FunctionType, given: list[Type], result: Type | None
    ) -> None:
        unit.result = result  # For its calls to itself.
        unit.result = compile_unit(self, unit, function, given, result)
        is_rare = function.__dict__.get("rarely", False)
        unit.is_finished = True
        unit.is_inlined = not (unit.is_recursive or is_rare) and unit.size <= LARGEST_INLINED
        for defined in unit.get_defined_functions():
            if defined.linkage.name == "external" and (unit.is_inlined or is_rare):
                defined.add_function_attribute("noinline" if is_rare else "alwaysinline")


def _arguments(function: Any, given: tuple[Type, ...], keywords: dict[str, Type]) -> list[Call]:
    """For each parameter, how to pick its value from those of the call."""
    signature, kinds = inspect.signature(function), [*given, *keywords.values()]
    picks = [Call(kind, partial(_pick, place)) for place, kind in enumerate(kinds)]
    by_name = dict(zip(keywords, picks[len(given) :], strict=True))
    bound = signature.bind(*picks[: len(given)], **by_name).arguments
    return [
        bound.get(name) or constant(each.default) for name, each in signature.parameters.items()
    ]


def _pick(place: int, out: Out, *values: Value) -> Value:
    return values[place]


def _applied(call: Call, arguments: list[Call]) -> Call:
    def emit(out: Out, *values: Value) -> Value:
        return call.emit(out, *[argument.emit(out, *values) for argument in arguments])

    return Call(call.result, emit)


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
