"""From the syntax trees of Python functions to LLVM IR.

A `ClosedWorld` holds all that one program reaches: functions, classes and constants. A `Translator`
turns one function into IR. It is built up in layers, a file to each, from `frame.py` to
`functions.py`. What has no compiled form becomes code that gives up, so translating never fails.
"""
