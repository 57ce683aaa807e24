"""Seeded random games, as a source of positions."""

import random


def playout(game, seed):
    """The states of one game, from the first to the last."""
    rng = random.Random(seed)
    states = [game.initial()]
    while game.outcome(states[-1]) is None:
        states.append(game.play(states[-1], rng.choice(list(game.moves(states[-1])))))
    return states


def reachable(game, *roots):
    """Every state that can follow from `roots`, or from the start."""
    seen = set(roots or [game.initial()])
    waiting = list(seen)
    while waiting:
        state = waiting.pop()
        if game.outcome(state) is None:
            children = {game.play(state, move) for move in game.moves(state)} - seen
            seen |= children
            waiting += children
    return seen
