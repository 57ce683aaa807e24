"""What a match returns."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

from gamesearch.matches import elo
from gamesearch.score import is_forced

Ending = Literal["repetition", "time"]


@dataclass(frozen=True, kw_only=True)
class GameRecord:
    """One finished game. Times are left out of comparisons."""

    number: int
    """Its place in the match, from 1."""
    a_side: int
    """0 if `a` was player 0, and 1 if `b` was."""
    moves: tuple[str, ...]
    """The names of all its moves, with those of the opening and of chance."""
    opening: int
    """How many of the moves were the opening."""
    outcome: float | None
    """From player 0's side; `None` if the game was cut off. A loss on time is `WIN` or `LOSS`."""
    movers: tuple[str | None, ...]
    """For each move, "a" or "b"; `None` for the opening and for chance."""
    nodes: tuple[int | None, ...]
    """For each move, the nodes searched, if its player reports them."""
    seconds: tuple[float, ...] = field(compare=False)
    """For each move, the time taken, apart from compiling."""
    ended_by: Ending | None = None
    """It is "repetition" for a draw by that rule, and "time" if the loser's flag fell."""

    @property
    def winner(self) -> str | None:
        """Either "a" or "b"; `None` for a draw."""
        if not self.outcome:
            return None
        return "a" if (self.outcome > 0) == (self.a_side == 0) else "b"

    def to_json(self, names: tuple[str, str] = ("a", "b")) -> str:
        """One line, which `replay` accepts."""
        fields = {"game": self.number, "a": names[0], "b": names[1], "winner": self.winner}
        times = [round(seconds, 6) for seconds in self.seconds]
        rest = ("outcome", "a_side", "opening", "moves", "movers", "nodes")
        fields |= {name: getattr(self, name) for name in rest}
        ending = {"ended_by": self.ended_by} if self.ended_by else {}
        return json.dumps(fields | {"seconds": times} | ending)


@dataclass(frozen=True, kw_only=True, repr=False)
class MatchResult:
    """The finished games of a match, and what they show. Every figure is from `a`'s side."""

    names: tuple[str, str]
    seed: int
    """Pass it as `seed=` to play the same match again."""
    records: tuple[GameRecord, ...]

    @property
    def games(self) -> int:
        return len(self.records)

    @cached_property
    def wins(self) -> int:
        return sum(record.winner == "a" for record in self.records)

    @cached_property
    def losses(self) -> int:
        return sum(record.winner == "b" for record in self.records)

    @property
    def draws(self) -> int:
        """The drawn games, including those that were cut off."""
        return self.games - self.wins - self.losses

    @property
    def cut_off(self) -> int:
        """The games that reached `max_plies`."""
        return sum(record.outcome is None for record in self.records)

    @property
    def drawn_by_repetition(self) -> int:
        return sum(record.ended_by == "repetition" for record in self.records)

    @property
    def lost_on_time(self) -> tuple[int, int]:
        """How many games `a` lost on time, and how many `b` did."""
        winners = [record.winner for record in self.records if record.ended_by == "time"]
        return winners.count("b"), winners.count("a")

    @property
    def repeats(self) -> int:
        """The games that were, move for move and side for side, an earlier one."""
        return self.games - len({(record.a_side, record.moves) for record in self.records})

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1, with a half for a draw."""
        return (self.wins + self.draws / 2) / self.games if self.games else 0.5

    @property
    def elo(self) -> float:
        """How much stronger `a` is. It is finite even for a clean sweep."""
        return elo.elo(self.wins, self.draws, self.losses)

    @property
    def elo_interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `elo`. After a clean sweep one end is infinite."""
        return elo.elo_interval(self.wins, self.draws, self.losses)

    @property
    def margin(self) -> float | None:
        """The mean payoff, if the games end with margins; `None` for plain wins and losses.

        A game that was cut off or lost on time has no payoff, and is left out.
        """
        margins = [
            -record.outcome if record.a_side else record.outcome
            for record in self.records
            if record.outcome is not None and record.ended_by != "time"
        ]
        plain = set(margins) <= {-1, 0, 1} or any(map(is_forced, margins))
        return None if plain else fmean(margins)

    @property
    def seconds_per_move(self) -> tuple[float | None, float | None]:
        """The means for `a` and `b`; `None` for a player that never moved."""
        return self._mean("seconds", "a"), self._mean("seconds", "b")

    @property
    def nodes_per_move(self) -> tuple[float | None, float | None]:
        """The means for `a` and `b`; `None` for a player that does not report nodes."""
        return self._mean("nodes", "a"), self._mean("nodes", "b")

    def __repr__(self) -> str:
        counts = f"wins={self.wins}, draws={self.draws}, losses={self.losses}"
        return f"MatchResult({counts}, elo={self.elo:.0f}, seed={self.seed})"

    def __str__(self) -> str:
        low, high = self.elo_interval
        lines = [
            f"{self.names[0]} against {self.names[1]}: {_counted(self.wins, 'win')}, "
            f"{_counted(self.draws, 'draw')}, {_counted(self.losses, 'loss', 'losses')} "
            f"({self.score:.1%})",
            f"Elo difference {self.elo:+.0f}, 95% interval {low:+.0f} to {high:+.0f}",
        ]
        if self.margin is not None:
            apart = ", apart from the games lost on time" if any(self.lost_on_time) else ""
            lines.append(f"Mean margin {self.margin:+.2f}{apart}")
        if self.drawn_by_repetition:
            lines.append(f"{_counted(self.drawn_by_repetition, 'game')} drawn by repetition")
        for name, count in zip(self.names, self.lost_on_time, strict=True):
            if count:
                lines.append(f"{name} lost {_counted(count, 'game')} on time")
        if self.cut_off:
            lines.append(f"{_counted(self.cut_off, 'game')} cut off, and counted as drawn")
        costs = zip(self.names, self.seconds_per_move, self.nodes_per_move, strict=True)
        for name, seconds, nodes in costs:
            if seconds is not None:
                searched = "" if nodes is None else f" and {_counted(round(nodes), 'node')}"
                lines.append(f"{name}: {1000 * seconds:,.2f} ms{searched} a move")
        return "\n".join(lines)

    def _mean(self, cost: str, player: str) -> float | None:
        costs: list[Any] = [
            each
            for record in self.records
            for mover, each in zip(record.movers, getattr(record, cost), strict=True)
            if mover == player and each is not None
        ]
        return fmean(costs) if costs else None


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
