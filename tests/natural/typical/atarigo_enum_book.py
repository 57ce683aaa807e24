"""Atari Go on 6x6. Style: a machine-learning book, with an Enum, chains of frozensets and a link to the last state."""

import copy
import enum
from collections import namedtuple

import gamesearch as gs

DEPTH = 4

__all__ = ["Color", "Point", "GameState", "Game"]


class Color(enum.Enum):
    BLACK = enum.auto()
    WHITE = enum.auto()

    @property
    def opposite(self):
        return Color.WHITE if self is Color.BLACK else Color.BLACK


class Point(namedtuple("Point", ["row", "col"])):
    def adjacent(self):
        return [
            Point(self.row + dr, self.col + dc) for dr, dc in ((0, 1), (0, -1), (1, 0), (-1, 0))
        ]


class Chain:
    def __init__(self, color, stones, liberties):
        self.color = color
        self.stones = frozenset(stones)
        self.liberties = frozenset(liberties)

    def join(self, other):
        assert other.color == self.color
        stones = self.stones | other.stones
        return Chain(self.color, stones, self.liberties.union(other.liberties) - stones)


class Board:
    def __init__(self, size):
        self.size = size
        self._chains = {}

    def __deepcopy__(self, memo):
        twin = Board(self.size)
        twin._chains = copy.copy(self._chains)  # chains never change
        return twin

    def contains(self, point):
        return 1 <= point.row <= self.size and 1 <= point.col <= self.size

    def color_at(self, point):
        chain = self._chains.get(point)
        return None if chain is None else chain.color

    def _store(self, chain):
        for stone in chain.stones:
            self._chains[stone] = chain

    def place(self, color, point):
        assert self.contains(point) and point not in self._chains
        near = [p for p in point.adjacent() if self.contains(p)]
        mine = Chain(color, [point], [p for p in near if p not in self._chains])
        for p in near:
            chain = self._chains.get(p)
            if chain is None:
                continue
            if chain.color == color:
                mine = mine.join(chain)
            else:
                self._store(Chain(chain.color, chain.stones, chain.liberties - {point}))
        self._store(mine)

    def fewest_liberties(self, color):
        return min((len(c.liberties) for c in self._chains.values() if c.color == color), default=4)


class GameState:
    def __init__(self, board, next_color, previous=None, last_move=None):
        self.board = board
        self.next_color = next_color
        self.previous = previous
        self.last_move = last_move

    @classmethod
    def new_game(cls, size):
        state = cls(Board(size), Color.BLACK)
        for row, col in [(3, 3), (3, 4), (4, 4), (4, 3)]:
            state = state.apply_move(Point(row=row, col=col))
        return state

    def apply_move(self, point):
        board = copy.deepcopy(self.board)
        board.place(self.next_color, point)
        return GameState(board, self.next_color.opposite, self, point)

    def legal_moves(self):
        span = range(1, self.board.size + 1)
        return [Point(r, c) for r in span for c in span if self.board.color_at(Point(r, c)) is None]

    def winner(self):
        """The first capture wins, and a suicide loses."""
        if self.previous is None:
            return None
        for color in (self.next_color, self.previous.next_color):
            if self.board.fewest_liberties(color) == 0:
                return color.opposite
        return None


class Game:
    def initial(self):
        return GameState.new_game(6)

    def to_move(self, state):
        return state.next_color.value - 1

    def moves(self, state):
        return state.legal_moves()

    def play(self, state, point):
        return state.apply_move(point)

    def outcome(self, state):
        return {Color.BLACK: gs.WIN, Color.WHITE: gs.LOSS}.get(state.winner())

    def evaluate(self, state):
        return state.board.fewest_liberties(Color.BLACK) - state.board.fewest_liberties(Color.WHITE)

    def key(self, state):
        return state.next_color, frozenset((p, c.color) for p, c in state.board._chains.items())
