"""Choosing a game's route: the numeric one where that is exact, or else the object route."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from gamesearch.errors import CompileError, GameSearchError, GameWarning
from gamesearch.introspection.origin import warn
from gamesearch.jit.handover import OWN_FAULT, Unsuitable
from gamesearch.jit.machine_code import Failed
from gamesearch.jit.numeric.program import Program, program_for
from gamesearch.jit.shapes import fits
from gamesearch.jit.structs import RecordStruct, new_struct
from gamesearch.jit.watchlist import checker_for
from gamesearch.kernel.move_references import SMALL_MOVES
from gamesearch.kernel.primitives import hash_words
from gamesearch.kernel.record import Record
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.runner import RECURSION, AnyRecord, Handover, Kernel, PythonRunner, Runner
from gamesearch.kernel.shape import INT, Shape

if TYPE_CHECKING:
    from gamesearch.jit.objects.game import CompiledGame


class _NumericRunner:
    """Runs kernels that have the game's rules compiled into them."""

    route = "numeric"

    def __init__(self, program: Program) -> None:
        self.key_shape: Shape | None = program.shapes.key
        self._program = program
        self._is_current: Callable[[], bool] | None = None

    def hash_move(self, move: Any) -> int:
        shape = self._program.shapes.move
        words = shape.pack(move)
        if shape == INT and 0 <= words[0] < SMALL_MOVES:
            return 2 * words[0] + 1
        return hash_words(words) >> 2 << 1 | 2

    def new(self, kind: type[AnyRecord], *arguments: Any) -> AnyRecord:
        record: AnyRecord = new_struct(kind, self._program.shapes, *arguments)
        return record

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        struct = cast(RecordStruct, record)
        try:
            compiled = self._program.kernels.get(kernel, struct._kind)
        except Unsuitable as reason:
            raise self._leave(reason) from None
        return compiled.bind(struct, self._program.address, self._leave)

    def serves(self, state: object) -> bool:
        """Whether its code is still valid for the rules, and takes this state."""
        program = self._program
        if self._is_current is None:
            self._is_current = checker_for([unit.log.watchlist for unit in program.units])
        return not program.unsuitable and fits(program.shapes.state, state) and self._is_current()

    def _leave(self, reason: Unsuitable) -> Handover:
        self._program.keep()  # The next attempt must find it, however long this one took.
        why = self._program.failure() if isinstance(reason, Failed) else str(reason)
        return _leave(self.route, self._program, why)


class _GuardedObjectRunner:
    """The object route's runner. If it turns out not to suit the game, the search starts again."""

    def __init__(self, runner: Runner, game: "CompiledGame") -> None:
        self.route, self.key_shape, self.new = runner.route, runner.key_shape, runner.new
        self.hash_move = runner.hash_move
        self._runner, self._game = runner, game

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        with RECURSION.room():
            return partial(self._attempt, self._attempt(self._runner.prepare, kernel, record))

    def _attempt(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Unsuitable as reason:
            raise _leave(self.route, self._game, str(reason)) from None


def _leave(route: str, program: "Program | CompiledGame", reason: str) -> Handover:
    """Mark the program as unsuitable, and return the error that starts the search again."""
    program.unsuitable = reason
    logging.getLogger("gamesearch").debug("Leaving the %s route: %s", route, reason)
    return Handover(partial(setattr, program, "unsuitable", ""))


def compiled_runner(rules: Rules[Any, Any], state: object, *, any_keys: bool) -> Runner:
    """The runner of the first route that takes the game, or else Python's, with a warning.

    `any_keys` says that the table holds keys that only the object route can read.
    """
    _refuse_if_declared(getattr(rules.game, "tabulated", rules.game))
    try:
        program = None if any_keys else program_for(rules, state)
        if program and program.unsuitable:
            raise Unsuitable(program.unsuitable)
        if program and rules.has_tablebase and program.shapes.exact_key != rules.exact_shape:
            raise Unsuitable("its keys are not of the shape that the tablebase has")
        if program:
            return _NumericRunner(program)
    except Unsuitable as reason:
        logging.getLogger("gamesearch").debug("Not on the numeric route: %s", str(reason))
    from gamesearch.jit.objects.game import game_for
    from gamesearch.jit.objects.runner import ObjectRunner

    try:
        game = game_for(rules, state)
    except (GameSearchError, Warning):
        raise
    except Exception:  # Python can still give the answer.
        logging.getLogger("gamesearch").debug("The compiler failed", exc_info=True)
        return _in_python(rules, OWN_FAULT)
    if game.unsuitable:
        return _in_python(rules, game.unsuitable)
    return _GuardedObjectRunner(ObjectRunner(game, rules, state), game)


def _refuse_if_declared(game: object) -> None:
    """An adapter says that it needs Python. A trial would first compile the other library."""
    if reason := getattr(type(game), "_needs_python", None):
        raise CompileError(
            f"{type(game).__name__} cannot be compiled: {reason}. "
            "Write the rules as a game of your own, or pass jit=False."
        )


def _in_python(rules: Rules[Any, Any], reason: str) -> Runner:
    warn(
        f"This search runs in Python, in spite of jit=True. {reason}, or pass jit=False.",
        GameWarning,
    )
    return PythonRunner(rules)
