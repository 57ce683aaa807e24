"""Loading object code into the process, and calling it."""

import ctypes
import pickle
import sys
from array import array
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from gamesearch._portable.primitives import Words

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
"""Before the arguments: the game if it is a record, and how far the stack may grow. On the way
out, they are the result and an error."""

# With this convention ctypes raises whatever a callback left pending.
_Entry = ctypes.PYFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)


class ObjectCode(NamedTuple):
    data: bytes
    imports: tuple[str, ...]
    """The symbols that it needs. An `@njit` helper may need some of numba's."""
    reusable: bool
    """False if it holds addresses that are good in this process only."""


class _ErrorInfo(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class MachineCode:
    def __init__(self, code: ObjectCode) -> None:
        self._engine = new_engine()
        if not all(map(llvm.address_of_symbol, code.imports)):
            from gamesearch.jit.numeric.runtime import provide

            provide(code.imports)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
        self._engine.finalize_object()
        self._entry = _Entry(self._engine.get_function_address(ENTRY))

    def call(self, record: ctypes.Structure, game: int, arguments: Words, stack_floor: int) -> int:
        """Run the kernel with the GIL released, and return its result as a word."""
        words = array("q", (game, stack_floor, *arguments))
        if self._entry(ctypes.addressof(record), words.buffer_info()[0]):
            info = _ErrorInfo.from_address(words[1])
            kind, details, _ = pickle.loads(ctypes.string_at(info.pickled, info.size))
            raise kind(*details or ())
        return words[0]


def new_engine() -> Any:
    """An empty home for object code."""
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
