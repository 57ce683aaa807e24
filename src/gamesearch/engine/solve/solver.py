"""Null-window tests on one table, and the loop that solves a state with them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Self

from gamesearch.engine.job import ENDLESS_PLAY_NODES, LINE_NODES, EngineJob, is_limited
from gamesearch.engine.solve.interval import Interval, ValueRange, is_past_quick_goals
from gamesearch.engine.solve.mtd import MtdThread, close_in
from gamesearch.engine.solve.proof import find_line
from gamesearch.engine.solve.score_keeper import require_even_gains
from gamesearch.engine.solve.shallow_search import gives_ordering_depth
from gamesearch.errors import LimitError, LineTooLongError
from gamesearch.game import Move, State
from gamesearch.kernel.primitives import just_above
from gamesearch.kernel.record import Ints
from gamesearch.kernel.rules import NO_EXTRAS, Extras
from gamesearch.runtime.limits import Stopped
from gamesearch.score import MAX_PLY, PAYOFF_LIMIT, delayed
from gamesearch.table.buckets import DEFAULT_MEGABYTES, GROWING, Buckets
from gamesearch.table.tags import PROVEN

_MOST_STATES = 500_000
_PATIENCE = 5
"""In a game with cycles, a win may be this many times as long as the way to the furthest state."""


class Solver(EngineJob[State, Move, MtdThread]):
    """One call of `solve`. Use it in a `with` block.

    Its methods take any state of the game, and count wins in plies from that state. The limits
    hold for all of the calls together, and `solver.stats()` is their work.
    """

    TECHNIQUES = (
        "table",
        "prefetch",
        "child_probes",
        "forced_moves",
        "history",
        "quick_wins",
        "plain_search",
        "banked_score",
        "shallow_search",
    )
    ESTIMATES = False

    def extras_of(self, game: Any) -> Extras:
        if "shallow_search" in self.without or not gives_ordering_depth(game):
            return NO_EXTRAS
        return Extras(ordering_depth=game.ordering_depth)

    def __enter__(self) -> Self:
        if self.rules.has_banked_score and not (self._is_used or "banked_score" in self.without):
            require_even_gains(self.rules, self.state)
        return super().__enter__()

    def new_thread(self, searching: Ints) -> MtdThread:
        proof = self.new_record(MtdThread, searching)
        proof.history.uses_scores = "history" not in self.without
        proof.fit_keys(self.buckets.key_width if self.buckets else 1)
        if proof.is_new:
            proof.proved, proof.best = self.runner.new(ValueRange), proof.move_buffer(1)
        self.prepare(close_in, proof)
        return proof

    def interval(self, state: State, *, weak: bool = False) -> Interval[Move]:
        """An interval for the state's value, of which nothing is proved yet."""
        main = self.pool.main
        maximising = main.maximises(self.rules, state)
        quick_wins = "quick_wins" not in self.without and not self._is_resumed(state)
        main.nodes = min(main.nodes + 1, main.node_limit)
        return Interval(maximising, partial(self.any_move, state), weak=weak, quick_wins=quick_wins)

    def _is_resumed(self, state: State) -> bool:
        """Whether a saved run got past the quick wins. To repeat those would overwrite its work."""
        if not (self.buckets and self.buckets.is_from_file):
            return False
        main = self.pool.main
        bound, tag = main.probe(self.rules, state, main.key_of(self.rules, state), 0)
        return bool(tag & PROVEN) and is_past_quick_goals(bound)

    def test(self, state: State, goal: float) -> tuple[float, Move]:
        """A lower bound that reaches `goal` or an upper bound below it; or it raises `Stopped`.

        If the answer is the one that the mover wants, the move secures it.
        """
        return self.pool.race(self._test_with, state, goal)

    def _test_with(self, proof: MtdThread, state: State, goal: float) -> tuple[float, Move]:
        bound = self.run(close_in, proof, state, goal, False)
        if self.runner.route == "object":  # A move may refer to the very pieces of its state.
            return bound, self.move_at(state, proof.line_references[0], hinted=True)
        return bound, proof.line[0]

    def close_in(self, state: State, interval: Interval[Move]) -> None:
        """Test until the interval is solved, or a limit is reached."""
        try:
            self.close_in_directly(state, interval)
        except LineTooLongError as endless:
            self.close_in_by_distance(state, interval, endless)

    def close_in_directly(self, state: State, interval: Interval[Move]) -> None:
        """As `close_in`, but a line that goes round a cycle raises `LineTooLongError`."""
        # The tests for a quick win stop at a shallow depth, so they cannot find endless play,
        # which must end a call with no limit. If they take long, a deep test comes first.
        may_be_endless = not is_limited(self.limits)
        quick_nodes = ENDLESS_PLAY_NODES if may_be_endless else self.limits.nodes
        if self.thread_count == 1 and not self.limits.progress:
            self._close_in_unwatched(state, interval, quick_nodes)
        else:
            goals = iter(interval.next_quick_goal, None)
            self.within_nodes(quick_nodes, self._narrow, state, interval, goals)
        if interval.solved:
            return
        if may_be_endless and interval.low < 0 < interval.high and interval.next_quick_goal():
            self.within_nodes(ENDLESS_PLAY_NODES, self._narrow, state, interval, [0.0])
        with suppress(Stopped):
            self._narrow(state, interval, iter(interval.next_goal, None))

    def _close_in_unwatched(self, state: State, interval: Interval[Move], quick_nodes: int) -> None:
        """Let the kernel make the tests for a new interval, and find the line, all in one call."""
        proof = self.pool.main
        proved, last_node = proof.proved, self.limits.nodes
        ValueRange.__init__(proved, interval.weak, interval.uses_quick_wins)
        proof.has_best, proof.last_node = False, last_node
        if interval.uses_quick_wins:
            proof.node_limit = min(last_node, proof.nodes + quick_nodes)
        too_long = None
        try:
            self.run(close_in, proof, state, interval.next_goal(), True)
        except Stopped:
            pass
        except LimitError as error:
            too_long = None if proved.solved else error  # It may only have cut the line short.
        proof.node_limit = last_node
        interval.low, interval.high, interval.steps = proved.low, proved.high, proved.steps
        if proof.has_best:
            if self.runner.route == "object":
                references = [proof.best_reference, *proof.line_references[1 : proof.root]]
                line = tuple(self.moves_along(state, references, hinted=True))
            else:
                line = proof.best[0], *proof.line[1 : proof.root]
            interval.move, interval.line = line[0], line if proof.root else ()
        if too_long:
            raise too_long

    def close_in_by_distance(
        self, state: State, interval: Interval[Move], endless: LimitError
    ) -> None:
        """In a game with cycles, look for a win of ever more plies; or else raise `endless`."""
        buckets = self.buckets
        earlier = buckets.count_entries() if buckets else 0
        for thread in self.pool.threads:
            thread.counts_states = True
        with suppress(Stopped):
            if self._plies_to_find_win(state, interval) is None:
                # Entries count the states met only in a table that has room and began near empty.
                if not (buckets and (self.table or 2 * earlier > buckets.count_entries())):
                    raise endless
                self._use_empty_table(buckets)
                plies = self._plies_to_find_win(state, self.interval(state))
                if plies is None:
                    raise endless
                self._narrow(state, interval, interval.goals_within(plies))
            self._narrow(state, interval, iter(interval.next_goal, None))

    def _plies_to_find_win(self, state: State, interval: Interval[Move]) -> int | None:
        """Test for a win of ever more plies. Return the plies of the test that finds one, if any.

        No line of such a test is longer than the win that it asks about. But none can prove a draw,
        so the search gives up when the tests have long stopped meeting new states, or when the
        states are too many and still multiplying.
        """
        plies, states, last_plies = 0, 0, MAX_PLY
        known_plies = self.look_ups.index.longest if self.look_ups else 0
        while interval.low < PAYOFF_LIMIT and interval.high > -PAYOFF_LIMIT:
            if plies >= last_plies:
                return None
            plies, nodes = min(plies + max(4, plies // 4), MAX_PLY), self.stats().nodes
            self._narrow(state, interval, interval.goals_within(plies))
            met = self.buckets.count_entries() if self.buckets else self.stats().nodes - nodes
            if met > _MOST_STATES and met > 2 * states and not is_limited(self.limits):
                last_plies = plies
            elif met > 1.05 * states:
                # The game's `bounds` may rule out many plies, whose tests then meet no states.
                reach = max(_PATIENCE * plies, 2 * interval.plies_ruled_out)
                last_plies = min(reach + known_plies, MAX_PLY)
            states = max(states, met)  # A table that grows is emptied.
        return plies

    def _use_empty_table(self, old: Buckets) -> None:
        """Go on with a private table, for the rest of the job."""
        size = max(self.table.megabytes if self.table else 0, DEFAULT_MEGABYTES)
        grows = self.thread_count == 1 and size == DEFAULT_MEGABYTES
        self.buckets = Buckets(old.shape, GROWING if grows else (size,), numbered=bool(old.numbers))
        for thread in self.pool.threads:
            self.buckets.attach(thread.table_view)

    def _narrow(self, state: State, interval: Interval[Move], goals: Iterable[float]) -> None:
        for goal in goals:
            interval.narrow(goal, *self.pool.race(self._test_with, state, goal))
            self.limits.report()

    def line(self, state: State, interval: Interval[Move]) -> tuple[Move, ...]:
        """Best play, for as long as it is cheap to find. An unsolved interval has one move."""
        if interval.low < interval.high or interval.weak:
            return (interval.move,)
        line = interval.line or (interval.move, *self._line_after(state, interval))
        return self.look_ups.completed(state, line) if self.look_ups else line

    def _line_after(self, state: State, interval: Interval[Move]) -> list[Move]:
        proof = self.pool.main
        proof.root, proof.stack.top = 1, 0
        child = self.game.play(state, interval.move)
        nodes, value = proof.nodes + LINE_NODES, delayed(interval.low, -1)
        with suppress(LimitError):
            self.within_nodes(nodes, self.run, find_line, proof, child, value)
        if self.runner.route == "object":
            return self.moves_along(child, proof.line_references[1 : proof.root], hinted=True)
        rest: list[Move] = proof.line[1 : proof.root]
        return rest

    def line_for_value(self, state: State, value: float) -> tuple[Move, ...]:
        """As `line`, for a value that was proved elsewhere. It may raise `Stopped`."""
        interval = self.interval(state)
        interval.low = interval.high = value
        _, interval.move = self.test(state, value if interval.maximising else just_above(value))
        return self.line(state, interval)
