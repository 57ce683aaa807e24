"""Max^n: a value has a number for each player, and the player to move maximises their own."""

from collections.abc import Callable, Sequence
from math import inf
from threading import Event
from typing import Any

from gamesearch import options
from gamesearch.errors import OptionError
from gamesearch.game import CHANCE, Game, Move, State, require_game
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.rules import Rules
from gamesearch.result import Result
from gamesearch.runtime.deepening import SharedLimits
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.vectors import VectorJob, VectorSearch
from gamesearch.score import PAYOFF_LIMIT


def maxn(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Callable[[State], Sequence[float]] | None = None,
    win: float = PAYOFF_LIMIT,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Result[Move]], object] | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """The first best move, and everyone's `payoffs`, where each player plays for themselves.

    The game needs a `payoffs` method, and `evaluate` gives an estimate for each player. Chance,
    `win` and the limits are as in `expectiminimax`.
    """
    if not 0 < options.number("win", win) <= PAYOFF_LIMIT:
        raise OptionError(f"win must be above 0 and at most 10**9, not {win!r}")
    settings: dict[str, Any] = {"depth": depth, "evaluate": evaluate, "win": win, "jit": jit}
    if seconds is None and nodes is None and stop is None and progress is None:
        return _to_depth(game, state, **settings)
    require_game(game)
    settings |= {"seconds": seconds, "nodes": nodes, "stop": stop, "progress": progress}
    limits = SharedLimits(_to_depth, settings, always_deepens=True)
    return limits.deepest_result(game, game.initial() if state is None else state)


@restartable
def _to_depth(game: Game[State, Move], state: State | None, **settings: Any) -> Result[Move]:
    with VectorJob(game, state, **settings) as job:
        return job.result(maxn_value)


def maxn_value(
    game: Rules[State, Move], search: VectorSearch, state: State, depth: int, ply: int
) -> float:
    """Find `search.value(ply, player)` for every player, and return player 0's."""
    if not search.is_leaf(game, state, depth, ply):
        if game.has_chances and game.to_move(state) == CHANCE:
            average_events(game, search, state, depth, ply)
        else:
            choose_move(game, search, state, depth, ply)
    return search.value(ply, 0)


def choose_move(
    game: Rules[State, Move], search: VectorSearch, state: State, depth: int, ply: int
) -> None:
    player, best = search.mover(game, state), -inf
    for index, move in enumerate(game.moves(state)):
        maxn_value(game, search, game.play(state, move), depth - 1, ply + 1)
        if search.value(ply + 1, player) > best:
            best = search.value(ply + 1, player)
            search.new_best(game, ply, index, move)
        search.note_child(ply)
    search.best_of_moves(state, best)
    search.commit_to_best(ply, player)


def average_events(
    game: Rules[State, Move], search: VectorSearch, state: State, depth: int, ply: int
) -> None:
    search.check_chances(game, state)
    search.start_average(ply)
    for event, probability in game.chances(state):
        if probability > 0:
            maxn_value(game, search, game.play(state, event), depth - 1, ply + 1)
            search.add_to_average(ply, as_float(probability))
    search.finish_average(ply)
