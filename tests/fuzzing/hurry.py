"""Machine code with no optimising, which takes most of the time of a compile."""

from contextlib import contextmanager
from unittest import mock

import llvmlite.binding as llvm

from gamesearch.jit.machine_code import ObjectCode
from gamesearch.jit.objects import linking


@contextmanager
def unoptimised():
    """The shared runtime is as it always is, and nothing made here reaches the cache."""
    linking._load_unit("runtime")
    with mock.patch.object(linking, "_compile", _compile):
        yield


def _compile(text):
    target = llvm.Target.from_triple(llvm.get_process_triple())
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = target.create_target_machine(*processor, 0, codemodel="jitdefault", jit=True)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    return ObjectCode(machine.emit_object(module), (), reusable=False)
