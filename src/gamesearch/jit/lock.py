"""One thread compiles at a time. A search whose code is in memory never waits for it."""

import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gamesearch.kernel.runner import RECURSION

_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire,
        after_in_parent=_lock.release,
        after_in_child=_lock._at_fork_reinit,  # type: ignore[attr-defined]
    )


@contextmanager
def compiling() -> Iterator[None]:
    """Hold the compiler's lock, and pause the garbage collector.

    The collector would take a tenth of the time. It could also run on a searching thread, which
    would then wait for LLVM to free an object.
    """
    with _lock, RECURSION.room():
        was_collecting = gc.isenabled()
        try:
            gc.disable()
            yield
        finally:
            if was_collecting:
                gc.enable()
