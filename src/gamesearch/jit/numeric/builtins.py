"""Which form of a built-in function, or of a tuple's method, suits the types that it is given."""

import copy
import functools
import inspect
import itertools
import operator
import typing
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types

from gamesearch.jit.layout import tuples_in
from gamesearch.jit.numeric import substitutes, sums, words
from gamesearch.jit.numeric.calls import (
    Call,
    Out,
    Primitive,
    Refusal,
    Type,
    Value,
    is_number,
    native,
    plain,
    tuple_type,
)
from gamesearch.jit.numeric.kinds import Constant, binding
from gamesearch.jit.numeric.operators import operation
from gamesearch.jit.numeric.primitives import PRIMITIVES, primitive
from gamesearch.jit.numeric.sequences import CHANGES_A_CONSTANT, Sequence

SUBSTITUTES: dict[Any, Any] = {
    any: substitutes.any_of,
    all: substitutes.all_of,
    list: substitutes.list_of,
    sorted: substitutes.in_order,
    bin: substitutes.binary,
    int.bit_count: substitutes.bit_count,
    int.bit_length: substitutes.bit_length,
    filter: substitutes.filtered,
    map: substitutes.mapped,
    functools.reduce: substitutes.reduced,
    itertools.product: substitutes.pairs,
    itertools.chain: substitutes.chained,
    typing.cast: substitutes.cast,
    np.all: substitutes.all_along,
    np.any: substitutes.any_along,
    np.trace: substitutes.trace,
    copy.copy: substitutes.copy_of,
    copy.deepcopy: substitutes.copy_of,
}
_INT_METHODS = {"bit_count": substitutes.bit_count, "bit_length": substitutes.bit_length}
_TUPLE_METHODS = {"count": substitutes.count}
_SEQUENCE_METHODS = {**_TUPLE_METHODS, "index": substitutes.index, "copy": substitutes.list_of}


def is_built_in(function: Any) -> bool:
    return any(function is known for known in (*SUBSTITUTES, *PRIMITIVES))


def built_in_member(session: Any, kind: Type, name: str) -> Call | None:
    """The attributes that numba's own types, and sequences, gain."""
    methods: dict[str, Any] = {}
    if isinstance(kind, types.BaseNamedTuple) and not name.startswith("__"):
        if name == "_replace":
            return binding(_REPLACE, kind)
        found = inspect.getattr_static(kind.instance_class, name, None)
        if name in kind.fields:
            return None
        if name not in vars(tuple) or found is not vars(tuple)[name]:
            member: Call | None = session.class_member(kind, found)
            return member
    if isinstance(kind, types.Integer):
        if name == "value":  # An IntEnum's member is compiled as its int.
            return Call(kind, lambda out, number: number)
        methods = _INT_METHODS
    elif isinstance(kind, types.BaseTuple):
        methods = _TUPLE_METHODS
    elif isinstance(kind, Sequence):
        if name in ("append", "extend", "insert", "pop", "remove", "add", "sort", "clear"):
            raise Refusal(*CHANGES_A_CONSTANT)
        methods = _SEQUENCE_METHODS
    return binding(methods[name], kind) if name in methods else None


def named_tuple(session: Any, kind: Any, given: list[Type]) -> Call:
    """Making a NamedTuple. A state's or a move's class always gets the same field types."""
    loose = tuple_type(given, kind)
    shapes = [shape for shape in tuples_in(*session.layout) if shape.kind is kind]
    conform = next(filter(None, (words.conforming(loose, shape) for shape in shapes)), None)
    result = conform.result if conform else plain(loose)

    def emit(out: Out, *values: Value) -> Value:
        if conform:
            return conform.emit(out, out.tuple(loose, list(values)))
        return out.retain(result, out.tuple(result, list(map(out.cast, values, given, result))))

    return Call(result, emit)


def _replace_fields(session: Any, kind: Type, /, **changes: Type) -> Call:
    if unknown := set(changes) - set(kind.fields):
        raise Refusal(f"{kind.instance_class.__name__} has no field {unknown.pop()}")
    fields = dict(zip(kind.fields, kind, strict=True)) | changes
    make = named_tuple(session, kind.instance_class, list(fields.values()))

    def emit(out: Out, old: Value, *new: Value) -> Value:
        values = dict(zip(kind.fields, out.items(kind, old), strict=True))
        return make.emit(out, *(values | dict(zip(changes, new, strict=True))).values())

    return Call(make.result, emit)


_REPLACE = Primitive(_replace_fields)


@primitive(tuple)
def _tuple(session: Any, items: Type) -> Call:
    if isinstance(items, types.BaseTuple | Sequence):
        return Call(items, lambda out, value: out.retain(items, value))
    call: Call = session.substitute("list_of", items)
    return call


def adding(is_numpy: Callable[[], bool]) -> Primitive:
    """One step of a sum: `(total, error, item)` to the next total and error."""

    def typed(session: Any, total: Type, error: Type, item: Type) -> Call:
        step = sums.step_for(isinstance(item, types.Float), is_numpy())
        call: Call = session.call_to(step, total, error, item)
        return call

    return Primitive(typed)


_ADDING = {False: adding(lambda: False), True: adding(lambda: True)}


@primitive(sum)
def _sum(session: Any, items: Type, /, *start: Type, **keywords: Type) -> Call:
    summing = functools.partial(sums.sum_by, _ADDING[isinstance(items, types.Array)])
    call: Call = session.call_to(summing, items, *start, **keywords)
    return call


@primitive(substitutes.precedes)
def _precedes(session: Any, first: Type, second: Type) -> Call:
    if not isinstance(first, types.Bytes):
        return native(operator.lt, first, second)
    call: Call = session.substitute("bytes_precede", first, second)
    return call


@primitive(np.dot)
def _dot(session: Any, first: Type, second: Type) -> Call:
    return operation(session, operator.matmul, first, second) or native(np.dot, first, second)


@primitive(next)
def _next(session: Any, items: Type, *default: Type) -> Call:
    call: Call = session.substitute("first_or" if default else "first_of", items, *default)
    return call


@primitive(np.array)
def _array(session: Any, items: Type, /, *given: Type, **keywords: Type) -> Call:
    name = "array_from_table" if isinstance(items, Sequence) else "array_from"
    name = "array_copy" if isinstance(items, types.Array) else name
    call: Call = session.substitute(name, items, *given, **keywords)
    return call


@primitive(reversed)
def _reversed(session: Any, items: Type) -> Call:
    is_range = isinstance(items, types.RangeType)
    call: Call = session.substitute("range_backwards" if is_range else "backwards", items)
    return call


@primitive(operator.contains)
def _contains(session: Any, items: Type, item: Type) -> Call:
    call: Call | None = None
    if isinstance(items, Constant):
        call = items.operation(operator.contains, item)
    elif isinstance(plain(items), Sequence | types.UniTuple | types.List | types.Generator):
        call = session.substitute("contains", items, item)
    return call or native(operator.contains, items, item)


def _chooser(comparison: str, substitute: str) -> Any:
    def typed(session: Any, /, *given: Type, **keywords: Type) -> Call:
        numbers = [kind.type if isinstance(kind, types.Optional) else kind for kind in given]
        if len(given) == 1:
            call: Call = session.substitute(substitute, *given, **keywords)
            return call
        if keywords or not all(map(is_number, numbers)):
            kind = tuple_type(given)
            among: Call = session.substitute(substitute, kind, **keywords)

            def emit_among(out: Out, *values: Value) -> Value:
                items, rest = list(values[: len(given)]), values[len(given) :]
                return among.emit(out, out.tuple(kind, items), *rest)

            return Call(among.result, emit_among)

        is_float = any(isinstance(kind, types.Float) for kind in numbers)
        is_unsigned = types.uint64 in numbers and not is_float
        result = types.float64 if is_float else types.uint64 if is_unsigned else types.int64

        def emit(out: Out, *values: Value) -> Value:
            builder = out.builder
            whole = builder.icmp_unsigned if is_unsigned else builder.icmp_signed
            compare = builder.fcmp_ordered if is_float else whole
            return functools.reduce(
                lambda best, value: builder.select(compare(comparison, value, best), value, best),
                [out.cast(value, kind, result) for value, kind in zip(values, given, strict=True)],
            )

        return Call(result, emit)

    return typed


primitive(min)(_chooser("<", "least"))
primitive(max)(_chooser(">", "greatest"))
