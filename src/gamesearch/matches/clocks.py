"""Timing a player's move, and charging it to the player's clock."""

from dataclasses import dataclass

from gamesearch.game import Move, State
from gamesearch.kernel.primitives import clock as wall_clock
from gamesearch.players.basic import Player, move_of
from gamesearch.players.history import History
from gamesearch.runtime.job import compile_clock
from gamesearch.runtime.time_control import Clock


@dataclass(frozen=True)
class RunningClock:
    """A player's clock in the course of a game."""

    control: Clock
    """The clock as it was at the start."""
    now: Clock

    def after_move(self, seconds: float) -> "RunningClock | None":
        """The clock after a move that took so long, or `None` if the flag fell."""
        control, now = self.control, self.now
        if seconds > now.remaining:
            return None
        remaining = now.remaining - seconds + now.increment
        moves_to_go = None if now.moves_to_go is None else now.moves_to_go - 1
        if moves_to_go == 0:
            remaining, moves_to_go = remaining + control.remaining, control.moves_to_go
        return RunningClock(control, Clock(remaining, now.increment, moves_to_go))


def started(control: Clock | None) -> RunningClock | None:
    return RunningClock(control, control) if control else None


def thinking_time() -> float:
    """The time by a wall clock that stands still while this thread compiles."""
    return wall_clock() - compile_clock()


def timed_move(
    player: Player[State, Move], history: History[State, Move], clock: RunningClock | None
) -> tuple[Move, float]:
    """The player's move, and its seconds apart from compiling."""
    before = thinking_time()
    move = move_of(player, history, clock.now if clock else None)
    return move, max(0.0, thinking_time() - before)
