"""Othello as players and programs write it: numbered moves, and `*` for black."""

import re
from collections.abc import Iterator, Sequence

from gamesearch import FormatError
from gamesearch.games.notation import CountedFromOne, Record
from gamesearch.games.text import split_turn

# A tag that sets up a board is not matched, so that it is an error and is not passed over.
_TAG = re.compile(r'\[(?!FEN|SetUp|Board|Position)\w+\s+"[^\n]*?"\]', re.IGNORECASE)
_MOVE = r"(?:[a-z]\d|pass|pa\b|--(?!\S))"
_NUMBER = re.compile(rf"(?<![^\s,])(\d+)(?:\s?[.):]+\s*|\s+)(?={_MOVE})", re.IGNORECASE)
_RESULT = re.compile(r"(?<!\S)(?:\d+-\d+|1/2-1/2|\*)\s*$")
_COLOUR_TO_MOVE = re.compile(r"\b(?:(black)|white)(?: to (?:move|play)|'s turn)\b", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*|\{[^}]*\}")


class OthelloNotation(CountedFromOne):
    other_forms = "numbered moves, as in '1. f5 d6 2. c3'"

    def records(self, lines: Sequence[str]) -> Iterator[Record]:
        """Games that go on over several lines, as their tags or their move numbers show."""
        games: list[dict[int, str]] = []
        is_open = has_moves = False
        for index, line in enumerate(lines):
            if not (line := _COMMENT.sub(" ", line).strip(" \t,;")):
                continue
            number, is_tag = _NUMBER.search(line), line.startswith("[")
            goes_on = bool(number and int(number[1]) > 1) or bool(_RESULT.match(line))
            # A wrapped line may hold nothing but the second move of a pair.
            goes_on |= bool(re.fullmatch(_MOVE, _RESULT.sub("", line).strip(), re.IGNORECASE))
            if not (is_open and (not has_moves or (goes_on and not is_tag))):
                is_open, has_moves = bool(_TAG.match(line) or _NUMBER.match(line)), False
                games += [{}] * is_open
            if is_open:
                games[-1][index] = line
                has_moves |= not is_tag
                is_open = not _RESULT.search(line)
        for game in games:
            if len(game) > 1:
                yield Record(range(min(game), max(game) + 1), "\n".join(game.values()))


def without_numbers(text: str) -> str:
    """The bare moves of a game that has tags or move numbers. Any other text is left as it is."""
    moves = _TAG.sub(" ", text).strip()
    if not _NUMBER.match(moves) and moves == text.strip():
        return text
    numbers = [int(number) for number in _NUMBER.findall(moves)]
    for due, number in enumerate(dict.fromkeys(numbers), start=1):
        if number != due:
            raise FormatError(f"the move number {number} comes where {due} should")
    moves = _NUMBER.sub(" ", _RESULT.sub("", _COMMENT.sub(" ", moves)))
    moves = re.sub(r"(?<=\d)-(?=[a-z])", " ", moves, flags=re.IGNORECASE)
    return re.sub(r"(?<!\S)(?:--|pa)(?!\S)", "pass", moves, flags=re.IGNORECASE)


def with_x_for_black(diagram: str) -> str:
    """Many programs draw black as `*`. Others mark the legal moves so, and draw black as X."""
    diagram = _COLOUR_TO_MOVE.sub(lambda found: f"{'X' if found[1] else 'O'} to move", diagram)
    starred = diagram.replace("*", "X")
    cells = split_turn(starred)[0]
    cells = diagram[starred.find(cells) :][: len(cells)]
    if "*" in cells and "X" in cells.upper():
        raise FormatError("the diagram has both X and *: use only one of them for black")
    return starred
