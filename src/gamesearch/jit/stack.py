"""Making sure that compiled code has the stack for the longest line."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

from gamesearch.jit.layout import Layout
from gamesearch.score import MAX_PLY

_MEGABYTE = 1 << 20
_thread_size = threading.Lock()


def stack_needed(layout: Layout) -> int:
    """A generous guess. The search also watches its stack, and stops before it runs out."""
    return MAX_PLY * (512 + 128 * (layout.state.width + layout.key.width))


def call_with_stack(call: Callable[[int], int], needed: int, record: Any) -> int:
    """`call(bytes of stack)`, on this thread if it has the room, or else on a new one."""
    if needed <= _usual_stack() // 2 and threading.stack_size() == 0:
        return call(_usual_stack() * 3 // 4)

    size = (64 + 4 * needed // _MEGABYTE) * _MEGABYTE
    outcome: Future[int] = Future()

    def work() -> None:
        try:
            outcome.set_result(call(size * 3 // 4))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, name="gamesearch", daemon=True)
    try:
        with _thread_size:
            usual = threading.stack_size(size)
            try:
                thread.start()
            finally:
                threading.stack_size(usual)
        while not wait([outcome], timeout=0.05).done:
            pass
    except BaseException:  # Ctrl-C
        record.called_off = True
        if thread.ident is not None:
            thread.join()
        raise
    return outcome.result()


@cache
def _usual_stack() -> int:
    """The stack that every thread is known to have. Only glibc ties that to the main thread's."""
    if sys.platform != "linux":
        return 0
    import os
    import resource

    limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
    return max(limit, 0) if "CS_GNU_LIBC_VERSION" in os.confstr_names else 0
