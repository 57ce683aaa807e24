"""The one idea that the compiler is built on: a typed operation that can emit its own code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target

Type = Any
"""A numba type."""
Value = Any
"""An LLVM value."""

WORD = ir.IntType(64)
DOUBLE = ir.DoubleType()
BYTES = ir.IntType(8).as_pointer()


class Out(NamedTuple):
    """Where code is being emitted."""

    context: Any
    builder: Any

    def cast(self, value: Value, given: Type, wanted: Type) -> Value:
        return self.context.cast(self.builder, value, given, wanted)

    def nothing(self) -> Value:
        return self.context.get_dummy_value()

    def tuple(self, kind: Type, items: list[Value]) -> Value:
        return self.context.make_tuple(self.builder, kind, items)

    def items(self, kind: Type, value: Value) -> list[Value]:
        return [self.builder.extract_value(value, index) for index in range(len(kind))]

    def at(self, pointer: Value, index: Value | int) -> Value:
        index = WORD(index) if isinstance(index, int) else index
        return self.builder.gep(pointer, [index], inbounds=True)

    def scratch(self, words: int) -> Value:
        return cgutils.alloca_once(self.builder, WORD, size=max(words, 1))

    def c_call(self, name: str, result: Any, *arguments: Value, fixed: int | None = None) -> Value:
        """Call a C function or an LLVM intrinsic. A variadic one has `fixed` named arguments."""
        kinds = [argument.type for argument in arguments[:fixed]]
        kind = ir.FunctionType(result, kinds, var_arg=fixed is not None)
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments)


class Call(NamedTuple):
    """An operation on arguments of known types."""

    result: Type
    emit: Callable[..., Value]
    """`emit(out, *arguments)`."""


@dataclass(frozen=True)
class Primitive:
    """A function that the compiler knows by heart: `typed(session, *argument types)`."""

    typed: Callable[..., Call]


def tuple_type(items: Any, kind: type = tuple) -> Type:
    return types.BaseTuple.from_types(list(items), None if kind is tuple else kind)


def plain(kind: Type) -> Type:
    """The type without literals in it, so that a function is compiled once for all ints."""
    if isinstance(kind, types.BaseTuple) and len(kind):
        return tuple_type(map(plain, kind), getattr(kind, "instance_class", tuple))
    if isinstance(kind, types.Optional):
        return types.Optional(plain(kind.type))
    return types.unliteral(kind)


def is_number(kind: Type) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def taking(call: Call, given: Any, wanted: Any) -> Call:
    """`call`, which takes the types `wanted`, for arguments of the types `given`."""

    def emit(out: Out, *values: Value) -> Value:
        return call.emit(out, *map(out.cast, values, given, wanted))

    return Call(call.result, emit)


def native(function: Any, *given: Type) -> Call:
    """A function as numba itself compiles it."""
    typing = cpu_target.typing_context
    kind = typing.resolve_value_type(function)
    signature = typing.resolve_function_type(kind, given, {})

    def emit(out: Out, *values: Value) -> Value:
        return out.context.get_function(kind, signature)(out.builder, values)

    return taking(Call(signature.return_type, emit), given, signature.args)
