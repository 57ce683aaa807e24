"""The searchers by name."""

import inspect
from collections.abc import Callable
from typing import Any

import gamesearch
from gamesearch.errors import OptionError

Searcher = Callable[..., Any]

BY_DEPTH = ("minimax", "negamax", "alphabeta", "pvs", "mtdf", "expectiminimax")
"""The textbook searchers, whose only limit is a depth."""
ALGORITHMS = ("search", "solve", *BY_DEPTH, "mcts", "tabulate")


def find_searcher(name: str) -> Searcher:
    searcher: Searcher = getattr(gamesearch, name)
    return searcher


def takes(searcher: Searcher, option: str) -> bool:
    return option in inspect.signature(searcher).parameters


def inapplicable(option: str, algorithm: str, others: list[str]) -> OptionError:
    return OptionError(
        f"--{option.replace('_', '-')} does not apply to the algorithm {algorithm}; "
        f"it is for --algorithm {', '.join(others)}"
    )
