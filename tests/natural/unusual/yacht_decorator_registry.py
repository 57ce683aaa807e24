"""Yacht with three dice and one reroll. Style: scoring rules registered by a decorator; Counter."""

import functools
import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from types import SimpleNamespace

import gamesearch as gs

DEPTH = 4
DICE = True
BOXES = {}


def box(bonus=0):
    def register(rule):
        @functools.wraps(rule)
        def scored(dice):
            return bonus + sum(dice) if rule(Counter(dice)) else 0

        BOXES[rule.__name__] = scored
        return scored

    return register


@box(bonus=20)
def yacht(tally):
    return len(tally) == 1


@box(bonus=5)
def pair(tally):
    [(_face, times)] = tally.most_common(1)
    return times >= 2


@box(bonus=10)
def straight(tally):
    return not Counter(range(min(tally), min(tally) + 3)) - tally


class Game:
    def initial(self):
        cards = [dict.fromkeys(BOXES) for _ in range(2)]
        cards[0]["pair"], cards[1]["straight"] = 14, 19  # after one round
        return SimpleNamespace(cards=cards, who=0, dice=(3, 3, 3), rerolls=1)

    def to_move(self, s):
        return gs.CHANCE if len(s.dice) < 3 else s.who

    def chances(self, s):
        n = 3 - len(s.dice)
        for roll in combinations_with_replacement(range(1, 7), n):
            ways = math.factorial(n) // math.prod(map(math.factorial, Counter(roll).values()))
            yield roll, float(Fraction(ways, 6**n))

    def moves(self, s):
        options = [name for name, points in s.cards[s.who].items() if points is None]
        if s.rerolls:
            options += sorted({keep for n in range(3) for keep in combinations(s.dice, n)})
        return options

    def play(self, s, move):
        s = SimpleNamespace(**vars(s))
        if len(s.dice) < 3:
            s.dice = tuple(sorted(s.dice + move))
        elif type(move) is str:
            s.cards = [card.copy() for card in s.cards]
            s.cards[s.who][move] = BOXES[move](s.dice)
            s.who, s.dice, s.rerolls = 1 - s.who, (), 1
        else:
            s.dice, s.rerolls = move, s.rerolls - 1
        return s

    def outcome(self, s):
        return None if None in s.cards[-1].values() else self.evaluate(s)

    def evaluate(self, s):
        first, second = (sum(8 if p is None else p for p in card.values()) for card in s.cards)
        return first - second
