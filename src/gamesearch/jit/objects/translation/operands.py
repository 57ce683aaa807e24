"""What an expression gives at compile time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from gamesearch.bits import wrap
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.layout import Address, Pointer, Struct
from gamesearch.jit.objects.runtime.primitives import Word
from gamesearch.jit.objects.translation.tables import Fact

Kind: TypeAlias = type
"""`object` for a tagged value; or `int`, `float`, `bool`, a `Struct` or a `Pointer`."""


@dataclass(frozen=True)
class Register:
    """A value that is computed at run time, by the name of its LLVM register."""

    name: str
    kind: Kind = object
    odds: int = 0
    """For a bool: 1 if it is likely to be true, and -1 if it is not."""
    fact: Fact = None


@dataclass(frozen=True, eq=False)
class Known:
    """A Python object that is the same on every call."""

    value: Any


NOTHING = Known(None)


@dataclass(frozen=True)
class Pack:
    """A tuple that has not been made, and need not be if it is taken apart at once."""

    items: tuple["Operand", ...]


@dataclass(frozen=True)
class Method:
    """A function with its first argument, which need not be made if it is called at once."""

    function: Any
    first: "Operand"


@dataclass(frozen=True)
class Super:
    """The result of `super()`: attributes are looked up in the classes after `after`."""

    after: type
    receiver: "Operand"


Operand: TypeAlias = Register | Known | Pack | Method | Super


@dataclass(frozen=True)
class Stream:
    """An iterable that is never made, since it is fused into the loop that uses it.

    `each(body)` emits the loop, and calls `body` to emit what is done with an item.
    """

    each: Callable[[Callable[[Operand], object]], None]
    backwards: "Stream | None" = None


@dataclass(frozen=True)
class Arguments:
    """The arguments of a call."""

    positional: tuple[Operand, ...] = ()
    keywords: tuple[tuple[str, Operand], ...] = ()
    spread: tuple[Operand, Operand] | None = None
    """After a `*` or `**`: a tuple of more positional ones, and a dict of all the keywords."""

    def after(self, *leading: Operand) -> "Arguments":
        return Arguments((*leading, *self.positional), self.keywords, self.spread)

    @property
    def are_simple(self) -> bool:
        return not self.keywords and not self.spread


def kind_for(annotation: object) -> Kind:
    if annotation is Address:
        return Pointer
    if isinstance(annotation, type) and issubclass(annotation, int | float | Struct | Pointer):
        return annotation
    return object


def is_number(kind: Kind) -> bool:
    return kind in (int, float, bool)


def immediate(value: object) -> int | None:
    """The word of a value that needs no memory."""
    if type(value) is int:
        return 2 * value + 1 if layout.SMALLEST <= value <= layout.LARGEST else None
    if type(value) is str:
        if len(value) > 7 or (value and max(value) > "\xff"):
            return None
        characters = int.from_bytes(value.encode("latin-1"), "little")
        return wrap(characters << 8 | len(value) << 3 | layout.SHORT_TEXT)
    if type(value) is Word:
        return value.bits
    return _SINGLETONS.get(id(value))


_SINGLETONS = {
    id(None): layout.NONE,
    id(False): layout.FALSE,
    id(True): layout.TRUE,
    id(NotImplemented): layout.NOT_IMPLEMENTED,
}
