"""The just-in-time compiler, which turns a kernel and a game's rules into machine code.

This package is loaded on first use. `runner.py` is the way in. It tries two routes in turn:

- `numeric/` takes rules that are made of machine numbers and tuples, and inlines them into the
  kernel. It also compiles the kernels of the other route, and is the only importer of numba.
- `objects/` takes ordinary Python, and its kernels call the rules by address.

Compiled code gives Python's answer or none. When a route cannot go on it raises `Unsuitable`, and
the search starts again on the next route, or at last in Python (deoptimisation). The compiler
*folds* what the rules read, such as a board's width, into the code as constants. So each route
records its reads, and a `Watchlist` repeats them as guards before the code is used again.

The other files here serve both routes:

- `kernels.py` finds or builds a kernel's code, and `calling.py` calls it.
- `shapes.py` learns the types of states and moves, and `structs.py` lays records out as C structs.
- `machine_code.py` drives LLVM, `cache.py` stores its output, and `lock.py` takes turns at it.
- `readers.py` reads what the rules name, and `watchlist.py` notices when that changes.
"""

from gamesearch.jit.runner import compiled_runner

__all__ = ["compiled_runner"]
