"""Memory that Python and compiled code both use."""

import ctypes
import mmap
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from gamesearch.errors import LimitError
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.layout import SLACK_WORDS, Struct

_MODEST_BYTES = 1 << 30
_HUGE_PAGE = 1 << 21
_NO_RESERVE = 0x4000


def _reserve(size: int) -> mmap.mmap:
    if sys.platform == "win32":  # It counts every page against the swap file, used or not.
        if size > _MODEST_BYTES:
            raise OSError
        return mmap.mmap(-1, size)
    return mmap.mmap(-1, size, mmap.MAP_PRIVATE | (_NO_RESERVE if sys.platform == "linux" else 0))


class Region:
    """Address space, which the system backs only as it is written."""

    def __init__(self, size: int, is_filled: bool = False) -> None:
        """`is_filled` says that most of it will be written, which huge pages make quicker."""
        for room in (size, min(size, _MODEST_BYTES)):
            with suppress(OSError):
                self._map = _reserve(room)
                break
        else:
            raise LimitError(
                f"The system will not give compiled rules {room >> 20:,} MB of address space."
            )
        if size >= _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE") and is_filled:
            with suppress(OSError):
                self._map.madvise(mmap.MADV_HUGEPAGE)
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        self.end = self.start + room - 8 * SLACK_WORDS
        self.words = memoryview(self._map).cast("q")


def words_at(address: int, count: int) -> Any:
    return (ctypes.c_int64 * count).from_address(address)


class View(ctypes.Structure):
    """The fields of a struct in memory, as words. `fields_of` makes one."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> int: ...

    @property
    def address(self) -> int:
        return ctypes.addressof(self)

    def memory(self) -> memoryview:
        return memoryview(self).cast("B")

    def word(self, name: str) -> ctypes.c_int64:
        """One field. It keeps the memory alive."""
        return ctypes.c_int64.from_buffer(self, getattr(type(self), name).offset)


def fields_of(kind: type[Struct], address: int = 0, more: int = 0) -> View:
    """A view of the struct at an address.

    With no address it gets new memory, with room for `more` words after it, and with padding so
    that it shares no cache line.
    """
    if address:
        return _VIEWS[kind].from_address(address)
    return _VIEWS[kind].from_buffer(bytearray(8 * (kind.WORDS + more + 16)))


_VIEWS: dict[type[Struct], type[View]] = {
    kind: type(
        kind.__name__, (View,), {"_fields_": [(name, ctypes.c_int64) for name in kind.FIELDS]}
    )
    for kind in vars(layout).values()
    if isinstance(kind, type) and issubclass(kind, Struct)
}
