"""Scoring a test suite: a file whose positions name the moves to find, or to avoid."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.position_lines import InputPosition
from gamesearch.game import move_name
from gamesearch.tracing.wording import counted

Answer = TypeVar("Answer")


class SuiteScore(Generic[Answer]):
    """Counts the tests that a run passes. `best_line` gives the line that an answer chose."""

    def __init__(
        self,
        game: AnyGame,
        positions: Sequence[InputPosition],
        best_line: Callable[[Answer], Sequence[Any]],
    ) -> None:
        self.is_suite = any(position.annotation.is_test for position in positions)
        self._game = game
        self._best_line = best_line
        self._totals = {"found": 0, "tested": 0, "errors": 0}

    def count(self, position: InputPosition, answer: Answer | str) -> dict[str, Any]:
        """Add an answer or an error to the totals, and return the fields for its line of JSON."""
        fields: dict[str, Any] = {}
        if isinstance(answer, str):
            self._totals["errors"] += 1
        elif position.annotation.is_test:
            best, avoid = self._names(position)
            found = self._found(position, answer)
            fields = {"best_moves": best, "avoid_moves": avoid, "found": found}
            self._totals["tested"] += 1
            self._totals["found"] += found
        return fields | {"total": dict(self._totals)} if self.is_suite else {}

    def verdict(self, position: InputPosition, answer: Answer) -> str:
        """Such as "found (best: a or b)", or nothing if the position is not a test."""
        if not position.annotation.is_test:
            return ""
        wanted = zip(("best", "avoid"), self._names(position), strict=True)
        listed = "; ".join(f"{kind}: {' or '.join(names)}" for kind, names in wanted if names)
        return f"{'found' if self._found(position, answer) else 'not found'} ({listed})"

    def total(self) -> str:
        found, tested, errors = self._totals.values()
        unanswered = f" {counted(errors, 'other position')} had an error." if errors else ""
        return f"Found {found} of {tested}.{unanswered}"

    def _found(self, position: InputPosition, answer: Answer) -> bool:
        line = self._best_line(answer)
        return bool(line) and position.annotation.accepts(line[0])

    def _names(self, position: InputPosition) -> list[list[str]]:
        return [
            [move_name(self._game, position.state, move) for move in moves]
            for moves in (position.annotation.best, position.annotation.avoid)
        ]
