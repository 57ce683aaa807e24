"""Connect Four positions: Pascal Pons' test sets under GAMESEARCH_DATA, or seeded stand-ins.

A published line is the columns played and a score for the mover: 22 minus the winner's stones, or 0
for a draw.
"""

import random

from gamesearch.games import ConnectFour

GAME = ConnectFour()
STONES_OF_STAND_INS = {"L3": 30, "L2": 16, "L1": 10}


def seeded(stones, count):
    """Random play in which nobody misses a win or gives one away at once."""
    rng, found = random.Random(stones), {}
    while len(found) < count:
        state, columns = GAME.initial(), ""
        while len(columns) < stones and len(set(GAME.bounds(state))) == 2:
            move = rng.choice(list(GAME.candidates(state)))
            state, columns = GAME.play(state, move), columns + GAME.move_name(state, move)
        if len(set(GAME.bounds(state))) == 2:
            found[columns] = None
    return found


def positions(data, name, count):
    """A label, and a dict from columns to their published score, or to None."""
    path = data and data / "connect-four" / f"Test_{name}"
    if not path or not path.exists():
        stones = STONES_OF_STAND_INS[name[:2]]
        return f"seeded, {stones} stones", seeded(stones, min(count, 300))
    lines = map(str.split, path.read_text().splitlines()[:count])
    return path.name, {columns: int(score) for columns, score in lines}


def score(columns, result):
    if result.winner is None:
        return 0
    stones = (len(columns) + result.plies + 1) // 2
    return (22 - stones) * (1 if result.winner == len(columns) % 2 else -1)
