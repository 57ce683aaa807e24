"""Minimax over a surveyed graph, and the claims of `key`, `bounds` and `candidates` against it.

Most of a game is usually unseen, so each state gets a range that its value must lie in. The range
is one value where all that matters below it was seen. A claim is false only if it misses the range.
"""

import math
from collections.abc import Hashable

from gamesearch.checking.fault import (
    Fault,
    brief,
)
from gamesearch.checking.graph import SeenState, children_first
from gamesearch.game import CHANCE
from gamesearch.score import LOSS, WIN, delayed, is_forced, plies_to_end, tidy

# One sweep is enough without cycles. With them, each sweep narrows the ranges some more.
_MOST_SWEEPS = 8
_ROUNDING = 1e-9
_ROUNDING_OF_AVERAGES = 1e-4  # Their terms can be as large as WIN.


def check_claims(nodes: list[SeenState]) -> None:
    """Raise `Fault` for the first false claim in `nodes`, which are nearest first."""
    has_chance = any(node.answers.to_move == CHANCE for node in nodes)
    # An average has no distance to a win, and the searchers for chance use no hints.
    _narrow(children_first(nodes[0]), plies_per_move=0 if has_chance else 1)
    alike: dict[Hashable, tuple[SeenState, SeenState]] = {}
    for node in nodes:
        if not has_chance:
            _check_bounds(node)
            _check_candidates(node)
        # No searcher trusts the key of a finished state, as its outcome is at hand.
        if node.answers.key is not None and not node.is_over:
            _check_key(node, alike, slack=_ROUNDING_OF_AVERAGES if has_chance else 0)
    # Estimates come last, since different values make a clearer report of a faulty key.
    _check_estimates(nodes)
    _check_exact_keys(nodes)


def _narrow(order: list[SeenState], plies_per_move: int) -> None:
    """Set each node's `low` and `high` by minimax over the ranges of its children."""
    for node in order:
        if node.answers.outcome is not None:
            node.low = node.high = node.answers.outcome
        else:
            node.low, node.high = LOSS + plies_per_move, WIN - plies_per_move
    inner = [node for node in order if node.children]
    for _ in range(_MOST_SWEEPS):
        narrowed = False
        for node in inner:
            low, high = _range_from_children(node, plies_per_move)
            narrowed |= (low, high) != (node.low, node.high)
            node.low, node.high = low, high
        if not narrowed:
            return


def _range_from_children(node: SeenState, plies: int) -> tuple[float, float]:
    answers, children = node.answers, node.children
    if answers.to_move == CHANCE:
        unseen = sum(chance for at, chance in enumerate(answers.chances) if at not in children)
        low = sum(answers.chances[at] * child.low for at, child in children.items())
        high = sum(answers.chances[at] * child.high for at, child in children.items())
        return low + unseen * LOSS, high + unseen * WIN
    lows, highs = [c.low for c in children.values()], [c.high for c in children.values()]
    if len(children) < len(answers.moves):
        lows.append(LOSS)
        highs.append(WIN)
    best = max if answers.to_move == 0 else min
    return delayed(best(lows), plies), delayed(best(highs), plies)


def _check_bounds(node: SeenState) -> None:
    if node.answers.bounds is None:
        return
    low, high = node.answers.bounds
    if high < node.low or low > node.high:
        truth = _describe(node.low, node.high, at_least=high < node.low)
        raise Fault(
            "false bounds",
            f"`bounds` gives ({_name(low)}, {_name(high)}), but the value is {truth}.",
            "Widen the bounds. They are from player 0's side, and a win n plies from this state "
            "is worth WIN - n.",
            [node],
        )


def _check_candidates(node: SeenState) -> None:
    if node.candidates is None or any(index not in node.children for index in node.candidates):
        return
    maximising = node.answers.to_move == 0
    kept = [node.children[index] for index in node.candidates]
    choose = max if maximising else min
    low, high = choose(child.low for child in kept), choose(child.high for child in kept)
    index, best = max(
        sorted(node.children.items()),
        key=lambda item: item[1].low if maximising else -item[1].high,
    )
    if best.low > high if maximising else best.high < low:
        dropped = _describe(delayed(best.low, 1), delayed(best.high, 1), at_least=maximising)
        rest = _describe(delayed(low, 1), delayed(high, 1), at_least=not maximising)
        raise Fault(
            "false candidates",
            f"`candidates` drops the best move: {brief(node.answers.moves[index])} is worth "
            f"{dropped}, and the best that it keeps {rest}. "
            f"Player {node.answers.to_move} is to move.",
            "Drop a move only if one that is kept is as good: as quick a win, or as slow a loss. "
            "A guess belongs in `priority`.",
            [node],
        )


def _check_key(
    node: SeenState, alike: dict[Hashable, tuple[SeenState, SeenState]], slack: float
) -> None:
    """`alike` has, for each key, the states that are known to be the best and the worst."""
    best, worst = alike.get(node.answers.key, (node, node))
    best = max(best, node, key=lambda each: each.low)
    worst = min(worst, node, key=lambda each: each.high)
    alike[node.answers.key] = best, worst
    if best.low > worst.high + slack:
        raise _merged(
            "of different value",
            f"the first is worth {_describe(best.low, best.high, at_least=True)}, "
            f"and the second {_describe(worst.low, worst.high, at_least=False)}",
            "Put in the key all that the rest of the game depends on, such as whose turn it is.",
            [best, worst],
        )


def _check_estimates(nodes: list[SeenState]) -> None:
    """States that share a key must have the same estimate."""
    firsts: dict[Hashable, SeenState] = {}
    for node in nodes:
        if node.answers.key is None or node.is_over:
            continue
        first = firsts.setdefault(node.answers.key, node)
        one, other = first.answers.evaluate, node.answers.evaluate
        # Mirror images may add up the same terms in another order.
        if not math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=_ROUNDING):
            raise _merged(
                "that `evaluate` tells apart",
                f"it gives {_name(one)} for the first, and {_name(other)} for the second",
                "Put in the key all that `evaluate` looks at, or make `evaluate` as symmetric "
                "as the key.",
                [first, node],
            )


def _check_exact_keys(nodes: list[SeenState]) -> None:
    """`tabulate` plays on from one state for each key, so the others must have the same future."""
    firsts: dict[Hashable, SeenState] = {}
    for node in nodes:
        answers = node.answers
        if answers.exact_key is None or node.is_over or len(node.children) < len(answers.moves):
            continue
        first = firsts.setdefault(answers.exact_key, node)
        if _future(first) != _future(node):
            raise Fault(
                "false exact_key",
                f"`exact_key` gives {brief(answers.exact_key, 80)} for two states that differ in "
                "whose turn it is, or in where their moves lead.",
                "Let it fold nothing but symmetries, as `tabulate` takes one state for the other.",
                [first, node],
            )


def _future(node: SeenState) -> tuple[bool, set[Hashable]]:
    """Whether player 0 is to move, and the outcomes and exact keys that the moves lead to."""
    answers = (child.answers for child in node.children.values())
    leads_to: set[Hashable] = {
        (each.outcome, each.exact_key if each.outcome is None else None) for each in answers
    }
    return node.answers.to_move == 0, leads_to


def _merged(states: str, detail: str, remedy: str, nodes: list[SeenState]) -> Fault:
    """The fault of a key that is the same for two states that it should tell apart."""
    first = nodes[0]
    merger = f"`key` gives {brief(first.answers.key, 80)} for"
    if first.answers.key is first.state:
        merger = "With no `key` a state is its own key, and `==` holds for"
    return Fault(f"key {states}", f"{merger} two states {states}: {detail}.", remedy, nodes)


def _describe(low: float, high: float, *, at_least: bool) -> str:
    if low == high:
        return _name(low)
    return f"at least {_name(low)}" if at_least else f"at most {_name(high)}"


def _name(value: float) -> str:
    if not is_forced(value) or abs(value) > WIN or value != int(value):
        return str(tidy(value))
    side, sign = ("WIN", "-") if value > 0 else ("LOSS", "+")
    return side if abs(value) == WIN else f"{side} {sign} {plies_to_end(value)}"
