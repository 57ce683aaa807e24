"""Domineering on 5x5. Style: a terse NumPy user who writes through a transposed view."""

import numpy as np

import gamesearch as gs

DEPTH = 4


def slots(free):
    return free[:-1] & free[1:]


def safe(free):
    """Places for an upright domino that the other side can never spoil."""
    p = np.hstack([np.zeros((len(free), 1), bool), free, np.zeros((len(free), 1), bool)])
    return slots(free & ~(p[:, :-2] | p[:, 2:]))


def facing(free, who):
    return free.T if who else free


class Game:
    shape = 5, 5

    def initial(self):
        return np.ones(self.shape, dtype=np.bool_), 0

    def to_move(self, s):
        return s[-1]

    def moves(self, s):
        return [*map(tuple, np.argwhere(slots(facing(*s))).tolist())]

    def play(self, s, m):
        (free, who), (i, j) = s, m
        free = free.copy()
        facing(free, who)[i : i + 2, j] = False
        free.flags.writeable = False
        return free, who ^ 1

    def outcome(self, s):
        return None if np.any(slots(facing(*s))) else (gs.LOSS, gs.WIN)[s[1]]

    def evaluate(self, s):
        v, h = (np.array([f(a).sum() for f in (slots, safe)]) for a in (s[0], s[0].T))
        return np.dot(v - h, [1.0, 1.5])

    def key(self, s):
        a, who = s
        return who, max(bytes(np.packbits(a[::i, ::j])) for i in (1, -1) for j in (1, -1))

    def priority(self, s, m):
        return -int(slots(facing(*self.play(s, m))).sum())
