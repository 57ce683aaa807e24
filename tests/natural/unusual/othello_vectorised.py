"""Othello on 6x6. Style: an array programmer who shifts whole boolean masks and avoids loops."""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

DEPTH = 6
COMPASS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
quarter = np.array([[9, -2, 2], [-2, -4, 0], [2, 0, 1]])
WEIGHTS = np.pad(np.block([[quarter, np.fliplr(quarter)], [quarter[::-1], np.flip(quarter)]]), 1)
INSIDE = np.pad(np.ones((6, 6), bool), 1, constant_values=False)


class Position(NamedTuple):
    own: np.ndarray
    foe: np.ndarray
    sign: int = +1
    passes: int = 0


def flank(seeds, foe, d):
    """The foe's discs in a row from the seeds, and the squares just past them."""
    step = partial(np.roll, shift=d[0] * 8 + d[1])
    run = np.zeros_like(foe)
    front = step(seeds) & foe
    while front.any():
        run |= front
        front = step(front) & foe
    return run, step(run) & ~foe


class Game:
    def initial(self):
        discs = np.pad(np.eye(2, dtype=bool), 3)
        return Position(np.rot90(discs), discs)

    def to_move(self, p):
        return (1 - p.sign) // 2

    def moves(self, p):
        ends = reduce(np.logical_or, (flank(p.own, p.foe, d)[1] for d in COMPASS))
        return [tuple(yx) for yx in np.transpose(np.nonzero(ends & INSIDE & ~p.own))] or [None]

    def play(self, p, move):
        if move is None:
            return p._replace(own=p.foe, foe=p.own, sign=-p.sign, passes=p.passes + 1)
        disc = np.zeros_like(p.own)
        disc[move] = True
        runs, ends = map(np.array, zip(*(flank(disc, p.foe, d) for d in COMPASS)))
        flips = runs[(ends & p.own).any(axis=(1, 2))].any(0)
        return Position(p.foe ^ flips, p.own | flips | disc, -p.sign)

    def outcome(self, p):
        return p.sign * int(p.own.sum() - p.foe.sum()) if p.passes == 2 else None

    def evaluate(self, p):
        return p.sign * (WEIGHTS[p.own].sum() - np.where(p.foe, WEIGHTS, 0).sum()) / 4

    def key(self, p):
        return np.packbits([p.own, p.foe]).tobytes(), p.sign, p.passes
