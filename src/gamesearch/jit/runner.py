"""The compiled path."""

import os
import threading
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any

from gamesearch._portable.record import Record
from gamesearch._portable.rules import MEMBERS, Rules
from gamesearch._portable.runner import AnyRecord, Kernel, PythonRunner, Runner
from gamesearch._portable.shape import Shape, shape_of
from gamesearch.game import Game, State
from gamesearch.jit.fingerprint import Fingerprint
from gamesearch.jit.kernels import keep
from gamesearch.jit.layout import Layout, find_layout
from gamesearch.jit.numeric.program import Program
from gamesearch.jit.twins import new_twin

_MOST_PROGRAMS = 32
_programs: dict[object, Program] = {}
_layouts: dict[object, Layout] = {}
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire,
        after_in_parent=_lock.release,
        after_in_child=_lock._at_fork_reinit,  # type: ignore[attr-defined]
    )


class CompiledRunner:
    compiled = True

    def __init__(self, program: Program) -> None:
        self.key_shape: Shape | None = program.layout.key
        self._program = program

    def new(self, kind: type[AnyRecord], *arguments: Any) -> AnyRecord:
        record: AnyRecord = new_twin(kind, self._program.layout, *arguments)
        return record

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        twin: Any = record
        with _lock:
            return partial(self._program.kernel(kernel, twin._kind), twin)


def compiled_runner(rules: Rules[Any, Any], state: object) -> Runner:
    program = _program(rules, state)
    # With no move to make there is no search to compile, and no way to learn what a move is.
    return CompiledRunner(program) if program else PythonRunner(rules)


def check_compiled(game: Game[State, Any], state: State) -> None:
    """Nothing is compared: the compiled rules are exact by construction."""


def _program(rules: Rules[Any, Any], state: object) -> Program | None:
    members = [getattr(rules, name) for name in MEMBERS]
    kind = shape_of(state), type(state)
    key = *map(_identity, members), kind
    program = _programs.get(key)
    if program and program.fingerprint.is_current():
        return program

    fingerprint = Fingerprint(*members, repr(rules.flags()))
    layout = _layouts.get((fingerprint.digest, kind)) or find_layout(rules, state)
    if layout is None:
        return None
    with _lock:
        keep(_layouts, (fingerprint.digest, kind), layout, 8 * _MOST_PROGRAMS)
        fingerprint.add(*layout.classes())
        return keep(_programs, key, Program(rules, layout, fingerprint), _MOST_PROGRAMS)


def _identity(member: object) -> object:
    if isinstance(member, MethodType):
        return id(member.__self__), id(member.__func__)
    return id(member)
