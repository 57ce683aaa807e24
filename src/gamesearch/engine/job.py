"""What `search` and `solve` share: their options, a table of their own, and their threads."""

from collections.abc import Callable, Collection, Iterable, Sequence
from math import inf
from typing import Any, ClassVar, Generic, Self

from gamesearch import options
from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.engine.abdada import Abdada
from gamesearch.engine.hints import no_candidates_error
from gamesearch.engine.look_ups import LookUps
from gamesearch.engine.ordering import History, MoveStack
from gamesearch.engine.threads import AnyThread, ThreadPool
from gamesearch.errors import GameError, OptionError
from gamesearch.game import Game, Move, State, require_game
from gamesearch.introspection.origin import warn
from gamesearch.kernel.default_key import content_key_for
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.primitives import clock
from gamesearch.kernel.record import Ints
from gamesearch.kernel.rules import NO_EXTRAS, Evaluator, Extras
from gamesearch.kernel.shape import shape_of
from gamesearch.kernel.tablebase_view import TablebaseView
from gamesearch.kernel.threads import end_threads
from gamesearch.result import Result, make_result
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.runtime.paths import wants_jit
from gamesearch.runtime.sides import has_several_opponents
from gamesearch.table.buckets import DEFAULT_MEGABYTES, GROWING, Buckets
from gamesearch.table.contents import TableContents
from gamesearch.table.table import Table, contents_of, table_apart
from gamesearch.table.view import TableView

LINE_NODES = 20_000
"""A line of best play is given up once it has cost this many nodes more than its value did."""

ENDLESS_PLAY_NODES = 100_000
"""After this many nodes of shallow searches, a call with no limit checks for endless play."""

_MOST_THREADS = 1024
_NOTHING: frozenset[str] = frozenset()


class EngineJob(Job[State, Move], Generic[State, Move, AnyThread]):
    """A job with a record for each of its threads. They exist inside its `with` block."""

    TECHNIQUES: ClassVar[tuple[str, ...]]
    """What `without` may name."""
    ESTIMATES: ClassVar[bool]

    pool: ThreadPool[AnyThread]
    keep: Callable[[Any, TableContents | None], None] | None = None
    """Set by `reuse.py`, to be called with the job and its table when it can be used again."""
    game_members: tuple[object, ...] = ()
    """The game's methods as they were, for whoever keeps the job."""
    table_watch: object = None
    """For whoever keeps the job: a weak reference to the contents of its last table."""
    look_ups: LookUps[State, Move] | None = None
    certain_draws: Sequence[State] = ()
    """The states that one more visit would make a draw by repetition."""
    _is_used = False

    def __init__(
        self,
        game: Game[State, Move],
        state: State | None,
        *,
        limits: Limits,
        depth: int | None = None,
        evaluate: Evaluator[State] | None = None,
        table: Table | None = None,
        tablebase: Tablebase[State, Move] | None = None,
        threads: int = 1,
        jit: bool | None = None,
        without: Collection[str] = (),
    ) -> None:
        if state is None:
            require_game(game)
            state = game.initial()
        self.without = techniques(without, self.TECHNIQUES)
        self.thread_count = _useful_threads(threads, game, jit, limits)
        if "table" in self.without and table is not None:
            raise OptionError("without names 'table', and yet a table is given")
        index = None
        if tablebase is not None:
            self.look_ups = LookUps(tablebase, game, self.certain_draws)
            index = self.look_ups.index if self.look_ups.is_sound else None
            if index and self.ESTIMATES and isinstance(table, Table):
                table = table_apart(table, tablebase)
        self._owns_table = (
            table is None and "table" not in self.without and can_be_keyed(game, state)
        )
        super().__init__(
            game,
            state,
            depth=depth,
            evaluate=evaluate,
            table=table,
            jit=jit,
            limits=limits,
            estimating=self.ESTIMATES,
            keyed=self._owns_table,
            tablebase=index,
            extras=self.extras_of(game),
        )
        if not self.is_compiled:
            self.thread_count = 1

    def extras_of(self, game: object) -> Extras:
        """The game's members that only this kind of job uses."""
        return NO_EXTRAS

    def __enter__(self) -> Self:
        self.open_table()
        try:
            if self._is_used:
                thread = self.pool.main
                thread.start(self.limits)
                self._give_table(thread)
            else:
                self.pool = ThreadPool(self.thread_count, self.new_thread)
        except BaseException as error:
            super().__exit__(type(error), error, None)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.limits.best_so_far = None  # It refers to this job, and would keep the table alive.
        super().__exit__(kind, error, traceback)
        if self.look_ups:
            self.look_ups.pause()
        if self.thread_count > 1:
            end_threads(self.thread_count - 1)
        elif error is None and self.is_compiled and not self.look_ups:
            self._retire(self.pool.main)

    def _retire(self, thread: AnyThread) -> None:
        """Keep the record for a later call, with the job's own table if that has stayed small."""
        if not thread.reset():
            return
        if self._owns_table and self.buckets and self.buckets.empty_if_small():
            thread.small_table = self.buckets
        elif not self.contents:
            thread.table_view.detach()
        if self.keep:
            contents, self._is_used = self.contents, True
            self.table = self.contents = self.buckets = None
            self.limits.progress = self.limits.stop = None
            self.keep(self, contents)
        else:
            self.give_up_record()

    def let_go_of_table(self) -> None:
        """A kept job stays attached to the user's table, which its next call is likely to use."""
        if not self.pool.main.small_table:
            self.pool.main.table_view.detach()

    def give_up_record(self) -> None:
        """Let a job for other rules have the thread's record."""
        self.let_go_of_table()
        self.pool.main.keep_as_spare()
        del self.pool

    def leave_cleared_table(self) -> None:
        """A table that was cleared may now serve other rules, so go on with a private one."""
        if self.table and self.contents is not contents_of(self.table):
            self.contents = TableContents((self.table.megabytes,), is_private=True)
            self.table = None

    def reopen_table(self) -> None:
        self.open_table()
        if self.contents and self.buckets:
            for thread in self.pool.threads:
                self.buckets.attach(thread.table_view)

    def new_thread(self, searching: Ints) -> AnyThread:
        """The record for one thread."""
        raise NotImplementedError

    def new_record(self, kind: type[AnyThread], searching: Ints) -> AnyThread:
        """A record with the parts that every thread has."""
        thread = self.new(kind, self.without)
        if thread.is_new:
            thread.table_view, thread.stack = self.runner.new(TableView), self.runner.new(MoveStack)
            thread.history = self.runner.new(History)
        if thread.is_new or self.thread_count > 1:
            checks_cutoffs = self.rules.keyed and not self.ESTIMATES
            thread.abdada = self.runner.new(
                Abdada, searching, self.thread_count > 1, checks_cutoffs
            )
        self._give_table(thread)
        if self.look_ups:  # A value that is looked up does not say who has moved on the way to it.
            thread.has_met_player_2 = has_several_opponents(self.rules, self.state)
        if self.look_ups and self.look_ups.is_sound:
            started = clock()
            thread.tablebase = self.runner.new(TablebaseView)
            self.look_ups.index.attach(thread.tablebase, is_compiled=self.is_compiled)
            self._count_as_compiling(started)
        return thread

    def finished(self, state: State, depth: int | None = None) -> Result[Move] | None:
        """The result if the game is over in `state`, or the tablebase has it. Ask this first."""
        outcome, main = self.game.outcome(state), self.pool.main
        line: tuple[Move, ...]
        if outcome is not None:
            value, line = main.final_value(state, outcome, 0), ()
        elif self.look_ups and (known := self.look_ups.best_play(state)):
            (value, line), depth = known, None
            main.leaves += 1
            main.table_hits += 1
        else:
            return None
        main.nodes += 1
        result = make_result(line, value, self.stats(), depth=depth, proven=True)
        return self.with_true_winner(result)

    def _give_table(self, thread: AnyThread) -> None:
        """Attach the user's table, or else one that the job makes for itself."""
        small, thread.small_table = thread.small_table, None
        if self._owns_table and not self.buckets:
            shape = self.runner.key_shape or shape_of(self.rules.key(self.state))
            if (
                self.thread_count > 1
            ):  # A table grows by being replaced, which other threads would miss.
                self.buckets = Buckets(shape, (DEFAULT_MEGABYTES,))
            else:
                self.buckets = small if small and small.shape is shape else Buckets(shape, GROWING)
        if self.buckets:
            self.buckets.attach(thread.table_view)

    def within_nodes(self, nodes: int, work: Callable[..., object], *arguments: Any) -> None:
        """Call `work`, but give it up quietly after that many nodes, or at the job's limits."""
        threads, limit = self.pool.threads, self.limits.nodes
        for thread in threads:
            thread.node_limit = min(limit, thread.nodes + nodes)
        try:
            work(*arguments)
        except Stopped:
            pass
        finally:
            for thread in threads:
                thread.node_limit = limit

    def any_move(self, state: State) -> Move:
        """A legal move, for when there was no time to choose one."""
        for move in self.rules.candidates(state):
            return move
        raise no_candidates_error(self.game, state)


def is_limited(limits: Limits) -> bool:
    return limits.seconds < inf or limits.nodes < NO_NODE_LIMIT or limits.stop is not None


def techniques(without: Any, known: tuple[str, ...]) -> frozenset[str]:
    if type(without) is tuple and not without:
        return _NOTHING
    names = (without,) if isinstance(without, str) else without
    if not isinstance(names, Iterable):
        raise OptionError(f"without must be a collection of names, not {without!r}")
    return frozenset(options.choice("each name in without", name, known) for name in names)


def can_be_keyed(game: object, state: object) -> bool:
    if getattr(game, "key", None) or content_key_for(game):
        return True
    try:
        hashable(state)
    except GameError:
        return False
    return True


def _useful_threads(threads: int, game: object, jit: bool | None, limits: Limits) -> int:
    threads = options.whole_number("threads", threads, 1)
    if threads == 1:
        return 1
    if threads > _MOST_THREADS:
        raise OptionError(f"threads must be {_MOST_THREADS} or fewer, not {threads}")
    compiled = wants_jit(game, jit)
    if compiled and limits.nodes == NO_NODE_LIMIT:
        return threads
    if compiled:
        cause = "is ignored: a search with nodes= uses one, to be repeatable."
    else:
        cause = (
            "does not help on the Python path, where only one thread can run at a time, so this "
            "search uses one. Compile the game with jit=True."
        )
    warn(f"threads={threads} {cause}", RuntimeWarning)
    return 1
