"""The rules and hints of every cells-and-lines game, whatever the shape of its board.

A line is *open* to a player while the other has no mark on it. A *threat* is a free cell that
would complete a line, and a *fork* is a move that makes two threats, which one move cannot block.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamesearch import DRAW, LOSS, WIN
from gamesearch.bits import replace
from gamesearch.games import cellset
from gamesearch.games.cells import CellsAndLines, Line
from gamesearch.games.cellset import CellSet
from gamesearch.games.text import Grid, Occupant


class Side(NamedTuple):
    marks: CellSet
    open_lines: tuple[int, ...]
    """How many open lines hold 0 of these marks, 1 of them, and so on up to a full line."""


class Position(NamedTuple):
    """`mover` is the side of the player to move, and `waiter` is the opponent's."""

    mover: Side
    waiter: Side
    plies: int


def _nearby(cell: int, lines: list[Line]) -> set[int]:
    """The cells that are at most two steps from `cell` along one of the lines through it."""
    return {
        other for line in lines for other in line if abs(line.index(other) - line.index(cell)) <= 2
    }


class LineGame(CellsAndLines[Position]):
    """A subclass says what the board is by calling `_lay_out`."""

    jit = True

    _length: int
    _cell_count: int
    _no_cells: CellSet
    _all_cells: CellSet
    _line_sets: list[CellSet]
    _line_sets_through: list[list[CellSet]]
    _nearby: list[CellSet]
    _worth: tuple[int, ...]
    _centrality: list[float]

    def _lay_out(self, grid: Grid, lines: tuple[Line, ...]) -> None:
        count, length = grid.width * grid.height, len(lines[0])
        sets = {line: cellset.of(line, count) for line in lines}
        through: list[list[Line]] = [[] for _ in range(count)]
        for line in lines:
            for cell in line:
                through[cell].append(line)
        reach = [sum(len(through[cell]) for line in each for cell in line) for each in through]
        vars(self).update(  # Subclasses are frozen.
            lines=lines,
            _grid=grid,
            _length=length,
            _cell_count=count,
            _no_cells=cellset.of((), count),
            _all_cells=cellset.of(range(count), count),
            _line_sets=list(sets.values()),
            _line_sets_through=[[sets[line] for line in each] for each in through],
            _nearby=[cellset.of(_nearby(cell, through[cell]), count) for cell in range(count)],
            _worth=tuple(5 ** max(0, marks - max(0, length - 6)) for marks in range(length + 1)),
            _centrality=[each / (max(reach) + 1) for each in reach],
        )

    def initial(self) -> Position:
        side = Side(self._no_cells, (len(self.lines),) + (0,) * self._length)
        return Position(side, side, 0)

    def to_move(self, state: Position) -> int:
        return state.plies & 1

    def moves(self, state: Position) -> Iterator[int]:
        for cell in cellset.members(self._free_cells(state)):  # noqa: UP028
            yield cell

    def play(self, state: Position, cell: int) -> Position:
        mover, waiter = state.mover, state.waiter
        ours, theirs = mover.open_lines, waiter.open_lines
        for line in self._line_sets_through[cell]:
            own, other = cellset.overlap(mover.marks, line), cellset.overlap(waiter.marks, line)
            if other == 0:
                ours = replace(ours, own, ours[own] - 1)
                ours = replace(ours, own + 1, ours[own + 1] + 1)
            if own == 0:
                theirs = replace(theirs, other, theirs[other] - 1)
        moved = Side(cellset.including(mover.marks, cell), ours)
        return Position(Side(waiter.marks, theirs), moved, state.plies + 1)

    def outcome(self, state: Position) -> int | None:
        if state.waiter.open_lines[self._length]:
            return WIN if state.plies & 1 else LOSS
        return DRAW if state.plies == self._cell_count else None

    def key(self, state: Position) -> tuple[CellSet, CellSet]:
        return (state.mover.marks, state.waiter.marks)

    def evaluate(self, state: Position) -> int:
        """Open lines, each worth more the fuller it is, and more to the player on the move."""
        lead = 0
        for marks in range(1, self._length):
            lines = 3 * state.mover.open_lines[marks] - 2 * state.waiter.open_lines[marks]
            lead += lines * self._worth[marks]
        return -lead if state.plies & 1 else lead

    def priority(self, state: Position, cell: int) -> float:
        """What the lines that a mark there extends or spoils are worth."""
        taken = cellset.union(state.mover.marks, state.waiter.marks)
        if state.plies and cellset.overlap(taken, self._nearby[cell]) == 0:
            return 0.0  # Most of a large board is like this, and is not worth ranking.
        worth = 0
        for line in self._line_sets_through[cell]:
            own = cellset.overlap(state.mover.marks, line)
            other = cellset.overlap(state.waiter.marks, line)
            if other == 0:
                worth += 3 * self._worth[own]
            if own == 0:
                worth += 2 * self._worth[other]
        return worth + self._centrality[cell]

    def candidates(self, state: Position) -> Iterator[int]:
        for cell in cellset.members(self._sensible_cells(state)):  # noqa: UP028
            yield cell

    def noisy_moves(self, state: Position) -> Iterator[int]:
        for cell in cellset.members(self._urgent_cells(state)):  # noqa: UP028
            yield cell

    def bounds(self, state: Position) -> tuple[int, int]:
        low, high = self._movers_bounds(state)
        return (-high, -low) if state.plies & 1 else (low, high)

    def _movers_bounds(self, state: Position) -> tuple[int, int]:
        mover, waiter = state.mover, state.waiter
        if mover.open_lines[self._length - 1]:
            return WIN - 1, WIN - 1
        threats = cellset.size(self._threats(waiter, mover))
        if threats > 1:
            return LOSS + 2, LOSS + 2
        if threats == 0 and self._can_fork(mover, waiter):
            return WIN - 3, WIN - 3

        free = self._cell_count - state.plies
        soonest_win = max(2 * self._marks_needed(mover) - 1, 3 if threats else 5)
        soonest_loss = max(2 * self._marks_needed(waiter), 4)
        # Erdős and Selfridge: a player whose potential is below that of one full line can be
        # blocked for good. Having the move at most doubles it.
        full_line = 1 << self._length
        may_win = soonest_win <= free and 2 * self._potential(mover) >= full_line
        may_lose = soonest_loss <= free and self._potential(waiter) >= full_line
        return LOSS + soonest_loss if may_lose else DRAW, WIN - soonest_win if may_win else DRAW

    def _marks_needed(self, side: Side) -> int:
        needed = self._length
        for marks in range(1, self._length):
            if side.open_lines[marks]:
                needed = self._length - marks
        return needed

    def _potential(self, side: Side) -> int:
        potential = 0
        for marks in range(self._length):
            potential += side.open_lines[marks] << marks
        return potential

    def _free_cells(self, state: Position) -> CellSet:
        taken = cellset.union(state.mover.marks, state.waiter.marks)
        return cellset.without(self._all_cells, taken)

    def _urgent_cells(self, state: Position) -> CellSet:
        """Where the mover wins at once, or else where the other player would."""
        if state.mover.open_lines[self._length - 1]:
            return self._threats(state.mover, state.waiter)
        return self._threats(state.waiter, state.mover)

    def _sensible_cells(self, state: Position) -> CellSet:
        mover, waiter = state.mover, state.waiter
        urgent = self._urgent_cells(state)
        if cellset.size(urgent):
            return urgent
        if self._can_fork(waiter, mover):
            # A move that neither makes a threat nor touches the fork loses as fast as any can.
            attacks = self._gaps(self._line_sets, mover, waiter, 2)
            return cellset.union(attacks, self._gaps(self._line_sets, waiter, mover, 2))
        return self._free_cells(state)

    def _threats(self, side: Side, other: Side) -> CellSet:
        if side.open_lines[self._length - 1] == 0:
            return self._no_cells
        return self._gaps(self._line_sets, side, other, 1)

    def _can_fork(self, side: Side, other: Side) -> bool:
        if side.open_lines[self._length - 2] < 2:
            return False
        for cell in cellset.members(self._gaps(self._line_sets, side, other, 2)):
            # The gaps are the cell itself and the threats that a mark there makes.
            if cellset.size(self._gaps(self._line_sets_through[cell], side, other, 2)) > 2:
                return True
        return False

    def _gaps(self, lines: Sequence[CellSet], side: Side, other: Side, missing: int) -> CellSet:
        """The free cells on those of `lines` that are open to `side` and lack `missing` marks."""
        gaps = self._no_cells
        for line in lines:
            if (
                cellset.overlap(side.marks, line) == self._length - missing
                and cellset.overlap(other.marks, line) == 0
            ):
                gaps = cellset.union(gaps, line)
        return cellset.without(gaps, side.marks)

    def _owner(self, state: Position, cell: int) -> Occupant:
        if cellset.contains(state.mover.marks, cell):
            return self.to_move(state)
        return 1 - self.to_move(state) if cellset.contains(state.waiter.marks, cell) else None
