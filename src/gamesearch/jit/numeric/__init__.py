"""The numeric route: rules over numbers and tuples, compiled into the kernels that call them.

A *member* is one of a game's methods, such as `moves`. In the order in which a search meets them:

- `program.py` finds the compiled rules for a game. `screen.py` refuses most other games at once.
- `units.py` groups the members into three compilation units, and caches versions of each.
- `members.py` compiles a unit to LLVM bitcode, by means of `exact/`.
- `reads.py` records all that the code reads from outside itself, and `data.py` the numbers in that.
- `build.py` compiles a kernel, also by means of `exact/`, and links the units into it.
  `records.py` and `primitives.py` have the types and the intrinsics that only kernels use.

Only a compile imports numba, so a process that finds its code in the cache starts quickly.
"""
