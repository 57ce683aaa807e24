"""Memory that Python and compiled code both use."""

import ctypes
import mmap
import sys
from contextlib import suppress
from typing import Any

from gamesearch.errors import LimitError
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


def word_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


class View:
    """The fields of a struct in memory, as words."""

    _words: Any
    _kind: type[Struct]

    def __init__(self, kind: type[Struct], address: int = 0, more: int = 0) -> None:
        """With no address it has its own memory, padded to keep it off others' cache lines."""
        count = kind.WORDS + more
        words = words_at(address, count) if address else (ctypes.c_int64 * (count + 16))()
        vars(self).update(_words=words, _kind=kind, address=ctypes.addressof(words))

    def memory(self) -> memoryview:
        return memoryview(self._words).cast("B")

    def word(self, name: str) -> ctypes.c_int64:
        """One field, for quicker use. It keeps the memory alive."""
        return ctypes.c_int64.from_buffer(self._words, 8 * self._kind.FIELDS[name][0])

    def __getattr__(self, name: str) -> int:
        word: int = self._words[self._kind.FIELDS[name][0]]
        return word

    def __setattr__(self, name: str, word: int) -> None:
        self._words[self._kind.FIELDS[name][0]] = word
