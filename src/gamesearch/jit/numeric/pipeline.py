"""Compiling one function of a kernel, for one set of argument types, to an LLVM module."""

from types import FunctionType
from typing import Any

from numba.core import compiler, ir, ir_utils, lowering, postproc, typed_passes
from numba.core import untyped_passes as untyped
from numba.core.compiler_machinery import PassManager, register_pass

from gamesearch.jit.numeric.bytecode import translate
from gamesearch.jit.numeric.calls import Out, Type, Value
from gamesearch.jit.numeric.constants import Held
from gamesearch.jit.numeric.editing import Editor
from gamesearch.jit.numeric.folding import Folder
from gamesearch.jit.numeric.kinds import Callee, Own, sessions
from gamesearch.jit.numeric.unit import Unit


def compile_unit(
    session: Any, unit: Unit, function: FunctionType, given: list[Type], result: Type | None
) -> Type:
    """Fill `unit`, and return the type that the function returns."""
    function_ir = translate(function)
    Folder(Editor(function_ir), given, session).run()
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)
    postproc.PostProcessor(function_ir).run()
    unit.size = sum(len(block.body) for block in function_ir.blocks.values())

    flags = compiler.Flags()
    flags.nrt = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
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
        if expression.op == "getattr":
            call = sessions[-1].member(self._type(expression.value), expression.attr)
            if call:
                value = call.emit(self.out, *self._values(expression.value))
                return self.out.cast(value, call.result, kind)
        return super().lower_expr(kind, expression)

    def lower_call(self, kind: Type, expression: Any) -> Value:
        callee = self._type(expression.func)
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

    def _type(self, variable: Any) -> Type:
        return self.typeof(variable.name)

    def _values(self, *variables: Any) -> list[Value]:
        return [self.loadvar(variable.name) for variable in variables]


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "gamesearch_lowering"
    lowering_class = _Lower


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
