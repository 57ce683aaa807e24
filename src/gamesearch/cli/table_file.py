"""`--table FILE`: what one run has learnt, kept for the next."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.method import Method
from gamesearch.errors import OptionError
from gamesearch.table import Table
from gamesearch.table.buckets import DEFAULT_MEGABYTES
from gamesearch.tracing.wording import counted


def kept_table(name: str | None, game: AnyGame, method: Method) -> AbstractContextManager[None]:
    """Give `method` the table in a file, and save it however the block ends.

    A file that cannot be read raises before the block starts, so it is never overwritten.
    """
    if name is None:
        return nullcontext()
    path = Path(name).expanduser()
    # Better to find out now than after an hour's search.
    if path.is_dir():
        raise OptionError(f"--table needs a file, and {name!r} is a folder")
    if not path.parent.is_dir():
        raise OptionError(f"--table {name}: there is no folder {path.parent}")
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise OptionError(f"--table {name}: the folder {path.parent} is read-only")
    return (_tablebase if method.algorithm == "tabulate" else _table)(path, game, method)


@contextmanager
def _table(path: Path, game: AnyGame, method: Method) -> Iterator[None]:
    megabytes = method.options.pop("megabytes", None)
    if path.exists():
        table = Table.load(path, game, megabytes=megabytes)
        output.note(f"Loaded {counted(len(table), 'entry', 'entries')} from {path}.")
    else:
        table = Table(DEFAULT_MEGABYTES if megabytes is None else megabytes)
    method.options["table"] = table
    try:
        yield
    finally:
        if len(table):
            table.save(path)
            output.note(f"Saved {counted(len(table), 'entry', 'entries')} to {path}.")
        else:
            output.note(f"The table is empty, so {path} was not written.")


@contextmanager
def _tablebase(path: Path, game: AnyGame, method: Method) -> Iterator[None]:
    loaded = None
    if path.exists():
        loaded = method.tablebase = Tablebase.load(path, game)
        output.note(f"Loaded {counted(len(loaded), 'state')} from {path}.")
    try:
        yield
    finally:
        if loaded is None and method.tablebase is not None:
            method.tablebase.save(path)
            output.note(f"Saved {counted(len(method.tablebase), 'state')} to {path}.")
        elif method.tablebase is not loaded:
            # The new states need not include the old ones.
            output.note(f"{path} does not hold this position, and was left as it was.")
