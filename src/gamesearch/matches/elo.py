"""A difference in strength, on the Elo scale, from wins, draws and losses."""

from math import inf, log10, sqrt

_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


def elo(wins: int, draws: int, losses: int) -> float:
    """The difference that predicts this score. A clean sweep counts as a quarter point short."""
    games = wins + draws + losses
    if games == 0:
        return 0.0
    return _difference(min(max(wins + draws / 2, 0.25), games - 0.25) / games)


def elo_interval(wins: int, draws: int, losses: int) -> tuple[float, float]:
    """A 95% confidence interval: Wilson's, which does not shrink to nothing at 0% or 100%."""
    games = wins + draws + losses
    if games == 0:
        return -inf, inf
    score = (wins + draws / 2) / games
    trials = games / _variance_ratio(wins + 2, draws, losses + 2)
    pull = _Z**2 / trials
    middle = (score + pull / 2) / (1 + pull)
    reach = sqrt(pull * score * (1 - score) + pull**2 / 4) / (1 + pull)
    return (
        _difference(middle - reach) if wins or draws else -inf,
        _difference(middle + reach) if losses or draws else inf,
    )


def _variance_ratio(wins: int, draws: int, losses: int) -> float:
    """How much these results vary, next to the same score with no draws.

    The caller adds two wins and two losses, so that a run of draws is not taken for certainty.
    """
    games = wins + draws + losses
    score = (wins + draws / 2) / games
    return 1 - draws / (4 * games * score * (1 - score))


def _difference(score: float) -> float:
    return 400 * log10(score / (1 - score))
