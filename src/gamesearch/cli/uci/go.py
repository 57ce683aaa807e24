"""What a `go` command asks for."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from gamesearch.cli.uci.positions import MOVE
from gamesearch.runtime.time_control import Clock

_CLOCK_WORDS = (("wtime", "winc"), ("btime", "binc"))
_LARGEST = 1 << 62


@dataclass(frozen=True)
class Go:
    depth: int | None
    nodes: int | None
    seconds: float | None
    clock: Clock | None
    seeks_mate: bool
    infinite: bool
    ponder: bool
    searchmoves: tuple[str, ...]

    @property
    def ends_by_itself(self) -> bool:
        limits = self.depth, self.nodes, self.seconds, self.clock
        return not (self.infinite or self.ponder) and any(each is not None for each in limits)


def read_go(words: list[str], mover: int, overhead: int) -> Go:
    """`overhead` is the milliseconds that a move loses on its way to the GUI."""
    numbers: dict[str, int] = {}
    for word, following in pairwise(words):
        with suppress(ValueError):
            # A GUI that forgives a flag fall sends a time below zero.
            numbers[word] = min(max(0, int(following)), _LARGEST)

    time, increment = _CLOCK_WORDS[mover]
    infinite, seconds, clock = "infinite" in words, None, None
    if "movetime" in numbers and not infinite:
        seconds = numbers["movetime"] / 1000
    if time in numbers and not infinite:
        remaining = max(0, numbers[time] - overhead) / 1000
        clock = Clock(remaining, numbers.get(increment, 0) / 1000, numbers.get("movestogo") or None)

    mate = numbers.get("mate", 0)
    depths = [plies for plies in (numbers.get("depth", 0), 2 * mate - 1) if plies > 0]
    listed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
    return Go(
        depth=min(depths, default=None),
        nodes=numbers.get("nodes") or None,
        seconds=seconds,
        clock=clock,
        seeks_mate=mate > 0,
        infinite=infinite,
        ponder="ponder" in words,
        searchmoves=tuple(word.lower() for word in listed if MOVE.fullmatch(word)),
    )
