"""One call's use of a tablebase, in Python. `kernel/tablebase_view.py` is what its kernels use.

A tablebase holds every state that its states lead to. So a search ends wherever it meets one, and
the tablebase has the rest of the line.
"""

from collections.abc import Sequence
from typing import Generic

from gamesearch.algorithms.tabulate.answers import Answer
from gamesearch.algorithms.tabulate.best_play import best_line, find
from gamesearch.algorithms.tabulate.tablebase import Tablebase, as_tabulated, parts_of
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Rules

_DRAWN_PLIES = 50
"""A line is followed in Python, and a drawn one may wander for thousands of plies."""


class LookUps(Generic[State, Move]):
    def __init__(
        self,
        tablebase: Tablebase[State, Move],
        game: Game[State, Move],
        certain_draws: Sequence[State],
    ) -> None:
        """`certain_draws` are the states that one more visit would make a draw by repetition."""
        if not isinstance(tablebase, Tablebase):
            raise OptionError(
                "tablebase must be a gamesearch.Tablebase, from `tabulate` or `Tablebase.load`, "
                f"not {tablebase!r}"
            )
        self._game, self._rules = game, Rules(as_tabulated(game), keyed=True)
        self._guard, self._answers, self.index = parts_of(tablebase)
        self.resume()
        # A repetition goes by `key`, so it may also hit states whose `exact_key` is unknown here.
        self._is_blind = bool(certain_draws) and self._rules.game is not game
        found = map(self._find, certain_draws)
        self._spoilt = [answer for answer in found if answer and answer.outcome != 0]
        self.is_sound = not (self._spoilt or self._is_blind)
        """Whether all its values hold in spite of the history. If not, no kernel may use it."""

    def resume(self) -> None:
        self._guard.require_same_rules(self._game)
        self._is_running = True

    def pause(self) -> None:
        """The rules may have filled their caches. A change from now on is a real one."""
        if self._is_running:
            self._is_running = False
            self._guard.look_up_ended(self._game)

    def _find(self, state: State) -> Answer | None:
        if self._rules.outcome(state) is not None:
            return None
        return find(self._rules, self._answers, state)

    def holds(self, state: State) -> bool:
        """Whether a kernel would look the state up, and so search no further."""
        return self.is_sound and self._find(state) is not None

    def best_play(self, state: State) -> tuple[float, tuple[Move, ...]] | None:
        """The value and the line of an unfinished state, if the tablebase knows them.

        The winner's every move brings the outcome nearer, or makes it larger. So a certain draw
        can spoil the win only if it is a better state for the winner than this one.
        """
        answer = self._find(state)
        if answer is None or self._is_blind:
            return None
        if any(_is_beyond(each, answer) for each in self._spoilt):
            return None
        line, _ = best_line(self._rules, self._answers, state, answer, _DRAWN_PLIES)
        return (answer.value, tuple(line)) if line else None

    def completed(self, state: State, line: Sequence[Move]) -> tuple[Move, ...]:
        """A line from `state`, with the tablebase's best play from where it first leads into it."""
        for ply, move in enumerate(line if self.is_sound else (), 1):
            state = self._game.play(state, move)
            if known := self.best_play(state):
                return *line[:ply], *known[1]
        return tuple(line)


def _is_beyond(one: Answer, other: Answer) -> bool:
    """Whether both favour one side, and the first does so more."""
    is_more = (abs(one.outcome), -one.distance) > (abs(other.outcome), -other.distance)
    return is_more and one.outcome * other.outcome > 0
