"""`--table FILE` and `--tablebase FILE`: what one run has learnt, kept for the next."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame
from gamesearch.errors import OptionError
from gamesearch.players.searcher import Searcher
from gamesearch.runtime.checkpoint import Checkpoint
from gamesearch.tracing.wording import counted


class _Terminated(BaseException):
    """SIGTERM has come."""


def kept_table(
    name: str | None, game: AnyGame, searcher: Searcher, seconds: float | None = None
) -> AbstractContextManager[Checkpoint | None]:
    """Give `searcher` the table in a file, and save it however the block ends, SIGTERM included.

    A file that cannot be read raises before the block starts, so it is never overwritten.
    A search that uses the checkpoint's `progress` also saves every so many `seconds`.
    """
    if seconds is not None and (name is None or searcher.name == "tabulate"):
        raise OptionError("--checkpoint-seconds needs --table, and is not for tabulate")
    if name is None:
        return nullcontext()
    path = writable_path("--table", name)
    if searcher.name == "tabulate":
        return _tablebase(path, game, searcher)
    return _table(path, game, searcher, seconds)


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
def _table(
    path: Path, game: AnyGame, searcher: Searcher, seconds: float | None
) -> Iterator[Checkpoint]:
    # If there is a table, `--megabytes` has made an empty one of that size.
    checkpoint = Checkpoint(path, game, searcher.options.get("table"), seconds)
    table = searcher.options["table"] = checkpoint.table
    if checkpoint.is_resumed:
        output.note(f"Loaded {counted(len(table), 'entry', 'entries')} from {path}.")
    with _unwinding_on_sigterm(), checkpoint:
        try:
            yield checkpoint
        finally:
            if len(table) or path.exists():
                if not checkpoint.has_saved_for_sigterm:
                    checkpoint.save()
                output.note(f"Saved {counted(checkpoint.entries, 'entry', 'entries')} to {path}.")
            else:
                output.note(f"The table is empty, so {path} was not written.")


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Leave the block, which ends any workers, and then die of SIGTERM as its sender expects."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    has_come = False

    def unwind(*_: object) -> None:
        nonlocal has_come
        if not has_come:  # Some senders repeat it, which must not cut the saving short.
            has_come = True
            raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except OSError as error:
        if has_come:  # Nothing outside this block will get to say so.
            output.note(f"error: {error}")
        raise
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if has_come:
            signal.raise_signal(signal.SIGTERM)
            raise SystemExit(128 + signal.SIGTERM)  # A container's first process survives it.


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
