"""Qubic, 4x4x4 noughts and crosses. Style: a mathematician's index table and incidence matrix."""

from itertools import product

import numpy as np

import gamesearch as gs

DEPTH = 3
n, d = 4, 3

# A line is constant, rising or falling in each coordinate.
t = np.arange(n)
paths = [np.repeat(k, n) for k in t] + [t, t[::-1]]
found = {tuple(sorted(np.ravel_multi_index(p, (n,) * d))) for p in product(paths, repeat=d)}
L = np.array(sorted(line for line in found if len(set(line)) == n))
assert len(L) == ((n + 2) ** d - n**d) // 2
A = np.zeros((len(L), n**d), dtype=int)
np.put_along_axis(A, L, 1, axis=1)
φ = np.array([0, 1, 4, 16, 64])


class Game:
    def initial(self):
        return np.zeros((n,) * d, dtype=np.int8)

    def to_move(self, x):
        return int(x.sum())

    def moves(self, x):
        order = np.argsort(-A.sum(axis=0), kind="stable")
        return order[x.ravel()[order] == 0].tolist()

    def play(self, x, i):
        y = x.flatten()
        y[i] = 1 - 2 * x.sum()
        return y.reshape(x.shape)

    def outcome(self, x):
        σ = x.take(L).sum(axis=1)
        if abs(σ).max() == n:
            return gs.WIN if σ[np.argmax(abs(σ))] > 0 else gs.LOSS
        return gs.DRAW if np.prod(x) != 0 else None

    def evaluate(self, x):
        v = x.ravel()
        p, q = A @ (v > 0), np.einsum("ij,j->i", A, v < 0)
        return int(np.bincount(p[q == 0], minlength=n + 1) @ φ - φ[q[p == 0]].sum())

    def candidates(self, x):
        v = x.ravel()
        σ, me = v[L].sum(1), 1 - 2 * int(v.sum())
        for side in (me, -me):
            if (cells := np.setdiff1d(L[σ == side * (n - 1)], v.nonzero()[0])).size:
                return cells.tolist()
        return self.moves(x)

    def key(self, x):
        return x.tobytes()
