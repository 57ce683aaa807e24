"""What a function's bytecode shows: the names that it reads and writes, and a digest of it."""

import dis
import hashlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any, NamedTuple

# The scope of a name that is written: one of these two, or the class whose method writes `self.x`.
GLOBAL, CLOSURE = "<global>", "<closure>"

# Calls that change their object. Many a method named `add` or `update` changes nothing.
_MUTATORS = ("append", "setdefault")
_STORES = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE")
_CONSTRUCTORS = ("__init__", "__post_init__", "__new__")


class Names(NamedTuple):
    """The names in a function, and in the functions and comprehensions inside it."""

    globals: frozenset[str]
    attributes: frozenset[str]
    written: frozenset[tuple[str, str]]
    """The scope and name of each thing that it assigns to, or changes in place."""


@lru_cache(maxsize=4096)
def names_in(code: CodeType, qualified_name: str) -> Names:
    """`qualified_name` is an argument so that the cache tells equal code in two classes apart."""
    global_names: set[str] = set()
    attributes: set[str] = set()
    for step in dis.get_instructions(code):
        if step.opcode in dis.hasname:
            (global_names if "GLOBAL" in step.opname else attributes).add(step.argval)
    class_name, _, name = qualified_name.rpartition(".")
    written = set() if name in _CONSTRUCTORS else _written_by(code, class_name)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = names_in(constant, qualified_name)
            global_names |= inner.globals
            attributes |= inner.attributes
            written |= inner.written - {(CLOSURE, local) for local in code.co_cellvars}
    return Names(frozenset(global_names), frozenset(attributes), frozenset(written))


@lru_cache(maxsize=4096)
def digest_of(code: CodeType) -> str:
    """The same for the same code in any process, whatever its file and line numbers."""
    constants = [digest_of(each) if isinstance(each, CodeType) else each for each in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_qualname
    counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
    return hashlib.sha256(repr((code.co_code, constants, names, counts)).encode()).hexdigest()


def _written_by(code: CodeType, class_name: str) -> set[tuple[str, str]]:
    """The scope and name of each thing that the code writes to.

    The instructions for `self.memo[key] = x` all start at the same line and column. That is how
    they are joined into one path, here the class's name and then "memo".
    """
    written: list[list[str]] = []
    paths: dict[object, list[str]] = {}
    for operation, name, where in _single_steps(code):
        if where is None or where.col_offset is None:
            continue
        path = paths.setdefault((where.lineno, where.col_offset), [])
        if operation.startswith(("LOAD_FAST", "LOAD_DEREF")) and name in ("self", "cls"):
            path[:] = [class_name]
        elif operation.endswith("_GLOBAL"):
            path[:] = GLOBAL, name
        elif operation.endswith("_DEREF") and name in code.co_freevars:
            path[:] = CLOSURE, name
        elif operation.endswith(("_ATTR", "_METHOD")) and path:
            if name in _MUTATORS:
                written.append(path[:])
            if name != path[-1]:  # `self.calls += 1` names it twice.
                path.append(name)
        if operation in _STORES:
            written.append(path[:])
    # `Game.calls` is a global's attribute, and is the same place as `cls.calls`.
    return {(p[-2], p[-1]) for p in written if len(p) == 2 or (len(p) == 3 and p[0] == GLOBAL)}


def _single_steps(code: CodeType) -> Iterator[tuple[str, Any, dis.Positions | None]]:
    """Each step's operation, name and position. From Python 3.13 one instruction may do two."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for step, following in pairwise([*steps, steps[-1]]):
        if step.opname.count("_FAST") < 2:
            yield step.opname, step.argval, step.positions
            continue
        yield step.opname, step.argval[0], step.positions
        # An attribute starts where its object does. `self.calls += 1` first copies the object.
        is_used = following.opname.endswith("_ATTR") or following.opname == "COPY"
        if is_used and step.opname.endswith(("LOAD_FAST", "LOAD_FAST_BORROW")):
            yield "LOAD_FAST", step.argval[1], following.positions
