"""Lines of Action on 6x6. Style: a game developer's Vec2 with operators, and a nonlocal counter."""

import math
import statistics

import gamesearch as gs

DEPTH = 3
SIZE = 6


class Vec2:
    __slots__ = ("x", "y")

    def __init__(self, x=0, y=0):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vec2(self.x + other.x, self.y + other.y)

    def __mul__(self, k):
        return Vec2(self.x * k, self.y * k)

    __rmul__ = __mul__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __abs__(self):
        return math.hypot(*self)

    def __bool__(self):
        return bool(self.x or self.y)

    def __iter__(self):
        yield self.x
        yield self.y

    def __eq__(self, other):
        return isinstance(other, Vec2) and self.x == other.x and self.y == other.y

    def __hash__(self):
        return self.x * 31 + self.y

    def __repr__(self):
        return f"Vec2({self.x}, {self.y})"

    def cross(self, other):
        return self.x * other.y - self.y * other.x


Vec2.AROUND = [v for x in (-1, 0, 1) for y in (-1, 0, 1) if (v := Vec2(x, y))]


def connected(team):
    left, reached = set(team), 0

    def visit(pos):
        nonlocal reached
        reached += 1
        left.discard(pos)
        for step in Vec2.AROUND:
            if pos + step in left:
                visit(pos + step)

    visit(next(iter(team)))
    return reached == len(team)


def spread(team):
    centre = sum(team, Vec2()) * (1 / len(team))
    return statistics.fmean(abs(pos - centre) for pos in team)


class Game:
    def initial(self):
        black = frozenset(Vec2(x, y) for x in range(1, SIZE - 1) for y in (0, SIZE - 1))
        return black, frozenset(Vec2(y, x) for x, y in black), 0

    def to_move(self, state):
        return state[2] % 2

    def moves(self, state):
        us, them = state[state[2] % 2], state[1 - state[2] % 2]
        found = []
        for pos in sorted(us, key=tuple):
            for step in Vec2.AROUND:
                n = sum(1 for other in us | them if other.cross(step) == pos.cross(step))
                to = pos + n * step
                if all(0 <= c < SIZE for c in to) and to not in us:
                    if not them & {pos + step * k for k in range(1, n)}:
                        found.append((pos, to))
        return found or ["pass"]

    def play(self, state, move):
        *teams, ply = state
        if move != "pass":
            teams[ply % 2] ^= set(move)
            teams[1 - ply % 2] -= {move[1]}
        return (*teams, ply + 1)

    def outcome(self, state):
        for side in (1 - state[2] % 2, state[2] % 2):
            if connected(state[side]):
                return gs.LOSS if side else gs.WIN
        return gs.DRAW if state[2] >= 80 else None

    def evaluate(self, state):
        return round(spread(state[1]) - spread(state[0]), 6)
