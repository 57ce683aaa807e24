"""Null-window tests on one table, and the loop that solves a state with them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from gamesearch.engine.job import ENDLESS_PLAY_NODES, LINE_NODES, EngineJob, is_limited
from gamesearch.engine.solve.interval import Interval
from gamesearch.engine.solve.proof import find_line, proven_bound
from gamesearch.engine.solve.thread import ProofThread
from gamesearch.errors import LimitError, LineTooLongError
from gamesearch.game import Move, State
from gamesearch.kernel.primitives import just_above
from gamesearch.kernel.record import Ints
from gamesearch.result import Result, make_result
from gamesearch.runtime.limits import Stopped
from gamesearch.score import MAX_PLY, PAYOFF_LIMIT, delayed
from gamesearch.table.buckets import DEFAULT_MEGABYTES, GROWING, Buckets

_MOST_STATES = 500_000
_PATIENCE = 5
"""In a game with cycles, a win may be this many times as long as the way to the furthest state."""


class Solver(EngineJob[State, Move, ProofThread]):
    """One call of `solve`. Use it in a `with` block.

    Its methods take any state of the game, and count wins in plies from that state. The limits
    hold for all of the calls together, and `solver.stats()` is their work.
    """

    TECHNIQUES = ("table", "prefetch", "child_probes", "forced_moves", "history", "quick_wins")
    ESTIMATES = False

    def new_thread(self, searching: Ints) -> ProofThread:
        proof = self.new_record(ProofThread, searching)
        proof.history.uses_scores = "history" not in self.without
        proof.fit_keys(self.buckets.key_width if self.buckets else 1)
        self.prepare(proven_bound, proof)
        return proof

    def finished(self, state: State) -> Result[Move] | None:
        """The result if the game is over in `state`, or the tablebase has it. Ask this first."""
        outcome = self.game.outcome(state)
        if outcome is None:
            return self.looked_up(state) if self.look_ups else None
        main = self.pool.main
        main.nodes += 1
        value = main.final_value(state, outcome, 0)
        return self.with_true_winner(make_result((), value, self.stats(), proven=True))

    def interval(self, state: State, *, weak: bool = False) -> Interval[Move]:
        """An interval for the state's value, of which nothing is proved yet."""
        main = self.pool.main
        maximising = main.maximises(self.rules, state)
        quick_wins = "quick_wins" not in self.without
        main.nodes = min(main.nodes + 1, main.node_limit)
        return Interval(maximising, partial(self.any_move, state), weak=weak, quick_wins=quick_wins)

    def test(self, state: State, goal: float) -> tuple[float, Move]:
        """A lower bound that reaches `goal` or an upper bound below it; or it raises `Stopped`.

        If the answer is the one that the mover wants, the move secures it.
        """
        return self.pool.race(self._test_with, state, goal)

    def _test_with(self, proof: ProofThread, state: State, goal: float) -> tuple[float, Move]:
        proof.root = proof.stack.top = 0
        bound = self.run(proven_bound, proof, state, 0, goal)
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
        if not is_limited(self.limits):
            # The tests for a quick win stop at a shallow depth, so they cannot find endless play,
            # which must end a call with no limit. If they take long, a deep test comes first.
            self.within_nodes(
                ENDLESS_PLAY_NODES, self._narrow, state, interval, interval.quick_goals()
            )
            if interval.low < 0 < interval.high and any(interval.quick_goals()):
                self.within_nodes(ENDLESS_PLAY_NODES, self._narrow, state, interval, [0.0])
        if not interval.solved:
            with suppress(Stopped):
                self._narrow(state, interval, iter(interval.next_goal, None))

    def close_in_by_distance(
        self, state: State, interval: Interval[Move], endless: LimitError
    ) -> None:
        """In a game with cycles, look for a win of ever more plies; or else raise `endless`."""
        buckets = self.buckets
        earlier = buckets.count_entries() if buckets else 0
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
        proof = self.pool.main
        proof.root, proof.stack.top = 1, 0
        child = self.game.play(state, interval.move)
        nodes, value = proof.nodes + LINE_NODES, delayed(interval.low, -1)
        with suppress(LimitError):
            self.within_nodes(nodes, self.run, find_line, proof, child, value)
        if self.runner.route == "object":
            rest, _ = self.follow(child, proof.line_references[1 : proof.root], hinted=True)
        else:
            rest = proof.line[1 : proof.root]
        line = interval.move, *rest
        return self.look_ups.completed(state, line) if self.look_ups else line

    def line_for_value(self, state: State, value: float) -> tuple[Move, ...]:
        """As `line`, for a value that was proved elsewhere. It may raise `Stopped`."""
        interval = self.interval(state)
        interval.low = interval.high = value
        _, interval.move = self.test(state, value if interval.maximising else just_above(value))
        return self.line(state, interval)
