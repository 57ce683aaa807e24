"""A fault in a game's rules, and the words for the kinds that several checks can find."""

import traceback
from collections.abc import Iterable
from typing import Any

import numpy as np

from gamesearch.checking.graph import SeenState

_COPY_FIRST = "Copy the state, with any list or array inside it, and change only the copy."
BE_DETERMINISTIC = (
    "Make every answer depend on the state alone: keep no part of the position in the game "
    "object, and let dice be turns of CHANCE."
)


class Fault(Exception):
    """Something wrong with the rules. Faults of one `kind` have one cause, wherever they show."""

    def __init__(self, kind: str, problem: str, remedy: str, nodes: Iterable[SeenState]) -> None:
        super().__init__(problem)
        self.kind, self.problem, self.remedy = kind, problem, remedy
        self.nodes = list(nodes)


def raised(name: str, error: Exception, nodes: list[SeenState], *move: Any) -> Fault:
    """The fault of a method that raised `error`. `move` is its second argument, if any."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    summary = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return Fault(
        f"{name} raises {type(error).__name__}",
        f"`{name}`{_for_move(move)} raises {summary}",
        f"See {last.filename}, line {last.lineno}, in {last.name}.",
        nodes,
    )


def changed_state(name: str, node: SeenState, *move: Any) -> Fault:
    problem = f"`{name}`{_for_move(move)} changes the state that it is given."
    return Fault(f"{name} changes", problem, _COPY_FIRST, [node])


def bad_answer(name: str, node: SeenState, answer: object, remedy: str, *move: Any) -> Fault:
    shown = "NaN" if isinstance(answer, float | np.floating) and answer != answer else brief(answer)
    return Fault(f"bad {name}", f"`{name}`{_for_move(move)} returns {shown}.", remedy, [node])


def _for_move(move: tuple[Any, ...]) -> str:
    return f", for the move {brief(move[0])}," if move else ""


def brief(value: object, limit: int = 200) -> str:
    """`repr` on one line, cut short."""
    text = " ".join(repr(value).split())
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
