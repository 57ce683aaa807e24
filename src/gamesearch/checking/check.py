"""`check_game`: finding what is wrong with a game's rules."""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Any

from gamesearch import options
from gamesearch.algorithms.maxn import maxn
from gamesearch.algorithms.mcts import mcts
from gamesearch.checking.checked_game import CheckedGame
from gamesearch.checking.extras import ExtraChecks
from gamesearch.checking.fault import (
    BE_DETERMINISTIC,
    Fault,
    raised,
)
from gamesearch.checking.graph import nearest_first
from gamesearch.checking.members import check_members
from gamesearch.checking.report import as_error, shortest
from gamesearch.checking.survey import BudgetSpent, Survey
from gamesearch.checking.suspicions import suspicions
from gamesearch.checking.values import check_claims
from gamesearch.engine.search import search
from gamesearch.engine.solve import solve
from gamesearch.errors import GameError, GameWarning, LimitError, OptionError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.primitives import clock
from gamesearch.runtime.extras import evaluates_all
from gamesearch.runtime.paths import wants_jit

DEFAULT_SECONDS = 2.0
# Quick rules reach this limit before the clock's, and so get the same check on any machine.
_STATES_PER_SECOND = 6000
_COMPILED_NODES = 2000
_FEWEST_STATES = 200


@dataclass(frozen=True)
class Findings:
    """What a check that found no fault has covered."""

    states: int
    solved: int
    """The unfinished states whose exact value was found."""
    playouts: int
    complete: bool
    compiled: bool
    warnings: tuple[str, ...]


def check_game(
    game: Game[State, Move],
    state: State | None = None,
    *,
    seed: int = 0,
    seconds: float = DEFAULT_SECONDS,
    jit: bool | None = None,
) -> None:
    """Test the rules from `state` on, with seeded playouts and small exact searches.

    A fault raises `GameError`, with the shortest list of moves found to show it, and what to
    change. What only looks wrong is a `GameWarning`. More `seconds` cover more states.
    A game that is to be compiled is compiled too, on top of that time.
    """
    for message in examine(game, state, seed=seed, seconds=seconds, jit=jit).warnings:
        warnings.warn(message, GameWarning, stacklevel=2)


def examine(game: Any, state: Any, *, seed: int, seconds: float, jit: bool | None) -> Findings:
    seed = options.whole_number("seed", seed, 0)
    if math.isinf(seconds := options.number("seconds", seconds, 0)):
        raise OptionError("seconds must be finite")
    compiled = wants_jit(game, jit)
    check_members(game)
    checked = CheckedGame(game)
    start = _start_maker(checked, state)
    states = max(_FEWEST_STATES, seconds * _STATES_PER_SECOND)

    survey = Survey(checked, start(), states, clock() + seconds)
    try:
        with suppress(BudgetSpent):
            survey.explore(Random(seed))
    except Fault as found:
        nearest_first(survey.root)
        deadline = max(survey.deadline, clock() + seconds / 2)
        fault = shortest(found, lambda: Survey(checked, start(), states, deadline), states)
        raise as_error(fault, game, start) from fault.__cause__
    nodes = nearest_first(survey.root)
    extras = ExtraChecks(checked, start())
    try:
        check_claims(nodes)
        extras.run(nodes, seconds / 2)
    except Fault as fault:
        raise as_error(fault, game, start) from None

    suspected = [*suspicions(nodes), *extras.warnings]
    if state is None and survey.root.answers.outcome == 0:
        suspected.append(
            "`outcome` calls the initial state a draw, so there was no play to check. While the "
            "game goes on it must return None, not 0."
        )
    if compiled:
        _compile(checked, start())
    solved = sum(node.low == node.high and not node.is_over for node in nodes)
    return Findings(
        survey.states, solved, survey.playouts, survey.complete, compiled, (*suspected,)
    )


def _start_maker(checked: CheckedGame, state: Any) -> Callable[[], Any]:
    """A function that gives a fresh starting state, as faulty rules may spoil the last one."""

    def initial() -> Any:
        try:
            made = checked.game.initial()
        except Exception as error:
            raise as_error(raised("initial", error, []), checked.game, initial) from error
        if made is None:
            raise GameError("`initial` returns None. Return the state that a game starts in.")
        return made

    first = initial() if state is None else state
    taken = checked.snapshot(first)
    if not taken or not taken.plain:
        return initial if state is None else lambda: state
    if state is None and checked.snapshot(initial()) != taken:
        raise GameError(f"`initial` is not deterministic: it gives two states.\n{BE_DETERMINISTIC}")
    return lambda: deepcopy(first)


def _compile(checked: CheckedGame, state: Any) -> None:
    """Run short compiled searches that between them call every member."""
    game, members, playouts = checked.game, checked.methods, _COMPILED_NODES // 100
    is_by_player = evaluates_all(game, state)
    with warnings.catch_warnings():
        # The check has already warned of a member that `mcts` leaves out.
        warnings.filterwarnings("ignore", "`payoffs` |`playout_weight` |.* has `payoffs`, so")
        if "payoffs" in members or "playout_weight" in members:
            mcts(game, state, playouts=playouts, jit=True)
        if is_by_player:
            maxn(game, state, nodes=_COMPILED_NODES, jit=True)
        elif "chances" in members:
            mcts(game, state, playouts=playouts, evaluate=members.get("evaluate"), jit=True)
        else:
            search(game, state, nodes=_COMPILED_NODES, jit=True)
    if members.keys() & {"banked_score", "ordering_depth"} and "chances" not in members:
        with suppress(LimitError):
            solve(game, state, nodes=_COMPILED_NODES, jit=True)
