"""The Game of Y, side 6. Style: a competitive programmer's one-letter names and union-find."""

import sys
from array import array

import gamesearch as gs

sys.setrecursionlimit(max(sys.getrecursionlimit(), 3000))
DEPTH = 6
n = 6
P = [(i, j) for i in range(n) for j in range(i + 1)]
ID = {p: k for k, p in enumerate(P)}
M = len(P)
G = [[] for _ in P]
for (i, j), u in ID.items():
    for q in (i, j + 1), (i + 1, j), (i + 1, j + 1):
        if ~(v := ID.get(q, -1)):
            G[u] += (v,)
            G[v] += (u,)
E = [(j == 0) | (i == j) << 1 | (i == n - 1) << 2 for i, j in P]


class Game:
    def initial(s):
        return array("b", [-1] * M), [*range(M)], E[:], 0, False

    def to_move(s, z):
        return z[3]

    def moves(s, z):
        return sorted((u for u in range(M) if z[0][u] < 0), key=lambda u: (-len(G[u]), u))

    def play(s, z, u):
        *a, t, _ = z
        c, f, e = (x[:] for x in a)

        def find(x):
            if f[x] != x:
                f[x] = find(f[x])
            return f[x]

        c[u] = t
        for v in G[u]:
            if c[v] == t:
                x, y = sorted(map(find, (u, v)))
                f[y] = x
                e[x] |= e[y]
        return c, f, e, t ^ 1, e[find(u)] == 0b111

    def outcome(s, z):
        return [gs.LOSS, gs.WIN][z[3]] if z[4] else None

    def evaluate(s, z):
        c, f, e = z[:3]
        r = [0, 0, 0]
        for u in range(M):
            r[c[u]] += len(G[u]) + (f[u] == u) * (bin(e[u]).count("1") ** 2 - 2)
        return r[0] - r[1]

    def key(s, z):
        return z[0].tobytes()
