"""Python's built-in types, written in Python over a few primitives on words.

This code, with `arrays/` and `library/`, is compiled and never run. It differs from users' code:

- A name that is annotated as `int`, `float` or `bool`, or first assigned one, is a machine number.
  Its arithmetic wraps at 64 bits. A `Value` is any Python object, as a tagged word.
- A name that is annotated as a `Struct` is a value whose fields can be read and written.
- `is` compares words.
- `raise GiveUp` abandons the call of the rules, and Python makes it again. So only the usual cases
  need code here, and only the errors that rules are likely to catch are really raised.
"""
