"""Positions on plain lines: one to a line, perhaps with a score, or drawn over several."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from gamesearch.cli.arguments import AnyGame
from gamesearch.game import parse, render, replay
from gamesearch.games.notation import Annotation
from gamesearch.introspection.freezer import equal

# A spreadsheet's #N/A or #VALUE! is a lost position, not a comment.
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!N/A|[A-Z/0]+[!?])|//).*|^\s*(?:;(?!-?\d)|%|```).*")
_SCORED = re.compile(r"(?P<moves>.*?\S)(?P<gap>[\s,;:|=]+)(?P<score>[+-]?\d+(?:\.\d+)?)")
_QUOTED_MOVES = re.compile(r'^\s*("[^"]*,[^"]*"),(?="?[+-]?[\d.]+"?[\s,]*$)')
_LIST_OF_NUMBERS = re.compile(r"\[\s*(\d[\d,\s]*)\]")
_GAP = re.compile(r"[\s,;]+")
_CELL = re.compile(r"[XO*._-]", re.IGNORECASE)
_WORD = re.compile(r"[a-np-wyz]{2}", re.IGNORECASE)
_LINES_BESIDE_A_BOARD = 2


@dataclass(frozen=True)
class InputPosition:
    """A position as the user wrote it, with its state or with why it could not be read."""

    line_number: int | None
    """`None` for a position that was given as an argument."""
    text: str
    state: Any = None
    error: str | None = None
    annotation: Annotation = field(default_factory=Annotation)

    @property
    def label(self) -> str:
        name = self.annotation.name
        if "\n" in self.text:
            return f"line {self.line_number}" + (f" ({name})" if name else "")
        return name or self.text


def read_lines(game: AnyGame, lines: Sequence[str]) -> Iterator[InputPosition]:
    """Every position in `lines`, in order. A bad position does not affect the others."""
    diagrams = _DiagramReader(game)
    lines = [tidy(line) for line in lines]
    readings = {line: _readings(game, line) for line in lines if line}
    # "4 2" is two moves, unless most other lines show that this is a file of scored positions.
    if 2 * sum(each[0] != line for line, each in readings.items()) > len(readings):
        for line in readings:
            if found := re.fullmatch(r"(\d)[\s,;]+\d+", line):
                readings[line] = [found[1]]
    for has_text, block in groupby(enumerate(lines, start=1), key=lambda each: bool(each[1])):
        if has_text:
            positions = [_read_line(game, number, line, readings[line]) for number, line in block]
            for in_drawing, group in groupby(positions, key=diagrams.may_hold):
                run = list(group)
                yield from diagrams.join(run) if in_drawing else run


def tidy(line: str) -> str:
    line = unicodedata.normalize("NFKC", line).replace("\N{MINUS SIGN}", "-")
    line = _QUOTED_MOVES.sub("\\1\t", line)  # Without its quotes, the score would be a move.
    line = re.sub('["\ufeff\u200b\x1a]', "", line)
    # A spreadsheet pads its short and empty rows with separators.
    return _COMMENT.sub("", line).rstrip(" \t,;").lstrip()


def _read_line(game: AnyGame, number: int, line: str, readings: list[str]) -> InputPosition:
    """The first reading of the line that the game accepts, or the cause of failure."""
    if line[0] in ",;":
        return InputPosition(
            number, line, error="the first field is empty, and must be the position"
        )
    positions = []
    for reading in readings:
        positions.append(read_position(game, number, reading))
        if positions[-1].error is None:
            return positions[-1]
    return InputPosition(number, line, error=positions[0].error)


def read_position(game: AnyGame, number: int | None, text: str) -> InputPosition:
    try:
        return InputPosition(number, text, parse(game, text))
    except Exception as error:  # The user's own `parse` may raise anything.
        return InputPosition(number, text, error=str(error) or type(error).__name__)


def _readings(game: AnyGame, line: str) -> list[str]:
    """What may be the position in a line that may end in a score, the likeliest first."""
    if listed := _LIST_OF_NUMBERS.fullmatch(line):
        return [line, listed[1]]
    found = _SCORED.fullmatch(line)
    if not found:
        return [line]
    moves, gap, score = found["moves"], found["gap"], found["score"]
    names = _GAP.split(moves)
    gaps = {_separator(each) for each in _GAP.findall(moves)}
    set_apart = len(moves) > 1 and _separator(gap) not in gaps
    # In "4453 2" the 2 could pass for a move, but moves would not be spaced so unevenly.
    run_together = len(names) == 1 and not are_moves(game, names)
    if set_apart and (run_together or len(names) > 1) and are_moves(game, _move_names(names)):
        return [moves, line]
    # In "4 4 5 9" the 9 is a bad move, and must not be dropped as a score.
    if not score.isdigit() or (set_apart and len(names) > 1) or not any(map(str.isdigit, names)):
        return [line, moves]
    return [line]


def _move_names(names: list[str]) -> list[str]:
    """A lone word, such as 4453, is taken as one move to a character."""
    return list(names[0]) if len(names) == 1 else names


def _separator(gap: str) -> str:
    return gap.replace(" ", "")[:1]


def are_moves(game: AnyGame, names: list[str]) -> bool:
    try:
        replay(game, names)
    except ValueError:
        return False
    return True


class _DiagramReader:
    """Finds boards drawn over several lines, by what the game's own drawing looks like."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        lines = render(game, game.initial()).splitlines()
        self._height = len(lines)
        self._width = max((len(_CELL.findall(line)) for line in lines), default=0)
        self._labels = {"".join(line.split()) for line in lines} if len(lines) > 1 else set()

    def may_hold(self, position: InputPosition) -> bool:
        """Whether a line may be part of a diagram: it does not parse, or it labels the columns."""
        is_label = " " in position.text and "".join(position.text.split()) in self._labels
        return position.error is not None or is_label

    def join(self, positions: list[InputPosition]) -> Iterator[InputPosition]:
        """Merge the lines that make up one diagram into one position."""
        while positions:
            position, used = self._first(positions)
            yield position
            positions = positions[used:]

    def _first(self, positions: list[InputPosition]) -> tuple[InputPosition, int]:
        """The position that these lines start with, and how many lines it takes up."""
        first = positions[0]
        # A line of digits is a list of bad moves, though a diagram would take it as a label.
        if first.error and first.text.isdigit():
            return first, 1
        most = min(len(positions), self._height + _LINES_BESIDE_A_BOARD)
        counts = list(range(most, 1, -1))
        # Another board may follow, and `parse` might ignore its first rows.
        if most < len(positions):
            counts.sort(key=lambda count: count > self._height)
        for count in counts:
            if (joined := self._joined(positions[:count])).error is None:
                if self._ends_in_spare_row(positions[:count], joined):
                    continue
                return joined, count
        rows = [index for index, position in enumerate(positions[:most]) if self._is_row(position)]
        if len(rows) > 1 and (rows[0] == 0 or first.error is None):
            # One message for a bad drawing says more than one for each of its rows.
            count = most if positions[most - 1].error is None else rows[-1] + 1
            return self._joined(positions[:count]), count
        return first, 1

    def _ends_in_spare_row(self, positions: list[InputPosition], joined: InputPosition) -> bool:
        """`parse` ignores what follows "O to move", which may be a row of the next board."""
        *rest, last = positions
        if len(rest) < self._height - 1 or not self._is_row(last) or _WORD.search(last.text):
            return False
        shorter = self._joined(rest)
        return shorter.error is None and equal(shorter.state, joined.state)

    def _is_row(self, position: InputPosition) -> bool:
        cells = len(_CELL.findall(position.text))
        return max(2, self._width - 1) <= cells <= self._width + 1

    def _joined(self, positions: list[InputPosition]) -> InputPosition:
        text = "\n".join(position.text for position in positions)
        return read_position(self._game, positions[0].line_number, text)
