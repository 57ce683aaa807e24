"""From the syntax trees of Python functions to LLVM IR.

The translator makes the closed-world assumption: it sees every function and class that the rules
can reach. So an attribute is a slot in an object, and a method call is a switch over the classes.
What has no compiled form becomes code that gives up, so translating never fails.

A `ClosedWorld` is the context of one translation. It is built up by inheritance, a layer to a file:
`reads.py`, `lookup.py`, `constants.py` (the constant pool), `routine_table.py` (the symbol table)
and `world.py`, which translates until nothing new is reached.

A `Translator` turns one function into IR, with a `visit_` method for each kind of syntax node. Its
layers are, from the lowest:

- `emitter.py` and `frame.py`: conversions, failure and variables.
- `operators.py`, `attributes.py`, `attribute_stores.py`, `calls.py`, `intrinsics.py`,
  `expressions.py`, `streams.py` and `call_sites.py`: expressions.
- `counting.py`, `assignments.py`, `statements.py`, `exceptions.py`, `patterns.py` and
  `contexts.py`: statements.
- `functions.py`: whole functions, closures and generators.

`source.py` finds a function's syntax tree. `synthetic.py`, `wrappers.py` and `logs.py` write a
source for what has none, such as a dataclass's `__init__`. `dispatch.py` writes the switches.
"""
