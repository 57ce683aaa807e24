"""Where each position starts and ends in a file of chess: EPD lines, and games in PGN."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gamesearch.adapters.chess_text import (
    COMMENT,
    EPD,
    MOVE,
    RESULT,
    TAG,
    is_fen,
    set_position,
    split_tags,
)
from gamesearch.games.notation import Annotation, Notation, Record

_NUMBER = re.compile(r"(?<![\w.+-])(\d+)\s?(\.+)(?!\d+(?!-0))")
_ENDING = re.compile(rf"(?<![^\s)}}])(?:{RESULT.pattern}|½-½)\s*$")
_TAG_START = re.compile(r"\s*\[\s*(\w+)\s")


@dataclass
class _Game:
    """The lines of a game so far."""

    start: int
    end: int = 0
    tags: set[str] = field(default_factory=set)
    movetext: str = ""
    """Without its comments."""

    @property
    def is_over(self) -> bool:
        return bool(_ENDING.search(self.movetext)) and not self.in_variation

    @property
    def in_variation(self) -> bool:
        return self.movetext.count("(") > self.movetext.count(")")


class ChessNotation(Notation):
    column_names = ("fen", "epd", "pgn")
    other_forms = "a FEN, a line of EPD or a game in PGN"

    def records(self, lines: Sequence[str]) -> Iterator[Record]:
        for index, line in enumerate(lines):
            if is_fen(line) and EPD.fullmatch(line):
                yield Record(range(index, index + 1), line.strip())
        for game in self._join_unnumbered(self._games(lines)):
            text = "\n".join(lines[game.start : game.end]).strip()
            above = lines[game.start - 1].strip() if game.start else ""
            if self._follows_on(above, text):
                yield Record(range(game.start, game.end), f"{above}\n{text}")
            # A short game on one line may have a score after it, like any plain line.
            elif game.tags or (MOVE.search(game.movetext) and re.search(r"[\n{]", text)):
                yield Record(range(game.start, game.end), text)

    def annotation(self, text: str) -> Annotation:
        if is_fen(text):
            return set_position(self.game.initial(), text) if EPD.fullmatch(text) else Annotation()
        tags, _ = split_tags(text)
        players = [tags.get(side, "?") for side in ("white", "black")]
        return Annotation(None if set(players) <= {"?", ""} else " - ".join(players))

    def _follows_on(self, above: str, text: str) -> bool:
        """Whether numbered moves can be played from a FEN above them, as a puzzle's solution can.

        They must not pass for a game from the usual start, so `parse` gets both, and refuses them.
        """
        if not is_fen(above) or EPD.fullmatch(above) or not _NUMBER.match(text):
            return False
        is_start = above.split()[:2] == self.game.initial().fen().split()[:2]
        return not is_start and self._is_game(f'[FEN "{above}"]\n{text}')

    def _games(self, lines: Sequence[str]) -> Iterator[_Game]:
        game: _Game | None = None
        in_comment = False
        for index, line in enumerate(lines):
            tag = _TAG_START.match(line)
            # A whole tag ends a comment that was never closed, so the next game is not lost.
            in_comment &= not TAG.fullmatch(line.strip())
            if not in_comment and is_fen(line):
                yield from [game] if game else []
                game = None
                continue
            text = COMMENT.sub(" ", "{" + line if in_comment else TAG.sub(" ", line))
            has_braces = in_comment or "{" in COMMENT.sub(lambda found: found[0][0], line)
            tag = None if in_comment else tag
            text, opened, _ = text.partition("{")
            in_comment = bool(opened)
            if not (tag or text.strip() or has_braces):
                continue
            if game is None or not self._continues(game, tag and tag[1], text.strip()):
                yield from [game] if game else []
                game = _Game(index)
            game.end = index + 1
            game.tags |= {tag[1]} if tag else set()
            game.movetext += "" if tag and "[" in text else f" {text}"
        yield from [game] if game else []

    def _continues(self, game: _Game, tag: str | None, text: str) -> bool:
        """Whether a line belongs to `game`. `text` is the line without its tags and comments."""
        so_far = game.movetext.strip()
        if tag:
            return not so_far and tag not in game.tags
        if not so_far or not text:
            return True
        if game.is_over:
            return False
        number = _NUMBER.search(text)
        if number and number.start() == 0 and number.groups() == ("1", "."):
            return game.in_variation and text.count(")") > text.count("(")
        if game.tags or game.in_variation or text[0] in "()$" or _ENDING.match(text):
            return bool(game.tags or MOVE.search(so_far))
        if number:
            return number.groups() != ("1", ".") and bool(MOVE.search(so_far) or so_far[-1] == ".")
        # With no number, the line is a game of its own, unless it completes a numbered move.
        *earlier, last = _NUMBER.split(re.sub(r"\([^()]*\)", " ", so_far))
        due = (2 if earlier[-1] == "." else 1) - len(MOVE.findall(last)) if earlier else 0
        if not 0 < len(MOVE.findall(text)) <= due:
            return False
        return self._is_game(f"{so_far} {text}") or not self._is_game(text)

    def _join_unnumbered(self, games: Iterator[_Game]) -> Iterator[_Game]:
        """Lines with no tags or numbers are one game if they end in a result and only play so."""
        run: list[_Game] = []
        for game in games:
            is_bare = not game.tags and MOVE.match(game.movetext.strip()) is not None
            if run and (not is_bare or run[-1].end != game.start):
                yield from run
                run = []
            run.append(game)
            if game.is_over or not is_bare:
                whole = _Game(run[0].start, game.end, set(), "".join(e.movetext for e in run))
                is_one = len(run) > 1 and self._is_game(whole.movetext)
                is_one = is_one and not all(self._is_game(each.movetext) for each in run)
                yield from [whole] if is_one else run
                run = []
        yield from run

    def _is_game(self, text: str) -> bool:
        try:
            self.game.parse(text)
        except ValueError:
            return False
        return True
