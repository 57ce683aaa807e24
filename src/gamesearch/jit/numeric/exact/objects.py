"""Reading attributes, and calling whatever is callable."""

import inspect
from collections.abc import Sequence
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from numba.core.registry import CPUDispatcher

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import is_tuple_class
from gamesearch.jit.numeric.exact import builtins, njit, numbers
from gamesearch.jit.numeric.exact.code import (
    Code,
    Fails,
    Value,
    for_each_type,
    known,
    make_tuple,
    unsupported,
)
from gamesearch.jit.numeric.exact.forms import Known, Method, Tuple, is_plain

_REPLACE = object()
"""Stands for any NamedTuple's `_replace`."""


@for_each_type
def attribute(code: Code, holder: Value, name: str) -> Value:
    form = holder.form
    if numbers.type_of(holder) in (int, bool) and name in ("bit_count", "bit_length"):
        return Value(Method(getattr(int, name), form), holder.parts)
    if isinstance(form, Known):
        constant = form.value
        if type(constant) is tuple and constant and constant[0] is super:
            constant = super(*constant[1:])
        if not is_tuple_class(type(constant)):
            return _of_constant(constant, name)
        holder = code.at_run_time(holder)
    if isinstance(holder.form, Tuple):
        return _of_tuple(code, holder, holder.form.kind, name)
    raise unsupported(f"`.{name}`", holder)


def _of_constant(holder: object, name: str) -> Value:
    try:
        return known(getattr(holder, name))
    except Exception:
        raise Fails from None


def _of_tuple(code: Code, holder: Value, kind: Any, name: str) -> Value:
    owner = next((each for each in kind.__mro__ if name in vars(each)), None)
    if owner is None:
        raise Fails
    found, fields = vars(owner)[name], vars(owner).get("_fields", ())
    if name in fields and type(found).__name__ == "_tuplegetter":
        return holder.items[int(fields.index(name))]
    if type(found) is FunctionType or found is tuple.count:
        is_replace = name == "_replace" and is_foreign(found)
        return Value(Method(_REPLACE if is_replace else found, holder.form), holder.parts)
    if type(found) is property:
        return call(code, known(found.fget), [holder], {})
    if type(found) in (staticmethod, classmethod, list) or is_plain(found):
        return _of_constant(kind, name)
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
    if builtins.is_built_in(function):
        if named:
            raise Unsuitable(f"it gives {function.__name__}() a keyword argument")
        return builtins.call(code, function, list(given))
    if kind is FunctionType and not is_foreign(function):
        return code.functions.call(code, function, given, named)
    if kind is MethodType:
        return call(code, known(function.__func__), [known(function.__self__), *given], named)
    if kind is partial:
        preset = {name: known(value) for name, value in function.keywords.items()}
        return call(
            code, known(function.func), [*map(known, function.args), *given], preset | named
        )
    if kind is CPUDispatcher:
        return njit.call(code, function, *bound(function.py_func, given, named))
    if function is _REPLACE:
        return _with_fields_replaced(code, given, named)
    if kind is type and function is not tuple and is_tuple_class(function):
        fields = bound(function.__new__, [callee, *given], named)[1:]
        return make_tuple([numbers.checked(code, field) for field in fields], function)
    method = inspect.getattr_static(kind, "__call__", None)
    if type(method) is FunctionType and not is_foreign(method):
        return code.functions.call(code, method, [callee, *given], named)
    if function is None:
        raise Fails
    raise Unsuitable(f"it calls {getattr(function, '__name__', kind.__name__)}()")


def _with_fields_replaced(code: Code, given: Sequence[Value], named: dict[str, Value]) -> Value:
    old: Any = given[0]
    fields = dict(zip(old.form.kind._fields, old.items, strict=True))
    if len(given) > 1 or not named.keys() <= fields.keys():
        raise Fails
    changed = [numbers.checked(code, field) for field in (fields | named).values()]
    return make_tuple(changed, old.form.kind)


def undecorated(function: FunctionType) -> FunctionType:
    """A copy without the attributes by which a wrapper passes for the function inside it."""
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def bound(function: FunctionType, given: Sequence[Value], named: dict[str, Value]) -> list[Value]:
    """A value for each of a function's parameters."""
    signature = inspect.signature(undecorated(function))
    try:
        arguments = signature.bind(*given, **named).arguments
    except TypeError:
        raise Fails from None
    values = []
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            raise Unsuitable(f"it calls a function that takes **{name}")
        if parameter.kind is parameter.VAR_POSITIONAL:
            values.append(make_tuple(arguments.get(name, ())))
        else:
            values.append(arguments.get(name) or known(parameter.default))
    return values
