"""Pente on 13x13, played beside stones. Style: an engine author's big bitboards, Zobrist key."""

import operator
import random
from functools import reduce

import gamesearch as gs

DEPTH = 5
SIDE, STRIDE = 13, 14
FULL = int(("0" + "1" * SIDE) * SIDE, 2)
AXES = (1, STRIDE - 1, STRIDE, STRIDE + 1)
_rng = random.Random(0xC0FFEE)
ZOBRIST = [[_rng.getrandbits(64) for _ in range(SIDE * STRIDE)] for _ in range(2)]


def shift(bb: int, by: int) -> int:
    return (bb << by if by > 0 else bb >> -by) & FULL


def scan(bb: int):
    while bb:
        low = bb & -bb
        yield low.bit_length() - 1
        bb ^= low


def runs(bb: int, length: int) -> int:
    return sum(
        reduce(operator.and_, [bb >> k * d for k in range(length)]).bit_count() for d in AXES
    )


class Node:
    __slots__ = ("bb", "pairs", "stm", "hash")

    def __init__(self):
        self.bb, self.pairs, self.stm, self.hash = [0, 0], [0, 0], 0, 0

    def copy(self):
        new = Node.__new__(Node)
        for name in self.__slots__:
            value = getattr(self, name)
            setattr(new, name, value.copy() if isinstance(value, list) else value)
        return new

    def toggle(self, side, mask):
        self.bb[side] ^= mask
        for sq in scan(mask):
            self.hash ^= ZOBRIST[side][sq]


class Game:
    def initial(self):
        return self.play(Node(), 6 * STRIDE + 6)

    def to_move(self, node):
        return node.stm

    def moves(self, node):
        occ = operator.or_(*node.bb)
        halo = 0
        for d in AXES:
            halo |= shift(occ, d) | shift(occ, -d)
        return scan(halo & ~occ)

    def play(self, node, sq):
        node = node.copy()
        us, them, bit = node.stm, not node.stm, 1 << sq
        node.toggle(us, bit)
        for d in (*AXES, *map(operator.neg, AXES)):
            if (a := shift(bit, d) & node.bb[them]) and (b := shift(a, d) & node.bb[them]):
                if shift(b, d) & node.bb[us]:
                    node.toggle(them, a | b)
                    node.pairs[us] += 1
        node.stm = int(them)
        return node

    def outcome(self, node):
        last = node.stm ^ 1
        if node.pairs[last] >= 5 or runs(node.bb[last], 5):
            return gs.LOSS if last else gs.WIN
        return gs.DRAW if node.bb[0] | node.bb[1] == FULL else None

    def evaluate(self, node):
        a, b = (runs(bb, 2) + 6 * runs(bb, 3) + 20 * n for bb, n in zip(node.bb, node.pairs))
        return a - b

    def key(self, node):
        return node.hash << 9 | node.pairs[0] << 5 | node.pairs[1] << 1 | node.stm
