"""Expectiminimax: minimax, with the average of the events wherever chance decides."""

from math import inf

from gamesearch import options
from gamesearch.errors import OptionError
from gamesearch.game import CHANCE, Game, Move, State
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.result import Result, make_result
from gamesearch.runtime.expectation import ExpectationSearch, forced_or_average
from gamesearch.runtime.job import Job
from gamesearch.runtime.restart import restartable
from gamesearch.score import PAYOFF_LIMIT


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
        search = job.new(ExpectationSearch, float(win))
        search.table_view = job.table_view()
        value = job.run(expectiminimax_value, search, job.state, job.depth, 0)
        line, end = job.follow(job.state, search.line(0))
        result = make_result(
            tuple(line), value, job.stats(), depth=job.asked_depth, proven=search.estimates == 0
        )
        return job.with_true_winner(search.with_sure_winner(result, end))


def expectiminimax_value(
    game: Rules[State, Move], search: ExpectationSearch, state: State, depth: int, ply: int
) -> float:
    leaf = search.visit(game, state, depth, ply)
    if leaf is not None:
        return leaf
    if game.has_chances and game.to_move(state) == CHANCE:
        return chance_value(game, search, state, depth, ply)
    return player_value(game, search, state, depth, ply)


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
            average += as_float(probability) * search.worth(value)
            lowest, highest = min(lowest, value), max(highest, value)
    return forced_or_average(average, lowest, highest)
