"""What tic-tac-toe and its kin share: X and O take turns to mark cells, and a full line wins."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from gamesearch import FormatError, Game, IllegalMoveError, OptionError
from gamesearch.games.notation import CountedFromOne, with_notation
from gamesearch.games.text import MARKS, Grid, Occupant, is_diagram, split_moves

State = TypeVar("State")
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

    @with_notation(CountedFromOne)
    def parse(self, text: str) -> State:
        """The state from a diagram of X, O and dots, or from the names of the moves so far."""
        if not is_diagram(text):
            return self._replay(self._split_moves(text))
        owners = self._read_diagram(text)
        self._require_reachable(owners)
        marks = [[cell for cell in self.cells if owners[cell] == player] for player in (0, 1)]
        state = self.initial()
        for ply in range(len(marks[0]) + len(marks[1])):
            state = self.play(state, marks[ply % 2][ply // 2])
        return state

    @abstractmethod
    def _owner(self, state: State, cell: int) -> Occupant: ...

    def _replay(self, names: list[str]) -> State:
        state = self.initial()
        for number, name in enumerate(names, start=1):
            try:
                state = self.play(state, read_cell(self, state, name))
            except IllegalMoveError as error:
                raise IllegalMoveError(f"move {number}: {error}") from None
        return state

    def _other_names(self) -> dict[str, int]:
        """Names of cells that are read, but never written."""
        return {}

    def _owners(self, state: State) -> list[Occupant]:
        return [self._owner(state, cell) for cell in self.cells]

    def _split_moves(self, text: str) -> list[str]:
        return split_moves(text, r"[a-z]\d+")

    def _read_diagram(self, text: str) -> list[Occupant]:
        return self._grid.read(text)

    def _full_lines(self, owners: list[Occupant], player: int) -> list[Line]:
        return [line for line in self.lines if all(owners[cell] == player for cell in line)]

    def _require_cell(self, cell: int) -> None:
        if cell not in self.cells:
            raise OptionError(f"cell must be from 0 to {self.cells[-1]}, not {cell!r}")

    def _require_reachable(self, owners: list[Occupant]) -> None:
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


def read_cell(game: CellsAndLines[State], state: State, name: str) -> int:
    """The free cell that `name` names, whatever its case and spaces."""
    if game.outcome(state) is not None:
        raise IllegalMoveError(f"{name!r} cannot be played: the game is over")
    spellings = [{game.move_name(state, cell): cell for cell in game.cells}, game._other_names()]
    cells = {each.lower(): cell for names in spellings for each, cell in names.items()}
    cell = cells.get("".join(name.lower().split()))
    if cell is None:
        spans = " or ".join(f"{min(names)} to {_last(names)}" for names in spellings if names)
        raise IllegalMoveError(f"{name!r} is not a cell; the cells are {spans}")
    if (owner := game.owner(state, cell)) is not None:
        raise IllegalMoveError(f"cell {name} is taken by {MARKS[owner]}")
    return cell


def _last(names: Iterable[str]) -> str:
    return max(names, key=lambda name: (len(name), name))
