"""Iterative deepening: passes of growing depth, each ordered by what the last one learnt."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Generic, NamedTuple

from gamesearch.engine.job import ENDLESS_PLAY_NODES, LINE_NODES, EngineJob, is_limited
from gamesearch.engine.search.pvs import QUIESCENCE_PLIES, PvsThread, search_value
from gamesearch.errors import LimitError
from gamesearch.game import Move, State
from gamesearch.kernel.move_references import index_in
from gamesearch.kernel.primitives import as_float, just_above, just_below
from gamesearch.kernel.record import Ints
from gamesearch.result import Bound, Result, make_result
from gamesearch.runtime.limits import Stopped
from gamesearch.score import MAX_PLY, UNLIMITED, is_forced, plies_to_end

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

    def solves(self, depth: int) -> bool:
        """Whether no deeper pass can change the value.

        A win beyond the depth is real, but a quicker one may have been out of sight.
        """
        return self.proven or (is_forced(self.value) and plies_to_end(self.value) <= depth + 1)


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

    def new_thread(self, searching: Ints) -> PvsThread:
        search = self.new_record(PvsThread, searching)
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
            if to_the_end and depth == _STEADY_DEPTH:
                yield UNLIMITED
                return
            if to_the_end and self.stats().nodes > next_check:
                # Deepening would never end if play can go on for ever. A short search with no depth
                # limit is likely to find such a line, and to raise `LimitError`.
                self.within_nodes(
                    ENDLESS_PLAY_NODES, self._search, self.state, UNLIMITED, 0, -inf, inf, 0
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
        last = None
        try:
            for finished in self._passes(watched=False):
                last = finished
        except Stopped:
            pass
        return self.result_of(last) if last else self.unsearched()

    def _passes(self, watched: bool) -> Iterator[FinishedPass[State, Move]]:
        values: list[float] = []
        for depth in self.depths(watched=watched):
            if self.pool.main.nodes > _CHEAP_NODES and not watched and self._can_skip(depth):
                values.append(values[-1])  # `_aspiration` counts the passes to tell odd from even.
                continue
            finished = self.pass_after((), depth, values)
            yield finished
            if finished.found.solves(depth):
                return
            values.append(finished.found.value)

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
        state, line = self.state, list(opening)
        for move in opening:
            state = self.game.play(state, move)
        ply = len(opening)
        alpha, beta = (-inf, inf) if "aspiration" in self.without else _aspiration(earlier)
        while True:
            found = self._search(state, depth - ply, ply, alpha, beta, 0)
            if alpha < found.value < beta:
                break
            # The value is beyond the bound that came back, so the window moves there.
            failed_low = found.value <= alpha
            alpha = -inf if failed_low else just_below(found.value)
            beta = just_above(found.value) if failed_low else inf
        if not opening:
            for search in self.pool.threads:
                search.root_move = index_in(found.references[0])
        if ply + len(found.references) < depth or found.solves(depth):
            state = self._whole_line(line, state, found, depth)
            found = found._replace(references=[])
        return FinishedPass(found, depth, line, state)

    def result_of(self, finished: FinishedPass[State, Move]) -> Result[Move]:
        found, depth, line, state = finished
        value, references, proven = found
        if references:  # The rules are slow in Python, so the last move is not played.
            moves, state = self.follow(state, references[:-1], hinted=True)
            line = [*line, *moves, self.move_at(state, references[-1], hinted=True)]
        bound = Bound.EXACT
        if is_forced(value) and not found.solves(depth):
            bound = Bound.LOWER if value > 0 else Bound.UPPER
        shown = None if depth == UNLIMITED else depth
        return self.with_true_winner(
            make_result(tuple(line), value, self.stats(), bound=bound, depth=shown, proven=proven)
        )

    def _search(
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
        while search.capacity <= ply:
            search.grow()
        estimates = search.estimates
        value = self.run(search_value, search, state, depth, ply, alpha, beta)
        return PassValue(value, search.line(ply), search.estimates == estimates)

    def _whole_line(self, line: list[Move], state: State, found: PassValue, depth: int) -> State:
        """Add the pass's moves to `line`, and search on where a table hit or a bound has cut it.

        With the value known, that is cheap. A solved line goes on past the depth too, for as long
        as its moves are cheap to prove. Return the state at the line's end.
        """
        state = self._extend(line, state, found.references)
        solved, window = found.solves(depth), (just_below(found.value), just_above(found.value))
        last_node = 2 * self.stats().nodes + LINE_NODES
        with suppress(Stopped, LimitError):
            while self.game.outcome(state) is None and (solved or len(line) < depth):
                ply, depth = len(line), max(depth, len(line) + 1)
                rest = self._search(state, depth - ply, ply, *window, root=ply)
                if rest.value == found.value and (rest.solves(depth) or not solved):
                    state = self._extend(line, state, rest.references)
                elif solved and not rest.proven and self.stats().nodes < last_node:
                    depth += 1
                else:
                    break
        return state

    def _extend(self, line: list[Move], state: State, references: list[int]) -> State:
        moves, state = self.follow(state, references, hinted=True)
        line += moves
        return state


def _aspiration(earlier: list[float]) -> tuple[float, float]:
    """A window round the value of two passes ago, since odd and even depths tend to differ.

    Its width is how far they have drifted lately, so it suits an evaluator of any scale.
    """
    if len(earlier) < 4 or any(map(is_forced, earlier[-4:])):
        return -inf, inf
    drift = max(abs(earlier[-1] - earlier[-3]), abs(earlier[-2] - earlier[-4]))
    return just_below(earlier[-2] - drift), just_above(earlier[-2] + drift)
