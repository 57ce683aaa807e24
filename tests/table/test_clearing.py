"""`Table.clear`, and other threads, while a search has the table."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour, TicTacToe
from gamesearch.kernel.keys import SERIALS
from gamesearch.table.table import contents_of
from tests.support.graphs import oracle


class Words:
    """Nim with strings for states, so that the keys get serial numbers."""

    def initial(self):
        return "aaa bbbb ccccc 0"

    def to_move(self, state):
        return int(state[-1])

    def moves(self, state):
        return [letter * n for letter in "abc" for n in range(1, state.count(letter) + 1)]

    def play(self, state, move):
        return state[:-1].replace(move, "", 1) + "10"[self.to_move(state)]

    def outcome(self, state):
        if state[:-1].strip():
            return None
        return gs.WIN if self.to_move(state) else gs.LOSS


def facts(result):
    return result.value, result.line, result.stats


@pytest.mark.parametrize(
    ("game", "jit", "route"),
    [
        (ConnectFour(), False, "python"),
        (ConnectFour(), True, "numeric"),
        (Words(), True, "object"),
    ],
)
def test_a_search_goes_on_apart_from_a_table_that_progress_clears(game, jit, route):
    table, other = gs.Table(1), TicTacToe()
    state = gs.replay(other, "1 2 5 9")

    def hand_the_table_to_another_game(_):
        table.clear()
        assert gs.solve(other, state, table=table, jit=False).value == oracle(other, state)[0]

    options = {"depth": 4, "jit": jit}
    result = gs.search(game, table=table, progress=hand_the_table_to_another_game, **options)
    assert facts(result) == facts(gs.search(game, table=gs.Table(1), **options))
    assert result.stats.route == route
    gs.solve(other, state, table=(alone := gs.Table(1)), jit=False)
    assert len(table) == len(alone)


@pytest.mark.parametrize("passes", [0, 1])
def test_a_paused_deepen_leaves_a_cleared_table_alone(passes):
    game, table = TicTacToe(), gs.Table(1)
    options = {"depth": 4, "table": table, "jit": False}
    pondering = gs.deepen(game, evaluate=lambda state: 5, **options)
    for _ in range(passes):
        next(pondering)
    table.clear()
    assert {result.value for result in pondering} == {5}
    assert len(table) == 0
    assert gs.search(game, evaluate=lambda state: -3, **options).value == -3


def test_threads_may_share_a_table_of_numbered_keys_and_clear_it():
    game, table = Words(), gs.Table(1)
    states = ["aa bbb c 0", "a bbb cc 1", "aa bb cc 0", "aaa b ccc 1", "a b cccc 0"]
    values = {state: oracle(game, state)[0] for state in states}
    together = threading.Barrier(4)

    def serve(seed):
        random = Random(seed)
        together.wait()
        for state in random.choices(states, k=40):
            if random.random() < 0.3:
                table.clear()
            assert gs.solve(game, state, table=table).value == values[state]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(serve, range(4)))
    finally:
        sys.setswitchinterval(interval)


def test_a_table_starts_afresh_before_it_runs_out_of_serial_numbers():
    game, table, state = Words(), gs.Table(1), "aa bbb cc 0"
    first = gs.solve(game, state, table=table)
    assert gs.solve(game, state, table=table).stats.nodes < first.stats.nodes
    contents_of(table).buckets.numbers._unused = SERIALS[-10:]
    assert facts(gs.solve(game, state, table=table)) == facts(first)
