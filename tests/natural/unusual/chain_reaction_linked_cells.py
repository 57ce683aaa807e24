"""Chain Reaction on 4x4. Style: a GUI hobbyist's Cell objects that point at each other; a deque."""

from collections import deque
from copy import deepcopy

import gamesearch as gs

DEPTH = 4
SETTINGS = {"grid": {"rows": 4, "cols": 4}, "colors": [(255, 0, 0), (0, 200, 0)]}
RED, GREEN = SETTINGS["colors"]


class Cell:
    def __init__(self, grid):
        self.grid = grid
        self.neighbors = []
        self.color = None
        self._orbs = 0

    @property
    def orbs(self):
        return self._orbs

    @orbs.setter
    def orbs(self, value):
        self._orbs = value
        self.color = self.grid.players[0] if value else None

    def unstable(self):
        return self.orbs >= len(self.neighbors)


class Grid:
    def __init__(self, rows, cols):
        self.players = deque(SETTINGS["colors"])
        self.cells = [[Cell(self) for _ in range(cols)] for _ in range(rows)]
        for line in self.cells + list(zip(*self.cells)):
            for a, b in zip(line, line[1:]):
                a.neighbors.append(b)
                b.neighbors.append(a)

    def __iter__(self):
        return (cell for row in self.cells for cell in row)

    def __getitem__(self, pos):
        return self.cells[pos[0]][pos[1]]

    def winner(self):
        colors = {cell.color for cell in self} - {None}
        if len(colors) == 1 and sum(cell.orbs for cell in self) > 1:
            return colors.pop()

    def click(self, pos, on_explode=lambda cell: None):
        self[pos].orbs += 1
        pending = deque([self[pos]])
        while len(pending) > 0:
            cell = pending.popleft()
            if cell.unstable() and not self.winner():
                on_explode(cell)
                cell.orbs -= len(cell.neighbors)
                for other in cell.neighbors:
                    other.orbs += 1
                pending.extend(cell.neighbors)
        self.players.rotate(-1)


class Game:
    def initial(self):
        return Grid(**SETTINGS["grid"])

    def to_move(self, grid):
        return SETTINGS["colors"].index(grid.players[0])

    def moves(self, grid):
        return [
            (i, j)
            for i, row in enumerate(grid.cells)
            for j, cell in enumerate(row)
            if cell.color in [None, grid.players[0]]
        ]

    def play(self, grid, pos):
        grid = deepcopy(grid)
        grid.click(pos)
        return grid

    def outcome(self, grid):
        return {RED: gs.WIN, GREEN: gs.LOSS}.get(grid.winner())

    def evaluate(self, grid):
        score = 0
        for cell in grid:
            if cell.color:
                worth = cell.orbs + 1 / len(cell.neighbors)
                score += worth if cell.color == RED else -worth
        return score
