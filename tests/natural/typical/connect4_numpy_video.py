"""Connect Four. Style: a video tutorial, with a float NumPy board and scored windows of four."""

import math
import random
import sys

import numpy as np

DEPTH = 6

NUM_ROWS = 6
NUM_COLS = 7
BLANK = 0
HUMAN = 1
COMPUTER = 2
CELL_PIXELS = 90


def new_board():
    return np.zeros((NUM_ROWS, NUM_COLS))


def column_open(board, col):
    return board[NUM_ROWS - 1][col] == BLANK


def landing_row(board, col):
    for r in range(NUM_ROWS):
        if board[r][col] == BLANK:
            return r


def open_columns(board):
    cols = []
    for col in range(NUM_COLS):
        if column_open(board, col):
            cols.append(col)
    return cols


def show(board):
    print(np.flipud(board))


def has_won(board, disc):
    for r in range(NUM_ROWS):
        for c in range(NUM_COLS):
            if board[r][c] != disc:
                continue
            # across
            if (
                c < NUM_COLS - 3
                and board[r][c + 1] == disc
                and board[r][c + 2] == disc
                and board[r][c + 3] == disc
            ):
                return True
            if r < NUM_ROWS - 3:
                # up, then both slopes
                if all(board[r + i][c] == disc for i in range(4)):
                    return True
                if c < NUM_COLS - 3 and all(board[r + i][c + i] == disc for i in range(4)):
                    return True
                if c >= 3 and all(board[r + i][c - i] == disc for i in range(4)):
                    return True


def rate_window(window, disc):
    other = HUMAN if disc == COMPUTER else COMPUTER
    points = 0
    if window.count(disc) == 3 and window.count(BLANK) == 1:
        points += 8
    elif window.count(disc) == 2 and window.count(BLANK) == 2:
        points += 3
    if window.count(other) == 3 and window.count(BLANK) == 1:
        points -= 9
    return points


def rate_board(board, disc):
    middle = [int(v) for v in list(board[:, NUM_COLS // 2])]
    points = 4 * middle.count(disc)
    for r in range(NUM_ROWS):
        line = [int(v) for v in list(board[r, :])]
        for c in range(NUM_COLS - 3):
            points += rate_window(line[c : c + 4], disc)
    for c in range(NUM_COLS):
        for r in range(NUM_ROWS - 3):
            points += rate_window(list(board[r : r + 4, c]), disc)
    for r in range(NUM_ROWS - 3):
        for c in range(NUM_COLS - 3):
            points += rate_window([board[r + i][c + i] for i in range(4)], disc)
            points += rate_window([board[r + i][c + 3 - i] for i in range(4)], disc)
    return points


class Game:
    def initial(self):
        return new_board()

    def to_move(self, board):
        return int(np.count_nonzero(board)) % 2

    def moves(self, board):
        return sorted(open_columns(board), key=lambda c: abs(c - NUM_COLS // 2))

    def play(self, board, col):
        b = board.copy()
        b[landing_row(b, col)][col] = self.to_move(board) + 1
        return b

    def outcome(self, board):
        if has_won(board, HUMAN):
            return 1000000
        elif has_won(board, COMPUTER):
            return -1000000
        elif len(open_columns(board)) == 0:
            return 0

    def evaluate(self, board):
        return rate_board(board, HUMAN)

    def key(self, board):
        return tuple(map(tuple, board))
