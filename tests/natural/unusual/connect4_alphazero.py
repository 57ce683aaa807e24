"""Connect Four. Style: an AlphaZero game class (float board, valid-move mask) and an adapter."""

from collections import namedtuple

import numpy as np

import gamesearch as gs

DEPTH = 5
Verdict = namedtuple("Verdict", "over winner")


class dotdict(dict):
    def __getattr__(self, name):
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name)


args = dotdict({"rows": 6, "cols": 7, "connect": 4})


class ZeroGame:
    def __init__(self, rows=None, cols=None):
        self.shape = (rows or args.rows, cols or args.cols)

    def getInitBoard(self):
        return np.zeros(self.shape)

    def getValidMoves(self, board):
        return (board[0] == 0).astype(np.uint8)

    def getNextState(self, board, player, action):
        (free,) = np.where(board[:, action] == 0)
        if free.size == 0:
            raise ValueError("column %d is full" % action)
        b = np.copy(board)
        b[free[-1]][action] = player
        return b, -player

    def getCanonicalForm(self, board, player):
        return player * board

    def getSymmetries(self, board):
        return [board, board[:, ::-1]]

    def getVerdict(self, board, player):
        mine = self.getCanonicalForm(board, -player) > 0
        k = args.connect
        h, w = (side - k + 1 for side in self.shape)
        runs = [sum(m[i : len(m) - k + 1 + i] for i in range(k)) for m in (mine, mine.T)]
        runs += [sum(m[i : h + i, i : w + i] for i in range(k)) for m in (mine, np.fliplr(mine))]
        if max(run.max() for run in runs) == k:
            return Verdict(True, -player)
        return Verdict(not self.getValidMoves(board).any(), None)


class Game(ZeroGame):
    def initial(self):
        return self.getInitBoard(), 1

    def to_move(self, state):
        return int(state[1] == -1)

    def moves(self, state):
        return np.flatnonzero(self.getValidMoves(state[0]))

    def play(self, state, action):
        return self.getNextState(*state, action)

    def outcome(self, state):
        verdict = self.getVerdict(*state)
        if verdict.over:
            return {1: gs.WIN, -1: gs.LOSS, None: gs.DRAW}[verdict.winner]

    def evaluate(self, state):
        board, _ = state
        return float(board.sum(axis=0) @ (3 - np.abs(np.arange(7) - 3))) / 10

    def key(self, state):
        return min(b.tobytes() for b in self.getSymmetries(state[0]))

    def priority(self, state, action):
        return -abs(action - 3)
