"""k in a row on a rectangle: the m,n,k-games, of which Gomoku is the best known."""

from dataclasses import dataclass

from gamesearch import OptionError
from gamesearch.games.cells import straight_lines
from gamesearch.games.checks import checked_side, checked_size
from gamesearch.games.line_game import LineGame
from gamesearch.games.text import Grid


@dataclass(frozen=True)
class MNK(LineGame):
    """`k` or more in a row wins, on a board `m` wide and `n` high. a1 is at the bottom left."""

    m: int = 6
    n: int = 5
    k: int = 4

    def __post_init__(self) -> None:
        m, n, k = checked_side(self, "m", 1), checked_side(self, "n", 1), checked_size(self, "k", 1)
        if k > max(m, n):
            raise OptionError(f"k is too large: {k} in a row does not fit on a {m} by {n} board")
        self._lay_out(Grid(m, n, rows_count_up=True), straight_lines((n, m), k))


@dataclass(frozen=True)
class Gomoku(LineGame):
    """Free-style Gomoku: five or more in a row wins, and no move is forbidden."""

    size: int = 15

    def __post_init__(self) -> None:
        size = checked_side(self, "size", 5, "so that five in a row fit")
        self._lay_out(Grid(size, size, rows_count_up=True), straight_lines((size, size), 5))
