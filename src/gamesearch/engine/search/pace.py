"""Time management: whether a search that is on a clock should begin another pass."""

from gamesearch.kernel.primitives import clock
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.time_control import Budget

# How many times as long as the last pass the next is taken to be, at the least and at the most.
_LEAST_GROWTH, _MOST_GROWTH = 1.5, 6.0


class Pace:
    def __init__(self, limits: Limits, budget: Budget, has_one_move: bool) -> None:
        self._limits, self._budget, self._has_one_move = limits, budget, has_one_move
        self._ends = [0.0, 0.0]
        """When each pass ended, in seconds from the start."""

    def allows_another(self, best_move: int) -> bool:
        """Call this when a pass has ended. One that is cut short would be of no use."""
        *_, earlier, previous = self._ends
        now = clock() - self._limits.started
        self._ends.append(now)
        self._budget.note_best(best_move, len(self._ends))
        # Odd and even passes differ, so the growth is taken over two.
        growth = (now / earlier) ** 0.5 if earlier else _MOST_GROWTH
        expected = (now - previous) * min(max(growth, _LEAST_GROWTH), _MOST_GROWTH)
        return not self._has_one_move and self._budget.allows(now, expected)
