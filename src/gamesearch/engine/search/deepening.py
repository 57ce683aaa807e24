"""Iterative deepening: passes of growing depth, each ordered by what the last one learnt."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import inf
from typing import Any, ClassVar, Generic, NamedTuple

from gamesearch.engine.job import ENDLESS_PLAY_NODES, LINE_NODES, EngineJob, is_limited
from gamesearch.engine.search.pace import Pace
from gamesearch.engine.search.pvs import QUIESCENCE_PLIES, PvsThread, search_value
from gamesearch.errors import LimitError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.move_references import index_in
from gamesearch.kernel.primitives import as_float, just_above, just_below
from gamesearch.kernel.record import Ints
from gamesearch.options import flag
from gamesearch.result import Bound, Result, make_result
from gamesearch.runtime.limits import Stopped
from gamesearch.score import MAX_PLY, UNLIMITED, WIN, is_forced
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
        return abs(self.value) >= WIN - depth - 1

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
    may_miss_wins: ClassVar[bool] = False
    """Whether even a search that is not selective may overlook a win within its depth."""

    def __init__(
        self,
        game: Game[State, Move],
        state: State | None,
        *,
        selective: bool = False,
        **options: Any,
    ) -> None:
        self.is_selective = flag("selective", selective)
        self.is_exhaustive = not (self.is_selective or self.may_miss_wins)
        super().__init__(game, state, **options)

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
        if known := self.finished(self.state, depth=0):
            if known.line:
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
        if self.limits.progress:
            *_, result = self.results()
            return self.restated(result)
        if known := self.finished(self.state, depth=0):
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
        state = self.play_out(line, self.state, opening) if opening else self.state
        ply = len(opening)
        alpha, beta = (-inf, inf) if "aspiration" in self.without else _aspiration(earlier)
        found = self.search_from(state, depth - ply, ply, alpha, beta, 0)
        if not alpha < found.value < beta:
            found = self._search_again(state, depth, ply, found.value, found.value <= alpha)
        is_solved = found.solves(depth)
        if not (is_solved or found.is_exhaustive) and found.ends_within(depth):
            found = self._with_exact_distance(found, state, ply)
            is_solved = found.solves(depth)
        if not opening:
            for search in self.pool.threads:
                search.root_move = index_in(found.references[0])
        finished = FinishedPass(found, depth, line, state)
        is_whole = ply + len(found.references) >= depth and not is_solved
        return finished if is_whole else self._with_whole_line(finished)

    def _search_again(
        self, state: State, depth: int, ply: int, bound: float, failed_low: bool
    ) -> PassValue:
        """The value is beyond the bound that came back, so the window moves there."""
        alpha, beta = (-inf, just_above(bound)) if failed_low else (just_below(bound), inf)
        found = self.search_from(state, depth - ply, ply, alpha, beta, 0)
        if alpha < found.value < beta:
            return found
        # A search that is not exhaustive may contradict itself.
        return self.search_from(state, depth - ply, ply, -inf, inf, 0)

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
        line = line + self.moves_along(state, references, hinted=True)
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
        search.root, search.stack.top, estimates = root, 0, search.estimates
        if not self.is_exhaustive:
            search.horizon = min(2 * (ply + depth), MAX_PLY - QUIESCENCE_PLIES)
            search.uses_win_distance = depth == UNLIMITED or "win_distance" not in self.without
        while search.capacity <= ply:
            search.grow()
        value = self.run(search_value, search, state, depth, ply, alpha, beta)
        return PassValue(value, search.line(ply), search.estimates == estimates, self.is_exhaustive)

    def _with_whole_line(self, finished: FinishedPass[State, Move]) -> FinishedPass[State, Move]:
        """Search on where a table hit or a bound has cut the pass's line.

        With the value known, that is cheap. A solved line goes on past the depth too, for as long
        as its moves are cheap to prove.
        """
        found, depth, line, state = finished
        value, references, proven, is_exhaustive = found
        solved, window = found.solves(depth), (just_below(value), just_above(value))
        needs_proof = solved and is_forced(value) and not self.is_exhaustive
        last_node = 2 * self.stats().nodes + LINE_NODES if solved else 0
        while solved or len(line) + len(references) < depth:
            for reference in references:
                state = self.play_out(line, state, [self.move_at(state, reference, hinted=True)])
            references = []
            if not self.goes_on(line, state):
                break
            ply, depth = len(line), max(depth, len(line) + 1)
            left = UNLIMITED if needs_proof else depth - ply
            try:
                rest = self.search_from(state, left, ply, *window, root=ply)
            except (Stopped, LimitError):
                break
            if rest.value == value and (not solved or rest.solves(depth)):
                references = rest.references
            elif solved and not rest.proven and self.stats().nodes < last_node:
                depth += 1
            else:
                break
        found = PassValue(value, references, proven, is_exhaustive)
        return FinishedPass(found, finished.depth, line, state)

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
