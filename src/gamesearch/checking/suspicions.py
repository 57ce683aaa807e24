"""Signs of a mistake that prove nothing, and so are only warned of."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import StatisticsError, correlation, fmean

from gamesearch.checking.graph import SeenState, children_first
from gamesearch.game import CHANCE
from gamesearch.score import tidy

_FEWEST_STATES = 12
_ROUND_PRIZES = (10, 100, 1000, 10_000, 100_000, 1_000_000)
_CLEAR, _BEYOND_DOUBT = 0.3, 0.85  # Sizes of a rank correlation.
_SOME = 0.15  # A share of the states.
# A correlation among n unrelated pairs is within 3 / sqrt(n) of zero, all but always.
_DEVIATIONS = 3


def suspicions(nodes: list[SeenState]) -> Iterator[str]:
    """Warnings for a surveyed graph whose values have been worked out."""
    live = [node for node in nodes if not node.is_over and node.answers.to_move != CHANCE]
    players = sorted({node.answers.to_move for node in live})
    if len(live) >= _FEWEST_STATES and len(players) > 1 and players[0] != 0:
        yield (
            f"`to_move` gives the players {', '.join(map(str, players))} and never 0, so every "
            "player minimises. Number the players from 0."
        )
    if _speaks_for_the_mover(nodes[0], live):
        yield (
            "`evaluate` seems to be from the mover's side: its sign turns round with the turn. "
            "It must always be from player 0's side, so negate it when another player is to move."
        )
    if prize := _prize(nodes):
        largest = max((node.answers.evaluate for node in nodes), key=abs)
        if abs(largest) > prize:
            yield (
                f"`evaluate` can outrank a win: it gives {tidy(largest)}, and `outcome` gives only "
                f"±{tidy(prize)} for a win or a loss. Return WIN and LOSS from `outcome`."
            )


def _prize(nodes: list[SeenState]) -> float | None:
    """The one number that `outcome` seems to use for a win, in place of WIN."""
    payoffs = {node.answers.outcome for node in nodes if node.answers.outcome}
    if payoffs and payoffs <= {1, -1}:
        return 1
    return next((prize for prize in _ROUND_PRIZES if payoffs == {prize, -prize}), None)


def _speaks_for_the_mover(root: SeenState, live: list[SeenState]) -> bool:
    """Whether estimates go with player 0's prospects on its turns, and against them on others.

    Where too few games end to tell, it is enough that each move turns the estimate round.
    """
    own = [node for node in live if node.answers.to_move == 0]
    others = [node for node in live if node.answers.to_move != 0]
    prospects = _prospects(root)
    on_own, on_others = (
        _trend([(node.answers.evaluate, prospects[node]) for node in side if node in prospects])
        for side in (own, others)
    )
    steps = list(_steps(live))
    steadiness = _trend(steps)
    # A large bonus for having the move, rightly signed, also turns round with each move.
    against_mover = sum(n.answers.evaluate < 0 for n in own) + sum(
        n.answers.evaluate > 0 for n in others
    )
    if on_others < -_CLEAR and on_own >= 0 and steadiness <= 0 and against_mover > 0:
        return on_own > _CLEAR or steadiness < -_CLEAR
    if on_others > 0 or against_mover < _SOME * len(live) or not steps:
        return False
    return steadiness < -min(_CLEAR + _DEVIATIONS / sqrt(len(steps)), _BEYOND_DOUBT)


def _steps(live: list[SeenState]) -> Iterator[tuple[float, float]]:
    """Estimates one move apart, with player 0 to move in the first and not in the second."""
    for node in live:
        # One move for each state, or a few states with many moves would outweigh the rest.
        child = next(iter(node.children.values()), None)
        if child is None or child.is_over or child.answers.to_move == CHANCE:
            continue
        if node.answers.to_move == 0 and child.answers.to_move != 0:
            yield node.answers.evaluate, child.answers.evaluate
        elif node.answers.to_move != 0 and child.answers.to_move == 0:
            yield child.answers.evaluate, node.answers.evaluate


def _prospects(root: SeenState) -> dict[SeenState, float]:
    """From 1 to -1: who wins where that is proved, or else how the games seen from there ended."""
    prospects: dict[SeenState, float] = {}
    for node in children_first(root):
        if node.low > 0 or node.high < 0 or node.low == node.high:
            prospects[node] = (node.low > 0) - (node.high < 0)
        elif known := [prospects[each] for each in node.children.values() if each in prospects]:
            prospects[node] = fmean(known)
    return prospects


def _trend(pairs: Sequence[tuple[float, float]]) -> float:
    """Spearman's rank correlation of the pairs, or 0 if it could well be luck."""
    try:
        found = correlation(_ranks([one for one, _ in pairs]), _ranks([two for _, two in pairs]))
    except StatisticsError:  # Too few pairs, or a constant.
        return 0
    return found if found**2 * len(pairs) > _DEVIATIONS**2 else 0


def _ranks(values: list[float]) -> list[int]:
    ordered = sorted(values)
    return [bisect_left(ordered, value) + bisect_right(ordered, value) for value in values]
