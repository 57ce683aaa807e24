"""Quoridor on 6x6. Style: a CS graduate's frozen dataclasses, A* with heapq, and an lru_cache."""

import heapq
import math
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import FrozenSet, List, Tuple, Union

import gamesearch as gs

DEPTH = 3
N = 6
GOALS = (N - 1, 0)
Square = Tuple[int, int]


@dataclass(frozen=True)
class Wall:
    r: int
    c: int
    flat: bool

    def edges(self):
        r, c = self.r, self.c
        if self.flat:
            return {frozenset({(r, x), (r + 1, x)}) for x in (c, c + 1)}
        return {frozenset({(y, c), (y, c + 1)}) for y in (r, r + 1)}


@dataclass(order=True)
class Entry:
    estimate: int
    cost: int = field(compare=False)
    square: Square = field(compare=False)


@dataclass(frozen=True)
class State:
    pawns: Tuple[Square, Square] = ((0, N // 2), (N - 1, N // 2))
    stock: Tuple[int, int] = (3, 3)
    posts: FrozenSet[Square] = frozenset()
    cut: FrozenSet[FrozenSet[Square]] = frozenset()
    ply: int = 0


def exits(square, cut):
    r, c = square
    around = [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
    return [s for s in around if 0 <= min(s) <= max(s) < N and {square, s} not in cut]


@lru_cache(maxsize=4096)
def distance(start, goal, cut):
    frontier, best = [Entry(0, 0, start)], {start: 0}
    while frontier:
        top = heapq.heappop(frontier)
        if top.square[0] == goal:
            return top.cost
        for s in exits(top.square, cut):
            if (cost := top.cost + 1) < best.get(s, math.inf):
                best[s] = cost
                heapq.heappush(frontier, Entry(cost + abs(goal - s[0]), cost, s))
    return float("inf")


class Game:
    WALLS = [Wall(r, c, f) for r in range(N - 1) for c in range(N - 1) for f in (True, False)]

    def initial(self) -> State:
        return State()

    def to_move(self, s: State) -> int:
        return s.ply % 2

    def moves(self, s: State) -> List[Union[Square, Wall]]:
        me, you = s.pawns[:: -1 if s.ply % 2 else 1]
        found = exits(me, s.cut)
        if you in found:
            found.remove(you)
            beyond = [x for x in exits(you, s.cut) if x != me]
            straight = (2 * you[0] - me[0], 2 * you[1] - me[1])
            found.extend([straight] if straight in beyond else beyond)
        for wall in self.WALLS if s.stock[s.ply % 2] else ():
            if (wall.r, wall.c) not in s.posts and s.cut.isdisjoint(wall.edges()):
                cut = s.cut.union(wall.edges())
                if all(math.isfinite(distance(p, g, cut)) for p, g in zip(s.pawns, GOALS)):
                    found.append(wall)
        return found

    def play(self, s: State, move: Union[Square, Wall]) -> State:
        if isinstance(move, Wall):
            stock = tuple(n - (i == s.ply % 2) for i, n in enumerate(s.stock))
            changes = dict(stock=stock, posts=s.posts | {(move.r, move.c)})
            changes["cut"] = s.cut | move.edges()
        else:
            changes = {"pawns": (s.pawns[0], move) if s.ply % 2 else (move, s.pawns[1])}
        return replace(s, ply=s.ply + 1, **changes)

    def outcome(self, s: State):
        for (row, _), goal, value in zip(s.pawns, GOALS, (gs.WIN, gs.LOSS), strict=True):
            if row == goal:
                return value
        return gs.DRAW if s.ply >= 60 else None

    def evaluate(self, s: State) -> float:
        a, b = map(distance, s.pawns, GOALS, [s.cut] * 2)
        return b - a + 0.5 * (s.stock[0] - s.stock[1])
