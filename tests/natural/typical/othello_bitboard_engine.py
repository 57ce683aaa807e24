"""Othello. Style: a bitboard engine, with 64-bit masks, __slots__ and an incremental Zobrist hash."""

import random
from typing import Iterator, List, Optional

DEPTH = 8

FULL = 0xFFFF_FFFF_FFFF_FFFF
NO_A = 0xFEFE_FEFE_FEFE_FEFE
NO_H = 0x7F7F_7F7F_7F7F_7F7F
CORNERS = 0x8100_0000_0000_0081
PASS = 64
BLACK, WHITE = range(2)

SHIFTS = (
    (1, NO_A),
    (9, NO_A),
    (-7, NO_A),
    (-1, NO_H),
    (-9, NO_H),
    (7, NO_H),
    (8, FULL),
    (-8, FULL),
)

_rng = random.Random(2024)
ZOBRIST = [[_rng.getrandbits(64) for _ in range(64)] for _ in range(2)]
ZOBRIST_SIDE = _rng.getrandbits(64)


def popcount(bb: int) -> int:
    return bin(bb).count("1")


def shift(bb: int, by: int, mask: int) -> int:
    return (bb << by if by > 0 else bb >> -by) & mask


def squares(bb: int) -> Iterator[int]:
    while bb:
        low = bb & -bb
        yield low.bit_length() - 1
        bb ^= low


class Position:
    __slots__ = ("bb", "side", "hash")

    def __init__(self, black: int = 1 << 28 | 1 << 35, white: int = 1 << 27 | 1 << 36) -> None:
        self.bb = [black, white]
        self.side = BLACK
        self.hash = 0
        for colour in (BLACK, WHITE):
            for sq in squares(self.bb[colour]):
                self.hash ^= ZOBRIST[colour][sq]

    def copy(self) -> "Position":
        other = Position.__new__(Position)
        other.bb = self.bb.copy()
        other.side = self.side
        other.hash = self.hash
        return other

    def legal(self, side: int) -> int:
        us, them = self.bb[side], self.bb[side ^ 1]
        empty = ~(us | them) & FULL
        found = 0
        for by, mask in SHIFTS:
            run = shift(us, by, mask) & them
            while run:
                run = shift(run, by, mask)
                found |= run & empty
                run &= them
        return found

    def make(self, sq: int) -> None:
        us, them = self.side, self.side ^ 1
        if sq != PASS:
            flips = 0
            for by, mask in SHIFTS:
                run, probe = 0, shift(1 << sq, by, mask)
                while probe & self.bb[them]:
                    run |= probe
                    probe = shift(probe, by, mask)
                if probe & self.bb[us]:
                    flips |= run
            assert flips, f"illegal move {sq} in {self.bb[us]:#018x}"
            self.bb[us] |= flips | 1 << sq
            self.bb[them] &= ~flips
            self.hash ^= ZOBRIST[us][sq]
            for f in squares(flips):
                self.hash ^= ZOBRIST[us][f] ^ ZOBRIST[them][f]
        self.side = them
        self.hash ^= ZOBRIST_SIDE


class Game:
    def initial(self) -> Position:
        return Position()

    def to_move(self, pos: Position) -> int:
        return pos.side

    def moves(self, pos: Position) -> List[int]:
        return list(squares(pos.legal(pos.side))) or [PASS]

    def play(self, pos: Position, sq: int) -> Position:
        child = pos.copy()
        child.make(sq)
        return child

    def outcome(self, pos: Position) -> Optional[int]:
        if pos.legal(BLACK) or pos.legal(WHITE):
            return None
        return 1000 * (popcount(pos.bb[BLACK]) - popcount(pos.bb[WHITE]))

    def evaluate(self, pos: Position) -> int:
        black, white = pos.bb
        mobility = popcount(pos.legal(BLACK)) - popcount(pos.legal(WHITE))
        return 5 * mobility + 40 * (popcount(black & CORNERS) - popcount(white & CORNERS))

    def key(self, pos: Position) -> int:
        return pos.hash
