"""Any searcher and its options, as one function that returns a `Result`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from gamesearch import options as checks
from gamesearch.algorithms.alphabeta import alphabeta
from gamesearch.algorithms.expectiminimax import expectiminimax
from gamesearch.algorithms.mcts import MctsTree, check_tree, mcts
from gamesearch.algorithms.minimax import minimax
from gamesearch.algorithms.mtdf import mtdf
from gamesearch.algorithms.negamax import negamax
from gamesearch.algorithms.pvs import pvs
from gamesearch.algorithms.tabulate import Tablebase, tabulate
from gamesearch.engine.analyze import analyze
from gamesearch.engine.search import deepen, search
from gamesearch.engine.solve import solve
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.introspection.versions import signature_of
from gamesearch.players.history import History
from gamesearch.result import Result
from gamesearch.runtime.deepening import SharedLimits
from gamesearch.runtime.time_control import Budget, Clock
from gamesearch.table import Table

DEPTH_FIRST = (minimax, negamax, alphabeta, pvs, mtdf, expectiminimax)
"""The textbook searchers that look to a fixed depth."""
_ENGINE = (search, deepen, solve, analyze)

# A trial search would call or claim these, or compile because of them.
_NOT_FOR_A_TRIAL = ("table", "executor", "progress", "jit", "threads", "clock", "tablebase", "tree")


def is_library_searcher(function: object) -> bool:
    return _is_among(function, (*DEPTH_FIRST, *_ENGINE, mcts, tabulate))


def _is_among(function: object, functions: Iterable[object]) -> bool:
    return any(function is each for each in functions)


def _shown(name: str, value: object) -> object:
    """A network that is an object may print as many lines."""
    is_network = name == "network" and value is not None
    return getattr(value, "__name__", type(value).__name__ if is_network else value)


class Searcher:
    """A search function with its options. Players, the coach and the command line all use this.

    With `extended`, the textbook searchers behave more like the engine. The depth-first ones take
    `seconds` and `nodes`, by iterative deepening. `tabulate` reports the work of making its
    tablebase, and the largest tablebase is kept instead of the latest.
    """

    extended = False  # Pickles from earlier releases lack it.

    def __init__(
        self, function: Callable[..., object], options: dict[str, Any], *, extended: bool = False
    ) -> None:
        if not callable(function):
            raise OptionError(
                f"searcher must be a function such as gamesearch.search, not {function!r}"
            )
        while isinstance(function, partial) and not function.args:
            options = function.keywords | options
            function = function.func
        self.function, self.options, self.extended = function, options, extended
        self.name: str = getattr(function, "__name__", type(function).__name__)
        self.is_engine = _is_among(function, _ENGINE)
        self._keywords = ["depth"] if self.deepens else self._checked_keywords()
        self._tablebase = _TablebaseCache()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if is_library_searcher(self.function):  # It may have gained options since it was pickled.
            self._keywords = ["depth"] if self.deepens else self._checked_keywords()

    def __copy__(self) -> "Searcher":
        searcher = object.__new__(type(self))
        vars(searcher).update(vars(self))
        return searcher

    @property
    def deepens(self) -> bool:
        """Whether this class, and not the function, keeps to `seconds` and `nodes`."""
        return self.extended and _is_among(self.function, DEPTH_FIRST)

    @property
    def tablebase(self) -> Tablebase[Any, Any] | None:
        """The tablebase that is kept for later calls, if the function has returned any."""
        return self._tablebase.entry[1] if self._tablebase.entry else None

    def __call__(self, game: Game[State, Move], state: State, **changes: Any) -> Result[Move]:
        if self.deepens:
            return SharedLimits(self.function, self.options | changes).deepest_result(game, state)
        answer: Any = self._tablebase.look_up(game, state)
        if answer is None:
            answer = self.function(game, state, **self.options | changes)
        if isinstance(answer, list) and answer:  # `analyze` puts the best result first.
            answer = answer[0]
        elif isinstance(answer, Iterator):  # `deepen` gives the deepest result last.
            answer = deque(answer, maxlen=1).pop()
        elif isinstance(answer, Tablebase):
            self.keep_tablebase(game, answer)
            answer = replace(answer[state], stats=answer.stats) if self.extended else answer[state]
        if not isinstance(answer, Result):
            raise OptionError(
                f"A searcher returns a Result, but {self.name} returned {answer!r}. "
                "A function that returns a move is a player already, and needs no SearchPlayer."
            )
        return answer

    def keep_tablebase(self, game: object, tablebase: Tablebase[Any, Any]) -> None:
        """Answer later calls for `game` from `tablebase`, for the states that it holds."""
        if not self.extended or self.tablebase is None or len(tablebase) > len(self.tablebase):
            self._tablebase.entry = game, tablebase

    def takes(self, option: str) -> bool:
        return option in self._keywords or option in self.options

    def history_option(self, history: History[Any, Any]) -> dict[str, Any]:
        """The `history` for a call, if the game has the rule and the function can heed it."""
        is_wanted = history.limit and "history" in self._keywords and "history" not in self.options
        return {"history": history.earlier} if is_wanted else {}

    def on_clock(self, clock: Clock) -> "Searcher":
        """A copy for one move, which keeps within `clock` if the function has any way to."""
        share = Budget(clock).usual
        searcher = copy(self)
        searcher.options = dict(self.options)
        searcher.extended = self.extended or _is_among(self.function, DEPTH_FIRST)
        if "clock" in self._keywords:
            searcher.options["clock"] = clock
            return searcher
        searcher.options.pop("clock", None)
        if searcher.deepens or self.takes("seconds"):
            seconds = self.options.get("seconds")
            searcher.options["seconds"] = share if seconds is None else min(share, seconds)
        return searcher

    def fresh(self) -> "Searcher":
        """A copy with an empty table or tree. The tablebase is shared, as it changes no answer."""
        searcher = copy(self)
        if isinstance(table := self.options.get("table"), Table):
            searcher.options = self.options | {"table": Table(table.megabytes)}
        if isinstance(self.options.get("tree"), MctsTree):
            searcher.options = searcher.options | {"tree": MctsTree()}
        return searcher

    def shown_options(self) -> list[str]:
        """The options that belong in a player's name, each as "name=value"."""
        return [
            f"{name}={_shown(name, value)}"
            for name, value in self.options.items()
            if name not in ("stop", "progress", "executor", "seed")
            and not isinstance(value, MctsTree)
        ]

    def _checked_keywords(self) -> list[str]:
        """The options that the function names. It must accept those that were given."""
        try:
            signature = signature_of(self.function)
        except ValueError:  # Functions written in C may not say.
            return []
        after_state = list(signature.parameters.values())[2:]
        keywords = [
            each.name
            for each in after_state
            if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD)
        ]
        options = dict(self.options)
        if isinstance(options.get("clock"), Clock) and "clock" not in keywords:
            del options["clock"]  # `on_clock` turns it into what the function does take.
        try:
            signature.bind("game", "state", **options)
        except TypeError as error:
            raise OptionError(
                f"{self.name}(game, state, ...) cannot be called so: {error}. "
                f"Its options are: {', '.join(keywords) or 'none'}."
            ) from None
        return keywords

    def check_values(self) -> None:
        """Have the function itself judge its options now, in a trial on a game that is over."""
        if not is_library_searcher(self.function):  # A user's function might remember the trial.
            return
        given = {name: value for name, value in self.options.items() if value is not None}
        for name in given.keys() & {"depth", "threads"}:
            checks.whole_number(name, given[name], 1)  # At depth 0 there is no move.
        checks.flag("jit", given.get("jit", False))
        checks.function("progress", given.get("progress"))
        if "table" in given and not isinstance(given["table"], Table):
            raise OptionError(f"table must be a gamesearch.Table, not {given['table']!r}")
        if not isinstance(tablebase := given.get("tablebase"), Tablebase | None):
            raise OptionError(f"tablebase must be a gamesearch.Tablebase, not {tablebase!r}")
        check_tree(given.get("tree"))
        if "clock" in given:
            Budget(given["clock"])
        trial = {name: self.options[name] for name in self.options.keys() - _NOT_FOR_A_TRIAL}
        self.function(_FinishedGame(), 0, **trial)


class _TablebaseCache:
    """A game and its tablebase. A searcher's copies share it, and a pickle leaves it out."""

    entry: tuple[object, Tablebase[Any, Any]] | None = None

    def look_up(self, game: object, state: object) -> object:
        if self.entry is None or self.entry[0] is not game:
            return None
        try:
            return self.entry[1][state]
        except KeyError:
            return None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _TablebaseCache, ()


_Kept = _TablebaseCache  # Its name in pickles from earlier releases.


class _FinishedGame:
    """A game that is over before it starts."""

    def initial(self) -> int:
        return 0

    def to_move(self, state: int) -> int:
        return 0

    def moves(self, state: int) -> list[int]:
        return []

    def play(self, state: int, move: int) -> int:
        return state

    def outcome(self, state: int) -> int:
        return 0
