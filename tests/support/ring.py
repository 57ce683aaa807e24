"""A small game with cycles, and a searcher that reports what it was told."""

from dataclasses import replace

import gamesearch as gs


class Ring:
    """Each player steps a counter round a ring of its own. Player 0 wins by reaching `goal`."""

    draw_by_repetition = 3

    def __init__(self, size=5, goal=None):
        self.size, self.goal = size, goal

    def initial(self):
        return 0, 0, 0

    def to_move(self, state):
        return state[2]

    def moves(self, state):
        return [1, -1]

    def play(self, state, move):
        first, second, player = state
        if player == 0:
            return (first + move) % self.size, second, 1
        return first, (second + move) % self.size, 0

    def outcome(self, state):
        return gs.WIN if state[0] == self.goal else None

    def evaluate(self, state):
        return 10 if state[0] == 0 else 5


def states_of(game, moves):
    states = [game.initial()]
    for move in moves:
        states.append(gs.replay(game, [move], states[-1]))
    return states


def answer(game, state, move):
    """A result that plays `move`."""
    return replace(gs.minimax(game, state, depth=1), move=move, line=(move,))


def listener(choose=lambda state: 1):
    """A searcher that takes `history` and `clock`, and the list of its calls."""
    calls = []

    def searcher(game, state, *, history=None, clock=None):
        calls.append({"state": state, "history": history and list(history), "clock": clock})
        return answer(game, state, choose(state))

    return searcher, calls
