"""Misere three in a row on 4x4. Style: an AI course's textbook base class, a mixin, an adapter."""

from collections import defaultdict

import gamesearch as gs

DEPTH = 6


class Grid(defaultdict):
    """A dict of {(x, y): mark} that also carries whose turn it is, and a cached utility."""

    def __init__(self, **attributes):
        super().__init__()
        self.__dict__.update(attributes)

    def __missing__(self, square):
        return "."

    def __hash__(self):
        return hash(frozenset(self.items()))

    def updated(self, changes, **attributes):
        grid = Grid(**{**vars(self), **attributes})
        grid.update(self)
        grid.update(changes)
        return grid


class AbstractGame:
    def actions(self, state):
        raise NotImplementedError

    def utility(self, state, player):
        raise NotImplementedError

    def is_terminal(self, state):
        return state.utility != 0 or not self.actions(state)

    def __repr__(self):
        return "<{0}>".format(self.__class__.__name__)


class InARow(AbstractGame):
    def __init__(self, width=3, height=3, k=3):
        self.k = k
        self.squares = {(x, y) for x in range(width) for y in range(height)}

    def actions(self, state):
        return list(self.squares - state.keys())

    def run_length(self, grid, mark, square, delta):
        square = tuple(map(sum, zip(square, delta)))
        return 1 + self.run_length(grid, mark, square, delta) if grid[square] == mark else 0

    def result(self, state, square):
        mark = state.turn
        made = any(
            1 + sum(self.run_length(state, mark, square, (s * dx, s * dy)) for s in (1, -1))
            >= self.k
            for (dx, dy) in ((1, 0), (0, 1), (1, 1), (1, -1))
        )
        utility = made * (+1 if mark == "X" else -1)
        return state.updated({square: mark}, turn="XO".replace(mark, ""), utility=utility)

    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility


class Misere:
    def utility(self, state, player):
        return -super(Misere, self).utility(state, player)


class Game(Misere, InARow):
    def __init__(self):
        InARow.__init__(self, 4, 4, k=3)

    moves = InARow.actions
    play = InARow.result

    def initial(self):
        return Grid(turn="X", utility=0)

    def to_move(self, state):
        return "XO".find(state.turn)

    def outcome(self, state):
        if self.is_terminal(state):
            return (gs.DRAW, gs.WIN, gs.LOSS)[self.utility(state, "X")]

    def evaluate(self, state):
        central = [state[x, y] for x in (1, 2) for y in (1, 2)]
        return central.count("O") - central.count("X")
