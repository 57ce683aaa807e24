"""Tron, taking turns. Style: an Advent of Code regular's complex coordinates and set frontiers."""

from textwrap import dedent

import gamesearch as gs

DEPTH = 19
ARENA = dedent("""\
    .......
    .A..#..
    .......
    ..#.#..
    .......
    ..#..B.
    .......""")
grid = {x + y * 1j: ch for y, row in enumerate(ARENA.splitlines()) for x, ch in enumerate(row)}
where = {ch: z for z, ch in grid.items()}
TURNS = {"L": -1j, "F": 1, "R": 1j}


def voronoi(free, *heads):
    free, fronts, owned = set(free), [{z} for z in heads], [0] * len(heads)
    while any(fronts):
        a, b = [{z + d for z in front for d in (1, -1, 1j, -1j)} & free for front in fronts]
        free -= a | b
        fronts = a - b, b - a
        owned = [n + len(front) for n, front in zip(owned, fronts)]
    return owned


class Game:
    def initial(self):
        free = frozenset(z for z in grid if grid[z] == ".")
        return free, (where["A"], 1 + 0j), (where["B"], complex(-1, 0)), False

    def to_move(self, state):
        return int(state[-1])

    def moves(self, state):
        free, (z, heading), *_ = state
        return [name for name, turn in TURNS.items() if z + heading * turn in free]

    def play(self, state, name):
        free, (z, heading), other, second = state
        z += (heading := heading * TURNS[name])
        return free - {z}, other, (z, heading), not second

    def outcome(self, state):
        return None if self.moves(state) else [gs.LOSS, gs.WIN][state[-1]]

    def evaluate(self, state):
        free, (me, _), (you, _), second = state
        mine, yours = voronoi(free, me, you)
        return yours - mine if second else mine - yours

    def priority(self, state, name):
        z = self.play(state, name)[2][0] - (3 + 3j)
        return -(abs(z.real) + abs(z.imag))
