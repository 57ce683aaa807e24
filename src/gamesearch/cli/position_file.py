"""The positions in a file, which is read in one notation throughout or else refused."""

import logging
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.position_lines import InputPosition, read_lines, read_position, tidy
from gamesearch.cli.position_table import leading_titles, read_table, without_row_numbers
from gamesearch.errors import FormatError
from gamesearch.game import legal_moves, move_name, parse, render
from gamesearch.games.notation import notation_of

# These are tried in order, after a byte-order mark. The last fits any bytes, so none is guessed.
_ENCODINGS = ("utf-8", "windows-1252", "iso-8859-1")
_EXAMPLE_PLIES = 3
_LONGEST_CAUSE = 160


@dataclass(frozen=True)
class PositionFile:
    """What was read from a file."""

    positions: list[InputPosition]
    notes: list[str]
    """What the user should know of how it was read, such as which lines were left out."""
    refusal: str | None = None
    """Why no position is to be answered. Every position then has an error."""


def read_text(path: str) -> str:
    """A file, or standard input for "-", in the encodings that editors and shells write."""
    from bs4 import UnicodeDammit  # It is slow to import, and most commands read no file.

    logging.getLogger("bs4").setLevel(logging.ERROR)  # It warns of damage if a file is empty.
    data = sys.stdin.buffer.read() if path == "-" else Path(path).expanduser().read_bytes()
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\0" in text:
        raise FormatError(f"{path} is not a text file: save it as plain text, in UTF-8")
    return text


def read_positions(game: AnyGame, text: str, *, zero_based: bool = False) -> PositionFile:
    """Every position in `text`, in order. `zero_based` says that `game` already counts from 0."""
    lines = re.split(r"\r\n|\r|\n", re.sub("[\ufeff\u200b\x1a]", "", text))
    file = _read(game, lines)
    if file.notes and not file.positions:  # With no position below them, lines are not titles.
        file = PositionFile(list(read_lines(game, lines)), [])
    failed = [each for each in file.positions if each.error]
    if not failed:
        return file
    renamed = game if zero_based else notation_of(game).zero_based()
    if _is_one_bracketed_document(lines, failed[0]):
        return _refused(file, _unknown_format(game, failed[0]))
    if renamed and any("0" in each.text for each in failed):
        from_zero = file.positions if zero_based else _read(renamed, lines).positions
        if _is_grid_of_numbers(from_zero):
            return _refused(file, _unknown_format(game, failed[0]))
        if not zero_based and (line := _line_counted_from_zero(renamed, file.positions, from_zero)):
            return _refused(
                file,
                f"line {line.line_number} ({line.text}) counts columns, cells or pits from 0, and "
                "this game counts them from 1, so no line was answered. Pass --zero-based to read "
                "the whole file from 0, or correct that line.",
            )
    if len(failed) == len(file.positions) and not any(notation_of(game).records(lines)):
        return replace(file, notes=[], refusal=_unknown_format(game, failed[0]))
    return file


def annotated(game: AnyGame, position: InputPosition) -> InputPosition:
    """The position with its name and its expected moves, if its notation has those."""
    if position.error:
        return position
    return replace(position, annotation=notation_of(game).annotation(position.text))


def _read(game: AnyGame, lines: Sequence[str]) -> PositionFile:
    plain = list(lines)
    if table := read_table(game, plain):
        positions, notes = table
    else:
        records = list(notation_of(game).records(lines))
        for record in records:
            plain[record.lines.start : record.lines.stop] = [""] * len(record.lines)
        first_record = min((record.lines.start for record in records), default=None)
        titles = leading_titles(game, plain[:first_record])
        plain = ["" if index in titles else line for index, line in enumerate(plain)]
        notes = list(filter(None, titles.values()))
        if unnumbered := without_row_numbers(game, plain):
            plain = unnumbered
            notes.append("the first number on each line is taken for the number of its row")
        positions = [read_position(game, each.lines.start + 1, each.text) for each in records]
        positions += read_lines(game, plain)
        positions.sort(key=lambda each: each.line_number or 0)
    return PositionFile([annotated(game, each) for each in positions], notes)


def _refused(file: PositionFile, cause: str) -> PositionFile:
    positions = [InputPosition(each.line_number, each.text, error=cause) for each in file.positions]
    return PositionFile(positions, [], cause)


def _line_counted_from_zero(
    renamed: AnyGame, from_one: list[InputPosition], from_zero: list[InputPosition]
) -> InputPosition | None:
    """A line that only counting from 0 can read, unless more lines need counting from 1."""
    read_from_one = {each.line_number for each in from_one if not each.error}
    read_from_zero = {each.line_number: each for each in from_zero if not each.error}
    with_zero = [
        each
        for number, each in read_from_zero.items()
        if number not in read_from_one and "0" in each.text
    ]
    if read_from_one:  # Otherwise the file may be in no notation at all.
        with_zero += [each for each in from_zero if each.error and _plays_a_zero(renamed, each)]
    is_slip = len(read_from_one - read_from_zero.keys()) > len(with_zero)
    return with_zero[0] if with_zero and not is_slip else None


def _plays_a_zero(renamed: AnyGame, line: InputPosition) -> bool:
    """Whether a line of numbers has a legal move 0, and no fault until its second half."""
    start = re.fullmatch(r"([1-9\s,]*0)[\d\s,]*", line.text)
    if not start:
        return False
    half = line.text[: max(start.end(1), len(line.text) // 2)]
    return read_position(renamed, None, half).error is None


def _is_grid_of_numbers(positions: list[InputPosition]) -> bool:
    """Whether these are the rows of boards of 0, 1 and 2, of which some could pass for moves."""
    rows = [re.findall(r"-?[^][\s,;]", each.text) for each in positions]
    return (
        any(each.error for each in positions)
        and len({len(row) for row in rows}) == 1
        and {cell for row in rows for cell in row} <= {"0", "1", "2", "-1"}
    )


def _is_one_bracketed_document(lines: Sequence[str], failed: InputPosition) -> bool:
    """Whether the file is like JSON or XML, whose inner lines could pass for positions."""
    first, *rest = [line for line in map(tidy, lines) if line] or [""]
    if not rest or first[0] not in "[({<" or not failed.text.startswith(first):
        return False
    if first[0] == "<":
        return rest[-1].endswith(">")
    return _left_open(first) > 0 and _left_open("".join(lines)) == 0


def _left_open(text: str) -> int:
    return sum(map(text.count, "[({")) - sum(map(text.count, "])}"))


def _unknown_format(game: AnyGame, first: InputPosition) -> str:
    cause = first.error or ""
    cause = cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]}..."
    forms = "; or ".join(_forms(game)) or "the game's `parse` reads it"
    return (
        f"no position can be read (line {first.line_number}: {cause}). "
        f"Give one position to a line, as {forms}."
    )


def _forms(game: AnyGame) -> list[str]:
    """The ways to write a position that this game is seen to read."""
    forms, names, state = [], list[str](), game.initial()
    with suppress(Exception):  # The user's own `parse` may raise anything.
        while len(names) < _EXAMPLE_PLIES and (moves := legal_moves(game, state)):
            move = moves[len(moves) // 2]
            names.append(move_name(game, state, move))
            state = game.play(state, move)
        parse(game, " ".join(names))
        forms.append(f"the moves so far, as in {' '.join(names)!r}")
    forms += filter(None, [notation_of(game).other_forms])
    with suppress(Exception):
        parse(game, render(game, state))
        forms.append("a board as the game draws it")
    return forms
