"""Compiled classes that each represent many of Python's classes."""

from typing import Any


class Iterator:
    """Stands for the classes of all generators and built-in iterators."""

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return next(self)


class Opaque:
    """Stands for every class that has no compiled form."""
