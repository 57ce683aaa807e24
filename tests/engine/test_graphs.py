"""The engine against the oracle, on random graphs."""

import contextlib
import random
from functools import partial
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.solve.solver import Solver
from tests.support.graphs import FOREST, PAYOFFS, graphs, oracle, positions, winners
from tests.support.wild_graphs import cyclic_graph, earlier, endless_values, hinted_value

depths = st.integers(1, 7)
tables = st.sampled_from([1e-9, 0.0005, 0.1]).map(gs.Table)


def sign(value):
    return (value > 0) - (value < 0)


def move_value(game, state, move, depth=None):
    return earlier(oracle(game, game.play(state, move), depth and depth - 1)[0])


def assert_best_play(game, state, result, depth=None):
    """Each move of the line keeps the value, and the line goes as far as the search did."""
    depth = None if result.solved else depth
    assert result.move == (result.line[0] if result.line else None)
    for move in result.line:
        assert move_value(game, state, move, depth) == oracle(game, state, depth)[0]
        state, depth = game.play(state, move), depth and depth - 1
    assert depth == 0 or game.outcome(state) is not None


def assert_true_bound(game, state, result):
    truth = oracle(game, state)[0]
    assert result.bound is gs.Bound.UPPER or result.value <= truth
    assert result.bound is gs.Bound.LOWER or result.value >= truth
    if game.outcome(state) is None:
        secured = move_value(game, state, result.move)
        if game.to_move(state) == 0:
            assert result.bound is gs.Bound.UPPER or secured >= result.value
        else:
            assert result.bound is gs.Bound.LOWER or secured <= result.value


class Hinted:
    """A graph with hints that are random, and true."""

    def __init__(self, graph, seed):
        self.initial, self.to_move, self.moves = graph.initial, graph.to_move, graph.moves
        self.play, self.outcome, self.evaluate = graph.play, graph.outcome, graph.evaluate
        rng, self.hints = random.Random(seed), {}
        marks = (*PAYOFFS, gs.WIN, gs.WIN - 4, gs.WIN - 30, gs.LOSS, gs.LOSS + 4, gs.LOSS + 30)
        for node in range(len(graph.children)):
            value, moves = oracle(graph, node)[0], list(graph.moves(node))
            best = [move for move in moves if move_value(graph, node, move) == value]
            kept = {*rng.sample(best, min(1, len(best))), *rng.sample(moves, len(moves) // 2)}
            self.hints[node] = (
                sorted(kept, reverse=True),
                rng.choice([mark for mark in (*marks, value) if mark <= value]),
                rng.choice([mark for mark in (*marks, value) if mark >= value]),
                rng.sample(moves, len(moves) // 2),
            )

    def candidates(self, node):
        return self.hints[node][0]

    def bounds(self, node):
        return self.hints[node][1:3]

    def noisy_moves(self, node):
        return self.hints[node][3]

    def priority(self, node, move):
        return (7 * node + move) % 3 / 2


hinted_graphs = st.builds(Hinted, graphs(), st.integers(0, 1000))


@pytest.mark.parametrize("searcher", [gs.search, gs.solve])
@given(data=st.data())
def test_with_no_limit_the_game_is_solved(searcher, jit, data):
    game, state = data.draw(positions(jit))
    result = searcher(game, state, jit=jit)
    assert (result.value, result.solved) == (oracle(game, state)[0], True)
    assert_best_play(game, state, result)


@given(data=st.data(), depth=depths)
def test_each_depth_gives_minimaxs_value(jit, data, depth):
    game, state = data.draw(positions(jit))
    results = list(gs.deepen(game, state, depth=depth, jit=jit))
    assert results[-1] == gs.search(game, state, depth=depth, jit=jit)
    assert results[-1].value == oracle(game, state, depth)[0]
    assert results[-1].solved or [each.depth for each in results] == list(range(1, depth + 1))
    for result in results:
        assert result.value == oracle(game, state, None if result.solved else result.depth)[0]
        assert_best_play(game, state, result, result.depth)


@given(data=st.data())
def test_a_weak_solve_finds_the_winner(jit, data):
    game, state = data.draw(positions(jit))
    result, truth = gs.solve(game, state, weak=True, jit=jit), oracle(game, state)[0]
    assert result.solved and result.winner in winners(game, truth)
    if game.outcome(state) is None:
        assert result.plies is None
        assert sign(move_value(game, state, result.move)) == sign(truth)
    assert_true_bound(game, state, result)


@given(data=st.data(), depth=st.none() | depths)
def test_analyze_ranks_every_move(jit, data, depth):
    game, state = data.draw(positions(jit))
    results = gs.analyze(game, state, depth=depth, jit=jit)
    expected = [(move, move_value(game, state, move, depth)) for move in game.moves(state)]
    expected.sort(key=lambda pair: pair[1], reverse=game.to_move(state) == 0)
    assert [(result.move, result.value) for result in results] == expected
    assert all(result.solved or depth for result in results)


@given(data=st.data(), table=tables)
def test_a_used_table_changes_no_value(jit, data, table):
    game, root = data.draw(positions(jit))
    for _ in range(8):
        state = min(root + data.draw(st.integers(0, 5)), len(game.children) - 1)
        searcher = data.draw(st.sampled_from([gs.search, gs.search, gs.solve, gs.alphabeta]))
        depth = None if searcher is gs.solve else data.draw(st.none() | depths)
        options = {} if depth is None else {"depth": depth}
        result = searcher(game, state, table=table, jit=jit, **options)
        assert result.value == oracle(game, state, depth)[0]
        assert not result.solved or result.value == oracle(game, state)[0]


@given(game=hinted_graphs, table=tables, order=st.permutations([1, 2, 3, 4, 6]))
def test_hints_change_estimates_but_nothing_that_is_proven(game, table, order):
    truth = oracle(game, 0)[0]
    for depth in order:
        result = gs.search(game, depth=depth, table=table)
        assert result.value == hinted_value(game, 0, result.depth)
        if result.solved or result.winner is not None:
            assert_true_bound(game, 0, result)
        state = 0
        for move in result.line if result.solved else ():
            assert move_value(game, state, move) == oracle(game, state)[0]
            state = game.play(state, move)
    for result in (gs.solve(game, table=table), gs.solve(game), gs.search(game)):
        assert (result.value, result.solved) == (truth, True)
        assert not result.line or move_value(game, 0, result.move) == truth
    assert_best_play(game, 0, gs.solve(game))
    assert {each.move: each.value for each in gs.analyze(game)} == {
        move: move_value(game, 0, move) for move in game.moves(0)
    }


@given(data=st.data(), game=graphs() | hinted_graphs, depth=depths)
def test_no_technique_changes_a_value(data, game, depth):
    without = data.draw(st.sets(st.sampled_from(Deepening.TECHNIQUES)))
    plain = gs.search(game, depth=depth)
    if not plain.solved:
        assert gs.search(game, depth=depth, without=without).value == plain.value
    without = data.draw(st.sets(st.sampled_from(Solver.TECHNIQUES)))
    assert gs.solve(game, without=without).value == oracle(game, 0)[0]


@pytest.mark.parametrize("state", range(11, 360, 24))
def test_a_stop_at_any_node_leaves_a_legal_move_and_a_true_table(jit, state):
    truth, moves = oracle(FOREST, state)[0], FOREST.moves(state)
    for searcher in (gs.search, gs.solve):
        for nodes in count():
            table = gs.Table(0.01)
            result = searcher(FOREST, state, nodes=nodes, table=table, jit=jit)
            assert not moves or (result.stats.nodes <= nodes and result.move in moves)
            if searcher is gs.solve:
                assert_true_bound(FOREST, state, result)
            else:
                assert result.value == oracle(FOREST, state, result.depth)[0]
            assert searcher(FOREST, state, table=table, jit=jit).value == truth
            if result.solved:
                break


@given(state=st.integers(0, len(FOREST.children) - 1), depth=depths, table=tables)
def test_threads_change_no_value(state, depth, table):
    options = {"threads": 3, "table": table, "jit": True}
    result = gs.search(FOREST, state, depth=depth, **options)
    assert result.value == oracle(FOREST, state, depth)[0]
    result = gs.solve(FOREST, state, **options)
    assert result.value == oracle(FOREST, state)[0]
    assert_best_play(FOREST, state, result)


@given(state=st.integers(0, len(FOREST.children) - 1), depth=depths)
def test_both_paths_do_the_same_work(state, depth):
    for searcher, options in ((gs.search, {"depth": depth}), (gs.solve, {})):
        python, compiled = (searcher(FOREST, state, jit=jit, **options) for jit in (False, True))
        assert python == compiled


@pytest.mark.parametrize("searcher", [partial(gs.search, evaluate=lambda _: 1), gs.solve])
def test_a_game_with_cycles_gets_the_right_value_or_a_refusal(searcher):
    answered = 0
    for seed in range(20):
        game = cyclic_graph(seed, size=8)
        with contextlib.suppress(gs.LimitError):
            assert searcher(game).value == endless_values(game, 0)[0]
            answered += 1
    assert 5 < answered < 20
