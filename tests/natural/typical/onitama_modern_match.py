"""Onitama. Style: recent Python, with IntEnum, frozen slotted dataclasses, NamedTuple moves and match."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Final, NamedTuple, Self

import gamesearch as gs

DEPTH = 5


class Side(IntEnum):
    RED = 0
    BLUE = 1

    def other(self) -> "Side":
        return Side(1 - self)


class Rank(Enum):
    STUDENT = "student"
    MASTER = "master"


@dataclass(frozen=True, slots=True)
class Pawn:
    side: Side
    rank: Rank = Rank.STUDENT


class Move(NamedTuple):
    card: str
    source: int | None = None
    target: int | None = None


# (forward, right), as the owner sees it
CARDS: Final[dict[str, tuple[tuple[int, int], ...]]] = {
    "tiger": ((2, 0), (-1, 0)),
    "crab": ((1, 0), (0, -2), (0, 2)),
    "boar": ((1, 0), (0, -1), (0, 1)),
    "crane": ((1, 0), (-1, -1), (-1, 1)),
    "monkey": ((1, -1), (1, 1), (-1, -1), (-1, 1)),
}
TEMPLE: Final = {Side.RED: 2, Side.BLUE: 22}


@dataclass(frozen=True, slots=True)
class State:
    cells: tuple[Pawn | None, ...]
    hands: tuple[tuple[str, ...], ...]
    spare: str
    side: Side = Side.RED

    def __post_init__(self) -> None:
        if len(self.cells) != 25:
            raise ValueError(f"expected 25 cells, got {len(self.cells)}")

    @classmethod
    def opening(cls) -> Self:
        def home(side: Side) -> list[Pawn]:
            return [Pawn(side, Rank.MASTER if i == 2 else Rank.STUDENT) for i in range(5)]

        *dealt, spare = sorted(CARDS)
        cells = (*home(Side.RED), *[None] * 15, *home(Side.BLUE))
        return cls(cells, (tuple(dealt[:2]), tuple(dealt[2:])), spare)

    def steps(self) -> Iterator[Move]:
        facing = 1 if self.side is Side.RED else -1
        for source, pawn in enumerate(self.cells):
            if pawn is None or pawn.side is not self.side:
                continue
            row, col = divmod(source, 5)
            for card in self.hands[self.side]:
                for forward, right in CARDS[card]:
                    r, c = row + facing * forward, col - facing * right
                    if not (0 <= r < 5 and 0 <= c < 5):
                        continue
                    if (hit := self.cells[5 * r + c]) is None or hit.side != self.side:
                        yield Move(card, source, 5 * r + c)

    def after(self, move: Move) -> "State":
        cells = list(self.cells)
        if move.source is not None:
            cells[move.target], cells[move.source] = cells[move.source], None
        hands = list(self.hands)
        hands[self.side] = tuple(
            sorted(self.spare if c == move.card else c for c in hands[self.side])
        )
        return State(tuple(cells), tuple(hands), move.card, self.side.other())

    @property
    def winner(self) -> Side | None:
        for side in Side:
            if Pawn(side.other(), Rank.MASTER) not in self.cells:
                return side
            if self.cells[TEMPLE[side.other()]] == Pawn(side, Rank.MASTER):
                return side
        return None


class Game:
    def initial(self) -> State:
        return State.opening()

    def to_move(self, state: State) -> int:
        return int(state.side)

    def moves(self, state: State) -> list[Move]:
        return [*state.steps()] or [Move(card) for card in state.hands[state.side]]

    def play(self, state: State, move: Move) -> State:
        return state.after(move)

    def outcome(self, state: State) -> int | None:
        match state.winner:
            case Side.RED:
                return gs.WIN
            case Side.BLUE:
                return gs.LOSS
            case _:
                return None

    def evaluate(self, state: State) -> int:
        score = 0
        for index, pawn in enumerate(state.cells):
            match pawn:
                case Pawn(side=Side.RED):
                    score += 10 + index // 5
                case Pawn(side=Side.BLUE):
                    score -= 14 - index // 5
        return score
