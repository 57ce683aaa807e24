"""Python functions as LLVM code that gives Python's answer, or else fails.

numba only reads the bytecode. Each value has a *form*, which is its type at compile time: its exact
Python class, and perhaps its constant value. Each operation is written here for the forms that it
takes, and any other use is refused with `Unsuitable`. To *fail* is to leave the compiled search at
run time, on an overflow or wherever Python would raise an error.

- `forms.py` has the forms, and `code.py` has values and the means to emit instructions for them.
- `flow.py` cuts a function into basic blocks, and `body.py` emits a block.
- `functions.py` infers the forms of variables, and specialises a function for its arguments.
- `operators.py`, `numbers.py`, `sequences.py`, `tables.py` and `objects.py` have the operations.
- `builtins.py` lists the built-in functions that compile. It emits some directly (intrinsics), and
  the rest are written in Python in `substitutes.py`. `njit.py` calls users' `@njit` helpers.
"""
