"""What the compiler takes for granted about numba's and llvmlite's insides, a fact to a test."""

import ast
import ctypes
import importlib
from pathlib import Path

import llvmlite.binding as llvm
import numba
import pytest
from llvmlite import ir as llvm_ir

import gamesearch
from gamesearch.jit.machine_code import new_engine


def names_in_use():
    """Each dotted name that the source takes from the two packages."""
    for path in (Path(gamesearch.__file__).parent / "jit").rglob("*.py"):
        nodes, imported = list(ast.walk(ast.parse(path.read_text("utf-8")))), {}
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {each.asname or each.name: prefix + each.name for each in node.names}
        yield from imported.values()
        for node in nodes:
            match node:
                case ast.Attribute(ast.Name(name), attribute) if name in imported:
                    yield f"{imported[name]}.{attribute}"


@pytest.mark.parametrize(
    "name", sorted({name for name in names_in_use() if name.startswith(("numba.", "llvmlite."))})
)
def test_the_name_exists(name):
    first, *parts = name.split(".")
    found = importlib.import_module(first)
    for part in parts:
        is_there = hasattr(found, part) or not hasattr(found, "__path__")
        found = (
            getattr(found, part)
            if is_there
            else importlib.import_module(f"{found.__name__}.{part}")
        )


def read(function):
    from gamesearch.jit.numeric.bytecode import LiteralInterpreter, translate

    return translate(function, LiteralInterpreter).blocks


def expressions_of(function):
    return {each.op for block in read(function).values() for each in block.find_exprs()}


@pytest.mark.parametrize(
    "name", ["get", "store", "_remove_unused_temporaries", "get_global_value", "get_closure_value"]
)
def test_the_interpreter_still_calls_what_is_overridden(name, monkeypatch):
    from gamesearch.jit.numeric.bytecode import LiteralInterpreter

    calls, usual = [], getattr(LiteralInterpreter, name)
    monkeypatch.setattr(
        LiteralInterpreter, name, lambda *given, **named: calls.append(1) or usual(*given, **named)
    )
    read(lambda a: (len(a), name))
    assert calls


def looping(row):
    total = 0
    for first, second in row:
        total += -first * second.real + row[total] + abs(row[0])
    return total, row


def test_the_kinds_of_expression_in_the_untyped_ir():
    assert expressions_of(looping) == {
        *("binop", "inplace_binop", "unary", "cast", "build_tuple", "call"),
        *("getattr", "getitem", "static_getitem"),
        *("getiter", "iternext", "pair_first", "pair_second", "exhaust_iter"),
    }


def test_the_analysis_of_blocks():
    from numba.core import analysis

    blocks = read(looping)
    order = analysis.compute_cfg_from_blocks(blocks).topo_order()
    assert (order[0], set(order)) == (min(blocks), set(blocks))
    used, assigned = analysis.compute_use_defs(blocks)
    assert "total" in assigned[min(blocks)] - used[min(blocks)]
    assert any("total" in names for names in used.values())


class Base:
    def size(self):
        return 1


class Heir(Base):
    def size(self):
        return super().size()


def test_the_table_of_instructions_can_be_edited_for_super():
    assert {"getattr", "call"} <= expressions_of(Heir.size)


@pytest.fixture(scope="module")
def helper():
    helper = numba.njit(lambda a: 7 // a if a < 7 else None, nogil=True, locals={})
    helper.typingctx.resolve_function_type(numba.types.Dispatcher(helper), (numba.int64,), {})
    return helper


def test_typing_a_call_compiles_an_overload(helper):
    compiled = helper.overloads[numba.int64,]
    assert compiled.signature.return_type == numba.optional(numba.int64)
    assert not compiled.objectmode


def test_a_dispatcher_tells_its_settings(helper):
    assert (helper.targetoptions["nogil"], helper.locals, helper._can_compile) == (True, {}, True)
    assert helper.__wrapped__ is helper.py_func


def test_an_overloads_module_defines_the_function_that_is_declared(helper):
    compiled = helper.overloads[numba.int64,]
    declared = helper.targetctx.declare_function(llvm_ir.Module(), compiled.fndesc)
    module = compiled.library._get_module_for_linking()
    assert not module.get_function(declared.name).is_declaration


def test_a_call_of_an_overload_gives_a_status_and_a_value(helper):
    from numba.core.imputils import fix_returning_optional

    context, compiled, module = helper.targetctx, helper.overloads[numba.int64,], llvm_ir.Module()
    word = llvm_ir.IntType(64)
    caller = llvm_ir.Function(module, llvm_ir.FunctionType(word, []), "caller")
    builder = llvm_ir.IRBuilder(caller.append_basic_block())
    status, value = context.call_conv.call_function(
        builder,
        context.declare_function(module, compiled.fndesc),
        compiled.signature.return_type,
        compiled.signature.args,
        [word(1)],
    )
    value = fix_returning_optional(context, builder, compiled.signature, status, value)
    optional = context.make_helper(builder, compiled.signature.return_type, value)
    assert status.is_error.type == optional.valid.type == llvm_ir.IntType(1)
    assert optional.data.type == word


def test_an_array_can_be_made_of_its_parts(helper):
    context, word = helper.targetctx, llvm_ir.IntType(64)
    caller = llvm_ir.Function(llvm_ir.Module(), llvm_ir.FunctionType(word, []), "caller")
    builder, kind = llvm_ir.IRBuilder(caller.append_basic_block()), numba.int64[::1]
    view = context.make_array(kind)(context, builder)
    parts = {"shape": [word(0)], "strides": [word(8)], "itemsize": word(8), "meminfo": None}
    context.populate_array(view, data=view.data.type(None), **parts)
    assert view._getvalue().type == context.get_value_type(kind)


@numba.njit
def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)


@numba.njit
def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)


def test_a_call_in_a_circle_is_marked_by_the_name_of_a_global():
    assert is_even(2)
    module = is_odd.overloads[numba.int64,].library._get_module_for_linking()
    assert any(each.name.startswith(".numba.unresolved") for each in module.global_variables)


def test_the_runtime_gives_its_symbols_to_llvm():
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    rtsys.initialize(cpu_target.target_context)
    assert llvm.address_of_symbol("NRT_MemInfo_alloc_aligned")


def test_llvm_reads_opaque_pointers_and_loads_its_own_object_code():
    engine = new_engine()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(codemodel="jitdefault", jit=True)
    text = "define i64 @first(ptr %row) {\n %item = load i64, ptr %row\n ret i64 %item\n}"
    module = llvm.parse_assembly(text, llvm.create_context())
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(module, builder)
    engine.add_object_file(llvm.ObjectFileRef.from_data(machine.emit_object(module)))
    engine.finalize_object()
    first = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(engine.get_function_address("first"))
    assert first(ctypes.byref(ctypes.c_int64(42))) == 42


@pytest.mark.parametrize("name", ["RunNewModulePassManager", "TargetMachineEmitToMemory"])
def test_llvmlite_keeps_the_bare_function_behind_its_lock(name):
    wrapper = getattr(llvm.ffi.lib, f"LLVMPY_{name}")
    assert wrapper._cfn.argtypes == wrapper.argtypes
