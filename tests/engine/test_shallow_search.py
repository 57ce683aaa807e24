"""`ordering_depth`, with which `solve` orders its moves by a shallow search."""

import math
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import Othello
from tests.engine.test_banked_score import Dots, Wrapper, positions
from tests.engine.test_graphs import assert_best_play, tables
from tests.support.graphs import Graph, graphs, nested, oracle

OFF = ["shallow_search"]


@dataclass(frozen=True)
class Ordered(Graph):
    depth: object = 2

    def ordering_depth(self, node):
        return self.depth


def ordered(graph, depth):
    return Ordered(graph.children, graph.players, graph.values, depth)


def work(result):
    return result.value, result.line, result.stats.nodes, result.stats.leaves


@given(graph=graphs(), depth=st.sampled_from([-1, 0, 1, 2, 2.5, 3, math.inf]), table=tables)
def test_no_estimate_changes_a_value(graph, depth, table):
    game = ordered(graph, depth)
    result = gs.solve(game, table=table, jit=False)
    assert (result.value, result.solved) == (oracle(graph, 0)[0], True)
    assert_best_play(graph, 0, result)


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(("depth", "move"), [(0, 0), (1, 1), (2, 2)])
def test_of_equal_moves_it_takes_the_one_that_looks_best_at_that_depth(player, depth, move):
    graph, _ = nested((player, [[[5]], [[5]], [[5], [5]]]))
    sign, values = 1 - 2 * player, list(graph.values)
    first, second, third = graph.children[0]
    values[first], values[second], values[third] = -9 * sign, 9 * sign, 0
    values[graph.children[first][0]] = values[graph.children[second][0]] = sign
    for reply, estimate in zip(graph.children[third], (7, 2), strict=True):
        values[reply] = estimate * sign
    game = Ordered(graph.children, graph.players, tuple(values), depth)
    assert gs.solve(game, jit=False, without=["quick_wins"]).move == move


class GreedyDots(Dots):
    def evaluate(self, sheet):
        return self.banked_score(sheet)

    def ordering_depth(self, sheet):
        return (14 - len(sheet.drawn)) // 3


@pytest.mark.parametrize(
    ("game", "plies", "route"), [(Othello(4), 0, "numeric"), (GreedyDots(), 7, "object")]
)
def test_compiled_code_does_the_same_work(game, plies, route, monkeypatch):
    monkeypatch.setattr(Othello, "ordering_depth", lambda self, state: 3)
    [state] = positions(game, plies, 1)
    python, compiled = (gs.solve(game, state, jit=jit) for jit in (False, True))
    plain = gs.solve(game, state, jit=False, without=OFF)
    assert (work(compiled), compiled.stats.route) == (work(python), route)
    assert python.value == plain.value
    assert python.stats.nodes != plain.stats.nodes


def test_it_saves_nodes_in_othello():
    game = Othello()
    states = positions(game, 42, 6)
    hinted, plain = ([gs.solve(game, each, without=off) for each in states] for off in ((), OFF))
    assert [each.value for each in hinted] == [each.value for each in plain]
    assert sum(each.stats.nodes for each in hinted) < sum(each.stats.nodes for each in plain)


def test_the_table_is_not_tied_to_the_evaluator_and_holds_none_of_its_estimates():
    game, table = GreedyDots(), gs.Table(1)
    [state] = positions(game, 8, 1)
    value = gs.solve(game, state, table=table, jit=False).value
    options = {"depth": 2, "evaluate": lambda sheet: len(sheet.drawn), "jit": False}
    expected = gs.alphabeta(game, state, **options).value
    assert gs.alphabeta(game, state, table=table, **options).value == expected
    assert gs.solve(game, state, table=table, jit=False).value == value


def test_a_limit_stops_a_shallow_search_that_is_far_too_deep():
    class Deep(Othello):
        def ordering_depth(self, state):
            return 60

    assert gs.solve(Deep(), nodes=3000, jit=False, without=["quick_wins"]).stats.nodes == 3000


class Networked(GreedyDots):
    def evaluate(self, sheet):
        raise AssertionError("the network is not loaded")


class Misere(GreedyDots):
    def outcome(self, sheet):
        return None if self.moves(sheet) else -self.banked_score(sheet)


class Named(GreedyDots):
    def move_name(self, sheet, edge):
        return edge[0]


class Unevaluated(Dots):
    ordering_depth = GreedyDots.ordering_depth


class Namesake(GreedyDots):
    ordering_depth = 3


@pytest.mark.parametrize(
    ("game", "is_used"),
    [
        *((kind(), False) for kind in (Networked, Misere, Unevaluated, Namesake)),
        (Named(), True),
        (Wrapper(GreedyDots()), True),
    ],
    ids=lambda value: type(value).__name__,
)
def test_it_is_inherited_only_with_the_rules_and_the_evaluator(game, is_used):
    [state] = positions(game, 9, 1)
    hinted, plain = (gs.solve(game, state, jit=False, without=off) for off in ((), OFF))
    assert hinted.value == plain.value
    assert (work(hinted) != work(plain)) == is_used


def test_a_hint_that_is_replaced_between_calls_is_seen(monkeypatch):
    game = Othello(4)
    before = gs.solve(game)
    monkeypatch.setattr(Othello, "ordering_depth", lambda self, state: 3)
    assert work(before) != work(gs.solve(game)) == work(gs.solve(game, jit=False))


@pytest.mark.parametrize(("jit", "depth"), [(True, math.nan), (False, math.nan), (False, None)])
def test_a_depth_that_is_no_number_is_named(jit, depth):
    game = ordered(nested([[[1], [2]], [[3], [4]]])[0], depth)
    with pytest.raises(gs.GameError, match=rf"`ordering_depth` returned {depth!r} for the state 0"):
        gs.solve(game, jit=jit)
    with pytest.raises(gs.GameError, match=r"(?s)`ordering_depth` returns.*number of plies"):
        gs.check_game(game, seconds=0.05)


@pytest.mark.parametrize(
    ("game", "reason"),
    [(Unevaluated(), "there is no `evaluate`"), (Namesake(), "it is not a meth")],
)
def test_check_game_says_why_it_is_not_used(game, reason):
    with pytest.warns(gs.GameWarning, match=f"`ordering_depth` is not used, as {reason}"):
        gs.check_game(game, seconds=0.05)
