"""A game with settings of many kinds. Pickles of version 1 among the tests name these classes."""

from array import array

import numpy as np


class Part:
    __slots__ = ("__private", "game", "size")

    def __init__(self, game):
        self.game, self.size, self.__private = game, [1], 0


class ManySettings:
    def __init__(self):
        self.most = 2
        self.steps = [1, (2, 3)]
        self.named = {"first": [1], "second": None}
        self.members = {1, 2}
        self.grid = np.ones(2)
        self.packed = array("i", [1])
        self.parts = [Part(self)]

    def initial(self):
        return 6, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(self.most, state[0]) + 1)

    def play(self, state, take):
        return state[0] - take, 1 - state[1]

    def outcome(self, state):
        return None if state[0] else 2 * state[1] - 1
