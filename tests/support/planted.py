"""Small correct games, and helpers for planting faults in them."""

import re
from dataclasses import dataclass
from functools import cached_property
from unittest.mock import patch

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import CHANCE, LOSS, WIN


class Nim:
    """Take one to three stones; whoever takes the last one wins."""

    def __init__(self, stones=21):
        self.stones = stones

    def initial(self):
        return (self.stones, 0)

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(3, state[0]) + 1)

    def play(self, state, take):
        return (state[0] - take, 1 - state[1])

    def outcome(self, state):
        return None if state[0] else WIN if state[1] == 1 else LOSS


def nim_value(state):
    rounds, spare = divmod(state[0], 4)
    value = WIN - (2 * rounds + 1) if spare else LOSS + 2 * rounds
    return -value if state[1] else value


LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts:
    """Tic-tac-toe on nested lists, which cannot be hashed."""

    def initial(self):
        return [[0, 0, 0], [0, 0, 0], [0, 0, 0]]

    def cells(self, board):
        return [cell for row in board for cell in row]

    def to_move(self, board):
        return int(sum(self.cells(board)))

    def moves(self, board):
        return [at for at, cell in enumerate(self.cells(board)) if not cell]

    def copied(self, board):
        return [row[:] for row in board]

    def play(self, board, at):
        mark = 1 - 2 * self.to_move(board)
        board = self.copied(board)
        board[at // 3][at % 3] = mark
        return board

    def sums(self, board):
        cells = self.cells(board)
        return [cells[a] + cells[b] + cells[c] for a, b, c in LINES]

    def outcome(self, board):
        sums = self.sums(board)
        return WIN if 3 in sums else LOSS if -3 in sums else None if self.moves(board) else 0


class ArrayNoughts(Noughts):
    def initial(self):
        return np.zeros((3, 3), np.int8)

    def cells(self, board):
        return board.ravel().tolist()

    def copied(self, board):
        return board.copy()


class Heap:
    def __init__(self, stones, player):
        self.stones, self.player = stones, player

    @cached_property
    def successors(self):
        return {take: Heap(self.stones - take, 1 - self.player) for take in (1, 2, 3)}

    def __getitem__(self, index):
        return (self.stones, self.player)[index]


class ObjectNim(Nim):
    """Its states have no `==`, and `play` fills a cache in them."""

    def initial(self):
        return Heap(self.stones, 0)

    def play(self, heap, take):
        return heap.successors[take]


class Dice(Nim):
    """After each turn, a coin may take one more stone."""

    def to_move(self, state):
        return CHANCE if state[1] >= 2 else state[1]

    def chances(self, state):
        return [(0, 0.7), (1, 0.3)]

    def play(self, state, take):
        stones, player = state[0] - take, state[1]
        return (stones, 3 - player) if player < 2 else (stones, player - 2)

    def outcome(self, state):
        return None if state[0] else WIN if state[1] % 2 else LOSS


class Ring(Nim):
    """Stones may be put back, so play can go on for ever."""

    def moves(self, state):
        return [*super().moves(state), *([-1] if state[0] < self.stones else [])]


@dataclass(frozen=True)
class Trail:
    """Forty moves with no transposition, far too many to search, and a payoff from the last."""

    def initial(self):
        return ()

    def to_move(self, trail):
        return len(trail) % 2

    def moves(self, trail):
        return range(3)

    def play(self, trail, move):
        return (*trail, move)

    def outcome(self, trail):
        return 2 * trail[-1] if len(trail) == 40 else None


def variant(base, *arguments, **members):
    return type("Planted", (base,), members)(*arguments)


def check(game, state=None, **options):
    """Only the count of states ends this check, so that a busy machine changes nothing."""
    with patch("gamesearch.checking.survey.clock", lambda: 0.0):
        return gs.check_game(game, state, **{"seconds": 0.5, "jit": False, **options})


def fault_in(game, state=None, **options):
    with pytest.raises(gs.GameError) as caught:
        check(game, state, **options)
    return str(caught.value)


def lines_in(message):
    found = re.findall(r"moves to it: (.*)", message)
    return [[] if line.startswith("none") else line.split() for line in found]
