"""NoGo on 4x4. Style: alpha-zero-general, with a logic Board, a camelCase game and a mask of actions."""

from __future__ import print_function

import logging

import numpy as np

DEPTH = 3

log = logging.getLogger(__name__)


class Board:
    __steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]

    def __init__(self, n=4):
        self.n = n
        self.pieces = [None] * n
        for x in range(n):
            self.pieces[x] = [0] * n

    def __getitem__(self, x):
        return self.pieces[x]

    def _around(self, point):
        for step in self.__steps:
            x, y = tuple(map(sum, zip(point, step)))
            if 0 <= x < self.n and 0 <= y < self.n:
                yield x, y

    def _breathes(self, point):
        color = self[point[0]][point[1]]
        todo, seen = [point], {point}
        while todo:
            for x, y in self._around(todo.pop()):
                if self[x][y] == 0:
                    return True
                if self[x][y] == color and (x, y) not in seen:
                    seen.add((x, y))
                    todo.append((x, y))
        return False

    def is_legal(self, move, color):
        """A stone may neither capture nor be left without a liberty."""
        (x, y) = move
        if self[x][y] != 0:
            return False
        self[x][y] = color
        ok = self._breathes(move) and all(
            self._breathes(p) for p in self._around(move) if self[p[0]][p[1]] == -color
        )
        self[x][y] = 0
        return ok

    def get_legal_moves(self, color):
        moves = set()
        for x in range(self.n):
            for y in range(self.n):
                if self.is_legal((x, y), color):
                    moves.add((x, y))
        return list(moves)

    def execute_move(self, move, color):
        (x, y) = move
        assert self[x][y] == 0
        # print(move, color)
        self[x][y] = color


class NoGoGame:
    symbols = {1: "X", 0: ".", -1: "O"}

    def __init__(self, n):
        self.n = n

    def _wrap(self, board):
        b = Board(self.n)
        b.pieces = np.copy(board)
        return b

    def getInitBoard(self):
        return np.array(Board(self.n).pieces)

    def getActionSize(self):
        return self.n**2

    def getNextState(self, board, player, action):
        b = self._wrap(board)
        b.execute_move((int(action / self.n), action % self.n), player)
        return (b.pieces, -player)

    def getValidMoves(self, board, player):
        mask = [0] * self.getActionSize()
        for x, y in self._wrap(board).get_legal_moves(player):
            mask[x * self.n + y] = 1
        return np.array(mask)

    def getGameEnded(self, board, player):
        b = self._wrap(board)
        for x, y in np.argwhere(board == 0):
            if b.is_legal((x, y), player):
                return 0
        return -player

    def getCanonicalForm(self, board, player):
        return board * player

    def stringRepresentation(self, board):
        return board.tobytes()


class Game:
    def __init__(self, n=4):
        self.game = NoGoGame(n)

    def initial(self):
        return self.game.getInitBoard(), 1

    def to_move(self, state):
        return 0 if state[1] == 1 else 1

    def moves(self, state):
        return np.where(self.game.getValidMoves(*state) == 1)[0].tolist()

    def play(self, state, action):
        board, player = state
        return self.game.getNextState(board, player, action)

    def outcome(self, state):
        r = self.game.getGameEnded(*state)
        return r if r != 0 else None

    def evaluate(self, state):
        board = state[0]
        lead = np.sum(self.game.getValidMoves(board, 1)) - np.sum(
            self.game.getValidMoves(board, -1)
        )
        return float(lead) / self.game.getActionSize()

    def key(self, state):
        return self.game.stringRepresentation(state[0])
