"""Gomoku on 6x6, four in a row. Style: an ML student's feature planes and a small value network."""

import numpy as np

DEPTH = 5
N, K = 6, 4


class Module:
    def __call__(self, *inputs, **kwargs):
        return self.forward(*inputs, **kwargs)


class Dense(Module):
    def __init__(self, n_in, n_out, *, rng):
        self.W = (rng.standard_normal((n_in, n_out)) / np.sqrt(n_in)).astype(np.float32)
        self.b = np.zeros(n_out, dtype=np.float32)

    def forward(self, x):
        return x.dot(self.W) + self.b


class Sequential(Module):
    def __init__(self, *layers):
        self.layers = layers

    def forward(self, x):
        for layer in self.layers:
            x = layer(x)
        return x


class Game:
    def __init__(self):
        rng = np.random.default_rng(7)
        self.net = Sequential(
            Dense(2 * N * N, 16, rng=rng),
            lambda x: np.maximum(x, 0),
            Dense(16, 1, rng=rng),
            np.tanh,
        )

    def initial(self):
        return np.zeros((2, N, N), dtype=np.float32), None

    def to_move(self, state):
        return int(state[0].sum()) % 2

    def moves(self, state):
        """House rule: the first stone goes in the centre, and the others next to a stone."""
        planes, last = state
        if last is None:
            return [N * (N // 2) + N // 2]
        taken = planes.any(axis=0)
        wide = np.zeros((N + 2, N + 2), dtype=bool)
        for i, j in np.ndindex(3, 3):
            wide[i : i + N, j : j + N] |= taken
        return list(np.flatnonzero(np.logical_and(wide[1:-1, 1:-1], ~taken)))

    def play(self, state, action):
        planes = state[0].copy()
        planes[self.to_move(state)].reshape(-1)[action] = 1.0
        return planes, divmod(int(action), N)

    def outcome(self, state):
        planes, last = state
        if last is None:
            return None
        r, c = last
        who = planes[:, r, c].argmax()
        p = planes[who]
        for line in p[r], p[:, c], p.diagonal(c - r), p[::-1].diagonal(c - (N - 1 - r)):
            if len(line) >= K and np.convolve(line, np.ones(K), mode="valid").max() == K:
                return 1 - 2 * int(who)
        return 0 if planes.sum() == N**2 else None

    def evaluate(self, state):
        planes = state[0]
        batch = np.stack([planes, planes[::-1]]).reshape(2, -1)
        v_black, v_white = self.net(batch).squeeze()
        return round(float(v_black - v_white) / 2, 3)
