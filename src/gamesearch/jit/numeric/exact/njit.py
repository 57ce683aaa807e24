"""Calls to users' `numba.njit` helpers. The code that Python would call is linked in as it is."""

import inspect
from typing import Any

import numpy as np
from numba.core import types
from numba.core.errors import NumbaError
from numba.core.imputils import fix_returning_optional

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import is_tuple_class
from gamesearch.jit.numeric.calls import Type, tuple_type
from gamesearch.jit.numeric.exact import numbers
from gamesearch.jit.numeric.exact.code import (
    Code,
    Scalar,
    Value,
    for_each_type,
    integer,
    known,
    make_tuple,
)
from gamesearch.jit.numeric.exact.forms import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    WIDE,
    WORD,
    Form,
    Known,
    Tuple,
    name_of,
)

_TYPES: dict[Form, Type] = {INT: types.int64, FLOAT: types.float64, BOOL: types.boolean}


@for_each_type
def call(code: Code, helper: Any, *arguments: Value) -> Value:
    context, builder = code.functions.target, code.builder
    pairs = [_to_numba(code, argument) for argument in arguments]
    compiled = _overload(helper, tuple(kind for kind, _ in pairs))
    signature = compiled.signature
    values = [
        context.cast(builder, value, kind, wanted)
        for (kind, value), wanted in zip(pairs, signature.args, strict=True)
    ]
    code.libraries.append(compiled.library)
    function = context.declare_function(builder.module, compiled.fndesc)
    status, result = context.call_conv.call_function(
        builder, function, signature.return_type, signature.args, values
    )
    code.fail_if(status.is_error)
    result = fix_returning_optional(context, builder, signature, status, result)
    return _from_numba(code, signature.return_type, result)


def _overload(helper: Any, given: tuple[Type, ...]) -> Any:
    unsuitable = Unsuitable(f"it calls {helper.__name__}() in a way that only Python can")
    # Inlined, `fastmath` code could round differently, and `parallel` code needs numba's threads.
    if any(map(helper.targetoptions.get, ("fastmath", "parallel", "forceobj"))):
        raise unsuitable
    if helper.py_func.__code__.co_flags & inspect.CO_VARARGS:
        raise unsuitable
    try:
        signature = helper.typingctx.resolve_function_type(types.Dispatcher(helper), given, {})
    except (NumbaError, TypeError):
        raise unsuitable from None
    compiled = signature and helper.overloads.get(signature.args)
    if not compiled or compiled.objectmode:
        raise unsuitable
    # Python's call converts an argument to a declared type by other rules than compiled code's.
    for kind, wanted in zip(given, signature.args, strict=True):
        if kind != wanted and not (kind == types.int64 and wanted == types.float64):
            raise unsuitable
    return compiled


def _to_numba(code: Code, value: Value) -> tuple[Type, Scalar]:
    context, builder = code.functions.target, code.builder
    array: Any = value.form.value if isinstance(value.form, Known) else None
    if type(array) is np.ndarray and array.flags.c_contiguous and array.dtype.kind in "biuf":
        # A helper that writes to it is then refused. A copy lets the code be cached.
        kind = context.typing_context.resolve_value_type(array).copy(readonly=True)
        copying = context.subtarget(allow_dynamic_globals=False)
        return kind, copying.make_constant_array(builder, kind, array)
    value = numbers.checked(code, code.at_run_time(value))
    if isinstance(value.form, Tuple):
        pairs = [_to_numba(code, item) for item in value.items]
        kind = tuple_type((kind for kind, _ in pairs), value.form.kind)
        return kind, context.make_tuple(builder, kind, [item for _, item in pairs])
    if value.form == NONE:
        return types.none, context.get_dummy_value()
    if value.form not in _TYPES:
        raise Unsuitable(f"it passes {name_of(value.form)} to an @njit function")
    return _TYPES[value.form], value.scalar


def _from_numba(code: Code, kind: Type, scalar: Scalar) -> Value:
    """What Python would be given: a plain int for any width, and a plain float."""
    context, builder = code.functions.target, code.builder
    kind = types.unliteral(kind)
    if kind == types.none:
        return known(None)
    if kind == types.uint64:
        return Value(WIDE, (scalar, builder.icmp_signed("<", scalar, WORD(0))))
    if isinstance(kind, types.Integer):
        return integer(context.cast(builder, scalar, kind, types.int64))
    if isinstance(kind, types.Float):
        return numbers.real(context.cast(builder, scalar, kind, types.float64))
    if kind == types.boolean:
        return Value(BOOL, (scalar,))
    if isinstance(kind, types.Optional):
        optional = context.make_helper(builder, kind, scalar)
        is_valid, data = optional.valid, optional.data
        return code.switch(
            is_valid, [lambda: known(None), lambda: _from_numba(code, kind.type, data)]
        )
    python_class = getattr(kind, "instance_class", tuple)
    if isinstance(kind, types.BaseTuple) and is_tuple_class(python_class):
        items = [builder.extract_value(scalar, place) for place in range(len(kind))]
        return make_tuple(
            [_from_numba(code, *pair) for pair in zip(kind, items, strict=True)], python_class
        )
    raise Unsuitable("an @njit function returns something other than numbers and tuples")
