"""Minimax over a surveyed graph, and the claims of `key`, `bounds` and `candidates` against it.

Most of a game is usually unseen, so each state gets a range that its value must lie in. The range
is one value where all that matters below it was seen. A claim is false only if it misses the range.
"""

import math
from collections.abc import Hashable

from gamesearch.checking.node import Fault, Node, brief
from gamesearch.game import CHANCE
from gamesearch.score import LOSS, WIN, delayed, is_forced, plies_to_end, tidy

# One sweep is enough without cycles. With them, each sweep narrows the ranges some more.
_MOST_SWEEPS = 8
_ROUNDING = 1e-9
_ROUNDING_OF_AVERAGES = 1e-4  # Their terms can be as large as WIN.


def children_first(root: Node) -> list[Node]:
    """Every node, after those that it leads to; a cycle is cut where it closes."""
    order, seen = [], {root}
    stack = [(root, iter(root.children.values()))]
    while stack:
        child = next((each for each in stack[-1][1] if each not in seen), None)
        if child is None:
            order.append(stack.pop()[0])
        else:
            seen.add(child)
            stack.append((child, iter(child.children.values())))
    return order


def check_claims(nodes: list[Node]) -> None:
    """Raise `Fault` for the first false claim in `nodes`, which are nearest first."""
    has_chance = any(node.said.to_move == CHANCE for node in nodes)
    # An average has no distance to a win, and the searchers for chance use no hints.
    _narrow(children_first(nodes[0]), plies_per_move=0 if has_chance else 1)
    alike: dict[Hashable, tuple[Node, Node]] = {}
    for node in nodes:
        if not has_chance:
            _check_bounds(node)
            _check_candidates(node)
        # No searcher trusts the key of a finished state, as its outcome is at hand.
        if node.said.key is not None and not node.is_over:
            _check_key(node, alike, slack=_ROUNDING_OF_AVERAGES if has_chance else 0)
    # This comes last, as a key that also merges different values is better told by those.
    _check_estimates(nodes)
    _check_exact_keys(nodes)


def _narrow(order: list[Node], plies_per_move: int) -> None:
    for node in order:
        if node.said.outcome is not None:
            node.low = node.high = node.said.outcome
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


def _range_from_children(node: Node, plies: int) -> tuple[float, float]:
    said, children = node.said, node.children
    if said.to_move == CHANCE:
        unseen = sum(chance for at, chance in enumerate(said.chances) if at not in children)
        low = sum(said.chances[at] * child.low for at, child in children.items())
        high = sum(said.chances[at] * child.high for at, child in children.items())
        return low + unseen * LOSS, high + unseen * WIN
    lows, highs = [c.low for c in children.values()], [c.high for c in children.values()]
    if len(children) < len(said.moves):
        lows.append(LOSS)
        highs.append(WIN)
    best = max if said.to_move == 0 else min
    return delayed(best(lows), plies), delayed(best(highs), plies)


def _check_bounds(node: Node) -> None:
    if node.said.bounds is None:
        return
    low, high = node.said.bounds
    if high < node.low or low > node.high:
        truth = _describe(node.low, node.high, at_least=high < node.low)
        raise Fault(
            "false bounds",
            f"`bounds` gives ({_name(low)}, {_name(high)}), but the value is {truth}.",
            "Widen the bounds. They are from player 0's side, and a win n plies from this state "
            "is worth WIN - n.",
            [node],
        )


def _check_candidates(node: Node) -> None:
    if node.candidates is None or any(index not in node.children for index in node.candidates):
        return
    maximising = node.said.to_move == 0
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
            f"`candidates` drops the best move: {brief(node.said.moves[index])} is worth "
            f"{dropped}, and the best that it keeps {rest}. Player {node.said.to_move} is to move.",
            "Drop a move only if one that is kept is as good: as quick a win, or as slow a loss. "
            "A guess belongs in `priority`.",
            [node],
        )


def _check_key(node: Node, alike: dict[Hashable, tuple[Node, Node]], slack: float) -> None:
    """`alike` has, for each key, the states that are known to be the best and the worst."""
    best, worst = alike.get(node.said.key, (node, node))
    best = max(best, node, key=lambda each: each.low)
    worst = min(worst, node, key=lambda each: each.high)
    alike[node.said.key] = best, worst
    if best.low > worst.high + slack:
        raise _merged(
            "of different value",
            f"the first is worth {_describe(best.low, best.high, at_least=True)}, "
            f"and the second {_describe(worst.low, worst.high, at_least=False)}",
            "Put in the key all that the rest of the game depends on, such as whose turn it is.",
            [best, worst],
        )


def _check_estimates(nodes: list[Node]) -> None:
    firsts: dict[Hashable, Node] = {}
    for node in nodes:
        if node.said.key is None or node.is_over:
            continue
        first = firsts.setdefault(node.said.key, node)
        one, other = first.said.evaluate, node.said.evaluate
        # Mirror images may add up the same terms in another order.
        if not math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=_ROUNDING):
            raise _merged(
                "that `evaluate` tells apart",
                f"it gives {_name(one)} for the first, and {_name(other)} for the second",
                "Put in the key all that `evaluate` looks at, or make `evaluate` as symmetric "
                "as the key.",
                [first, node],
            )


def _check_exact_keys(nodes: list[Node]) -> None:
    """`tabulate` plays on from one state for each key, so the others must have the same future."""
    firsts: dict[Hashable, Node] = {}
    for node in nodes:
        said = node.said
        if said.exact_key is None or node.is_over or len(node.children) < len(said.moves):
            continue
        first = firsts.setdefault(said.exact_key, node)
        if _future(first) != _future(node):
            raise Fault(
                "false exact_key",
                f"`exact_key` gives {brief(said.exact_key, 80)} for two states that differ in "
                "whose turn it is, or in where their moves lead.",
                "Let it fold nothing but symmetries, as `tabulate` takes one state for the other.",
                [first, node],
            )


def _future(node: Node) -> tuple[bool, set[Hashable]]:
    answers = (child.said for child in node.children.values())
    leads_to: set[Hashable] = {
        (each.outcome, each.exact_key if each.outcome is None else None) for each in answers
    }
    return node.said.to_move == 0, leads_to


def _merged(states: str, detail: str, remedy: str, nodes: list[Node]) -> Fault:
    first = nodes[0]
    merger = f"`key` gives {brief(first.said.key, 80)} for"
    if first.said.key is first.state:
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
