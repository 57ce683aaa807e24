"""Tablut's small cousin Brandubh, 7x7. Style: a contest entry, IntEnum codes in an int8 array."""

from enum import IntEnum

import numpy

import gamesearch as gs

DEPTH = 3


class Cell(IntEnum):
    RAIDER = -1
    EMPTY = 0
    GUARD = 1
    KING = 2


ROYAL = numpy.zeros((7, 7), bool)
ROYAL[::6, ::6] = ROYAL[3, 3] = True
DIRS = numpy.array([[0, 1], [1, 0], [0, -1], [-1, 0]])


class State(object):
    def __init__(self, grid, ply=0):
        self.grid, self.ply = grid, ply

    side = property(lambda self: 1 if self.ply & 1 else -1)

    def __eq__(self, other):
        return self.ply == other.ply and numpy.array_equal(self.grid, other.grid)

    def __hash__(self):
        return hash((self.grid.tobytes(), self.ply))

    def actions(self):
        g = self.grid
        for r, c in numpy.argwhere(g * self.side > 0).tolist():
            rays = g[r, c + 1 :], g[r + 1 :, c], g[r, :c][::-1], g[:r, c][::-1]
            for (dr, dc), ray in zip(DIRS.tolist(), rays):
                for n, cell in enumerate(ray, start=1):
                    if cell:
                        break
                    to = r + n * dr, c + n * dc
                    if g[r, c] == Cell.KING or not ROYAL[to]:
                        yield (r, c), to


class Game(object):
    def initial(self):
        arm = numpy.zeros((7, 7), dtype=numpy.int8)
        arm[3, [0, 1, 5, 6]] = Cell.RAIDER
        arm[3, 2:5] = Cell.GUARD
        return State(arm + arm.T)

    def to_move(self, s):
        return s.ply % 2

    def moves(self, s):
        return s.actions()

    def play(self, s, move):
        src, dst = move
        g = s.grid.copy()
        g[dst], g[src] = g[src], Cell.EMPTY
        for d in DIRS:
            near, far = tuple(dst + d), tuple(dst + 2 * d)
            if all(0 <= x < 7 for x in far) and numpy.sign(g[near]) == -s.side:
                if g[far] * s.side > 0 or (ROYAL[far] and not g[far]):
                    g[near] = Cell.EMPTY
        return State(g, s.ply + 1)

    def outcome(self, s):
        if Cell.KING not in s.grid:
            return gs.WIN
        if (s.grid[numpy.ix_([0, -1], [0, -1])] == Cell.KING).any():
            return gs.LOSS
        if next(s.actions(), None) is None:
            return gs.WIN if s.side == 1 else gs.LOSS
        return gs.DRAW if s.ply >= 80 else None

    def evaluate(self, s):
        counts = dict(zip(*numpy.unique(s.grid, return_counts=True)))
        king = numpy.array(numpy.unravel_index(s.grid.argmax(), s.grid.shape))
        to_corner = numpy.minimum(king, 6 - king).sum()
        return int(5 * counts.get(Cell.RAIDER, 0) - 10 * counts.get(Cell.GUARD, 0) + to_corner)
