"""Tic-tac-toe. A player's marks fit in nine bits, so each rule is one look-up in a small table."""

from dataclasses import dataclass
from typing import TypeAlias

from gamesearch import DRAW, LOSS, WIN
from gamesearch.games.cells import CellsAndLines, straight_lines
from gamesearch.games.checks import require_flag
from gamesearch.games.text import Grid, Occupant, split_moves, symbol

Boards: TypeAlias = tuple[int, int]
"""X's marks and O's marks, with a bit for each cell:

    0 1 2
    3 4 5
    6 7 8
"""

_FULL = 0b111_111_111
_LINES = straight_lines((3, 3), 3)
_LINE_BOARDS = [sum(1 << cell for cell in line) for line in _LINES]
_LINES_THROUGH = [sum(cell in line for line in _LINES) for cell in range(9)]
_DIGITS, _LETTERS = "123456789", "abcdefghi"

_BOARDS = range(_FULL + 1)
_HAS_LINE = [any(board & line == line for line in _LINE_BOARDS) for board in _BOARDS]
_LINES_AVOIDING = [sum(board & line == 0 for line in _LINE_BOARDS) for board in _BOARDS]
_CELLS_OUTSIDE = [tuple(cell for cell in range(9) if not board >> cell & 1) for board in _BOARDS]
_PARITY = [board.bit_count() % 2 for board in _BOARDS]
_MIRRORED = [
    sum((board >> i & 1) << (i // 3 * 3 + 2 - i % 3) for i in range(9)) for board in _BOARDS
]
_TRANSPOSED = [sum((board >> i & 1) << (i % 3 * 3 + i // 3) for i in range(9)) for board in _BOARDS]


@dataclass(frozen=True, kw_only=True)
class TicTacToe(CellsAndLines[Boards]):
    """Three in a row. X is player 0, and moves are the cells 0 to 8, named 1 to 9.

    With `symmetry=True`, turned and mirrored boards share a `key`.
    """

    symmetry: bool = False

    jit = True
    lines = _LINES
    _grid = Grid(3, 3)

    def __post_init__(self) -> None:
        require_flag("symmetry", self.symmetry)

    def initial(self) -> Boards:
        return (0, 0)

    def to_move(self, state: Boards) -> int:
        return _PARITY[state[0] | state[1]]

    def moves(self, state: Boards) -> tuple[int, ...]:
        return _CELLS_OUTSIDE[state[0] | state[1]]

    def play(self, state: Boards, cell: int) -> Boards:
        crosses, noughts = state
        if _PARITY[crosses | noughts]:
            return (crosses, noughts | 1 << cell)
        return (crosses | 1 << cell, noughts)

    def outcome(self, state: Boards) -> int | None:
        crosses, noughts = state
        if _HAS_LINE[crosses]:
            return WIN
        if _HAS_LINE[noughts]:
            return LOSS
        return DRAW if crosses | noughts == _FULL else None

    def evaluate(self, state: Boards) -> int:
        """The lines still open to X, less those still open to O."""
        return _LINES_AVOIDING[state[1]] - _LINES_AVOIDING[state[0]]

    def priority(self, state: Boards, cell: int) -> int:
        """The centre, then the corners, then the edges."""
        return _LINES_THROUGH[cell]

    def key(self, state: Boards) -> Boards:
        if not self.symmetry:
            return state
        least = state
        for _ in range(4):  # Two reflections make a quarter turn, so this meets all eight images.
            mirrored = (_MIRRORED[state[0]], _MIRRORED[state[1]])
            state = (_TRANSPOSED[mirrored[0]], _TRANSPOSED[mirrored[1]])
            if mirrored < least:
                least = mirrored
            if state < least:
                least = state
        return least

    def move_name(self, state: Boards, move: int) -> str:
        return str(move + 1)

    def render(self, state: Boards) -> str:
        """The board, and beside it the names of the cells."""
        marks = [symbol(owner) for owner in self._owners(state)]
        panels = (marks, _DIGITS, _LETTERS)
        return "\n".join(
            "     ".join(" ".join(panel[start : start + 3]) for panel in panels)
            for start in (0, 3, 6)
        )

    def _owner(self, state: Boards, cell: int) -> Occupant:
        return next((player for player in (0, 1) if state[player] >> cell & 1), None)

    def _split_moves(self, text: str) -> list[str]:
        return split_moves(text, "[0-9a-i]")

    def _other_names(self) -> dict[str, int]:
        return {letter: cell for cell, letter in enumerate(_LETTERS)}
