"""Keeping a long search's table in a file, so that another process can take the search up."""

import os
import signal
import threading
from collections.abc import Callable
from typing import Any, Self

from gamesearch import options
from gamesearch.errors import GameSearchError
from gamesearch.game import Game
from gamesearch.introspection.origin import warn
from gamesearch.kernel.primitives import clock
from gamesearch.storage import file
from gamesearch.table.table import Table, contents_of, load_into, require_savable, save

USUAL_SECONDS = 60
# However slow the disk or large the table, the search gets this many times as long as the saving.
_SEARCH_PER_SAVE = 4


class Checkpoint:
    """A table and its file. Inside the `with` block, a search saves at intervals and after SIGTERM.

    The saving is done within the search's `progress`, so that it never interrupts a rule. Other
    threads search on meanwhile: each entry is true on its own, and is copied under its seqlock.
    """

    def __init__(
        self, path: file.Path, game: Game[Any, Any], table: Table | None, seconds: float | None
    ) -> None:
        """Load the file if it exists. Raise now, and not in an hour, if it cannot be saved."""
        seconds = USUAL_SECONDS if seconds is None else seconds
        self._seconds = options.number("checkpoint_seconds", seconds, 0)
        self._path = file.prepare_to_write(path)
        self.is_resumed = os.path.exists(self._path)
        if self.is_resumed and table is None:
            table = Table.load(path, game)
        elif self.is_resumed and table:
            load_into(table, path, game)
        self.table = table or Table()
        if contents_of(self.table).game is None:
            require_savable(game)
        self.entries = 0
        """How many the last save wrote."""
        self.has_begun = False
        """Whether a search has got as far as to report."""
        self.has_saved_for_sigterm = False
        """True if the user's handler has raised, straight after a save."""
        self._is_saving = self._is_polled = self._has_sigterm = False
        self._users_handler: Any = None
        self._process = os.getpid()

    def __enter__(self) -> Self:
        self._due = clock() + self._seconds
        self._catch_sigterm()
        return self

    def __exit__(self, *error: object) -> None:
        self._release_sigterm()

    def progress(
        self, inner: Callable[[Any], object] | None, *, is_steady: bool = True
    ) -> Callable[[Any], None]:
        """A `progress` that polls. SIGTERM waits for the next call only if the calls are steady."""

        def report(so_far: object) -> None:
            self.has_begun, self._is_polled = True, is_steady
            if inner:
                inner(so_far)
            self._poll()

        return report

    def save(self) -> None:
        started, self._is_saving = clock(), True
        try:
            contents_of(self.table).close()  # The rules may have filled their caches.
            self.entries = save(self.table, self._path)
        finally:
            self._is_saving = False
            self._due = clock() + max(self._seconds, _SEARCH_PER_SAVE * (clock() - started))

    def save_or_warn(self) -> bool:
        """A search is worth more than its checkpoint, and the disk may have room again later."""
        try:
            self.save()
        except (OSError, MemoryError, GameSearchError) as error:
            warn(f"The table could not be saved: {str(error) or 'no memory'}", RuntimeWarning)
            return False
        return True

    def _poll(self) -> None:
        is_saved = clock() >= self._due and self.save_or_warn()
        if self._has_sigterm:
            self.has_saved_for_sigterm = is_saved or self.save_or_warn()
            self._pass_sigterm_on()
            self.has_saved_for_sigterm = False

    def _catch_sigterm(self) -> None:
        # Python lets only the main thread set a handler, and cannot put back one that was set in C.
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGTERM) is not None:
            self._users_handler = signal.signal(signal.SIGTERM, self._on_sigterm)

    def _release_sigterm(self) -> None:
        """Put the user's handler back, and give it any SIGTERM that has waited."""
        if self._users_handler is not None and signal.getsignal(signal.SIGTERM) == self._on_sigterm:
            signal.signal(signal.SIGTERM, self._users_handler)
        if self._has_sigterm:
            self._has_sigterm = False
            signal.raise_signal(signal.SIGTERM)

    def _pass_sigterm_on(self) -> None:
        """This usually ends the process. If the user's handler returns, the search goes on."""
        self._release_sigterm()
        self._catch_sigterm()

    def _on_sigterm(self, *_: object) -> None:
        self._has_sigterm = True
        is_forked = os.getpid() != self._process  # A pool's worker has inherited this handler.
        if is_forked or not (self._is_polled or self._is_saving):
            self._pass_sigterm_on()
