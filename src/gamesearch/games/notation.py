"""What a bundled game or an adapter tells the command line about files of its positions.

A `Notation` belongs to a `parse` method, and is not a member of the game. So it takes no name
from a user's game, and a subclass that has its own `parse` is read by that method alone.
"""

import copy
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Parse = TypeVar("Parse", bound=Callable[..., Any])


@dataclass(frozen=True)
class Record:
    """One position in a file: the indexes of its lines, and the text for `parse` to read."""

    lines: range
    text: str


@dataclass(frozen=True)
class Annotation:
    """What a file says of a position: its name, and the moves to find or to avoid."""

    name: str | None = None
    best: tuple[Any, ...] = ()
    avoid: tuple[Any, ...] = ()

    @property
    def is_test(self) -> bool:
        return bool(self.best or self.avoid)

    def accepts(self, move: Any) -> bool:
        return move not in self.avoid and (move in self.best or not self.best)


class Notation:
    """The plain notation, in which each line or drawn board is a position for `parse`."""

    column_names: tuple[str, ...] = ()
    """What else the header of a table may call its positions, in lower case."""
    other_forms = ""
    """What `parse` reads besides moves and drawn boards, as words for an error message."""

    def __init__(self, game: Any) -> None:
        self.game = game

    def records(self, lines: Sequence[str]) -> Iterator[Record]:
        """The positions that span lines or have their own syntax. Other lines are read plainly."""
        return iter(())

    def annotation(self, text: str) -> Annotation:
        """What the text of a valid position says besides the position."""
        return Annotation()

    def zero_based(self) -> Any | None:
        """A copy of the game whose text counts from 0, or `None` if that has no meaning."""
        return None


class CountedFromOne(Notation):
    """For a game in which every number in a move's name is a place, counted from 1."""

    def zero_based(self) -> Any:
        kind: Any = type(self.game)

        def move_name(game: Any, state: Any, move: Any) -> str:
            return re.sub(r"\d+", _one_less, kind.move_name(self.game, state, move))

        def render(game: Any, state: Any) -> str:
            # A line with brackets has counts of seeds or discs. Other numbers are labels.
            return "\n".join(
                line if "(" in line else re.sub(r"\d+", lambda n: _one_less(n, len(n[0])), line)
                for line in kind.render(self.game, state).splitlines()
            )

        members = {"__slots__": (), "move_name": move_name, "render": render}
        renamed = copy.copy(self.game)
        object.__setattr__(renamed, "__class__", type(kind.__name__, (kind,), members))
        return renamed


_notations: list[tuple[object, type[Notation]]] = []


def with_notation(notation: type[Notation]) -> Callable[[Parse], Parse]:
    """A decorator for a `parse` method, which it leaves unchanged."""

    def register(parse: Parse) -> Parse:
        _notations.append((parse, notation))
        return parse

    return register


def notation_of(game: Any) -> Notation:
    parse = getattr(getattr(game, "parse", None), "__func__", None)
    return next((notation for owner, notation in _notations if owner is parse), Notation)(game)


def _one_less(number: re.Match[str], width: int = 0) -> str:
    return str(int(number[0]) - 1).rjust(width)
