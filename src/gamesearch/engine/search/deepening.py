"""Iterative deepening: passes of growing depth, each ordered by what the last one learnt."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import inf
from typing import ClassVar, Generic, NamedTuple

from gamesearch.engine.job import ENDLESS_PLAY_NODES, LINE_NODES, EngineJob, is_limited
from gamesearch.engine.search.pace import Pace
from gamesearch.engine.search.pvs import QUIESCENCE_PLIES, PvsThread, search_value
from gamesearch.errors import LimitError
from gamesearch.game import Move, State
from gamesearch.kernel.move_references import index_in
from gamesearch.kernel.primitives import as_float, just_above, just_below
from gamesearch.kernel.record import Ints
from gamesearch.result import Bound, Result, make_result
from gamesearch.runtime.limits import Stopped
from gamesearch.score import MAX_PLY, UNLIMITED, is_forced, plies_to_end
from gamesearch.table.tags import SELECTIVE

# A game that can be searched this deep hardly branches, so from here on the steps grow longer.
_STEADY_DEPTH = 64
# Until a search has taken this many nodes, a pass costs too little to be worth leaving out.
_CHEAP_NODES = 100


class PassValue(NamedTuple):
    """What one search of the root has found."""

    value: float
    references: list[int]
    """The principal variation, as references to `candidates`."""
    proven: bool
    """Whether no estimate went into the value."""
    is_exhaustive: bool
    """Whether every line was followed to the full depth, so that no win within it was missed."""

    def ends_within(self, depth: int) -> bool:
        return is_forced(self.value) and plies_to_end(self.value) <= depth + 1

    def solves(self, depth: int) -> bool:
        """Whether no deeper pass can change the value.

        A win beyond the depth is real, but a quicker one may have been out of sight.
        """
        return self.proven or (self.is_exhaustive and self.ends_within(depth))


class FinishedPass(NamedTuple, Generic[State, Move]):
    """A finished pass. Its line is `moves`, which lead to `state`, and then those of `found`."""

    found: PassValue
    depth: int
    moves: list[Move]
    state: State


class Deepening(EngineJob[State, Move, PvsThread]):
    """One call of `search`, `deepen` or `analyze`."""

    TECHNIQUES = (
        "table",
        "table_move",
        "null_windows",
        "aspiration",
        "killers",
        "history",
        "win_distance",
    )
    ESTIMATES = True
    RECORD: ClassVar[type[PvsThread]] = PvsThread

    ends_endless_play: ClassVar[bool] = False
    is_selective = False
    """Set it before the job's `with` block."""

    @property
    def is_exhaustive(self) -> bool:
        return not self.is_selective

    def new_thread(self, searching: Ints) -> PvsThread:
        search = self.new_record(self.RECORD, searching)
        search.style |= SELECTIVE if self.is_selective else 0
        search.history.uses_killers = "killers" not in self.without
        search.history.uses_scores = "history" not in self.without
        self.prepare(search_value, search)
        return search

    def depths(self, *, watched: bool = False) -> Iterator[int]:
        """The depth of each pass.

        `watched` says that the caller sees each result, and so can end an endless search.
        """
        to_the_end = self.depth == UNLIMITED and not is_limited(self.limits)
        next_check = inf if watched else ENDLESS_PLAY_NODES
        last = MAX_PLY - QUIESCENCE_PLIES if self.depth == UNLIMITED else self.depth
        depth = 0
        while depth < last:
            if to_the_end and depth == _STEADY_DEPTH and not self.ends_endless_play:
                yield UNLIMITED
                return
            if to_the_end and self.stats().nodes > next_check:
                # Deepening would never end if play can go on for ever. A short search with no depth
                # limit is likely to find such a line, and to raise `LimitError`.
                self.within_nodes(
                    ENDLESS_PLAY_NODES, self.search_from, self.state, UNLIMITED, 0, -inf, inf, 0
                )
                next_check *= 10
            depth = min(depth + (1 if depth < _STEADY_DEPTH else depth // 8), last)
            yield depth

    def results(self, *, watched: bool = False) -> Iterator[Result[Move]]:
        """The result of each pass, until one is solved or a limit is reached; at least one."""
        if (outcome := self.game.outcome(self.state)) is not None:
            main = self.pool.main
            main.nodes += 1
            value = main.final_value(self.state, outcome, 0)
            yield self.with_true_winner(make_result((), value, self.stats(), depth=0, proven=True))
            return
        if known := self.looked_up(self.state):
            self.limits.best_so_far = lambda: known
            with suppress(Stopped):
                self.limits.report()
            yield known
            return
        best: Result[Move] | None = None
        self.limits.best_so_far = lambda: self.restated(best or self.unsearched())
        with suppress(Stopped):
            for finished in self._passes(watched):
                best = self.result_of(finished)
                self.limits.report()
                yield best
        if best is None:
            yield self.unsearched()

    def last_result(self) -> Result[Move]:
        """The last of `results`. Those that nobody would see are not made."""
        if self.limits.progress or self.game.outcome(self.state) is not None:
            *_, result = self.results()
            return self.restated(result)
        if self.look_ups and (known := self.looked_up(self.state)):
            return known
        last = None
        try:
            for finished in self._passes(watched=False):
                last = finished
        except Stopped:
            pass
        return self.result_of(last) if last else self.unsearched()

    def _passes(self, watched: bool) -> Iterator[FinishedPass[State, Move]]:
        values: list[float] = []
        pace = self.limits.budget and Pace(self.limits, self.limits.budget, self._has_one_move())
        for depth in self.depths(watched=watched):
            if self.pool.main.nodes > _CHEAP_NODES and not watched and self._can_skip(depth):
                values.append(values[-1])  # `_aspiration` counts the passes to tell odd from even.
                continue
            finished = self.pass_after((), depth, values)
            yield finished
            if finished.found.solves(depth):
                return
            if pace and not pace.allows_another(self.pool.main.root_move):
                return
            values.append(finished.found.value)

    def _has_one_move(self) -> bool:
        return len([*islice(self.rules.candidates(self.state), 2)]) == 1

    def _can_skip(self, depth: int) -> bool:
        """If only the last pass can give the result, every other one is enough to order moves."""
        is_odd_one = self.depth <= _STEADY_DEPTH and (self.depth - depth) % 2 == 1
        return is_odd_one and not (self.limits.progress or is_limited(self.limits))

    def unsearched(self) -> Result[Move]:
        """All that can be said with no search: a legal move, and the estimate."""
        main = self.pool.main
        main.maximises(self.rules, self.state)  # It refuses chance.
        # Not `main.estimate`, which would count: `progress` asks for this in the midst of a pass.
        value = main.as_estimate(self.state, as_float(self.rules.evaluate(self.state)))
        return make_result((self.any_move(self.state),), value, self.stats(), depth=0, proven=False)

    def restated(self, result: Result[Move]) -> Result[Move]:
        """`result` with the work done by now."""
        return replace(result, stats=self.stats())

    def pass_after(
        self, opening: tuple[Move, ...], depth: int, earlier: list[float]
    ) -> FinishedPass[State, Move]:
        """One pass to `depth`, in which play starts with the moves of `opening`.

        `earlier` has the values of the passes before, which set the aspiration window.
        """
        line: list[Move] = []
        state, ply = self.play_out(line, self.state, opening), len(opening)
        alpha, beta = (-inf, inf) if "aspiration" in self.without else _aspiration(earlier)
        found = self.search_from(state, depth - ply, ply, alpha, beta, 0)
        if not alpha < found.value < beta:
            # The value is beyond the bound that came back, so the window moves there.
            failed_low = found.value <= alpha
            alpha = -inf if failed_low else just_below(found.value)
            beta = just_above(found.value) if failed_low else inf
            found = self.search_from(state, depth - ply, ply, alpha, beta, 0)
        if not alpha < found.value < beta:  # A search that is not exhaustive may contradict itself.
            found = self.search_from(state, depth - ply, ply, -inf, inf, 0)
        if found.ends_within(depth) and not found.solves(depth):
            found = self._with_exact_distance(found, state, ply)
        if not opening:
            for search in self.pool.threads:
                search.root_move = index_in(found.references[0])
        if ply + len(found.references) < depth or found.solves(depth):
            state = self._whole_line(line, state, found, depth)
            found = found._replace(references=[])
        return FinishedPass(found, depth, line, state)

    def _with_exact_distance(self, found: PassValue, state: State, ply: int) -> PassValue:
        """Look for a quicker win than one that was found selectively, if that does not take long.

        This search has no depth, and so trusts only what is proven. Its window keeps it finite.
        """
        value, exact = found.value, [found]
        window = (just_below(value), inf) if value > 0 else (-inf, just_above(value))
        self.within_nodes(
            2 * self.stats().nodes + LINE_NODES,
            lambda: exact.append(self.search_from(state, UNLIMITED, ply, *window, root=0)),
        )
        return exact[-1] if window[0] < exact[-1].value < window[1] else found

    def result_of(self, finished: FinishedPass[State, Move]) -> Result[Move]:
        found, depth, line, state = finished
        value, references, proven, _ = found
        if references:  # The rules are slow in Python, so the last move is not played.
            moves, state = self.follow(state, references[:-1], hinted=True)
            line = [*line, *moves, self.move_at(state, references[-1], hinted=True)]
        if self.look_ups:
            line = [*self.look_ups.completed(self.state, line)]
        bound = Bound.EXACT
        if is_forced(value) and not found.solves(depth):
            bound = Bound.LOWER if value > 0 else Bound.UPPER
        shown = None if depth == UNLIMITED else depth
        return self.with_true_winner(
            make_result(tuple(line), value, self.stats(), bound=bound, depth=shown, proven=proven)
        )

    def search_from(
        self, state: State, depth: int, ply: int, alpha: float, beta: float, root: int
    ) -> PassValue:
        return self.pool.race(self._search_with, root, state, depth, ply, alpha, beta)

    def _search_with(
        self,
        search: PvsThread,
        root: int,
        state: State,
        depth: int,
        ply: int,
        alpha: float,
        beta: float,
    ) -> PassValue:
        search.root, search.stack.top = root, 0
        if not self.is_exhaustive:
            search.horizon = min(2 * (ply + depth), MAX_PLY - QUIESCENCE_PLIES)
            search.uses_win_distance = depth == UNLIMITED or "win_distance" not in self.without
        while search.capacity <= ply:
            search.grow()
        estimates = search.estimates
        value = self.run(search_value, search, state, depth, ply, alpha, beta)
        return PassValue(value, search.line(ply), search.estimates == estimates, self.is_exhaustive)

    def _whole_line(self, line: list[Move], state: State, found: PassValue, depth: int) -> State:
        """Add the pass's moves to `line`, and search on where a table hit or a bound has cut it.

        With the value known, that is cheap. A solved line goes on past the depth too, for as long
        as its moves are cheap to prove. Return the state at the line's end.
        """
        state = self._extend(line, state, found.references)
        solved, window = found.solves(depth), (just_below(found.value), just_above(found.value))
        needs_proof = solved and is_forced(found.value) and not self.is_exhaustive
        last_node = 2 * self.stats().nodes + LINE_NODES
        with suppress(Stopped, LimitError):
            while self.goes_on(line, state) and (solved or len(line) < depth):
                ply, depth = len(line), max(depth, len(line) + 1)
                left = UNLIMITED if needs_proof else depth - ply
                rest = self.search_from(state, left, ply, *window, root=ply)
                if rest.value == found.value and (rest.solves(depth) or not solved):
                    state = self._extend(line, state, rest.references)
                elif solved and not rest.proven and self.stats().nodes < last_node:
                    depth += 1
                else:
                    break
        return state

    def _extend(self, line: list[Move], state: State, references: list[int]) -> State:
        for reference in references:
            state = self.play_out(line, state, [self.move_at(state, reference, hinted=True)])
        return state

    def play_out(self, line: list[Move], state: State, moves: Iterable[Move]) -> State:
        """Add moves to a line from the root that ends in `state`, and return its new end."""
        for move in moves:
            line.append(move)
            state = self.game.play(state, move)
        return state

    def goes_on(self, line: list[Move], state: State) -> bool:
        """Whether there is more to search in `state`, at the end of `line`."""
        is_known = self.look_ups and self.look_ups.holds(state)
        return not is_known and self.game.outcome(state) is None


def _aspiration(earlier: list[float]) -> tuple[float, float]:
    """A window round the value of two passes ago, since odd and even depths tend to differ.

    Its width is how far they have drifted lately, so it suits an evaluator of any scale.
    """
    if len(earlier) < 4 or any(map(is_forced, earlier[-4:])):
        return -inf, inf
    drift = max(abs(earlier[-1] - earlier[-3]), abs(earlier[-2] - earlier[-4]))
    return just_below(earlier[-2] - drift), just_above(earlier[-2] + drift)
