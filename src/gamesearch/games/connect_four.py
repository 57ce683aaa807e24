"""Connect Four on bitboards, with every hint that the engine can use.

A set of cells is an int. Each column has spare bits on top, so that no line runs from one column
into the next. On the usual board, the bits are:

     5 13 21 29 37 45 53
     4 12 20 28 36 44 52
     3 11 19 27 35 43 51
     2 10 18 26 34 42 50
     1  9 17 25 33 41 49
     0  8 16 24 32 40 48
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gamesearch.bits import popcount, wrap
from gamesearch.errors import OptionError
from gamesearch.game import replay
from gamesearch.score import DRAW, LOSS, WIN


class Board(NamedTuple):
    mine: int
    """The stones of the player to move."""
    theirs: int
    my_threats: int
    """The cells, empty or not, that make a four with three of `mine`."""
    their_threats: int


class ConnectFour:
    """Moves are columns from 0, and are named from 1. Player 0 is X, and starts."""

    jit = True

    def __init__(self, width: int = 7, height: int = 6) -> None:
        for name, size in (("width", width), ("height", height)):
            if isinstance(size, bool) or not isinstance(size, int) or size < 1:
                raise OptionError(f"{name} must be a whole number, 1 or more, not {size!r}")
        if width * (height + 1) > 64:
            raise OptionError(
                f"width={width} and height={height} do not fit in a bitboard: "
                "width * (height + 1) must be at most 64, as in 8x7 or 9x6"
            )
        self.width, self.height = width, height
        # With a byte for each column, one machine instruction mirrors the board.
        self._stride = 8 if width <= 8 and height <= 7 else height + 1
        self._column = (1 << height) - 1
        self._bottom = sum(1 << self._stride * column for column in range(width))
        self._cells = self._bottom * self._column

    def __repr__(self) -> str:
        return f"ConnectFour(width={self.width}, height={self.height})"

    def initial(self) -> Board:
        return Board(0, 0, 0, 0)

    def to_move(self, board: Board) -> int:
        return popcount(board.mine | board.theirs) & 1

    def moves(self, board: Board) -> Iterator[int]:
        playable = self._playable(board)
        for column in range(self.width):
            if playable >> self._stride * column & self._column:
                yield column

    def play(self, board: Board, column: int) -> Board:
        mine = board.mine | self._playable(board) & self._column << self._stride * column
        return Board(board.theirs, mine, board.their_threats, self._threats(mine))

    def outcome(self, board: Board) -> int | None:
        if board.theirs & board.their_threats:
            return WIN if self.to_move(board) == 1 else LOSS
        return DRAW if board.mine | board.theirs == self._cells else None

    def candidates(self, board: Board) -> Iterator[int]:
        playable = self._playable(board)
        cells = playable & board.my_threats or self._safe(board) or playable
        for column in range(self.width):
            if cells >> self._stride * column & self._column:
                yield column

    def priority(self, board: Board, column: int) -> int:
        after = self.play(board, column)
        threats = popcount(after.their_threats & ~(after.mine | after.theirs))
        return 64 * threats - abs(2 * column - self.width + 1)

    def bounds(self, board: Board) -> tuple[int, int]:
        if self._playable(board) & board.my_threats:
            low = high = WIN - 1
        elif not self._safe(board):
            low = high = LOSS + 2
        else:
            low, high = LOSS + 4, WIN - 3
        return (low, high) if self.to_move(board) == 0 else (-high, -low)

    def key(self, board: Board) -> int:
        code = (board.mine | board.theirs) + self._bottom | board.mine
        return min(wrap(code), self._mirrored(code))

    def evaluate(self, board: Board) -> int:
        empty = self._cells & ~(board.mine | board.theirs)
        lead = self._promise(board.mine, empty) - self._promise(board.theirs, empty)
        return lead if self.to_move(board) == 0 else -lead

    def _promise(self, stones: int, empty: int) -> int:
        room, total = stones | empty, 0
        for step in (1, self._stride - 1, self._stride, self._stride + 1):
            pairs = room & room >> step
            lines = pairs & pairs >> 2 * step
            for offset in range(4):
                total += popcount(lines & stones >> offset * step)
        return total + 8 * popcount(self._threats(stones) & empty)

    def _playable(self, board: Board) -> int:
        return (board.mine | board.theirs) + self._bottom & self._cells

    def _safe(self, board: Board) -> int:
        playable = self._playable(board)
        forced = playable & board.their_threats
        if forced & forced - 1:
            return 0
        return (forced or playable) & ~(board.their_threats >> 1)

    def _threats(self, stones: int) -> int:
        cells = stones << 1 & stones << 2 & stones << 3
        if self.width >= 4:
            for step in (self._stride - 1, self._stride, self._stride + 1):
                before, after = stones << step, stones >> step
                cells |= before & stones << 2 * step & (stones << 3 * step | after)
                cells |= after & stones >> 2 * step & (stones >> 3 * step | before)
        return cells & self._cells

    def _mirrored(self, code: int) -> int:
        mirrored = 0
        for column in range(self.width):
            bits = code >> self._stride * column & 2 * self._column + 1
            mirrored |= bits << self._stride * (self.width - 1 - column)
        return wrap(mirrored)

    def move_name(self, board: Board, column: int) -> str:
        return str(column + 1)

    def render(self, board: Board) -> str:
        x, o = (board.mine, board.theirs)[:: -1 if self.to_move(board) else 1]
        rows = [
            " ".join(
                "X" if x >> bit & 1 else "O" if o >> bit & 1 else "."
                for bit in range(row, self.width * self._stride, self._stride)
            )
            for row in reversed(range(self.height))
        ]
        return "\n".join([*rows, " ".join(str((c + 1) % 10) for c in range(self.width))])

    def parse(self, text: str) -> Board:
        return replay(self, re.sub(r"[\s,]", "", text).replace("", " "))
