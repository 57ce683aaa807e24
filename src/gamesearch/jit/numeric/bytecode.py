"""From a function to numba's untyped IR."""

import dis
from types import FunctionType
from typing import Any

from numba.core import bytecode, interpreter, ir


class LiteralInterpreter(interpreter.Interpreter):
    """Keeps each load and store as the bytecode has it.

    numba's own shortcuts through temporaries give the wrong value for `a, b = (b := 3), a`.
    """

    def get(self, name: str) -> Any:
        return self.current_scope.get(name)

    def store(self, value: Any, name: str, redefine: bool = False) -> Any:
        scope = self.current_scope
        target = (scope.redefine if redefine else scope.get_or_define)(name, loc=self.loc)
        self.current_block.append(ir.Assign(value, target, self.loc))
        self.definitions[target.name].append(value)
        return target

    def _remove_unused_temporaries(self) -> None:
        pass


def translate(function: FunctionType, reader: Any = interpreter.Interpreter) -> Any:
    """numba's IR for a function, which must have no `try` or `with`."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = bytecode.ByteCode(identity)
    for instruction in list(code.table.values()):
        if instruction.opname == "LOAD_SUPER_ATTR":
            _split_super(code, instruction)
    # The handlers that remain only tidy up after an error.
    code.exception_entries = ()
    return reader(identity).interpret(code)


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
