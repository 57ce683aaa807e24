"""Kalah, the Mancala of boxed sets.

A player's side is one int, with a field of a few bits for each pit and then one for the store,
so that sowing is an addition:

    store | pit 6 | pit 5 | pit 4 | pit 3 | pit 2 | pit 1
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from gamesearch import FormatError, OptionError, replay
from gamesearch.bits import popcount
from gamesearch.games.checks import checked_size, require_flag
from gamesearch.games.notation import CountedFromOne, with_notation
from gamesearch.games.text import read_counts, require_text, split_moves, split_turn, turn_line

_MOST_SEEDS = 1000
_ALL_FIELDS = (1 << 63) - 1
_EXTRA_TURN = 10**6


class _KalahNotation(CountedFromOne):
    other_forms = "each side's pits and store, as in '0 0 0 1 2 1 9 / 1 0 0 2 0 1 7 O'"


class Position(NamedTuple):
    """`mover` has the seeds of the player to move, and `waiter` has the opponent's."""

    mover: int
    waiter: int
    player: int


@dataclass(frozen=True)
class Kalah:
    """A move is one of the mover's pits, from 0. The outcome is player 0's margin in seeds.

    A last seed in the store earns another turn. A last seed in an empty pit of one's own captures
    itself and the seeds opposite, if there are any, or always with `empty_capture`. The game ends
    when either side is empty, and each player keeps the seeds on their own side.
    """

    pits: int = 6
    seeds: int = 4
    _: KW_ONLY
    empty_capture: bool = False

    jit = True

    _field_bits: int = field(init=False, repr=False, compare=False)
    _ones: tuple[int, ...] = field(init=False, repr=False, compare=False)
    """One seed in each of the first n fields."""

    def __post_init__(self) -> None:
        pits, seeds = checked_size(self, "pits", 1), checked_size(self, "seeds", 1)
        require_flag("empty_capture", self.empty_capture)
        if seeds > _MOST_SEEDS:
            raise OptionError(f"seeds must be at most {_MOST_SEEDS:,}, not {seeds:,}")
        bits = (2 * pits * seeds).bit_length()
        if (pits + 1) * bits > 63:
            raise OptionError(
                f"{pits} pits of {seeds} seeds do not fit: a side's pits and store need "
                f"{pits + 1} counts of {bits} bits, and there are 63 bits"
            )
        ones = tuple(sum(1 << i * bits for i in range(count)) for count in range(pits + 2))
        vars(self).update(_field_bits=bits, _ones=ones)

    def initial(self) -> Position:
        side = self.seeds * self._ones[self.pits]
        return Position(side, side, 0)

    def to_move(self, state: Position) -> int:
        return state.player

    def moves(self, state: Position) -> Iterator[int]:
        for pit in range(self.pits):
            if self._count(state.mover, pit):
                yield pit

    def play(self, state: Position, pit: int) -> Position:
        mover, waiter, player = state
        store, lap = self.pits, 2 * self.pits + 1
        seeds = self._count(mover, pit)
        mover -= self._heap(seeds, pit)

        # Sow as if from before the first pit, then take back the seeds up to `pit`.
        laps, last = divmod(pit + seeds, lap)
        mover += laps * self._ones[store + 1] - self._ones[pit + 1]
        mover += self._ones[min(last, store) + 1]
        waiter += laps * self._ones[store] + self._ones[max(last - store, 0)]

        if last == store:
            return Position(mover, waiter, player)
        if last < store and self._count(mover, last) == 1:
            opposite = store - 1 - last
            captured = self._count(waiter, opposite)
            if captured or self.empty_capture:
                mover += self._heap(captured + 1, store) - self._heap(1, last)
                waiter -= self._heap(captured, opposite)
        return Position(waiter, mover, 1 - player)

    def outcome(self, state: Position) -> int | None:
        pits = self._heap(1, self.pits) - 1
        if state.mover & pits and state.waiter & pits:
            return None
        margin = self._lead(state) + self._in_pits(state.mover) - self._in_pits(state.waiter)
        return -margin if state.player else margin

    def key(self, state: Position) -> tuple[int, int]:
        """Two words, not three: the sign says whose turn it is."""
        return (state.mover, ~state.waiter if state.player else state.waiter)

    def evaluate(self, state: Position) -> float:
        """The lead in the stores, and a little for seeds on one's own side."""
        lead = self._lead(state) + (self._in_pits(state.mover) - self._in_pits(state.waiter)) / 4
        return -lead if state.player else lead

    def priority(self, state: Position, pit: int) -> int:
        """Extra turns; then moves that store many seeds, and leave the opponent little choice."""
        after = self.play(state, pit)
        if after.player == state.player:
            return _EXTRA_TURN + pit
        stored = -self._lead(after) - self._lead(state)
        given = self._in_pits(after.mover) - self._in_pits(state.waiter)
        choice = 4 * self._filled(after.waiter) - 8 * self._filled(after.mover)
        turns = 4 * self._extra_turns(after.waiter) - 2 * self._extra_turns(after.mover)
        return 12 * stored - given + 2 * pit + choice + turns

    def bounds(self, state: Position) -> tuple[int, int]:
        """Seeds never leave a store. The bounds also hold for a board with fewer seeds."""
        seeds = 2 * self.pits * self.seeds
        low = 2 * self._count(state.mover, self.pits) - seeds
        high = seeds - 2 * self._count(state.waiter, self.pits)
        return (-high, -low) if state.player else (low, high)

    def banked_score(self, state: Position) -> int:
        return -self._lead(state) if state.player else self._lead(state)

    def without_score(self, state: Position) -> Position:
        pits = self._heap(1, self.pits) - 1
        return Position(state.mover & pits, state.waiter & pits, state.player)

    def side(self, state: Position, player: int) -> tuple[int, ...]:
        """The seeds in each of a player's pits, in the order of sowing, and last in the store."""
        if player not in (0, 1):
            raise OptionError(f"player must be 0 or 1, not {player!r}")
        side = state.mover if player == state.player else state.waiter
        return tuple(self._count(side, pit) for pit in range(self.pits + 1))

    def move_name(self, state: Position, move: int) -> str:
        return str(move + 1)

    def render(self, state: Position) -> str:
        """Seeds go anticlockwise: X's pits are along the bottom, with its store on the right."""
        (*near, near_store), (*far, far_store) = self.side(state, 0), self.side(state, 1)
        digits = max(2, len(str(2 * self.pits * self.seeds)))
        gap = " " * (digits + 3)
        names = [f" {pit + 1:{digits}} " for pit in range(self.pits)]
        near_row, far_row = ("".join(f"[{n:{digits}}]" for n in row) for row in (near, far[::-1]))
        lines = [
            f"  {gap}{''.join(names[::-1])}".rstrip(),
            f"O ({far_store:{digits}}) {far_row}",
            f"X {gap}{near_row} ({near_store:{digits}})",
            f"  {gap}{''.join(names)}".rstrip(),
            turn_line(state.player, self.outcome(state) is not None),
        ]
        return "\n".join(lines)

    @with_notation(_KalahNotation)
    def parse(self, text: str) -> Position:
        """The state from pit numbers, a drawn board, or each `side`: "4 4 0 / 4 4 0 O"."""
        require_text(text)
        diagram, player = split_turn(text)
        if "/" in diagram:
            sides = read_counts(diagram)
        elif "[" in diagram:
            rows = (re.findall(r"[\[(]([^\])]*)", line) for line in diagram.splitlines())
            sides = read_counts("/".join(" ".join(row) for row in rows))[::-1]
            sides[1:] = [side[::-1] for side in sides[1:]]
        else:
            return replay(self, split_moves(text, r"\d" if self.pits < 10 else r"\d+"))
        self._require_fit(sides)
        packed = [sum(map(self._heap, side, range(self.pits + 1))) for side in sides]
        return Position(packed[player], packed[1 - player], player)

    def _count(self, side: int, pit: int) -> int:
        return side >> pit * self._field_bits & (1 << self._field_bits) - 1

    def _heap(self, seeds: int, pit: int) -> int:
        return seeds << pit * self._field_bits

    def _in_pits(self, side: int) -> int:
        # The product holds running totals of the fields. Any overflow is above the one read.
        return self._count(side * self._ones[self.pits] & _ALL_FIELDS, self.pits - 1)

    def _filled(self, side: int) -> int:
        """The pits that are not empty. In each, the sum carries into the field's top bit."""
        tops = self._ones[self.pits] << self._field_bits - 1
        below = tops - self._ones[self.pits]
        return popcount(((side & below) + below | side) & tops)

    def _extra_turns(self, side: int) -> int:
        """The pits that have just enough seeds to reach the store."""
        distances = sum(self._ones) - self._ones[-1]  # From each pit to the store.
        return self.pits - self._filled(side ^ distances)

    def _lead(self, state: Position) -> int:
        return self._count(state.mover, self.pits) - self._count(state.waiter, self.pits)

    def _require_fit(self, sides: Sequence[Sequence[int]]) -> None:
        if [len(side) for side in sides] != [self.pits + 1] * 2:
            found = " and ".join(str(len(side)) for side in sides) or "none"
            raise FormatError(
                f"each of two sides needs {self.pits + 1} numbers, for {self.pits} pits "
                f"and a store, but there are {found}"
            )
        seeds, expected = sum(map(sum, sides)), 2 * self.pits * self.seeds
        # An endgame is often given without the seeds that are already in the stores.
        if seeds > expected:
            raise FormatError(
                f"the board has {seeds} seeds, but this game has {expected}: "
                f"it needs the option seeds={-(-seeds // (2 * self.pits))}"
            )
