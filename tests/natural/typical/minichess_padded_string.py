"""Gardner minichess, won by taking the king. Style: sunfish, with a padded string that turns round each move."""

from collections import namedtuple
from itertools import count

import gamesearch as gs

DEPTH = 6

###############################################################################
# Tables
###############################################################################

worth = {"P": 100, "N": 290, "B": 310, "R": 480, "Q": 900, "K": 20000}

start = "      \n      \n rnbqk\n ppppp\n .....\n PPPPP\n RNBQK\n      \n      \n"
LAST = len(start) - 1
U, R, D, L = -7, 1, 7, -1

rays = {
    "P": (U, U + L, U + R),
    "N": (2 * U + L, 2 * U + R, 2 * D + L, 2 * D + R, 2 * L + U, 2 * L + D, 2 * R + U, 2 * R + D),
    "B": (U + L, U + R, D + L, D + R),
    "R": (U, D, L, R),
}
rays["Q"] = rays["K"] = rays["R"] + rays["B"]

table = {}
for kind, base in worth.items():
    pull = 0 if kind == "K" else 6
    table[kind] = tuple(base - pull * (abs(s // 7 - 4) + abs(s % 7 - 3)) for s in range(len(start)))

###############################################################################
# Rules
###############################################################################


class Position(namedtuple("Position", "board score black")):
    """The side to move is always in capitals and plays up the board."""

    def gen_moves(self):
        for src, man in enumerate(self.board):
            if not man.isupper():
                continue
            for step in rays[man]:
                for dst in count(src + step, step):
                    hit = self.board[dst]
                    if hit.isspace() or hit.isupper():
                        break
                    if man == "P" and (step == U) != (hit == "."):
                        break
                    yield (src, dst)
                    if man in "PNK" or hit != ".":
                        break

    def turned(self):
        return Position(self.board.swapcase()[::-1], -self.score, not self.black)

    def gain(self, move):
        src, dst = move
        man, hit = self.board[src], self.board[dst]
        after = "Q" if man == "P" and dst < 21 else man
        total = table[after][dst] - table[man][src]
        if hit.islower():
            total += table[hit.upper()][LAST - dst]
        return total

    def move(self, move):
        src, dst = move
        write = lambda text, at, ch: text[:at] + ch + text[at + 1 :]
        man = self.board[src]
        if man == "P" and dst < 21:
            man = "Q"
        board = write(write(self.board, src, "."), dst, man)
        return self._replace(board=board, score=self.score + self.gain(move)).turned()


class Game:
    def initial(self):
        return Position(start, 0, False)

    def to_move(self, pos):
        return int(pos.black)

    def moves(self, pos):
        return sorted(pos.gen_moves(), key=pos.gain, reverse=True)

    def play(self, pos, move):
        return pos.move(move)

    def outcome(self, pos):
        if "K" not in pos.board:
            return gs.WIN if pos.black else gs.LOSS
        if next(pos.gen_moves(), None) is None:
            return gs.DRAW

    def evaluate(self, pos):
        return -pos.score if pos.black else pos.score
