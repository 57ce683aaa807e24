"""The searchers by name."""

import inspect
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from gamesearch.cli.specs import known_name
from gamesearch.errors import OptionError

Searcher = Callable[..., Any]

TEXTBOOK = ("minimax", "negamax", "alphabeta", "pvs", "mtdf")
SEARCHERS = ("search", "solve", *TEXTBOOK, "expectiminimax", "mcts")


def find_searcher(name: str, among: Iterable[str] = SEARCHERS) -> Searcher:
    """The public function of that name. `Alpha-Beta` finds `alphabeta`."""
    searcher: Searcher = getattr(import_module("gamesearch"), known_name("algorithm", name, among))
    return searcher


def takes(searcher: Searcher, option: str) -> bool:
    return option in inspect.signature(searcher).parameters


def given_options(searcher: Searcher, **options: Any) -> dict[str, Any]:
    """The options that are not `None`. One that the searcher lacks is an error naming its flag."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if not takes(searcher, name):
            raise OptionError(f"--{name} does not apply to the algorithm {searcher.__name__}")
    return given
