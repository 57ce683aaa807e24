"""Games and a network for the tests of `mcts`, shared so that each is compiled once."""

import zlib
from dataclasses import dataclass
from random import Random

from gamesearch import CHANCE, LOSS, WIN

_MODULUS = 1_000_003


@dataclass(frozen=True)
class Maze:
    """An irregular tree, with dice, extra turns, forced moves and early ends.

    A state is its ply and a number that stands for the path to it.
    """

    plies: int = 9

    def initial(self):
        return 0, 1

    def to_move(self, state):
        return CHANCE if state[1] % 7 == 0 else state[1] // 7 % 2

    def moves(self, state):
        return range(1 + state[1] // 3 % 4)

    def chances(self, state):
        yield 0, 0.25
        yield 1, 0.75

    def play(self, state, move):
        return state[0] + 1, (state[1] * 7919 + move * 104_729 + 12_345) % _MODULUS

    def outcome(self, state):
        if state[0] < self.plies and (state[0] < 3 or state[1] % 11):
            return None
        return WIN if state[1] % 13 == 0 else LOSS if state[1] % 13 == 1 else state[1] % 9 / 4 - 1

    def playout_weight(self, state, move):
        return (state[1] + move) % 3 / 2


@dataclass(frozen=True)
class ThreeInAMaze(Maze):
    def to_move(self, state):
        return CHANCE if state[1] % 7 == 0 else state[1] // 7 % 3

    def payoffs(self, state):
        return float(self.outcome(state)), state[1] % 5 / 4, state[1] % 17 / 8 - 1


class InLists:
    """The same game with states that are lists, which takes it to the object route."""

    def initial(self):
        return [0, 1]

    def play(self, state, move):
        return [state[0] + 1, (state[1] * 7919 + move * 104_729 + 12_345) % _MODULUS]


class ListMaze(InLists, Maze):
    pass


class ThreeInAListMaze(InLists, ThreeInAMaze):
    pass


def opinion(state, count, players=0):
    """A value and priors that depend on the state alone."""
    random = Random(zlib.crc32(repr(tuple(state)).encode()))
    weights = [random.random() ** 2 for _ in range(count)]
    value = [random.uniform(-1, 1) for _ in range(players)] or random.uniform(-1, 1)
    return value, [weight / sum(weights) for weight in weights]


def network(states, moves, players=0):
    answers = [opinion(s, len(m), players) for s, m in zip(states, moves, strict=True)]
    return [value for value, _ in answers], [priors for _, priors in answers]


def uniform(states, moves):
    return [0.0] * len(states), [[1 / len(each)] * len(each) for each in moves]
