"""From LLVM IR to object code; loading that into the process, and calling it."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from gamesearch.jit.handover import Unsuitable

ENTRY = "gamesearch_entry"
# Python's own counter, which needs no GIL, so that both paths read one clock.
CLOCK = "PyTime_PerfCounterRaw" if sys.version_info >= (3, 13) else "_PyTime_GetPerfCounter"
_PYTHON_SYMBOLS = (
    CLOCK,
    "PyEval_RestoreThread",
    "PyEval_SaveThread",
    "PyGILState_Ensure",
    "PyGILState_Release",
    "PyObject_CallMethod",
    "Py_DecRef",
)
HEADER_WORDS = 2
"""Before the arguments: the game, and how far the stack may grow. The result replaces the first."""

# With this convention ctypes raises whatever a callback left pending.
_Entry = ctypes.PYFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)


class ObjectCode(NamedTuple):
    """An object file, as LLVM emits it and the cache stores it."""

    data: bytes
    imports: tuple[str, ...]
    """The symbols that it needs. An `@njit` helper may need some of numba's."""


class Failed(Unsuitable):
    """Machine code has met an error, or a number that only Python can handle."""


class MachineCode:
    """Object code that is loaded into this process, for as long as this object lives."""

    def __init__(self, code: ObjectCode) -> None:
        self._engine = new_engine()
        if not all(map(llvm.address_of_symbol, code.imports)):
            from gamesearch.jit.numeric.runtime import provide

            provide(code.imports)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
        self._engine.finalize_object()
        self.entry = _Entry(self._engine.get_function_address(ENTRY))
        """The kernel. It releases the GIL, and returns whether it failed."""


def parse(*pieces: str | bytes, shares_context: bool = False) -> Any:
    """One module from LLVM's text and bitcode.

    A module that is to be linked with numba's must share numba's LLVM context.
    """
    context = llvm.get_global_context() if shares_context else llvm.create_context()
    modules = [
        (llvm.parse_assembly if isinstance(piece, str) else llvm.parse_bitcode)(piece, context)
        for piece in pieces
    ]
    for module in modules:
        module.triple, module.data_layout = _machine().triple, str(_machine().target_data)
        module.verify()
    for module in modules[1:]:
        modules[0].link_in(module)
    return modules[0]


def tidy(module: Any, is_exported: Callable[[str], bool]) -> None:
    """Drop unused functions and globals, and move variables from the stack to registers."""
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and not is_exported(each.name):
            each.linkage = "internal"
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, _pass_builder())


def _pass_builder() -> Any:
    tuning = llvm.create_pipeline_tuning_options(3)
    # Rules have few long loops, but often do the same to a bitboard in each of four directions.
    tuning.loop_vectorization, tuning.slp_vectorization = False, True
    return llvm.create_pass_builder(_machine(), tuning)


def object_code(module: Any) -> ObjectCode:
    """`ENTRY` and all that it calls, optimised as one."""
    tidy(module, ENTRY.__eq__)
    builder = _pass_builder()
    builder.getModulePassManager().run(module, builder)
    declared = (*module.functions, *module.global_variables)
    outside = [each.name for each in declared if each.is_declaration]
    imports = tuple(name for name in outside if not name.startswith("llvm."))
    return ObjectCode(_machine().emit_object(module), imports)


@cache
def _machine() -> Any:
    _start_llvm()
    features = llvm.get_host_cpu_features()
    # Given AVX-512, LLVM packs unlike operations into one vector, and shuffles more than it saves.
    features.update({name: False for name in features if name.startswith(("avx512", "avx10"))})
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(), features.flatten(), 3, codemodel="jitdefault", jit=True
    )


def new_engine() -> Any:
    """An empty execution engine, to load object code into."""
    _start_llvm()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


@cache
def _start_llvm() -> None:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for name in _PYTHON_SYMBOLS:
        llvm.add_symbol(name, ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value)


@cache
def processor() -> str:
    """What the object code was tuned for; it may not run on any other."""
    features = llvm.get_host_cpu_features().flatten()
    return f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features}"
