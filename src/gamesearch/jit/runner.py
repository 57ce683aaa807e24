"""Choosing a game's route: the numeric one where that is exact, or else the object route."""

import logging
import os
import threading
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import TYPE_CHECKING, Any

from gamesearch._portable.record import Record
from gamesearch._portable.rules import MEMBERS, Rules
from gamesearch._portable.runner import RECURSION, AnyRecord, Handover, Kernel, PythonRunner, Runner
from gamesearch._portable.shape import Shape, shape_of
from gamesearch.errors import GameSearchError, GameWarning, warn
from gamesearch.jit.fingerprint import Fingerprint
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.kernels import keep
from gamesearch.jit.layout import Layout, find_layout, fits
from gamesearch.jit.numeric.program import Program
from gamesearch.jit.numeric.screen import screen
from gamesearch.jit.twins import new_twin

if TYPE_CHECKING:
    from gamesearch.jit.objects.game import CompiledGame

_MOST_GAMES = 32
_OWN_FAULT = (
    "The compiler failed on these rules, which is a fault in gamesearch. "
    "Please report what the `gamesearch` logger says at level DEBUG"
)
_programs: dict[object, Program] = {}
_layouts: dict[object, Layout] = {}
_games: dict[object, "CompiledGame"] = {}
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire,
        after_in_parent=_lock.release,
        after_in_child=_lock._at_fork_reinit,  # type: ignore[attr-defined]
    )


class _NumericRunner:
    route = "numeric"

    def __init__(self, program: Program) -> None:
        self.key_shape: Shape | None = program.layout.key
        self._program = program

    def new(self, kind: type[AnyRecord], *arguments: Any) -> AnyRecord:
        record: AnyRecord = new_twin(kind, self._program.layout, *arguments)
        return record

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        twin: Any = record
        return partial(self._program.kernel(kernel, twin._kind), twin)


class _OnTrial:
    """A route's runner. If the route turns out not to suit the game, the search starts again."""

    def __init__(self, runner: Runner, program: "Program | CompiledGame") -> None:
        self.route, self.key_shape, self.new = runner.route, runner.key_shape, runner.new
        self._runner, self._program = runner, program

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        with _lock, RECURSION.room():
            return partial(self._attempt, self._attempt(self._runner.prepare, kernel, record))

    def _attempt(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Unsuitable as reason:
            self._program.unsuitable = str(reason)
            logging.getLogger("gamesearch").debug("Leaving the %s route: %s", self.route, reason)
            raise Handover(partial(setattr, self._program, "unsuitable", "")) from None


def compiled_runner(rules: Rules[Any, Any], state: object, *, any_keys: bool) -> Runner:
    """`any_keys` says that the table holds keys that only the object route can read."""
    if not any_keys and (program := _numeric_program(rules, state)):
        return _OnTrial(_NumericRunner(program), program)
    from gamesearch.jit.objects.runner import ObjectRunner

    try:
        with _lock, RECURSION.room():  # A state may keep a long chain of the states before it.
            game = _compiled_game(rules, state)
            runner = ObjectRunner(game, rules, state)
    except (GameSearchError, Warning):
        raise
    except Exception:  # Python can still give the answer.
        logging.getLogger("gamesearch").debug("The compiler failed", exc_info=True)
        return _in_python(rules, _OWN_FAULT)
    return _in_python(rules, game.unsuitable) if game.unsuitable else _OnTrial(runner, game)


def _in_python(rules: Rules[Any, Any], reason: str) -> Runner:
    warn(
        f"This search runs in Python, in spite of jit=True. {reason}, or pass jit=False.",
        GameWarning,
    )
    return PythonRunner(rules)


def _numeric_program(rules: Rules[Any, Any], state: object) -> Program | None:
    shape = shape_of(state)
    if shape is None or not fits(shape, state):
        return None
    members = [getattr(rules, name) for name in MEMBERS]
    key = *map(_identity, members), shape, type(state)
    program = _programs.get(key)
    if not (program and program.fingerprint.is_current()):
        try:
            screen(rules)
            fingerprint = Fingerprint(*members, repr(rules.flags()))
            facts = fingerprint.digest, shape, type(state)
            layout = _layouts.get(facts) or find_layout(rules, state)
        except Unsuitable as reason:
            logging.getLogger("gamesearch").debug("Not on the numeric route: %s", reason)
            return None
        if layout is None:
            return None
        with _lock:
            keep(_layouts, facts, layout, 8 * _MOST_GAMES)
            fingerprint.add(*layout.classes())
            program = keep(_programs, key, Program(rules, layout, fingerprint), _MOST_GAMES)
    return None if program.unsuitable else program


def _compiled_game(rules: Rules[Any, Any], state: object) -> "CompiledGame":
    from gamesearch.jit.objects.game import CompiledGame

    whole = Rules(
        rules.game, rules.evaluate if rules.estimating else None, estimating=True, keyed=True
    )
    key = tuple(_identity(getattr(whole, name)) for name in MEMBERS)
    return _games.get(key) or keep(_games, key, CompiledGame(whole, state), _MOST_GAMES)


def _identity(member: object) -> object:
    if isinstance(member, MethodType):
        return id(member.__self__), id(member.__func__)
    return id(member)
