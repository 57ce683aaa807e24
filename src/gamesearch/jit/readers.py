"""The ways in which the compiler reads a value from outside a function's own code.

A reader takes the object to read from first. Both routes record their reads, and repeat them to
learn whether compiled code is still valid.
"""

from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any

ABSENT = object()
"""What a reader gives where Python would raise an error."""


def attribute_of(holder: object, name: str) -> object:
    return getattr(holder, name, ABSENT)


def entry_of(holder: object, name: str) -> object:
    """What is in a class's or an object's own `__dict__`."""
    return vars(holder).get(name, ABSENT)


def global_of(function: FunctionType, name: str) -> object:
    return function.__globals__.get(name, ABSENT)


def captured_by(function: FunctionType, name: str) -> object:
    try:
        return (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
    except ValueError:
        return ABSENT


def defaults_of(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    names, given = code.co_varnames[: code.co_argcount][::-1], function.__defaults__ or ()
    return dict(zip(names, given[::-1], strict=False)) | (function.__kwdefaults__ or {})


def default_names(function: FunctionType) -> object:
    """Which parameters have defaults. Most functions have none, and that is quick to check."""
    return tuple(defaults_of(function)) if function.__defaults__ or function.__kwdefaults__ else ()


def argument_of(function: "partial[Any]", place: int | str) -> object:
    return function.args[place] if isinstance(place, int) else function.keywords[place]


def places_in(function: "partial[Any]") -> tuple[int | str, ...]:
    return *range(len(function.args)), *function.keywords


def default_of(function: FunctionType, name: str) -> object:
    positional = function.__code__.co_varnames[: function.__code__.co_argcount]
    if name not in positional:
        return (function.__kwdefaults__ or {}).get(name, ABSENT)
    defaults, from_end = function.__defaults__ or (), len(positional) - positional.index(name)
    return defaults[-from_end] if from_end <= len(defaults) else ABSENT


def imported_by(function: FunctionType, name: str, statement: str) -> object:
    """What an import of one name binds, if `function` runs it."""
    bound: dict[str, object] = {}
    try:
        exec(_compiled(statement.format(name)), function.__globals__, bound)
    except Exception:
        return ABSENT
    return bound.popitem()[1]


@lru_cache(maxsize=256)
def _compiled(statement: str) -> CodeType:
    return compile(statement, "<import>", "exec")


def identity(value: object) -> object:
    """Like `id`, but the same for a bound method, which is made anew each time that it is read."""
    if isinstance(value, MethodType):
        return id(value.__self__), id(value.__func__)
    return id(value)
