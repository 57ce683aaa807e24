"""MTD(f): close in on the value with null-window alpha-beta searches that share a table."""

from itertools import count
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
        low, high = -inf, inf
        for passes in count():
            # Each pass may move a bound by only one leaf's worth, so later ones take turns to leap.
            if passes >= _PLAIN_PASSES and passes % 2 == 0:
                value = _leap(low, high, 2.0**passes)
            beta = max(value, just_above(low))
            value = job.value(alphabeta_value, just_below(beta), beta)
            low, high = (value, high) if value >= beta else (low, value)
            if low >= high:
                break
        # A pass that fails gives only a bound's move. This one has the value inside its window.
        return job.result_within(alphabeta_value, just_below(value), just_above(value))


def _leap(low: float, high: float, step: float) -> float:
    if isinf(high):
        return low + step
    return high - step if isinf(low) else (low + high) / 2
