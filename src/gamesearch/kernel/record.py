"""Mutable objects that kernels can use on both paths."""

from array import array
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

_Method = TypeVar("_Method", bound=Callable[..., None])

# Buffers: an `array.array` or a `memoryview`. Compiled code sees a bare pointer, so it has no
# `len` and no check of the index.
Ints = Annotated[Any, "int64"]
Floats = Annotated[Any, "float64"]
Tags = Annotated[Any, "uint32"]
# Lists in Python, and words once compiled. Python can index them on either path.
Moves = Annotated[Any, "move"]
States = Annotated[Any, "state"]


class Record:
    """An object whose methods run on both paths.

    Compiled code sees the fields that the class annotates as `int`, `float`, `bool`, a buffer or
    another record. Any other attribute is for Python alone. Make records with `Job.new`.
    After a buffer has been resized or replaced, assign it to its field again.
    """

    is_new = True
    """False if it is being used again. Then `__init__` may keep the buffers that it already has."""

    def keep_as_spare(self) -> None:
        """Offer this record to a later search, as a compiled one takes a while to make."""

    def int_buffer(self, length: int) -> Ints:
        """Like `ints`, but a list in Python, which is quicker to index."""
        return [0] * length

    def float_buffer(self, length: int) -> Floats:
        return [0.0] * length

    def move_buffer(self, length: int) -> Moves:
        """Room for `length` moves. `buffer *= 2` doubles it."""
        return [None] * length

    def state_buffer(self, length: int) -> States:
        """Room for `length` states. `buffer *= 2` doubles it."""
        return [None] * length


def in_python(method: _Method) -> _Method:
    """Mark a method that compiled code calls back into Python for, at about 2 µs a call.

    Its arguments are annotated as `int`, `float`, `State` or `Move`, and it returns nothing.
    What it raises passes through the compiled code to the caller.
    """
    method.__dict__["in_python"] = True
    return method


def rarely(method: _Method) -> _Method:
    """Mark a method that seldom runs, so that the compiler keeps it out of the hot code."""
    method.__dict__["rarely"] = True
    return method


def ints(length: int) -> Ints:
    return array("q", (0,)) * length


def floats(length: int) -> Floats:
    return array("d", (0.0,)) * length
