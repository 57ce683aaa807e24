"""Running single functions on the object route, with no search round them."""

import warnings

import numpy as np

from gamesearch.jit.objects.decoding import Decoder
from gamesearch.jit.objects.library.entries import ask_function
from gamesearch.jit.objects.program import Program, Translation
from gamesearch.jit.objects.runtime.layout import REDO
from gamesearch.jit.objects.thread_state import ThreadState


class GaveUp(Exception):
    """The compiled function left the call to Python, or refused it."""


class Compiled:
    def __init__(self, functions, samples=(), folds_data=True):
        rules = {f"f{number}": (ask_function, each) for number, each in enumerate(functions)}
        self._names = dict(zip(functions, rules, strict=True))
        translation = Translation("a test", rules, samples, folds_data)
        translation.load()
        self._thread = ThreadState(Program(translation))

    def __call__(self, function, *arguments):
        """Its value. An exception comes as its class."""
        thread = self._thread
        thread.reset()
        word = thread.call(self._names[function], thread.encode(arguments))
        if word:
            return Decoder(thread.program, minds_order=False).decode(word)
        failure = thread.failure()
        if failure.error and failure.verdict == REDO:
            return failure.error
        raise GaveUp(f"{failure.reason}, line {failure.site and failure.site.line}")

    def check(self, function, *arguments):
        """Assert that the compiled function does as Python does."""
        compiled = self(function, *arguments)
        assert picture(compiled) == picture(in_python(function, *arguments)), arguments


def in_python(function, *arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*arguments)
    except Exception as error:
        return type(error)


def picture(value):
    """All that can be seen of a value: its types, its order, and the sign of a zero."""
    kind = type(value)
    if isinstance(value, np.ndarray):
        return kind, value.dtype.str, value.shape, picture(value.tolist())
    if isinstance(value, dict):
        return kind, [picture(pair) for pair in value.items()]
    if isinstance(value, list | tuple | set | frozenset):
        return kind, [picture(item) for item in value]
    if hasattr(value, "__dict__") and kind.__repr__ is object.__repr__:
        return kind, picture(sorted(vars(value).items()))
    return kind, hex(value) if kind is int else repr(value)
