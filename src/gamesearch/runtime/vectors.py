"""The bookkeeping of max^n: a value for each player at each ply, and who is sure to win."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from gamesearch import options
from gamesearch.errors import LimitError
from gamesearch.game import CHANCE, Game, Move, State
from gamesearch.kernel.record import Floats, Ints, floats, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.runner import Kernel
from gamesearch.result import Bound, Move_co, Result
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.expectation import forced_or_average, worth
from gamesearch.runtime.extras import with_payoffs
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.payoffs import PayoffChecks
from gamesearch.score import BEST_ESTIMATE, MAX_PLY, PAYOFF_LIMIT, is_forced, plies_to_end, tidy

_NOBODY, _NO_CHILD = -1, -2


class VectorSearch(DepthFirstSearch, PayoffChecks):
    """A `WIN` at the end of the best line proves little, if others chose that line by estimates.

    So this also finds the player, if any, who is *sure* to win whatever the others and the dice do.
    """

    win: float
    """What `WIN` counts as in an average."""
    values: Floats
    """For each ply and player, the value of the node that is being searched at that ply."""
    lowest: Floats
    highest: Floats
    """Where chance decides, the values of the worst and the best event, laid out as `values`."""
    sure: Ints
    """For each ply, who is sure to win."""
    sure_after_all: Ints
    """For each ply, who is sure to win after each of the moves so far."""

    def __init__(self, rules: Rules[Any, Any], limits: Limits, win: float) -> None:
        super().__init__(rules, limits)
        self.win, size = win, (MAX_PLY + 1) * self.players
        self.values, self.lowest, self.highest = floats(size), floats(size), floats(size)
        self.sure, self.sure_after_all = self.int_buffer(MAX_PLY + 1), self.int_buffer(MAX_PLY + 1)

    def value(self, ply: int, player: int) -> float:
        value: float = self.values[ply * self.players + player]
        return value

    def is_leaf(self, game: Rules[State, Move], state: State, depth: int, ply: int) -> bool:
        """Count a node. If the game is over, or the depth spent, set its values."""
        self.count_node()
        if ply >= self.capacity:
            self.grow()
        self.lengths[ply], self.sure[ply], self.sure_after_all[ply] = 0, _NOBODY, _NO_CHILD
        outcome = game.outcome(state)
        if outcome is not None:
            self.read_payoffs(game, state, outcome, ply)
        elif depth == 0:
            self.read_estimates(game, state)
        else:
            return False
        winners = 0
        for player in range(self.players):
            self.values[ply * self.players + player] = self.payoffs[player]
            if self.payoffs[player] >= PAYOFF_LIMIT:
                winners += 1
                self.sure[ply] = player if winners == 1 else _NOBODY
        return True

    def new_best(self, game: Rules[State, Move], ply: int, index: int, move: Move) -> None:
        DepthFirstSearch.new_best(self, game, ply, index, move)
        for at in range(ply * self.players, (ply + 1) * self.players):
            self.values[at] = self.values[at + self.players]
        self.sure[ply] = self.sure[ply + 1]

    def note_child(self, ply: int) -> None:
        if self.sure_after_all[ply] == _NO_CHILD:
            self.sure_after_all[ply] = self.sure[ply + 1]
        elif self.sure_after_all[ply] != self.sure[ply + 1]:
            self.sure_after_all[ply] = _NOBODY

    def commit_to_best(self, ply: int, player: int) -> None:
        """The mover needs one move that wins. Anyone else must win after all of them."""
        if self.sure[ply] != player:
            self.sure[ply] = self.sure_after_all[ply]

    def start_average(self, ply: int) -> None:
        for at in range(ply * self.players, (ply + 1) * self.players):
            self.values[at], self.lowest[at], self.highest[at] = 0.0, inf, -inf

    def add_to_average(self, ply: int, probability: float) -> None:
        for at in range(ply * self.players, (ply + 1) * self.players):
            value = self.values[at + self.players]
            self.values[at] += probability * worth(value, self.win)
            self.lowest[at] = min(self.lowest[at], value)
            self.highest[at] = max(self.highest[at], value)
        self.note_child(ply)

    def finish_average(self, ply: int) -> None:
        for at in range(ply * self.players, (ply + 1) * self.players):
            self.values[at] = forced_or_average(self.values[at], self.lowest[at], self.highest[at])
        self.sure[ply] = self.sure_after_all[ply]

    @in_python
    def line_too_long(self) -> None:
        raise LimitError(
            f"A line of play is longer than {MAX_PLY:,} plies. If the game can go on for ever, "
            "search to a depth, or use `mcts`."
        )


@dataclass(frozen=True, kw_only=True)
class PayoffsResult(Result[Move_co]):
    """A result with a value for each player. The sign of player 0's names no winner."""

    def _verdict(self) -> str:
        return verdict_of(self)


def verdict_of(result: Result[Any]) -> str:
    """Such as "player 2 wins, payoffs (1, 0, 3)"."""
    payoffs = f"payoffs ({', '.join(map(_shown, result.payoffs or ()))})"
    if result.winner is None:
        return payoffs
    unit = "ply" if result.plies == 1 else "plies"
    when = "" if result.plies is None else f" in {result.plies} {unit}"
    return f"player {result.winner} wins{when}, {payoffs}"


def _shown(value: float) -> str:
    if is_forced(value):
        return f"{'WIN -' if value > 0 else 'LOSS +'} {plies_to_end(value)}"
    return f"{value * inf if abs(value) == BEST_ESTIMATE else value:.10g}"


class VectorJob(Job[State, Move]):
    """One search to one depth, by a kernel `kernel(game, search, state, depth, ply)`."""

    def __init__(
        self,
        game: Game[State, Move],
        state: State | None,
        *,
        depth: int | None,
        evaluate: object,
        win: float,
        jit: bool | None,
    ) -> None:
        if evaluate is not None:
            options.function("evaluate", evaluate)
        estimating = depth is not None and options.whole_number("depth", depth, 0) <= MAX_PLY
        extras = with_payoffs(game, state, evaluate, estimating=estimating)
        super().__init__(game, state, depth=depth, jit=jit, extras=extras)
        self.win = float(win)

    def result(self, kernel: Kernel) -> Result[Move]:
        search = self.new(VectorSearch, self.win)
        self.run(kernel, search, self.state, self.depth, 0)
        payoffs = tuple(map(tidy, search.values[: search.players]))
        line, end = self.follow(self.state, search.line(0))

        solved, winner = search.estimates == 0, None if search.sure[0] < 0 else search.sure[0]
        if solved:
            is_average = self.game.outcome(end) is None and self.game.to_move(end) == CHANCE
            winner = leader(payoffs, needs_win=is_average or len(payoffs) == 1)
        elif winner is not None:  # Unless the winner takes all, the others' payoffs are still open.
            solved = all(map(is_forced, payoffs))
        decisive = payoffs[winner or 0]
        return PayoffsResult(
            move=line[0] if line else None,
            value=payoffs[0],
            payoffs=payoffs,
            bound=Bound.EXACT,
            line=tuple(line),
            depth=self.asked_depth,
            solved=solved,
            winner=winner,
            plies=plies_to_end(decisive) if solved and is_forced(decisive) else None,
            stats=self.stats(),
        )


def leader(payoffs: Sequence[float], *, needs_win: bool) -> int | None:
    """The player who has more than any other."""
    most = max(payoffs)
    if payoffs.count(most) > 1 or (needs_win and most < PAYOFF_LIMIT):
        return None
    return payoffs.index(most)
