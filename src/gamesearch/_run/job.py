"""One call of a searcher, from its arguments to its counts."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Self, TypeVar

from gamesearch._portable.primitives import clock
from gamesearch._portable.rules import Evaluator, Rules
from gamesearch._portable.runner import Handover, Kernel, Runner
from gamesearch._run import options
from gamesearch._run.limits import Limits, Stopped
from gamesearch._run.meter import Meter
from gamesearch._run.runner import make_runner
from gamesearch.errors import GameError, OptionError
from gamesearch.game import Game, Move, State
from gamesearch.result import Stats
from gamesearch.score import MAX_PLY, UNLIMITED
from gamesearch.table.slots import Slots
from gamesearch.table.table import Table

AnyMeter = TypeVar("AnyMeter", bound=Meter)
RunnerMaker = Callable[[Rules[Any, Any]], Runner]


@dataclass(frozen=True)
class _Supervision:
    runner: RunnerMaker | None = None
    limits: Limits | None = None


_UNSUPERVISED = _Supervision()
_supervision = ContextVar("supervision", default=_UNSUPERVISED)


_compiling = threading.local()


def compile_clock() -> float:
    """All the time that this thread's searches have spent on compiling."""
    return float(getattr(_compiling, "seconds", 0.0))


@contextmanager
def supervised(
    *, runner: RunnerMaker | None = None, limits: Limits | None = None
) -> Iterator[None]:
    """Give the searchers called in this block another runner, or limits if they take none.

    This is how the real searchers are traced, and cut off, with no code of their own for it.
    """
    token = _supervision.set(_Supervision(runner, limits))
    try:
        yield
    finally:
        _supervision.reset(token)


class Job(Generic[State, Move]):
    """Checks the arguments that searchers share, and runs kernels. Use it in a `with` block."""

    def __init__(
        self,
        game: Game[State, Move],
        state: State | None,
        *,
        depth: int | None = None,
        evaluate: Evaluator[State] | None = None,
        table: Table | None = None,
        jit: bool | None = None,
        limits: Limits | None = None,
        estimating: bool | None = None,
        keyed: bool = False,
    ) -> None:
        """Unless told otherwise, a job estimates if it has a depth, and is keyed with a table."""
        options.function("evaluate", evaluate)
        if table is not None and not isinstance(table, Table):
            raise OptionError(f"table must be a gamesearch.Table, not {table!r}")
        self.asked_depth = None if depth is None else options.whole_number("depth", depth, 0)
        self.depth = UNLIMITED
        if self.asked_depth is not None and self.asked_depth <= MAX_PLY:
            self.depth = self.asked_depth
        self.estimating = self.depth != UNLIMITED if estimating is None else estimating
        self.game = game
        self.rules = Rules(
            game, evaluate, estimating=self.estimating, keyed=keyed or table is not None
        )
        self.state: State = game.initial() if state is None else state
        self.table = table
        self.meters: list[Meter] = []
        self.compile_seconds = 0.0
        self._prepared: dict[tuple[Kernel, int], Callable[..., Any]] = {}

        supervision = _supervision.get()
        self.limits = limits or supervision.limits or Limits()
        started = clock()
        if supervision.runner:
            self.runner = supervision.runner(self.rules)
        else:
            self.runner = make_runner(self.rules, self.state, jit, table)
        self._set_apart(started)

    @property
    def is_compiled(self) -> bool:
        return self.runner.route != "python"

    def __enter__(self) -> Self:
        if self.table:
            self.table._open(self.rules, self.state, self.runner.key_shape, self.estimating)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Stopped):
            error.stats = self.stats()
        if self.table:
            self.table._close()
            if isinstance(error, Handover):
                self.table._take_back(has_written=any(meter.nodes for meter in self.meters))

    def new(self, kind: type[AnyMeter], *arguments: Any) -> AnyMeter:
        """A record `kind(rules, limits, *arguments)`, whose counts go into this job's stats."""
        meter = self.runner.new(kind, self.rules, self.limits, *arguments)
        self.meters.append(meter)
        return meter

    def slots(self) -> Slots:
        """A view of the job's table, for one thread."""
        slots = self.runner.new(Slots)
        if self.table:
            self.table._attach(slots)
        return slots

    def prepare(self, kernel: Kernel, meter: Meter) -> Callable[..., Any]:
        """Compile the kernel if it has to be. The time that takes is not the search's."""
        key = kernel, id(meter)
        if key not in self._prepared:
            started = clock()
            self._prepared[key] = self.runner.prepare(kernel, meter)
            self._set_apart(started)
        return self._prepared[key]

    def run(self, kernel: Kernel, meter: Meter, *arguments: Any) -> Any:
        """Call `kernel(rules, meter, *arguments)` on this job's path."""
        prepared = self.prepare(kernel, meter)
        # A search that the game itself starts, say in its evaluator, is not the supervised one.
        token = _supervision.set(_UNSUPERVISED)
        try:
            return prepared(*arguments)
        finally:
            _supervision.reset(token)

    def stats(self) -> Stats:
        nodes = leaves = cutoffs = table_hits = 0
        for meter in self.meters:
            nodes += meter.nodes
            leaves += meter.leaves
            cutoffs += meter.cutoffs
            table_hits += meter.table_hits
        seconds = clock() - self.limits.started
        counts = nodes, leaves, cutoffs, table_hits
        return Stats(*counts, seconds, self.compile_seconds, self.runner.route)

    def follow(
        self, state: State, indexes: Iterable[int], *, hinted: bool = False
    ) -> tuple[list[Move], State]:
        """The moves with these indexes in `moves`, or if hinted in `candidates`, and their end."""
        moves = self.rules.candidates if hinted else self.rules.moves
        line = []
        for index in indexes:
            found = list(islice(moves(state), index, index + 1))
            if not found:
                raise GameError(
                    f"The game did not give the same moves twice for the state {state!r}. Rules "
                    "must be deterministic, and `play` must leave its state as it was."
                )
            line.append(found[0])
            state = self.game.play(state, found[0])
        return line, state

    def _set_apart(self, started: float) -> None:
        if self.is_compiled:
            spent = clock() - started
            self.compile_seconds += spent
            self.limits.started += spent
            _compiling.seconds = compile_clock() + spent
