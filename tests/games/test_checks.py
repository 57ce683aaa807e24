"""The games check their own options, as a user's game must, and agree with the library."""

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import options, score
from gamesearch.games import Othello, Tree, checks, tree_text


def answer(check, *arguments):
    try:
        return check(*arguments)
    except gs.OptionError as error:
        return str(error)


@pytest.mark.parametrize("value", [2, np.int64(2), 0, -1, 2.0, True, "2", None])
def test_a_size_is_judged_as_the_library_judges_one(value):
    assert answer(checks.whole_number, "n", value, 1) == answer(options.whole_number, "n", value, 1)


def test_a_tree_takes_the_payoffs_that_the_searchers_take():
    assert tree_text.PAYOFF_LIMIT == score.PAYOFF_LIMIT


def test_the_messages():
    assert answer(checks.require_flag, "on", 2) == "on must be True or False, not 2"
    assert answer(lambda: Tree(root="top")) == "root must be 'max' or 'min', not 'top'"
    with pytest.raises(gs.IllegalMoveError, match=r"^move 3: 'a1' is not a legal move here"):
        Othello().parse("f5 d6 a1")
