"""What a searcher returns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, Generic, TypeVar

from gamesearch.score import BEST_ESTIMATE, PAYOFF_LIMIT, is_forced, plies_to_end, tidy

Move_co = TypeVar("Move_co", covariant=True)
_Move = TypeVar("_Move")
_AnyResult = TypeVar("_AnyResult", bound="Result[Any]")


class Bound(Enum):
    """How a result's value relates to the true one."""

    EXACT = "exact"
    LOWER = "lower"
    UPPER = "upper"

    def __repr__(self) -> str:
        return f"Bound.{self.name}"


@dataclass(frozen=True)
class Stats:
    """The work that a search did. The times and the route are left out of comparisons."""

    nodes: int = 0
    leaves: int = 0
    cutoffs: int = 0
    table_hits: int = 0
    seconds: float = field(default=0.0, compare=False)
    compile_seconds: float = field(default=0.0, compare=False)
    route: str = field(default="python", compare=False)
    """How the rules ran: "python", or compiled, "numeric" or "object"."""

    @property
    def _amounts(self) -> tuple[Any, ...]:
        counts = self.nodes, self.leaves, self.cutoffs, self.table_hits
        return *counts, self.seconds, self.compile_seconds


@dataclass(frozen=True, kw_only=True)
class Result(Generic[Move_co]):
    """A move, its value from player 0's side, and how far to trust them."""

    move: Move_co | None
    """The best move, or `None` if the game is over."""
    value: float
    bound: Bound
    line: tuple[Move_co, ...]
    """Best play by everyone, starting with `move`."""
    depth: int | None
    """The plies searched, or `None` for a search to the end of the game."""
    solved: bool
    """Whether the answer is proven, and no estimate."""
    winner: int | None
    """Who is proven to win; `None` for a draw, an open game, or a loss to several."""
    plies: int | None
    """The plies to a forced `WIN` or `LOSS`."""
    stats: Stats
    payoffs: tuple[float, ...] | None = None
    """Each player's value, from a search that used the game's `payoffs`."""
    _lost_to_several: bool = field(default=False, repr=False)
    """Player 0 is proven to lose, but the search cannot say to which of its opponents."""

    def __str__(self) -> str:
        move = f"move {self.move}" if self.line else "no move"
        depth = "" if self.depth is None else f"depth {self.depth}, "
        work = f"{depth}{self.stats.nodes:,} nodes, {self.stats.seconds:.3f} s"
        return f"{move}: {self._verdict()} ({work})"

    def _verdict(self) -> str:
        wins = "player 0 loses" if self._lost_to_several else f"player {self.winner} wins"
        if self.plies is not None:
            within = "in" if self.bound is Bound.EXACT else "within"
            unit = "ply" if self.plies == 1 else "plies"
            return f"{wins} {within} {self.plies} {unit}"
        relation = {Bound.EXACT: "", Bound.LOWER: "at least ", Bound.UPPER: "at most "}[self.bound]
        if winning_side(self) is not None:
            margin = "" if is_forced(self.value) else f", value {relation}{self.value}"
            return f"{wins}{margin}"
        if self.solved and self.value == 0:
            return "a draw"
        if is_forced(self.value) and self.bound is not Bound.EXACT:
            side = "WIN - " if self.value > 0 else "LOSS + "
            return f"value {relation}{side}{plies_to_end(self.value)}"
        if abs(self.value) == BEST_ESTIMATE:
            return f"value {relation}{math.copysign(math.inf, self.value)}, as an estimate"
        return f"value {relation}{self.value}"


def winning_side(result: Result[Any]) -> int | None:
    """0 if player 0 is proven to win, 1 if to lose, and otherwise `None`."""
    return 1 if result._lost_to_several or result.winner else result.winner


def value_to(result: Result[Any], player: int) -> float:
    """What the result is worth to a player. Without payoffs, everyone opposes player 0."""
    if result.payoffs is not None:
        return result.payoffs[player]
    return result.value if player == 0 else -result.value


def lost_to_several(result: _AnyResult) -> _AnyResult:
    """A loss for player 0, without the claim that player 1 is the winner."""
    return replace(result, winner=None, _lost_to_several=True)


def total_of(stats: Iterable[Stats]) -> Stats:
    parts = list(stats)
    sums: list[Any] = [sum(each) for each in zip(*(part._amounts for part in parts), strict=True)]
    return make_stats(sums, parts[-1].route) if parts else Stats()


def make_result(
    line: tuple[_Move, ...],
    value: float,
    stats: Stats,
    *,
    bound: Bound = Bound.EXACT,
    depth: int | None = None,
    proven: bool,
) -> Result[_Move]:
    """A result, with all that follows from its value. `proven` means that no estimate is in it."""
    # A bound shows a winner only if it points away from zero.
    margin = 0 if proven else PAYOFF_LIMIT
    winner = None
    if value > margin and bound is not Bound.UPPER:
        winner = 0
    elif value < -margin and bound is not Bound.LOWER:
        winner = 1
    forced = winner is not None and is_forced(value)
    result: Result[_Move] = object.__new__(Result)  # As in `make_stats`.
    result.__dict__.update(
        move=line[0] if line else None,
        value=tidy(value),
        bound=bound,
        line=line,
        depth=depth,
        solved=bound is Bound.EXACT and (proven or forced),
        winner=winner,
        plies=plies_to_end(value) if forced else None,
        stats=stats,
    )
    return result


def work_between(before: Stats, now: Stats) -> Stats:
    amounts = (late - early for late, early in zip(now._amounts, before._amounts, strict=True))
    return make_stats(amounts, now.route)


def make_stats(amounts: Iterable[Any], route: str) -> Stats:
    """`Stats(*amounts, route)`. A frozen class's own constructor takes several times as long."""
    stats = object.__new__(Stats)
    own = stats.__dict__
    own["nodes"], own["leaves"], own["cutoffs"], own["table_hits"], *times = amounts
    own["seconds"], own["compile_seconds"] = times
    own["route"] = route
    return stats
