"""Compiling one function, for one set of argument types, to an LLVM module."""

import operator
from typing import Any

import numpy as np
from numba.core import compiler, ir, ir_utils, lowering, postproc, typed_passes, types
from numba.core import untyped_passes as untyped
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass

from gamesearch.jit.fingerprint import is_library
from gamesearch.jit.numeric import sums
from gamesearch.jit.numeric.builtins import adding
from gamesearch.jit.numeric.bytecode import Routine, translate
from gamesearch.jit.numeric.calls import Out, Type, Value, plain
from gamesearch.jit.numeric.closures import lift_closures
from gamesearch.jit.numeric.constants import Held
from gamesearch.jit.numeric.editing import Editor
from gamesearch.jit.numeric.folding import Folder
from gamesearch.jit.numeric.idioms import rewrite_idioms
from gamesearch.jit.numeric.kinds import Callee, Own, sessions
from gamesearch.jit.numeric.operators import operation, refuse_overridden
from gamesearch.jit.numeric.yields import consume_yields, expand_yield_from, yield_what_is_returned


class WrongGuess(Exception):
    """A function returns this error's argument, not the type assumed."""


class Unit(JITCodeLibrary):
    """One function's module. It is not optimised until a whole kernel has been linked."""

    def __init__(self, codegen: Any, symbol: str) -> None:
        super().__init__(codegen, symbol)
        self.symbol = symbol
        self.result: Type | None = None
        self.size = 0
        """IR statements, with those of the functions that are inlined into it."""
        self.is_finished = self.is_recursive = self.is_inlined = False
        self.members: set[str] = set()
        """The members of the game that it calls."""
        self.is_listed_generator = False
        self.assumes_result = False
        """Whether its own code was typed on a guess at `result`."""

    def add_linking_library(self, library: Any) -> None:
        if not isinstance(library, Unit):
            library._ensure_finalized()
        self._linking_libraries.append(library)

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        raise NotImplementedError("a generator is passed to a function that cannot take one")


def compile_unit(
    session: Any, unit: Unit, routine: Routine, given: list[Type], result: Type | None
) -> Type:
    """Fill `unit`, and return the type that the function returns."""
    function_ir = translate(routine)
    editor = Editor(function_ir)
    lift_closures(editor, routine.function)
    if routine.yields:
        yield_what_is_returned(editor)
    rewrite_idioms(editor, unit)
    expand_yield_from(editor)
    folder = Folder(editor, routine.function, given, session)
    if routine.consumer:
        consumer = list if routine.consumer is iter else routine.consumer
        consume_yields(editor, consumer, adding(folder.meets_arrays))
    is_generator = routine.is_generator and not routine.consumer
    function_ir.is_generator = function_ir.func_id.is_generator = is_generator
    folder.run()
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)
    postproc.PostProcessor(function_ir).run()
    unit.size = sum(len(block.body) for block in function_ir.blocks.values())

    flags = compiler.Flags()
    flags.nrt = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.boundscheck = not is_library(routine.function)
    pipeline = _Pipeline(session.typing, session.target, unit, tuple(given), result, flags, {})
    compiled = pipeline.compile_ir(function_ir)
    return compiled.signature.return_type


class _Lower(lowering.Lower):
    """numba's lowering, with this compiler's types left to emit their own code."""

    def __init__(
        self, context: Any, unit: Unit, description: Any, *more: Any, **named: Any
    ) -> None:
        description.mangled_name = unit.symbol  # The name that its callers know.
        super().__init__(context, unit, description, *more, **named)

    @property
    def out(self) -> Out:
        return Out(self.context, self.builder)

    def lower_assign(self, kind: Type, statement: Any) -> Value:
        if isinstance(statement.value, ir.Global) and isinstance(statement.value.value, Held):
            call = statement.value.value.call
            return self.out.cast(call.emit(self.out), call.result, kind)
        return super().lower_assign(kind, statement)

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.SetAttr) and isinstance(self._type(statement.target), Own):
            call = self._type(statement.target).assignment(
                statement.attr, self._type(statement.value)
            )
            call.emit(self.out, *self._values(statement.target, statement.value))
        else:
            super().lower_inst(statement)

    def lower_expr(self, kind: Type, expression: Any) -> Value:
        refuse_overridden(expression, [self._type(each) for each in expression.list_vars()])
        if expression.op == "getattr":
            call = sessions[-1].member(self._type(expression.value), expression.attr)
            if call:
                value = call.emit(self.out, *self._values(expression.value))
                return self.out.cast(value, call.result, kind)
        return super().lower_expr(kind, expression)

    def lower_call(self, kind: Type, expression: Any) -> Value:
        callee = self._type(expression.func)
        if summed := self._array_of_floats_summed(expression):
            call = sessions[-1].call_to(sums.array_sum, summed[0])
            return self.out.cast(call.emit(self.out, summed[1]), call.result, kind)
        if not isinstance(callee, Callee):
            return super().lower_call(kind, expression)
        given = [self._type(each) for each in expression.args]
        values = self._values(expression.func, *expression.args)
        if starred := expression.vararg:
            given += list(self._type(starred))
            values += self.out.items(self._type(starred), *self._values(starred))
        keywords = dict(expression.kws)
        kinds = {name: self._type(each) for name, each in keywords.items()}
        call = sessions[-1].call(callee, tuple(given), kinds)
        value = call.emit(self.out, *values, *self._values(*keywords.values()))
        return self.out.cast(value, call.result, kind)

    def lower_binop(self, kind: Type, expression: Any, function: Any) -> Value:
        value = self._operate(kind, function, expression.lhs, expression.rhs)
        return super().lower_binop(kind, expression, function) if value is None else value

    def lower_getitem(self, kind: Type, expression: Any, items: Any, index: Any, sig: Any) -> Value:
        value = self._operate(kind, operator.getitem, items, index)
        return (
            super().lower_getitem(kind, expression, items, index, sig) if value is None else value
        )

    def _array_of_floats_summed(self, call: Any) -> tuple[Type, Value] | None:
        """The array of `array.sum()` or `np.sum(array)`, if the order of adding matters."""
        callee = self._type(call.func)
        name = getattr(callee, "typing_key", None)
        if name == "array.sum" or name == (types.Array, "sum"):
            array, kind, others = call.func, callee.this, call.args
        elif name is np.sum and call.args:
            array, kind, others = call.args[0], self._type(call.args[0]), call.args[1:]
        else:
            return None
        is_whole = not others and not call.kws and getattr(kind, "dtype", None) == types.float64
        return (
            (kind, self.loadvar(array.name)) if is_whole and isinstance(kind, types.Array) else None
        )

    def _operate(self, kind: Type, function: Any, *operands: Any) -> Value | None:
        call = operation(sessions[-1], function, *map(self._type, operands))
        return call and self.out.cast(
            call.emit(self.out, *self._values(*operands)), call.result, kind
        )

    def _type(self, variable: Any) -> Type:
        return self.typeof(variable.name)

    def _values(self, *variables: Any) -> list[Value]:
        return [self.loadvar(variable.name) for variable in variables]


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "gamesearch_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        if state.library.assumes_result and plain(state.return_type) != state.library.result:
            raise WrongGuess(plain(state.return_type))
        return super().run_pass(state)


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("gamesearch")
        for step in (
            untyped.GenericRewrites,
            untyped.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.InlineOverloads,
            typed_passes.IRLegalization,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]
