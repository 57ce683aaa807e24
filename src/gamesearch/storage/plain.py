"""Plain data as JSON, so that a file can hold keys of many kinds and loading it runs no code."""

import json
import math
from collections.abc import Hashable
from enum import Enum
from typing import Any

import numpy as np

from gamesearch.kernel.keys import ArrayKey, hashable
from gamesearch.kernel.shape import Block, Fields, Number, Shape

_EXACT_IN_JSON = 1 << 53
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class NotPlain(Exception):
    """A value holds an object that is not plain data. The argument describes it."""


def text(value: object) -> str:
    """The same text for all equal keys, in any process."""
    if type(value) is int and abs(value) < _EXACT_IN_JSON:  # The usual case, many times quicker.
        return str(value)
    return _JSON.encode(encode(value))


def encode(value: object) -> Any:
    """A key as JSON data. `decode` gives back an equal key."""
    if isinstance(value, int | np.integer | np.bool_):
        whole = int(value)
        return whole if abs(whole) < _EXACT_IN_JSON else {"int": f"{whole:x}"}
    if isinstance(value, ArrayKey):
        return {"array": [value.dtype, list(value.dimensions), value.data.hex()]}
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    if isinstance(value, str):
        return value.value if isinstance(value, Enum) else str(value)
    if value is None:
        return None
    if isinstance(value, float | np.floating):
        real = float(value)
        if real.is_integer():
            return encode(int(real))
        return real if math.isfinite(real) else {"float": str(real)}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, frozenset):
        return {"set": [encode(item) for item in sorted(value, key=text)]}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return encode(hashable(value))
    raise NotPlain("a class" if isinstance(value, type) else f"a {type(value).__name__} object")


def decode(data: Any) -> Hashable:
    """Raises `ValueError` or `TypeError` for what `encode` cannot have made."""
    match data:
        case None | int() | float() | str():
            return data
        case list():
            return tuple(map(decode, data))
        case {"int": digits}:
            return int(digits, 16)
        case {"float": name}:
            return float(name)
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"set": items}:
            return frozenset(map(decode, items))
        case {"array": [str(dtype), dimensions, digits]}:
            return ArrayKey(dtype, tuple(map(int, dimensions)), bytes.fromhex(digits))
    raise ValueError("not a key")


def encode_shape(shape: Shape) -> Any:
    if isinstance(shape, Number):
        return shape.kind
    if isinstance(shape, Fields):
        return [encode_shape(item) for item in shape.items]
    if shape.is_bytes:
        return {"bytes": shape.size}
    return {"array": [shape.dtype, list(shape.dimensions)]}


def decode_shape(data: Any) -> Shape:
    """Raises `ValueError` or `TypeError` for what `encode_shape` cannot have made."""
    match data:
        case "int" | "float" | "bool":
            return Number(data)
        case [_, *_]:
            return Fields(tuple(map(decode_shape, data)))
        case {"bytes": int(size)} if size > 0:
            return Block("|u1", (size,), is_bytes=True)
        case {"array": [str(dtype), list(dimensions)]} if np.dtype(dtype).kind in "biuf":
            if all(isinstance(length, int) and length > 0 for length in dimensions):
                return Block(dtype, tuple(dimensions))
    raise ValueError("not a shape")
