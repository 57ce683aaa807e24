"""Hypergammon, three checkers a side. Style: a research script, with signed points, dict counters and mixed moves."""

import itertools

import gamesearch as gs

DEPTH = 5
DICE = True


class Backgammon:
    NPOINTS = 24
    NCHECKERS = 3
    TOKENS = ("white", "black")
    SIGN = {"white": 1, "black": -1}

    def __init__(self, points=None, bar=None, off=None, turn="white", dice=None):
        self.points = points or [1, 1, 1] + [0] * 18 + [-1, -1, -1]
        self.bar = bar or {t: 0 for t in self.TOKENS}
        self.off = off or {t: 0 for t in self.TOKENS}
        self.turn = turn
        self.dice = dice or []

    def clone(self):
        return Backgammon(self.points[:], dict(self.bar), dict(self.off), self.turn, self.dice[:])

    def opponent(self):
        return self.TOKENS[1] if self.turn == self.TOKENS[0] else self.TOKENS[0]

    def occupied(self, token):
        return [i for i, n in enumerate(self.points) if n * self.SIGN[token] > 0]

    def to_go(self, token, i):
        return self.NPOINTS - i if token == "white" else i + 1

    def is_open(self, i):
        return self.points[i] * self.SIGN[self.turn] >= -1

    def single_moves(self):
        # TODO: force the larger die when only one can be played
        moves = []
        sign = self.SIGN[self.turn]
        for die in sorted(set(self.dice), reverse=True):
            if self.bar[self.turn]:
                entry = die - 1 if sign > 0 else self.NPOINTS - die
                if self.is_open(entry):
                    moves.append(("bar", entry, die))
                continue
            mine = self.occupied(self.turn)
            last = max(self.to_go(self.turn, i) for i in mine)
            for i in mine:
                j = i + sign * die
                if 0 <= j < self.NPOINTS:
                    if self.is_open(j):
                        moves.append((i, j, die))
                elif last <= 6 and self.to_go(self.turn, i) in (die, last):
                    moves.append((i, "off", die))
        return moves

    def take(self, move):
        src, dst, die = move
        sign = self.SIGN[self.turn]
        if src == "bar":
            self.bar[self.turn] -= 1
        else:
            self.points[src] -= sign
        if dst == "off":
            self.off[self.turn] += 1
        else:
            if self.points[dst] == -sign:
                self.points[dst] = 0
                self.bar[self.opponent()] += 1
            self.points[dst] += sign
        self.dice.remove(die)

    def pips(self, token):
        total = 25 * self.bar[token]
        for i in self.occupied(token):
            total += abs(self.points[i]) * self.to_go(token, i)
        return total


ROLLS = list(itertools.combinations_with_replacement(range(1, 7), 2))


class Game:
    def initial(self):
        return Backgammon(dice=[3, 1])

    def to_move(self, g):
        return Backgammon.TOKENS.index(g.turn) if g.dice else gs.CHANCE

    def chances(self, g):
        for a, b in ROLLS:
            yield (a, b), (1.0 if a == b else 2.0) / 36

    def moves(self, g):
        if not g.dice:
            return ROLLS
        return g.single_moves() or [()]

    def play(self, g, move):
        g = g.clone()
        if not g.dice:
            g.dice = list(move) * (2 if move[0] == move[1] else 1)
            return g
        if move:
            g.take(move)
        else:
            del g.dice[:]
        if len(g.dice) == 0:
            g.turn = g.opponent()
        return g

    def outcome(self, g):
        for token, n in g.off.items():
            if n == g.NCHECKERS:
                return g.SIGN[token]

    def evaluate(self, g):
        return round((g.pips("black") - g.pips("white")) / 80.0, 4)

    def key(self, g):
        return "{}/{}/{}/{}".format(g.points, list(g.bar.values()), g.turn, g.dice)
