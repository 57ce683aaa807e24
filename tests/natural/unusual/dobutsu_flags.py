"""Dobutsu shogi, won by taking the lion or a safe try. Style: Flag, StrEnum and Counter hands."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto

import gamesearch as gs

DEPTH = 7


class Way(Flag):
    FORWARD = auto()
    BACK = auto()
    SIDEWAYS = auto()
    FORWARD_SLANT = auto()
    BACK_SLANT = auto()
    STRAIGHT = FORWARD | BACK | SIDEWAYS


class Animal(StrEnum):
    CHICK = "ひ"
    HEN = "に"
    ELEPHANT = "ぞ"
    GIRAFFE = "き"
    LION = "ラ"


OFFSETS = {
    Way.FORWARD: [(1, 0)],
    Way.BACK: [(-1, 0)],
    Way.SIDEWAYS: [(0, -1), (0, 1)],
    Way.FORWARD_SLANT: [(1, -1), (1, 1)],
    Way.BACK_SLANT: [(-1, -1), (-1, 1)],
}
GAIT = {
    Animal.CHICK: Way.FORWARD,
    Animal.HEN: ~Way.BACK_SLANT,
    Animal.ELEPHANT: ~Way.STRAIGHT,
    Animal.GIRAFFE: Way.STRAIGHT,
    Animal.LION: ~Way(0),
}
WORTH = dict(zip(Animal, (1, 5, 3, 4, 0)))
SQUARES = [divmod(i, 3) for i in range(12)]


@dataclass
class Kyokumen:
    ban: dict = field(default_factory=dict)
    hands: list = field(default_factory=lambda: [Counter(), Counter()])
    tesuu: int = 0

    def __post_init__(self):
        self.teban = self.tesuu % 2
        self.lions = {who: at for at, (who, animal) in self.ban.items() if animal == "ラ"}


class Game:
    def initial(self):
        ban = {}
        for (r, c), letter in zip([(0, 0), (0, 1), (0, 2), (1, 1)], "ぞラきひ"):
            ban[r, c], ban[3 - r, 2 - c] = (0, Animal(letter)), (1, Animal(letter))
        return Kyokumen(ban)

    def to_move(self, k):
        return k.teban

    def moves(self, k):
        for (r, c), (who, animal) in sorted(k.ban.items()):
            for way in GAIT[animal] if who == k.teban else ():
                for dr, dc in OFFSETS[way]:
                    to = (r - dr if who else r + dr, c + dc)
                    if to in SQUARES and k.ban.get(to, (None,))[0] != who:
                        yield (r, c), to
        for animal in sorted(+k.hands[k.teban]):
            yield from ((animal, to) for to in SQUARES if to not in k.ban)

    def play(self, k, move):
        source, to = move
        ban, hands = dict(k.ban), [Counter(hand) for hand in k.hands]
        if isinstance(source, str):
            hands[k.teban].subtract([animal := source])
        else:
            _, animal = ban.pop(source)
            if animal is Animal.CHICK and to[0] == (3, 0)[k.teban]:
                animal = Animal.HEN
            if prey := ban.get(to):
                hands[k.teban][Animal.CHICK if prey[1] is Animal.HEN else prey[1]] += 1
        ban[to] = k.teban, animal
        return Kyokumen(ban, hands, k.tesuu + 1)

    def outcome(self, k):
        try:
            if k.lions[k.teban][0] == (3, 0)[k.teban]:
                return (gs.WIN, gs.LOSS)[k.teban]
        except KeyError:
            return (gs.LOSS, gs.WIN)[k.teban]
        return gs.DRAW if k.tesuu >= 80 else None

    def evaluate(self, k):
        held = [(who, animal) for who in (0, 1) for animal in k.hands[who].elements()]
        return sum(WORTH[animal] * (-1) ** who for who, animal in [*k.ban.values(), *held])
