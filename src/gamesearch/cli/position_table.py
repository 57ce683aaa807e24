"""What comes before the positions in a file: titles, and a header that names the columns."""

import csv
import re
from collections.abc import Sequence
from difflib import get_close_matches

from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.position_lines import InputPosition, are_moves, read_lines, read_position, tidy
from gamesearch.game import legal_moves, move_name
from gamesearch.games.notation import notation_of

_POSITION_NAMES = ("position", "pos", "board", "state", "moves", "sequence", "transcript")
_OTHER_NAMES = ("id", "no", "index", "name", "score", "value", "result", "winner")
_SEPARATOR_LINE = re.compile(r'\s*"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_BOARD_LIKE = re.compile(r"[xo*._/|-]", re.IGNORECASE)
# A bracket or a digit first, a slash, several digits, or a short name such as Nff3.
_NOT_A_WORD = re.compile(r"^[\[({<]|^\W*\d|/|\d.*\d|^\w{1,4}\d\W*$")
_MOVE_COLUMN = re.compile(r"(?:m|move|ply|turn)_?\d+")
_NUMBERED_ROW = re.compile(r"(\d+)(?:[.):]\s*|[\s,;|]+)((\d+).*)")
_RULE = re.compile(r"\s*:?-+:?\s*|")
_LINES_TO_SAMPLE = 60

Rows = dict[int, list[str]]
"""The fields of each row, by the number of its line."""


def leading_titles(game: AnyGame, lines: Sequence[str]) -> dict[int, str]:
    """The indexes of the lines of words before the first position, each with a note for the user.

    A line that only names columns or a separator cannot be a position, and has an empty note.
    """
    sample, titles = list(lines[:_LINES_TO_SAMPLE]), dict[int, str]()
    for index, line in enumerate(sample):
        if not (text := tidy(line)):
            continue
        if _SEPARATOR_LINE.fullmatch(line):
            titles[index] = ""
        elif next(read_lines(game, sample)).error is None:
            break
        elif _only_names_columns(game, text):
            titles[index] = ""
        elif _is_prose(game, text):
            titles[index] = f"line {index + 1} is taken for a title or a header: {text}"
        else:
            break
        sample[index] = ""
    return titles


def read_table(game: AnyGame, lines: Sequence[str]) -> tuple[list[InputPosition], list[str]] | None:
    """The positions in one column of a table, and notes; or `None` if there is no header."""
    titles = leading_titles(game, lines)
    for index in reversed(titles):
        for separator in _separators(lines, index):
            rows = _rows(lines, index, separator)
            header = rows.pop(index + 1, [])
            rows = {n: row for n, row in rows.items() if row != header and n - 1 not in titles}
            if separator == "|" and all(map(_RULE.fullmatch, rows.get(index + 2, ["no row"]))):
                del rows[index + 2]  # Markdown draws a line under the header.
            names = [name.strip().lower() for name in header]
            named = [column for column, name in enumerate(names) if name in _position_names(game)]
            column = _position_column(game, rows, len(header), named) if len(header) > 1 else None
            notes = [note for at, note in titles.items() if note and at != index]
            if column is None:
                if positions := _read_move_columns(game, rows, names):
                    return positions, notes
                continue
            if named != [column]:
                notes.append(f"the positions are taken from the column {header[column].strip()!r}")
            positions = [
                _read_row(game, number, row, column, len(header), separator)
                for number, row in rows.items()
            ]
            return positions, notes
    return None


def without_row_numbers(game: AnyGame, lines: Sequence[str]) -> list[str] | None:
    """Lines such as "1 4455" and "2 3344" without their first numbers, which could pass for moves.

    `None` unless the numbers count the rows, and most rows then have moves that run together.
    """
    rows = {at: _NUMBERED_ROW.fullmatch(text) for at, text in enumerate(map(tidy, lines)) if text}
    found = {at: row for at, row in rows.items() if row}
    if len(found) < max(2, len(rows)) or notation_of(game).zero_based() is None:
        return None
    numbers = [int(row[1]) for row in found.values()]
    counts_rows = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    if not counts_rows or 2 * sum(len(row[3]) > 2 for row in found.values()) <= len(found):
        return None
    return [found[at][2] if at in found else "" for at in range(len(lines))]


def _only_names_columns(game: AnyGame, text: str) -> bool:
    names = {word for word in _words(text.lower()) if not _MOVE_COLUMN.fullmatch(word)}
    return bool(names) and names <= {*_position_names(game), *_OTHER_NAMES, *"="}


def _read_move_columns(game: AnyGame, rows: Rows, names: list[str]) -> list[InputPosition]:
    """The rows of a table with a column for each move, and others such as the winner; or none."""
    columns = [at for at, name in enumerate(names) if _MOVE_COLUMN.fullmatch(name)]
    columns = columns or [at for at, name in enumerate(names) if name and name not in _OTHER_NAMES]
    if not 1 < len(columns) < len(names):
        return []
    positions = []
    for number, row in rows.items():
        moves = " ".join(row[at].strip() for at in columns if at < len(row)).strip()
        if len(row) > len(names) or not moves:
            cause = "the row's moves do not fit the columns that the header names"
            positions.append(InputPosition(number, ",".join(row), error=cause))
        else:
            positions.append(read_position(game, number, moves))
    return positions if any(each.error is None for each in positions) else []


def _position_names(game: AnyGame) -> tuple[str, ...]:
    return (*_POSITION_NAMES, *notation_of(game).column_names)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;:|]+", text) or [text]


def _is_prose(game: AnyGame, text: str) -> bool:
    """Whether a line that is no position is made of words, and so is not a mistyped one."""
    words = _words(text)
    if set(text) == {"="}:  # It underlines a title.
        return True
    long_words = [word for word in words if re.search(r"[^\W\d_]{3}", word)]
    is_board = 3 * len(_BOARD_LIKE.findall(words[0])) >= 2 * len(words[0])
    if 4 * len(long_words) < len(words) or is_board or _NOT_A_WORD.search(words[0]):
        return False
    start = game.initial()
    first_moves = [move_name(game, start, move).lower() for move in legal_moves(game, start)]
    if get_close_matches(words[0].lower(), first_moves, cutoff=0.75):
        return False
    # A title has no position in it, though a year may look like one, and is no slip of one key.
    near_misses = [word for word in words if len(word) > 2 and not re.fullmatch(r"20\d\d", word)]
    near_misses += [text[:at] + text[at + 1 :] for at in range(min(len(text), 100))]
    return all(read_position(game, None, each).error for each in near_misses)


def _separators(lines: Sequence[str], header: int) -> list[str]:
    """What may separate the fields of a header, the likeliest first."""
    for line in lines[:header]:
        if declared := _SEPARATOR_LINE.fullmatch(line):
            return [declared[1]]
    if found := [each for each in "\t;,|" if each in lines[header]]:
        return found
    # Spaces part the words of a title too, so they count only between well-known names.
    return [" "] if set(lines[header].lower().split()) <= {*_POSITION_NAMES, *_OTHER_NAMES} else []


def _rows(lines: Sequence[str], first: int, separator: str) -> Rows:
    # Tidying a line drops its comment, but also its quotes, which the reader needs.
    kept = [
        (line if '"' in line and tidy(line) else _uncommented(line)) + "\n"
        for line in lines[first:]
    ]
    reader = csv.reader(kept, delimiter=separator, skipinitialspace=True, strict=False)
    rows, number = {}, first + 1
    try:
        for row in reader:
            while row and not row[-1].strip():  # A spreadsheet pads its short rows.
                row.pop()
            if row:
                rows[number] = row
            number = first + reader.line_num + 1
    except csv.Error:
        return {}
    return rows


def _uncommented(line: str) -> str:
    """`tidy`, but with the empty fields at the start of a row that is parted by tabs."""
    return "\t" * (len(line) - len(line.lstrip("\t"))) + tidy(line)


def _position_column(game: AnyGame, rows: Rows, width: int, named: list[int]) -> int | None:
    """Of the columns named as positions, or else of all, the one that the game reads best."""
    sample = list(rows.values())[:_LINES_TO_SAMPLE]
    if len(named) == 1:
        return named[0]
    if not named and 2 * sum(len(row) == width for row in sample) <= len(sample):
        return None
    read = {
        column: [
            cell
            for row in sample
            if (cell := "".join(row[column : column + 1]).strip())
            and not read_position(game, None, cell).error
        ]
        for column in named or range(width)
    }
    best = max(read, key=lambda column: (len(read[column]), len("".join(read[column]))))
    # If each field is a single move, the position is the whole row.
    return best if named or not all(are_moves(game, [cell]) for cell in read[best]) else None


def _read_row(
    game: AnyGame, number: int, row: list[str], column: int, width: int, separator: str
) -> InputPosition:
    extra = max(0, len(row) - width)
    fields = row[column : column + 1 + extra]
    # Extra fields are in order only if they are moves, which the separator parts too.
    if extra and separator != " " and not are_moves(game, fields):
        cause = f"the row has {len(row)} fields, but the header has {width}"
        return InputPosition(number, separator.join(row), error=cause)
    cell = " ".join(fields).strip()
    if not tidy(cell):
        return InputPosition(number, separator.join(row), error="the position's field is empty")
    position = read_position(game, number, cell)
    return read_position(game, number, tidy(cell)) if position.error else position
