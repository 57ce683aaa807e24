"""From LLVM IR to object code, on a thread of its own, so that several modules compile at once."""

import ctypes
import re
from typing import Any

import llvmlite.binding as llvm

from gamesearch.jit.machine_code import ObjectCode, new_engine

_IMPORT = re.compile(r'^declare [^@]*@"?(?!"|llvm\.)([^"(]+)', re.MULTILINE)


def compiled(text: str, vectorise: bool = False) -> ObjectCode:
    """Most loops over a game's lists are too short to gain by vector instructions."""
    new_engine()  # It starts LLVM.
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
        2,
        codemodel="jitdefault",
        jit=True,
    )
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(2)
    tuning.loop_unrolling, tuning.loop_vectorization = False, vectorise
    builder = llvm.create_pass_builder(machine, tuning)
    _unlocked("RunNewModulePassManager")(builder.getModulePassManager(), module, builder)
    # To ask LLVM would take many calls, each of which may have to wait for the GIL.
    return ObjectCode(_object_file(machine, module), tuple(_IMPORT.findall(text)))


def _object_file(machine: Any, module: Any) -> bytes:
    library = llvm.ffi.lib
    with llvm.ffi.OutputString() as error:
        buffer = _unlocked("TargetMachineEmitToMemory")(machine, module, 1, error)
        if not buffer:
            raise RuntimeError(str(error))
    try:
        start, size = library.LLVMPY_GetBufferStart(buffer), library.LLVMPY_GetBufferSize(buffer)
        return ctypes.string_at(start, size)
    finally:
        library.LLVMPY_DisposeMemoryBuffer(buffer)


def _unlocked(name: str) -> Any:
    """llvmlite locks every call. LLVM needs no lock for a context and a machine of our own."""
    return getattr(llvm.ffi.lib, f"LLVMPY_{name}")._cfn
