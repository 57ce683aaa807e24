"""numba's run-time support, which `@njit` helpers need if they make lists or arrays."""

from functools import cache
from typing import Any

from llvmlite.binding import address_of_symbol
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from gamesearch.jit.handover import Unsuitable


@cache
def start_runtime() -> None:
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)


@cache
def target() -> Any:
    """The context in which to emit a call to a helper."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        return cpu_target.target_context.subtarget(enable_nrt=True)


def provide(symbols: tuple[str, ...]) -> None:
    """Make the symbols known to LLVM, which would otherwise call address 0."""
    start_runtime()
    if not all(map(address_of_symbol, symbols)):
        with global_compiler_lock:
            cpu_target.target_context.refresh()  # Slow, and seldom needed.
    if missing := [name for name in symbols if not address_of_symbol(name)]:
        raise Unsuitable(f"it needs {missing[0]}, which cannot be linked")


def numba_knows(function: object) -> bool:
    """Whether `numba.njit` has a form of this function."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        cpu_target.typing_context.refresh()
        try:
            cpu_target.typing_context.resolve_value_type(function)
        except ValueError:
            return False
    return True
