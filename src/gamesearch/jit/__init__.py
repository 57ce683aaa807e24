"""Compiling kernels for a game. This package is loaded on first use.

There are two routes. `numeric/` builds a kernel together with rules that are made of machine
numbers, and is the only importer of numba. `objects/` takes any other rules. The rest chooses
between them, and caches, loads and calls the code, so a warm start does not wait for numba.
"""

from gamesearch.jit.runner import compiled_runner

__all__ = ["compiled_runner"]
