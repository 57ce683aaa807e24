"""The forms that only kernels use: records, their buffers, and the game."""

import inspect
from dataclasses import dataclass
from functools import lru_cache, partial
from types import FunctionType
from typing import Any

from llvmlite import ir

from gamesearch.jit.numeric.exact import numbers, objects, operators
from gamesearch.jit.numeric.exact.code import (
    Code,
    Primitive,
    Scalar,
    Value,
    boolean,
    bundle,
    integer,
    known,
)
from gamesearch.jit.numeric.exact.forms import (
    ADDRESS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    WORD,
    Either,
    Form,
    Method,
    Native,
    Simple,
    Tuple,
    form_of,
)
from gamesearch.jit.numeric.exact.functions import Compiled
from gamesearch.jit.numeric.screen import Located
from gamesearch.jit.numeric.units import ITERATORS, SCALARS, UNITS, answer_of
from gamesearch.jit.shapes import GameShapes
from gamesearch.jit.structs import fields_of
from gamesearch.kernel.rules import ALL_MEMBERS, Rules

BYTE, HALF_WORD = ir.IntType(8), ir.IntType(32)
NUMBERS: dict[Any, Form] = {int: INT, float: FLOAT, bool: BOOL}


class RefusedMember(Located):
    """A kernel calls a member of the game that could not be compiled."""


def converted(code: Code, value: Value, form: Form) -> Value:
    """`value` as a field or a parameter of that form holds it."""

    def convert(value: Value) -> Value:
        if form == INT:
            return integer(numbers.whole(code, value))
        if form == FLOAT:
            return numbers.real(numbers.rounded(code, value))
        if form == BOOL:
            return code.widen(operators.truth(code, value), BOOL)
        return code.widen(value, form)

    return value if value.form == form else code.by_option(value, convert)


class _Pointer(Native):
    @property
    def parts(self) -> tuple[Any, ...]:
        return (ADDRESS,)


@dataclass(frozen=True)
class RecordForm(_Pointer):
    """The address of a record's C struct."""

    kind: type
    shapes: GameShapes

    def attribute(self, code: Code, this: Value, name: str) -> Value:
        if name in fields_of(self.kind):
            form, place = self._field(code, this, name)
            scalar = code.builder.load(place)
            if form == BOOL:
                return boolean(code.builder.icmp_signed("!=", scalar, BYTE(0)))
            return Value(form, (scalar,))
        found = inspect.getattr_static(self.kind, name)
        if isinstance(found, FunctionType):
            return Value(Method(found, self), this.parts)
        if isinstance(found, property):
            return objects.call(code, known(found.fget), [this], {})
        return known(getattr(self.kind, name))

    def set_attribute(self, code: Code, this: Value, name: str, value: Value) -> None:
        form, place = self._field(code, this, name)
        scalar = converted(code, value, form).scalar
        code.builder.store(code.builder.zext(scalar, BYTE) if form == BOOL else scalar, place)

    def _field(self, code: Code, this: Value, name: str) -> tuple[Form, Scalar]:
        kind, offset = fields_of(self.kind)[name]
        form: Form
        if isinstance(kind, str):
            form = Buffer(kind, self.shapes)
        else:
            form = NUMBERS.get(kind) or RecordForm(kind, self.shapes)
        held = BYTE if form == BOOL else form.parts[0]
        return form, code.builder.bitcast(code.at(this.scalar, offset // 8), held.as_pointer())


@dataclass(frozen=True)
class Buffer(_Pointer):
    """The address of an array of numbers, states or moves. Indexes are not checked."""

    holds: str
    shapes: GameShapes

    @property
    def _form(self) -> Form:
        if self.holds in ("state", "move"):
            return form_of(getattr(self.shapes, self.holds))
        return FLOAT if self.holds == "float64" else INT

    def place(self, code: Code, this: Value, index: Value) -> Scalar:
        address, at = this.scalar, converted(code, index, INT).scalar
        if self.holds == "uint32":
            return code.at(code.builder.bitcast(address, HALF_WORD.as_pointer()), at)
        width = len(self._form.parts)
        return code.at(address, at if width == 1 else code.builder.mul(at, WORD(width)))

    def item(self, code: Code, this: Value, index: Value) -> Value:
        place = self.place(code, this, index)
        if self.holds == "uint32":
            return integer(code.builder.zext(code.builder.load(place), WORD))
        return code.load(self._form, place)

    def set_item(self, code: Code, this: Value, index: Value, value: Value) -> None:
        value, place = converted(code, value, self._form), self.place(code, this, index)
        if self.holds == "uint32":
            code.builder.store(code.builder.trunc(value.scalar, HALF_WORD), place)
        else:
            code.store(value, place)


@dataclass(frozen=True)
class GameForm(Native):
    """Rules that are linked in. Its fields are all that a kernel's own code depends on."""

    shapes: GameShapes
    flags: tuple[tuple[str, bool], ...]
    frames: tuple[tuple[str, tuple[int, ...]], ...]
    refusals: tuple[tuple[str, str], ...]

    def attribute(self, code: Code, this: Value, name: str) -> Value:
        if name in ALL_MEMBERS:
            return known(_member(self, name))
        flags = dict(self.flags)
        return known(flags[name] if name in flags else getattr(Rules, name))

    def ask(self, name: str, code: Code, *arguments: Value) -> Value:
        """Emit a call of a member."""
        if reason := dict(self.refusals).get(name):
            raise RefusedMember(reason)
        forms = form_of(self.shapes.state), form_of(self.shapes.move)
        given = bundle([converted(code, *pair) for pair in zip(arguments, forms, strict=False)])
        result = answer_of(name, self.shapes)
        if name in ITERATORS:
            frame = Simple("frame", tuple(SCALARS[at] for at in dict(self.frames)[name]))
            result = _Moves(name, result, frame)
        answer = _call_member(code, name, name, given, result)
        if name != "outcome":
            return answer
        is_over, value = answer.parts
        return Value(Either((NONE, FLOAT)), (code.builder.zext(is_over, WORD), value))


@lru_cache(maxsize=4 * len(ALL_MEMBERS))
def _member(game: GameForm, name: str) -> Primitive:
    """Each pass over a block must get the same object, or type inference would never end."""
    return Primitive(partial(game.ask, name))


@dataclass(frozen=True)
class _Moves(Native):
    """The iterator that a member such as `moves` returns. `frame` holds its variables."""

    member: str
    each: Form
    frame: Form

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.frame.parts

    @property
    def is_iterator(self) -> bool:
        return True

    def advance(self, code: Code, this: Value) -> Value:
        result = Tuple((self.each, BOOL, self))
        return _call_member(code, self.member, f"{self.member}.next", this, result)


def _call_member(code: Code, member: str, symbol: str, given: Value, result: Form) -> Value:
    """The game's data has a word for the member that failed, and then an address for each unit."""
    builder, failure = code.builder, code.failure
    unit = next((place for place, names in enumerate(UNITS) if member in names), len(UNITS))
    data = code.load(Simple("data", (ADDRESS,)), code.at(code.data, 1 + unit), is_fixed=True)
    code.failure = builder.append_basic_block()
    with builder.goto_block(code.failure):
        builder.store(WORD(ALL_MEMBERS.index(member)), code.data)
        builder.branch(failure)
    answer = Compiled(f"rules.{symbol}", result).call(code, given.parts, data.scalar)
    code.failure = failure
    return answer
