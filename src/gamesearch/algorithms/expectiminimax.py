"""Expectiminimax: minimax, with the average of the events wherever chance decides."""

from collections.abc import Callable
from math import inf
from threading import Event
from typing import Any

from gamesearch import options
from gamesearch.errors import OptionError
from gamesearch.game import CHANCE, Game, Move, State, require_game
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result
from gamesearch.runtime.deepening import SharedLimits
from gamesearch.runtime.expectation import (
    ExpectationJob,
    ExpectationSearch,
    forced_or_average,
    worth,
)
from gamesearch.runtime.restart import restartable
from gamesearch.score import PAYOFF_LIMIT
from gamesearch.table import Table


def expectiminimax(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    win: float = PAYOFF_LIMIT,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Result[Move]], object] | None = None,
    table: Table | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """The move with the best expected value. A chance event counts as a ply.

    In an average, `WIN` counts as `win` and `LOSS` as `-win`. Only a win that no event can spoil
    stays `WIN - n`. The line ends where chance first decides, so at such a state there is no move.

    With `seconds`, `nodes`, `stop` or `progress`, it searches one ply deeper at a time, and returns
    the deepest search that finished. The first always does.
    """
    if not 0 < options.number("win", win) <= PAYOFF_LIMIT:
        raise OptionError(f"win must be above 0 and at most 10**9, not {win!r}")
    settings: dict[str, Any] = {"depth": depth, "evaluate": evaluate, "win": win}
    settings |= {"table": table, "jit": jit}
    if seconds is None and nodes is None and stop is None and progress is None:
        return _to_depth(game, state, **settings)
    require_game(game)
    settings |= {"seconds": seconds, "nodes": nodes, "stop": stop, "progress": progress}
    limits = SharedLimits(_to_depth, settings, always_deepens=True)
    return limits.deepest_result(game, game.initial() if state is None else state)


@restartable
def _to_depth(game: Game[State, Move], state: State | None, **settings: Any) -> Result[Move]:
    with ExpectationJob(game, state, **settings) as job:
        return job.result(expectiminimax_value)


def expectiminimax_value(
    game: Rules[State, Move], search: ExpectationSearch, state: State, depth: int, ply: int
) -> float:
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return leaf
    entry = search.look_up(game, state, depth, ply)
    if entry.is_hit:
        return entry.value

    if game.has_chances and game.to_move(state) == CHANCE:
        value = chance_value(game, search, state, depth, ply)
    else:
        value = player_value(game, search, state, depth, ply)
    search.remember(game, entry, ply, value)
    return value


def player_value(
    game: Rules[State, Move], search: ExpectationSearch, state: State, depth: int, ply: int
) -> float:
    maximising = search.maximises(game, state)
    best = -inf if maximising else inf
    for index, move in enumerate(game.moves(state)):
        value = expectiminimax_value(game, search, game.play(state, move), depth - 1, ply + 1)
        if value > best if maximising else value < best:
            best = value
            search.new_best(game, ply, index, move)
    search.commit_to_best(ply, maximising)
    return search.best_of_moves(state, best)


def chance_value(
    game: Rules[State, Move], search: ExpectationSearch, state: State, depth: int, ply: int
) -> float:
    search.check_chances(game, state)
    average, lowest, highest = 0.0, inf, -inf
    for event, probability in game.chances(state):
        if probability > 0:
            value = expectiminimax_value(game, search, game.play(state, event), depth - 1, ply + 1)
            average += as_float(probability) * worth(value, search.win)
            lowest, highest = min(lowest, value), max(highest, value)
    return forced_or_average(average, lowest, highest)
