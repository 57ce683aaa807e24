"""Oware (grand slams capture nothing). Style: a thin wrapper round a Gym-like environment."""

import copy

import numpy as np

DEPTH = 6


class OwareEnv:
    metadata = {"render_modes": ["ansi"], "max_steps": 100}

    def __init__(self, **config):
        self.seeds = config.get("seeds", 4)
        self.reset()

    def reset(self):
        self.pits = np.full((2, 6), self.seeds, dtype=np.int16)
        self.scores = np.zeros(2, dtype=np.int16)
        self.agent = self.t = 0
        self.done = False
        return self.observe()

    def observe(self):
        return np.r_[self.pits.ravel(), self.scores, self.agent]

    def action_mask(self):
        own, other = self.pits[self.agent], self.pits[1 - self.agent]
        return own > 0 if other.any() else own >= np.arange(6, 0, -1)

    def step(self, action):
        assert not self.done, "call reset() first"
        ring = self.pits.view().reshape(12)
        start = 6 * self.agent + action
        path = np.resize((start + np.arange(1, 12)) % 12, ring[start])
        ring[start] = 0
        np.add.at(ring, path, 1)

        reward = 0
        side, last = np.divmod(path[-1], 6)
        if side != self.agent:
            row = self.pits[side]
            ripe = np.cumprod((row[last::-1] == 2) | (row[last::-1] == 3))
            taken = last - np.arange(ripe.sum())
            if row[taken].sum() < row.sum():
                reward = row[taken].sum()
                row[taken] = 0
        self.scores[self.agent] += reward
        self.agent ^= 1
        self.t += 1
        if self.t >= self.metadata["max_steps"] or not self.action_mask().any():
            self.scores += self.pits.sum(axis=1, dtype=np.int16)
            self.pits.fill(0)
        self.done = bool(self.scores.max() > 6 * self.seeds or not self.pits.any())
        return self.observe(), reward, self.done, {"t": self.t}


class Game:
    def initial(self):
        return OwareEnv(seeds=4)

    def to_move(self, env):
        return env.agent

    def moves(self, env):
        return [a for a, ok in enumerate(env.action_mask()) if ok]

    def play(self, env, action):
        env = copy.deepcopy(env)
        _obs, *_ = env.step(action)
        return env

    def outcome(self, env):
        return int(np.subtract(*env.scores)) if env.done else None

    def evaluate(self, env):
        a, b = env.scores + 0.1 * env.pits.sum(1)
        return a - b

    def key(self, env):
        return (*env.observe(), env.t)
