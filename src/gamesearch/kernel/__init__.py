"""What code needs in order to run both as Python and compiled. Nothing here imports numba.

A *kernel* is a function `kernel(game, record, ...)` with annotated arguments. It may call other
plain functions, the game's `Rules`, the methods of a `Record`, and the primitives. Python runs it
as it stands, and `jit/` compiles the same function for one game.
"""
