"""Writing to the user: answers go to standard output, and all else to standard error."""

import io
import json
import logging
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console

_lock = threading.RLock()
_status_width = 0


def say(text: str = "") -> None:
    """Print an answer, or a part of one."""
    _write(sys.stdout, text)


def note(text: str) -> None:
    """Print what is no part of the answer: progress, a warning or an error."""
    _write(sys.stderr, text)


def say_json(value: object) -> None:
    """Print one line of JSON. What JSON has no form for becomes text."""
    say(json.dumps(value, default=str))


def say_board(board: str) -> None:
    """Print a board. On a terminal, X and O each have a colour."""
    if not sys.stdout.isatty():
        say(board)
        return
    from rich.text import Text

    text = Text.from_ansi(board)
    text.highlight_regex(r"\bX\b", "bold red")
    text.highlight_regex(r"\bO\b", "bold cyan")
    console = _console()
    with console.capture() as capture:
        console.print(text, soft_wrap=True, end="")
    say(capture.get())


def say_table(headers: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> None:
    """Print a table. `align` has "<" or ">" for each column. No cell is read as markup."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header, side in zip(headers, align.ljust(len(headers), "<"), strict=True):
        table.add_column(Text(header), justify="right" if side == ">" else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    # In a pipe a row stays on one line, however long.
    console = _console(width=None if sys.stdout.isatty() else 100_000)
    with console.capture() as capture:
        console.print(table)
    say("\n".join(line.rstrip() for line in capture.get().splitlines()))


def set_status(text: str) -> None:
    """Rewrite the terminal's last line. It gives way to whatever is printed next."""
    global _status_width
    with _lock:
        if text or _status_width:
            sys.stderr.write(f"\r{text:<{_status_width}}\r")
            sys.stderr.flush()
        _status_width = len(text)


@contextmanager
def notices() -> Iterator[None]:
    """Show the library's announcements, such as a compile, and its warnings, as plain lines."""
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # None, if the shell has closed it.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # A board may use signs that the terminal lacks, and a keyboard may send anything.
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # The stream is partly read already.
                stream.reconfigure(errors="replace")
    logger, handler = logging.getLogger("gamesearch"), _LogHandler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class _LogHandler(logging.Handler):
    """Prints log messages. It skips repeats, as one search may be compiled in several parts."""

    _last = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage() != self._last:
            self._last = record.getMessage()
            note(self._last)


def _console(width: int | None = None) -> "Console":
    """A classic Windows console would show the codes for colours as text, so it gets none."""
    from rich.console import Console

    console = Console(width=width)
    return Console(width=width, color_system=None) if console.legacy_windows else console


def _write(stream: TextIO, text: str) -> None:
    with _lock:
        set_status("")
        print(text, file=stream, flush=True)
