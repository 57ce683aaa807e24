"""`trace` records what the real searchers do."""

import sys
from functools import partial
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import ConnectFour, Pig, TicTacToe, Tree
from tests.support.graphs import graphs, oracle
from tests.support.trees import alphabeta_visits, nested_value, trees

SEARCHERS = {
    "minimax": lambda: gs.minimax,
    "negamax": lambda: gs.negamax,
    "alphabeta": lambda: gs.alphabeta,
    "fail-hard": lambda: partial(gs.alphabeta, fail="hard", window=(-1, 1.5), table=gs.Table(0.1)),
    "table": lambda: partial(gs.alphabeta, table=gs.Table(0.1)),
    "pvs": lambda: partial(gs.pvs, table=gs.Table(0.1)),
    "mtdf": lambda: gs.mtdf,
    "expectiminimax": lambda: gs.expectiminimax,
}


def path(node):
    return (*path(node.parent), int(node.move)) if node.parent else ()


def visited(traced):
    return [node for node in traced.nodes if not node.pruned]


def test_the_textbook_example():
    traced = gs.trace(gs.alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    leaves = [node for node in traced.nodes if node.kind == "leaf"]
    assert [node.value for node in leaves if not node.pruned] == [3, 12, 8, 2, 14, 5, 2]
    assert [node.value for node in leaves if node.pruned] == [4, 6]
    assert [(node.kind, node.value, node.bound) for node in traced.nodes if node.children] == [
        ("max", 3, gs.Bound.EXACT),
        ("min", 3, gs.Bound.EXACT),
        ("min", 2, gs.Bound.UPPER),
        ("min", 2, gs.Bound.UPPER),
    ]


@given(trees, st.sampled_from(["soft", "hard"]), st.sampled_from([(-inf, inf), (0, 2), (-inf, 0)]))
def test_visits_and_windows_are_alphabetas(nested, fail, window):
    traced = gs.trace(gs.alphabeta, Tree(nested), fail=fail, window=window)
    seen = [(path(node), node.window) for node in visited(traced)]
    assert seen == list(alphabeta_visits(nested, *window))
    everything = gs.trace(gs.minimax, Tree(nested))
    assert list(map(path, traced.nodes)) == list(map(path, everything.nodes))


@pytest.mark.parametrize("name", SEARCHERS)
@given(game=graphs(), depth=st.integers(0, 4))
def test_a_trace_agrees_with_the_search_and_the_oracle(name, game, depth):
    traced = gs.trace(SEARCHERS[name](), game, depth=depth, max_nodes=10**5)
    result, nodes = traced.result, visited(traced)
    assert result == SEARCHERS[name]()(game, depth=depth)
    assert [node.order for node in nodes] == list(range(1, result.stats.nodes + 1))
    assert sum(node.kind in ("leaf", "estimate") for node in nodes) == result.stats.leaves
    assert sum(node.table_hit for node in nodes) == result.stats.table_hits
    assert sum(node.cutoff for node in nodes) == result.stats.cutoffs
    assert tuple(int(node.move) for node in nodes if node.best and node.parent) == result.line

    on_line = 0
    for node in nodes:
        if not node.parent:
            first_ply = on_line
        on_line += node.best and bool(node.parent)
        ply = first_ply + len(path(node))
        truth = oracle(game, node.state, depth - ply)[0]
        truth -= ply * (truth > 10**9) - ply * (truth < -(10**9))
        holds = {"exact": truth == node.value, "lower": truth >= node.value}
        assert holds.get(node.bound.value, truth <= node.value)
        if node.children:
            assert node.kind == ("max" if game.to_move(node.state) == 0 else "min")
            tried = [int(child.move) for child in node.children if not child.repeated]
            assert tried == list(game.moves(node.state))


def test_it_is_the_real_code_that_runs_and_nothing_stays_behind():
    from gamesearch.algorithms import alphabeta as module

    kernel, callers = module.alphabeta_value, []

    class Watched(Tree):
        def play(self, node, move):
            frame = sys._getframe(1)
            callers.append({frame.f_code, frame.f_back.f_code})
            assert module.alphabeta_value is kernel
            return super().play(node, move)

    gs.trace(gs.alphabeta, Watched())
    assert module.max_value.__code__ in callers[0]
    callers.clear()
    gs.alphabeta(Watched())
    assert not any("gamesearch/tracing" in code.co_filename for codes in callers for code in codes)


def test_pvs_shows_both_searches_of_a_better_move():
    root = gs.trace(gs.pvs, Tree([[1], [5]])).nodes[0]
    assert [(node.move, node.value, node.bound.value, node.best) for node in root.children] == [
        ("0", 1, "exact", False),
        ("1", 5, "lower", False),
        ("1", 5, "exact", True),
    ]


def test_chance_nodes_hold_the_average():
    traced = gs.trace(gs.expectiminimax, Pig(), depth=4)
    assert traced.result == gs.expectiminimax(Pig(), depth=4, jit=False)
    rolls = [node for node in traced.nodes if node.kind == "chance"]
    assert len(rolls) > 1
    for node in rolls:
        assert [child.probability for child in node.children] == pytest.approx([1 / 6] * 6)
        assert node.value == pytest.approx(sum(child.value for child in node.children) / 6)


def test_the_evaluator_is_called_only_by_the_search_and_may_search_too():
    calls = []

    def evaluate(state):
        calls.append(state)
        return gs.alphabeta(TicTacToe(), state, depth=1, jit=False).value

    traced = gs.trace(gs.alphabeta, TicTacToe(), depth=2, evaluate=evaluate)
    assert any(node.pruned for node in traced.nodes)
    assert len(calls) == traced.result.stats.leaves
    assert len(visited(traced)) == traced.result.stats.nodes


def test_moves_need_no_equality():
    class Plain:
        def initial(self):
            return [[3, 3], [2, 2]], 0

        def to_move(self, state):
            return state[1]

        def moves(self, state):
            return (lambda child=child: child for child in state[0])

        def play(self, state, move):
            return move(), 1 - state[1]

        def outcome(self, state):
            return None if isinstance(state[0], list) else state[0]

    traced = gs.trace(gs.alphabeta, Plain())
    assert [node.order for node in traced.nodes] == [1, 2, 3, 4, 5, 6, None]
    assert traced.result.value == nested_value(Plain().initial()[0])


def test_a_large_search_is_refused_after_little_work():
    calls = []
    with pytest.raises(gs.LimitError, match=r"more than 2,000 nodes.*depth.*max_nodes"):
        gs.trace(gs.minimax, ConnectFour(), depth=30, evaluate=lambda state: calls.append(0) or 0)
    assert len(calls) < 2000
    assert len(gs.trace(gs.alphabeta, Tree(), max_nodes=13).nodes) == 13
    with pytest.raises(gs.LimitError, match="more than 12 nodes"):
        gs.trace(gs.alphabeta, Tree(), max_nodes=12)


def test_a_long_line_is_drawn_in_every_format():
    traced = gs.trace(gs.minimax, Tree.from_levels([1] * 1500, ["W"]))
    for drawing in traced.to_text(), traced.to_svg(), traced.to_html(), traced.to_dot():
        assert "value W1500" in drawing


def twice(game, state):
    gs.minimax(game, state)
    return gs.minimax(game, state)


@pytest.mark.parametrize(
    "searcher",
    [gs.search, gs.solve, gs.analyze, gs.deepen, gs.tabulate, partial(gs.mcts, playouts=9), twice],
)
def test_other_searchers_are_refused_by_name(searcher):
    name = getattr(searcher, "func", searcher).__name__
    with pytest.raises(gs.OptionError, match=f"{name} cannot be traced.*works with minimax"):
        gs.trace(searcher, Tree())


def test_bad_arguments():
    with pytest.raises(gs.OptionError, match="searcher must be a function"):
        gs.trace(Tree(), gs.alphabeta)
    with pytest.raises(gs.GameError, match="list is not a game"):
        gs.trace(gs.alphabeta, [1, 2])
    with pytest.raises(gs.OptionError, match="max_nodes"):
        gs.trace(gs.alphabeta, Tree(), max_nodes=0)


def test_a_bare_list_is_pointed_to_tree():
    with pytest.raises(gs.GameError, match=r"Wrap it in gamesearch\.games\.Tree"):
        gs.trace(gs.alphabeta, [[1, 2], [3, 4]])
