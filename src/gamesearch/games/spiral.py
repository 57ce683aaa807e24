"""Spiral tic-tac-toe: four in a row on the points where rings cross spokes."""

from dataclasses import dataclass

from gamesearch import OptionError
from gamesearch.games.cells import Line
from gamesearch.games.checks import checked_side
from gamesearch.games.line_game import LineGame
from gamesearch.games.text import Grid

_LENGTH = 4
_STEPS = ((1, 0), (0, 1), (1, 1), (1, -1))
"""Outwards and round: along a spoke, around a ring, and on a spiral either way."""


@dataclass(frozen=True)
class Spiral(LineGame):
    """Four in a row wins along a spoke, around a ring, or on a spiral, wrapping round.

    A point is named by spoke and ring: c1 is on the third spoke and the innermost ring.
    The board is drawn unrolled, with a row for each ring, so a spiral is a diagonal.
    """

    rings: int = 4
    spokes: int = 12

    def __post_init__(self) -> None:
        rings = checked_side(self, "rings", _LENGTH, "so that four in a row fit along a spoke")
        spokes = checked_side(self, "spokes", _LENGTH, "so that four in a row fit around a ring")
        lines: dict[frozenset[int], Line] = {}  # A ring of four is one line, not four.
        for outwards, around in _STEPS:
            for ring in range(rings - outwards * (_LENGTH - 1)):
                for spoke in range(spokes):
                    line = tuple(
                        self.cell(ring + n * outwards, (spoke + n * around) % spokes)
                        for n in range(_LENGTH)
                    )
                    lines.setdefault(frozenset(line), line)
        self._lay_out(Grid(spokes, rings), tuple(lines.values()))

    def cell(self, ring: int, spoke: int) -> int:
        """The cell where a ring crosses a spoke. Both count from 0, and ring 0 is innermost."""
        if ring not in range(self.rings) or spoke not in range(self.spokes):
            raise OptionError(
                f"ring must be from 0 to {self.rings - 1} and spoke from 0 to {self.spokes - 1}, "
                f"not {ring!r} and {spoke!r}"
            )
        return ring * self.spokes + spoke

    def ring_and_spoke(self, cell: int) -> tuple[int, int]:
        """Where `cell` is: the inverse of `cell`."""
        self._require_cell(cell)
        return divmod(cell, self.spokes)
