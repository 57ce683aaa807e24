"""Reading a game's `banked_score`, and refusing one that does not add up."""

from itertools import islice

from gamesearch.engine.threads import SearchThread
from gamesearch.errors import GameError
from gamesearch.game import CHANCE, Move, State
from gamesearch.kernel.banked_score import is_exact, plus
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.record import in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.extras import random_game
from gamesearch.score import as_outcome, is_forced

_EXACT = "must be below 10**9 in size, and whole or in halves, quarters and so on"
_REMEDY = 'To solve the game without the hint, remove it or pass without="banked_score".'
_STATES_TO_TRY = 4


def require_even_gains(rules: Rules[State, Move], root: State) -> None:
    """Refuse a score whose moves gain otherwise once it is taken out, as the mover's lead does.

    The end of a game need not show that, so this tries the first scores of one random game.
    """

    def gains(state: State) -> list[float]:
        after = (rules.play(state, move) for move in rules.moves(state))
        before = as_float(rules.banked_score(state))
        return sorted(as_float(rules.banked_score(each)) - before for each in after)

    played = random_game(rules.game, root, 0)
    line = (state for state, moves in played if moves and rules.to_move(state) != CHANCE)
    for state in islice(filter(rules.banked_score, line), _STATES_TO_TRY):
        is_checkable = is_exact(as_float(rules.banked_score(state)))
        if is_checkable and (own := gains(state)) != (bare := gains(rules.without_score(state))):
            raise GameError(
                f"By `banked_score`, the moves of the state {state!r} gain {own}, but after "
                f"`without_score` they gain {bare}. The score must be player 0's, whoever is to "
                f"move, and must not affect the play. {_REMEDY}"
            )


class ScoreKeeper(SearchThread):
    """The part of `solve`'s record that is called only if `game.has_banked_score`."""

    uses_banked_score: bool

    def banked_score(self, game: Rules[State, Move], state: State) -> float:
        """What the state is worth beyond its entry in the table."""
        if not self.uses_banked_score:
            return 0.0
        score = as_float(game.banked_score(state))
        if not is_exact(score):
            self.inexact_score(state)
        return score

    def check_final_score(self, game: Rules[State, Move], state: State, value: float) -> None:
        """The end of a game shows the likely mistakes, such as a win that goes by the score."""
        if not self.uses_banked_score:
            return
        if not (is_exact(value) or is_forced(value)):
            self.inexact_outcome(state)
        rest = game.outcome(game.without_score(state))
        if (
            rest is None
            or plus(as_outcome(as_float(rest)), self.banked_score(game, state)) != value
        ):
            self.wrong_score(state)

    @in_python
    def inexact_score(self, state: State) -> None:
        raise GameError(
            f"`banked_score` returned {self.rules.banked_score(state)!r} for the state {state!r}. "
            f"The number {_EXACT}, so that sums are not rounded. {_REMEDY}"
        )

    @in_python
    def inexact_outcome(self, state: State) -> None:
        raise GameError(
            f"`outcome` returned {self.rules.outcome(state)!r} for the state {state!r}. In a game "
            f"with `banked_score` a payoff {_EXACT}, so that sums are not rounded. {_REMEDY}"
        )

    @in_python
    def wrong_score(self, state: State) -> None:
        rules = self.rules
        raise GameError(
            f"In the state {state!r}, `outcome` is {rules.outcome(state)!r} and `banked_score` is "
            f"{rules.banked_score(state)!r}, but after `without_score` the outcome is "
            f"{rules.outcome(rules.without_score(state))!r}. The hint needs an outcome that is "
            "the banked score plus the rest, and a game that ends at the same point whatever the "
            f"score. {_REMEDY}"
        )
