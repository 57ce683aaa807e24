"""Reading a game's optional hints, such as `bounds` and `priority`, and checking what they say."""

from math import isnan
from typing import Any

from gamesearch.errors import GameError
from gamesearch.game import Game, Move, State, no_moves_error
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.record import in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.counters import Counters
from gamesearch.score import LOSS, WIN


def no_candidates_error(game: Game[State, Any], state: State) -> GameError:
    has_moves = any(True for _ in game.moves(state))
    return no_moves_error(state, "candidates" if has_moves else "moves")


class Hints(Counters):
    """The part of a record that asks the game for its hints."""

    def bounds(self, game: Rules[State, Move], state: State) -> tuple[float, float]:
        if not game.has_bounds:
            return float(LOSS), float(WIN)
        least, most = game.bounds(state)
        low, high = as_float(least), as_float(most)
        if not low <= high:
            self.bad_bounds(state)
        return low, high

    def priority(self, game: Rules[State, Move], state: State, move: Move) -> float:
        if not game.has_priority:
            return 0.0
        priority = as_float(game.priority(state, move))
        if isnan(priority):
            self.bad_priority(state, move)
        return priority

    @in_python
    def no_candidates(self, state: State) -> None:
        raise no_candidates_error(self.rules.game, state)

    @in_python
    def bad_bounds(self, state: State) -> None:
        raise GameError(
            f"`bounds` returned {self.rules.bounds(state)!r} for the state {state!r}. It must be "
            "two numbers (low, high) from player 0's side, with low at most high."
        )

    @in_python
    def bad_priority(self, state: State, move: Move) -> None:
        raise GameError(
            f"`priority` returned {self.rules.priority(state, move)!r} for the move {move!r} in "
            f"the state {state!r}. It must be a number."
        )

    @in_python
    def bad_ordering_depth(self, state: State) -> None:
        raise GameError(
            f"`ordering_depth` returned {self.rules.ordering_depth(state)!r} for the state "
            f"{state!r}. It must be a number of plies, or 0 for no shallow search."
        )
