"""Expectiminimax: minimax, with the average of the events wherever chance decides."""

from dataclasses import replace
from math import inf
from typing import Any

from gamesearch import options
from gamesearch.errors import LimitError, OptionError
from gamesearch.game import CHANCE, Game, Move, State
from gamesearch.kernel.primitives import as_float, just_below
from gamesearch.kernel.record import in_python
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result, make_result
from gamesearch.runtime.chance import AverageResult, ChanceChecks
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.restart import restartable
from gamesearch.score import MAX_PLY, PAYOFF_LIMIT, is_forced

_LARGEST_AVERAGE = just_below(PAYOFF_LIMIT)


class ExpectiminimaxSearch(DepthFirstSearch, ChanceChecks):
    win: float
    sure: int
    """Of the node just searched: 1 or -1 if best play ends on that side of 0 whatever chance and
    the other side do, and otherwise 0."""

    def __init__(self, rules: Rules[Any, Any], limits: Limits, win: float) -> None:
        super().__init__(rules, limits)
        self.win, self.sure = win, 0

    def worth(self, value: float) -> float:
        """What `value` counts as in an average."""
        if is_forced(value):
            return self.win if value > 0 else -self.win
        return value

    @in_python
    def line_too_long(self) -> None:
        raise LimitError(
            f"A line of play is longer than {MAX_PLY:,} plies. If the game can go on for ever, "
            "search to a depth, or use `mcts`; without chance, `tabulate` solves it."
        )


@restartable
def expectiminimax(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    win: float = PAYOFF_LIMIT,
    jit: bool | None = None,
) -> Result[Move]:
    """The move with the best expected value. A chance event counts as a ply.

    In an average, `WIN` counts as `win` and `LOSS` as `-win`. Only a win that no event can spoil
    stays `WIN - n`. The line ends where chance first decides, so at such a state there is no move.
    """
    if not 0 < options.number("win", win) <= PAYOFF_LIMIT:
        raise OptionError(f"win must be above 0 and at most 10**9, not {win!r}")
    with Job(game, state, depth=depth, evaluate=evaluate, jit=jit) as job:
        search = job.new(ExpectiminimaxSearch, float(win))
        search.table_view = job.table_view()
        value = job.run(expectiminimax_value, search, job.state, job.depth, 0)
        line, end = job.follow(job.state, search.line(0))
        result = make_result(
            tuple(line), value, job.stats(), depth=job.asked_depth, proven=search.estimates == 0
        )
        is_sure = search.sure != 0
    if is_forced(value):
        return result
    if game.outcome(end) is None and game.to_move(end) == CHANCE:
        return AverageResult(**vars(replace(result, winner=None)))
    return result if is_sure else replace(result, winner=None)


def expectiminimax_value(
    game: Rules[State, Move], search: ExpectiminimaxSearch, state: State, depth: int, ply: int
) -> float:
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        search.sure = 1 if leaf > 0 else -1 if leaf < 0 else 0
        return leaf
    if game.has_chances and game.to_move(state) == CHANCE:
        return chance_value(game, search, state, depth, ply)

    maximising = search.maximises(game, state)
    best = -inf if maximising else inf
    side, best_wins, all_lose = 1 if maximising else -1, False, True
    for index, move in enumerate(game.moves(state)):
        value = expectiminimax_value(game, search, game.play(state, move), depth - 1, ply + 1)
        all_lose = all_lose and search.sure == -side
        if value > best if maximising else value < best:
            best, best_wins = value, search.sure == side
            search.new_best(ply, index)
    search.sure = side if best_wins else -side if all_lose else 0
    return search.best_of_moves(state, best)


def chance_value(
    game: Rules[State, Move], search: ExpectiminimaxSearch, state: State, depth: int, ply: int
) -> float:
    search.check_chances(game, state)
    average, lowest, highest = 0.0, inf, -inf
    least_sure, most_sure = 1, -1
    for event, probability in game.chances(state):
        if probability > 0:
            value = expectiminimax_value(game, search, game.play(state, event), depth - 1, ply + 1)
            average += as_float(probability) * search.worth(value)
            lowest, highest = min(lowest, value), max(highest, value)
            least_sure, most_sure = min(least_sure, search.sure), max(most_sure, search.sure)
    search.sure = least_sure if least_sure == most_sure else 0

    # Where every event has the same winner the game is decided, and lasts as long as the slowest.
    if lowest >= PAYOFF_LIMIT or lowest == highest:
        return lowest
    if highest <= -PAYOFF_LIMIT:
        return highest
    # Rounding must not turn a near certainty into a forced win.
    return min(max(average, -_LARGEST_AVERAGE), _LARGEST_AVERAGE)
