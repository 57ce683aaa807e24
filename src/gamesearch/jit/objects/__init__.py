"""The object route: ordinary Python, compiled from its syntax tree, with one word for each value.

`translation/` turns functions into LLVM IR. `runtime/` and `arrays/` hold the operations on
Python's and NumPy's types, and are compiled once. `library/` stands in for built-in functions and
methods, and is compiled with the rules that use it. The files here join all that to a search.
"""
