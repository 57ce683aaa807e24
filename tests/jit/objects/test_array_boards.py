"""The quick paths that are compiled only for games whose states hold an array."""

import numpy as np
import pytest

from tests.support.cases import INPUTS, hidden, name_of
from tests.support.compiled import Compiled
from tests.support.fuzzing.hurry import unoptimised


def make_boards():
    kinds = bool, np.int8, np.uint32, int, np.uint64, np.float32, float, object
    board = np.array([[0, 1, 2], [3, 1, 0]])
    return [*(board.astype(kind) for kind in kinds), board.T[::2], board.tolist(), list(board)]


def cells_of_boards(n):
    found = []
    for board in make_boards():
        for row in (0, 1, -1, np.int64(1)):
            for other in (n, 1.0, True, None, 2**53 + 1, np.uint8(1)):
                found.append((1 if board[row][n - 1] == other else 0, board[row][n - 1]))
                if not isinstance(board, list):
                    found.append((1 if board[row, n % 2] != other else 0, board[row, n % 2]))
    return found


def a_row_is_found_before_its_column(n):
    board, seen = np.zeros((2, 2)), []
    try:
        return board[n][seen.append(n) or 0], seen
    except IndexError:
        return seen


def stores_in_cells(n):
    boards = make_boards()[:-2]
    for board in boards:
        board[-1, 0] = n
        board[hidden((np.int64(0), np.int64(n)))] = 1
    return boards


FUNCTIONS = cells_of_boards, a_row_is_found_before_its_column, stores_in_cells


@pytest.fixture(scope="module")
def compiled():
    with unoptimised():
        return Compiled(FUNCTIONS, samples=[np.zeros((2, 2))])


@pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
def test_it_does_as_python_does(compiled, function):
    for number in INPUTS:
        compiled.check(function, number)
