"""What `search` and `solve` share: their options, a table of their own, and their threads."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from typing import Any, ClassVar, Generic, Self

from gamesearch._portable.keys import hashable
from gamesearch._portable.record import Ints
from gamesearch._portable.rules import Evaluator
from gamesearch._run import options
from gamesearch._run.job import Job
from gamesearch._run.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch._run.runner import wants_jit
from gamesearch.engine.team import Member, Team
from gamesearch.errors import GameError, OptionError, warn
from gamesearch.game import Game, Move, State, no_moves_error, require_game
from gamesearch.table import Table

SPARE_NODES = 20_000
"""A line of best play is given up once it has cost this many nodes more than its value did."""

PATIENCE = 100_000
"""After this many nodes of shallow searches, a call with no limit looks for endless play."""

_MOST_THREADS = 1024


class EngineJob(Job[State, Move], Generic[State, Move, Member]):
    """A job with a team of records, which exists inside its `with` block."""

    TECHNIQUES: ClassVar[tuple[str, ...]]
    """What `without` may name."""

    def __init__(
        self,
        game: Game[State, Move],
        state: State | None,
        *,
        limits: Limits,
        depth: int | None = None,
        evaluate: Evaluator[State] | None = None,
        estimating: bool = False,
        table: Table | None = None,
        threads: int = 1,
        jit: bool | None = None,
        without: Collection[str] = (),
    ) -> None:
        require_game(game)
        state = game.initial() if state is None else state
        self.without = techniques(without, self.TECHNIQUES)
        self.threads = _useful_threads(threads, wants_jit(game, jit), limits)
        self.owns_table = table is None
        if "table" in self.without:
            if table is not None:
                raise OptionError("without names 'table', and yet a table is given")
        elif table is None and can_be_keyed(game, state):
            # A table grows by being replaced, which other threads would not notice.
            table = Table._growing() if self.threads == 1 else Table()
        super().__init__(
            game,
            state,
            depth=depth,
            evaluate=evaluate,
            table=table,
            jit=jit,
            limits=limits,
            estimating=estimating,
        )
        if self.runner.route == "python":
            self.threads = 1

    def __enter__(self) -> Self:
        super().__enter__()
        try:
            self.team = Team(self.threads, self.new_member)
        except BaseException as error:
            super().__exit__(type(error), error, None)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.team.disband()
        self.limits.best_so_far = None  # It refers to this job, and would keep the table alive.
        super().__exit__(kind, error, traceback)

    def new_member(self, marks: Ints) -> Member:
        """The record for one thread."""
        raise NotImplementedError

    @contextmanager
    def at_most(self, nodes: int) -> Iterator[None]:
        """Leave the block quietly once a thread has spent `nodes` in it, or at the job's limits."""
        for member in self.team.members:
            member.node_limit = min(self.limits.nodes, member.nodes + nodes)
        try:
            with suppress(Stopped):
                yield
        finally:
            for member in self.team.members:
                member.node_limit = self.limits.nodes

    def any_move(self, state: State) -> Move:
        """A legal move, for when there was no time to choose one."""
        for move in self.rules.candidates(state):
            return move
        raise no_candidates_error(self.game, state)


def no_candidates_error(game: Game[State, Any], state: State) -> GameError:
    has_moves = any(True for _ in game.moves(state))
    return no_moves_error(state, "candidates" if has_moves else "moves")


def is_limited(limits: Limits) -> bool:
    return limits.seconds < inf or limits.nodes < NO_NODE_LIMIT or limits.stop is not None


def techniques(without: Any, known: tuple[str, ...]) -> frozenset[str]:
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


def _useful_threads(threads: int, compiled: bool, limits: Limits) -> int:
    threads = options.whole_number("threads", threads, 1)
    if threads > _MOST_THREADS:
        raise OptionError(f"threads must be {_MOST_THREADS} or fewer, not {threads}")
    if threads == 1 or (compiled and limits.nodes == NO_NODE_LIMIT):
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
