"""The bookkeeping of expectiminimax: wins within averages, whether a winner is sure, its table."""

from dataclasses import replace
from typing import Any, NamedTuple

from gamesearch.errors import LimitError
from gamesearch.game import CHANCE, Game, Move, State
from gamesearch.kernel.primitives import Words, pack_key
from gamesearch.kernel.record import Ints, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.runner import Kernel
from gamesearch.result import Result, make_result
from gamesearch.runtime.chance import AverageResult, ChanceChecks
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import Limits
from gamesearch.score import BEST_ESTIMATE, MAX_PLY, PAYOFF_LIMIT, delayed, is_forced
from gamesearch.table.tags import EXACT, HINTED, NO_MOVE, PROVEN, answers, make_tag

SURE = HINTED
"""In a tag: the side that the value favours runs no risks.

The bit is free for this, as averages use no hints and never share their buckets with other values.
"""


class Entry(NamedTuple):
    """What the table said of a node, and what `remember` needs when the node has been searched."""

    is_hit: bool
    value: float
    key: Words
    depth: int
    nodes_before: int
    estimates_before: int


_NO_TABLE = Entry(False, 0.0, (0,), 0, 0, 0)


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

    def look_up(self, game: Rules[State, Move], state: State, depth: int, ply: int) -> Entry:
        """Look a node up in the table, if there is one. A hit counts as its subtree would."""
        if not game.keyed:
            return _NO_TABLE
        key = pack_key(self.table_view, game.key(state))
        stored, tag = self.table_view.probe(key, depth)
        is_hit = ply != self.root and answers(tag, depth, tag & SURE)
        if is_hit:
            self.table_hits += 1
            self.estimates += 0 if tag & PROVEN else 1
            self.risks[0] += 0 if tag & SURE and stored > 0 else 1
            self.risks[1] += 0 if tag & SURE and stored < 0 else 1
        return Entry(is_hit, delayed(stored, ply), key, depth, self.nodes, self.estimates)

    def remember(self, game: Rules[State, Move], entry: Entry, ply: int, value: float) -> None:
        """Store a node's value. Only a forced win depends on the ply, as no average holds one."""
        if not game.keyed:
            return
        flags = EXACT
        if self.estimates == entry.estimates_before:
            flags |= PROVEN
        side = 0 if value > 0 else 1
        if self.risks[side] == self.risks_on_entry[2 * ply + side]:
            flags |= SURE
        tag = make_tag(flags, entry.depth, NO_MOVE, self.nodes - entry.nodes_before)
        self.table_view.store(entry.key, delayed(value, -ply), tag)

    @in_python
    def line_too_long(self) -> None:
        raise LimitError(
            f"A line of play is longer than {MAX_PLY:,} plies. If the game can go on for ever, "
            "search to a depth, or use `mcts`; without chance, `tabulate` solves it."
        )


class ExpectationJob(Job[State, Move]):
    """One search to one depth, by a kernel `kernel(game, search, state, depth, ply)`."""

    def __init__(
        self, game: Game[State, Move], state: State | None, *, win: float, **options: Any
    ) -> None:
        super().__init__(game, state, **options)
        self.win = float(win)

    def open_table(self) -> None:
        if self.contents:
            shape = self.runner.key_shape
            self.buckets = self.contents.open(self.rules, self.state, shape, self.win)

    def result(self, kernel: Kernel) -> Result[Move]:
        search = self.new(ExpectationSearch, self.win)
        search.table_view = self.table_view()
        value = self.run(kernel, search, self.state, self.depth, 0)
        is_proven, has_sure_winner = search.estimates == 0, 0 in search.risks

        line, end = self.follow(self.state, search.line(0))
        # A table hit ends a line early, so search on from there.
        while self.table and len(line) < self.depth and self._mover(end) not in (None, CHANCE):
            ply = search.root = len(line)
            self.run(kernel, search, end, self.depth - ply, ply)
            rest, end = self.follow(end, search.line(ply))
            line += rest

        result = make_result(
            tuple(line), value, self.stats(), depth=self.asked_depth, proven=is_proven
        )
        if not is_forced(value):
            if self._mover(end) == CHANCE:
                return AverageResult(**vars(replace(result, winner=None)))
            if not has_sure_winner:
                return replace(result, winner=None)
        return self.with_true_winner(result)

    def _mover(self, state: State) -> int | None:
        return self.game.to_move(state) if self.game.outcome(state) is None else None


def worth(value: float, win: float) -> float:
    """What `value` counts as in an average."""
    if is_forced(value):
        return win if value > 0 else -win
    if abs(value) == BEST_ESTIMATE:
        return min(max(value, -win), win)
    return value


def forced_or_average(average: float, lowest: float, highest: float) -> float:
    """The value of a chance node whose events are worth from `lowest` to `highest`."""
    # Where every event has the same winner the game is decided, and lasts as long as the slowest.
    if lowest >= PAYOFF_LIMIT or lowest == highest:
        return lowest
    if highest <= -PAYOFF_LIMIT:
        return highest
    # Rounding must not turn a near certainty into a forced win.
    return min(max(average, -BEST_ESTIMATE), BEST_ESTIMATE)
