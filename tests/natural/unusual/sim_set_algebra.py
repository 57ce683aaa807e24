"""Sim on six points. Style: a graph theorist's frozensets of frozensets and itertools."""

from collections import defaultdict
from itertools import combinations, permutations

import gamesearch as gs

DEPTH = 6
V = range(6)
EDGES = frozenset(map(frozenset, combinations(V, 2)))
TRIANGLES = defaultdict(set)
for triple in combinations(V, 3):
    sides = frozenset(e for e in EDGES if e < set(triple))
    for e in sides:
        TRIANGLES[e].add(sides - {e})


def closes(edge, graph):
    return any(rest <= graph for rest in TRIANGLES[edge])


def neighbourhoods(graph):
    adjacent = {}
    for edge in graph:
        for u, v in permutations(edge):
            adjacent.setdefault(u, set()).add(v)
    return adjacent


class Game:
    def initial(self):
        return frozenset({frozenset({0, 1})}), frozenset()  # all first moves are alike

    def to_move(self, colouring):
        red, blue = map(len, colouring)
        return red - blue

    def moves(self, colouring):
        return sorted(EDGES.difference(*colouring), key=sorted)

    def play(self, colouring, edge):
        red, blue = colouring
        return (red, blue | {edge}) if len(red) > len(blue) else (red | {edge}, blue)

    def outcome(self, colouring):
        # Ramsey: R(3, 3) = 6, so there is no draw.
        last = 1 - self.to_move(colouring)
        N = neighbourhoods(colouring[last])
        if any(N[u] & N[v] for u, v in colouring[last]):
            return gs.WIN if last else gs.LOSS
        return None

    def evaluate(self, colouring):
        free = EDGES - frozenset.union(*colouring)
        red, blue = ({e for e in free if not closes(e, graph)} for graph in colouring)
        return len(red - blue) - len(blue - red)

    def candidates(self, colouring):
        own, every = colouring[self.to_move(colouring)], self.moves(colouring)
        return [e for e in every if not closes(e, own)] or every[:1]
