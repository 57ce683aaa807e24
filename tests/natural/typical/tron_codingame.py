"""Tron light cycles, in turns. Style: a CodinGame bot, with a Point class, a flood fill and stderr logging."""

import sys
import math
import time
from collections import deque

DEPTH = 8

W = 9
H = 7
DEBUG = False
DIRS = {"UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1), "LEFT": (-1, 0)}


def debug(*args):
    if DEBUG:
        print(*args, file=sys.stderr, flush=True)


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, d):
        return Point(self.x + d[0], self.y + d[1])

    def __eq__(self, other):
        return self.x == other.x and self.y == other.y

    def __hash__(self):
        return hash((self.x, self.y))

    def __str__(self):
        return "({} {})".format(self.x, self.y)

    def inside(self):
        return 0 <= self.x < W and 0 <= self.y < H


class State:
    def __init__(self, grid, heads, turn=0):
        self.grid = grid
        self.heads = heads
        self.turn = turn

    def clone(self):
        return State([row[:] for row in self.grid], list(self.heads), self.turn)

    def free(self, p):
        return p.inside() and self.grid[p.y][p.x] == -1

    def options(self, pid):
        return [name for name, d in DIRS.items() if self.free(self.heads[pid] + d)]

    def apply(self, name):
        p = self.heads[self.turn] + DIRS[name]
        debug("player", self.turn, "goes", name, "to", p)
        self.grid[p.y][p.x] = self.turn
        self.heads[self.turn] = p
        self.turn ^= 1

    def distances(self, pid):
        dist = {self.heads[pid]: 0}
        q = deque([self.heads[pid]])
        while q:
            cur = q.popleft()
            for d in DIRS.values():
                nxt = cur + d
                if nxt not in dist and self.free(nxt):
                    dist[nxt] = dist[cur] + 1
                    q.append(nxt)
        return dist

    def voronoi(self):
        mine, his = self.distances(0), self.distances(1)
        score = 0
        for p in mine.keys() | his.keys():
            a, b = mine.get(p, math.inf), his.get(p, math.inf)
            if a < b:
                score += 1
            elif b < a:
                score -= 1
        # debug(f"voronoi {score}")
        return score


class Game:
    def initial(self):
        grid = [[-1] * W for _ in range(H)]
        heads = [Point(1, 3), Point(W - 2, 3)]
        for i, p in enumerate(heads):
            grid[p.y][p.x] = i
        return State(grid, heads)

    def to_move(self, s):
        return s.turn

    def moves(self, s):
        return s.options(s.turn)

    def play(self, s, name):
        s = s.clone()
        s.apply(name)
        return s

    def outcome(self, s):
        if len(s.options(s.turn)) == 0:
            return [-9999, 9999][s.turn]
        return None

    def evaluate(self, s):
        return s.voronoi()

    def key(self, s):
        cells = "".join("." if c < 0 else "#" for row in s.grid for c in row)
        return f"{cells}{s.heads[0]}{s.heads[1]}{s.turn}"
