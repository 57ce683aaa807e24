"""The public `Table`."""

import math
import os
from contextlib import suppress
from numbers import Real
from typing import Any, Self
from weakref import ref

from gamesearch.errors import FormatError, OptionError
from gamesearch.game import Game, State
from gamesearch.kernel.rules import Evaluator
from gamesearch.kernel.threads import MEGABYTE
from gamesearch.score import tidy
from gamesearch.storage import file
from gamesearch.storage.signature import recognise
from gamesearch.table.buckets import DEFAULT_MEGABYTES, GROWING, MOST_BUCKETS, Buckets
from gamesearch.table.contents import TableContents
from gamesearch.table.entries import Entries
from gamesearch.table.guard import Guard
from gamesearch.table.saved_guards import SavedEvaluator, describe
from gamesearch.table.view import allocate, bucket_words

_PICKLED_GUARDS = ("game", "evaluator", "saved_evaluator")
_PICKLED_BUCKETS = ("memory", "shape", "numbers", "age")


def check_megabytes(megabytes: object) -> None:
    if isinstance(megabytes, bool) or not isinstance(megabytes, Real):
        raise OptionError(f"megabytes must be a number, not {megabytes!r}")
    if not megabytes < math.inf or megabytes <= 0:
        raise OptionError(f"megabytes must be above 0 and finite, not {megabytes!r}")


class Table:
    """A transposition table of bounded size, for one game and one evaluator.

    Pass it as `table=` to keep what one search learns for the next. It stores whole keys, so it
    never mistakes one state for another, and it never changes an answer.
    """

    def __init__(self, megabytes: float = DEFAULT_MEGABYTES) -> None:
        check_megabytes(megabytes)
        self._megabytes: float = megabytes
        self._contents = TableContents((megabytes,))

    @property
    def megabytes(self) -> float:
        """The most memory that the table uses. Searches with a tablebase get as much again."""
        return self._megabytes

    def __len__(self) -> int:
        """The number of entries."""
        buckets, apart = self._contents.buckets, self._contents.apart
        return (buckets.count_entries() if buckets else 0) + (len(apart[1]) if apart else 0)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"Table(megabytes={self._megabytes})"

    def __getstate__(self) -> dict[str, Any]:
        """The fields that every release's pickles have."""
        contents = self._contents
        state = {f"_{name}": getattr(contents, name) for name in _PICKLED_GUARDS}
        state |= {f"_{name}": getattr(contents.buckets, name, None) for name in _PICKLED_BUCKETS}
        if contents.buckets and contents.buckets.win is not None:
            state["_win"] = contents.buckets.win
        return {"_megabytes": self._megabytes, **state}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Table.__init__(self, state["_megabytes"])
        contents = self._contents
        if state["_game"] and state["_memory"] is not None:
            vars(contents).update({name: state[f"_{name}"] for name in _PICKLED_GUARDS})
            buckets = contents.buckets = Buckets(state["_shape"], contents.sizes)
            vars(buckets).update({name: state[f"_{name}"] for name in _PICKLED_BUCKETS})
            buckets.win, contents.searches = state.get("_win"), 1

    def clear(self) -> None:
        """Forget every entry, and the game and evaluator.

        A search that has begun, or a paused `deepen`, goes on apart from the table.
        """
        self._contents = TableContents((self._megabytes,))

    def save(self, path: file.Path) -> None:
        """Write the entries to a file. If that fails, an older file at `path` stays as it was."""
        save(self, path)

    @classmethod
    def load(
        cls,
        path: file.Path,
        game: Game[State, Any],
        *,
        evaluate: Evaluator[State] | None = None,
        megabytes: float | None = None,
    ) -> Self:
        """The table in a file, at the size it had unless `megabytes` is given.

        A file that is damaged, or was made for another game, raises `FormatError`. So does one
        made with another evaluator than `evaluate`, or than the game's own if it was made with
        that. Otherwise the evaluator is checked by the first search that would use the estimates.
        """
        if evaluate is not None and not callable(evaluate):
            raise OptionError(f"evaluate must be a function, not {evaluate!r}")
        with file.read(path, "table") as saved:
            table = cls(_saved_size(saved) if megabytes is None else megabytes)
            if saved.header.get("game", {}) is None:  # It was saved before any search.
                Entries.read(saved)
                return table
            sample = recognise(saved, game)
            evaluator = SavedEvaluator.read(saved, sample, evaluate)
            entries = Entries.read(saved)
            with saved.parsing("worth of a win"):
                win = float(saved.header["win"]) if "win" in saved.header else None
        same_hints = not evaluator or saved.header.get("hints") == sample.of_hints()
        buckets = Buckets(
            entries.keys.shape, (table.megabytes,), numbered=bool(entries.keys.objects)
        )
        entries.scatter(buckets.memory, buckets.numbers, same_hints)
        buckets.win, buckets.is_from_file, contents = win, True, table._contents
        contents.game, contents.saved_evaluator = Guard("game", game), evaluator
        contents.buckets, contents.searches = buckets, 1
        return table


def save(table: Table, path: file.Path) -> int:
    """As `Table.save`. Return the count of entries in the file."""
    contents = table._contents
    if buckets := contents.buckets:
        entries = Entries.gather(buckets.memory, buckets.shape, buckets.numbers)
    else:
        entries = Entries.gather(allocate(1, 1), None, None)
    fields = {
        "megabytes": float(table._megabytes),
        **_describe_rules(contents),
        **entries.keys.fields(),
    }
    if buckets and buckets.win is not None:
        fields["win"] = buckets.win
    file.write(path, "table", fields, entries.sections())
    return len(entries.tags)


def contents_of(table: Table) -> TableContents:
    """What a search works with. After `table.clear()` this is another object."""
    return table._contents


def load_into(table: Table, path: file.Path, game: Game[Any, Any]) -> None:
    """Replace the table's contents with a file's."""
    table._contents = Table.load(path, game, megabytes=table.megabytes)._contents


def require_savable(game: Game[Any, Any]) -> None:
    """Raise now what `save` would raise for a table of this game."""
    describe(Guard("game", game))


def table_apart(table: Table, tablebase: object) -> Table:
    """The part of a table that is for searches to a depth with this tablebase.

    Their values differ from other searches' at the same depth. Only the latest such part is kept.
    """
    contents = table._contents
    apart = contents.apart
    if apart is None or apart[0]() is not tablebase:
        apart = contents.apart = ref(tablebase), Table(table.megabytes)
    part: Table = apart[1]
    return part


def growing_table() -> Table:
    """A table that starts small and has no guards, for a few searches of one game on one thread."""
    table = Table.__new__(Table)
    table._megabytes, table._contents = GROWING[-1], TableContents(GROWING, is_private=True)
    return table


def _describe_rules(contents: TableContents) -> dict[str, Any]:
    """What a file says of the game and the evaluator."""
    if contents.game is None or contents.buckets is None:
        return {"game": None, "evaluator": None, "hints": None}
    game, sample = describe(contents.game)
    evaluator = contents.saved_evaluator
    try:
        if contents.evaluator:
            evaluator = SavedEvaluator.of(contents.evaluator, sample)
        hints = sample.of_hints() if evaluator else None
    finally:
        contents.close()
    return {"game": game, "evaluator": evaluator.fields() if evaluator else None, "hints": hints}


def _saved_size(saved: file.Reader) -> float:
    with saved.parsing("size"):
        megabytes = float(saved.header["megabytes"])
        check_megabytes(megabytes)
    most = float(MOST_BUCKETS * 8 * bucket_words(1))
    with suppress(AttributeError, ValueError, OSError):  # Not every system will say.
        most = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if megabytes * MEGABYTE > most:
        raise FormatError(
            f"{saved.name} claims a size of {megabytes:.6g} megabytes, more than this machine "
            "has. To load it into a smaller table, pass `megabytes`."
        )
    return tidy(megabytes)
