"""The hint for games with a running score: `banked_score` and `without_score`.

A state is worth its banked score plus the value of the same position without a score. So one table
entry serves every score that a position is reached with. It is an ordinary entry, under the `key`
of the state without a score and true of that state, so any searcher or file may share it.
"""

from gamesearch.game import method_of
from gamesearch.score import PAYOFF_LIMIT

_HINT = ("banked_score", "without_score")
_RULES = ("to_move", "moves", "play", "outcome", "key")
# The members that the hint does not rest on.
_HARMLESS = frozenset(
    (
        *("initial", "evaluate", "priority", "candidates", "bounds", "noisy_moves"),
        *("playout_weight", "render", "move_name", "parse", "jit"),
    )
)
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
    return any(_is_for_rules_of(game, name) for name in _HINT)


def _is_for_rules_of(game: object, name: str) -> bool:
    owner = getattr(getattr(game, name), "__self__", game)
    if owner is not game and not isinstance(owner, type):  # A wrapper has passed it on.
        is_same = all(getattr(game, rule, None) == getattr(owner, rule, None) for rule in _RULES)
        return is_same and _is_for_rules_of(owner, name)
    changed: set[str] = set()
    for holder in (game, *type(game).__mro__):
        members = getattr(holder, "__dict__", ())
        if name in members:
            return not any(_is_rule(holder, each) for each in changed - _HARMLESS)
        changed.update(members)
    return False


def _is_rule(kind: object, name: str) -> bool:
    """Whether it is a rule, or any method of the class that a rule might call."""
    return name in _RULES or (not name.startswith("__") and callable(getattr(kind, name, None)))
