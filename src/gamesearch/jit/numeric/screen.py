"""Refusing rules by their bytecode alone, which takes no compiler and hardly any time."""

import dis
from functools import lru_cache
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any

from gamesearch.jit.handover import Unsuitable
from gamesearch.kernel.rules import Rules

# What numba's IR would hide is listed here too. All else is judged by `exact/body.py`.
_CONSTRUCTS = {
    "a list": ("BUILD_LIST", "UNPACK_EX"),
    "a set": ("BUILD_SET",),
    "a dict": ("BUILD_MAP", "BUILD_CONST_KEY_MAP"),
    "a comprehension, lambda or inner function": ("MAKE_FUNCTION",),
    "`try` or `with`": ("PUSH_EXC_INFO",),
    "`import`": ("IMPORT_NAME",),
    "`del`": ("DELETE_FAST", "DELETE_DEREF", "DELETE_GLOBAL", "DELETE_ATTR", "DELETE_SUBSCR"),
    "`global` or `nonlocal`": ("STORE_GLOBAL", "STORE_DEREF"),
    "assignment to an item or an attribute": ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE"),
    "`match` on a structure": ("MATCH_SEQUENCE", "MATCH_CLASS", "MATCH_MAPPING"),
    "`yield from`": ("SEND",),
}
_BY_OPCODE = {opcode: name for name, opcodes in _CONSTRUCTS.items() for opcode in opcodes}


class Located(Unsuitable):
    """Its reason ends with the function, the file and the line."""


def screen(rules: Rules[Any, Any]) -> None:
    """Look at the members that every search with these rules calls."""
    members: tuple[Any, ...] = (rules.to_move, rules.moves, rules.play, rules.outcome)
    for member in (*members, rules.evaluate, rules.key, rules.exact_key):
        function = getattr(member, "__func__", member)
        if isinstance(function, FunctionType):
            refuse_opcodes(function)


def refuse_opcodes(function: FunctionType) -> None:
    if found := _first_construct(function.__code__):
        raise located(Unsuitable(f"it uses {found[0]}"), function, found[1])


@lru_cache(maxsize=1024)
def _first_construct(code: CodeType) -> tuple[str, int] | None:
    for step in dis.get_instructions(code):
        if step.opname in _BY_OPCODE:
            line = step.positions and step.positions.lineno
            return _BY_OPCODE[step.opname], line or code.co_firstlineno
    return None


def located(error: Unsuitable, function: FunctionType, line: int) -> Unsuitable:
    """The error with the place added, unless it has one from a function further in."""
    if isinstance(error, Located):
        return error
    name = function.__qualname__.rpartition("<locals>.")[2]
    return Located(f"{error} ({name}, {PurePath(function.__code__.co_filename).name}, line {line})")
