"""Running the command line in this process, and a separate solver of tic-tac-toe to judge it."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from gamesearch.cli import main

ROWS = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
EMPTY = "." * 9


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*argv, typed=b""):
    data = typed.encode() if isinstance(typed, str) else typed
    out, err = io.StringIO(), io.StringIO()
    keyboard = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
    with patch.object(sys, "stdin", keyboard), redirect_stdout(out), redirect_stderr(err):
        code = main([str(word) for word in argv])
    return Run(code, out.getvalue(), err.getvalue())


def mover(board):
    return "X" if board.count("X") == board.count("O") else "O"


def after(board, cell):
    return board[:cell] + mover(board) + board[cell + 1 :]


def free_cells(board):
    won = any(board[a] == board[b] == board[c] != "." for a, b, c in ROWS)
    return [] if won else [cell for cell in range(9) if board[cell] == "."]


@cache
def score(board):
    """For the player to move: 100 - n for a win in n plies, n - 100 for a loss, 0 for a draw."""
    if any(board[a] == board[b] == board[c] != "." for a, b, c in ROWS):
        return -100
    return max((score_of(board, cell) for cell in free_cells(board)), default=0)


def score_of(board, cell):
    reply = -score(after(board, cell))
    return reply - sign(reply)


def sign(number):
    return (number > 0) - (number < 0)


@cache
def open_boards():
    """Every position in which the game goes on."""
    found, layer = [], {EMPTY}
    while layer := {board for board in layer if free_cells(board)}:
        found += sorted(layer)
        layer = {after(board, cell) for board in layer for cell in free_cells(board)}
    return found
