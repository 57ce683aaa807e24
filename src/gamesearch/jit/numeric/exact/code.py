"""Emitting code for values: failing, branching, and widening a value to a form that holds it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce, wraps
from typing import TYPE_CHECKING, Any, NamedTuple

from llvmlite import ir

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact.forms import (
    ADDRESS,
    BIT,
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    NONE,
    WIDE,
    WORD,
    Either,
    Form,
    Known,
    Range,
    Table,
    Tuple,
    family,
    general,
    join,
    name_of,
)
from gamesearch.jit.numeric.exact.tables import scalars_of
from gamesearch.jit.shapes import MAX_WIDTH

if TYPE_CHECKING:
    from gamesearch.jit.numeric.exact.functions import Functions

LONGEST_IN_REGISTERS = 4
"""A longer tuple is indexed in an array on the stack, which is called a row here."""

Scalar = Any
"""An LLVM value."""


class Value(NamedTuple):
    """A value at compile time: its form, and the LLVM scalars that hold it at run time."""

    form: Form
    parts: tuple[Scalar, ...] = ()

    @property
    def scalar(self) -> Scalar:
        return self.parts[0]

    @property
    def items(self) -> list["Value"]:
        assert isinstance(self.form, Tuple)
        return split(self.form.items, self.parts)


class Fails(Exception):
    """The operation that is being emitted can only fail, so nothing comes after it."""


@dataclass(frozen=True, eq=False)
class Primitive:
    """A callable that emits its own code: an intrinsic."""

    emit: Callable[..., Value]


def known(value: object) -> Value:
    return Value(Known(value))


def integer(scalar: Scalar) -> Value:
    return Value(INT, (scalar,))


def boolean(scalar: Scalar) -> Value:
    return Value(BOOL, (scalar,))


def blank(form: Form) -> Value:
    """A value whose scalars are all zero."""
    return Value(form, tuple(part(None) for part in form.parts))


def split(forms: Iterable[Form], parts: Sequence[Scalar]) -> list[Value]:
    """Share scalars out among values of these forms."""
    values, start = [], 0
    for form in forms:
        values.append(Value(form, tuple(parts[start : start + len(form.parts)])))
        start += len(form.parts)
    return values


def bundle(items: Sequence[Value], kind: type = tuple) -> Value:
    """A tuple for the compiler's own use. `make_tuple` is for those that Python code makes."""
    form = Tuple(tuple(item.form for item in items), kind)
    return Value(form, tuple(part for item in items for part in item.parts))


def make_tuple(items: Sequence[Value], kind: type = tuple) -> Value:
    value = bundle(items, kind)
    if value.form.is_iterator:
        raise Unsuitable("it puts an iterator in a tuple")
    if value.form.size > 4 * MAX_WIDTH:
        raise Unsuitable("it makes a very large tuple")
    constants = [item.form.value for item in items if isinstance(item.form, Known)]
    return known(tuple.__new__(kind, constants)) if len(constants) == len(items) else value


def unsupported(what: str, *values: Value) -> Exception:
    """The error to raise for an operation that does not take these values.

    An earlier test usually rules out `None`, so an operation on that is compiled, and fails.
    """
    if any(value.form == NONE for value in values):
        return Fails()
    return Unsuitable(f"it uses {what} on {' and '.join(name_of(each.form) for each in values)}")


class Code:
    """The place in an LLVM function where instructions are being added.

    To branch to `failure` hands the search to the next route, so it is never a wrong answer.
    """

    def __init__(self, functions: "Functions", builder: Any, failure: Any, data: Scalar) -> None:
        self.functions = functions
        self.builder = builder
        self.failure = failure
        self.data = data
        """The address of the rules' variable numbers. Every function is given it."""
        self.rows: dict[Scalar, list[Scalar]] = {}
        """The places of each row on the stack, by the first of them."""
        self.size = 0
        """The statements so far, with those of the functions that are inlined."""

    def fail_if(self, condition: Scalar) -> None:
        rest = self.builder.append_basic_block()
        self.builder.cbranch(condition, self.failure, rest).set_weights([1, 1 << 20])
        self.builder.position_at_end(rest)

    def read(self, how: str, holder: object, what: Any = None) -> Value:
        """The only way to anything outside a function's own code. `reads.py` has the ways."""
        return self.functions.read(self, how, holder, what)

    def at(self, address: Scalar, index: Scalar | int) -> Scalar:
        index = WORD(index) if isinstance(index, int) else index
        return self.builder.gep(address, [index], inbounds=True)

    def to_words(self, value: Value) -> list[Scalar]:
        builder = self.builder
        ways = {BIT: builder.zext, ADDRESS: builder.ptrtoint}
        return [ways.get(part.type, builder.bitcast)(part, WORD) for part in value.parts]

    def load(self, form: Form, address: Scalar, *, is_fixed: bool = False) -> Value:
        """Load a value that has a word for each scalar. `is_fixed` lets LLVM move the loads."""
        builder, scalars = self.builder, []
        ways = {BIT: builder.trunc, ADDRESS: builder.inttoptr, DOUBLE: builder.bitcast}
        for place, part in enumerate(form.parts):
            word = builder.load(self.at(address, place))
            if is_fixed:
                word.set_metadata("invariant.load", builder.module.add_metadata([]))
            scalars.append(word if part == WORD else ways[part](word, part))
        return Value(form, tuple(scalars))

    def store(self, value: Value, address: Scalar) -> None:
        for place, word in enumerate(self.to_words(value)):
            self.builder.store(word, self.at(address, place))

    def room(self, kind: Any) -> Scalar:
        """A place on the stack."""
        entry = ir.IRBuilder()
        entry.position_at_start(self.builder.function.entry_basic_block)
        place = entry.alloca(kind)
        self.builder.position_at_end(self.builder.block)  # The current block may be the entry.
        return place

    def places(self, form: Form) -> list[Scalar]:
        """A place on the stack for each scalar. A long tuple gets an array, to be indexed."""
        if not isinstance(form, Tuple):
            return [self.room(part) for part in form.parts]
        if len(form.items) <= LONGEST_IN_REGISTERS or set(form.items) not in ({INT}, {FLOAT}):
            return [place for item in form.items for place in self.places(item)]
        return self.row(form.parts[0], len(form.items))

    def row(self, kind: Any, length: int) -> list[Scalar]:
        row = self.room(ir.ArrayType(kind, length))
        entry = ir.IRBuilder()
        entry.position_after(row)
        places = [entry.gep(row, [WORD(0), WORD(at)], inbounds=True) for at in range(length)]
        self.builder.position_at_end(self.builder.block)
        self.rows[places[0]] = places
        return places

    def declare(self, name: str, result: Any, arguments: Sequence[Scalar]) -> Any:
        module, kind = self.builder.module, ir.FunctionType(result, [a.type for a in arguments])
        return module.globals.get(name) or ir.Function(module, kind, name)

    def call(self, name: str, result: Any, *arguments: Scalar) -> Scalar:
        return self.builder.call(self.declare(name, result, arguments), arguments)

    def at_run_time(self, value: Value) -> Value:
        """A constant as scalars, in its `general` form. Any other value stays as it is."""
        if not isinstance(value.form, Known):
            return value
        form, constant = general(value.form), value.form.value
        if isinstance(form, Table):
            return self.table(value.form)
        if not form.parts:
            return Value(form)
        scalars = zip(form.parts, scalars_of(form, constant), strict=True)
        return Value(form, tuple(part(scalar) for part, scalar in scalars))

    def table(self, items: Known) -> Value:
        data = self.functions.data(items)
        return Value(data.form, (data.address, WORD(len(items.value))))

    def widen(self, value: Value, form: Form) -> Value:
        """`value` in a form that `join` made from its own."""
        if value.form == form:
            return value
        if isinstance(value.form, Either):
            return self.by_option(value, lambda option: self.widen(option, form))
        value = self.at_run_time(value)
        if isinstance(form, Either):
            number = [family(option) for option in form.options].index(family(value.form))
            options = [blank(option) for option in form.options]
            options[number] = self.widen(value, form.options[number])
            return Value(form, (WORD(number), *bundle(options).parts))
        if isinstance(form, Tuple):
            value = bundle(list(map(self.widen, value.items, form.items)), form.kind)
        elif isinstance(form, Table) and family(form) == family(value.form):
            value = Value(form, value.parts)
        elif isinstance(form, Range) and isinstance(value.form, Range):
            value = Value(
                form, self.widen(Value(value.form.fields, value.parts), form.fields).parts
            )
        elif (value.form, form) == (INT, WIDE):
            value = Value(WIDE, (value.scalar, BIT(0)))
        assert value.form == form
        return value

    def select(self, condition: Scalar, first: Value, second: Value) -> Value:
        form = join(first.form, second.form)
        pairs = zip(self.widen(first, form).parts, self.widen(second, form).parts, strict=True)
        return Value(form, tuple(self.builder.select(condition, *pair) for pair in pairs))

    def switch(self, number: Scalar, cases: Sequence[Callable[[], Value]]) -> Value:
        """The value of the case with that number, which must be one of them."""
        builder = self.builder
        blocks = [builder.append_basic_block() for _ in cases]
        switch = builder.switch(number, blocks[-1])
        for index, block in enumerate(blocks[:-1]):
            switch.add_case(number.type(index), block)
        ends = []
        for block, case in zip(blocks, cases, strict=True):
            builder.position_at_end(block)
            try:
                ends.append((case(), builder.block))
            except Fails:
                builder.branch(self.failure)
        after = builder.append_basic_block()
        builder.position_at_end(after)
        if not ends:
            raise Fails
        form = reduce(join, (value.form for value, _ in ends))
        merged = tuple(builder.phi(part) for part in form.parts)
        for value, block in ends:
            builder.position_at_end(block)
            for phi, part in zip(merged, self.widen(value, form).parts, strict=True):
                phi.add_incoming(part, builder.block)
            builder.branch(after)
        builder.position_at_end(after)
        return Value(form, merged)

    def by_option(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """`action` of the value, emitted once for each type that it may have."""
        if not isinstance(value.form, Either):
            return action(value)
        options = split(value.form.options, value.parts[1:])
        return self.switch(value.scalar, [partial(action, option) for option in options])


def for_each_type(operation: Callable[..., Value]) -> Callable[..., Value]:
    """Let `operation(code, ...)`, which is written for values of one type, take an `Either`."""

    @wraps(operation)
    def split_up(code: Code, *arguments: Any) -> Value:
        for place, argument in enumerate(arguments):
            if isinstance(argument, Value) and isinstance(argument.form, Either):
                before, after = arguments[:place], arguments[place + 1 :]
                break
        else:
            return operation(code, *arguments)
        return code.by_option(argument, lambda option: split_up(code, *before, option, *after))

    return split_up
