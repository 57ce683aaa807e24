"""How a Python value that is known at compile time appears in a kernel."""

from typing import Any

from numba.core import types
from numba.extending import typeof_impl

from gamesearch.bits import wrap
from gamesearch.jit.numeric.calls import Call, Out, Value, tuple_type
from gamesearch.jit.numeric.kinds import Constant

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class Held:
    """Stands in numba's IR for a constant that it could not type itself."""

    def __init__(self, call: Call) -> None:
        self.call = call


typeof_impl.register(Held)(lambda held, context: held.call.result)


def constant(value: Any) -> Call:
    """A call with no arguments that gives `value`."""
    if isinstance(value, tuple):
        items = [constant(item) for item in value]
        kind = tuple_type([item.result for item in items], type(value))
        return Call(kind, lambda out, *_: out.tuple(kind, [item.emit(out) for item in items]))
    scalar = _SCALARS.get(type(value))
    if scalar is None:
        return Call(Constant(value), lambda out, *_: out.nothing())

    def emit(out: Out, *_: Value) -> Value:
        fitted = wrap(value) if scalar == types.int64 else value
        return out.context.get_constant_generic(out.builder, scalar, fitted)

    return Call(scalar, emit)
