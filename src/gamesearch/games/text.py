"""Boards as text: the names of squares, drawing, and reading diagrams and lists of moves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from gamesearch import FormatError
from gamesearch.bits import bit, set_bits

MARKS = "XO"
"""The symbols of players 0 and 1."""

MOST_COLUMNS = len(ascii_lowercase)

Occupant = int | None
"""The player who has a piece on a cell, or `None` if the cell is empty."""

_OCCUPANTS: dict[str, Occupant] = {"X": 0, "O": 1, ".": None, "-": None, "_": None}
_LABEL = re.compile(r"\d+|[a-np-wyz]")
_TURNS = (
    r"\b([XO]) to move\b",
    r"\bgame over on ([XO])'s turn",
    # A lone letter after spaced cells is the last cell, so it must follow a run or a number.
    r"(?:(?<=[XO._-]{2})|(?<=[\d/]))\s+([XO])\s*$",
)


def symbol(owner: Occupant) -> str:
    return "." if owner is None else MARKS[owner]


def require_text(text: object) -> None:
    if not isinstance(text, str):
        raise FormatError(f"a position must be text, not {text!r}")


def is_diagram(text: str) -> bool:
    """Whether `text` draws a board, rather than lists moves."""
    require_text(text)
    return bool(re.search(r"\.\.|\.[XO]|[XO]\.|--|(?<![^\s/|])[XO._-]+(?![^\s/|])", text, re.I))


def split_moves(text: str, name: str) -> list[str]:
    """The words of `text`, with names that run together parted. `name` is a move's pattern."""
    names: list[str] = []
    for word in text.replace(",", " ").split():
        parts = re.findall(name, word, re.IGNORECASE)
        names += parts if "".join(parts) == word else [word]
    return names


def turn_line(player: int, over: bool) -> str:
    return f"Game over on {MARKS[player]}'s turn" if over else f"{MARKS[player]} to move"


def split_turn(text: str) -> tuple[str, int]:
    """Split a diagram from the words or the letter that say whose turn it is; by default X's."""
    for pattern in _TURNS:
        if found := re.search(pattern, text, re.IGNORECASE):
            # The words may also be a heading, on a line above the diagram.
            above, below = text[: found.start()], text[found.end() :].partition("\n")[2]
            return above if above.strip() else below, MARKS.index(found[1].upper())
    return text, 0


def read_counts(text: str) -> list[list[int]]:
    """Groups of whole numbers, parted by slashes."""
    groups = [group.replace(",", " ").split() for group in text.split("/")]
    for word in (word for group in groups for word in group):
        if not re.fullmatch(r"[0-9]{1,18}", word):
            raise FormatError(f"{word!r} is not a count: use whole numbers, 0 or more")
    return [[int(word) for word in group] for group in groups if group]


@dataclass(frozen=True)
class Grid:
    """Squares numbered from 0 in reading order, and named by column letter and row number."""

    width: int
    height: int
    rows_count_up: bool = False
    """Whether row 1 is at the bottom, as in chess."""

    def name(self, square: int) -> str:
        row, column = divmod(square, self.width)
        return f"{ascii_lowercase[column]}{self._row_number(row)}"

    def draw(self, owners: Sequence[Occupant]) -> str:
        margin = len(str(self.height))
        lines = [" ".join([" " * margin, *ascii_lowercase[: self.width]])]
        for row in range(self.height):
            symbols = map(symbol, owners[row * self.width : (row + 1) * self.width])
            lines.append(" ".join([f"{self._row_number(row):{margin}}", *symbols]))
        return "\n".join(lines)

    def read(self, diagram: str) -> list[Occupant]:
        """Who holds each square. Rows may be parted by new lines or slashes, or run together."""
        rows = [row for line in re.split(r"[\n/]", diagram) if (row := _read_row(line))]
        if len(rows) > 1:
            for number, row in enumerate(rows, start=1):
                if len(row) != self.width:
                    raise FormatError(
                        f"row {number} of the diagram has {len(row)} cells, not {self.width}"
                    )
        owners = [owner for row in rows for owner in row]
        if len(owners) != self.width * self.height:
            raise FormatError(
                f"the diagram has {len(owners)} cells, not {self.width * self.height}"
            )
        return owners

    def draw_boards(self, *boards: int) -> str:
        """`draw`, from a bitboard for each player."""
        owners = {square: player for player in (0, 1) for square in set_bits(boards[player])}
        return self.draw([owners.get(square) for square in range(self.width * self.height)])

    def read_boards(self, diagram: str) -> list[int]:
        """`read`, as a bitboard for each player."""
        owners = list(enumerate(self.read(diagram)))
        return [sum(bit(square) for square, owner in owners if owner == each) for each in (0, 1)]

    def _row_number(self, row: int) -> int:
        return self.height - row if self.rows_count_up else row + 1


def _read_row(line: str) -> list[Occupant]:
    words = line.replace("|", " ").split()
    if words[:2] in (["a", "b"], ["A", "B"]):  # Column letters, which may reach o and x.
        return []
    symbols = "".join(word for word in words if not _LABEL.fullmatch(word))
    for each in symbols:
        if each.upper() not in _OCCUPANTS:
            raise FormatError(f"{each!r} cannot be in a diagram: use X, O, and . for an empty cell")
    return [_OCCUPANTS[each.upper()] for each in symbols]
