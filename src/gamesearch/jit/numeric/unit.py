"""The piece that a kernel is linked from."""

from typing import Any

from numba.core.codegen import JITCodeLibrary

LARGEST_INLINED = 2500
"""Larger functions are left for LLVM to judge, so that inlining cannot blow up the code."""


class Unit(JITCodeLibrary):
    """One function's module. It is not optimised until a whole kernel has been linked."""

    def __init__(self, codegen: Any, symbol: str) -> None:
        super().__init__(codegen, symbol)
        self.symbol = symbol
        self.result: Any = None
        """The numba type that it returns."""
        self.size = 0
        """IR statements, with those of the functions that are inlined into it."""
        self.is_finished = self.is_recursive = self.is_inlined = False

    def add_linking_library(self, library: Any) -> None:
        if not isinstance(library, Unit):
            library._ensure_finalized()
        self._linking_libraries.append(library)

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        raise NotImplementedError("a generator is passed to a function that cannot take one")
