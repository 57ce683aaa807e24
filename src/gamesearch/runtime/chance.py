"""What the searchers that handle chance share: checking probabilities, and averaged results."""

from dataclasses import dataclass

from gamesearch.errors import GameError
from gamesearch.game import Move, State, no_moves_error
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.record import in_python
from gamesearch.kernel.rules import Rules
from gamesearch.result import Move_co, Result
from gamesearch.runtime.counters import Counters

# Wide enough for probabilities that were rounded to single precision.
_TOLERANCE = 1e-6


class ChanceChecks(Counters):
    """The counters of a search that may meet chance."""

    def check_chances(self, game: Rules[State, Move], state: State) -> None:
        total = 0.0
        for _, probability in game.chances(state):
            if not as_float(probability) >= 0:
                self.bad_chances(state)
            total += as_float(probability)
        if not abs(total - 1) <= _TOLERANCE:
            self.bad_chances(state)

    @in_python
    def bad_chances(self, state: State) -> None:
        probabilities = [probability for _, probability in self.rules.chances(state)]
        if not probabilities:
            raise no_moves_error(state, "chances")
        wrong = [each for each in probabilities if not as_float(each) >= 0]
        total = sum(map(as_float, probabilities))
        fault = f"a probability of {wrong[0]!r}" if wrong else f"a total of {total:.9g}"
        raise GameError(
            f"`chances` gives {fault} in the state {state!r}. "
            "Probabilities must be numbers, 0 or more, that sum to 1."
        )


@dataclass(frozen=True, kw_only=True)
class AverageResult(Result[Move_co]):
    """A result whose value is an average over chance: above 0 is no win, and 0 is no draw."""

    def _verdict(self) -> str:
        return f"expected value {self.value:.10g}"
