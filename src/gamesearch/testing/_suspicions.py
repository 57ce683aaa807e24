"""Signs of a mistake that prove nothing, and so are only warned of."""

from collections.abc import Iterator, Sequence
from statistics import StatisticsError, correlation, fmean

from gamesearch.game import CHANCE
from gamesearch.score import tidy
from gamesearch.testing._node import Node
from gamesearch.testing._values import children_first

_FEWEST_STATES = 12
_ROUND_PRIZES = (10, 100, 1000, 10_000, 100_000, 1_000_000)
_WEAK, _CLEAR = 0.1, 0.3
# A correlation among n unrelated pairs is within 3 / sqrt(n) of zero, all but always.
_DEVIATIONS = 3


def suspicions(nodes: list[Node]) -> Iterator[str]:
    """Warnings for a surveyed graph whose values have been worked out."""
    live = [node for node in nodes if not node.is_over and node.said.to_move != CHANCE]
    players = sorted({node.said.to_move for node in live})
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
        largest = max((node.said.evaluate for node in nodes), key=abs)
        if abs(largest) > prize:
            yield (
                f"`evaluate` can outrank a win: it gives {tidy(largest)}, and `outcome` gives only "
                f"±{tidy(prize)} for a win or a loss. Return WIN and LOSS from `outcome`."
            )


def _prize(nodes: list[Node]) -> float | None:
    """The one number that `outcome` seems to use for a win, in place of WIN."""
    payoffs = {node.said.outcome for node in nodes if node.said.outcome}
    if payoffs and payoffs <= {1, -1}:
        return 1
    return next((prize for prize in _ROUND_PRIZES if payoffs == {prize, -prize}), None)


def _speaks_for_the_mover(root: Node, live: list[Node]) -> bool:
    """Whether estimates go with player 0's prospects on its turns, and against them on others.

    A sound estimate also changes little with one move, while such a one changes its sign.
    """
    own = [node for node in live if node.said.to_move == 0]
    others = [node for node in live if node.said.to_move != 0]
    if all(n.said.evaluate >= 0 for n in own) and all(n.said.evaluate <= 0 for n in others):
        return False  # A bonus for the mover, rightly signed, would pass the tests below.

    steps = [
        (node, child) if node.said.to_move == 0 else (child, node)
        for node in live
        for child in node.children.values()
        if not child.is_over
        and child.said.to_move != CHANCE
        and (node.said.to_move == 0) != (child.said.to_move == 0)
    ]
    steadiness = _trend([(one.said.evaluate, other.said.evaluate) for one, other in steps])
    prospects = _prospects(root)
    on_own, on_others = (
        _trend([(node.said.evaluate, prospects[node]) for node in side if node in prospects])
        for side in (own, others)
    )
    if on_own > _CLEAR and on_others < -_CLEAR:
        return steadiness < _WEAK
    return steadiness < -_CLEAR and on_others < _WEAK


def _prospects(root: Node) -> dict[Node, float]:
    """From 1 to -1: who wins where that is proved, or else how the games seen from there ended."""
    prospects: dict[Node, float] = {}
    for node in children_first(root):
        if node.low > 0 or node.high < 0 or node.low == node.high:
            prospects[node] = (node.low > 0) - (node.high < 0)
        elif known := [prospects[each] for each in node.children.values() if each in prospects]:
            prospects[node] = fmean(known)
    return prospects


def _trend(pairs: Sequence[tuple[float, float]]) -> float:
    """The correlation of the pairs, or 0 if it could well be luck."""
    try:
        found = correlation([one for one, _ in pairs], [other for _, other in pairs])
    except StatisticsError:  # Too few pairs, or a constant.
        return 0
    return found if found**2 * len(pairs) > _DEVIATIONS**2 else 0
