"""A long search's progress, with Ctrl-C meaning "stop, and give me what you have"."""

import signal
import threading
from typing import Any, Self

from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.progress import Progress
from gamesearch.cli.results import summary
from gamesearch.result import Result


class SearchProgress(Progress):
    """Shows the best result so far. Once there is one, Ctrl-C stops the search gently."""

    def __init__(self, game: AnyGame) -> None:
        super().__init__("searching")
        self._game = game
        self._stop = threading.Event()
        self._has_answer = False
        self._handles_signals = threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._handles_signals:
            self._usual_handler = signal.signal(signal.SIGINT, self._on_ctrl_c)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        if self._handles_signals:
            signal.signal(signal.SIGINT, self._usual_handler)
        super().__exit__()

    @property
    def interrupted(self) -> bool:
        return self._stop.is_set()

    def hooks(self, state: Any, label: str = "") -> dict[str, Any]:
        """The `stop` and `progress` options for a search from `state`."""
        self._has_answer = False
        self.show(f"{label}searching")

        def report(so_far: Any) -> None:
            if isinstance(so_far, Result):
                self._has_answer = True
                self.show(label + summary(self._game, state, so_far))
            else:
                self.show(f"{label}{so_far.stage}: {so_far.states:,} states")

        return {"stop": self._stop, "progress": report}

    def _on_ctrl_c(self, *_: object) -> None:
        # With nothing to show yet, as in a compile, or when asked twice, leave at once.
        if self.interrupted or not self._has_answer:
            raise KeyboardInterrupt
        self._has_answer = False  # A second Ctrl-C must not wait for the lock that `set` holds.
        self._stop.set()
