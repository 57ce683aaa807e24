"""A player's clock, and how much of it to spend on one move."""

import math
from dataclasses import dataclass

from gamesearch import options
from gamesearch.errors import OptionError

_MOVES_TO_PLAN_FOR = 25
# What is kept back for the work around a search, and for the delays of a busy machine.
_RESERVE_SECONDS = 0.05
_RESERVE_SHARE = 0.1
_LEAST_SHARE, _MOST_SHARE = 0.1, 0.4
_MOST_STRETCH = 4


@dataclass(frozen=True)
class Clock:
    """A player's time for the game, in seconds.

    `increment` is added after each move. `moves_to_go` counts the moves, this one included, that
    must be made before the player gets more time; `None` means all the rest of the game.
    """

    remaining: float
    increment: float = 0
    moves_to_go: int | None = None

    def __post_init__(self) -> None:
        for name in "remaining", "increment":
            if options.number(name, getattr(self, name), 0) == math.inf:
                raise OptionError(f"{name} must be finite")
        if self.moves_to_go is not None:
            options.whole_number("moves_to_go", self.moves_to_go, 1)


class Budget:
    """The time for one move: a usual amount, which grows while the best move keeps changing."""

    def __init__(self, clock: Clock) -> None:
        if not isinstance(clock, Clock):
            raise OptionError(f"clock must be a gamesearch.Clock, not {clock!r}")
        moves = min(clock.moves_to_go or _MOVES_TO_PLAN_FOR, _MOVES_TO_PLAN_FOR)
        reserve = clock.remaining * _RESERVE_SHARE + _RESERVE_SECONDS
        self.spare = max(clock.remaining - reserve, clock.remaining * _LEAST_SHARE)
        """All that could be spent with no risk of a loss on time."""
        # The increment comes only after the move, so it does not raise the ceiling.
        ceiling = self.spare * max(_MOST_SHARE, 0.9 / moves)
        self.usual = min(self.spare / moves + 0.8 * clock.increment, ceiling)
        self.most = min(_MOST_STRETCH * self.usual, ceiling)
        self._changes = self._progress = 0.0
        self._best: object = None

    def note_best(self, best: object, progress: float) -> None:
        """Take in which move is the best now. A change counts half for each unit of `progress`."""
        has_changed = self._best is not None and best != self._best
        self._changes = self._changes / 2 ** (progress - self._progress) + has_changed
        self._best, self._progress = best, progress

    @property
    def wanted(self) -> float:
        return min(self.usual * (0.8 + 1.2 * self._changes), self.most)

    def allows(self, spent: float, step: float) -> bool:
        """Whether to begin a step that should take that long, and is of no use until it ends."""
        return spent + step / 2 <= self.wanted and spent + step <= self.most
