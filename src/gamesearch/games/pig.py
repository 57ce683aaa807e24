"""Pig, the dice game: roll for more points, or hold them before a 1 takes them away."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gamesearch import CHANCE, FormatError, OptionError, replay
from gamesearch.games.checks import checked_size
from gamesearch.games.text import MARKS, read_counts, require_text, split_turn, turn_line

_HIGHEST_GOAL = 1_000_000
_AVERAGE_GAIN = 4
_USUAL_HOLD = 20
_ROLLING = ", and the die is rolling"


class Position(NamedTuple):
    scores: tuple[int, int]
    at_stake: int
    """The points of this turn, which a 1 would lose."""
    player: int
    rolling: bool


@dataclass(frozen=True)
class Pig:
    """The first player whose score and points at stake reach `goal` wins.

    A turn starts with a roll. The moves are `Pig.ROLL` and `Pig.HOLD`, and the faces 1 to 6.
    The outcome is 1 or -1, so that an average is player 0's chance of winning less that of losing.
    """

    goal: int = 100

    jit = True
    ROLL = 0
    HOLD = 7

    def __post_init__(self) -> None:
        if checked_size(self, "goal", 1) > _HIGHEST_GOAL:
            raise OptionError(f"goal must be at most {_HIGHEST_GOAL:,}, not {self.goal:,}")

    def initial(self) -> Position:
        return Position((0, 0), 0, 0, False)

    def to_move(self, state: Position) -> int:
        return CHANCE if state.rolling else state.player

    def moves(self, state: Position) -> Iterator[int]:
        if state.rolling:
            for face in range(1, 7):  # noqa: UP028
                yield face
        else:
            yield self.ROLL
            if state.at_stake:
                yield self.HOLD

    def chances(self, state: Position) -> Iterator[tuple[int, float]]:
        for face in range(1, 7):
            yield (face, 1 / 6)

    def play(self, state: Position, move: int) -> Position:
        scores, at_stake, player, _ = state
        if move == self.ROLL:
            return Position(scores, at_stake, player, True)
        if move == self.HOLD:
            banked = scores[player] + at_stake
            scores = (scores[0], banked) if player else (banked, scores[1])
            return Position(scores, 0, 1 - player, False)
        if move == 1:
            return Position(scores, 0, 1 - player, False)
        return Position(scores, at_stake + move, player, False)

    def outcome(self, state: Position) -> int | None:
        if state.scores[state.player] + state.at_stake < self.goal:
            return None
        return -1 if state.player else 1

    def evaluate(self, state: Position) -> float:
        """A guess at the average outcome, if the mover rolls on to 20 points or to the goal."""
        ours = self.goal - state.scores[state.player]
        theirs = self.goal - state.scores[1 - state.player]
        busted = _prospects(ours, theirs)
        least = state.at_stake + _AVERAGE_GAIN if state.rolling else state.at_stake
        best = -1.0
        for aim in (min(_USUAL_HOLD, ours), ours):
            points = max(aim, least)
            survival = _survival(points - state.at_stake)
            held = _prospects(ours - points, theirs)
            best = max(best, survival * held + (1 - survival) * busted)
        return -best if state.player else best

    def move_name(self, state: Position, move: int) -> str:
        return {self.ROLL: "roll", self.HOLD: "hold"}.get(move, str(move))

    def render(self, state: Position) -> str:
        turn = turn_line(state.player, self.outcome(state) is not None)
        return (
            f"X: {state.scores[0]}   O: {state.scores[1]}   at stake: {state.at_stake}   "
            f"(first to {self.goal})\n{turn}{_ROLLING * state.rolling}"
        )

    def parse(self, text: str) -> Position:
        """The state from moves and faces, from `render`, or from scores and stake: "40 55 12 O"."""
        require_text(text)
        if not re.match(r"\s*(-?\d|X:)", text):
            return replay(self, text)
        diagram, player = split_turn(text)
        rows = read_counts(re.sub(r"[XO]:|at stake:|\(first to \d+\)", " ", diagram))
        numbers = [number for row in rows for number in row]
        if len(numbers) != 3:
            raise FormatError(
                f"a position is X's score, O's score and the points at stake, "
                f"not {len(numbers)} numbers"
            )
        state = Position((numbers[0], numbers[1]), numbers[2], player, _ROLLING in text)
        self._require_reachable(state)
        return state

    def _require_reachable(self, state: Position) -> None:
        if 1 in (*state.scores, state.at_stake):
            raise FormatError("no score or stake can be 1, since rolling a 1 earns nothing")
        for name, score in zip(MARKS, state.scores, strict=True):
            if score >= self.goal:
                raise FormatError(f"{name} cannot have held {score}: the game ends at {self.goal}")
        points = state.scores[state.player] + state.at_stake
        if points >= self.goal + (0 if state.rolling else 6):
            raise FormatError(f"{MARKS[state.player]} has rolled again after reaching {self.goal}")


def _survival(points: int) -> float:
    """Roughly the chance of rolling this many more points before a 1."""
    return math.pow(5 / 6, (points + 1.5) / _AVERAGE_GAIN) if points else 1.0


def _prospects(ours: int, theirs: int) -> float:
    """The average outcome for a player whose turn has ended, from the points that each needs."""
    if ours <= 0:
        return 1.0
    # The move is worth half of an average turn, and the rest is fitted to optimal play.
    lead = (theirs - ours - 4) / math.sqrt(ours + theirs + 20)
    return lead / math.sqrt(lead * lead + 15)
