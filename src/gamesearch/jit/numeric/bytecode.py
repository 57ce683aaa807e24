"""From a function to numba's untyped IR."""

import dis
from types import FunctionType
from typing import Any

from numba.core import bytecode, interpreter


def translate(function: FunctionType) -> Any:
    """The function must have no `try` or `with`."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = bytecode.ByteCode(identity)
    for instruction in list(code.table.values()):
        if instruction.opname == "LOAD_SUPER_ATTR":
            _split_super(code, instruction)
    # The handlers that remain only tidy up after an error.
    code.exception_entries = ()
    return interpreter.Interpreter(identity).interpret(code)


def _split_super(code: Any, instruction: Any) -> None:
    """Python 3.12 has one instruction for `super().name`. Make it `(super, cls, self).name`."""
    argument = instruction.arg >> 2 << 1 | instruction.arg & 1
    load = bytecode.ByteCodeInst(
        instruction.offset + 2, dis.opmap["LOAD_ATTR"], argument, instruction.next
    )
    load.lineno = instruction.lineno
    instruction.opname, instruction.opcode = "BUILD_TUPLE", dis.opmap["BUILD_TUPLE"]
    instruction.arg, instruction.next = 3, load.offset
    code.table[load.offset] = load
    code.table = dict(sorted(code.table.items()))
