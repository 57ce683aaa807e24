"""The operations that the translator emits itself, and the decorators that it reads."""

from collections.abc import Callable
from typing import Any, TypeVar

from gamesearch.jit.objects.runtime.layout import Address, Context, Value

_Marked = TypeVar("_Marked")

SUBSTITUTES: dict[int, list[Any]] = {}
"""By the `id` of a function or class: its substitutes. A call takes the first that it fits."""
METHODS: dict[type, type] = {}
"""For a built-in class, the class that holds the substitutes for its methods."""


class Word:
    """A constant that is not a Python object."""

    def __init__(self, bits: int) -> None:
        self.bits = bits


MISSING: Value = Word(0)
"""No value: an unbound name, an argument that was left out, the end of an iterator."""
context = Context()


class GiveUp(BaseException):
    """Leave this call to Python. The arguments are the reason, and perhaps the value at fault."""


def inline(function: _Marked) -> _Marked:
    """Mark a function that is compiled into each of its callers."""
    vars(function)["inline"] = True
    return function


def shallow(function: _Marked) -> _Marked:
    """Mark a function that does not check the depth of calls. No cycle may have only these."""
    vars(function)["shallow"] = True
    return function


def stands_for(*originals: object) -> Callable[[_Marked], _Marked]:
    """Mark a function as a substitute for built-in ones."""

    def register(substitute: _Marked) -> _Marked:
        for original in originals:
            SUBSTITUTES.setdefault(id(original), []).append(substitute)
        return substitute

    return register


def methods_of(*kinds: type) -> Callable[[_Marked], _Marked]:
    """Mark a class whose functions are substitutes for the methods of built-in classes."""

    def register(methods: Any) -> Any:
        METHODS.update(dict.fromkeys(kinds, methods))
        return methods

    return register


def _primitive(signature: Callable[..., _Marked]) -> Callable[..., _Marked]:
    vars(signature)["primitive"] = True
    return signature


@_primitive
def raw(value: Value) -> int:
    """A value's word, or a pointer's address."""
    raise NotImplementedError


@_primitive
def tagged(word: int) -> Value:
    """The value that a word represents."""
    raise NotImplementedError


@_primitive
def address(word: int) -> Address:
    raise NotImplementedError


@_primitive
def bits_of(number: float) -> int:
    raise NotImplementedError


@_primitive
def float_of(bits: int) -> float:
    raise NotImplementedError


@_primitive
def machine(operation: str, *operands: Any) -> Any:
    """One of the instructions in `translation/instructions.py`."""
    raise NotImplementedError


@_primitive
def c_math(name: str, *numbers: float) -> float:
    """A function of the C library, which is what `math` calls too."""
    raise NotImplementedError


@_primitive
def enter(entry: int, first: Value, second: Value) -> Value:
    """Call the compiled function at an address."""
    raise NotImplementedError


@_primitive
def reraise() -> Value:
    """Fail with the error that is in the context."""
    raise NotImplementedError
