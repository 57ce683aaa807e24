"""The bookkeeping of expectiminimax: wins within averages, and whether a winner is certain."""

from dataclasses import replace
from typing import Any

from gamesearch.errors import LimitError
from gamesearch.game import CHANCE, Move, State
from gamesearch.kernel.record import Ints, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.result import Result
from gamesearch.runtime.chance import AverageResult, ChanceChecks
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.limits import Limits
from gamesearch.score import BEST_ESTIMATE, MAX_PLY, PAYOFF_LIMIT, is_forced


class ExpectationSearch(DepthFirstSearch, ChanceChecks):
    """With chance, a value above 0 names no winner, since other replies may lead to a gamble.

    So this counts each player's *risks*: the leaves that the player has not won, leaving out those
    that lie behind moves that the player would not make. A player with no risks is sure to win.
    """

    win: float
    """What `WIN` counts as in an average."""
    risks: Ints
    """For each of the two sides, the count so far."""
    risks_on_entry: Ints
    """For each ply and side, the count when the search entered the node at that ply."""
    risks_of_best: Ints
    """For each ply and side, how many lie behind the best move."""

    def __init__(self, rules: Rules[Any, Any], limits: Limits, win: float) -> None:
        super().__init__(rules, limits)
        self.win, self.risks = win, self.int_buffer(2)
        self.risks_on_entry = self.int_buffer(2 * (MAX_PLY + 1))
        self.risks_of_best = self.int_buffer(2 * (MAX_PLY + 1))

    def worth(self, value: float) -> float:
        """What `value` counts as in an average."""
        if is_forced(value):
            return self.win if value > 0 else -self.win
        if abs(value) == BEST_ESTIMATE:
            return min(max(value, -self.win), self.win)
        return value

    def visit(self, game: Rules[State, Move], state: State, depth: int, ply: int) -> float | None:
        leaf = DepthFirstSearch.visit(self, game, state, depth, ply)
        risks, on_entry = self.risks, self.risks_on_entry
        on_entry[2 * ply], on_entry[2 * ply + 1] = risks[0], risks[1]
        if leaf is not None:
            risks[0] += leaf <= 0
            risks[1] += leaf >= 0
        return leaf

    def new_best(self, game: Rules[State, Move], ply: int, index: int, move: Move) -> None:
        DepthFirstSearch.new_best(self, game, ply, index, move)
        for side in range(2):
            before_move = self.risks_on_entry[2 * (ply + 1) + side]
            self.risks_of_best[2 * ply + side] = self.risks[side] - before_move

    def commit_to_best(self, ply: int, maximising: bool) -> None:
        """The mover will play the best move, and so runs none of the other moves' risks."""
        side = 0 if maximising else 1
        self.risks[side] = self.risks_on_entry[2 * ply + side] + self.risks_of_best[2 * ply + side]

    def with_sure_winner(self, result: Result[Move], end: object) -> Result[Move]:
        """`result`, with no winner unless one is sure. Its line leads to the state `end`."""
        if is_forced(result.value):
            return result
        if self.rules.outcome(end) is None and self.rules.to_move(end) == CHANCE:
            return AverageResult(**vars(replace(result, winner=None)))
        return result if 0 in self.risks else replace(result, winner=None)

    @in_python
    def line_too_long(self) -> None:
        raise LimitError(
            f"A line of play is longer than {MAX_PLY:,} plies. If the game can go on for ever, "
            "search to a depth, or use `mcts`; without chance, `tabulate` solves it."
        )


def forced_or_average(average: float, lowest: float, highest: float) -> float:
    """The value of a chance node whose events are worth from `lowest` to `highest`."""
    # Where every event has the same winner the game is decided, and lasts as long as the slowest.
    if lowest >= PAYOFF_LIMIT or lowest == highest:
        return lowest
    if highest <= -PAYOFF_LIMIT:
        return highest
    # Rounding must not turn a near certainty into a forced win.
    return min(max(average, -BEST_ESTIMATE), BEST_ESTIMATE)
