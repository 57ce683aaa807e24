"""Othello on bitboards. Bit n is square n: a1, b1 and so on along the top row, then the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from gamesearch import FormatError, IllegalMoveError, OptionError, replay
from gamesearch.bits import bit, popcount, replace, set_bits, shift_left, shift_right, wrap
from gamesearch.games.checks import checked_size
from gamesearch.games.notation import with_notation
from gamesearch.games.othello_text import OthelloNotation, with_x_for_black, without_numbers
from gamesearch.games.text import Grid, is_diagram, require_text, split_moves, split_turn, turn_line

_FEW_SQUARES = 8
"""With fewer empty squares than this, a search is quicker than finding the stable discs."""
_EARLY_ENDGAME = 12, 28
"""With so many empty squares, a solve is within reach, but a poorly chosen move costs it dear."""


def _quarters(size: int) -> tuple[int, ...]:
    """For each move, the squares in its quarter of the board. A pass has none."""
    half = size // 2
    first = sum(((1 << half) - 1) << row * size for row in range(half))
    lines = [0] * half + [half] * half
    return (*(wrap(first << row * size + column) for row in lines for column in lines), 0)


_QUARTERS = tuple(map(_quarters, range(9)))
"""By the size of the board."""


class Position(NamedTuple):
    """`mover` has the discs of the player to move, and `waiter` has the opponent's."""

    mover: int
    waiter: int
    player: int
    legal: int
    """Where the mover can play. Nearly every method needs it, so `play` finds it once."""


@dataclass(frozen=True)
class Othello:
    """Black (X) is player 0. The outcome is its margin in discs; empty squares go to the winner.

    A move is the number of a square, or `size * size` to pass.
    """

    size: Final[int] = 8

    jit = True

    _axes: tuple[tuple[int, int], ...] = field(init=False, repr=False, compare=False)
    """For each pair of opposite directions, the shift and the squares that can be flanked."""
    _squares: int = field(init=False, repr=False, compare=False)
    _centre: int = field(init=False, repr=False, compare=False)
    _corners: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        size = checked_size(self, "size", 4)
        if size not in (4, 6, 8):
            raise OptionError(
                f"size must be 4, 6 or 8, not {size}: the board needs a centre of four squares, "
                "and must fit in 64 bits"
            )

        def board(rows: range, columns: range) -> int:
            return wrap(sum(1 << row * size + column for row in rows for column in columns))

        whole, inner = range(size), range(1, size - 1)
        middle, ends = range(size // 2 - 1, size // 2 + 1), range(0, size, size - 1)
        vars(self).update(
            _axes=(
                (1, board(whole, inner)),
                (size, board(inner, whole)),
                (size - 1, board(inner, inner)),
                (size + 1, board(inner, inner)),
            ),
            _squares=board(whole, whole),
            _centre=board(middle, middle),
            _corners=board(ends, ends),
        )

    def initial(self) -> Position:
        first = (self.size // 2 - 1) * (self.size + 1)
        white = bit(first) | bit(first + self.size + 1)
        return self._position(self._centre ^ white, white, 0)

    def to_move(self, state: Position) -> int:
        return state.player

    def moves(self, state: Position) -> Iterator[int]:
        if state.legal == 0:
            yield self.size * self.size
        for square in set_bits(state.legal):  # noqa: UP028
            yield square

    def play(self, state: Position, square: int) -> Position:
        disc = bit(square) if state.legal else 0  # A pass puts down no disc, and so flips none.
        flipped = self._flipped(state.mover, state.waiter, disc)
        return self._position(
            state.waiter ^ flipped, state.mover | flipped | disc, state.player ^ 1
        )

    def outcome(self, state: Position) -> int | None:
        if state.legal or self._legal(state.waiter, state.mover):
            return None
        margin = self._margin(state.mover, state.waiter)
        return -margin if state.player else margin

    def key(self, state: Position) -> tuple[int, int]:
        """Two words, not three: the centre is never empty, so it has room for whose turn it is."""
        return (state.mover, state.waiter ^ (self._centre if state.player else 0))

    def evaluate(self, state: Position) -> float:
        """A guess at the final margin."""
        lead = max(-4 * self.size**2, min(self._lead(state), 4 * self.size**2))
        return (-lead if state.player else lead) / 4

    def priority(self, state: Position, square: int) -> float:
        """Fewest replies first: such moves tend to be good, and are the quickest to prove.

        Near the end it also goes by parity: to play first among an odd number of squares is to
        play last there. Before that it looks at how the players stand after the move.
        One reply counts as 1, and so does a disc of `evaluate` in the shallow search of `solve`.
        """
        after = self.play(state, square)
        empty = self._squares & ~(state.mover | state.waiter)
        replies = popcount(after.legal) + popcount(after.legal & self._corners)
        openings = popcount(self._openings(after.mover, after.waiter))
        merit = 6 * popcount(after.waiter & self._corners) - 8 * replies - openings
        if popcount(empty) < _EARLY_ENDGAME[0]:
            merit += 4 * (popcount(_QUARTERS[self.size][square] & empty) % 2)
        elif popcount(empty) <= _EARLY_ENDGAME[1]:
            merit -= self._lead(after)
        return merit / 8

    def ordering_depth(self, state: Position) -> int:
        """Even depths, at which both players have had as many moves."""
        empty = popcount(self._squares & ~(state.mover | state.waiter))
        return 0 if empty < 14 else 2 if empty < 18 else 4

    def bounds(self, state: Position) -> tuple[int, int]:
        """Each player is sure of the discs that can never be flipped. The last move is forced."""
        squares = self.size * self.size
        empty = self._squares & ~(state.mover | state.waiter)
        if popcount(empty) == 1:
            low = high = self._final_margin(state, empty)
        elif popcount(empty) < _FEW_SQUARES:
            low, high = -squares, squares
        else:
            low = 2 * popcount(self._stable(state.mover, state.waiter)) - squares
            high = squares - 2 * popcount(self._stable(state.waiter, state.mover))
        return (-high, -low) if state.player else (low, high)

    def move_name(self, state: Position, move: int) -> str:
        return "pass" if move == self.size**2 else Grid(self.size, self.size).name(move)

    def render(self, state: Position) -> str:
        black, white = (state.waiter, state.mover) if state.player else (state.mover, state.waiter)
        board = Grid(self.size, self.size).draw_boards(black, white)
        turn = turn_line(state.player, self.outcome(state) is not None)
        return f"{board}\n{turn} (X {popcount(black)}, O {popcount(white)})"

    @with_notation(OthelloNotation)
    def parse(self, text: str) -> Position:
        """The state from a diagram, an FForum line, or moves, whose passes may be left out."""
        require_text(text)
        text = without_numbers(text)
        if not is_diagram(text.replace("*", "X")):
            return self._replay(split_moves(text, r"pass|[a-z]\d"))
        diagram, player = split_turn(with_x_for_black(text.partition(";")[0]))
        boards = Grid(self.size, self.size).read_boards(diagram)
        self._require_reachable(boards[0] | boards[1])
        return self._position(boards[player], boards[1 - player], player)

    def _position(self, mover: int, waiter: int, player: int) -> Position:
        return Position(mover, waiter, player, self._legal(mover, waiter))

    def _legal(self, mover: int, waiter: int) -> int:
        ends = 0
        for step, flankable in self._axes:
            up, down = self._runs(mover, waiter & flankable, step)
            ends |= shift_left(up, step) | down >> step
        return ends & ~(mover | waiter)

    def _flipped(self, mover: int, waiter: int, disc: int) -> int:
        flipped = 0
        for step, flankable in self._axes:
            up, down = self._runs(disc, waiter & flankable, step)
            flanked = up if wrap(up << step) & mover else 0
            flipped |= flanked | (down if down >> step & mover else 0)
        return flipped

    def _runs(self, starts: int, discs: int, step: int) -> tuple[int, int]:
        """The unbroken runs of `discs` that lead away from `starts`, up the bits and down.

        `discs` has none at either end of the axis, so no run wraps round or meets the sign bit.
        """
        up, down = starts << step & discs, shift_right(starts, step) & discs
        up, down = up | up << step & discs, down | down >> step & discs
        pairs = discs & discs >> step  # From here on, a run grows by two discs at a time.
        for _ in range(self.size // 2 - 2):
            up |= (up << step & pairs) << step
            down |= down >> 2 * step & pairs
        return up, down

    def _margin(self, ours: int, theirs: int) -> int:
        lead = popcount(ours) - popcount(theirs)
        empty = popcount(self._squares & ~(ours | theirs))
        return lead + empty if lead > 0 else lead - empty if lead < 0 else 0

    def _final_margin(self, state: Position, last: int) -> int:
        """The mover's margin once the last empty square has gone to whoever can play there."""
        ours, theirs = (state.mover, state.waiter) if state.legal else (state.waiter, state.mover)
        flipped = self._flipped(ours, theirs, last)
        margin = self._margin(ours | flipped | (last if flipped else 0), theirs ^ flipped)
        return margin if state.legal else -margin

    def _openings(self, ours: int, theirs: int) -> int:
        """The empty squares next to a disc of theirs that could be flanked from there."""
        beside = 0
        for step, flankable in self._axes:
            beside |= shift_left(theirs & flankable, step) | (theirs & flankable) >> step
        return beside & ~(ours | theirs)

    def _stable(self, ours: int, theirs: int) -> int:
        """Discs that on each axis are at the rim, in a full line, or beside a stable disc."""
        empty = self._squares & ~(ours | theirs)
        at_risk = (0, 0, 0, 0)
        for axis in range(4):
            step, flankable = self._axes[axis]
            up, down = self._runs(empty, flankable & ~empty, step)
            at_risk = replace(at_risk, axis, up | down)
        stable = 0
        while True:
            found = ours
            for axis in range(4):
                step = self._axes[axis][0]
                found &= ~at_risk[axis] | stable << step | shift_right(stable, step)
            if found == stable:
                return stable
            stable = found

    def _lead(self, state: Position) -> int:
        """How much better the mover stands than the opponent, in quarter discs."""
        mover, waiter = state.mover, state.waiter
        ours = self._standing(mover, waiter, state.legal)
        return ours - self._standing(waiter, mover, self._legal(waiter, mover))

    def _standing(self, ours: int, theirs: int, legal: int) -> int:
        """What one player's corners, stable discs and mobility are worth, in quarter discs."""
        empty_corners = self._corners & ~(ours | theirs)
        beside_corners = 0
        for step, flankable in self._axes:
            beside = (empty_corners << step | shift_right(empty_corners, step)) & flankable & ours
            beside_corners += popcount(beside) * (3 if step in (1, self.size) else 10)
        return (
            16 * popcount(ours & self._corners)
            + 3 * popcount(self._stable(ours, theirs))
            + 4 * popcount(legal)
            + popcount(self._openings(ours, theirs))
            - beside_corners
        )

    def _replay(self, names: list[str]) -> Position:
        state = self.initial()
        for number, name in enumerate(names, start=1):
            if state.legal == 0 and name.lower() != "pass":
                state = self.play(state, self.size**2)
            try:
                state = replay(self, [name], state)
            except IllegalMoveError as error:  # `replay` has been given one move, and calls it 1.
                raise IllegalMoveError(str(error).replace("move 1", f"move {number}", 1)) from None
        return state

    def _require_reachable(self, discs: int) -> None:
        name = Grid(self.size, self.size).name
        for square in set_bits(self._centre & ~discs):
            raise FormatError(f"{name(square)} is empty, but the centre is full from the start")
        joined, before = self._centre, 0
        while joined != before:
            before = joined
            # A disc was played beside one that it flanked.
            joined |= self._openings(0, joined) & discs
        for square in set_bits(discs & ~joined):
            raise FormatError(f"no move can have put the disc on {name(square)}: it is cut off")
