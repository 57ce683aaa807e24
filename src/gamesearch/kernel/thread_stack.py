"""Where the running thread's stack lies, as the system tells it."""

import ctypes
import sys
import threading
from ctypes import byref, c_size_t, c_void_p
from typing import Any

_ATTRIBUTE_WORDS = 32  # More than any system's `pthread_attr_t`.


class _ThreadStack(threading.local):
    """A stack grows down towards `end`. Both numbers are 0 if the system will not say."""

    def __init__(self) -> None:
        try:
            self.end, self.size = _ask_the_system()
        except (AttributeError, OSError):
            self.end = self.size = 0


def _ask_the_system() -> tuple[int, int]:
    platform: str = sys.platform
    if platform == "win32":
        return _on_windows(vars(ctypes).get("WinDLL", ctypes.CDLL)("kernel32"))
    library = ctypes.CDLL(None)
    library.pthread_self.restype = c_void_p
    thread = c_void_p(library.pthread_self())
    return _on_macos(library, thread) if platform == "darwin" else _on_linux(library, thread)


def _on_windows(library: Any) -> tuple[int, int]:
    low, high = c_size_t(), c_size_t()
    library.GetCurrentThreadStackLimits(byref(low), byref(high))
    return low.value, high.value - low.value


def _on_macos(library: Any, thread: c_void_p) -> tuple[int, int]:
    top, size = library.pthread_get_stackaddr_np, library.pthread_get_stacksize_np
    top.restype = size.restype = c_size_t
    return top(thread) - size(thread), size(thread)


def _on_linux(library: Any, thread: c_void_p) -> tuple[int, int]:
    attributes, end, size = (c_size_t * _ATTRIBUTE_WORDS)(), c_size_t(), c_size_t()
    if library.pthread_getattr_np(thread, attributes) == 0:
        library.pthread_attr_getstack(attributes, byref(end), byref(size))
        library.pthread_attr_destroy(attributes)
    return end.value, size.value


STACK = _ThreadStack()
