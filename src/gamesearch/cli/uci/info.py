"""What the GUI is told of a search: `info` lines, and the best move."""

from collections.abc import Callable, Sequence
from time import perf_counter as now
from typing import Any

from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.uci.positions import NULL_MOVE, uci_line
from gamesearch.result import Bound, Result, Stats

_QUIET_SECONDS = 1.0
# For White and for Black: a GUI wants the score from the mover's side, and values are White's.
_BOUND_WORDS = (
    {Bound.EXACT: "", Bound.LOWER: " lowerbound", Bound.UPPER: " upperbound"},
    {Bound.EXACT: "", Bound.LOWER: " upperbound", Bound.UPPER: " lowerbound"},
)


class Info:
    """The reports of one search from `state`."""

    def __init__(self, game: AnyGame, state: Any, send: Callable[[str], None]) -> None:
        self.game, self.state, self.mover = game, state, int(game.to_move(state))
        self._send = send
        self._results: Sequence[Result[Any]] = ()
        self._shown: object = None
        self._spoken = now()

    def update(self, results: Sequence[Result[Any]]) -> None:
        """Show the best lines if they are new, and otherwise now and then the work done."""
        self._results = results
        news = [(each.depth, each.value, self._names(each.line[:1])) for each in results]
        if news != self._shown and results[0].depth != 0:
            self._shown, self._spoken = news, now()
            for line in self._lines():
                self._send(line)
        elif now() - self._spoken >= _QUIET_SECONDS:
            self._spoken = now()
            self._send(f"info {_work(results[0].stats)}")

    def game_over(self) -> None:
        self._send(f"info depth 0 score {'mate' if self.game.outcome(self.state) else 'cp'} 0")

    def conclusion(self) -> list[str]:
        """The final statistics, which the protocol wants directly before the move, and the move."""
        names = self._names(self._results[0].line[:2]) if self._results else [NULL_MOVE]
        return [*self._lines(), f"bestmove {' ponder '.join(names)}"]

    def _lines(self) -> list[str]:
        return [
            f"info depth {len(each.line) if each.depth is None else each.depth} multipv {rank} "
            f"{score(each, self.mover)} {_work(each.stats)} pv {' '.join(self._names(each.line))}"
            for rank, each in enumerate(self._results, start=1)
        ]

    def _names(self, line: Sequence[Any]) -> list[str]:
        return uci_line(self.game, self.state, line)


def score(result: Result[Any], mover: int) -> str:
    value = -result.value if mover else result.value
    if result.plies is None:
        amount = f"cp {round(value)}"
    else:
        moves = (result.plies + 1) // 2
        amount = f"mate {moves if value > 0 else -moves}"
    return f"score {amount}{_BOUND_WORDS[mover][result.bound]}"


def _work(stats: Stats) -> str:
    speed = round(stats.nodes / stats.seconds) if stats.seconds > 0 else 0
    return f"nodes {stats.nodes} nps {speed} time {round(1000 * stats.seconds)}"
