"""The scale of values. Every number is from player 0's side."""

import math
from typing import Final

WIN: Final = 2_000_000_000
LOSS: Final = -WIN
DRAW: Final = 0

PAYOFF_LIMIT: Final = 10**9
"""Payoffs and evaluations are smaller than this in size; forced wins and losses are larger."""

BEST_ESTIMATE: Final = math.nextafter(PAYOFF_LIMIT, 0)
"""What an estimate of `math.inf` counts as: above every other estimate, but not a proven win."""

MAX_PLY: Final = 2000
"""The longest line that a search follows."""

UNLIMITED: Final = 1 << 20
"""The depth of a search to the end of the game: no line uses it up."""


def as_outcome(value: float) -> float:
    """An outcome of `math.inf` means `WIN`, and its negative `LOSS`."""
    if abs(value) == math.inf:
        return WIN if value > 0 else LOSS
    return value


def is_forced(value: float) -> bool:
    """Whether `value` stands for a win or a loss in some number of plies."""
    return abs(value) >= PAYOFF_LIMIT


def delayed(value: float, plies: int) -> float:
    """What `value` is worth `plies` earlier in the game, when a win or loss is that much later."""
    if value >= PAYOFF_LIMIT:
        return value - plies
    if value <= -PAYOFF_LIMIT:
        return value + plies
    return value


def plies_to_end(value: float) -> int:
    """The n of `WIN - n` or `LOSS + n`."""
    return int(WIN - abs(value))


def tidy(value: float) -> float:
    """Whole numbers as ints, so that a value prints the same whichever path found it."""
    return int(value) if float(value).is_integer() else float(value)
