"""Clobber on 4x4. Style: a frozen dataclass holding a tuple of tuples, with dataclasses.replace."""

from dataclasses import dataclass, replace

import gamesearch as gs

DEPTH = 5
ROWS, COLS = 4, 4


@dataclass(frozen=True)
class Position:
    grid: tuple[tuple[int, ...], ...]
    mover: int = 1

    def attacks(self):
        for r, row in enumerate(self.grid):
            for c, stone in enumerate(row):
                if stone == self.mover:
                    for i, j in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
                        if i in range(ROWS) and j in range(COLS) and self.grid[i][j] == -stone:
                            yield r, c, i, j

    def attackers(self, side):
        return len({(r, c) for r, c, _, _ in replace(self, mover=side).attacks()})


class Game:
    def initial(self):
        return Position(
            tuple(tuple(1 if (r + c) % 2 else -1 for c in range(COLS)) for r in range(ROWS))
        )

    def to_move(self, position):
        return 0 if position.mover == 1 else 1

    def moves(self, position):
        return list(position.attacks())

    def play(self, position, move):
        r, c, i, j = move
        rows = [list(row) for row in position.grid]
        rows[r][c], rows[i][j] = 0, position.mover
        return Position(tuple(map(tuple, rows)), -position.mover)

    def outcome(self, position):
        if next(position.attacks(), None) is None:
            return gs.LOSS if position.mover == 1 else gs.WIN
        return None

    def evaluate(self, position):
        return position.attackers(1) - position.attackers(-1)
