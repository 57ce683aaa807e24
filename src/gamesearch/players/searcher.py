"""Any searcher and its options, as one function that returns a `Result`."""

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import Any

from gamesearch import options as checks
from gamesearch.algorithms.tabulate import Tablebase
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.introspection.versions import signature_of
from gamesearch.result import Result
from gamesearch.table import Table

# A trial search would call or claim these, or compile because of them.
_NOT_FOR_A_TRIAL = ("table", "executor", "progress", "jit", "threads")


def is_from(function: object, *packages: str) -> bool:
    """Whether `function` is defined in one of those packages of this library."""
    module = getattr(function, "__module__", None) or ""
    return module.startswith(tuple(f"gamesearch.{package}." for package in packages))


class Searcher:
    def __init__(self, function: Callable[..., object], options: dict[str, Any]) -> None:
        if not callable(function):
            raise OptionError(
                f"searcher must be a function such as gamesearch.search, not {function!r}"
            )
        while isinstance(function, partial) and not function.args:
            options = function.keywords | options
            function = function.func
        self.function = function
        self.options = options
        self.name: str = getattr(function, "__name__", type(function).__name__)
        self._keywords = self._checked_keywords()
        self._tablebase = _Kept()
        self.is_engine = is_from(function, "engine")
        if is_from(function, "engine", "algorithms"):  # Any other may remember the trial.
            self._check_values()

    def __call__(self, game: Game[State, Move], state: State, **changes: Any) -> Result[Move]:
        answer: Any = self._tablebase.look_up(game, state)
        if answer is None:
            answer = self.function(game, state, **self.options | changes)
        if isinstance(answer, list) and answer:  # `analyze` puts the best first,
            answer = answer[0]
        elif isinstance(answer, Iterator):  # and `deepen` last.
            answer = deque(answer, maxlen=1).pop()
        elif isinstance(answer, Tablebase):
            self._tablebase.entry = game, answer
            answer = answer[state]
        if not isinstance(answer, Result):
            raise OptionError(
                f"A searcher returns a Result, but {self.name} returned {answer!r}. "
                "A function that returns a move is a player already, and needs no SearchPlayer."
            )
        return answer

    def takes(self, option: str) -> bool:
        return option in self._keywords or option in self.options

    def fresh(self) -> "Searcher":
        """A copy that earlier searches have no effect on. A tablebase has none, so it is shared."""
        searcher = copy(self)
        if isinstance(table := self.options.get("table"), Table):
            searcher.options = self.options | {"table": Table(table.megabytes)}
        return searcher

    def shown_options(self) -> list[str]:
        return [
            f"{name}={getattr(value, '__name__', value)}"
            for name, value in self.options.items()
            if name not in ("stop", "progress", "executor", "seed")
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
        try:
            signature.bind("game", "state", **self.options)
        except TypeError as error:
            raise OptionError(
                f"{self.name}(game, state, ...) cannot be called so: {error}. "
                f"Its options are: {', '.join(keywords) or 'none'}."
            ) from None
        return keywords

    def _check_values(self) -> None:
        """Have the searcher itself judge its options now, on a game that takes no time."""
        given = {name: value for name, value in self.options.items() if value is not None}
        for name in given.keys() & {"depth", "threads"}:
            checks.whole_number(name, given[name], 1)  # At depth 0 there is no move.
        checks.flag("jit", given.get("jit", False))
        checks.function("progress", given.get("progress"))
        if "table" in given and not isinstance(given["table"], Table):
            raise OptionError(f"table must be a gamesearch.Table, not {given['table']!r}")
        trial = {name: self.options[name] for name in self.options.keys() - _NOT_FOR_A_TRIAL}
        self.function(_Finished(), 0, **trial)


class _Kept:
    """The tablebase that answers for every state of the game being played."""

    entry: tuple[object, Any] | None = None

    def look_up(self, game: object, state: object) -> object:
        if self.entry is None or self.entry[0] is not game:
            return None
        try:
            return self.entry[1][state]
        except KeyError:
            return None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Kept, ()


class _Finished:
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
