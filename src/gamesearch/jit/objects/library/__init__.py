"""Substitutes for built-in functions and methods, in the dialect that `runtime/` describes.

To add one, write it here and mark it with `stands_for`, or put it in a class marked `methods_of`.
It is compiled only into the programs that use it. A class of methods may also have `contents` and
`rebuild`, which run in Python, to take the real thing apart into slots and to put it together; or
`make` in place of `rebuild`, if it cannot be made empty. `SLOTS` names those that no method sets.
"""

from typing import TypeVar

_Marked = TypeVar("_Marked")


def makes_text(function: _Marked) -> _Marked:
    """Mark a function that needs the `__str__` and `__repr__` of the program's classes."""
    vars(function)["makes_text"] = True
    return function


def as_built_in() -> None:
    """As a special method, this has the runtime treat a class as it treats its base."""


def no_source() -> None:
    """The function to which code that the translator writes itself is said to belong."""
