"""Nim: take any number of stones from one heap, and win by taking the last."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple, TypeAlias

from gamesearch import LOSS, WIN, FormatError, OptionError, replay
from gamesearch.bits import replace
from gamesearch.games.checks import whole_number
from gamesearch.games.text import (
    MOST_COLUMNS,
    read_counts,
    require_text,
    split_moves,
    split_turn,
    turn_line,
)

Take: TypeAlias = tuple[int, int]
"""A heap, from 0, and how many stones to take from it."""

_MOST_STONES = 1_000_000
_MOST_DRAWN = 40


class Position(NamedTuple):
    heaps: tuple[int, ...]
    player: int


@dataclass(frozen=True, init=False)
class Nim:
    """`heaps` gives the stones in each heap. The move (1, 3), named b3, takes 3 from the second."""

    heaps: tuple[int, ...]

    jit = True

    def __init__(self, heaps: int | Iterable[int] = (3, 4, 5)) -> None:
        given = heaps if isinstance(heaps, Iterable) and not isinstance(heaps, str) else [heaps]
        sizes = tuple(whole_number("each of heaps", size, 0) for size in given)
        if not 1 <= len(sizes) <= MOST_COLUMNS:
            raise OptionError(
                f"there must be 1 to {MOST_COLUMNS} heaps, each named by a letter, not {len(sizes)}"
            )
        if not 1 <= sum(sizes) <= _MOST_STONES:
            raise OptionError(
                f"heaps must hold 1 to {_MOST_STONES:,} stones in all, not {sum(sizes):,}: "
                "there is a first move for each stone"
            )
        vars(self)["heaps"] = sizes

    def initial(self) -> Position:
        return Position(self.heaps, 0)

    def to_move(self, state: Position) -> int:
        return state.player

    def moves(self, state: Position) -> Iterator[Take]:
        for heap in range(len(state.heaps)):
            for stones in range(1, state.heaps[heap] + 1):
                yield (heap, stones)

    def play(self, state: Position, move: Take) -> Position:
        heap, stones = move
        return Position(replace(state.heaps, heap, state.heaps[heap] - stones), 1 - state.player)

    def outcome(self, state: Position) -> int | None:
        for stones in state.heaps:
            if stones:
                return None
        return WIN if state.player else LOSS

    def key(self, state: Position) -> Position:
        """The heaps in order of size, since their places do not matter."""
        heaps = state.heaps
        for end in range(1, len(heaps)):
            for i in range(end, 0, -1):
                small, large = min(heaps[i - 1], heaps[i]), max(heaps[i - 1], heaps[i])
                heaps = replace(replace(heaps, i - 1, small), i, large)
        return Position(heaps, state.player)

    def evaluate(self, state: Position) -> int:
        """1 if player 0 wins, else -1. By Bouton's theorem the mover loses at a nim-sum of 0."""
        mover_wins = _nim_sum(state.heaps) != 0
        return 1 if mover_wins == (state.player == 0) else -1

    def priority(self, state: Position, move: Take) -> int:
        """Winning moves, the largest first; then the others, the smallest first."""
        return -move[1] if _nim_sum(self.play(state, move).heaps) else move[1]

    def move_name(self, state: Position, move: Take) -> str:
        return f"{ascii_lowercase[move[0]]}{move[1]}"

    def render(self, state: Position) -> str:
        digits = len(str(max(self.heaps)))
        lines = [
            f"{name}: {stones:{digits}} {'|' * min(stones, _MOST_DRAWN)}".rstrip()
            + "..." * (stones > _MOST_DRAWN)
            for name, stones in zip(ascii_lowercase, state.heaps, strict=False)
        ]
        return "\n".join([*lines, turn_line(state.player, self.outcome(state) is not None)])

    def parse(self, text: str) -> Position:
        """The state from moves, a drawn board, or the sizes of the heaps: "1 4 5 O"."""
        require_text(text)
        if not re.match(r"\s*(-?\d|a:)", text):
            return replay(self, split_moves(text, r"[a-z]\d+"))
        diagram, player = split_turn(text)
        rows = read_counts(re.sub(r"[a-z]:|\|+(\.\.\.)?", " ", diagram))
        heaps = tuple(stones for row in rows for stones in row)
        if len(heaps) != len(self.heaps):
            raise FormatError(f"there are {len(heaps)} heaps, but this game has {len(self.heaps)}")
        for name, stones, most in zip(ascii_lowercase, heaps, self.heaps, strict=False):
            if stones > most:
                raise FormatError(f"heap {name} has {stones} stones, but starts with {most}")
        return Position(heaps, player)


def _nim_sum(heaps: tuple[int, ...]) -> int:
    total = 0
    for stones in heaps:
        total ^= stones
    return total
