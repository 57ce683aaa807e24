"""Counters such as `self.nodes += 1`: the one change to a constant that compiled rules may make.

If the rules never read the count, it cannot change an answer. Each thread then counts by itself,
and Python adds that to the real variable afterwards.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from gamesearch.jit import readers

Reader = Callable[[Any, str], object]

_PLAIN_SETTERS = tuple(kind.__setattr__ for kind in (object, type, ModuleType))


@dataclass(frozen=True, eq=False)
class CounterVariable:
    """A global, a closure's variable or an attribute that the rules only add to."""

    reader: Reader
    holder: object
    name: str

    def add(self, holder: Any, amount: int) -> None:
        """Add to the real variable. `holder` is `self.holder`, or its counterpart in a new game."""
        count: Any = self.reader(holder, self.name)
        if self.reader is readers.global_of:
            holder.__globals__[self.name] = count + amount
        elif self.reader is readers.captured_by:
            cell = holder.__closure__[holder.__code__.co_freevars.index(self.name)]
            cell.cell_contents = count + amount
        else:
            setattr(holder, self.name, count + amount)


def can_count(holder: object, reader: Reader, name: str) -> bool:
    """Whether the variable holds an int, and no code runs when it is read or set."""
    if reader is readers.attribute_of:
        kind = type(holder)
        stored = inspect.getattr_static(holder, name, None)
        is_stored = type(stored) is int or isinstance(stored, MemberDescriptorType)
        if not (is_stored and (kind is FunctionType or kind.__setattr__ in _PLAIN_SETTERS)):
            return False
    return type(reader(holder, name)) is int
