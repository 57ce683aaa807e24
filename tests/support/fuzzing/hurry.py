"""Machine code with no optimising, which takes most of the time of a compile."""

import re
from contextlib import contextmanager
from unittest import mock

import llvmlite.binding as llvm

from gamesearch.jit import cache
from gamesearch.jit.machine_code import ObjectCode, new_engine
from gamesearch.jit.objects import optimiser

_SHARED_DEFINITION = re.compile(r'^define [^@]*@"gamesearch\.', re.MULTILINE)


@contextmanager
def unoptimised():
    """The shared runtime is as it always is, and nothing else made here reaches the cache."""
    compiled, store, hurried = optimiser.compiled, cache.store, []

    def compile_rules(text, vectorise):
        if _SHARED_DEFINITION.search(text):
            return compiled(text, vectorise)
        hurried.append(_compile(text))
        return hurried[-1]

    with (
        mock.patch.object(optimiser, "compiled", compile_rules),
        mock.patch.object(cache, "store", lambda name, code: code in hurried or store(name, code)),
    ):
        yield


def _compile(text):
    new_engine()  # It starts LLVM.
    target = llvm.Target.from_triple(llvm.get_process_triple())
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = target.create_target_machine(*processor, 0, codemodel="jitdefault", jit=True)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    return ObjectCode(machine.emit_object(module), ())
