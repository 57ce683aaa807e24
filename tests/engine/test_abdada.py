"""Cutoff checks, with a stand-in for another thread that claims to finish moves at random."""

from contextlib import ExitStack
from random import Random
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.engine import abdada
from gamesearch.engine.abdada import Abdada
from gamesearch.engine.solve import proof
from gamesearch.games import ConnectFour, TicTacToe
from gamesearch.kernel.record import ints
from tests.engine.test_graphs import assert_best_play, hinted_graphs
from tests.support.graphs import graphs, oracle


def solve_among_peers(game, seed, claims):
    """No claim is backed by a table entry."""
    random, start, begin, made = Random(seed), Abdada.__init__, Abdada.begin, []

    def begin_and_claim(self, move_hash):
        begin(self, move_hash)
        if len(made) < claims and random.random() < 0.3:
            claimed = self.path[random.randrange(self.height)]
            self.searching[claimed & (abdada.SIZE - 1)] = ~claimed
            made.append(claimed)

    with ExitStack() as stack:
        for owner, name, value in [
            (Abdada, "__init__", lambda self, *_: start(self, ints(abdada.SIZE), True, True)),
            (Abdada, "begin", begin_and_claim),
            (proof, "_ABDADA_WORK", 0),
        ]:
            stack.enter_context(patch.object(owner, name, value))
        return gs.solve(game, jit=False)


@given(game=graphs() | hinted_graphs, seed=st.integers(0, 99))
def test_a_node_that_is_left_unfinished_changes_no_value(game, seed):
    result = solve_among_peers(game, seed, 20)
    assert (result.value, result.solved) == (oracle(game, 0)[0], True)
    assert_best_play(game, 0, result)


def test_an_overtaken_thread_goes_back():
    calm, overtaken = (solve_among_peers(TicTacToe(), 0, claims) for claims in (0, 200))
    assert calm.value == overtaken.value == 0
    assert calm.stats.nodes < overtaken.stats.nodes


def test_real_threads_find_the_published_value():
    result = gs.solve(ConnectFour(6, 4), threads=3)
    assert (result.winner, result.plies) == (1, 24)
