"""Ultimate tic-tac-toe, written the way it comes naturally."""

from dataclasses import dataclass
import gamesearch as gs

DEPTH = 7

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
X, O, FULL = 1, 2, 3


def status(cells):
    for a, b, c in LINES:
        if cells[a] in (X, O) and cells[a] == cells[b] == cells[c]:
            return cells[a]
    return FULL if all(cells) else 0


@dataclass(frozen=True)
class State:
    boards: tuple = ((0,) * 9,) * 9
    macro: tuple = (0,) * 9
    forced: int | None = None
    player: int = 0


class Game:
    def initial(self):
        return State()

    def to_move(self, s):
        return s.player

    def moves(self, s):
        open_boards = (
            [s.forced] if s.forced is not None else [b for b in range(9) if not s.macro[b]]
        )
        return [(b, c) for b in open_boards for c in range(9) if not s.boards[b][c]]

    def play(self, s, move):
        b, c = move
        small = list(s.boards[b])
        small[c] = s.player + 1
        boards = s.boards[:b] + (tuple(small),) + s.boards[b + 1 :]
        macro = s.macro[:b] + (status(small),) + s.macro[b + 1 :]
        return State(boards, macro, None if macro[c] else c, 1 - s.player)

    def outcome(self, s):
        return {X: gs.WIN, O: gs.LOSS, FULL: gs.DRAW}.get(status(s.macro))

    def evaluate(self, s):
        return sum(w * ((m == X) - (m == O)) for w, m in zip((3, 2, 3, 2, 4, 2, 3, 2, 3), s.macro))
