"""MTD(f): close in on the value with null-window alpha-beta searches that share a table."""

from math import inf, isinf

from gamesearch import options
from gamesearch.algorithms.alphabeta import alphabeta_value
from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import just_above, just_below
from gamesearch.kernel.rules import Evaluator
from gamesearch.result import Result
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.textbook import TextbookJob
from gamesearch.score import LOSS, WIN
from gamesearch.table.table import Table, growing_table

_PLAIN_PASSES = 4


@restartable
def mtdf(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    guess: float = 0,
    table: Table | None = None,
    jit: bool | None = None,
) -> Result[Move]:
    """Minimax's answer. The nearer `guess` is to the value, the fewer passes it takes."""
    value = min(max(options.number("guess", guess), LOSS), WIN)
    table = growing_table() if table is None else table
    with TextbookJob(game, state, depth=depth, evaluate=evaluate, table=table, jit=jit) as job:
        lower, upper, passes = -inf, inf, 0
        while lower < upper:
            beta = _next_beta(value, lower, upper, passes)
            value = job.value(alphabeta_value, just_below(beta), beta)
            if value < beta:
                upper = value
            else:
                lower = value
            passes += 1
        # Each pass has failed high or low, and so has no best line. This one cannot fail.
        return job.result_within(alphabeta_value, just_below(value), just_above(value))


def _next_beta(value: float, lower: float, upper: float, passes: int) -> float:
    """Plaat's rule tests the last pass's value, or the next one up if that is the lower bound.

    With many distinct values this may take a pass for each leaf. So after a few passes, every
    other one halves the interval, or takes a doubling step while one of its ends is unknown.
    """
    if passes >= _PLAIN_PASSES and passes % 2 == 0:
        if isinf(upper):
            value = lower + 2.0**passes
        elif isinf(lower):
            value = upper - 2.0**passes
        else:
            value = (lower + upper) / 2
    return max(value, just_above(lower))
