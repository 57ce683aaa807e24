"""From plain Python functions to object code, by way of numba's type inference and lowering.

numba handles numbers, tuples, lists and arrays. This package adds what games and kernels need:
objects as constants, records, closures, and calls between functions that carry no decorator.
"""
