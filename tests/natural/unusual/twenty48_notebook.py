"""2048. Style: notebook cells pasted together; rotate, squeeze with a mask, and rotate back."""

import numpy as np

import gamesearch as gs

DEPTH = 4
DICE = True

# %% constants
ACTIONS = [LEFT, UP, RIGHT, DOWN] = range(4)
snake = np.arange(16).reshape(4, -1)
snake[1::2] = snake[1::2, ::-1]
snake = 0.5**snake


# %% mechanics
def squeeze(row):
    tiles = row[row > 0]
    i = 0
    while i + 1 < len(tiles):
        if tiles[i] == tiles[i + 1]:
            tiles[i] *= 2
            tiles = np.delete(tiles, i + 1)
        i += 1
    return np.append(tiles, np.zeros(4 - tiles.size, dtype=row.dtype))


def swipe(grid, action):
    return np.rot90(np.apply_along_axis(squeeze, 1, np.rot90(grid, action)), -action)


def stuck(grid):
    return np.all(grid) and np.diff(grid).all() and np.diff(grid, axis=0).all()


# %% the game
class Game:
    def initial(self):
        grid = np.array([[64, 32, 8, 2], [4, 16, 4, 0], [2, 0, 0, 0], [4, 0, 0, 2]])
        return dict(grid=grid, spawn=False)

    def to_move(self, s):
        return gs.CHANCE if s["spawn"] else 0

    def moves(self, s):
        return [a for a in ACTIONS if (swipe(s["grid"], a) != s["grid"]).any()]

    def chances(self, s):
        free = np.where(s["grid"].flatten() == 0)[0]
        return [((i, v), p / len(free)) for i in free for v, p in {2: 0.9, 4: 0.1}.items()]

    def play(self, s, move):
        if not s["spawn"]:
            return {**s, "grid": swipe(s["grid"], move), "spawn": True}
        grid = s["grid"].copy()
        grid.flat[move[0]] = move[1]
        return dict(s, grid=grid, spawn=False)

    def outcome(self, s):
        if np.max(s["grid"]) >= 2048 or stuck(s["grid"]):
            return s["grid"].max().item()

    def evaluate(self, s):
        logs = np.log2(np.clip(s["grid"], 1, None))
        rough = sum(np.abs(np.diff(logs, axis=ax)).mean() for ax in (0, 1))
        return (s["grid"] * snake).sum() - rough + (logs == 0).sum()
