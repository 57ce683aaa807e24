"""Tic-tac-toe on 4x4. Style: a CS50 exercise, with module functions, None cells and a set of actions."""

import copy
import math

DEPTH = 6

X = "X"
O = "O"
EMPTY = None
SIZE = 4


def initial_state():
    """
    Makes a board with nothing on it.
    """
    return [
        [EMPTY, EMPTY, EMPTY, EMPTY],
        [EMPTY, EMPTY, EMPTY, EMPTY],
        [EMPTY, EMPTY, EMPTY, EMPTY],
        [EMPTY, EMPTY, EMPTY, EMPTY],
    ]


def player(board):
    """
    Works out whose go it is by counting the marks.
    """
    if board == initial_state():
        return X
    xs = sum(row.count(X) for row in board)
    os = sum(row.count(O) for row in board)
    return O if xs > os else X


def actions(board):
    free = set()
    for i, row in enumerate(board):
        for j, cell in enumerate(row):
            if cell == EMPTY:
                free.add((i, j))
    return free


def result(board, action):
    if action not in actions(board):
        raise Exception(f"Cannot play at {action}")
    after = copy.deepcopy(board)
    after[action[0]][action[1]] = player(board)
    return after


def winner(board):
    columns = [list(column) for column in zip(*board)]
    diagonals = [[board[i][i] for i in range(SIZE)], [board[i][SIZE - 1 - i] for i in range(SIZE)]]
    for line in board + columns + diagonals:
        # print(line)
        if len(set(line)) == 1 and line[0] is not EMPTY:
            return line[0]
    return None


def terminal(board):
    if winner(board) is not None:
        return True
    elif not any(EMPTY in row for row in board):
        return True
    else:
        return False


def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]


class Game:
    def initial(self):
        return initial_state()

    def to_move(self, board):
        return 0 if player(board) == X else 1

    def moves(self, board):
        return sorted(actions(board))

    def play(self, board, action):
        return result(board, action)

    def outcome(self, board):
        if terminal(board):
            return utility(board)

    def key(self, board):
        return str(board)
