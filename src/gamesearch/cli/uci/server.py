"""The commands of a GUI. Searches run in turn on another thread, so that `stop` is always heard."""

import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any, TextIO

from gamesearch.adapters import Chess
from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.failures import describe_failure
from gamesearch.cli.uci import settings
from gamesearch.cli.uci.go import read_go
from gamesearch.cli.uci.info import Info
from gamesearch.cli.uci.positions import NULL_MOVE, Position, PositionReader, require_chess
from gamesearch.cli.uci.thinking import Thinking
from gamesearch.engine.search import search
from gamesearch.errors import OptionError
from gamesearch.runtime.paths import wants_jit
from gamesearch.table import Table


class Server:
    """A UCI engine for one game, which writes its answers to `stream`."""

    def __init__(
        self, game: AnyGame, stream: TextIO, *, jit: bool | None, tracebacks: bool
    ) -> None:
        require_chess(game)
        self._game, self._stream, self._jit, self._tracebacks = game, stream, jit, tracebacks
        self._settings = settings.Settings(
            is_compiled=wants_jit(game, jit), is_adapter=isinstance(game, Chess)
        )
        self._reader = PositionReader(game)
        self._position: Position | None = Position(game.initial())
        self._options: dict[str, Any] | None = None
        self._searches: list[Thinking] = []
        self._worker, self._writing = ThreadPoolExecutor(1, "uci"), Lock()
        self._commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self._identify,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "ucinewgame": self._new_game,
            "position": self._set_position,
            "go": self._go,
            "stop": self._stop,
            "ponderhit": self._ponderhit,
            "debug": _ignore,
            "register": _ignore,
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Obey `lines` until `quit`. If they just end, searches with a limit are finished."""
        try:
            for line in lines:
                words = line.split()
                # The protocol says to skip unknown words, and to read on in the same line.
                while words and words[0] != "quit" and words[0] not in self._commands:
                    del words[0]
                if words[:1] == ["quit"]:
                    return
                if words:
                    self._commands[words[0]](words[1:])
            self._stop_endless_searches()
            self._worker.submit(_ignore, []).result()
        finally:
            self._stop([])
            self._worker.shutdown()

    def _identify(self, _: list[str]) -> None:
        from importlib.metadata import version

        own = "" if type(self._game) is Chess else f"{type(self._game).__name__} on "
        self._send(f"id name {own}gamesearch {version('gamesearch')}")
        self._send("id author the gamesearch project")
        for option in self._settings.options:
            self._send(option.declaration())
        self._send("uciok")

    def _get_ready(self, _: list[str]) -> None:
        if not self._running():
            self._prepare()
        self._send("readyok")

    def _prepare(self) -> dict[str, Any]:
        """The options of `search`. A first search with them compiles, and sets the table up."""
        if self._options is None:
            self._options = {
                "table": Table(self._settings[settings.HASH]),
                "threads": self._settings[settings.THREADS],
                "selective": bool(self._settings[settings.SELECTIVE]),
                "jit": self._jit,
            }
            search(self._game, depth=1, **self._options)
        return self._options

    def _set_option(self, words: list[str]) -> None:
        try:
            option = self._settings.set(words)
        except OptionError as error:
            self._complain(error)
            return
        if option in (settings.HASH, settings.CLEAR_HASH, settings.THREADS, settings.SELECTIVE):
            self._new_game([])

    def _new_game(self, _: list[str]) -> None:
        self._options = None

    def _set_position(self, words: list[str]) -> None:
        chess960 = bool(self._settings[settings.CHESS960])
        try:
            self._position = self._reader.read(words, chess960=chess960)
        except Exception as error:
            self._position = None  # A move for the last position would pass for an answer.
            self._complain(error)

    def _go(self, words: list[str]) -> None:
        self._stop_endless_searches()
        mover = int(self._game.to_move(self._position.state)) if self._position else 0
        thinking = Thinking(read_go(words, mover, self._settings[settings.MOVE_OVERHEAD]))
        lines, options = self._settings[settings.MULTI_PV], self._prepare()
        self._searches = [*self._running(), thinking]
        self._worker.submit(self._answer, thinking, self._position, lines, options)

    def _answer(
        self, thinking: Thinking, position: Position | None, lines: int, options: dict[str, Any]
    ) -> None:
        """Every `go` gets a `bestmove`. If the search fails, that is the null move."""
        try:
            if position is None:
                raise OptionError("there is no position to search, since the last one was refused")
            info = Info(self._game, position.state, self._send)
            thinking.think(info, position, lines, options)
            conclusion = info.conclusion()
        except BaseException as error:  # The executor would keep even `SystemExit` to itself.
            conclusion = [f"bestmove {NULL_MOVE}"]
            self._complain(error)
        thinking.wait_for_leave()
        thinking.is_answered = True
        self._send("\n".join(conclusion))

    def _stop(self, _: list[str]) -> None:
        for thinking in self._searches:
            thinking.stop()

    def _ponderhit(self, _: list[str]) -> None:
        for thinking in self._running():
            thinking.ponderhit()

    def _stop_endless_searches(self) -> None:
        for thinking in self._running():
            if not thinking.go.ends_by_itself:
                thinking.stop()

    def _running(self) -> list[Thinking]:
        return [thinking for thinking in self._searches if not thinking.is_answered]

    def _complain(self, error: BaseException) -> None:
        if self._tracebacks:
            output.note("".join(traceback.format_exception(error)))
        self._send(f"info string error: {' '.join(describe_failure(error).split())}")

    def _send(self, text: str) -> None:
        try:
            with self._writing:
                self._stream.write(f"{text}\n")
                self._stream.flush()
        except OSError:  # The GUI has gone, so nobody waits for a search.
            self._stop([])


def _ignore(_: list[str]) -> None:
    pass
