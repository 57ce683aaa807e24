"""One game's kernels on the numeric route."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gamesearch._portable.rules import Rules
from gamesearch._portable.runner import Kernel
from gamesearch.jit.fingerprint import Fingerprint
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.kernels import CompiledKernel, Kernels
from gamesearch.jit.layout import Layout, fits


class Program:
    """It is good for as long as its fingerprint is current."""

    def __init__(self, rules: Rules[Any, Any], layout: Layout, fingerprint: Fingerprint) -> None:
        self.unsuitable = ""
        """Why searches no longer take this route, once one has had to leave it."""
        self.rules = rules
        self.layout = layout
        self.fingerprint = fingerprint
        self._kernels = Kernels(rules, layout, fingerprint.digest)

    def kernel(self, kernel: Kernel, kind: type) -> Callable[..., Any]:
        """The kernel as a function of a record of this kind, and then its other arguments."""
        names = kernel.__code__.co_varnames[2 : kernel.__code__.co_argcount]
        roles = [kernel.__annotations__[name].__name__.lower() for name in names]
        return partial(self._call, self._kernels.get(kernel, kind), roles)

    def _call(self, kernel: CompiledKernel, roles: list[str], record: Any, *arguments: Any) -> Any:
        for role, argument in zip(roles, arguments, strict=True):
            # Packing alone would take 1.0 or True for 1, and any tuple class for another.
            if role in ("state", "move") and not fits(getattr(self.layout, role), argument):
                raise Unsuitable(f"its {role}s differ in type or length, or outgrow 64 bits")
        return kernel(record, 0, arguments)
