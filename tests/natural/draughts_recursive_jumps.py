"""English draughts, written the way it comes naturally. Squares 0..31 (PDN 1..32)."""

from dataclasses import dataclass
from typing import NamedTuple
import gamesearch as gs

DEPTH = 7


def _rc(sq):
    r = sq // 4
    return r, 2 * (sq % 4) + (1 - r % 2)


SQUARE = {_rc(s): s for s in range(32)}
DIRS = [(1, -1), (1, 1), (-1, -1), (-1, 1)]
STEP = [[SQUARE.get((_rc(s)[0] + dr, _rc(s)[1] + dc)) for dr, dc in DIRS] for s in range(32)]
JUMP = [
    [SQUARE.get((_rc(s)[0] + 2 * dr, _rc(s)[1] + 2 * dc)) for dr, dc in DIRS] for s in range(32)
]
PIECE_DIRS = {1: (0, 1), -1: (2, 3), 2: (0, 1, 2, 3), -2: (0, 1, 2, 3)}


class State(NamedTuple):
    board: tuple  # 1 black man, 2 black king, negative for white
    player: int
    history: tuple  # (board, player) since the last capture or man move


@dataclass
class Game:
    no_progress: int = 80
    weights: tuple = (100, 130, 2, 8, 4)  # man, king, advance, back row, centre

    def initial(self):
        return State((1,) * 12 + (0,) * 8 + (-1,) * 12, 0, ())

    def to_move(self, s):
        return s.player

    def _jumps(self, board, piece, path, taken):
        sq, extended = path[-1], False
        for d in PIECE_DIRS[piece]:
            over, to = STEP[sq][d], JUMP[sq][d]
            if to is None or over in taken or board[over] * piece >= 0:
                continue
            if board[to] == 0 or to == path[0]:
                extended = True
                yield from self._jumps(board, piece, path + (to,), taken | {over})
        if not extended and taken:
            yield path

    def _mine(self, s):
        sign = 1 if s.player == 0 else -1
        return [sq for sq, p in enumerate(s.board) if p * sign > 0]

    def noisy_moves(self, s):
        return [m for sq in self._mine(s) for m in self._jumps(s.board, s.board[sq], (sq,), set())]

    def moves(self, s):
        return self.noisy_moves(s) or [
            (sq, STEP[sq][d])
            for sq in self._mine(s)
            for d in PIECE_DIRS[s.board[sq]]
            if STEP[sq][d] is not None and s.board[STEP[sq][d]] == 0
        ]

    def play(self, s, move):
        board = list(s.board)
        piece, board[move[0]] = board[move[0]], 0
        progress = abs(piece) == 1
        for a, b in zip(move, move[1:]):
            if b in JUMP[a]:
                board[STEP[a][JUMP[a].index(b)]] = 0
                progress = True
        end = move[-1]
        if (piece == 1 and end >= 28) or (piece == -1 and end < 4):
            piece *= 2
        board[end] = piece
        return State(
            tuple(board), 1 - s.player, () if progress else s.history + ((s.board, s.player),)
        )

    def outcome(self, s):
        if not self.moves(s):
            return gs.LOSS if s.player == 0 else gs.WIN
        if len(s.history) >= self.no_progress or s.history.count((s.board, s.player)) >= 2:
            return gs.DRAW
        return None

    def evaluate(self, s):
        man, king, advance, back, centre = self.weights
        total = 0
        for sq, p in enumerate(s.board):
            if p:
                row = sq // 4 if p > 0 else 7 - sq // 4
                v = king if abs(p) == 2 else man + advance * row + back * (row == 0)
                v += centre * (sq in (13, 14, 17, 18))
                total += v if p > 0 else -v
        return total

    def move_name(self, s, move):
        return ("x" if move[1] in JUMP[move[0]] else "-").join(str(sq + 1) for sq in move)

    def render(self, s):
        return "\n".join(
            " ".join(".bBWw"[s.board[SQUARE[r, c]]] if (r, c) in SQUARE else " " for c in range(8))
            for r in range(8)
        )
