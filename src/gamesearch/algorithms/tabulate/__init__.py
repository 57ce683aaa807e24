"""`tabulate`: solve every state of a game. The algorithm is in `retrograde.py`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Event
from typing import Literal

from gamesearch import options
from gamesearch.algorithms.tabulate.retrograde import find_states, work_back
from gamesearch.algorithms.tabulate.roots import Roots
from gamesearch.algorithms.tabulate.state_graph import MAXIMISER, MINIMISER, StateGraph
from gamesearch.algorithms.tabulate.tablebase import Tablebase, as_tabulated
from gamesearch.errors import LimitError, OptionError
from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import shape_of
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.paths import wants_jit
from gamesearch.runtime.restart import restartable
from gamesearch.score import PAYOFF_LIMIT
from gamesearch.table.guard import Guard

__all__ = ["MAXIMISER", "MINIMISER", "Rules", "Tablebase", "TabulateProgress", "tabulate"]


@dataclass(frozen=True)
class TabulateProgress:
    """How far `tabulate` has got."""

    stage: Literal["finding", "solving"]
    states: int
    """The states found so far."""
    done: int
    """How many of them this stage has dealt with."""
    seconds: float


def tabulate(
    game: Game[State, Move],
    state: State | None = None,
    *,
    roots: Iterable[State] | None = None,
    max_states: int = 10_000_000,
    stop: Event | None = None,
    progress: Callable[[TabulateProgress], object] | None = None,
    jit: bool | None = None,
) -> Tablebase[State, Move]:
    """Solve every state that can be reached from `state`. Endless play is a draw, worth 0.

    To start from many states, give `roots` instead: any iterable of them, which is read once.
    States with one `key` count as one; a game's `exact_key`, if it has one, is used instead.
    It raises `LimitError` on finding more than `max_states` states, or if `stop` is set.
    """
    # No distance can then be so long that a win would look like a payoff.
    most = min(options.whole_number("max_states", max_states, 1), PAYOFF_LIMIT)
    require_game(game)
    if roots is None:
        roots = [game.initial() if state is None else state]
    elif state is not None:
        raise OptionError("Give `tabulate` a state or roots=, not both.")
    return _tabulate(game, Roots(roots), most, stop, progress, wants_jit(game, jit))


@restartable
def _tabulate(
    game: Game[State, Move],
    roots: Roots[State],
    most: int,
    stop: Event | None,
    progress: Callable[[TabulateProgress], object] | None,
    jit: bool,
) -> Tablebase[State, Move]:
    limits = Limits(stop=stop, progress=progress)
    with Job(as_tabulated(game), roots.kept[0], keyed=True, limits=limits, jit=jit) as job:
        guard = Guard("game", game)
        shape = job.runner.key_shape or shape_of(job.rules.key(job.state))
        graph = job.new(StateGraph, shape, most, roots)
        stage: Literal["finding", "solving"] = "finding"
        limits.best_so_far = lambda: TabulateProgress(
            stage, graph.size, graph.done, job.stats().seconds
        )
        try:
            job.run(find_states, graph)
            limits.report()
            stage = "solving"
            job.run(work_back, graph, graph.list_endings())
            answers = graph.answers()
            graph.done = graph.size  # The states that were never proven are the draws.
            limits.report()
        except Stopped:
            raise LimitError(f"`tabulate` was stopped after {graph.size:,} states") from None
        finally:
            limits.best_so_far = None  # A cycle would keep the graph until the next collection.
        guard.search_ended()
        return Tablebase(guard, answers, job.stats(), roots.kept)
