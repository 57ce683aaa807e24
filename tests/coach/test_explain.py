"""`explain`, and the player that follows the list of ideas."""

import pickle
from collections import Counter
from functools import cache

import pytest

import gamesearch as gs
from gamesearch.games import Kalah, Nim, Pig, TicTacToe, Tree
from gamesearch.players.rules import RulesPlayer
from gamesearch.players.searcher import Searcher
from tests.support.terminal import (
    EMPTY,
    after,
    free_cells,
    mover,
    open_boards,
    score,
    score_of,
    sign,
)

GAME = TicTacToe()


def advice(board):
    return RulesPlayer.advice(GAME, GAME.parse(board))


@pytest.mark.parametrize("side", "XO")
def test_rules_never_lose_from_the_empty_board(side):
    """Against every opponent, and whichever of an idea's cells the player takes."""

    @cache
    def can_lose(board):
        if not free_cells(board):
            return mover(board) == side and score(board) < 0
        cells = advice(board)[1] if mover(board) == side else free_cells(board)
        return any(can_lose(after(board, cell)) for cell in cells)

    assert not can_lose(EMPTY)
    assert can_lose.cache_info().currsize > 100


def test_where_rules_fall_short_of_minimax():
    missed = Counter()
    for board in open_boards():
        idea, cells = advice(board)
        worse = [cell for cell in cells if sign(score_of(board, cell)) < sign(score(board))]
        if worse:
            missed[idea, sign(score(board)), "always" if worse == cells else "sometimes"] += 1
    assert len(open_boards()) == 4520
    assert missed == {
        ("centre", 1, "always"): 20,
        ("block a fork", 1, "always"): 16,
        ("block a fork", 1, "sometimes"): 4,
        ("block a fork", 0, "sometimes"): 8,
    }


@pytest.mark.parametrize(
    ("board", "idea", "cells"),
    [
        ("XX.OO....", "win", [2]),
        ("XX..O....", "block", [2]),
        ("X.O.O...X", "block", [6]),
        ("XO..X...O", "fork", [3, 6]),
        ("X...O...X", "block a fork", [1, 3, 5, 7]),
        (".........", "centre", [4]),
        ("O...X....", "opposite corner", [8]),
        ("....X....", "empty corner", [0, 2, 6, 8]),
        ("XOX.X.OXO", "empty edge", [3, 5]),
    ],
)
def test_each_idea(board, idea, cells):
    assert advice(board) == (idea, cells)
    state = GAME.parse(board)
    assert RulesPlayer()(GAME, state) == cells[0]
    assert {RulesPlayer(seed=seed)(GAME, state) for seed in range(30)} == set(cells)


def test_rules_refuse_other_games_and_finished_ones():
    with pytest.raises(gs.GameError, match="only TicTacToe"):
        RulesPlayer()(Nim(), Nim().initial())
    with pytest.raises(gs.IllegalMoveError, match="over"):
        RulesPlayer()(GAME, GAME.parse("XXXOO...."))


def test_explain_agrees_with_the_oracle():
    for board in open_boards()[40::60]:
        state = GAME.parse(board)
        for cell in free_cells(board):
            explanation = gs.explain(GAME, state, cell, jit=False)
            value, best = score_of(board, cell), score(board)
            assert explanation.mistake == (sign(value) < sign(best))
            assert (explanation.best is explanation.played) == (value == best)
            assert score_of(board, explanation.best.move) == best
            assert explanation.line[0] == cell
            if value < 0:  # The line does punish it, and as quickly as can be.
                assert len(explanation.line) == 100 + value
                end = GAME.outcome(gs.replay(GAME, explanation.line, state))
                assert end == (gs.LOSS if mover(board) == "X" else gs.WIN)


def test_a_mistake_in_words():
    explanation = gs.explain(GAME, GAME.parse("1 5 9"), "3", jit=False)
    assert (explanation.move, explanation.idea) == (2, "block a fork")
    first, second = str(explanation).splitlines()
    assert first.startswith("3 is a mistake: it loses in 4. Best is ")
    assert first.endswith("(block a fork), which draws.")
    assert second == "Best play after 3: 7 (block and fork), 4 (block), 8 (win)."
    assert pickle.loads(pickle.dumps(explanation)) == explanation


def test_a_slower_win_is_no_mistake():
    explanation = gs.explain(GAME, GAME.parse("XX.O...O."), "5", jit=False)
    assert not explanation.mistake
    assert str(explanation) == "5 wins in 3, but 3 (win) is better: it wins in 1."


def test_a_smaller_margin_is_a_mistake_and_a_lower_estimate_is_not():
    explanation = gs.explain(Tree([[3, 12], [2, 4]]), None, 1, jit=False)
    assert (explanation.mistake, explanation.idea, explanation.line) == (True, None, (1, 0))
    assert "it wins by 2" in str(explanation)
    game = Kalah()
    worst = gs.analyze(game, depth=2, jit=False)[-1]
    guess = gs.explain(game, None, worst.move, depth=2, jit=False)
    assert not guess.mistake
    assert "looks better" in str(guess)


def test_explain_with_dice():
    game = Pig(10)
    state = game.parse("0 8 9 X")
    explanation = gs.explain(game, state, "hold", depth=4, jit=False)
    assert explanation.best.move == Pig.ROLL
    assert explanation.best.value == gs.expectiminimax(game, state, depth=4, jit=False).value
    with pytest.raises(gs.GameError, match="no choice"):
        gs.explain(game, game.play(state, Pig.ROLL), 3, depth=1, jit=False)


def test_explain_refuses_an_illegal_move():
    with pytest.raises(gs.IllegalMoveError, match="not a legal move"):
        gs.explain(GAME, GAME.parse("5"), "5", jit=False)


def test_a_textbook_searcher_deepens_within_a_node_limit():
    for nodes in (0, 50, 500, 5000):
        searcher = Searcher(gs.minimax, {"nodes": nodes, "jit": False}, extended=True)
        result = searcher(GAME, GAME.initial())
        assert result.stats.nodes == max(nodes, 10)
        assert result.value == gs.minimax(GAME, depth=result.depth, jit=False).value
    assert result.depth == 4
