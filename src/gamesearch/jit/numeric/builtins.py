"""NamedTuples, `min` and `max` in kernels."""

import functools
import inspect
from typing import Any

from numba.core import types

from gamesearch.jit.numeric.calls import Call, Out, Type, Value, plain, tuple_type
from gamesearch.jit.numeric.primitives import PRIMITIVES, primitive


def is_built_in(function: Any) -> bool:
    return any(function is known for known in PRIMITIVES)


def built_in_member(session: Any, kind: Type, name: str) -> Call | None:
    """A NamedTuple's methods and properties."""
    if not isinstance(kind, types.BaseNamedTuple) or name in kind.fields or name in vars(tuple):
        return None
    found = inspect.getattr_static(kind.instance_class, name, None)
    member: Call | None = session.class_member(kind, found)
    return member


def named_tuple(kind: type, given: list[Type]) -> Call:
    result = plain(tuple_type(given, kind))
    return Call(
        result, lambda out, *values: out.tuple(result, list(map(out.cast, values, given, result)))
    )


def _extreme(comparison: str, session: Any, *given: Type) -> Call:
    kinds = [kind.type if isinstance(kind, types.Optional) else kind for kind in given]
    is_float = any(isinstance(kind, types.Float) for kind in kinds)
    result = types.float64 if is_float else types.int64

    def emit(out: Out, *values: Value) -> Value:
        builder = out.builder
        compare = builder.fcmp_ordered if is_float else builder.icmp_signed
        return functools.reduce(
            lambda best, value: builder.select(compare(comparison, value, best), value, best),
            [out.cast(value, kind, result) for value, kind in zip(values, given, strict=True)],
        )

    return Call(result, emit)


primitive(min)(functools.partial(_extreme, "<"))
primitive(max)(functools.partial(_extreme, ">"))
