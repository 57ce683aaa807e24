"""`SimpleNamespace`, `MappingProxyType`, and the functions of `dataclasses`."""

import copy
import dataclasses
import gc
import sys
import types
from typing import Any

from gamesearch.jit.objects.runtime.layout import CLASS, DICT, LIST, TUPLE, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, methods_of, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_exactly, is_sequence

FIELDS, VALUES, REPLACE = "<fields>", "<values>", "<replace>"
"""The names under which a dataclass has methods for these functions."""


@methods_of(types.SimpleNamespace)
class NamespaceMethods:
    def __init__(self, /, **named: Value) -> None:
        vars(self).update(named)

    def __eq__(self, other: Value, /) -> Value:
        is_alike = isinstance(other, types.SimpleNamespace)
        return vars(self) == vars(other) if is_alike else NotImplemented

    def __ne__(self, other: Value, /) -> Value:
        is_alike = isinstance(other, types.SimpleNamespace)
        return not vars(self) == vars(other) if is_alike else NotImplemented


@methods_of(types.MappingProxyType)
class ProxyMethods:
    def __init__(self, mapping: Value) -> None:
        if not is_a(mapping, DICT):
            raise GiveUp(UNSUPPORTED, mapping)
        self._table = mapping

    def __getitem__(self, key: Value) -> Value:
        return self._table[key]

    def __contains__(self, key: Value) -> Value:
        return key in self._table

    def __iter__(self) -> Value:
        return iter(self._table)

    def __len__(self) -> Value:
        return len(self._table)

    def __eq__(self, other: Value) -> Value:
        return self._table == other

    def __ne__(self, other: Value) -> Value:
        return self._table != other

    def __or__(self, other: Value) -> Value:
        return self._table | other

    def __ror__(self, other: Value) -> Value:
        return other | self._table

    def get(self, key: Value, default: Value = None, /) -> Value:
        return self._table.get(key, default)

    def keys(self) -> Value:
        return self._table.keys()

    def values(self) -> Value:
        return self._table.values()

    def items(self) -> Value:
        return self._table.items()

    def copy(self) -> Value:
        return self._table.copy()

    def __copy__(self) -> Value:
        raise GiveUp(UNSUPPORTED, self)

    def __deepcopy__(self, memo: Value) -> Value:
        raise GiveUp(UNSUPPORTED, self)

    @staticmethod
    def contents(proxy: Any) -> dict[str, Any]:
        return {"_table": gc.get_referents(proxy)[0]}

    @staticmethod
    def make(slots: dict[str, Any]) -> Any:
        return types.MappingProxyType(slots.pop("_table"))


@methods_of(dataclasses.Field)
class FieldMethods:
    SLOTS = ("name", "init", "compare")

    @staticmethod
    def contents(field: Any) -> dict[str, Any]:
        return {name: getattr(field, name) for name in FieldMethods.SLOTS}


@stands_for(dataclasses.fields)
def fields_of(class_or_instance: Value) -> Value:
    return getattr(class_or_instance, FIELDS)()


@stands_for(dataclasses.replace)
def replaced(record: Value, /, **changes: Value) -> Value:
    return getattr(_record(record), REPLACE)(**changes)


if sys.version_info >= (3, 13):

    @stands_for(copy.replace)
    def copy_with(record: Value, /, **changes: Value) -> Value:
        return record.__replace__(**changes)


@stands_for(dataclasses.astuple)
def as_tuple(obj: Value) -> Value:
    return _taken_apart(_record(obj), False)


@stands_for(dataclasses.asdict)
def as_dict(obj: Value) -> Value:
    return _taken_apart(_record(obj), True)


def _is_record(value: Value) -> bool:
    return not is_a(value, CLASS) and hasattr(value, VALUES)


def _record(value: Value) -> Value:
    if not _is_record(value):
        raise GiveUp(UNSUPPORTED, value)
    return value


def _taken_apart(value: Value, by_name: Value) -> Value:
    if _is_record(value):
        parts = {name: _taken_apart(part, by_name) for name, part in getattr(value, VALUES)()}
        return parts if by_name else tuple(parts.values())
    if is_sequence(value):
        row = [_taken_apart(item, by_name) for item in value]
        if is_a(value, TUPLE) and hasattr(value, "_fields"):
            return type(value)(*row)
        if is_exactly(value, LIST) or is_exactly(value, TUPLE):
            return row if is_a(value, LIST) else tuple(row)
        return type(value)(iter(row))
    if is_exactly(value, DICT):
        return {_taken_apart(k, by_name): _taken_apart(v, by_name) for k, v in value.items()}
    if is_a(value, DICT):
        raise GiveUp(UNSUPPORTED, value)
    return copy.deepcopy(value)
