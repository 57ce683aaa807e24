"""Five in a row on 5x5. Style: whole-array NumPy: np.where, np.all with an axis, diagonal, fliplr."""

import numpy as np

import gamesearch as gs

DEPTH = 4


def has_line(board, player):
    mine = board == player
    return (
        np.any(np.all(mine, axis=0))
        or np.any(np.all(mine, axis=1))
        or np.all(mine.diagonal())
        or np.all(np.fliplr(mine).diagonal())
    )


class Game:
    def initial(self):
        return np.zeros((5, 5), dtype=int)

    def to_move(self, board):
        return np.count_nonzero(board) % 2

    def moves(self, board):
        rows, cols = np.where(board == 0)
        return list(zip(rows, cols))

    def play(self, board, move):
        after = board.copy()
        after[move] = 1 if self.to_move(board) == 0 else -1
        return after

    def outcome(self, board):
        if has_line(board, 1):
            return gs.WIN
        if has_line(board, -1):
            return gs.LOSS
        return gs.DRAW if np.all(board != 0) else None

    def evaluate(self, board):
        sums = np.concatenate(
            [board.sum(axis=0), board.sum(axis=1), [np.trace(board), np.trace(board[::-1])]]
        )
        return int(np.sum(sums**3))
