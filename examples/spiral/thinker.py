"""The search, on a thread of its own. That thread never touches the window."""

import threading
import time
from concurrent.futures import Future
from queue import SimpleQueue

import gamesearch as gs
from gamesearch.games import Spiral


class Thought:
    """One search. The worker fills it in, and the window's thread looks at it now and then."""

    def __init__(self, state, seconds: float) -> None:
        self.state = state
        self.seconds = seconds
        self.stop = threading.Event()
        self.answer: Future[gs.Result[int]] = Future()
        self.started: float | None = None
        self.depth = 0

    @property
    def progress(self) -> float | None:
        """From 0 to 1; `None` until the search starts."""
        if self.started is None:
            return None
        return min(1.0, (time.monotonic() - self.started) / self.seconds)

    def report(self, best_so_far: gs.Result[int]) -> None:
        self.depth = best_so_far.depth or 0


class Thinker:
    def __init__(self, game: Spiral, seconds: float, *, jit: bool = True) -> None:
        self._game, self._seconds, self._jit = game, seconds, jit
        self._table = gs.Table()
        self._thoughts: SimpleQueue[Thought | None] = SimpleQueue()
        # A first search compiles the game, while the human is choosing a move.
        self._warm_up = Thought(game.initial(), seconds=0.001)
        self._thoughts.put(self._warm_up)
        self._thread = threading.Thread(target=self._work, name="search", daemon=True)
        self._thread.start()

    @property
    def is_compiling(self) -> bool:
        return self._jit and not self._warm_up.answer.done()

    def think(self, state) -> Thought:
        thought = Thought(state, self._seconds)
        self._thoughts.put(thought)
        return thought

    def close(self) -> None:
        self._thoughts.put(None)

    def join(self, timeout: float) -> bool:
        """Wait for the thread to end, and say whether it has."""
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def _work(self) -> None:
        while thought := self._thoughts.get():
            thought.started = time.monotonic()
            try:
                result = gs.search(
                    self._game,
                    thought.state,
                    seconds=thought.seconds,
                    stop=thought.stop,
                    progress=thought.report,
                    table=self._table,
                    jit=self._jit,
                )
            except Exception as error:
                thought.answer.set_exception(error)
            else:
                thought.answer.set_result(result)
