"""The numeric route: rules over numbers and tuples, compiled into the kernels that call them.

numba types and lowers the library's kernels. This package adds records, constant objects, and calls
between functions that carry no decorator. Users' rules go through `exact/` instead.
Importing this package, `program` or `screen` does not import numba.
"""
