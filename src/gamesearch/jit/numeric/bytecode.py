"""From a function to numba's IR, with the bytecode that numba cannot read rewritten first."""

import dis
import inspect
from typing import Any, NamedTuple

from numba.core import bytecode, interpreter, ir

from gamesearch.jit.numeric.calls import Refusal
from gamesearch.jit.numeric.editing import is_expression

_REFUSED = {
    "PUSH_EXC_INFO": ("it uses `try` or `with`", "Test for the case with `if`"),
    "IMPORT_NAME": ("it imports a module", "Move the import to the top of the file"),
    "STORE_GLOBAL": ("it changes a global", "Keep all that changes in the state"),
    "MATCH_SEQUENCE": ("it matches a tuple", "Unpack the tuple, and test its items with `if`"),
    "MATCH_CLASS": ("it matches a class", "Test the fields with `if`"),
    "UNPACK_EX": ("it unpacks with a `*`", "Index or slice the tuple, as in `state[:-1]`"),
}
_YIELD_FROM = ("SEND", "END_SEND", "JUMP_BACKWARD_NO_INTERRUPT")


class Routine(NamedTuple):
    """A function, and the way in which it is to be compiled."""

    function: Any
    captures: bool = False
    """Whether it is a closure whose free variables come as its first arguments."""
    consumer: Any = None
    """`list`, `iter`, `any`, `all` or `sum`, for a generator that is to return what they would."""
    yields: bool = False
    """Whether to yield the items of what it returns, so that those need not be of one type."""

    @property
    def is_generator(self) -> bool:
        return self.yields or inspect.isgeneratorfunction(self.function)

    @property
    def captured(self) -> tuple[str, ...]:
        return tuple(self.function.__code__.co_freevars) if self.captures else ()


def translate(routine: Routine) -> Any:
    identity = bytecode.FunctionIdentity.from_function(routine.function)
    captured = [f"captured_{name}" for name in routine.captured]
    identity.arg_names = captured + identity.arg_names
    identity.arg_count += len(captured)
    code = bytecode.ByteCode(identity)
    set_adds = tuple(f"${each.offset}list_append" for each in code if each.opname == "SET_ADD")
    _rewrite(code)
    function_ir = interpreter.Interpreter(identity).interpret(code)
    for block in function_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            if statement.target.name.startswith(set_adds) and is_expression(
                statement.value, "getattr"
            ):
                statement.value.attr = "add"
    if captured:
        for block in function_ir.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if isinstance(statement.value, ir.FreeVar):
                    statement.value = block.scope.get_exact(captured[statement.value.index])
    return function_ir


def _rewrite(code: Any) -> None:
    source = code.func_id.code
    delegating = False
    for instruction in list(code.table.values()):
        name = instruction.opname
        where = ir.Loc(source.co_filename, instruction.lineno)
        if name in _REFUSED:
            raise Refusal(*_REFUSED[name], loc=where)
        if (
            name == "STORE_DEREF"
            and source._varname_from_oparg(instruction.arg) in source.co_freevars
        ):
            raise Refusal("it uses `nonlocal`", "Return the value instead", where)

        # `yield from items` becomes `yield iter(items)`, which `yields.py` turns into a loop.
        if name == "GET_YIELD_FROM_ITER":
            _become(instruction, "GET_ITER")
            _become(code.table[instruction.next], "NOP")
            delegating = True
        elif delegating and name in _YIELD_FROM:
            _become(instruction, "NOP")
        elif name == "POP_TOP":
            delegating = False
        elif name == "SET_ADD":  # numba looks for the set in the wrong place on the stack.
            _become(instruction, "LIST_APPEND", instruction.arg)
        elif name == "LOAD_SUPER_ATTR":
            _split_super(code, instruction)
    # With no `try`, the handlers that remain only tidy up after an error.
    code.exception_entries = ()


def _become(instruction: Any, name: str, argument: int | None = None) -> None:
    instruction.opname, instruction.opcode, instruction.arg = name, dis.opmap[name], argument


def _split_super(code: Any, instruction: Any) -> None:
    """Python 3.12 has one instruction for `super().name`. Make it `(super, cls, self).name`."""
    argument = instruction.arg >> 2 << 1 | instruction.arg & 1
    load = bytecode.ByteCodeInst(
        instruction.offset + 2, dis.opmap["LOAD_ATTR"], argument, instruction.next
    )
    load.lineno = instruction.lineno
    _become(instruction, "BUILD_TUPLE", 3)
    instruction.next = load.offset
    code.table[load.offset] = load
    code.table = dict(sorted(code.table.items()))
