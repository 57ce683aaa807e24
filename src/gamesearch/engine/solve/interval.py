"""What is proved of a value so far, which test to make next, and the result that follows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from typing import Generic

from gamesearch.errors import GameError
from gamesearch.game import Move
from gamesearch.kernel.primitives import just_above
from gamesearch.kernel.record import Record, in_python
from gamesearch.result import Bound, Result, Stats, make_result
from gamesearch.score import LOSS, PAYOFF_LIMIT, WIN, is_forced, plies_to_end, tidy


def _goals_within(plies: int) -> tuple[float, float]:
    return float(WIN - plies), float(LOSS + plies + 1)


# Tests for a quick win stop at a shallow depth, and so cost little even in a vast game.
_QUICK_PLIES = (4, 8, 12)
_QUICK_GOALS = tuple(goal for plies in _QUICK_PLIES for goal in _goals_within(plies))
_SMALL_STEPS_TO_A_WIN = 4
# A margin's far bound is seldom near it, and tests from that side overwrite the entries from this.
_SMALL_STEPS_TO_A_PAYOFF = 16


def is_past_quick_goals(bound: float) -> bool:
    """Whether only the last test for a quick win, or a later one, is likely to give this bound."""
    return abs(bound) < WIN - _QUICK_PLIES[-1]


class ValueRange(Record):
    """A state's value is proved to lie from `low` to `high`."""

    low: float
    high: float
    weak: bool
    """Whether it is enough to know the value's sign."""
    uses_quick_wins: bool
    steps: int
    """The tests so far since the sign became known."""

    def __init__(self, weak: bool = False, quick_wins: bool = True) -> None:
        self.low, self.high, self.steps = -inf, inf, 0
        self.weak, self.uses_quick_wins = weak, quick_wins

    @property
    def solved(self) -> bool:
        return self.low >= self.high or (self.weak and (self.low > 0 or self.high < 0))

    def is_open(self, goal: float) -> bool:
        return self.low < goal <= self.high and not self.solved

    def next_goal(self) -> float | None:
        """The next question is whether the value is at least this. `None` if none is left."""
        if self.solved:
            return None
        if (quick_goal := self.next_quick_goal()) is not None:
            return quick_goal
        for goal in (just_above(0.0), 0.0):  # Who wins?
            if self.is_open(goal):
                return goal
        if self.low > 0:
            return self._between(self.low, self.high)
        return just_above(-self._between(-self.high, -self.low))

    def next_quick_goal(self) -> float | None:
        """The first test for a quick win that is still open."""
        for goal in _QUICK_GOALS:
            if self.uses_quick_wins and self.is_open(goal):
                return goal
        return None

    def _between(self, near: float, far: float) -> float:
        """A goal above `near` and at most `far`, both of which are positive."""
        # A test may move a bound only as far as the next leaf's value. So after a few such small
        # steps, every other test halves the interval.
        small_steps = _SMALL_STEPS_TO_A_PAYOFF if near < PAYOFF_LIMIT else _SMALL_STEPS_TO_A_WIN
        if self.steps < small_steps or self.steps % 2:
            return just_above(near)
        middle = PAYOFF_LIMIT if near < PAYOFF_LIMIT <= far else (near + min(far, WIN)) / 2
        return max(middle, just_above(near))

    def take_in(self, goal: float, value: float) -> None:
        """A test's answer: a lower bound that reaches `goal`, or an upper bound below it."""
        if self.low > 0 or self.high < 0:
            self.steps += 1
        if value >= goal:
            self.low = max(self.low, value)
        else:
            self.high = min(self.high, value)
        # No win is quicker than one in a single move.
        if self.low == WIN - 1:
            self.high = min(self.high, self.low)
        if self.high == LOSS + 1:
            self.low = max(self.low, self.high)
        if self.low > self.high:
            self.contradiction()

    @in_python
    def contradiction(self) -> None:
        raise GameError(
            f"The value was proved to be at least {tidy(self.low)} and at most "
            f"{tidy(self.high)}, so the game's `bounds`, `candidates`, `key` or `banked_score` "
            "must be wrong, or its rules are not deterministic. `check_game` can find where."
        )


class Interval(ValueRange, Generic[Move]):
    """A range, with a move that gets the mover at least the end of it that is the worse for them.

    while (goal := interval.next_goal()) is not None:
        interval.narrow(goal, *solver.test(state, goal))
    """

    line: tuple[Move, ...] = ()
    """Best play, if it was found together with the value."""
    _moves: tuple[Move, ...] = ()

    def __init__(
        self,
        maximising: bool,
        any_move: Callable[[], Move],
        *,
        weak: bool = False,
        quick_wins: bool = True,
    ) -> None:
        """`any_move` gives a legal move."""
        ValueRange.__init__(self, weak, quick_wins)
        self.maximising, self._any_move = maximising, any_move

    @property
    def move(self) -> Move:
        return self._moves[0] if self._moves else self._any_move()

    @move.setter
    def move(self, move: Move) -> None:
        self._moves = (move,)

    @property
    def plies_ruled_out(self) -> int:
        """The most plies that one side or the other is proved to need for a win."""
        ends = max(self.low, LOSS), min(self.high, WIN)
        return max((plies_to_end(end) for end in ends if is_forced(end)), default=0)

    def goals_within(self, plies: int) -> Iterator[float]:
        """The tests for a win within that many plies, for each side that may still have one."""
        return filter(self.is_open, _goals_within(plies))

    def narrow(self, goal: float, value: float, move: Move) -> None:
        """Take in a test's answer, and the move that gave it."""
        is_gain = value > self.low if self.maximising else value < self.high
        if is_gain and (value >= goal) == self.maximising:
            self.move = move
        self.take_in(goal, value)

    def secure(self, value: float, move: Move) -> None:
        """Take in that `move` is worth `value` or better to the mover."""
        if self.maximising and value > self.low:
            self.low, self.move = value, move
        elif not self.maximising and value < self.high:
            self.high, self.move = value, move

    def result(self, stats: Stats, line: tuple[Move, ...] = ()) -> Result[Move]:
        """The value if it is known, and otherwise the bound that says the most."""
        low, high = max(self.low, LOSS), min(self.high, WIN)
        if low >= high and self.solved:
            value, bound = low, Bound.EXACT
        elif low > 0 or (high >= 0 and self._low_says_more(low, high)):
            value, bound = low, Bound.LOWER
        else:
            value, bound = high, Bound.UPPER
        result = make_result(line or (self.move,), value, stats, bound=bound, proven=True)
        return replace(result, solved=True, plies=None) if self.weak and self.solved else result

    def _low_says_more(self, low: float, high: float) -> bool:
        return self.maximising if is_forced(low) == is_forced(high) else is_forced(high)
