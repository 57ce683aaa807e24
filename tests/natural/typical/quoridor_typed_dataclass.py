"""Quoridor on 5x5. Style: typed dataclasses, a union of move classes, a set of walls and a breadth-first search."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import Literal, Optional, Union

import gamesearch as gs

DEPTH = 2

SIZE = 5
WALLS_EACH = 3

Cell = tuple[int, int]


@dataclass(frozen=True)
class Step:
    target: Cell


@dataclass(frozen=True)
class Wall:
    row: int
    col: int
    orientation: Literal["H", "V"]


Action = Union[Step, Wall]


@dataclass
class GameState:
    pawns: dict[int, Cell] = field(default_factory=lambda: {1: (SIZE - 1, 2), 2: (0, 2)})
    stock: dict[int, int] = field(default_factory=lambda: {1: WALLS_EACH, 2: WALLS_EACH})
    walls: set[Wall] = field(default_factory=set)
    current: int = 1
    winner: Optional[int] = None

    def copy(self) -> GameState:
        return GameState(
            pawns=dict(self.pawns),
            stock=self.stock.copy(),
            walls=set(self.walls),
            current=self.current,
            winner=self.winner,
        )

    @staticmethod
    def goal_row(player: int) -> int:
        return 0 if player == 1 else SIZE - 1

    def is_blocked(self, a: Cell, b: Cell) -> bool:
        """Tell whether a wall lies between two adjacent cells."""
        row, col = min(a, b)
        if a[0] != b[0]:
            return Wall(row, col, "H") in self.walls or Wall(row, col - 1, "H") in self.walls
        return Wall(row, col, "V") in self.walls or Wall(row - 1, col, "V") in self.walls

    def neighbours(self, cell: Cell) -> list[Cell]:
        r, c = cell
        near = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        return [
            n
            for n in near
            if 0 <= n[0] < SIZE and 0 <= n[1] < SIZE and not self.is_blocked(cell, n)
        ]

    def path_length(self, player: int) -> Optional[int]:
        queue: deque[tuple[Cell, int]] = deque([(self.pawns[player], 0)])
        visited = {self.pawns[player]}
        while queue:
            cell, steps = queue.popleft()
            if cell[0] == self.goal_row(player):
                return steps
            for n in self.neighbours(cell):
                if n not in visited:
                    visited.add(n)
                    queue.append((n, steps + 1))
        return None

    def can_place(self, wall: Wall) -> bool:
        for other in self.walls:
            dr, dc = abs(other.row - wall.row), abs(other.col - wall.col)
            if (dr, dc) == (0, 0):
                return False
            if other.orientation == wall.orientation and (dr, dc) == (
                (0, 1) if wall.orientation == "H" else (1, 0)
            ):
                return False
        trial = self.copy()
        trial.walls.add(wall)
        return all(trial.path_length(p) is not None for p in (1, 2))

    def legal_actions(self) -> list[Action]:
        me, rival = self.pawns[self.current], self.pawns[3 - self.current]
        actions: list[Action] = []
        for cell in self.neighbours(me):
            if cell != rival:
                actions.append(Step(cell))
                continue
            beyond = [n for n in self.neighbours(rival) if n != me]
            straight = (2 * rival[0] - me[0], 2 * rival[1] - me[1])
            actions.extend(Step(n) for n in ([straight] if straight in beyond else beyond))
        if self.stock[self.current] > 0:
            slots = (Wall(r, c, o) for r in range(SIZE - 1) for c in range(SIZE - 1) for o in "HV")
            actions += [wall for wall in slots if self.can_place(wall)]
        return actions or [Step(me)]

    def apply(self, action: Action) -> None:
        if isinstance(action, Step):
            self.pawns[self.current] = action.target
            if action.target[0] == self.goal_row(self.current):
                self.winner = self.current
        elif isinstance(action, Wall):
            self.walls.add(action)
            self.stock[self.current] -= 1
        else:
            raise TypeError(f"Unknown action: {action!r}")
        self.current = 3 - self.current


class Game:
    def initial(self) -> GameState:
        return GameState()

    def to_move(self, state: GameState) -> int:
        return state.current - 1

    def moves(self, state: GameState) -> list[Action]:
        return state.legal_actions()

    def play(self, state: GameState, action: Action) -> GameState:
        child = state.copy()
        child.apply(action)
        return child

    def outcome(self, state: GameState) -> Optional[int]:
        if state.winner is None:
            return None
        return gs.WIN if state.winner == 1 else gs.LOSS

    def evaluate(self, state: GameState) -> float:
        return (
            state.path_length(2) - state.path_length(1) + 0.25 * (state.stock[1] - state.stock[2])
        )

    def key(self, state: GameState) -> tuple:
        return (
            tuple(state.pawns.values()),
            tuple(state.stock.values()),
            frozenset(state.walls),
            state.current,
        )
