"""ReadLog attributes, and calling whatever is callable."""

import inspect
from collections.abc import Sequence
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from numba.core.registry import CPUDispatcher

from gamesearch.introspection.origin import is_foreign
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import builtins, njit, numbers
from gamesearch.jit.numeric.exact.code import (
    Code,
    Fails,
    Primitive,
    Value,
    for_each_type,
    known,
    make_tuple,
    unsupported,
)
from gamesearch.jit.numeric.exact.forms import Known, Method, Native, Tuple, is_plain
from gamesearch.jit.numeric.reads import TupleField
from gamesearch.jit.shapes import is_tuple_class

_REPLACE = object()
"""Stands for any NamedTuple's `_replace`."""


@for_each_type
def attribute(code: Code, holder: Value, name: str) -> Value:
    form = holder.form
    if numbers.type_of(holder) in (int, bool) and name in ("bit_count", "bit_length"):
        return Value(Method(getattr(int, name), form), holder.parts)
    if isinstance(form, Native):
        return form.attribute(code, holder, name)
    if isinstance(form, Known):
        constant = form.value
        if type(constant) is tuple and constant and constant[0] is super:
            return code.read("super", constant[2], (constant[1], name))
        if not is_tuple_class(type(constant)):
            return code.read("attribute", constant, name)
        holder = code.at_run_time(holder)
    if isinstance(holder.form, Tuple):
        return _of_tuple(code, holder, holder.form.kind, name)
    raise unsupported(f"`.{name}`", holder)


def _of_tuple(code: Code, holder: Value, kind: Any, name: str) -> Value:
    if kind is tuple and name != "count":
        raise unsupported(f"`.{name}`", holder)
    member = known(tuple.count) if kind is tuple else code.read("member", kind, name)
    if not isinstance(member.form, Known):
        return member
    found = member.form.value
    if type(found) is TupleField:
        return holder.items[found.place]
    if type(found) is FunctionType or found is tuple.count:
        is_replace = name == "_replace" and is_foreign(found)
        return Value(Method(_REPLACE if is_replace else found, holder.form), holder.parts)
    if type(found) is property:
        return call(code, code.read("attribute", found, "fget"), [holder], {})
    if type(found) in (staticmethod, classmethod):
        return code.read("attribute", kind, name)
    if type(found) is list or is_plain(found):
        return member
    raise unsupported(f"`.{name}`", holder)


@for_each_type
def call(code: Code, callee: Value, given: Sequence[Value], named: dict[str, Value]) -> Value:
    if isinstance(callee.form, Method):
        owner = Value(callee.form.owner, callee.parts)
        return call(code, known(callee.form.function), [owner, *given], named)
    if not isinstance(callee.form, Known):
        raise unsupported("a call", callee)
    function = callee.form.value
    kind = type(function)
    if kind is Primitive:
        value: Value = function.emit(code, *given)
        return value
    if builtins.is_built_in(function):
        if named:
            raise Unsuitable(f"it gives {function.__name__}() a keyword argument")
        return builtins.call(code, function, list(given))
    if kind is FunctionType and not is_foreign(function):
        return code.functions.call(code, function, given, named)
    if kind is MethodType:
        return call(code, known(function.__func__), [known(function.__self__), *given], named)
    if kind is partial:
        return _call_partial(code, function, given, named)
    if kind is CPUDispatcher:
        code.read("identity", function)
        source = _constant(code.read("attribute", function, "py_func"))
        return njit.call(code, function, *bound(code, source, given, named))
    if function is _REPLACE:
        return _with_fields_replaced(code, given, named)
    if kind is type and function is not tuple and is_tuple_class(function):
        maker = _constant(code.read("attribute", function, "__new__"))
        fields = bound(code, maker, [callee, *given], named)[1:]
        return make_tuple([numbers.checked(code, field) for field in fields], function)
    if not is_foreign(kind) and not is_plain(function):
        method = _constant(code.read("special", function, "__call__"))
        if type(method) is FunctionType and not is_foreign(method):
            return code.functions.call(code, method, [callee, *given], named)
    if function is None:
        raise Fails
    raise Unsuitable(f"it calls {getattr(function, '__name__', kind.__name__)}()")


def _constant(value: Value) -> Any:
    return value.form.value if isinstance(value.form, Known) else None


def _call_partial(
    code: Code, function: object, given: Sequence[Value], named: dict[str, Value]
) -> Value:
    presets = _constant(code.read("presets", function))
    if presets is None:
        raise Unsuitable("it calls a partial() that has a Placeholder")
    count, *names = presets.split()
    leading = [code.read("preset", function, place) for place in range(int(count))]
    preset = {name: code.read("preset", function, name) for name in names}
    return call(code, code.read("attribute", function, "func"), [*leading, *given], preset | named)


def _with_fields_replaced(code: Code, given: Sequence[Value], named: dict[str, Value]) -> Value:
    old: Any = given[0]
    fields = dict(zip(old.form.kind._fields, old.items, strict=True))
    if len(given) > 1 or not named.keys() <= fields.keys():
        raise Fails
    changed = [numbers.checked(code, field) for field in (fields | named).values()]
    return make_tuple(changed, old.form.kind)


def undecorated(function: FunctionType) -> FunctionType:
    """A copy without the attributes by which a wrapper passes for the function inside it."""
    return FunctionType(function.__code__, function.__globals__, None, None, function.__closure__)


@lru_cache(maxsize=1024)
def _signature(code: CodeType) -> inspect.Signature:
    cells = tuple(CellType() for _ in code.co_freevars)
    return inspect.signature(FunctionType(code, {}, None, None, cells))


def bound(
    code: Code, function: FunctionType, given: Sequence[Value], named: dict[str, Value]
) -> list[Value]:
    """A value for each of a function's parameters."""
    signature = _signature(function.__code__)
    try:
        arguments = signature.bind_partial(*given, **named).arguments
    except TypeError:
        raise Fails from None
    values = []
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            raise Unsuitable(f"it calls a function that takes **{name}")
        if parameter.kind is parameter.VAR_POSITIONAL:
            values.append(make_tuple(arguments.get(name, ())))
        else:
            values.append(arguments.get(name) or code.read("default", function, name))
    return values
