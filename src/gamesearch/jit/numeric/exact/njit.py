"""Calls to users' `numba.njit` helpers. The code that Python would call is linked in as it is."""

import inspect
from typing import Any

import numpy as np
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError
from numba.core.imputils import fix_returning_optional
from numba.np.numpy_support import from_dtype

from gamesearch.jit.handover import Unsuitable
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
from gamesearch.jit.numeric.runtime import target
from gamesearch.jit.shapes import is_tuple_class

Type = Any
"""A numba type."""

_TYPES: dict[Form, Type] = {INT: types.int64, FLOAT: types.float64, BOOL: types.boolean}


@for_each_type
@global_compiler_lock
def call(code: Code, helper: Any, *arguments: Value) -> Value:
    context, builder = target(), code.builder
    pairs = [_to_numba(code, argument) for argument in arguments]
    compiled = _overload(helper, tuple(kind for kind, _ in pairs))
    code.read("overload", helper, compiled.signature.args)
    signature = compiled.signature
    values = [
        context.cast(builder, value, kind, wanted)
        for (kind, value), wanted in zip(pairs, signature.args, strict=True)
    ]
    module = compiled.library._get_module_for_linking()
    # numba fills these in only in its own engine.
    if any(each.name.startswith(".numba.unresolved") for each in module.global_variables):
        raise Unsuitable("it calls @njit functions that call each other in a circle")
    code.functions.helpers[id(module)] = module
    function = context.declare_function(builder.module, compiled.fndesc)
    status, result = context.call_conv.call_function(
        builder, function, signature.return_type, signature.args, values
    )
    code.fail_if(status.is_error)
    result = fix_returning_optional(context, builder, signature, status, result)
    return _from_numba(code, signature.return_type, result)


def _overload(helper: Any, given: tuple[Type, ...]) -> Any:
    """The helper as numba compiles it for these types, if a call from Python would run the same."""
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


def _array(code: Code, array: object) -> tuple[Type, Scalar]:
    """A view of a constant array. It is read-only, so a helper that writes to it is refused."""
    context, builder = target(), code.builder
    items = code.read("dtype", array).form
    if not isinstance(items, Known) or items.value is None:
        raise Unsuitable("it passes an @njit function an array that is not a block of numbers")
    item, (address, *shape) = np.dtype(items.value), code.read("extent", array).parts
    kind = types.Array(from_dtype(item), len(shape), "C", readonly=True)
    strides = [WORD(item.itemsize)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    view = context.make_array(kind)(context, builder)
    data = builder.inttoptr(address, view.data.type)
    size = WORD(item.itemsize)
    strides = strides[: len(shape)]
    context.populate_array(
        view, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return kind, view._getvalue()


def _to_numba(code: Code, value: Value) -> tuple[Type, Scalar]:
    context, builder = target(), code.builder
    if isinstance(value.form, Known) and type(value.form.value) is np.ndarray:
        return _array(code, value.form.value)
    value = numbers.checked(code, code.at_run_time(value))
    if isinstance(value.form, Tuple):
        pairs = [_to_numba(code, item) for item in value.items]
        named = None if value.form.kind is tuple else value.form.kind
        kind = types.BaseTuple.from_types([kind for kind, _ in pairs], named)
        return kind, context.make_tuple(builder, kind, [item for _, item in pairs])
    if value.form == NONE:
        return types.none, context.get_dummy_value()
    if value.form not in _TYPES:
        raise Unsuitable(f"it passes {name_of(value.form)} to an @njit function")
    return _TYPES[value.form], value.scalar


def _from_numba(code: Code, kind: Type, scalar: Scalar) -> Value:
    """What Python would be given: a plain int for any width, and a plain float."""
    context, builder = target(), code.builder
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
