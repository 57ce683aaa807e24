"""Reporting a fault: shrinking the line of play that shows it, and writing the message."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from gamesearch.checking.fault import (
    Fault,
    brief,
)
from gamesearch.checking.graph import nearest_first
from gamesearch.checking.survey import BudgetSpent, Survey
from gamesearch.errors import GameError
from gamesearch.game import move_name


def shortest(fault: Fault, new_survey: Callable[[], Survey], states: float) -> Fault:
    """The same kind of fault after as few moves as can be found within `states` more states.

    Each try has a new survey, since faulty rules may have spoilt the states of the last one.
    """

    def shorter(work: Callable[[Survey], object]) -> Fault | None:
        nonlocal states
        survey = new_survey()
        survey.most_states = states
        try:
            work(survey)
        except Fault as found:
            nearest_first(survey.root)
            if found.kind == fault.kind and len(_line(found)) < len(_line(fault)):
                return found
        finally:
            states -= survey.states
        return None

    def search_opening(survey: Survey) -> None:
        for depth in survey.breadth_first():
            if depth >= len(_line(fault)):
                return

    # Leaving moves out works in a large game, and looking at every line in a small one.
    for_opening = states = states / 2
    with suppress(BudgetSpent):
        lines = _shorter_lines(_line(fault))
        while (line := next(lines, None)) is not None:
            if found := shorter(partial(Survey.follow, line=line)):
                fault, lines = found, _shorter_lines(_line(found))
    states += for_opening
    with suppress(BudgetSpent):
        fault = shorter(search_opening) or fault
    return fault


def _line(fault: Fault) -> list[Any]:
    return fault.nodes[0].line()


def _shorter_lines(line: list[Any]) -> Iterator[list[Any]]:
    """The line less a run of its moves, long runs first. Even runs keep the turns as they were."""
    length = 1 << len(line).bit_length()
    while length := length // 2:
        for start in range(0, len(line) - length + 1, max(1, length // 2)):
            yield line[:start] + line[start + length :]


def as_error(fault: Fault, game: Any, start: Callable[[], Any]) -> GameError:
    lines = [fault.problem, fault.remedy]
    labels = [""] if len(fault.nodes) == 1 else ["first ", "second "]
    for label, node in zip(labels, fault.nodes, strict=False):
        names, state = _replay(game, start(), node.line(), node.state)
        joint = ", " if any(" " in name for name in names) else " "
        moves = joint.join(names) if names else "none, it is the starting state"
        lines += [f"  {label}state: {brief(state)}", f"  moves to it: {moves}"]
    return GameError("\n".join(lines))


def _replay(game: Any, state: Any, line: list[Any], otherwise: Any) -> tuple[list[str], Any]:
    """The names of the moves, and the state as it was before the fault could change it."""
    names = []
    try:
        for move in line:
            names.append(move_name(game, state, move))
            state = game.play(state, move)
    except Exception:  # These rules are known to be faulty.
        return [str(move) for move in line], otherwise
    return names, state
