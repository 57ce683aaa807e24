"""What tic-tac-toe and its kin share: X and O take turns to mark cells, and a full line wins."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import product

from gamesearch.errors import FormatError, OptionError
from gamesearch.game import Game, State, replay
from gamesearch.games._text import MARKS, Grid, Owner, is_diagram, split_moves

Line = tuple[int, ...]


def straight_lines(sides: Sequence[int], length: int) -> tuple[Line, ...]:
    """Every straight run of `length` cells in a box whose cells are numbered in reading order."""
    numbers = {point: cell for cell, point in enumerate(product(*map(range, sides)))}

    def runs() -> Iterator[Line]:
        for steps in product((0, 1, -1), repeat=len(sides)):
            if steps > (0,) * len(sides):  # Of two opposite directions, keep one.
                for start in numbers:
                    points = [
                        tuple(at + n * step for at, step in zip(start, steps, strict=True))
                        for n in range(length)
                    ]
                    if points[-1] in numbers:
                        yield tuple(numbers[point] for point in points)

    return tuple(dict.fromkeys(runs()))


class CellsAndLines(Game[State, int]):
    """Reading, writing and inspecting the board. A move is the number of the cell to mark."""

    lines: tuple[Line, ...]
    """The winning lines, each as its cells from one end to the other."""

    _grid: Grid

    @property
    def cells(self) -> range:
        """The numbers of all the cells."""
        return range(self._grid.width * self._grid.height)

    def owner(self, state: State, cell: int) -> int | None:
        """The player who has marked `cell`, or `None` if it is free."""
        self._require_cell(cell)
        return self._owner(state, cell)

    def winning_line(self, state: State) -> Line | None:
        """The line that won the game, or `None` if nobody has won."""
        owners = self._owners(state)
        return next(iter(self._full_lines(owners, 0) + self._full_lines(owners, 1)), None)

    def move_name(self, state: State, move: int) -> str:
        return self._grid.name(move)

    def render(self, state: State) -> str:
        return self._grid.draw(self._owners(state))

    def parse(self, text: str) -> State:
        """The state from a diagram of X, O and dots, or from the names of the moves so far."""
        if not is_diagram(text):
            return replay(self, self._split_moves(text))
        owners = self._read_diagram(text)
        self._require_reachable(owners)
        marks = [[cell for cell in self.cells if owners[cell] == player] for player in (0, 1)]
        state = self.initial()
        for ply in range(len(marks[0]) + len(marks[1])):
            state = self.play(state, marks[ply % 2][ply // 2])
        return state

    @abstractmethod
    def _owner(self, state: State, cell: int) -> Owner: ...

    def _owners(self, state: State) -> list[Owner]:
        return [self._owner(state, cell) for cell in self.cells]

    def _split_moves(self, text: str) -> list[str]:
        return split_moves(text, r"[a-z]\d+")

    def _read_diagram(self, text: str) -> list[Owner]:
        return self._grid.read(text)

    def _full_lines(self, owners: list[Owner], player: int) -> list[Line]:
        return [line for line in self.lines if all(owners[cell] == player for cell in line)]

    def _require_cell(self, cell: int) -> None:
        if cell not in self.cells:
            raise OptionError(f"cell must be from 0 to {self.cells[-1]}, not {cell!r}")

    def _require_reachable(self, owners: list[Owner]) -> None:
        crosses, noughts = owners.count(0), owners.count(1)
        if crosses - noughts not in (0, 1):
            raise FormatError(
                f"X has {crosses} marks and O has {noughts}, but X moves first and "
                "they take turns, so X must have as many as O, or one more"
            )
        won = [self._full_lines(owners, player) for player in (0, 1)]
        if all(won):
            raise FormatError("both X and O have a line, but the game ends at the first")
        mover = crosses - noughts
        if won[mover]:
            raise FormatError(f"{MARKS[1 - mover]} has moved after {MARKS[mover]} won")
        if won[1 - mover] and not set(self.cells).intersection(*won[1 - mover]):
            raise FormatError(f"{MARKS[1 - mover]} has lines that no one last move completed")
