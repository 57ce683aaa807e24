"""A selective search may change an estimate, but never a proof, nor a later plain search."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import Breakthrough, ConnectFour
from tests.support.graphs import ENDINGS, Graph, oracle
from tests.support.wild_graphs import Pile, earlier


def wide_graph(seed, size=90):
    """Its nodes have enough moves for the late ones to be reduced, or else only one."""
    rng, nodes = random.Random(seed), []
    for node in range(size):
        later = range(node + 1, min(node + 12, size))
        count = rng.choice((1, 4, 6, 7)) if later and rng.random() > node / 300 else 0
        value = rng.randint(-9, 9) if count else rng.choice(ENDINGS)
        nodes.append((tuple(rng.choices(later, k=count)), rng.randrange(2), value))
    return Graph(*zip(*nodes, strict=True))


@given(seed=st.integers(0, 10**6))
def test_a_win_or_a_solution_is_real_and_the_table_stays_good(seed):
    game, table, rng = wide_graph(seed), gs.Table(0.1), random.Random(seed)
    for state in filter(game.children.__getitem__, rng.sample(range(80), 5)):
        depth = rng.randint(1, 8)
        result = gs.search(game, state, depth=depth, table=table, selective=True)
        truth = oracle(game, state)[0]
        secured = earlier(oracle(game, game.play(state, result.move))[0])
        if result.solved:
            assert result.value == truth == secured
        elif result.value > 10**9:
            assert min(truth, secured) >= result.value
        elif result.value < -(10**9):
            assert max(truth, secured) <= result.value
        plain = gs.search(game, state, depth=depth, table=table)
        assert plain.value == oracle(game, state, depth)[0]


def test_it_takes_fewer_nodes_and_as_many_on_both_paths():
    game = Breakthrough()
    python, compiled = (gs.search(game, depth=5, selective=True, jit=jit) for jit in (False, True))
    assert python == compiled
    assert compiled.stats.nodes < gs.search(game, depth=5).stats.nodes / 2


def test_an_only_move_costs_no_depth():
    game = Pile(7, most=1)
    assert gs.search(game, depth=4).winner is None
    assert gs.search(game, depth=4, selective=True).plies == 7


def test_its_estimates_are_not_saved(tmp_path):
    game, table = ConnectFour(), gs.Table(1)
    gs.search(game, depth=8, table=table, selective=True)
    table.save(tmp_path / "table")
    assert len(gs.Table.load(tmp_path / "table", game)) == 0 < len(table)


def test_selective_is_a_flag():
    with pytest.raises(gs.OptionError, match="selective must be True or False"):
        gs.search(Pile(), selective="yes")
