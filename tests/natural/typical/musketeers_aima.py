"""Three Musketeers. Style: AIMA, with a namedtuple that holds a dict board, its moves and its utility."""

import itertools
import operator
from collections import namedtuple

DEPTH = 7

GameState = namedtuple("GameState", "to_move, utility, board, moves")

orientations = EAST, NORTH, WEST, SOUTH = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def vector_add(a, b):
    return tuple(map(operator.add, a, b))


def manhattan(a, b):
    return sum(abs(p - q) for p, q in zip(a, b))


class AdversarialGame:
    """Subclasses supply the rules and set self.start."""

    def actions(self, state):
        raise NotImplementedError

    def result(self, state, move):
        raise NotImplementedError

    def utility(self, state, player):
        raise NotImplementedError

    def terminal_test(self, state):
        return not self.actions(state)

    def __repr__(self):
        return "<{}>".format(type(self).__name__)


class Musketeers(AdversarialGame):
    """'M' must capture a guard 'G' each turn, and loses if all three line up."""

    def __init__(self, n=5):
        self.n = n
        self.squares = set(itertools.product(range(1, n + 1), repeat=2))
        board = dict.fromkeys(sorted(self.squares), "G")
        board.update({(1, 1): "M", (3, 3): "M", (n, n): "M"})
        self.start = GameState(
            to_move="M", utility=0, board=board, moves=self.all_moves(board, "M")
        )

    def all_moves(self, board, player):
        wanted = "G" if player == "M" else None
        return [
            (here, there)
            for here in sorted(board)
            if board[here] == player
            for there in (vector_add(here, d) for d in orientations)
            if there in self.squares and board.get(there) == wanted
        ]

    def actions(self, state):
        return state.moves

    def result(self, state, move):
        if move not in state.moves:
            return state
        here, there = move
        board = state.board.copy()
        board[there] = board.pop(here)
        player = "G" if state.to_move == "M" else "M"
        moves = self.all_moves(board, player)
        return GameState(
            to_move=player, utility=self.compute_utility(board, moves), board=board, moves=moves
        )

    def compute_utility(self, board, moves):
        xs, ys = zip(*[sq for sq, who in board.items() if who == "M"])
        if len(set(xs)) == 1 or len(set(ys)) == 1:
            return -1
        return 0 if moves else +1

    def utility(self, state, player):
        return state.utility if player == "M" else -state.utility

    def terminal_test(self, state):
        return state.utility != 0 or super().terminal_test(state)


class Game(Musketeers):
    def initial(self):
        return self.start

    def to_move(self, state):
        return "MG".index(state.to_move)

    def moves(self, state):
        return self.actions(state)

    def play(self, state, move):
        return self.result(state, move)

    def outcome(self, state):
        return self.utility(state, "M") if self.terminal_test(state) else None

    def evaluate(self, state):
        three = [sq for sq in state.board if state.board[sq] == "M"]
        return sum(manhattan(a, b) for a, b in itertools.combinations(three, 2)) / 20

    def key(self, state):
        return state.to_move, frozenset(state.board.items())
