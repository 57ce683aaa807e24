"""Functions, each compiled once for each set of forms that it is called with."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from types import FunctionType
from typing import Any

from llvmlite import ir

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import numbers, substitutes
from gamesearch.jit.numeric.exact.body import EXIT, RESULT, RESUME, Body, Forms
from gamesearch.jit.numeric.exact.code import (
    Code,
    Fails,
    Scalar,
    Value,
    blank,
    boolean,
    bundle,
    integer,
    known,
    split,
)
from gamesearch.jit.numeric.exact.flow import Flow
from gamesearch.jit.numeric.exact.forms import (
    ADDRESS,
    BIT,
    BOOL,
    INT,
    NONE,
    WORD,
    Form,
    Generator,
    Known,
    Tuple,
)
from gamesearch.jit.numeric.exact.objects import bound
from gamesearch.jit.numeric.exact.tables import ConstantTable
from gamesearch.jit.numeric.reads import look_up
from gamesearch.jit.numeric.screen import located
from gamesearch.jit.readers import ABSENT

LARGEST_INLINED = 400
"""Larger functions are left for LLVM to judge, since each copy of one takes long to optimise."""

_MOST_VISITS_PER_BLOCK = 30


@dataclass(eq=False)
class Compiled:
    """An LLVM function that returns whether it failed, and then the scalars of its result."""

    symbol: str
    result: Form | None
    """`None` if it always fails. A generator gives an item, whether it is one, and its frame."""
    variables: Sequence[tuple[str, Form]] = ()
    """What it takes: its parameters, or a generator's frame."""
    inlined_size: int = 0
    """The statements that a call adds to the caller."""

    @property
    def returned(self) -> Any:
        return ir.LiteralStructType([BIT, *(self.result or NONE).parts])

    def call(self, code: Code, scalars: Sequence[Scalar], data: Scalar = None) -> Value:
        if self.result is None:
            raise Fails
        code.size += self.inlined_size
        returned = code.call(self.symbol, self.returned, data or code.data, *scalars)
        places = range(len(self.returned.elements))
        failed, *parts = (code.builder.extract_value(returned, place) for place in places)
        code.fail_if(failed)
        return Value(self.result, tuple(parts))


class Functions:
    """The context of one compile: an LLVM module, and the functions that it has so far.

    `members.py` has a subclass for rules, and `build.py` has one for kernels.
    """

    is_trusted = False
    """Whether its ints overflow only to be wrapped, and no variable is read before it is set."""

    def __init__(self) -> None:
        self.module = ir.Module()
        self.helpers: dict[int, Any] = {}
        """The modules of `@njit` functions, which it has to be linked with."""
        self._flows: dict[FunctionType, Flow] = {}
        self._compiled: dict[tuple[FunctionType, tuple[Form, ...]], Compiled] = {}
        self._data: dict[Known, ConstantTable] = {}
        self._active: set[FunctionType] = set()
        self._serials = count()

    def read(self, code: Code, how: str, holder: object, what: Any) -> Value:
        value = look_up(how, holder, what)
        if value is ABSENT:
            raise Fails
        return known(value)

    def returned(self, code: Code, function: FunctionType, value: Value) -> Value:
        """What `return value` gives."""
        return value

    def data(self, items: Known) -> ConstantTable:
        """The constant table with these items, which is added to the module once."""
        if items not in self._data:
            self._data[items] = ConstantTable(self.module, items.value)
        return self._data[items]

    def scratch(self) -> Code:
        """A place for code that is emitted only to learn the forms of its values."""
        function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "scratch")
        builder = ir.IRBuilder(function.append_basic_block())
        return Code(self, builder, function.append_basic_block(), ADDRESS(None))

    def new_symbol(self, name: str) -> str:
        return f"{name}.{next(self._serials)}"

    def define(self, compiled: Compiled, takes: Sequence[Form]) -> tuple[Code, list[Value]]:
        """The start of a function, and its arguments. It ends with `give_back`."""
        kind = ir.FunctionType(compiled.returned, [ADDRESS, *Tuple(tuple(takes)).parts])
        declared = self.module.globals.get(compiled.symbol)
        function = declared or ir.Function(self.module, kind, compiled.symbol)
        function.attributes.add("nounwind")
        builder = ir.IRBuilder(function.append_basic_block())
        code = Code(self, builder, function.append_basic_block(), function.args[0])
        return code, split(takes, function.args[1:])

    def call(
        self,
        code: Code,
        function: Any,
        given: Sequence[Value],
        named: dict[str, Value] | None = None,
    ) -> Value:
        """Emit a call, and compile the function for these arguments' forms if that is new."""
        # Specialising for each constant number would take long, and LLVM's inlining does it anyway.
        arguments = [
            code.at_run_time(each) if numbers.type_of(each) in (int, float) else each
            for each in bound(code, function, given, named or {})
        ]
        forms = tuple(argument.form for argument in arguments)
        if not substitutes.is_substitute(function) and any(form.is_iterator for form in forms):
            raise Unsuitable("it passes an iterator to a function")
        if (function, forms) not in self._compiled:
            self._compiled[function, forms] = self._compile(function, forms)
        compiled, flow = self._compiled[function, forms], self._flows[function]
        if not flow.is_generator:
            return compiled.call(code, bundle(arguments).parts)
        first = {
            (name, each.form): each for name, each in zip(flow.parameters, arguments, strict=True)
        }
        first[RESUME, INT] = integer(WORD(flow.entry))
        frame = bundle(
            [first.get(variable) or _unset(variable[1]) for variable in compiled.variables]
        )
        assert isinstance(frame.form, Tuple)
        return Value(Generator(compiled, frame.form), frame.parts)

    def _compile(self, function: FunctionType, forms: tuple[Form, ...]) -> Compiled:
        if function in self._active:
            raise Unsuitable(f"{function.__name__}() calls itself")
        self._active.add(function)
        try:
            if function not in self._flows:
                self._flows[function] = Flow(function)
            flow = self._flows[function]
            compiled = self._declare(function, forms)
            code = self._emit(compiled, flow, self._infer(flow, forms))
            self._place(function, compiled, code)
            return compiled
        except Unsuitable:
            raise
        except Exception as error:  # Bytecode that numba cannot read, or a call of an odd kind.
            unsuitable = Unsuitable("it has code that is not numeric")
            raise located(unsuitable, function, function.__code__.co_firstlineno) from error
        finally:
            self._active.remove(function)

    def _declare(self, function: FunctionType, forms: tuple[Form, ...]) -> Compiled:
        return Compiled(self.new_symbol("function"), None)

    def _place(self, function: FunctionType, compiled: Compiled, code: Code) -> None:
        """Decide whether the function is to be inlined."""
        if code.size <= LARGEST_INLINED:
            compiled.inlined_size = code.size
            code.builder.function.attributes.add("alwaysinline")

    def _infer(self, flow: Flow, forms: tuple[Form, ...]) -> dict[int, Forms]:
        """Type inference: emit each block as scratch code, until no variable's form widens."""
        entries = {flow.entry: dict(zip(flow.parameters, forms, strict=True))}
        pending = {flow.entry}
        for _ in range(_MOST_VISITS_PER_BLOCK * len(flow.blocks)):
            body = Body(self.scratch(), flow, entries)
            label = min(pending, key=flow.order.__getitem__)
            body.emit(label)
            pending = (pending - {label} | body.widened) - {EXIT}
            if not pending:
                return entries
        raise Unsuitable(f"a variable of {flow.function.__name__}() keeps changing its type")

    def _emit(self, compiled: Compiled, flow: Flow, entries: dict[int, Forms]) -> Code:
        result = entries.get(EXIT, {}).get(RESULT)
        starts = [flow.entry, *(label for label in flow.resumptions if label in entries)]
        variables = list(dict.fromkeys(each for label in starts for each in entries[label].items()))
        compiled.result, compiled.variables = result, variables
        if flow.is_generator:
            variables.insert(0, (RESUME, INT))
            compiled.result = Tuple((result or NONE, BOOL, Tuple(tuple(f for _, f in variables))))

        code, arguments = self.define(compiled, [form for _, form in variables])
        builder, body = code.builder, Body(code, flow, entries)
        for (name, _), value in zip(variables, arguments, strict=True):
            body.store(name, value)
        if flow.is_generator:
            body.store(RESULT, blank(result or NONE))
            switch = builder.switch(arguments[0].scalar, body.block(flow.entry))
            for label in starts[1:]:
                switch.add_case(WORD(label), body.block(label))
        else:
            builder.branch(body.block(flow.entry))
        for label in sorted(entries.keys() - {EXIT}, key=flow.order.__getitem__):
            builder.position_at_end(body.block(label))
            body.emit(label)
        assert not body.widened

        builder.position_at_end(body.block(EXIT))
        given = body.load(RESULT, result or NONE)
        if flow.is_generator:
            kept = bundle([body.load(*variable) for variable in variables])
            given = bundle(
                [given, boolean(builder.icmp_signed("!=", kept.scalar, WORD(EXIT))), kept]
            )
        give_back(code, given)
        return code


def _unset(form: Form) -> Value:
    """An undefined value. Unlike zeros, it lets LLVM see that a variable holds one constant."""
    return Value(form, tuple(part(ir.Undefined) for part in form.parts))


def give_back(code: Code, value: Value) -> None:
    """End a function. With a single `ret`, LLVM sees through the struct once it is inlined."""
    builder = code.builder
    success, end = builder.block, builder.append_basic_block()
    for block in (success, code.failure):
        builder.position_at_end(block)
        builder.branch(end)
    builder.position_at_end(end)
    scalars = []
    for pair in ((BIT(0), BIT(1)), *zip(value.parts, _unset(value.form).parts, strict=True)):
        scalars.append(builder.phi(pair[0].type))
        scalars[-1].add_incoming(pair[0], success)
        scalars[-1].add_incoming(pair[1], code.failure)
    returned = builder.function.ftype.return_type(ir.Undefined)
    for place, scalar in enumerate(scalars):
        returned = builder.insert_value(returned, scalar, place)
    builder.ret(returned)
