"""Pentago. Style: a gym-like environment, with reset, step, an info dict and integer actions."""

import copy

import numpy as np

DEPTH = 2


class Discrete:
    def __init__(self, n):
        self.n = n

    def contains(self, x):
        return 0 <= x < self.n


class PentagoEnv:
    metadata = {"render_modes": ["human"], "name": "pentago_v0"}

    def __init__(self, render_mode=None, verbose=False):
        super().__init__()
        self.render_mode = render_mode
        self.verbose = verbose
        self.action_space = Discrete(36 * 4 * 2)
        self.reset()

    def reset(self, seed=None):
        self.board = np.zeros((6, 6), dtype=np.int8)
        self.current_player = 1
        self.winner = None
        self.done = False
        self.turns_taken = 0
        return self._get_obs(), {}

    def _get_obs(self):
        return np.stack(
            [self.board == self.current_player, self.board == -self.current_player]
        ).astype(np.float32)

    def legal_actions(self):
        empty = np.flatnonzero(self.board == 0)
        return [int(cell) * 8 + twist for cell in empty for twist in range(8)]

    def _has_five(self, player):
        mine = self.board == player
        if mine.sum() < 5:
            return False
        for r in range(2):
            for c in range(2):
                block = mine[r : r + 5, c : c + 5]
                if block.all(axis=0).any() or block.all(axis=1).any():
                    return True
                if np.trace(block) == 5 or np.all(np.diag(np.fliplr(block))):
                    return True
        return False

    def step(self, action):
        assert self.action_space.contains(action), "%r is not an action" % (action,)
        cell, twist = divmod(action, 8)
        row, col = np.unravel_index(cell, self.board.shape)
        if self.board[row, col] != 0:
            raise ValueError(f"Cell ({row}, {col}) is taken")
        self.board[row, col] = self.current_player

        quadrant, clockwise = twist // 2, twist % 2
        r, c = 3 * (quadrant // 2), 3 * (quadrant % 2)
        self.board[r : r + 3, c : c + 3] = np.rot90(
            self.board[r : r + 3, c : c + 3], k=-1 if clockwise else 1
        )
        self.turns_taken += 1

        winners = [p for p in (1, -1) if self._has_five(p)]
        reward = 0.0
        if winners or 0 not in self.board:
            self.done = True
            self.winner = sum(winners)
            reward = float(self.winner * self.current_player)
        if self.verbose:
            print(f"turn {self.turns_taken}: action {action}, reward {reward:.1f}")
        self.current_player *= -1
        if self.render_mode == "human":
            self.render()
        return self._get_obs(), reward, self.done, False, {"winner": self.winner}

    def render(self):
        for row in self.board:
            print(" ".join(".XO"[v] for v in row))

    def close(self):
        pass


WEIGHTS = np.tile(np.array([[1, 2, 1], [2, 4, 2], [1, 2, 1]]), (2, 2))


class Game:
    def initial(self):
        return PentagoEnv()

    def to_move(self, env):
        return 0 if env.current_player == 1 else 1

    def moves(self, env):
        return sorted(env.legal_actions(), key=lambda a: -WEIGHTS.flat[a // 8])

    def play(self, env, action):
        env = copy.deepcopy(env)
        obs, reward, terminated, truncated, info = env.step(action)
        return env

    def outcome(self, env):
        return env.winner if env.done else None

    def evaluate(self, env):
        return float((env.board * WEIGHTS).sum()) / 100.0

    def key(self, env):
        return tuple(env.board.flatten())
