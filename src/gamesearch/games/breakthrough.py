"""Breakthrough on bitboards. Bit n is square n in reading order, so X moves down the bits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypeAlias

from gamesearch import LOSS, WIN, FormatError, OptionError, replay
from gamesearch.bits import bit, highest_bit, lowest_bit, popcount, set_bits, shift_right, wrap
from gamesearch.games.checks import checked_side
from gamesearch.games.notation import CountedFromOne, with_notation
from gamesearch.games.text import MARKS, Grid, is_diagram, split_moves, split_turn, turn_line

Step: TypeAlias = tuple[int, int]
"""The squares that a pawn leaves and reaches."""

_ANYWHERE = -1


class Position(NamedTuple):
    """`mover` has the pawns of the player to move, and `waiter` has the opponent's."""

    mover: int
    waiter: int
    player: int


@dataclass(frozen=True)
class Breakthrough:
    """Pawns step forward, straight or diagonally, and capture only diagonally.

    To reach the far row wins, as does taking the last pawn. X, player 0, starts on rows 1 and 2.
    """

    width: Final[int] = 8
    height: Final[int] = 8

    jit = True

    _rows: tuple[int, ...] = field(init=False, repr=False, compare=False)
    """A bitboard for each row, from the top."""
    _left_edge: int = field(init=False, repr=False, compare=False)
    _right_edge: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        width = checked_side(self, "width", 2, "so that pawns can pass each other")
        height = checked_side(self, "height", 4, "so that each player has two rows of pawns")
        if width * height > 64:
            raise OptionError(
                f"width {width} by height {height} is {width * height} squares, "
                "and the board must fit in 64 bits"
            )
        column = sum(1 << row * width for row in range(height))
        vars(self).update(
            _rows=tuple(wrap((1 << width) - 1 << row * width) for row in range(height)),
            _left_edge=wrap(column),
            _right_edge=wrap(column << width - 1),
        )

    def initial(self) -> Position:
        return Position(self._rows[-1] | self._rows[-2], self._rows[0] | self._rows[1], 0)

    def to_move(self, state: Position) -> int:
        return state.player

    def moves(self, state: Position) -> Iterator[Step]:
        for step in self._steps(state, _ANYWHERE):  # noqa: UP028
            yield step

    def play(self, state: Position, step: Step) -> Position:
        start, end = bit(step[0]), bit(step[1])
        return Position(state.waiter & ~end, state.mover ^ start ^ end, 1 - state.player)

    def outcome(self, state: Position) -> int | None:
        if state.mover == 0 or state.waiter & self._row(state.player, 0):
            return WIN if state.player else LOSS
        return None

    def key(self, state: Position) -> tuple[int, int]:
        """Two words, not three: the boards are disjoint, so O's turn can show as their overlap."""
        return (state.mover, state.waiter | state.mover * state.player)

    def evaluate(self, state: Position) -> int:
        lead = self._standing(state.mover, state.waiter, state.player)
        lead -= self._standing(state.waiter, state.mover, 1 - state.player)
        return -lead if state.player else lead

    def priority(self, state: Position, step: Step) -> int:
        """Captures, then steps to safe squares; among those, the furthest forward."""
        start, end = bit(step[0]), bit(step[1])
        attacked = self._attacks(state.waiter, 1 - state.player) & end != 0
        defended = self._attacks(state.mover ^ start, state.player) & end != 0
        safety = 0 if attacked and not defended else 1 if attacked else 2
        capture = 3 if state.waiter & end else 0
        return (capture + safety) * self.height + self._advance(end, state.player)

    def candidates(self, state: Position) -> Iterator[Step]:
        for step in self._steps(state, self._urgent_squares(state) or _ANYWHERE):  # noqa: UP028
            yield step

    def noisy_moves(self, state: Position) -> Iterator[Step]:
        for step in self._steps(state, self._urgent_squares(state) or state.waiter):  # noqa: UP028
            yield step

    def bounds(self, state: Position) -> tuple[int, int]:
        mover, waiter, player = state
        to_win = self._moves_needed(mover, waiter, player)
        to_lose = self._moves_needed(waiter, mover, 1 - player)
        low, high = LOSS + 2 * to_lose, WIN - (2 * to_win - 1)
        intruders = waiter & self._row(player, 1)
        if mover & self._row(1 - player, 1):
            low = high
        elif popcount(intruders) > 1 or intruders & ~self._attacks(mover, player):
            high = low
        return (-high, -low) if player else (low, high)

    def move_name(self, state: Position, move: Step) -> str:
        return "".join(map(self._grid().name, move))

    def render(self, state: Position) -> str:
        boards = (state.waiter, state.mover) if state.player else (state.mover, state.waiter)
        turn = turn_line(state.player, self.outcome(state) is not None)
        return f"{self._grid().draw_boards(*boards)}\n{turn}"

    @with_notation(CountedFromOne)
    def parse(self, text: str) -> Position:
        """The state from a diagram, or from moves such as a2a3, a2-a3 or a4xb5."""
        if not is_diagram(text):
            plain = re.sub(r"(?<=\d)(?:[-x](?=[a-z]\d)|\*)", "", text, flags=re.IGNORECASE)
            return replay(self, split_moves(plain, r"[a-z]\d+[a-z]\d+"))
        diagram, player = split_turn(text)
        boards = self._grid().read_boards(diagram)
        state = Position(boards[player], boards[1 - player], player)
        self._require_reachable(state)
        return state

    def _grid(self) -> Grid:
        return Grid(self.width, self.height, rows_count_up=True)

    def _row(self, player: int, row: int) -> int:
        """The squares of a row, counted from the player's own end."""
        return self._rows[row] if player else self._rows[self.height - 1 - row]

    def _steps(self, state: Position, ends: int) -> Iterator[Step]:
        """The legal steps that end on one of `ends`."""
        ends &= ~state.mover
        forward = self.width if state.player else -self.width
        for start in set_bits(state.mover):
            ahead = start + forward
            if bit(start) & ~self._left_edge and bit(ahead - 1) & ends:
                yield (start, ahead - 1)
            if bit(ahead) & ends & ~state.waiter:
                yield (start, ahead)
            if bit(start) & ~self._right_edge and bit(ahead + 1) & ends:
                yield (start, ahead + 1)

    def _attacks(self, pawns: int, player: int) -> int:
        leftward, rightward = pawns & ~self._left_edge, pawns & ~self._right_edge
        if player:
            return wrap(leftward << self.width - 1 | rightward << self.width + 1)
        return shift_right(leftward, self.width + 1) | shift_right(rightward, self.width - 1)

    def _urgent_squares(self, state: Position) -> int:
        """Where the mover wins at once, or else can take a pawn that is about to win."""
        attacks = self._attacks(state.mover, state.player)
        wins = attacks & self._row(1 - state.player, 0)
        return wins or attacks & state.waiter & self._row(state.player, 1)

    def _advance(self, pawns: int, player: int) -> int:
        """The row of the leading pawn, from the player's own end."""
        if player:
            return highest_bit(pawns) // self.width
        return self.height - 1 - lowest_bit(pawns) // self.width

    def _moves_needed(self, ours: int, theirs: int, player: int) -> int:
        return min(self.height - 1 - self._advance(ours, player), popcount(theirs))

    def _standing(self, ours: int, theirs: int, player: int) -> int:
        """Pawns, guards on the home row, support, and progress that is safe from capture."""
        defended = ours & self._attacks(ours, player)
        safe = defended | ours & ~self._attacks(theirs, 1 - player)
        worth = 20 * popcount(ours) + 6 * popcount(ours & self._row(player, 0)) + popcount(defended)
        for row in range(2, self.height - 1):
            worth += row * row // 3 * popcount(safe & self._row(player, row))
        return worth

    def _require_reachable(self, state: Position) -> None:
        mover, waiter = MARKS[state.player], MARKS[1 - state.player]
        for name, pawns in ((mover, state.mover), (waiter, state.waiter)):
            if popcount(pawns) > 2 * self.width:
                raise FormatError(
                    f"{name} has {popcount(pawns)} pawns, but starts with {2 * self.width}"
                )
        if state.mover | state.waiter == 0:
            raise FormatError("the board has no pawns")
        if state.waiter == 0 or state.mover & self._row(1 - state.player, 0):
            raise FormatError(f"{mover} has already won, so it cannot be {mover}'s turn")
        if popcount(state.waiter & self._row(state.player, 0)) > 1:
            raise FormatError(f"{waiter} has more than one pawn on the far row, but the first wins")
