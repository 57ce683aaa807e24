"""The Royal Game of Ur, four men each. Style: a Rust fan's tagged unions and match statements."""

from dataclasses import dataclass
from math import comb, tanh
from typing import Final, TypeAlias, assert_never

import gamesearch as gs

DEPTH = 8
DICE = True
HOME: Final = 15
ROSETTES: Final = frozenset({4, 8, 14})


@dataclass(frozen=True, slots=True)
class Roll:
    pips: int


@dataclass(frozen=True, slots=True)
class Advance:
    start: int


@dataclass(frozen=True, slots=True)
class Skip:
    pass


@dataclass(frozen=True, slots=True)
class State:
    mine: tuple[int, ...]
    theirs: tuple[int, ...]
    player: int = 0
    roll: Roll | None = None


Event: TypeAlias = Roll | Advance | Skip


def can_land(state: State, square: int) -> bool:
    match square:
        case 15:
            return True
        case 8 if square in state.theirs:
            return False
        case n:
            return n < HOME and n not in state.mine


class Game:
    def initial(self) -> State:
        return State(mine=(0, 3, 5, 6), theirs=(0, 2, 7, 9))

    def to_move(self, state: State) -> int:
        match state:
            case State(roll=None):
                return gs.CHANCE
            case State(player=0 | 1 as player):
                return player

    def chances(self, state: State) -> list[tuple[Event, float]]:
        return [(Roll(k), comb(4, k) / 16) for k in range(5)]

    def moves(self, state: State) -> list[Event]:
        pips = state.roll.pips
        match [s for s in dict.fromkeys(state.mine) if pips and can_land(state, s + pips)]:
            case []:
                return [Skip()]
            case [*starts]:
                return list(map(Advance, starts))

    def play(self, state: State, event: Event) -> State:
        match event, state:
            case Roll(), State(mine, theirs, player, None):
                return State(mine, theirs, player, event)
            case Skip(), State(mine, theirs, player):
                return State(theirs, mine, 1 - player)
            case Advance(start), State(mine, theirs, player, Roll(pips)):
                end, i = start + pips, mine.index(start)
                mine = tuple(sorted((*mine[:i], end, *mine[i + 1 :])))
                theirs = tuple(sorted(0 if 5 <= s == end <= 12 else s for s in theirs))
                if end in ROSETTES:
                    return State(mine, theirs, player)
                return State(theirs, mine, 1 - player)
            case unreachable:
                assert_never(unreachable)

    def outcome(self, state: State) -> int | None:
        match state.theirs:
            case (15, *_):
                return 1 if state.player else -1
        return None

    def evaluate(self, state: State) -> float:
        return tanh((sum(state.mine) - sum(state.theirs)) / 20) * (1 - 2 * state.player)
