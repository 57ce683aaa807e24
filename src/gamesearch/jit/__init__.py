"""Compiling kernels for a game. This package is loaded on first use.

`numeric/` turns a kernel into object code, and is the only importer of numba. The rest caches,
loads, checks and calls that code, so a warm start does not wait for numba.
"""

from gamesearch.jit.runner import check_compiled, compiled_runner
from gamesearch.jit.verify import PathsDiffer

__all__ = ["PathsDiffer", "check_compiled", "compiled_runner"]
