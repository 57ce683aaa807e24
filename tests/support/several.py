"""Games in which each player has a payoff of their own."""

from dataclasses import dataclass

import numpy as np

import gamesearch as gs


def mixed(number):
    return (number * 48271 + 11) % 2147483647


@dataclass(frozen=True)
class Scramble:
    """A random tree, of which the seed in the initial state picks one. It fits the numeric route.

    A state is (seed, ply, number). By the seed, a tree has dice or none, and its ends are small
    payoffs with many ties, or one player's WIN, or a mixture.
    """

    def initial(self):
        return 0, 0, 1

    def to_move(self, state):
        seed, ply, number = state
        return gs.CHANCE if seed % 2 and number % 5 == 0 else (ply + (number % 7 == 0)) % 3

    def moves(self, state):
        return range(1 + state[2] // 11 % 3)

    def chances(self, state):
        return (0, 0.25), (1, 0.0), (2, 0.75)

    def play(self, state, move):
        seed, ply, number = state
        return seed, ply + 1, mixed(mixed(number + seed) + 7919 * move)

    def outcome(self, state):
        is_over = state[1] == 6 or (state[1] > 1 and state[2] // 13 % 4 == 0)
        return self.payoff(state, 0) if is_over else None

    def payoff(self, state, player):
        seed, _, number = state
        kind = seed // 2 % 3
        if kind == 1 or (kind == 2 and number // 17 % 2):
            return gs.WIN if max(0, number // 19 % 5 - 2) == (player + seed) % 3 else gs.LOSS
        return mixed(number + player) // 23 % 4

    def payoffs(self, state):
        return self.payoff(state, 0), self.payoff(state, 1), float(self.payoff(state, 2))

    def evaluate(self, state):
        return state[2] % 3, state[2] // 3 % 4 / 2, -(state[2] // 29 % 3)


class ListScramble(Scramble):
    """The same trees, on the object route."""

    def moves(self, state):
        return list(Scramble.moves(self, state))

    def payoffs(self, state):
        payoffs = [self.payoff(state, player) for player in range(3)]
        return np.array(payoffs) if state[2] % 2 else payoffs

    def evaluate(self, state):
        return dict(enumerate(Scramble.evaluate(self, state)))


class LastStone:
    """Players take one or two stones in turn, and whoever takes the last one wins alone."""

    def __init__(self, stones=5, players=3):
        self.stones, self.players = stones, players

    def initial(self):
        return self.stones, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(2, state[0]) + 1)

    def play(self, state, move):
        return state[0] - move, (state[1] + 1) % self.players

    def outcome(self, state):
        return None if state[0] else gs.WIN if state[1] == 1 else gs.LOSS

    def payoffs(self, state):
        last = (state[1] - 1) % self.players
        return [gs.WIN if player == last else gs.LOSS for player in range(self.players)]


class Vote:
    """Only player 1's move counts. The one that is best for player 1 is not the worst for 0."""

    def initial(self):
        return ""

    def to_move(self, state):
        return len(state)

    def moves(self, state):
        return "a", "b"

    def play(self, state, move):
        return state + move

    def outcome(self, state):
        return self.payoffs(state)[0] if len(state) == 3 else None

    def payoffs(self, state):
        return (5, 9, 0) if state[1] == "a" else (1, 0, 9)
