"""Python functions as LLVM code that gives Python's answer, or else fails.

numba only reads the bytecode. Each value has a *form*, which is its exact Python type, and each
operation is written here for the forms that it takes. Anything else is `Unsuitable`.
"""
