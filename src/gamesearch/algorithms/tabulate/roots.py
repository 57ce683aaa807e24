"""The states that `tabulate` starts from."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Generic

from gamesearch.errors import OptionError
from gamesearch.game import State
from gamesearch.kernel.keys import hashable


def iterate(roots: Iterable[State]) -> Iterator[State]:
    try:
        return iter(roots)
    except TypeError:
        if hasattr(roots, "__iter__"):  # The error is its own.
            raise
        raise OptionError(f"roots must be an iterable of states, not {roots!r}") from None


class Roots(Generic[State]):
    """Reads an iterable only once, and yet can start again when `tabulate` changes its route."""

    def __init__(self, roots: Iterable[State]) -> None:
        self._unread = iterate(roots)
        self.kept = list(islice(self._unread, 1))
        """The roots so far, less those that an earlier one leads to."""
        if not self.kept:
            raise OptionError(
                "roots has no states. If it is a generator, it may have been used up already."
            )

    def each(self, found: Callable[[], int], key: Callable[[State], Any]) -> Iterator[State]:
        """All the roots. `found` counts the states so far, which shows whether a root added any."""
        yield from self.kept
        first = self.kept[0]
        first_key = hashable(key(first))
        is_watched = first_key == hashable(key(first))  # Some keys equal no other.
        for count, root in enumerate(self._unread, 1):
            if is_watched and count.bit_count() == 1 and hashable(key(first)) != first_key:
                raise OptionError(
                    "roots changes a state after it has yielded it. Yield a copy of the board."
                )
            self.kept.append(root)
            before = found()
            yield root
            if found() == before:
                self.kept.pop()
