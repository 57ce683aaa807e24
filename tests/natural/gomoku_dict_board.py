"""Five in a row on 10x10. Style: a namedtuple with a dict from (x, y) to "X" or "O"."""

from collections import namedtuple

import gamesearch as gs

DEPTH = 4
SIZE, GOAL = 10, 5
AXES = [(1, 0), (0, 1), (1, 1), (1, -1)]

State = namedtuple("State", "stones turn last")


def run_length(stones, point, axis):
    mark = stones[point]
    length = 1
    for sign in (1, -1):
        x, y = point[0] + sign * axis[0], point[1] + sign * axis[1]
        while stones.get((x, y)) == mark:
            length += 1
            x, y = x + sign * axis[0], y + sign * axis[1]
    return length


class Game:
    def initial(self):
        return State({}, "X", None)

    def to_move(self, state):
        return 0 if state.turn == "X" else 1

    def moves(self, state):
        return [(x, y) for x in range(SIZE) for y in range(SIZE) if (x, y) not in state.stones]

    def play(self, state, point):
        stones = dict(state.stones)
        stones[point] = state.turn
        return State(stones, "O" if state.turn == "X" else "X", point)

    def outcome(self, state):
        if state.last is not None and any(
            run_length(state.stones, state.last, a) >= GOAL for a in AXES
        ):
            return gs.WIN if state.stones[state.last] == "X" else gs.LOSS
        return gs.DRAW if len(state.stones) == SIZE * SIZE else None

    def evaluate(self, state):
        totals = {"X": 0, "O": 0}
        for point, mark in state.stones.items():
            totals[mark] += sum(run_length(state.stones, point, axis) ** 2 for axis in AXES)
        return totals["X"] - totals["O"]
