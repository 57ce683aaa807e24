"""Pentago. Style: a physicist's script, with slice objects, rot90 and sliding windows."""

import itertools as it

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import gamesearch as gs

DEPTH = 2
QUADRANTS = dict(NW=np.s_[:3, :3], NE=np.s_[:3, 3:], SW=np.s_[3:, :3], SE=np.s_[3:, 3:])
OPENING = """
oox.x.
xx.oo.
..x..o
o..o.x
.ox.o.
x.o.xx
"""


def fives(M):
    """The sums along all 32 lines of five."""
    rows = sliding_window_view(M, 5, axis=1).sum(-1)
    cols = sliding_window_view(M, 5, axis=0).sum(-1)
    blocks = [M[i : i + 5, j : j + 5] for i, j in np.ndindex(2, 2)]
    diags = [np.trace(B) for B in blocks] + [np.flipud(B).trace() for B in blocks]
    return np.concatenate([rows.ravel(), cols.ravel(), diags])


class Game:
    def initial(self):
        return np.array([["o.x".index(ch) - 1 for ch in ln] for ln in OPENING.split()], "int8")

    def to_move(self, M):
        return np.count_nonzero(M) % 2

    def moves(self, M):
        holes = map(tuple, np.argwhere(M == 0))
        return list(it.product(holes, QUADRANTS, (+1, -1)))

    def play(self, M, move):
        hole, name, k = move
        out = M.copy()
        out[hole] = (-1) ** int(self.to_move(M))
        q = QUADRANTS[name]
        out[q] = np.rot90(out[q], k=k)  # the twist is compulsory, even after making five
        return out

    def outcome(self, M):
        s = fives(M)
        x, o = 5 in s, -5 in s
        if x ^ o:
            return gs.WIN if x else gs.LOSS
        if x and o or M.all():
            return gs.DRAW
        return None

    def evaluate(self, M):
        s = fives(M)
        return np.sum(np.sign(s) * s**2) + 0.5 * M[1::3, 1::3].sum()

    def key(self, M):
        return min(np.rot90(M, k).tobytes() for k in range(4))
