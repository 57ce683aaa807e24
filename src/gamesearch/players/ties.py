"""Choosing at random among the moves that are exactly as good as a searcher's.

A search that prunes knows of most moves only that they are no better than its own. So the others
are taken in a random order and searched one by one, until one proves to have the same value.
"""

from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, Generic

from gamesearch.algorithms.tabulate import tabulate
from gamesearch.engine.job import can_be_keyed
from gamesearch.engine.reuse import job_for
from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.search.jobs import may_repeat, new_deepening
from gamesearch.engine.solve import solve
from gamesearch.engine.solve.solver import Solver
from gamesearch.errors import LimitError
from gamesearch.game import Move, State, index_of, legal_moves
from gamesearch.kernel.primitives import clock as wall_clock
from gamesearch.kernel.primitives import just_above, just_below
from gamesearch.kernel.rules import Rules
from gamesearch.players.history import History
from gamesearch.players.searcher import Searcher
from gamesearch.result import Bound, Result, Stats, make_stats, total_of
from gamesearch.runtime.job import compile_clock
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.time_control import Budget, Clock
from gamesearch.score import DRAW, as_outcome, delayed, is_forced
from gamesearch.table.table import growing_table

# A deepening search uses all that it is given, so part of its limits is held back.
_SHARE_TO_DEEPEN = 0.75


def search_with_random_ties(
    searcher: Searcher, history: History[State, Move], clock: Clock | None, random: Random
) -> Result[Move]:
    """The searcher's result, for a random one of the best moves that its limits let it confirm."""
    game, state = history.game, history.state
    choice = _TieBreak(searcher, history)
    best = choice.search(history, _SHARE_TO_DEEPEN if searcher.takes("depth") else 1)
    if clock:
        choice.keep_within(Budget(clock))
    line = best.line
    # With payoffs, another of the mover's ties would change what the others get.
    if best.bound is Bound.EXACT and best.depth != 0 and best.payoffs is None:
        # The engine counts a move outside `candidates` as worse, whatever its estimate.
        is_estimate = searcher.is_engine and not best.solved
        moves = list(Rules(game).candidates(state)) if is_estimate else legal_moves(game, state)
        random.shuffle(moves)
        for move in moves[: index_of(best.move, moves)]:
            if choice.exhausted():
                break
            rest = choice.line_if_equal(move, best)
            if rest is not None:
                line = (move, *rest)
                break
    return replace(best, move=line[0] if line else best.move, line=line, stats=choice.stats())


class _TieBreak(Generic[State, Move]):
    """The searches for one move, which share the player's `seconds` and `nodes`."""

    def __init__(self, searcher: Searcher, history: History[State, Move]) -> None:
        game, state = history.game, history.state
        self.searcher, self.history = searcher, history
        self.game, self.state = game, state
        self.maximising = game.to_move(state) == 0
        self.started, self.compiled_before = wall_clock(), compile_clock()
        self.seconds: float | None = searcher.options.get("seconds")
        self.has_time = True
        self.work: list[Stats] = []
        self.options = dict(searcher.options)
        lacks_table = self.options.get("table") is None and not self.options.get("without")
        alone = self.options.get("threads", 1) == 1 and not self.options.get("executor")
        if searcher.is_engine and lacks_table and alone and can_be_keyed(game, state):
            self.options["table"] = growing_table()  # Later searches reuse the first one's work.

    def stats(self) -> Stats:
        compiling = compile_clock() - self.compiled_before
        seconds = wall_clock() - self.started - compiling
        work = total_of(self.work)
        counts = work.nodes, work.leaves, work.cutoffs, work.table_hits
        return make_stats((*counts, seconds, compiling), work.route)

    def keep_within(self, budget: Budget) -> None:
        """After the first search, which has budgeted its own time, set the time for the rest."""
        if "clock" in self.options:
            self.options["clock"] = None
        spent = self.stats().seconds
        # A search may overshoot by the time that it takes to set up, which is `spent` at most.
        most = min(spent + (1 - _SHARE_TO_DEEPEN) * budget.usual, budget.most, budget.spare - spent)
        if self.searcher.takes("seconds"):
            self.seconds = most if self.seconds is None else min(self.seconds, most)
        else:  # Nothing could stop a further search, but a tablebase needs none.
            self.has_time = self.searcher.function is tabulate and spent < most

    def left(self, share: float = 1) -> dict[str, float]:
        """What is left of `seconds` and `nodes`, multiplied by `share`."""
        left = {}
        if self.seconds is not None:
            left["seconds"] = max(0, self.seconds - self.stats().seconds) * share
        if (nodes := self.searcher.options.get("nodes")) is not None:
            left["nodes"] = int(max(0, nodes - self.stats().nodes) * share)
        return left

    def exhausted(self) -> bool:
        stop = self.searcher.options.get("stop")
        is_stopped = stop is not None and stop.is_set()
        return not self.has_time or 0 in self.left().values() or is_stopped

    def search(
        self, history: History[State, Move], share: float = 1, **changes: Any
    ) -> Result[Move]:
        changes |= self.searcher.history_option(history)
        options = self.options | self.left(share) | changes
        result = self.searcher(self.game, history.state, **options)
        self.count(result.stats)
        return result

    def count(self, stats: Stats) -> None:
        self.work.append(stats)

    def line_if_equal(self, move: Move, best: Result[Move]) -> tuple[Move, ...] | None:
        """Best play after `move`, if it is as good as `best`."""
        after, wanted = self.history.after(move), delayed(best.value, -1)
        outcome = DRAW if after.is_repetition else self.game.outcome(after.state)
        if outcome is not None:
            return () if as_outcome(outcome) == wanted else None

        try:
            if self.searcher.is_engine and not best.solved:
                return self.line_by_pass(move, best)
            if self.searcher.function is solve:
                line = self.line_by_test(after.state, wanted)
            else:
                line = self.line_by_search(after, wanted, best)
        except (LimitError, Stopped):  # The first search pruned what this one could not finish.
            return None
        # A payoff holds no distance, and in a game with cycles a longer way to it may never end.
        looks_up = self.searcher.function is tabulate or self.options.get("tablebase") is not None
        is_payoff = wanted and not is_forced(wanted)
        is_detour = looks_up and is_payoff and len(line or ()) >= len(best.line)
        return None if is_detour else line

    @restartable
    def line_by_pass(self, move: Move, best: Result[Move]) -> tuple[Move, ...] | None:
        """One more pass of the engine, which starts at the root and plays only `move`."""
        if best.depth is None:
            return None
        options = self.engine_options("evaluate", "selective")
        options |= self.searcher.history_option(self.history)
        # Only the plain job is kept from call to call.
        is_plain = not options.keys() & {"history", "selective", "tablebase"}
        is_plain = is_plain and not may_repeat(self.game)
        new_job = partial(job_for, Deepening) if is_plain else new_deepening
        with new_job(self.game, self.state, **options) as job:
            try:
                reply = job.pass_after((move,), best.depth, [])
            finally:
                self.count(job.stats())
            return job.result_of(reply).line[1:] if reply.found.value == best.value else None

    def engine_options(self, *more: str) -> dict[str, Any]:
        left: dict[str, Any] = self.left()
        shared = self.options.keys() & {"table", "threads", "jit", "without", "tablebase", *more}
        options = {name: self.options[name] for name in shared}
        return options | {"limits": Limits(stop=self.options.get("stop"), **left)}

    def line_by_search(
        self, after: History[State, Move], wanted: float, best: Result[Move]
    ) -> tuple[Move, ...] | None:
        changes: dict[str, Any] = {}
        if best.depth is not None and self.searcher.takes("depth"):
            # A proof may take longer for this move than it did for the first, but not a win.
            depth = best.plies or (self.options.get("depth") if best.solved else best.depth)
            changes["depth"] = None if depth is None else depth - 1
        elif not best.solved:
            return None  # An estimate from another depth would say nothing about this one.
        if self.searcher.takes("window"):
            changes["window"] = just_below(wanted), just_above(wanted)
        if self.searcher.takes("progress"):
            changes["progress"] = None
        reply = self.search(after, **changes)
        as_sure = reply.solved or (not best.solved and reply.depth == changes["depth"])
        equal = reply.bound is Bound.EXACT and reply.value == wanted
        return reply.line if equal and as_sure else None

    @restartable
    def line_by_test(self, child: State, wanted: float) -> tuple[Move, ...] | None:
        """No move is better, so one null-window test decides. A full solve could take hours."""
        options = self.engine_options()
        new_job = Solver if "tablebase" in options else partial(job_for, Solver)
        with new_job(self.game, child, **options) as solver:
            try:
                goal = wanted if self.maximising else just_above(wanted)
                if (solver.test(child, goal)[0] >= goal) != self.maximising:
                    return None
                return solver.line_for_value(child, wanted)
            finally:
                self.count(solver.stats())
