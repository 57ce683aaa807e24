"""Linking a kernel, and all that it calls, into object code with one entry point."""

import warnings
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.callconv import excinfo_ptr_t
from numba.core.compiler_lock import global_compiler_lock

from gamesearch._portable.record import Record
from gamesearch._portable.rules import Rules
from gamesearch._portable.runner import Kernel
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import Layout
from gamesearch.jit.machine_code import ENTRY, HEADER_WORDS, ObjectCode
from gamesearch.jit.numeric import words
from gamesearch.jit.numeric.boundary import compiled_rules
from gamesearch.jit.numeric.calls import BYTES, WORD, Call, Out
from gamesearch.jit.numeric.kinds import Constant, sessions
from gamesearch.jit.numeric.records import RecordType
from gamesearch.jit.numeric.runtime import start_runtime
from gamesearch.jit.numeric.session import Session
from gamesearch.jit.numeric.unit import Unit
from gamesearch.jit.twins import annotated_shape, argument_shapes, fields_of


class Compiler:
    """Builds kernels for one game. They share the functions that they have in common."""

    def __init__(self, rules: Rules[Any, Any] | type[Record], layout: Layout) -> None:
        """Rules are compiled into the kernels. A record is a game that comes with each call."""
        start_runtime()
        with global_compiler_lock:
            self._session = Session(layout)
        self._game: Any = rules if isinstance(rules, type) else compiled_rules(rules, self._session)

    def build(self, kernel: Kernel, kind: type) -> ObjectCode:
        session, game = self._session, self._game
        shapes = argument_shapes(kernel, 2, session.layout)
        with global_compiler_lock, warnings.catch_warnings(action="ignore"):
            sessions.append(session)
            try:
                game_type = RecordType(game) if isinstance(game, type) else Constant(game)
                given = game_type, RecordType(kind), *map(words.type_of, shapes)
                entry = self._entry(kernel, kind, session.call_to(kernel, *given))
            except Exception:
                if session.refusal:
                    raise session.refusal from session.refusal.__cause__
                raise
            finally:
                sessions.pop()
            return link(entry)

    def _entry(self, kernel: Kernel, kind: type, call: Call) -> Unit:
        """`int entry(record, words)`, as `MachineCode.call` expects it."""
        context, layout = self._session.target, self._session.layout
        unit = Unit(context.codegen(), ENTRY)
        module = unit.create_ir_module(ENTRY)
        parameters = [types.voidptr, types.CPointer(types.int64)]
        body = ir.Function(
            module, context.call_conv.get_function_type(types.none, parameters), "body"
        )
        out = Out(context, ir.IRBuilder(body.append_basic_block()))
        record, header = context.call_conv.get_arguments(body)

        if "stack_floor" in fields_of(kind):
            floor = out.builder.load(out.at(header, 1))
            out.builder.store(floor, RecordType(kind).place(out, record, "stack_floor"))
        shapes, values, place = argument_shapes(kernel, 2, layout), [], out.at(header, HEADER_WORDS)
        with context.push_code_library(unit):
            for shape in shapes:
                values.append(words.load(out, shape, place))
                place = out.at(place, shape.width)
            game = out.builder.inttoptr(out.builder.load(header), BYTES)
            result = call.emit(out, game, record, *values)
        if returns := annotated_shape(kernel.__annotations__["return"], layout):
            words.store(out, returns, result, header)
        context.call_conv.return_native_none(out.builder)

        entry = ir.Function(
            module, ir.FunctionType(ir.IntType(32), [BYTES, WORD.as_pointer()]), ENTRY
        )
        out = Out(context, ir.IRBuilder(entry.append_basic_block()))
        thread = out.c_call("PyEval_SaveThread", BYTES)
        status, _ = context.call_conv.call_function(
            out.builder, body, types.none, parameters, entry.args
        )
        out.c_call("PyEval_RestoreThread", ir.VoidType(), thread)
        error = out.builder.bitcast(out.at(entry.args[1], 1), excinfo_ptr_t.as_pointer())
        out.builder.store(status.excinfoptr, error)
        out.builder.ret(out.builder.zext(status.is_user_exc, ir.IntType(32)))
        context.post_lowering(module, unit)
        unit.add_ir_module(module)
        return unit


def link(entry: Unit) -> ObjectCode:
    """The unit that defines `ENTRY`, and all that it reaches, optimised as one."""
    codegen, libraries = entry.codegen, _reached_from(entry)
    linked = codegen.create_library(ENTRY)
    module = linked._final_module
    # numba's own libraries come last, since only what is wanted by then is taken from them.
    for library in sorted(libraries, key=lambda library: not isinstance(library, Unit)):
        is_unit = isinstance(library, Unit)
        module.link_in(
            library._final_module if is_unit else library._get_module_for_linking(), True
        )
    for each in (*module.functions, *module.global_variables):
        # numba's pass that drops needless reference counts finds those calls by name.
        if not each.is_declaration and each.name not in (ENTRY, "NRT_incref", "NRT_decref"):
            each.linkage = "internal"
    linked._optimize_final_module()

    declared = (*module.functions, *module.global_variables)
    outside = [each.name for each in declared if each.is_declaration]
    imports = tuple(name for name in outside if not name.startswith("llvm."))
    # numba fills these in only in its own engine.
    if any(each.name.startswith(".numba.unresolved") for each in module.global_variables):
        raise Unsuitable("it calls @njit functions that call each other in a circle")
    addresses = any(each.name.startswith("numba.dynamic") for each in module.global_variables)
    return ObjectCode(codegen._tm.emit_object(module), imports, reusable=not addresses)


def _reached_from(entry: Unit) -> list[Any]:
    libraries: list[Any] = [entry]
    for library in libraries:
        if isinstance(library, Unit):
            for callee in library._linking_libraries:
                if callee not in libraries:
                    libraries.append(callee)
    return libraries
