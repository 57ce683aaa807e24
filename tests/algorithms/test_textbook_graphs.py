"""Every textbook searcher against the oracle, on random graphs."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from tests.support.graphs import FOREST, PAYOFFS, oracle, positions

hard_alphabeta = partial(gs.alphabeta, fail="hard")
WITH_TABLE = [gs.alphabeta, hard_alphabeta, gs.pvs, gs.mtdf]
SEARCHERS = [gs.minimax, gs.negamax, *WITH_TABLE]
NAMES = ["minimax", "negamax", "alphabeta", "fail-hard", "pvs", "mtdf"]

depths = st.none() | st.integers(0, 7)
edges = st.sampled_from(sorted({*PAYOFFS, gs.WIN - 3, gs.LOSS + 2, float("inf"), -float("inf")}))
windows = st.lists(edges, min_size=2, max_size=2, unique=True).map(lambda ends: tuple(sorted(ends)))
tables = st.sampled_from([1e-9, 0.0005, 0.1]).map(gs.Table)


@pytest.mark.parametrize("searcher", SEARCHERS, ids=NAMES)
@given(data=st.data(), depth=depths)
def test_value_and_line_are_the_oracles(searcher, jit, data, depth):
    game, state = data.draw(positions(jit))
    result = searcher(game, state, depth=depth, jit=jit)
    assert (result.value, result.line) == oracle(game, state, depth)
    assert result.bound is gs.Bound.EXACT
    assert result.solved or depth is not None
    if result.solved:
        assert result.value == oracle(game, state)[0]


@given(data=st.data(), table=tables)
def test_a_used_table_changes_no_answer(jit, data, table):
    game, root = data.draw(positions(jit))
    for _ in range(8):
        state = min(root + data.draw(st.integers(0, 5)), len(game.children) - 1)
        depth = data.draw(depths)
        gs.alphabeta(
            game, state, depth=data.draw(depths), window=data.draw(windows), table=table, jit=jit
        )
        result = data.draw(st.sampled_from(WITH_TABLE))(
            game, state, depth=depth, table=table, jit=jit
        )
        assert (result.value, result.line) == oracle(game, state, depth)
        if result.solved:
            assert result.value == oracle(game, state)[0]


@given(data=st.data(), depth=depths, table=st.none() | tables)
def test_a_window_gives_the_value_or_a_true_bound(jit, data, depth, table):
    game, state = data.draw(positions(jit))
    truth, _ = oracle(game, state, depth)
    for _ in range(4):
        alpha, beta = window = data.draw(windows)
        options = {"depth": depth, "window": window, "table": table, "jit": jit}
        soft, hard = gs.alphabeta(game, state, **options), hard_alphabeta(game, state, **options)
        assert hard.value == min(max(truth, alpha), beta)
        assert hard.bound is soft.bound
        if truth <= alpha:
            assert soft.bound is gs.Bound.UPPER and truth <= soft.value <= alpha
        elif truth >= beta:
            assert soft.bound is gs.Bound.LOWER and beta <= soft.value <= truth
        else:
            assert soft.bound is gs.Bound.EXACT and soft.value == truth


@given(data=st.data(), guess=edges)
def test_mtdf_is_right_from_any_guess(jit, data, guess):
    game, state = data.draw(positions(jit))
    result = gs.mtdf(game, state, guess=guess, jit=jit)
    assert (result.value, result.line) == oracle(game, state)


@pytest.mark.parametrize("searcher", SEARCHERS, ids=NAMES)
@given(state=st.integers(0, len(FOREST.children) - 1), depth=depths)
def test_both_paths_do_the_same_work(searcher, state, depth):
    python, compiled = (searcher(FOREST, state, depth=depth, jit=jit) for jit in (False, True))
    assert python == compiled
