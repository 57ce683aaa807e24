"""The numeric route: rules over numbers and tuples, compiled into the kernels that call them.

`exact/` turns functions into LLVM code. `members.py` uses it for a game's rules, and `build.py` for
the kernels of both routes. Only these import numba, so finding code that was compiled does not.
"""
