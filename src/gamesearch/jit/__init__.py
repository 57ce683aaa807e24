"""Compiling kernels for a game. This package is loaded on first use.

`numeric/` turns a kernel into object code, and is the only importer of numba. The rest caches,
loads, checks and calls that code, so a warm start does not wait for numba.
"""

from gamesearch.errors import CompileError as PathsDiffer
from gamesearch.jit.runner import check_compiled, compiled_runner

__all__ = ["PathsDiffer", "check_compiled", "compiled_runner"]
