"""Grundy's game. Style: a functional programmer's cons cells, combinators and cached recursion."""

from functools import cache, partial, reduce
from itertools import count, filterfalse, groupby, starmap
from operator import itemgetter, xor

import gamesearch as gs

DEPTH = 6


def compose(*fs):
    return reduce(lambda f, g: lambda *xs: f(g(*xs)), fs)


def unfold(cell):
    if cell is not None:
        head, tail = cell
        yield head
        yield from unfold(tail)


def insert(cell, x):
    match cell:
        case (head, tail) if head > x:
            return head, insert(tail, x)
        case _:
            return x, cell


def without(cell, x):
    head, tail = cell
    return tail if head == x else (head, without(tail, x))


def splits(n):
    return ((k, n - k) for k in range(1, -(-n // 2)))


def mex(values):
    return next(filterfalse(frozenset(values).__contains__, count()))


@cache
def nimber(n):
    return mex(starmap(lambda a, b: nimber(a) ^ nimber(b), splits(n)))


heaps = compose(unfold, itemgetter(0))
distinct = compose(partial(map, itemgetter(0)), groupby, heaps)
nim_sum = compose(lambda xs: reduce(xor, xs, 0), partial(map, nimber), heaps)


class Game:
    def initial(self):
        return reduce(insert, (13, 18, 9), None), 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return tuple(split for n in distinct(state) for split in splits(n))

    def play(self, state, split):
        cell, who = state
        return reduce(insert, split, without(cell, sum(split))), 1 - who

    def outcome(self, state):
        return None if max(heaps(state)) > 2 else (gs.LOSS, gs.WIN)[state[1]]

    def evaluate(self, state):
        return (1 if bool(nim_sum(state)) != bool(state[1]) else -1) * len(list(heaps(state)))

    def bounds(self, state):
        return (1, gs.WIN) if self.evaluate(state) > 0 else (gs.LOSS, -1)
