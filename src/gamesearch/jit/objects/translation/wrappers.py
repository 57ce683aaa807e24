"""Functions with a source for what the decorators of `functools` and `contextlib` make."""

import contextlib
import dis
import functools
import inspect
from types import FunctionType
from typing import Any, cast

from gamesearch.introspection.versions import has_placeholder
from gamesearch.jit.objects.library.contexts import GeneratorContext
from gamesearch.jit.objects.translation.source import generated

_MANAGER_CODE = contextlib.contextmanager(lambda: iter(())).__code__
_DISPATCHER_CODE = cast("FunctionType", functools.singledispatch(len)).__code__


def for_function(function: FunctionType) -> FunctionType | None:
    if function.__code__ is _MANAGER_CODE:
        return _manager(vars(function)["__wrapped__"])
    return _by_class(function, "") if function.__code__ is _DISPATCHER_CODE else None


def for_descriptor(member: Any) -> FunctionType | None:
    if type(member) is functools.partialmethod and isinstance(member.func, FunctionType):
        if has_placeholder(member.args):
            return None
        text = (
            "def call(self, /, *args, **kwargs):\n"
            "    return inner(self, *first, *args, **{**named, **kwargs})"
        )
        return generated(text, inner=member.func, first=member.args, named=member.keywords)
    if type(member) is functools.singledispatchmethod:
        methods = member.dispatcher.registry.values()
        if all(isinstance(each, FunctionType) for each in methods):
            return _by_class(member.dispatcher, "self, ")
    return None


def _manager(inner: Any) -> FunctionType | None:
    if not (isinstance(inner, FunctionType) and inspect.isgeneratorfunction(inner)):
        return None
    if any(step.opname == "SEND" for step in dis.get_instructions(inner)):
        return None  # `yield from` would have to pass an error on.
    marked = FunctionType(
        inner.__code__, inner.__globals__, None, inner.__defaults__, inner.__closure__
    )
    marked.__kwdefaults__ = inner.__kwdefaults__
    vars(marked)["context_of"] = inner
    text = "def manager(*args, **kwargs): return Context(inner(*args, **kwargs))"
    return generated(text, Context=GeneratorContext, inner=marked)


class Choice(type):
    """Its subclasses are the classes for which a `singledispatch` function chooses one body."""

    dispatcher: Any
    body: Any

    def __subclasscheck__(cls, kind: type) -> bool:
        try:
            return cls.dispatcher.dispatch(kind) is cls.body
        except RuntimeError as ambiguity:
            raise TypeError from ambiguity


def _by_class(dispatcher: Any, receiver: str) -> FunctionType:
    names: dict[str, Any] = {}
    lines = [f"def call({receiver}first, /, *args, **kwargs):"]
    for number, body in enumerate(dispatcher.registry.values()):
        choice = Choice("Choice", (), {})
        choice.dispatcher, choice.body = staticmethod(dispatcher), staticmethod(body)
        names |= {f"Choice{number}": choice, f"body{number}": body}
        call = f"body{number}({receiver}first"
        lines += [
            f"    if isinstance(first, Choice{number}):",
            f"        return {call}, *args, **kwargs) if args or kwargs else {call})",
        ]
    function = generated("\n".join(lines), **names)
    vars(function)["dispatches_on"] = dispatcher.registry
    return function
