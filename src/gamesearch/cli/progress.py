"""Showing that long work goes on: one live line on a terminal, and plain lines in a pipe."""

import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from itertools import cycle
from typing import Self

from gamesearch.cli import output

_QUIET_SECONDS = 0.3
_FRAME_SECONDS = 0.1
_FIRST_LINE_SECONDS = 1.0
_LONGEST_GAP_SECONDS = 30.0


class Progress:
    """Use it in a `with` block, and call `show` as often as you like. Quick work shows nothing."""

    def __init__(self, text: str = "working") -> None:
        self._text = text
        self._started = time.monotonic()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def show(self, text: str) -> None:
        self._text = text

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        output.set_status("")

    def _report(self) -> None:
        with suppress(BrokenPipeError):
            if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
                self._redraw()
            else:
                self._print_lines()

    def _redraw(self) -> None:
        self._done.wait(_QUIET_SECONDS)
        spinner = cycle("|/-\\")
        while not self._done.is_set():
            width = shutil.get_terminal_size().columns - 1
            output.set_status(f"{next(spinner)} {self._line()}"[:width])
            self._done.wait(_FRAME_SECONDS)

    def _print_lines(self) -> None:
        gap = _FIRST_LINE_SECONDS
        while not self._done.wait(gap):
            output.note(self._line())
            gap = min(1.5 * gap, _LONGEST_GAP_SECONDS)

    def _line(self) -> str:
        return f"[{time.monotonic() - self._started:.1f} s] {' '.join(self._text.split())}"
