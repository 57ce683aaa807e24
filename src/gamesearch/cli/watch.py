"""Watching a long search: its progress, and Ctrl-C as "stop, and give me what you have"."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.progress import Progress
from gamesearch.cli.results import summary
from gamesearch.result import Result


class Watch:
    def __init__(self, game: AnyGame, progress: Progress) -> None:
        self._game, self._progress = game, progress
        self._stop = threading.Event()
        self._has_answer = False

    @property
    def interrupted(self) -> bool:
        return self._stop.is_set()

    def hooks(self, state: Any, label: str = "") -> dict[str, Any]:
        """The `stop` and `progress` for a search from `state`."""
        self._has_answer = False
        self._progress.show(f"{label}searching")

        def report(so_far: Any) -> None:
            if isinstance(so_far, Result):
                self._has_answer = True
                self._progress.show(label + summary(self._game, state, so_far))
            else:
                self._progress.show(f"{label}{so_far.stage}: {so_far.states:,} states")

        return {"stop": self._stop, "progress": report}

    def show(self, text: str) -> None:
        self._progress.show(text)

    def on_ctrl_c(self, *_: object) -> None:
        # With nothing to show yet, as in a compile, or when asked twice, leave at once.
        if self.interrupted or not self._has_answer:
            raise KeyboardInterrupt
        self._has_answer = False  # A second Ctrl-C must not wait for the lock that `set` holds.
        self._stop.set()


@contextmanager
def watching(game: AnyGame) -> Iterator[Watch]:
    with Progress("searching") as progress:
        watch = Watch(game, progress)
        if threading.current_thread() is not threading.main_thread():
            yield watch
            return
        usual = signal.signal(signal.SIGINT, watch.on_ctrl_c)
        try:
            yield watch
        finally:
            signal.signal(signal.SIGINT, usual)
