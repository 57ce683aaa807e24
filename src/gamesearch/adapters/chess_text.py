"""FEN, EPD and PGN, read by python-chess.

Its PGN reader passes over words that it does not know, so that it would take `Sf3` for the pawn
move `f3`. The text of a game is therefore checked here before python-chess reads it.
"""

from __future__ import annotations

import io
import re
from typing import TYPE_CHECKING, Any

from gamesearch.errors import FormatError, IllegalMoveError
from gamesearch.games.notation import Annotation

if TYPE_CHECKING:
    from chess import Board

TAG = re.compile(r'\[\s*(\w+)\s+"([^\n]*?)"\s*\]')
COMMENT = re.compile(r"\{[^}]*\}|;.*|^%.*|(?<!\S)(?:#|//).*", re.MULTILINE)
RESULT = re.compile(r"1-0|0-1|1/2-1/2|\*")
MOVE = re.compile(
    r"(?:[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[nbrqkNBRQK])?|[PNBRQK]?@[a-h][1-8]"
    r"|O-O(?:-O)?|0-0(?:-0)?)[+#]*"
)
EPD = re.compile(
    r"\s*(?P<fields>\S+/\S+\s+[wb]\s+[-A-Za-z]+\s+(?:-|[a-h][1-8]))(?P<counters>(?:\s+\d+){0,2})"
    r"(?P<operations>\s*;(?!\s*[-+]?\d).*|\s+[A-Za-z].*)",
    re.DOTALL,
)

_TAG_OR_COMMENT = re.compile(f"{TAG.pattern}|{COMMENT.pattern}", re.MULTILINE)
_NUMBER = re.compile(r"(?<![A-Za-z\d-])\d+\s?\.+")
_MARKS = re.compile(r"\$\d+|[!?,]|\be\.p\.|(?<![^\s(])(?:\.+|[+=-]/?[+=]|[+=]/?-|[=±∓∞])(?![^\s)])")
_TYPOGRAPHY = str.maketrans(
    {"½": "1/2", "\N{FRACTION SLASH}": "/", "…": "...", "\N{EN DASH}": "-"}
    | dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 2, strict=True))
)
_MOVES_AFTER_FEN = "moves cannot follow a FEN: put the FEN in a PGN game's FEN tag"
_OPERATION = re.compile(r'(?:^|(?<=[;"]))\s*([A-Za-z]\w*)\s*("(?:\\.|[^"\\])*"|(?:"[^"]*"|[^;])*)')
# Composed problems often have too many pawns or the like, and can still be played.
# The names are those of `chess.Status`, in versions 1 and 2.
_UNPLAYABLE = {
    "EMPTY_BOARD": "the board is empty",
    "MISSING_KING": "a side has no king",
    "NO_WHITE_KING": "White has no king",
    "NO_BLACK_KING": "Black has no king",
    "TOO_MANY_KINGS": "there are too many kings",
    "PAWNS_ON_BACKRANK": "a pawn is on the first or last rank",
    "OPPOSITE_CHECK": "the side that is not to move is in check",
}


def faults_of(board: Board) -> str:
    status = board.status()
    found = [text for name, text in _UNPLAYABLE.items() if status & getattr(type(status), name, 0)]
    return ", and ".join(found)


def is_fen(text: str) -> bool:
    """Whether `text` starts with ranks of pieces, as a FEN and a line of EPD do."""
    return bool(re.match(r"\s*(?!1/2-1/2)\w[\w~]*/", text))


def set_position(board: Board, text: str) -> Annotation:
    """Set `board` from a FEN or a line of EPD, and return what its operations say."""
    annotation = Annotation()
    if epd := EPD.fullmatch(text):
        annotation = _set_epd(board, epd)
    elif re.search(rf"\s\d+\.+\s*{MOVE.pattern}", text):
        raise FormatError(_MOVES_AFTER_FEN)
    else:
        try:
            board.set_fen(text)
        except ValueError as error:
            raise FormatError(f"this is not a FEN: {error}") from None
    if faults := faults_of(board):
        raise FormatError(f"{text.strip()!r} cannot be played from: {faults}")
    return annotation


def read_pgn(start: Board, text: str) -> tuple[Board, list[str]]:
    """The board that one game starts from, and the names of the moves in its main line."""
    from chess import STARTING_FEN, Move, pgn

    tags, movetext = split_tags(text)
    words = _words(movetext)
    if text.strip() and not tags and not movetext.strip():
        raise FormatError("there are no moves here, but only a comment")
    start = _set_up(start, tags)
    first = _NUMBER.match(movetext.strip())
    if first and first[0].rstrip(". ") != "1" and start.fen() == STARTING_FEN:
        raise FormatError(f"the moves start at {first[0]!r}, so the start of the game is missing")
    names: list[str] = []

    # The caller plays the moves, as its board may have a history or be of any variant.
    def begin_parse_san(board: Board, san: str) -> object:
        names.append(san)
        board.push(Move.null())  # The reader knows a variation only after a move.
        return pgn.SKIP

    visitor: Any = pgn.BoardBuilder()  # It skips variations.
    visitor.begin_parse_san = begin_parse_san
    pgn.read_game(io.StringIO(" ".join(words)), Visitor=lambda: visitor)
    return start, names


def split_tags(text: str) -> tuple[dict[str, str], str]:
    """The tags at the start of a game, by their names in lower case; and the rest, uncommented."""
    tags: dict[str, str] = {}
    end = 0
    for found in _TAG_OR_COMMENT.finditer(text):
        if text[end : found.start()].strip():
            break
        end = found.end()
        if found[1]:
            tags[found[1].lower()] = found[2]
    return tags, COMMENT.sub(" ", text[end:]).translate(_TYPOGRAPHY)


def _words(movetext: str) -> list[str]:
    """The moves, brackets and result of a game. Any other word is an error."""
    words = re.findall(r"[()]|[^\s()]+", _MARKS.sub(" ", _NUMBER.sub(" ", movetext)))
    depth = plies = 0
    for index, word in enumerate(words):
        if word in ("(", ")"):
            depth += 1 if word == "(" else -1
            if depth < 0 or not plies:
                raise FormatError(f"this {word} is not part of a variation that follows a move")
        elif RESULT.fullmatch(word):
            if not depth and words[index + 1 :]:
                raise FormatError(f"the game ends with {word}, but {words[index + 1]!r} follows")
        elif word.startswith("{"):
            raise FormatError("a comment opens with {, and is never closed")
        elif word.startswith("["):
            raise FormatError(f'{word!r} starts no tag: tags come first, as in [White "Name"]')
        elif not MOVE.fullmatch(word):
            raise IllegalMoveError(
                f"move {plies + 1}: {word!r} is not a move in SAN or UCI, such as Nf3 or g1f3"
            )
        elif not depth:
            plies += 1
    if depth:
        raise FormatError("a variation opens with (, and is never closed")
    return words


def _set_up(start: Board, tags: dict[str, str]) -> Board:
    from chess import pgn

    if "variant" in tags:
        headers = pgn.Headers(Variant=tags["variant"])
        try:
            variant = headers.variant().uci_variant
        except ValueError:
            variant = None
        if variant != start.uci_variant:
            raise FormatError(f"this is a game of {tags['variant']}, not of {start.uci_variant}")
        start.chess960 |= headers.is_chess960()
    if "fen" in tags:
        set_position(start, tags["fen"])
        start.chess960 |= start.has_chess960_castling_rights()
    elif tags.get("setup") == "1":
        raise FormatError("the game has a SetUp tag, but no FEN tag")
    return start


def _set_epd(board: Board, epd: re.Match[str]) -> Annotation:
    """python-chess gets only the operations that matter: it would read a comment as a move."""
    counters = dict(zip(("hmvc", "fmvn"), epd["counters"].split(), strict=False))
    found = _OPERATION.findall(epd["operations"])
    if found and not epd["operations"].lstrip().startswith(";"):
        opcode, operand = found[0]
        is_comment = re.fullmatch(r"c\d", opcode) and operand.startswith('"')
        if opcode == "moves" or (MOVE.fullmatch(opcode) and not is_comment):
            raise FormatError(_MOVES_AFTER_FEN)
    operands = counters | {opcode.lower(): operand for opcode, operand in found}
    for opcode in ("bm", "am"):
        # Some suites write "bm #3" for a mate in three, which names no move.
        moves = " ".join(operand for each, operand in found if each.lower() == opcode)
        operands[opcode] = re.sub(r'(?<!\S)(?:#|//).*|[!?,"]', " ", moves)
    kept = [f"{op} {operands[op]};" for op in ("hmvc", "fmvn", "bm", "am") if op in operands]
    try:
        read: Any = board.set_epd(" ".join([epd["fields"], *kept]))
    except ValueError as error:
        raise FormatError(f"this line of EPD cannot be read: {error}") from None
    if not isinstance(read["bm"], list) or not isinstance(read["am"], list):
        raise FormatError("bm and am must be followed by moves, as in 'bm Nf3;'")
    name = operands.get("id", "").strip().strip('"') or None
    return Annotation(name, tuple(read["bm"]), tuple(read["am"]))
