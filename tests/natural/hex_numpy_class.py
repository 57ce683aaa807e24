"""Hex on 5x5. Style: a class round a NumPy board that returns new instances; a deque and a set."""

from collections import deque

import numpy as np

import gamesearch as gs

DEPTH = 5
NEIGHBOURS = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))


class HexState:
    def __init__(self, board, player=1):
        self.board = board
        self.player = player
        self.n = board.shape[0]

    def free_cells(self):
        return list(zip(*np.where(self.board == 0)))

    def after(self, cell):
        board = np.copy(self.board)
        board[cell] = self.player
        return HexState(board, -self.player)

    def rows_reached(self, player):
        """How many rows deep the player's stones get from their first edge."""
        board = self.board if player == 1 else self.board.T
        queue = deque((0, c) for c in range(self.n) if board[0, c] == player)
        seen = set(queue)
        while queue:
            r, c = queue.popleft()
            for dr, dc in NEIGHBOURS:
                cell = (r + dr, c + dc)
                if (
                    min(cell) >= 0
                    and max(cell) < self.n
                    and cell not in seen
                    and board[cell] == player
                ):
                    seen.add(cell)
                    queue.append(cell)
        return max((r + 1 for r, _ in seen), default=0)


class Game:
    def initial(self):
        return HexState(np.zeros((5, 5), dtype=int))

    def to_move(self, state):
        return 0 if state.player == 1 else 1

    def moves(self, state):
        return state.free_cells()

    def play(self, state, cell):
        return state.after(cell)

    def outcome(self, state):
        if state.rows_reached(-state.player) == state.n:
            return gs.LOSS if state.player == 1 else gs.WIN
        return None

    def evaluate(self, state):
        return state.rows_reached(1) - state.rows_reached(-1)
