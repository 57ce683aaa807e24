"""Knight's Isolation. Style: an online course's Board, with private fields, player names and forecast_move."""

import timeit
from copy import copy

import gamesearch as gs

DEPTH = 6


class Board(object):
    """Two knights use up the squares that they land on.

    Parameters
    ----------
    first, second : object
        Anything hashable that stands for a player.
    """

    OPEN = 0
    USED = 1
    UNPLACED = None

    def __init__(self, first, second, width=6, height=6):
        self.width = width
        self.height = height
        self.move_count = 0
        self._active = first
        self._waiting = second
        self._cells = [Board.OPEN] * (width * height)
        self._where = {first: Board.UNPLACED, second: Board.UNPLACED}

    @property
    def active_player(self):
        return self._active

    def get_opponent(self, player):
        if player == self._active:
            return self._waiting
        elif player == self._waiting:
            return self._active
        raise RuntimeError("{} is not in this game".format(player))

    def copy(self):
        twin = Board(self._active, self._waiting, width=self.width, height=self.height)
        twin.move_count = self.move_count
        twin._cells = copy(self._cells)
        twin._where = copy(self._where)
        return twin

    def forecast_move(self, move):
        twin = self.copy()
        twin.apply_move(move)
        return twin

    def is_open(self, move):
        row, col = move
        return (
            0 <= row < self.height
            and 0 <= col < self.width
            and self._cells[row * self.width + col] == Board.OPEN
        )

    def get_legal_moves(self, player=None):
        if player is None:
            player = self.active_player
        return self.__reachable(self._where[player])

    def __reachable(self, spot):
        if spot == Board.UNPLACED:
            return [divmod(i, self.width) for i, v in enumerate(self._cells) if v == Board.OPEN]
        row, col = spot
        leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
        return [(row + a, col + b) for a, b in leaps if self.is_open((row + a, col + b))]

    def apply_move(self, move):
        self._cells[move[0] * self.width + move[1]] = Board.USED
        self._where[self._active] = move
        self._active, self._waiting = self._waiting, self._active
        self.move_count += 1

    def utility(self, player):
        if self.get_legal_moves():
            return 0.0
        return float("-inf") if player == self._active else float("inf")


def chase_score(game, player):
    own = len(game.get_legal_moves(player))
    opp = len(game.get_legal_moves(game.get_opponent(player)))
    return float(own - 2 * opp)


class Game:
    def __init__(self, score_fn=chase_score):
        self.score = score_fn

    def initial(self):
        return Board("Player1", "Player2")

    def to_move(self, board):
        return board.move_count % 2

    def moves(self, board):
        return board.get_legal_moves()

    def play(self, board, move):
        return board.forecast_move(move)

    def outcome(self, board):
        value = board.utility("Player1")
        if value == float("inf"):
            return gs.WIN
        if value == float("-inf"):
            return gs.LOSS
        return None

    def evaluate(self, board):
        return self.score(board, "Player1")

    def key(self, board):
        return tuple(board._cells), tuple(sorted(board._where.items()))
