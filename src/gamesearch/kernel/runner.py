"""The `Runner` protocol, and the runner for Python. `jit/runner.py` makes the compiled ones."""

import sys
import threading
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar

from gamesearch.kernel.move_references import hash_move
from gamesearch.kernel.record import Record
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import Shape
from gamesearch.score import MAX_PLY

AnyRecord = TypeVar("AnyRecord", bound=Record)
Kernel = Callable[..., Any]

_FRAMES_PER_PLY = 5


class Handover(Exception):
    """Compiled code cannot finish a search, so it starts again on another route or stack."""

    def __init__(self, withdraw: Callable[[], None]) -> None:
        self.withdraw = withdraw
        """Undoes the decision to leave the route, so that later searches try it again."""


class OutOfStack(Exception):
    """Compiled code has come near the end of its thread's stack."""


class Runner(Protocol):
    """Runs kernels for one game."""

    route: str
    """One of "python", "numeric" and "object"."""
    key_shape: Shape | None
    """The one shape that it can pack keys in, or `None` if any will do."""

    def hash_move(self, move: Any) -> int:
        """What `game.hash_move` gives in this runner's kernels."""

    def new(self, kind: type[AnyRecord], *arguments: Any) -> AnyRecord:
        """A record that this runner's kernels can use."""

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        """The kernel as a function of its arguments after the game and the record."""


class PythonRunner:
    route = "python"
    key_shape: Shape | None = None

    def __init__(self, rules: Rules[Any, Any]) -> None:
        self.rules = rules

    def hash_move(self, move: Any) -> int:
        return hash_move(move)

    def new(self, kind: type[AnyRecord], *arguments: Any) -> AnyRecord:
        return kind(*arguments)

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            with RECURSION.room():
                return kernel(self.rules, record, *arguments)

        return run


class _Recursion:
    """Raises Python's recursion limit while any search is running, and then puts it back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._searches = 0
        self._usual = 0

    def room(self) -> Self:
        return self

    def __enter__(self) -> None:
        with self._lock:
            if self._searches == 0:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(self._usual + _FRAMES_PER_PLY * MAX_PLY)
            self._searches += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._searches -= 1
            if self._searches == 0:
                sys.setrecursionlimit(self._usual)


RECURSION = _Recursion()
