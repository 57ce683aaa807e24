"""`Table` itself: its memory, its keys, and whom it belongs to."""

import tracemalloc
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.games import TicTacToe
from tests.support.graphs import Graph, oracle
from tests.support.wild_graphs import Disguised, Pile

WEIGHTS = [1]
# Player 0 chooses between two states, worth 1 and 2. A false hit makes the second worth 1 too.
TWINS = Graph(((1, 2), (3,), (4,), (), ()), (0, 1, 1, 0, 0), (0, 0, 0, 1, 2))


class Clash:
    def __hash__(self):
        return 0


@pytest.mark.parametrize(
    "keys",
    [
        ((5, 5), (0, -1), (0, -2)),
        (5, -1, -2),
        (5, 1, 1 << 61),
        (5, 1, (1 << 64) + 1),
        (5, -1, (1 << 64) - 1),
        (5, 1, 1.5),
        (0.5, 1 << 60, (1 << 60) + 1),
        (5, "a", 0x6B3D_A91C << 32),
        (True, 1 << 1, 1 << 2),
        ((5, 5), (1, 2), (1, 2, 0)),
        (b"zz", b"a", b"a\0"),
        ("root", "1", 1),
        (np.ones(2), np.zeros(2), np.zeros((1, 2))),
        (np.ones(2, np.int8), np.array([1, 0], np.int8), np.array([257, 0])),
        (Clash(), Clash(), Clash()),
    ],
    ids=lambda keys: type(keys[0]).__name__,
)
@pytest.mark.parametrize("megabytes", [1e-9, 1])
def test_keys_that_are_easily_confused_stay_apart(keys, megabytes):
    game = Disguised(TWINS, keys.__getitem__)
    assert gs.alphabeta(game, table=gs.Table(megabytes)).value == 2


@pytest.mark.parametrize("key", [tuple, str, lambda state: (str(state) * 200,)])
def test_memory_is_bounded(key):
    game, table = Disguised(Pile(60), key), gs.Table(0.25)
    tracemalloc.start()
    try:
        for start in range(1000, 21000, 100):
            gs.alphabeta(game, (start, 0), depth=5, table=table)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(table) > 300 and held < 0.3 * 2**20


def test_a_full_table_still_gives_right_answers(jit):
    game, table = TicTacToe(), gs.Table(0.002)
    state = gs.replay(game, "1 2")
    assert gs.alphabeta(game, table=table, jit=jit).value == 0
    assert 0 < 16 * len(table) <= 0.002 * 2**20
    assert gs.alphabeta(game, state, table=table, jit=jit).value == oracle(game, state)[0]


def test_one_table_serves_both_paths(jit):
    table = gs.Table(1)
    cold = gs.alphabeta(TicTacToe(), table=table, jit=jit)
    warm = gs.alphabeta(TicTacToe(), table=table, jit=not jit)
    assert warm.line == cold.line and warm.stats.nodes < cold.stats.nodes / 10


def test_an_unhashable_state_names_key():
    class Lists(Pile):
        def play(self, state, take):
            return list(super().play(state, take))

    with pytest.raises(gs.GameError, match=r"\[9, 1\] is not hashable.*`key\(state\)`"):
        gs.alphabeta(Lists(), table=gs.Table(1))


def test_another_game_is_refused_until_the_table_is_cleared():
    table = gs.Table(1)
    gs.alphabeta(Pile(), table=table)
    assert gs.alphabeta(Pile(), table=table).stats.table_hits
    with pytest.raises(gs.OptionError, match=r"another game.*differs in most"):
        gs.alphabeta(Pile(most=2), table=table)
    with pytest.raises(gs.OptionError, match=r"another game.*Pile.*Graph"):
        gs.alphabeta(TWINS, table=table)
    table.clear()
    assert len(table) == 0
    assert gs.alphabeta(Pile(most=2), table=table).value == oracle(Pile(most=2), (10, 0))[0]


def scaled(factor):
    return lambda state: factor * state[0]


def weigh(state, factor):
    return factor * state[0]


@dataclass
class Scale:
    factor: object

    def __call__(self, state):
        return float(np.sum(self.factor)) * state[0]


@pytest.mark.parametrize(
    "make",
    [
        scaled,
        Scale,
        lambda factor: Scale(np.array([factor])),
        lambda factor: Scale(factor).__call__,
        lambda factor: partial(weigh, factor=factor),
    ],
)
def test_an_equal_evaluator_is_admitted_and_another_refused(make):
    search = partial(gs.alphabeta, Pile(), depth=3, table=gs.Table(1))
    search(evaluate=make(1))
    assert search(evaluate=make(1)).stats.table_hits
    for other in make(2), None:
        with pytest.raises(gs.OptionError, match="another evaluator"):
            search(evaluate=other)
    assert search(depth=None).solved


def test_weights_that_change_between_searches_are_noticed(monkeypatch):
    def evaluate(state):
        return sum(state[0] * WEIGHTS[index] for index in range(1))

    search = partial(gs.alphabeta, Pile(), depth=3, table=gs.Table(1), evaluate=evaluate)
    search()
    monkeypatch.setitem(globals(), "WEIGHTS", [2])
    with pytest.raises(gs.OptionError, match="differs in WEIGHTS"):
        search()


def test_counters_and_caches_are_no_part_of_the_rules():
    class Counting(Disguised):
        calls = 0

        def evaluate(self, state):
            self.calls += 1
            return 0

        @cached_property
        def title(self):
            return "Pile"

    game, table = Counting(Pile(), tuple), gs.Table(1)
    gs.alphabeta(game, depth=3, table=table)
    assert game.title and game.calls
    assert gs.alphabeta(game, depth=3, table=table).stats.table_hits


@pytest.mark.parametrize("megabytes", [0, -1, float("inf"), float("nan"), "64", True, None])
def test_bad_sizes(megabytes):
    with pytest.raises(gs.OptionError, match="megabytes"):
        gs.Table(megabytes)
