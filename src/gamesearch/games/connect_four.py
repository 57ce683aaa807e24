"""Connect Four on bitboards, with every hint that the solver can use.

A set of cells is an int. Each column has spare bits on top, so that no line runs from one column
into the next, and a line is known by its lowest bit. On the usual board, the bits are:

     5 13 21 29 37 45 53
     4 12 20 28 36 44 52
     3 11 19 27 35 43 51
     2 10 18 26 34 42 50
     1  9 17 25 33 41 49
     0  8 16 24 32 40 48
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from gamesearch import DRAW, LOSS, WIN, IllegalMoveError, OptionError
from gamesearch.bits import lowest_bit, popcount, shift_right, wrap
from gamesearch.games.checks import checked_size
from gamesearch.games.connect_four_text import Stacks, draw, read
from gamesearch.games.notation import CountedFromOne, with_notation
from gamesearch.games.text import is_diagram, split_moves, turn_line


class Position(NamedTuple):
    """`mover` has the stones of the player to move, and `waiter` has the opponent's."""

    mover: int
    waiter: int
    mover_threats: int
    """The cells, empty or not, that make a four with three of the mover's stones."""
    waiter_threats: int


@dataclass(frozen=True)
class ConnectFour:
    """X is player 0. A move is a column, counted from 0 and named from 1."""

    width: Final[int] = 7
    height: Final[int] = 6

    jit = True

    _stride: int = field(init=False, repr=False, compare=False)
    """The shift from one column to the next."""
    _steps: tuple[int, ...] = field(init=False, repr=False, compare=False)
    """The shift along each direction that a line fits in."""
    _bottom: int = field(init=False, repr=False, compare=False)
    _cells: int = field(init=False, repr=False, compare=False)
    _upper: int = field(init=False, repr=False, compare=False)
    """The top row and every second one below it: the upper cells, if cells are paired."""

    def __post_init__(self) -> None:
        width, height = checked_size(self, "width", 1), checked_size(self, "height", 1)
        if width * (height + 1) > 64:
            raise OptionError(
                f"width={width} and height={height} do not fit in 64 bits: "
                "width * (height + 1) must be at most 64, as in 8x7 or 9x6"
            )
        # With a byte for each column, one machine instruction mirrors the board.
        stride = 8 if width <= 8 and height <= 7 else height + 1
        bottom = sum(1 << stride * column for column in range(width))
        vars(self).update(
            _stride=stride,
            _steps=(1, stride - 1, stride, stride + 1) if width >= 4 else (1,),
            _bottom=bottom,
            _cells=bottom * ((1 << height) - 1),
            _upper=bottom * sum(1 << row for row in range(height - 1, -1, -2)),
        )

    def initial(self) -> Position:
        return Position(0, 0, 0, 0)

    def to_move(self, state: Position) -> int:
        return popcount(state.mover | state.waiter) & 1

    def moves(self, state: Position) -> Iterator[int]:
        cells = self._playable(state)
        while cells:
            yield lowest_bit(cells) // self._stride
            cells &= cells - 1

    def play(self, state: Position, column: int) -> Position:
        stones = state.mover | self._playable(state) & self._column(column)
        return Position(state.waiter, stones, state.waiter_threats, self._threats(stones))

    def outcome(self, state: Position) -> int | None:
        if state.waiter & state.waiter_threats:
            return WIN if self.to_move(state) == 1 else LOSS
        return None if self._empty(state) else DRAW

    def candidates(self, state: Position) -> Iterator[int]:
        """A win, or else the moves that do not lose at once, if there are any."""
        playable = self._playable(state)
        cells = playable & state.mover_threats or self._safe(state) or playable
        while cells:
            yield lowest_bit(cells) // self._stride
            cells &= cells - 1

    def priority(self, state: Position, column: int) -> int:
        """New threats and open pairs first. The weights were tuned by the solver's nodes."""
        after, cell = self.play(state, column), self._playable(state) & self._column(column)
        empty, playable = self._empty(after), self._playable(after)
        threats = after.waiter_threats & empty
        pairs = 0
        for step in self._steps:
            pairs += popcount(_lines(after.waiter | empty, step) & _two_on_line(after.waiter, step))
        return (
            10 * popcount(threats & ~(state.waiter_threats << 1))
            + 10 * popcount(threats & playable << 1)
            + 6 * popcount(threats & playable)
            # A stone just below one's own threat lets the opponent block that threat.
            - 20 * popcount(state.mover_threats & empty & cell << 1)
            + 2 * pairs
            + lowest_bit(cell)
            - self._stride * column
            - abs(2 * column - self.width + 1)
        )

    def bounds(self, state: Position) -> tuple[int, int]:
        left = popcount(self._empty(state))
        if self._playable(state) & state.mover_threats:
            low = high = WIN - 1
        elif not self._safe(state):
            low = high = LOSS + 2
        else:
            low = LOSS + 4 if left >= 4 else DRAW
            high = min(WIN - 3 if left >= 3 else DRAW, self._most_against_answers(state))
        return (-high, -low) if self.to_move(state) else (low, high)

    def key(self, state: Position) -> int:
        """A bit above each column's stones, and those of the mover's stones that still matter.

        A stone matters if it can be part of a four, or if it stops one of the waiter's that no
        such stone stops. Of a board and its mirror image, the lower number is taken.
        """
        stones, empty = state.mover | state.waiter, self._empty(state)
        useful = blocking = 0
        for step in self._steps:
            useful |= _cells_of(_lines(state.mover | empty, step), step)
        unblocked = self._cells & ~(state.mover & useful)
        for step in self._steps:
            blocking |= _cells_of(_lines(unblocked, step) & ~_lines(stones, step), step)
        code = wrap((stones + self._bottom) | state.mover & (useful | blocking))
        return min(code, self._mirrored(code))

    def exact_key(self, state: Position) -> int:
        """Every stone, for `tabulate`: states that share a `key` may lead to states that do not."""
        return wrap((state.mover | state.waiter) + self._bottom | state.mover)

    def evaluate(self, state: Position) -> int:
        """The lead in stones on lines that are still open, and in threats."""
        empty, upper = self._empty(state), self._upper
        # If the columns fill up pair by pair, whoever moves with an even number left gets the
        # lower cells. A threat on one's own rows is the kind that wins.
        own_rows = upper if popcount(empty) & 1 else ~upper
        lead = self._promise(state.mover, empty, state.mover_threats, own_rows)
        lead -= self._promise(state.waiter, empty, state.waiter_threats, ~own_rows)
        return -lead if self.to_move(state) else lead

    def move_name(self, state: Position, column: int) -> str:
        return str(column + 1)

    def render(self, state: Position) -> str:
        player = self.to_move(state)
        stacks = tuple(
            tuple(
                player if state.mover & self._cell(column, row) else 1 - player
                for row in range(popcount((state.mover | state.waiter) & self._column(column)))
            )
            for column in range(self.width)
        )
        return f"{draw(stacks, self.height)}\n{turn_line(player, self.outcome(state) is not None)}"

    @with_notation(CountedFromOne)
    def parse(self, text: str) -> Position:
        """The state from the columns played, such as `4453`, or from a diagram."""
        if not is_diagram(text):
            return self._replay(split_moves(text, r"\d" if self.width < 10 else r"\d+"))
        stacks = read(text, self.width, self.height, self._has_four)
        player = sum(map(len, stacks)) % 2
        mover, waiter = self._stones(stacks, player), self._stones(stacks, 1 - player)
        return Position(mover, waiter, self._threats(mover), self._threats(waiter))

    def _cell(self, column: int, row: int) -> int:
        return 1 << self._stride * column + row

    def _column(self, column: int) -> int:
        return (1 << self.height) - 1 << self._stride * column

    def _empty(self, state: Position) -> int:
        return self._cells & ~(state.mover | state.waiter)

    def _playable(self, state: Position) -> int:
        return (state.mover | state.waiter) + self._bottom & self._cells

    def _safe(self, state: Position) -> int:
        """The moves that leave the waiter no win at once."""
        playable = self._playable(state)
        forced = playable & state.waiter_threats
        if forced & forced - 1:
            return 0
        return (forced or playable) & ~(state.waiter_threats >> 1)

    def _threats(self, stones: int) -> int:
        cells = stones << 1 & stones << 2 & stones << 3
        if self.width >= 4:
            for step in (self._stride - 1, self._stride, self._stride + 1):
                before, after = stones << step, stones >> step
                cells |= before & stones << 2 * step & (stones << 3 * step | after)
                cells |= after & stones >> 2 * step & (stones >> 3 * step | before)
        return cells & self._cells

    def _up_to(self, cells: int) -> int:
        """In each column, the cells up to and with the lowest of `cells`; all if it has none."""
        cells |= self._bottom << self.height - 1
        return cells ^ cells - self._bottom

    def _most_against_answers(self, state: Position) -> int:
        """The most that the mover can get if the waiter always answers in the same column.

        That takes an even number of cells. With an odd number the waiter needs a threat on a lower
        cell, as the odd number of cells above that threat will never be played.
        """
        empty = self._empty(state)
        if popcount(empty) & 1 == 0:
            return self._most_against(state, self._upper)
        most = WIN
        threats = state.waiter_threats & empty & ~self._playable(state) & ~self._upper
        while threats:
            column = self._column(lowest_bit(threats) // self._stride)
            most = min(most, self._most_against(state, self._upper ^ column))
            threats &= ~column
        return most

    def _most_against(self, state: Position, answers: int) -> int:
        """The waiter takes each of `answers` as soon as the mover has played below it.

        Those that can be played already are even in number. The mover may have any of them, and
        the waiter then takes another.
        """
        empty = self._empty(state)
        claimed = answers & empty & ~self._playable(state)
        reached = empty & self._up_to(claimed & state.waiter_threats)
        movers, waiters = state.mover | reached & ~claimed, state.waiter | claimed
        wins = losses = 0
        for step in self._steps:
            # Of two lines in the same columns, the lower one is filled first.
            losing = _lines(waiters, step)
            wins |= _lines(movers, step) & self._up_to(losing)
            losses |= losing
        return WIN if wins else LOSS + popcount(reached) if losses else DRAW

    def _mirrored(self, code: int) -> int:
        stride, mirrored = self._stride, 0
        columns = 64 // stride
        for column in range(columns):
            bits = code >> stride * column & (2 << stride - 1) - 1
            mirrored |= bits << stride * (columns - 1 - column)
        return shift_right(mirrored, stride * (columns - self.width))

    def _promise(self, stones: int, empty: int, threats: int, own_rows: int) -> int:
        """What one player's threats and stones on open lines are worth."""
        total = 4 * popcount(threats & empty) + 8 * popcount(threats & empty & own_rows)
        for step in self._steps:
            lines = _lines(stones | empty, step)
            for offset in range(4):
                total += popcount(lines & stones >> offset * step)
        return total

    def _stones(self, stacks: Stacks, player: int) -> int:
        return sum(
            self._cell(column, row)
            for column, stack in enumerate(stacks)
            for row, owner in enumerate(stack)
            if owner == player
        )

    def _has_four(self, stacks: Stacks, player: int) -> bool:
        stones = self._stones(stacks, player)
        return bool(stones & self._threats(stones))

    def _replay(self, names: list[str]) -> Position:
        state = self.initial()
        columns = [self.move_name(state, column) for column in range(self.width)]
        for number, name in enumerate(names, start=1):
            if name not in columns:
                cause = f"{name!r} is not a column; they are {columns[0]} to {columns[-1]}"
            elif self.outcome(state) is not None:
                cause = f"{name!r} cannot be played: the game is over"
            elif not self._playable(state) & self._column(columns.index(name)):
                cause = f"column {name} is full"
            else:
                state = self.play(state, columns.index(name))
                continue
            raise IllegalMoveError(f"move {number}: {cause}")
        return state


def _lines(cells: int, step: int) -> int:
    """The lines of four that lie wholly in `cells`."""
    pairs = cells & cells >> step
    return pairs & pairs >> 2 * step


def _two_on_line(stones: int, step: int) -> int:
    """The lines with two or more of `stones`."""
    either, both = stones | stones >> step, stones & stones >> step
    return both | both >> 2 * step | either & either >> 2 * step


def _cells_of(lines: int, step: int) -> int:
    pairs = lines | lines << step
    return pairs | pairs << 2 * step
