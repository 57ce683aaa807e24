"""Nested lists as game trees, and what a search of them must do, by no code of the library."""

import random

from hypothesis import strategies as st

from gamesearch import LOSS, WIN

leaves = st.sampled_from([-3, 0, 0, 1, 2, 7, 0.1, 0.1000001, -2.5, "W", "L"])
trees = st.recursive(leaves, lambda below: st.lists(below, min_size=1, max_size=4), max_leaves=25)

_rng = random.Random(1)
HUNDRED_LEAVES = [[[_rng.randint(-99, 999) for _ in range(5)] for _ in range(5)] for _ in range(4)]


def nested_value(tree, choose=max, ply=0):
    if not isinstance(tree, list):
        return {"W": WIN - ply, "L": LOSS + ply}.get(tree, tree)
    return choose(nested_value(child, min if choose is max else max, ply + 1) for child in tree)


def alphabeta_visits(tree, alpha, beta, path=()):
    """The path and window of each node that alpha-beta visits, by true values alone."""
    yield path, (alpha, beta)
    for index, child in enumerate(tree if isinstance(tree, list) else ()):
        yield from alphabeta_visits(child, alpha, beta, (*path, index))
        if len(path) % 2 == 0:
            alpha = max(alpha, nested_value(child, min, len(path) + 1))
        else:
            beta = min(beta, nested_value(child, max, len(path) + 1))
        if alpha >= beta:
            return


def ordered_tree(branching, depth, *, best_first, sign=1, value=0):
    """A uniform tree in which each move is strictly worse, or better, than the one before.

    A move changes the value by more than all the later moves can.
    """
    if depth == 0:
        return value
    step = sign * (-1 if best_first else 1) * branching ** (depth - 1)
    return [
        ordered_tree(
            branching, depth - 1, best_first=best_first, sign=-sign, value=value + n * step
        )
        for n in range(branching)
    ]
