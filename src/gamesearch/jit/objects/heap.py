"""Memory that Python and compiled code both use."""

import ctypes
import mmap
import sys
from typing import Any

from gamesearch.errors import LimitError
from gamesearch.jit.objects.runtime.layout import Struct


class Region:
    """Address space, which the system backs only as it is written."""

    def __init__(self, size: int) -> None:
        private: dict[str, Any] = (
            {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS}
        )
        try:
            self._map = mmap.mmap(-1, size, **private)
        except OSError:
            raise LimitError(
                f"The system refuses the compiled rules {size >> 20:,} MB of address space."
            ) from None
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        self.end = self.start + size
        self.words = memoryview(self._map).cast("q")


def words_at(address: int, count: int) -> Any:
    return (ctypes.c_int64 * count).from_address(address)


def word_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


class View:
    """The fields of a struct in memory, as words."""

    _words: Any
    _kind: type[Struct]

    def __init__(self, kind: type[Struct], address: int = 0) -> None:
        """With no address, it has memory of its own. Spare words keep it off others' cache lines."""
        words = words_at(address, kind.WORDS) if address else (ctypes.c_int64 * (kind.WORDS + 16))()
        vars(self).update(_words=words, _kind=kind, address=ctypes.addressof(words))

    def __getattr__(self, name: str) -> int:
        word: int = self._words[self._kind.FIELDS[name][0]]
        return word

    def __setattr__(self, name: str, word: int) -> None:
        self._words[self._kind.FIELDS[name][0]] = word
