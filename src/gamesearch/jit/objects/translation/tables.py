"""What is sure of every item of a constant table, such as a list of directions.

Telling LLVM lets it drop the tests of tags and lengths. The numbers themselves stay data.
"""

from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from gamesearch.jit.objects.runtime import layout

_DEEPEST, _LONGEST = 3, 512


@dataclass(frozen=True)
class Rows:
    """A list or a tuple, with what is known of all its items, and its length if that is fixed."""

    item: "Fact"
    length: int | None


Fact: TypeAlias = Rows | type[int] | None
"""What is known of a value at compile time. `int` means a small int, and `None` nothing."""


def fact_about(value: object, depth: int = 0) -> Fact:
    """What code may assume of a constant. The length of the outermost table is left open."""
    if type(value) is int:
        return int if layout.SMALLEST <= value <= layout.LARGEST else None
    if type(value) not in (list, tuple) or depth == _DEEPEST:
        return None
    assert isinstance(value, list | tuple)
    facts = [fact_about(item, depth + 1) for item in value] if len(value) <= _LONGEST else []
    return Rows(reduce(_common, facts) if facts else None, len(value) if depth else None)


def _common(first: Fact, second: Fact) -> Fact:
    if not (isinstance(first, Rows) and isinstance(second, Rows)):
        return first if first is second else None
    items = [each.item for each in (first, second) if each.length != 0] or [None]
    return Rows(reduce(_common, items), first.length if first.length == second.length else None)
