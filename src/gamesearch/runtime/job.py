"""One call of a searcher, from its arguments to its counts."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from time import perf_counter as clock
from typing import Any, Generic, Self, TypeVar

from gamesearch import options
from gamesearch.errors import GameError, OptionError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.move_references import resolve, small_move_in
from gamesearch.kernel.rules import NO_EXTRAS, Evaluator, Extras, Rules
from gamesearch.kernel.runner import Handover, Kernel, Runner
from gamesearch.kernel.tablebase_view import IndexedKeys
from gamesearch.result import Result, Stats, lost_to_several, make_stats
from gamesearch.runtime import purity
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.paths import make_runner, would_make_again
from gamesearch.runtime.sides import check_numbering, has_several_opponents
from gamesearch.score import MAX_PLY, UNLIMITED
from gamesearch.table.buckets import Buckets
from gamesearch.table.table import Table, contents_of
from gamesearch.table.view import TableView

AnyCounters = TypeVar("AnyCounters", bound=Counters)
AnyResult = TypeVar("AnyResult", bound=Result[Any])
RunnerMaker = Callable[[Rules[Any, Any]], Runner]


@dataclass(frozen=True)
class _Supervision:
    """What `supervised` has imposed."""

    runner: RunnerMaker | None = None
    limits: Limits | None = None


_UNSUPERVISED = _Supervision()
_supervision = ContextVar("supervision", default=_UNSUPERVISED)


class _Compiling(threading.local):
    seconds = 0.0


_compiling = _Compiling()


def compile_clock() -> float:
    """All the time that this thread's searches have spent on compiling."""
    return _compiling.seconds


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

    _root_watch: purity.RootWatch | None = None
    _has_several_opponents: bool | None = None
    _has_same_rules = False
    _passed_guards: object = None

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
        tablebase: IndexedKeys | None = None,
        extras: Extras = NO_EXTRAS,
    ) -> None:
        """`estimating` and `keyed` say whether the search needs the game's `evaluate` and `key`.

        By default it needs the first if it has a depth, and the second if it has a table.
        """
        if evaluate is not None:
            options.function("evaluate", evaluate)
        self._take_options(depth, table)
        self.estimating = self.depth != UNLIMITED if estimating is None else estimating
        self.game = game
        self.rules = Rules(
            game,
            evaluate,
            estimating=self.estimating,
            keyed=keyed or table is not None,
            has_tablebase=tablebase is not None,
            exact_shape=tablebase.shape if tablebase else None,
            extras=extras,
        )
        self.state: State = game.initial() if state is None else state
        if may_be_changed := purity.needs_watching(game, self.state):
            purity.try_first_moves(game, self.state)
        check_numbering(self.rules, self.state)
        self._all_counters: list[Counters] = []
        self._prepared: dict[tuple[Kernel, int], Callable[..., Any]] = {}

        supervision = _supervision.get()
        self._is_supervised = supervision is not _UNSUPERVISED
        self.limits = limits or supervision.limits or Limits()
        started = clock()
        if supervision.runner:
            self.runner = supervision.runner(self.rules)
        else:
            self.runner = make_runner(self.rules, self.state, jit, self._has_numbered_keys)
        self.is_compiled = self.runner.route != "python"
        self._count_as_compiling(started)
        if may_be_changed and not self.is_compiled:
            self.rules.play = purity.checked(game)
            self._root_watch = purity.RootWatch(game, self.state)

    def _take_options(self, depth: int | None, table: Table | None) -> None:
        if table is not None and not isinstance(table, Table):
            raise OptionError(f"table must be a gamesearch.Table, not {table!r}")
        depth = self.asked_depth = (
            None if depth is None else options.whole_number("depth", depth, 0)
        )
        self.depth = UNLIMITED if depth is None or depth > MAX_PLY else depth
        self.table = table
        # Taken before the rules are read, in case another thread changes them and clears the table.
        contents = self.contents = None if table is None else contents_of(table)
        self._has_numbered_keys = contents is not None and contents.has_numbered_keys
        self.buckets: Buckets | None = None
        """The table's memory, while the job has it open."""
        self.compile_seconds = 0.0

    def begin_again(
        self, state: State, depth: int | None, table: Table | None, limits: Limits
    ) -> bool:
        """Take on another call with the same rules. Return False if that needs another runner."""
        self._take_options(depth, table)
        self.state, self.limits = state, limits
        is_alone = _supervision.get() is _UNSUPERVISED and not self._is_supervised
        self._has_same_rules = True  # Or the runner will not serve, and the job is not used.
        return is_alone and would_make_again(self.runner, state, self._has_numbered_keys)

    def __enter__(self) -> Self:
        self.open_table()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Stopped):
            error.stats = self.stats()
        if self.contents and self.buckets:
            self.close_table()
            if isinstance(error, Handover):
                self.contents.undo_open()
        if self._root_watch and (error is None or isinstance(error, GameError)):
            self._root_watch.require_unchanged()

    def open_table(self) -> None:
        if self.contents:
            passed = self._passed_guards if self._has_same_rules else None
            self.buckets = self.contents.open(
                self.rules, self.state, self.runner.key_shape, passed=passed
            )
            self._passed_guards = self.contents.guards

    def close_table(self) -> None:
        if self.contents:
            self.buckets = None
            # Rules on the numeric route keep no counter and no cache.
            if self.runner.route != "numeric" or self.limits.progress:
                self.contents.close()

    def new(self, kind: type[AnyCounters], *arguments: Any) -> AnyCounters:
        """A record `kind(rules, limits, *arguments)`, whose counts go into this job's stats."""
        counters = self.runner.new(kind, self.rules, self.limits, *arguments)
        self._all_counters.append(counters)
        return counters

    def table_view(self) -> TableView:
        """A view of the job's table, for one thread."""
        table_view = self.runner.new(TableView)
        if self.buckets:
            self.buckets.attach(table_view)
        return table_view

    def prepare(self, kernel: Kernel, counters: Counters) -> Callable[..., Any]:
        """Compile the kernel if it has to be. The time that takes is not the search's."""
        started = clock()
        prepared = self.runner.prepare(kernel, counters)
        if self._is_supervised:
            prepared = partial(_unsupervised, prepared)
        self._prepared[kernel, id(counters)] = prepared
        self._count_as_compiling(started)
        return prepared

    def run(self, kernel: Kernel, counters: Counters, *arguments: Any) -> Any:
        """Call `kernel(rules, counters, *arguments)` on this job's path."""
        return (self._prepared.get((kernel, id(counters))) or self.prepare(kernel, counters))(
            *arguments
        )

    def stats(self) -> Stats:
        nodes = leaves = cutoffs = table_hits = 0
        for counters in self._all_counters:
            nodes += counters.nodes
            leaves += counters.leaves
            cutoffs += counters.cutoffs
            table_hits += counters.table_hits
        seconds = clock() - self.limits.started
        amounts = nodes, leaves, cutoffs, table_hits, seconds, self.compile_seconds
        return make_stats(amounts, self.runner.route)

    def with_true_winner(self, result: AnyResult) -> AnyResult:
        """Every result passes through here, since a value alone would make player 1 the winner."""
        if result.winner != 1:
            return result
        if self._has_several_opponents is None:
            self._has_several_opponents = has_several_opponents(self.rules, None)
        if (
            self._has_several_opponents
            or any(counters.has_met_player_2 for counters in self._all_counters)
            # An earlier search may have met them, and left only the value.
            or (
                self.table
                and result.stats.table_hits
                and has_several_opponents(self.rules, self.state)
            )
        ):
            return lost_to_several(result)
        return result

    def follow(
        self, state: State, references: Iterable[int], *, hinted: bool = False
    ) -> tuple[list[Move], State]:
        """A line of moves from a kernel's references to them, and the state that it leads to."""
        line = []
        for reference in references:
            line.append(move := self.move_at(state, reference, hinted=hinted))
            state = self.game.play(state, move)
        return line, state

    def moves_along(
        self, state: State, references: Sequence[int], *, hinted: bool = False
    ) -> list[Move]:
        """The line of `follow`, with as few calls of the rules as can be."""
        if self.runner.route == "numeric":
            small_moves: list[Any] = [*map(small_move_in, references)]
            if None not in small_moves:
                return small_moves
        line, state = self.follow(state, references[:-1], hinted=hinted)
        return line + [self.move_at(state, last, hinted=hinted) for last in references[-1:]]

    def move_at(self, state: State, reference: int, *, hinted: bool = False) -> Move:
        """The reference is to one of the game's `moves`, or if `hinted` of its `candidates`."""
        if self.runner.route == "numeric" and (move := small_move_in(reference)) is not None:
            return move  # type: ignore[return-value]
        moves_of = self.rules.candidates if hinted else self.rules.moves
        return resolve(reference, moves_of, state, self.runner.hash_move)

    def _count_as_compiling(self, started: float) -> None:
        """The time since `started` does not count against `seconds`."""
        if self.is_compiled:
            spent = clock() - started
            self.compile_seconds += spent
            self.limits.leave_out(spent)
            _compiling.seconds += spent


def _unsupervised(kernel: Callable[..., Any], *arguments: Any) -> Any:
    """A search that the game itself starts, say in its evaluator, is not the supervised one."""
    token = _supervision.set(_UNSUPERVISED)
    try:
        return kernel(*arguments)
    finally:
        _supervision.reset(token)
