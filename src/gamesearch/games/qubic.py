"""Qubic: tic-tac-toe in a 4 by 4 by 4 cube."""

from dataclasses import dataclass

from gamesearch.games.cells import straight_lines
from gamesearch.games.line_game import LineGame, Position
from gamesearch.games.text import Grid, Occupant, split_moves, symbol

_SIDE = range(4)
_GAP = "     "
_HEADING = _GAP.join(f"layer {layer + 1}".rjust(9) for layer in _SIDE)
_CELLS_AS_DRAWN = [16 * layer + 4 * row + at for row in _SIDE for layer in _SIDE for at in _SIDE]


@dataclass(frozen=True)
class Qubic(LineGame):
    """Four in a row wins, along any of the cube's 76 lines.

    A cell is `16 * layer + 4 * row + column`, and is named in that way too: 2c4 is on layer 2.
    """

    def __post_init__(self) -> None:
        self._lay_out(Grid(4, 16), straight_lines((4, 4, 4), 4))

    def move_name(self, state: Position, move: int) -> str:
        layer, square = divmod(move, 16)
        return f"{layer + 1}{self._grid.name(square)}"

    def render(self, state: Position) -> str:
        """The four layers, side by side."""
        marks = [symbol(owner) for owner in self._owners(state)]
        lines = [_HEADING, _GAP.join(["  a b c d"] * 4)]
        for row in _SIDE:
            starts = (16 * layer + 4 * row for layer in _SIDE)
            lines.append(_GAP.join(" ".join([str(row + 1), *marks[at : at + 4]]) for at in starts))
        return "\n".join(lines)

    def _split_moves(self, text: str) -> list[str]:
        return split_moves(text, r"\d[a-z]\d")

    def _read_diagram(self, text: str) -> list[Occupant]:
        _, heading, side_by_side = text.partition("layer 4")
        if not heading:
            return self._grid.read(text.replace("/", ""))
        owners = dict(zip(_CELLS_AS_DRAWN, Grid(16, 4).read(side_by_side), strict=True))
        return [owners[cell] for cell in self.cells]
