"""`--table FILE` and `--tablebase FILE`: what one run has learnt, kept for the next."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame
from gamesearch.errors import OptionError
from gamesearch.players.searcher import Searcher
from gamesearch.table import Table
from gamesearch.tracing.wording import counted


def kept_table(name: str | None, game: AnyGame, searcher: Searcher) -> AbstractContextManager[None]:
    """Give `searcher` the table in a file, and save it however the block ends.

    A file that cannot be read raises before the block starts, so it is never overwritten.
    """
    if name is None:
        return nullcontext()
    path = writable_path("--table", name)
    return (_tablebase if searcher.name == "tabulate" else _table)(path, game, searcher)


def load_tablebase(name: str | Path, game: AnyGame) -> Tablebase[Any, Any]:
    tablebase = Tablebase.load(Path(name).expanduser(), game)
    output.note(f"Loaded {counted(len(tablebase), 'state')} from {name}.")
    return tablebase


def writable_path(flag: str, name: str) -> Path:
    """Better to find out now that a file cannot be saved than after an hour's search."""
    path = Path(name).expanduser()
    if path.is_dir():
        raise OptionError(f"{flag} needs a file, and {name!r} is a folder")
    if not path.parent.is_dir():
        raise OptionError(f"{flag} {name}: there is no folder {path.parent}")
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise OptionError(f"{flag} {name}: the folder {path.parent} is read-only")
    return path


@contextmanager
def _table(path: Path, game: AnyGame, searcher: Searcher) -> Iterator[None]:
    empty = searcher.options.get("table")  # `--megabytes` has made one of that size.
    if path.exists():
        table = Table.load(path, game, megabytes=empty.megabytes if empty else None)
        output.note(f"Loaded {counted(len(table), 'entry', 'entries')} from {path}.")
    else:
        table = empty or Table()
    searcher.options["table"] = table
    try:
        yield
    finally:
        if len(table):
            table.save(path)
            output.note(f"Saved {counted(len(table), 'entry', 'entries')} to {path}.")
        else:
            output.note(f"The table is empty, so {path} was not written.")


@contextmanager
def _tablebase(path: Path, game: AnyGame, searcher: Searcher) -> Iterator[None]:
    loaded = None
    if path.exists():
        loaded = load_tablebase(path, game)
        searcher.keep_tablebase(game, loaded)
    try:
        yield
    finally:
        if loaded is None and searcher.tablebase is not None:
            searcher.tablebase.save(path)
            output.note(f"Saved {counted(len(searcher.tablebase), 'state')} to {path}.")
        elif searcher.tablebase is not loaded:
            # The new tablebase may lack states that the file has, so it must not replace the file.
            output.note(f"{path} does not hold this position, and was left as it was.")
