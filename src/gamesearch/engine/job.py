"""What `search` and `solve` share: their options, a table of their own, and their threads."""

from collections.abc import Callable, Collection, Iterable
from math import inf
from typing import Any, ClassVar, Generic, Self, TypeVar

from gamesearch import options
from gamesearch.engine.hints import SearchThread, no_candidates_error
from gamesearch.engine.ordering import History, MoveStack
from gamesearch.engine.threads import Busy, ThreadPool
from gamesearch.errors import GameError, OptionError, warn
from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.record import Ints
from gamesearch.kernel.rules import Evaluator
from gamesearch.kernel.shape import shape_of
from gamesearch.kernel.threads import end_threads
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.runtime.paths import wants_jit
from gamesearch.table.buckets import DEFAULT_MEGABYTES, GROWING, Buckets
from gamesearch.table.contents import TableContents
from gamesearch.table.table import Table, contents_of
from gamesearch.table.view import TableView

SPARE_NODES = 20_000
"""A line of best play is given up once it has cost this many nodes more than its value did."""

PATIENCE = 100_000
"""After this many nodes of shallow searches, a call with no limit looks for endless play."""

_MOST_THREADS = 1024
_NOTHING: frozenset[str] = frozenset()

AnyThread = TypeVar("AnyThread", bound=SearchThread)


class EngineJob(Job[State, Move], Generic[State, Move, AnyThread]):
    """A job with a pool of records, which exists inside its `with` block."""

    TECHNIQUES: ClassVar[tuple[str, ...]]
    """What `without` may name."""
    ESTIMATES: ClassVar[bool]

    pool: ThreadPool[AnyThread]
    keep: Callable[[Any], None] | None = None
    """Takes the job when it has finished, if it can be used again."""
    members: tuple[object, ...] = ()
    """The game's, for whoever keeps the job."""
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
        threads: int = 1,
        jit: bool | None = None,
        without: Collection[str] = (),
    ) -> None:
        if state is None:
            require_game(game)
            state = game.initial()
        self.without = techniques(without, self.TECHNIQUES)
        self.threads = _useful_threads(threads, game, jit, limits)
        if "table" in self.without and table is not None:
            raise OptionError("without names 'table', and yet a table is given")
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
        )
        if not self.is_compiled:
            self.threads = 1

    def __enter__(self) -> Self:
        self.open_table()
        try:
            if self._is_used:
                member = self.pool.members[0]
                member.start(self.limits)
                self._give_table(member)
            else:
                self.pool = ThreadPool(self.threads, self.new_thread)
        except BaseException as error:
            super().__exit__(type(error), error, None)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.limits.best_so_far = None  # It refers to this job, and would keep the table alive.
        super().__exit__(kind, error, traceback)
        if self.threads > 1:
            end_threads(self.threads - 1)
        elif error is None and self.is_compiled:
            self._retire(self.pool.members[0])

    def _retire(self, member: AnyThread) -> None:
        """A table of the job's own that has stayed small is emptied, and kept with the record."""
        if not member.wipe():
            return
        if self._owns_table and self.buckets and self.buckets.empty_if_small():
            member.small_table = self.buckets
        else:
            member.table_view.detach()
        if self.keep:
            self.table = self.contents = self.buckets = None
            self.limits.progress = self.limits.stop = None
            self._is_used = True
            self.keep(self)
        else:
            self.give_up_record()

    def give_up_record(self) -> None:
        """Let a job for other rules have it."""
        self.pool.members.pop().keep_as_spare()

    def leave_cleared_table(self) -> None:
        """If the table has been cleared, it may be in use for other rules: go on apart from it."""
        if self.table and self.contents is not contents_of(self.table):
            self.contents = TableContents((self.table.megabytes,), is_private=True)
            self.table = None

    def reopen_table(self) -> None:
        self.open_table()
        if self.contents and self.buckets:
            for member in self.pool.members:
                self.buckets.attach(member.table_view)

    def new_thread(self, marks: Ints) -> AnyThread:
        """The record for one thread."""
        raise NotImplementedError

    def equipped(self, kind: type[AnyThread], marks: Ints) -> AnyThread:
        """A record with the parts that every member has."""
        member = self.new(kind, self.without)
        if member.is_new:
            member.table_view, member.stack = self.runner.new(TableView), self.runner.new(MoveStack)
            member.history = self.runner.new(History)
        if member.is_new or self.threads > 1:
            member.busy = self.runner.new(Busy, marks, self.threads > 1)
        self._give_table(member)
        return member

    def _give_table(self, member: AnyThread) -> None:
        small, member.small_table = member.small_table, None
        if self._owns_table and not self.buckets:
            shape = self.runner.key_shape or shape_of(self.rules.key(self.state))
            if self.threads > 1:  # A table grows by being replaced, which others would not notice.
                self.buckets = Buckets(shape, (DEFAULT_MEGABYTES,))
            else:
                self.buckets = small if small and small.shape is shape else Buckets(shape, GROWING)
        if self.buckets:
            self.buckets.attach(member.table_view)

    def at_most(self, nodes: int, work: Callable[..., object], *arguments: Any) -> None:
        """Give `work` up quietly once a thread has spent `nodes` on it, or at the job's limits."""
        members, limit = self.pool.members, self.limits.nodes
        for member in members:
            member.node_limit = min(limit, member.nodes + nodes)
        try:
            work(*arguments)
        except Stopped:
            pass
        finally:
            for member in members:
                member.node_limit = limit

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
    if getattr(game, "key", None):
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
