"""Primitives by which a compiled kernel reaches rules that were compiled apart from it."""

import ctypes
from typing import Any

from gamesearch.kernel.primitives import Words

_Rule = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)


def call_address(address: int, words: Any, first: int, second: int) -> int:
    """Call the C function `int64 f(words, int64, int64)` at `address`."""
    answer: int = _Rule(address)(ctypes.addressof(ctypes.c_char.from_buffer(words)), first, second)
    return answer


def word_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


def float_at(address: int) -> float:
    return ctypes.c_double.from_address(address).value


def key_at(address: int) -> Words:
    """The words of the key at an address. Only the compiler knows how many there are."""
    raise TypeError("key_at has no Python form")


def exact_key_at(address: int) -> Words:
    """As `key_at`, for a key of the tablebase."""
    raise TypeError("exact_key_at has no Python form")
