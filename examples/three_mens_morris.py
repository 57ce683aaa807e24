r"""Three men's morris, a game that can go on for ever, solved by retrograde analysis.

1-2-3    Each player places three men, and then slides one a turn along a line to an empty
|\|/|    point. Three in a row wins.
4-5-6
|/|\|    Positions repeat, so a depth-first search never reaches the end. `tabulate` works
7-8-9    back from the wins instead, and counts endless play as a draw.
"""

from typing import NamedTuple

import gamesearch as gs
from gamesearch.bits import popcount, set_bits

ROWS = ("123", "456", "789", "147", "258", "369", "159", "357")
MILLS = [sum(1 << int(point) for point in row) for row in ROWS]
POINTS = 0b111_111_111_0
NEIGHBOURS = [
    sum(1 << b for b in range(10) if any(f"{a}{b}" in row or f"{b}{a}" in row for row in ROWS))
    for a in range(10)
]
HAND = 0  # A move is (from, to), and a man that is placed comes from here.


class Board(NamedTuple):
    mine: int
    """The men of the player to move, as a bit for each point."""
    theirs: int
    player: int


class ThreeMensMorris:
    def initial(self):
        return Board(0, 0, 0)

    def to_move(self, board):
        return board.player

    def moves(self, board):
        empty = POINTS & ~(board.mine | board.theirs)
        if popcount(board.mine) < 3:
            for target in set_bits(empty):
                yield HAND, target
        else:
            for source in set_bits(board.mine):
                for target in set_bits(NEIGHBOURS[source] & empty):
                    yield source, target

    def play(self, board, move):
        source, target = move
        return Board(board.theirs, board.mine & ~(1 << source) | 1 << target, 1 - board.player)

    def outcome(self, board):
        if board.theirs in MILLS:
            return gs.WIN if board.player == 1 else gs.LOSS
        return None

    def move_name(self, board, move):
        source, target = move
        return str(target) if source == HAND else f"{source}-{target}"

    def render(self, board):
        x, o = (board.theirs, board.mine) if board.player else (board.mine, board.theirs)
        marks = ["X" if x >> at & 1 else "O" if o >> at & 1 else str(at) for at in range(1, 10)]
        return "{}-{}-{}\n|\\|/|\n{}-{}-{}\n|/|\\|\n{}-{}-{}".format(*marks)


def main():
    game = ThreeMensMorris()
    tablebase = gs.tabulate(game)
    print(f"{len(tablebase):,} states")
    for point, place in ("5", "the centre"), ("1", "a corner"), ("2", "an edge"):
        result = tablebase[gs.replay(game, point)]
        verdict = "endless play, a draw"
        if result.winner is not None:
            verdict = f"{'XO'[result.winner]} wins in {result.plies} more plies"
        print(f"X opens in {place}: {verdict}")

    board, names = game.initial(), []
    for move in tablebase[board].line:
        names.append(game.move_name(board, move))
        board = game.play(board, move)
    print(f"\nBest play: {' '.join(names)}\n{game.render(board)}")


if __name__ == "__main__":
    main()
