"""Order and Chaos on 5x5, four in a row. Style: a beginner who keeps letters in a NumPy array."""

import numpy as np

import gamesearch as gs

DEPTH = 3
SIZE = 5


def all_lines(board):
    lines = []
    for row in board:
        lines.append("".join(row))
    for col in board.transpose():
        lines.append("".join(col))
    for k in range(-1, 2):
        lines.append("".join(np.diag(board, k)))
        lines.append("".join(np.flip(board, 1).diagonal(offset=k)))
    return lines


class Game:
    def initial(self):
        board = np.full((SIZE, SIZE), " ")
        board[2][0] = "X"
        board[0][3] = "O"
        board[0, 0:2] = ["O", "X"]
        board[-1, 1:] = list("XOOX")
        board[1:4, -1] = ["X", "O", "O"]
        board[1, 1], board[3, 0] = "O", "O"
        return [board, "Order"]

    def to_move(self, state):
        if state[1] == "Order":
            return 0
        else:
            return 1

    def moves(self, state):
        options = []
        for (row, col), letter in np.ndenumerate(state[0]):
            if letter == " ":
                for mark in "XO":
                    options.append("{}{}{}".format(mark, chr(ord("a") + col), row + 1))
        return options

    def play(self, state, move):
        board = np.array(state[0])
        board[int(move[2:]) - 1, ord(move[1]) - 97] = move[0]
        return [board, "Chaos" if state[1] == "Order" else "Order"]

    def outcome(self, state):
        for line in all_lines(state[0]):
            if line.find("X" * 4) != -1 or "O" * 4 in line:
                return gs.WIN
        if " " not in state[0]:
            return gs.LOSS
        return None

    def evaluate(self, state):
        text = "|".join(all_lines(state[0]))
        points = 0
        for mark in ["X", "O"]:
            for pattern, worth in [("## ", 1), (" ##", 1), ("### ", 5), (" ###", 5)]:
                points = points + worth * text.count(pattern.replace("#", mark))
        return points - (text.count("XO") + text.count("OX"))

    def key(self, state):
        return str(state[0].tolist()) + state[1]
