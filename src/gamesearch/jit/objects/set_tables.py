"""Reading and writing the hash table of a real set, so that it keeps its order."""

import ctypes
from typing import Any, NamedTuple

from gamesearch.jit.objects.heap import words_at

_DELETED = -1
_SMALL = 8


class _SetObject(ctypes.Structure):
    """CPython's `PySetObject`."""

    _fields_ = (
        ("head", ctypes.c_char * object.__basicsize__),
        *((name, ctypes.c_ssize_t) for name in ("fill", "used", "mask", "table", "hash", "finger")),
        ("small_table", ctypes.c_ssize_t * (2 * _SMALL)),
    )


class Table(NamedTuple):
    """The hash table of a set, entry by entry."""

    members: list[Any]
    """In the order of the table."""
    hashes: list[int]
    """One for each entry. That of a deleted one is -1."""
    is_used: list[bool]
    finger: int


def read_table(members: set[Any] | frozenset[Any]) -> Table:
    real = _SetObject.from_address(id(members))
    words = words_at(real.table, 2 * real.mask + 2)[:]
    is_used = [
        bool(key) and code != _DELETED for key, code in zip(words[::2], words[1::2], strict=True)
    ]
    items = list((set if isinstance(members, set) else frozenset).__iter__(members))  # type: ignore[arg-type]
    return Table(items, words[1::2], is_used, real.finger)


def arrange(members: set[Any] | frozenset[Any], table: Table) -> None:
    """Lay a new set out as a table of the same members, unless their hashes have changed."""
    codes = [code for code, is_used in zip(table.hashes, table.is_used, strict=True) if is_used]
    if len(members) != len(codes) or codes != list(map(hash, table.members)):
        return
    keys = map(id, table.members)
    dummy = ctypes.c_ssize_t.in_dll(ctypes.pythonapi, "_PySet_Dummy").value
    words: list[Any] = []
    for code, is_used in zip(table.hashes, table.is_used, strict=True):
        words += next(keys) if is_used else dummy if code else 0, code
    real, size = _SetObject.from_address(id(members)), len(table.hashes)
    small = ctypes.addressof(real.small_table)
    old = real.table
    new = small if size == _SMALL else _allocate(8 * len(words))
    counts = sum(map(bool, words[::2])), len(members), size - 1, new
    entries, fields = words_at(new, len(words)), words_at(id(members) + _SetObject.fill.offset, 4)
    # Nothing is allocated between these, so no collection finds the set half changed.
    entries[:], fields[:] = words, counts
    real.finger = table.finger
    if old != small:
        _free(old)


_allocate = ctypes.PYFUNCTYPE(ctypes.c_ssize_t, ctypes.c_size_t)(("PyMem_Malloc", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, ctypes.c_ssize_t)(("PyMem_Free", ctypes.pythonapi))
