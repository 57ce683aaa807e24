"""What the depth-first textbook searchers share: starting the search, and making its result."""

from math import inf
from typing import Self

from gamesearch.game import Move, State
from gamesearch.kernel.primitives import just_above, just_below
from gamesearch.kernel.runner import Kernel
from gamesearch.result import Bound, Result, make_result
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.job import Job


class TextbookJob(Job[State, Move]):
    """A job whose kernels are `kernel(game, search, state, depth, ply, ...)`."""

    def __enter__(self) -> Self:
        super().__enter__()
        self.search = self.new(DepthFirstSearch)
        self.search.table_view = self.table_view()
        return self

    def value(self, kernel: Kernel, *more: float) -> float:
        """The kernel's value for the root."""
        value: float = self.run(kernel, self.search, self.state, self.depth, 0, *more)
        return value

    def result(self, value: float) -> Result[Move]:
        """The result of a search that had no window, and so has an exact value."""
        return self._result(self.moves_along(self.state, self.search.line(0)), value, Bound.EXACT)

    def result_within(self, kernel: Kernel, alpha: float = -inf, beta: float = inf) -> Result[Move]:
        """Search with a window. A value that is only a bound comes with a move, but no line."""
        value = self.value(kernel, alpha, beta)
        references = self.search.line(0)
        if not alpha < value < beta:
            line = self.moves_along(self.state, references[:1])
            return self._result(line, value, Bound.UPPER if value <= alpha else Bound.LOWER)

        line, state = self.follow(self.state, references)
        # A table hit ends a line early. Searching on from there is cheap, as the value is known.
        while self.table and len(line) < self.depth and self.game.outcome(state) is None:
            ply = self.search.root = len(line)
            window = just_below(value), just_above(value)
            self.run(kernel, self.search, state, self.depth - ply, ply, *window)
            rest, state = self.follow(state, self.search.line(ply))
            line += rest
        return self._result(line, value, Bound.EXACT)

    def _result(self, line: list[Move], value: float, bound: Bound) -> Result[Move]:
        proven = self.search.estimates == 0
        result = make_result(
            tuple(line), value, self.stats(), bound=bound, depth=self.asked_depth, proven=proven
        )
        return self.with_true_winner(result)
