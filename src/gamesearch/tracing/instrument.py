"""A kernel's own code, with its recursive calls sent through an observer."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

Function = Callable[..., Any]


def instrumented(kernel: Function, observed: Callable[[Function], Function]) -> Function:
    """`observed(kernel)`, where the calls that it makes to itself are observed too.

    Each function of the kernel's module gets a copy with the same code object, and with a copy of
    the module's globals. So the module is untouched, and other searches run as they always do.
    """
    original = kernel.__globals__
    names = dict(original)
    for name, function in original.items():
        if isinstance(function, FunctionType) and function.__globals__ is original:
            names[name] = FunctionType(
                function.__code__, names, name, function.__defaults__, function.__closure__
            )
    outer = names[kernel.__name__] = observed(names[kernel.__name__])
    return outer
