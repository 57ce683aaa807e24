"""Games for easyAI, to compare it with."""

from easyAI import Negamax, TwoPlayerGame

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
HAS_LINE = [any(board & line == line for line in LINES) for board in range(512)]
FREE = [[cell for cell in range(9) if not board >> cell & 1] for board in range(512)]


class TunedTicTacToe(TwoPlayerGame):
    """Bitboards, look-up tables and `unmake_move`: easyAI at its fastest."""

    def __init__(self):
        self.players, self.current_player = [None, None], 1
        self.boards = [0, 0, 0]
        self.nodes = 1

    def possible_moves(self):
        return FREE[self.boards[1] | self.boards[2]]

    def make_move(self, cell):
        self.nodes += 1
        self.boards[self.current_player] |= 1 << cell

    def unmake_move(self, cell):
        self.boards[self.current_player] ^= 1 << cell

    def is_over(self):
        return (
            HAS_LINE[self.boards[3 - self.current_player]] or self.boards[1] | self.boards[2] == 511
        )

    def scoring(self):
        return -100 if HAS_LINE[self.boards[3 - self.current_player]] else 0


class Wrapped(TwoPlayerGame):
    """A bundled game's own methods, behind easyAI's interface."""

    def __init__(self, rules, state):
        self.players, self.current_player = [None, None], 1 + rules.to_move(state)
        self.rules, self.states = rules, [state]
        self.nodes = 1

    def possible_moves(self):
        return list(self.rules.moves(self.states[-1]))

    def make_move(self, move):
        self.nodes += 1
        self.states.append(self.rules.play(self.states[-1], move))

    def unmake_move(self, move):
        self.states.pop()

    def is_over(self):
        return self.rules.outcome(self.states[-1]) is not None

    def scoring(self):
        return -100 if self.rules.outcome(self.states[-1]) else 0


def negamax(game, depth):
    """The sign of the value for the mover."""
    searcher = Negamax(depth)
    searcher(game)
    return (searcher.alpha > 0) - (searcher.alpha < 0)
