"""One game's kernels on the numeric route."""

from collections.abc import Callable
from typing import Any

from gamesearch._portable.rules import Rules
from gamesearch._portable.runner import Kernel
from gamesearch.jit.fingerprint import Fingerprint
from gamesearch.jit.kernels import Kernels
from gamesearch.jit.layout import Layout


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
        compiled = self._kernels.get(kernel, kind)
        return lambda record, *arguments: compiled(record, 0, arguments)
