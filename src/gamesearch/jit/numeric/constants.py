"""How a Python value that is known at compile time appears in compiled code."""

import array
from collections import deque
from collections.abc import Mapping
from copy import copy
from enum import Enum
from itertools import chain
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import typeof_impl

from gamesearch.bits import wrap
from gamesearch.jit.numeric.calls import WORD, Call, Out, Refusal, Type, Value, tuple_type
from gamesearch.jit.numeric.kinds import Constant
from gamesearch.jit.numeric.sequences import Sequence

COLLECTIONS = (tuple, list, set, frozenset, range, bytes, bytearray, array.array, deque)
# Up to these lengths a tuple stays a tuple, which can be compared and added. Longer, it is a table.
_LONGEST_TUPLE = 64
_LONGEST_ROW = 8


class Held:
    """Stands in numba's IR for a constant that it could not type itself."""

    def __init__(self, call: Call) -> None:
        self.call = call


typeof_impl.register(Held)(lambda held, context: held.call.result)


def whole(number: int) -> int:
    """An int as compiled code has it. A mask with bit 63 set is the same 64 bits with a sign."""
    if not -(1 << 63) <= number < 1 << 64:
        raise Refusal(
            f"the constant {number:#x} has more than 64 bits", "Split it over several ints"
        )
    return wrap(number)


def constant(value: Any) -> Call:
    """A call with no arguments that gives `value`."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return _array(value)
    if isinstance(value, COLLECTIONS) or _is_number(value):
        if (kind := _common_type([value], _LONGEST_TUPLE)) is not None:
            return _data(kind, value)
        if isinstance(value, tuple) and len(value) <= _LONGEST_TUPLE:
            return _mixed_tuple(value)
    if value is None or isinstance(value, str | slice | Enum | np.dtype) or is_numpy_type(value):
        kind = cpu_target.typing_context.resolve_value_type(value)
        return Call(
            kind, lambda out, *_: out.context.get_constant_generic(out.builder, kind, value)
        )
    return Call(Constant(value), lambda out, *_: out.nothing())


def is_numpy_type(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, np.generic)


def table(values: Any) -> Call | None:
    """`values` as a `Sequence`, however few they are, if they are all of one kind."""
    item = _common_type(list(values), _LONGEST_ROW)
    return None if item is None else _data(Sequence(item), values)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


def _common_type(values: list[Any], longest: int) -> Type | None:
    if all(map(_is_number, values)):
        kinds = {type(value) for value in values}
        if len(kinds) == 1 and isinstance(values[0], np.generic):
            return cpu_target.typing_context.resolve_value_type(values[0])
        if any(issubclass(kind, float | np.floating) for kind in kinds):
            return types.float64
        return types.boolean if kinds == {bool} else types.int64
    if not all(isinstance(value, (*COLLECTIONS, np.ndarray)) for value in values):
        return None

    first = values[0]
    columns: list[Type | None] = [None]
    if isinstance(first, tuple) and {(type(v), len(v)) for v in values} == {
        (type(first), len(first))
    }:
        is_named = hasattr(first, "_fields")
        if len(first) <= _LONGEST_TUPLE or is_named:
            columns = [_common_type(list(each), _LONGEST_ROW) for each in zip(*values, strict=True)]
        is_short = len(first) <= longest and all(map(_is_number, first))
        if None not in columns and (is_named or is_short):
            return tuple_type(columns, type(first) if is_named else tuple)
    item = _common_type(list(chain.from_iterable(values)), _LONGEST_ROW)
    if item is not None:
        return Sequence(item)
    return None if None in columns else tuple_type(columns)


def _data(kind: Type, value: Any) -> Call:
    def emit(out: Out, *_: Value) -> Value:
        model = out.context.data_model_manager[kind]
        return model.from_data(out.builder, _literal(out, kind, value))

    return Call(kind, emit)


def _literal(out: Out, kind: Type, value: Any) -> Value:
    layout = out.context.get_data_type(kind)
    if isinstance(kind, types.BaseTuple):
        return layout([_literal(out, *pair) for pair in zip(kind, value, strict=True)])
    if isinstance(kind, Sequence):
        items = [_literal(out, kind.item, item) for item in value]
        row = ir.ArrayType(out.context.get_data_type(kind.item), len(items))(items)
        module = out.builder.module
        data = cgutils.global_constant(module, module.get_unique_name("table"), row, "private")
        data.unnamed_addr = True
        return layout([data.bitcast(layout.elements[0]), WORD(len(items))])
    return layout(float(value) if isinstance(kind, types.Float) else whole(int(value)))


def _array(numbers: Any) -> Call:
    numbers = np.ascontiguousarray(numbers)
    kind = cpu_target.typing_context.resolve_value_type(numbers).copy(readonly=True)

    def emit(out: Out, *_: Value) -> Value:
        # numba would point at a large array where it lies, and that code could not be cached.
        context = out.context.subtarget(allow_dynamic_globals=False)
        return context.make_constant_array(out.builder, kind, numbers)

    return Call(kind, emit)


def _mixed_tuple(value: tuple[Any, ...]) -> Call:
    items = [constant(item) for item in value]
    kind = tuple_type([item.result for item in items], type(value))
    return Call(kind, lambda out, *_: out.tuple(kind, [item.emit(out) for item in items]))


class Dictionary:
    """A constant dict. Its methods are compiled like any others, and search its keys in turn."""

    def __init__(self, mapping: Mapping[Any, Any]) -> None:
        self.mapping = mapping
        self.names, self.entries = list(mapping), list(mapping.values())
        self.pairs = list(mapping.items())
        self.has_default = hasattr(mapping, "__missing__")
        self.default = copy(mapping)[object()] if self.has_default else None
        self.is_numbered = self.names == list(range(len(mapping)))

    def place(self, name: Any) -> int:
        if self.is_numbered:
            return int(name) if 0 <= name < len(self.names) else -1
        for place in range(len(self.names)):
            if self.names[place] == name:
                return place
        return -1

    def __getitem__(self, name: Any) -> Any:
        place = self.place(name)
        if place < 0:
            if self.has_default:
                return self.default
            raise KeyError("the key is not in the dict")
        return self.entries[place]

    def __setitem__(self, name: Any, value: Any) -> None:
        self.entries[0] = value  # Refused, as any change to a constant is.

    def __contains__(self, name: Any) -> bool:
        return self.place(name) >= 0

    def __len__(self) -> int:
        return len(self.names)

    def get(self, name: Any, default: Any = None) -> Any:
        place = self.place(name)
        return default if place < 0 else self.entries[place]

    def keys(self) -> Any:
        return self.names

    def values(self) -> Any:
        return self.entries

    def items(self) -> Any:
        return self.pairs
