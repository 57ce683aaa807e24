"""Retrograde analysis: find every state, then work back from the ends of the game."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Literal

from gamesearch import options
from gamesearch.algorithms.tabulate.state_graph import MAXIMISER, MINIMISER, StateGraph
from gamesearch.algorithms.tabulate.tablebase import Tablebase, as_tabulated
from gamesearch.errors import LimitError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import shape_of
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.paths import wants_jit
from gamesearch.runtime.restart import restartable
from gamesearch.score import PAYOFF_LIMIT
from gamesearch.table.guard import Guard

__all__ = ["Tablebase", "TabulateProgress", "tabulate"]


@dataclass(frozen=True)
class TabulateProgress:
    """How far `tabulate` has got."""

    stage: Literal["finding", "solving"]
    states: int
    """The states found so far."""
    done: int
    """How many of them this stage has dealt with."""
    seconds: float


@restartable
def tabulate(
    game: Game[State, Move],
    state: State | None = None,
    *,
    max_states: int = 10_000_000,
    stop: Event | None = None,
    progress: Callable[[TabulateProgress], object] | None = None,
    jit: bool | None = None,
) -> Tablebase[State, Move]:
    """Solve every state that can be reached from `state`. Endless play is a draw, worth 0.

    States with one `key` count as one; a game's `exact_key`, if it has one, is used instead.
    It raises `LimitError` on finding more than `max_states` states, or if `stop` is set.
    """
    # No distance can then be so long that a win would look like a payoff.
    most = min(options.whole_number("max_states", max_states, 1), PAYOFF_LIMIT)
    limits = Limits(stop=stop, progress=progress)
    jit = wants_jit(game, jit)
    with Job(as_tabulated(game), state, keyed=True, limits=limits, jit=jit) as job:
        guard = Guard("game", game)
        shape = job.runner.key_shape or shape_of(job.rules.key(job.state))
        graph = job.new(StateGraph, shape, most)
        stage: Literal["finding", "solving"] = "finding"
        limits.best_so_far = lambda: TabulateProgress(
            stage, graph.size, graph.done, job.stats().seconds
        )
        try:
            job.run(find_states, graph, job.state)
            limits.report()
            stage = "solving"
            job.run(work_back, graph, graph.turn_back())
            answers = graph.answers()
            graph.done = graph.size  # The states that were never proven are the draws.
            limits.report()
        except Stopped:
            raise LimitError(f"`tabulate` was stopped after {graph.size:,} states") from None
        finally:
            limits.best_so_far = None  # A cycle would keep the graph until the next collection.
        guard.search_ended()
        return Tablebase(guard, answers, job.stats())


def find_states(game: Rules[State, Move], graph: StateGraph, root: State) -> None:
    """Number every state that play can reach, and note each move at the state it leads to."""
    graph.number(game, root)
    while graph.pending_size:
        graph.attend()
        graph.pending_size -= 1
        state, number = graph.pending[graph.pending_size], graph.pending_numbers[graph.pending_size]
        game.release(graph.pending_marks[graph.pending_size])
        graph.mover[number] = MAXIMISER if graph.maximises(game, state) else MINIMISER
        for move in game.moves(state):
            mark, pending = game.mark(), graph.pending_size
            graph.link(number, graph.number(game, game.play(state, move)))
            if graph.pending_size == pending:
                game.release(mark)
        if graph.escapes[number] == 0:
            graph.no_moves(state)
        graph.done += 1


def work_back(game: Rules[State, Move], graph: StateGraph, endings: int) -> None:
    """Spread each outcome back from its endings, breadth first, the largest outcomes first.

    A player whom the outcome favours takes the first move that reaches it, which is therefore the
    best and the quickest. Any other player is held to it when the last escape is gone, which is
    therefore the mildest and the slowest. Where neither ever happens, the game is a draw.
    """
    queued = taken = 0
    while taken < endings:
        size = abs(graph.values[graph.endings[taken]])
        while taken < endings and abs(graph.values[graph.endings[taken]]) == size:
            graph.queue[queued] = graph.endings[taken]
            queued, taken = queued + 1, taken + 1

        while graph.done < queued:
            graph.attend()
            child = graph.queue[graph.done]
            value, edge = graph.values[child], graph.first_edge[child]
            while edge:
                parent, edge = graph.source[edge], graph.next_edge[edge]
                if graph.values[parent] == 0:
                    graph.escapes[parent] -= 1
                    is_favoured = (value > 0) == (graph.mover[parent] == MAXIMISER)
                    if is_favoured or graph.escapes[parent] == 0:
                        graph.values[parent] = value
                        graph.distances[parent] = graph.distances[child] + 1
                        graph.queue[queued] = parent
                        queued += 1
            graph.done += 1
