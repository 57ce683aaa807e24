"""The hint for games with a running score: `banked_score` and `without_score`.

A state is worth its banked score plus the value of the same position without a score. So one table
entry serves every score that a position is reached with. It is an ordinary entry, under the `key`
of the state without a score and true of that state, so any searcher or file may share it.
"""

from gamesearch.game import method_of
from gamesearch.kernel.inherited_hints import still_applies
from gamesearch.score import PAYOFF_LIMIT

_HINT = ("banked_score", "without_score")
_RULES = ("to_move", "moves", "play", "outcome", "key")
# Adding this rounds a payoff to 20 binary places, and sums of such numbers fit a float.
_ROUNDER = float(3 << 31)


def plus(value: float, score: float) -> float:
    """A value with `score` more points for player 0. No score changes a forced win or loss."""
    return value + score if -PAYOFF_LIMIT < value < PAYOFF_LIMIT else value


def is_exact(score: float) -> bool:
    """Whether it is a payoff that adds without rounding, as 3 and 6.5 do, and 0.1 does not."""
    return -PAYOFF_LIMIT < score < PAYOFF_LIMIT and score + _ROUNDER - _ROUNDER == score


def gives_banked_score(game: object) -> bool:
    """Whether the game has the hint, and still has the rules that the hint was written for.

    A subclass or wrapper that changes the rules may end the game on a majority, say. It has the
    hint only if it defines one of the two methods again.
    """
    if not (method_of(game, "banked_score", 1) and method_of(game, "without_score", 1)):
        return False
    return any(still_applies(game, name, _RULES) for name in _HINT)
