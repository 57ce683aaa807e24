"""The types that this compiler adds to numba's. Each says for itself what can be done with it."""

import operator
from types import MethodType
from typing import TYPE_CHECKING, Any

from numba.core import types
from numba.core.typing import signature, templates
from numba.extending import lower_builtin, models, register_model

from gamesearch.jit.numeric.calls import Call, Out, Type, Value

if TYPE_CHECKING:
    from gamesearch.jit.numeric.session import Session

sessions: "list[Session]" = []
"""The session at work, if any. numba's hooks have no other way to reach it."""


class Own(types.Type):
    def member(self, name: str) -> Call | None:
        """Reading the attribute `name`."""
        return None

    def assignment(self, name: str, given: Type) -> Call | None:
        """Setting the attribute `name`."""
        return None

    def operation(self, function: Any, *given: Type) -> Call | None:
        """`function(self, *given)`, for the functions in `OPERATIONS`."""
        return None


class Callee(Own, types.Callable):
    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        call = sessions[-1].call(self, tuple(args), dict(kws))
        return signature(call.result, *args, *dict(kws).values())

    def get_call_signatures(self) -> Any:
        return (), False

    def get_impl_key(self, sig: Any) -> Any:
        return self


class Constant(Callee):
    """A Python object that is known at compile time, and so takes no room: a game, a function."""

    def __init__(self, value: Any) -> None:
        self.value = value
        named = value if hasattr(value, "__qualname__") else type(value)
        super().__init__(str(named.__qualname__))

    @property
    def key(self) -> Any:
        if isinstance(self.value, MethodType):
            return id(self.value.__func__), id(self.value.__self__)
        return id(self.value)

    def member(self, name: str) -> Call | None:
        if name.startswith("__") or not hasattr(self.value, name):
            return None
        return sessions[-1].constant(getattr(self.value, name))


class Bound(Callee):
    """A function with its first arguments filled in at run time: a method."""

    def __init__(self, function: Any, leading: Type) -> None:
        self.function = function
        self.leading = leading
        super().__init__(f"method of {leading}")

    @property
    def key(self) -> Any:
        return self.function, self.leading


def binding(function: Any, *leading: Type) -> Call:
    kind = Bound(function, types.BaseTuple.from_types(list(leading)))

    def emit(out: Out, *values: Value) -> Value:
        bound = out.context.make_helper(out.builder, kind)
        bound.leading = out.tuple(kind.leading, list(values))
        return bound._getvalue()

    return Call(kind, emit)


register_model(Constant)(models.OpaqueModel)


@register_model(Bound)
class _BoundModel(models.StructModel):
    def __init__(self, manager: Any, kind: Bound) -> None:
        super().__init__(manager, kind, [("leading", kind.leading)])


class _Members(templates.AttributeTemplate):
    def generic_resolve(self, kind: Type, name: str) -> Type | None:
        call = sessions[-1].member(kind, name) if sessions else None
        return call and call.result


for _kind in (Own, types.BaseTuple):
    templates.infer_getattr(type("Members", (_Members,), {"key": _kind}))

OPERATIONS = {operator.getitem: 2, operator.setitem: 3}


def _register(function: Any, arity: int) -> None:
    @templates.infer_global(function)
    class Operation(templates.AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            if len(args) != arity or not isinstance(args[0], Own):
                return None
            call = args[0].operation(function, *args[1:])
            return call and signature(call.result, *args)

    @lower_builtin(function, Own, *[types.Any] * (arity - 1))
    def lower(context: Any, builder: Any, sig: Any, values: Any) -> Value:
        return sig.args[0].operation(function, *sig.args[1:]).emit(Out(context, builder), *values)


for _function, _arity in OPERATIONS.items():
    _register(_function, _arity)
