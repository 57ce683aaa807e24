"""The plain search that `solve` tries near the leaves."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.engine.solve import proof, thread
from gamesearch.games import ConnectFour, Othello
from tests.engine.test_graphs import assert_best_play, hinted_graphs
from tests.support.graphs import graphs, oracle
from tests.support.playouts import playout
from tests.support.wild_graphs import Pile


def from_the_first_node():
    """A solve as small as these tests' would otherwise make no plain search."""
    return patch.object(thread, "_SETTLING_NODES", 0)


@given(game=graphs() | hinted_graphs, most=st.sampled_from([0, 1, 3, 40]))
def test_it_changes_no_value_wherever_it_gives_up(game, most):
    with from_the_first_node(), patch.object(proof, "_MOST_PLAIN_WORK", most):
        result = gs.solve(game, jit=False)
    assert (result.value, result.solved) == (oracle(game, 0)[0], True)
    assert_best_play(game, 0, result)


def test_both_paths_do_the_same_work():
    game = ConnectFour()
    state = game.parse("445344332211266")
    python, compiled = (gs.solve(game, state, jit=jit) for jit in (False, True))
    full = gs.solve(game, state, without=["plain_search"])
    assert python == compiled
    assert python.stats.nodes == compiled.stats.nodes != full.stats.nodes
    assert python.value == full.value


def test_it_saves_most_of_the_ordering_in_othello():
    class Counting(Othello):
        def priority(self, state, square):
            asked.append(square)
            return super().priority(state, square)

    asked, game = [], Counting(6)
    state = playout(game, 1)[-10]
    with from_the_first_node():
        value, plain = gs.solve(game, state, jit=False).value, len(asked)
    assert gs.solve(game, state, jit=False, without=["plain_search"]).value == value
    assert plain < len(asked) - plain


def test_a_game_may_refill_one_list_of_moves():
    class Refilling:
        def __init__(self, graph):
            self.initial, self.to_move = graph.initial, graph.to_move
            self.play, self.outcome = graph.play, graph.outcome
            self.graph, self.listed = graph, []

        def moves(self, state):
            self.listed[:] = self.graph.moves(state)
            return self.listed

    game = Othello(4)
    for seed in range(10):
        state = playout(game, seed)[-7]
        with from_the_first_node():
            found = gs.solve(Refilling(game), state, jit=False)
        assert found.value == gs.minimax(game, state, jit=False).value


def test_a_state_with_no_candidates_is_named():
    class Stuck(Pile):
        def candidates(self, state):
            return [1] * (state[0] > 7)

    with from_the_first_node(), pytest.raises(gs.GameError, match="`candidates` gives no move"):
        gs.solve(Stuck(), jit=False)
