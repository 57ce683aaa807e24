"""Users' functions, each compiled once for each set of forms that it is called with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils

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
    split,
)
from gamesearch.jit.numeric.exact.flow import Flow
from gamesearch.jit.numeric.exact.forms import (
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
from gamesearch.jit.numeric.exact.tables import Data
from gamesearch.jit.numeric.screen import located
from gamesearch.jit.numeric.unit import LARGEST_INLINED, Unit

_MOST_VISITS_PER_BLOCK = 30


@dataclass(eq=False)
class Compiled:
    """An LLVM function that returns whether it failed, and then the scalars of its result."""

    unit: Unit
    result: Form | None
    """`None` if it always fails. A generator gives an item, whether it is one, and its frame."""
    variables: list[tuple[str, Form]]
    """What it takes: its parameters, or a generator's frame."""

    @property
    def returned(self) -> Any:
        return ir.LiteralStructType([BIT, *(self.result or NONE).parts])

    def call(self, code: Code, scalars: Sequence[Scalar]) -> Value:
        if self.result is None:
            raise Fails
        code.libraries.append(self.unit)
        code.size += self.unit.size if self.unit.is_inlined else 0
        returned = code.call(self.unit.symbol, self.returned, *scalars)
        count = len(self.returned.elements)
        failed, *parts = (code.builder.extract_value(returned, place) for place in range(count))
        code.fail_if(failed)
        return Value(self.result, tuple(parts))


class Functions:
    def __init__(self, target: Any, new_unit: Callable[[], Unit]) -> None:
        self.target = target
        self._new_unit = new_unit
        self._flows: dict[FunctionType, Flow] = {}
        self._compiled: dict[tuple[FunctionType, tuple[Form, ...]], Compiled] = {}
        self._data: dict[Known, Data] = {}
        self._active: set[FunctionType] = set()

    def data(self, items: Known) -> Data:
        if items not in self._data:
            self._data[items] = Data(self._new_unit(), items.value)
        return self._data[items]

    def draft(self) -> Code:
        """A place for code that is emitted only to learn the forms of its values."""
        function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "draft")
        builder = ir.IRBuilder(function.append_basic_block())
        return Code(self, builder, function.append_basic_block())

    def call(
        self,
        code: Code,
        function: Any,
        given: Sequence[Value],
        named: dict[str, Value] | None = None,
    ) -> Value:
        # A copy of the function for each constant number would take long, and LLVM makes those.
        arguments = [
            code.at_run_time(each) if numbers.type_of(each) in (int, float) else each
            for each in bound(function, given, named or {})
        ]
        forms = tuple(argument.form for argument in arguments)
        if function.__module__ != substitutes.__name__ and any(form.is_iterator for form in forms):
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
            return self._emit(flow, self._infer(flow, forms))
        except Unsuitable:
            raise
        except Exception as error:  # Bytecode that numba cannot read, or a call of an odd kind.
            unsuitable = Unsuitable("it has code that is not numeric")
            raise located(unsuitable, function, function.__code__.co_firstlineno) from error
        finally:
            self._active.remove(function)

    def _infer(self, flow: Flow, forms: tuple[Form, ...]) -> dict[int, Forms]:
        """Emit drafts of the blocks until their variables' forms have stopped widening."""
        entries = {flow.entry: dict(zip(flow.parameters, forms, strict=True))}
        pending = {flow.entry}
        for _ in range(_MOST_VISITS_PER_BLOCK * len(flow.blocks)):
            body = Body(self.draft(), flow, entries)
            label = min(pending, key=flow.order.__getitem__)
            body.emit(label)
            pending = (pending - {label} | body.widened) - {EXIT}
            if not pending:
                return entries
        raise Unsuitable(f"a variable of {flow.function.__name__}() keeps changing its type")

    def _emit(self, flow: Flow, entries: dict[int, Forms]) -> Compiled:
        result = entries.get(EXIT, {}).get(RESULT)
        starts = [flow.entry, *(label for label in flow.resumptions if label in entries)]
        variables = list(dict.fromkeys(each for label in starts for each in entries[label].items()))
        unit = self._new_unit()
        compiled = Compiled(unit, result, variables)
        if flow.is_generator:
            variables.insert(0, (RESUME, INT))
            compiled.result = Tuple((result or NONE, BOOL, Tuple(tuple(f for _, f in variables))))
        frame = Tuple(tuple(form for _, form in variables))

        module = unit.create_ir_module(unit.symbol)
        function = ir.Function(module, ir.FunctionType(compiled.returned, frame.parts), unit.symbol)
        builder = ir.IRBuilder(function.append_basic_block())
        code = Code(self, builder, function.append_basic_block())
        body = Body(code, flow, entries)
        for (name, _), value in zip(variables, split(frame.items, function.args), strict=True):
            body.store(name, value)
        if flow.is_generator:
            body.store(RESULT, blank(result or NONE))
            switch = builder.switch(function.args[0], body.block(flow.entry))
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
        _return(code, given)

        unit.size, unit.is_inlined = code.size, code.size <= LARGEST_INLINED
        if unit.is_inlined:
            function.attributes.add("alwaysinline")
        for library in code.libraries:
            unit.add_linking_library(library)
        unit.add_ir_module(module)
        return compiled


def _unset(form: Form) -> Value:
    """Unlike zeros, this leaves LLVM free to see that a variable only ever holds one constant."""
    return Value(form, tuple(part(ir.Undefined) for part in form.parts))


def _return(code: Code, value: Value) -> None:
    """With one `ret` for success and failure, LLVM sees through the struct once it is inlined."""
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
    builder.ret(cgutils.make_anonymous_struct(builder, scalars))
