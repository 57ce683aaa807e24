"""`tablebase=`: exact values that are looked up inside a search."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import LOSS, WIN
from gamesearch.algorithms.tabulate.tablebase import parts_of
from gamesearch.games import ConnectFour
from tests.support.graphs import FOREST, Graph, oracle
from tests.support.wild_graphs import (
    Disguised,
    Pile,
    cyclic_graph,
    earlier,
    endless_values,
    reachable,
)


def with_estimates(graph):
    """The same graph, with no `WIN` or `LOSS` as the estimate of an unfinished state."""
    pairs = zip(graph.children, graph.values, strict=True)
    return replace(graph, values=tuple(v % 7 - 3 if row else v for row, v in pairs))


LOOPS = with_estimates(cyclic_graph(seed=1, size=12, count=40))


def known_values(game, roots):
    return {state: v for root in roots for state, v in endless_values(game, root).items()}


def value_at_depth(game, state, depth, known):
    """Minimax, which stops at the states in `known`."""

    @cache
    def best(state, depth):
        if state in known or game.outcome(state) is not None:
            return known.get(state, game.outcome(state))
        if depth == 0:
            return game.evaluate(state) if hasattr(game, "evaluate") else 0
        values = [earlier(best(game.play(state, move), depth - 1)) for move in game.moves(state)]
        return max(values) if game.to_move(state) == 0 else min(values)

    return best(state, depth)


def check_claims(game, state, result, truth):
    """A win is real, and what is solved is exact, with a line that gets there."""
    if abs(result.value) > 10**9:
        assert truth / result.value >= 1
    if result.solved:
        assert result.value == truth
        for move in result.line:
            state = game.play(state, move)
        if truth:
            ending = game.outcome(state)
            assert ending == truth or (ending, len(result.line)) == (
                WIN if truth > 0 else LOSS,
                result.plies,
            )


def cases(jit, count):
    """A game, a state, a tablebase for a part of the game, and the true values in that."""
    for seed in range(count):
        rng = random.Random(seed)
        game = (
            (LOOPS, FOREST)[seed % 2] if jit or seed % 2 else with_estimates(cyclic_graph(seed, 12))
        )
        size = 24 if game is FOREST else 12
        first = size * rng.randrange(len(game.children) // size)
        nodes = range(first, first + size)
        roots = sorted(rng.sample(nodes, 5), key=lambda node: len(reachable(game, node)))[:3]
        state = max(rng.sample(nodes, 3), key=lambda node: len(reachable(game, node)))
        if game.outcome(state) is None:
            yield game, state, gs.tabulate(game, roots=roots), known_values(game, roots)


def test_search_and_analyze_against_minimax(jit):
    hits = inexact = 0
    for game, state, tablebase, known in cases(jit, 150):
        truth, table = endless_values(game, state), gs.Table(0.01)
        for depth in (3, 1, 2, 5):
            options = {"depth": depth, "table": table, "jit": jit}
            result = gs.search(game, state, tablebase=tablebase, **options)
            assert result.value == value_at_depth(game, state, depth, known)
            check_claims(game, state, result, truth[state])
            inexact += result.bound is not gs.Bound.EXACT
            # The table must carry nothing from the one kind of call to the other.
            assert gs.search(game, state, **options).value == oracle(game, state, depth)[0]
        for each in gs.analyze(game, state, depth=2, tablebase=tablebase, jit=jit):
            child = game.play(state, each.move)
            assert each.value == earlier(value_at_depth(game, child, 1, known))
            assert not each.solved or each.value == earlier(truth[child])
        here, in_python = (
            gs.search(game, state, depth=4, tablebase=tablebase, jit=each) for each in (jit, False)
        )
        assert here == in_python
        hits += here.stats.table_hits
    assert hits > 100 and inexact > 0


def test_solve_against_minimax(jit):
    solved = 0
    for game, state, tablebase, known in cases(jit, 100):
        truth, table = endless_values(game, state), gs.Table(0.01)
        try:
            result = gs.solve(game, state, tablebase=tablebase, table=table, jit=jit)
        except gs.LimitError:
            assert game is not FOREST and state not in known and abs(truth[state]) < 10**9
            continue
        solved += 1
        assert result.solved
        check_claims(game, state, result, truth[state])
        assert result == gs.solve(game, state, tablebase=tablebase, table=gs.Table(0.01), jit=False)
        assert gs.search(game, state, depth=2, table=table).value == oracle(game, state, 2)[0]
        if game is FOREST or state in known:
            for each in gs.analyze(game, state, tablebase=tablebase, jit=jit):
                assert each.value == earlier(truth[game.play(state, each.move)])
    assert solved > 60


def test_a_table_that_goes_from_one_tablebase_to_another():
    game, table = Pile(20), gs.Table(0.1)
    for stones in (16, 4, 16):
        roots = [(stones, 0), (stones, 1)]
        tablebase, known = gs.tabulate(game, roots=roots), known_values(game, roots)
        first, again = (
            gs.search(game, (21, 0), depth=4, table=table, tablebase=tablebase) for _ in range(2)
        )
        assert first.value == again.value == value_at_depth(game, (21, 0), 4, known)
        assert again.stats.nodes < first.stats.nodes and len(table)
    table.clear()
    assert len(table) == 0


def test_a_root_in_the_tablebase_makes_progress_towards_a_payoff():
    game = Graph(((0, 1), (0, 2), ()), (0, 0, 0), (0, 0, 5))
    tablebase = gs.tabulate(game)
    reports = []
    for result in (
        gs.search(game, depth=1, tablebase=tablebase, progress=reports.append),
        gs.solve(game, tablebase=tablebase),
        *gs.deepen(game, tablebase=tablebase),
        *reports,
    ):
        assert (result.value, result.line, result.solved) == (5, (1, 1), True)


@dataclass
class Heap:
    stones: int
    player: int


@dataclass(frozen=True)
class Heaps:
    """`Pile`, with states that have the default key for their contents."""

    weight: float = 0.0

    def initial(self):
        return Heap(10, 0)

    def to_move(self, heap):
        return heap.player

    def moves(self, heap):
        return range(1, min(3, heap.stones) + 1)

    def play(self, heap, take):
        return Heap(heap.stones - take, 1 - heap.player)

    def outcome(self, heap):
        return None if heap.stones else WIN if heap.player else LOSS

    def evaluate(self, heap):
        return self.weight * heap.stones


class Keyed(Pile):
    """Its tablebase's keys are of several kinds, and none is its table's key."""

    def key(self, state):
        return str(state[0]) + "ab"[state[1]] * 9

    def exact_key(self, state):
        stones, player = state
        kind = stones % 6
        if kind == 0:
            return stones, player
        if kind == 1:
            return (0x6B3D_A91C << 32) + stones, player  # It looks like a serial number.
        if kind == 2:
            return frozenset({stones, -1 - player})
        if kind == 3:
            return (1 << 70 + stones) + player
        return "a long string " * stones + "ab"[player] if kind == 4 else np.array([stones, player])


def check_piles(game, tablebase, make, jit, route):
    """The tablebase has every state with up to 12 stones."""
    for stones in range(13, 19):
        truth = endless_values(Pile(), (stones, 0))[stones, 0]
        for searcher in (gs.search, gs.solve):
            result = searcher(game, make(stones, 0), tablebase=tablebase, jit=jit)
            assert result.solved and result.stats.route == (route if jit else "python")
            check_claims(game, make(stones, 0), result, truth)
            assert result == searcher(game, make(stones, 0), tablebase=tablebase, jit=False)
            assert result.stats.nodes < searcher(game, make(stones, 0), jit=False).stats.nodes


@pytest.mark.filterwarnings("error")
def test_keys_of_every_kind_from_a_file(jit, tmp_path, monkeypatch):
    game = Keyed()
    gs.tabulate(game, roots=[(12, 0), (12, 1)]).save(tmp_path / "saved")
    tablebase = gs.Tablebase.load(tmp_path / "saved", game)
    check_piles(game, tablebase, lambda *state: state, jit, "object")
    if jit:  # No look-up below the root is left to Python.
        monkeypatch.setattr("gamesearch.jit.objects.fallback.Fallback._redo", None)
        assert gs.search(game, (18, 0), depth=6, tablebase=tablebase, jit=True).solved


def test_the_default_key_and_other_weights(jit):
    tablebase = gs.tabulate(Heaps(), roots=[Heap(12, 0), Heap(12, 1)], jit=jit)
    for weight in (0.5, 0.25, 0.125, 2.0, 3.0):
        check_piles(Heaps(weight), tablebase, Heap, jit, "object")
    # The first weight may be folded into the code. The others share one copy of the keys.
    assert len(parts_of(tablebase)[2].compiled_forms) <= 2


def test_an_exact_key_that_is_not_the_key(jit):
    game = ConnectFour(4, 3)
    tablebase = gs.tabulate(game, roots=[gs.replay(game, "1 1"), gs.replay(game, "2")], jit=False)
    state, truth = gs.replay(game, "1"), oracle(game, gs.replay(game, "1"))[0]
    result = gs.solve(game, state, tablebase=tablebase, jit=jit)
    assert result == gs.solve(game, state, tablebase=tablebase, jit=False)
    assert result.stats.route == ("numeric" if jit else "python")
    check_claims(game, state, result, truth)
    for each in gs.analyze(game, state, tablebase=tablebase, jit=jit):
        assert each.value == earlier(oracle(game, game.play(state, each.move))[0])


def test_threads_no_table_and_no_compile_for_another_tablebase(monkeypatch):
    state = next(node for node in range(999) if len(reachable(FOREST, node)) > 15)
    truth = oracle(FOREST, state)[0]
    for round_, root in enumerate(sorted(reachable(FOREST, state))[2:6]):
        tablebase = gs.tabulate(FOREST, root)
        for searcher in (gs.search, gs.solve):
            result = searcher(FOREST, state, tablebase=tablebase, threads=2, jit=True)
            assert (result.value, result.stats.route) == (truth, "numeric")
            assert searcher(FOREST, state, tablebase=tablebase, without=["table"]).value == truth
        if round_ == 0:
            monkeypatch.setattr("gamesearch.jit.kernels.Kernels._code", None)


@pytest.mark.parametrize("outcome", [0, WIN])
def test_a_finished_state_does_not_answer_for_another_with_its_key(outcome):
    graph = Graph(((2,), (), (3,), ()), (0, 0, 0, 0), (0, outcome, 0, LOSS))
    game = Disguised(graph, lambda node: 1 if node == 2 else node)
    assert gs.solve(game, tablebase=gs.tabulate(game, 1)).value == LOSS + 2


def test_what_is_refused():
    tablebase = gs.tabulate(Pile())
    for searcher in (gs.search, gs.deepen, gs.analyze, gs.solve):
        with pytest.raises(gs.OptionError, match="made for Pile, and this is Heaps"):
            searcher(Heaps(), tablebase=tablebase)
        with pytest.raises(gs.OptionError, match="differs in most"):
            searcher(Pile(most=2), tablebase=tablebase)
        with pytest.raises(gs.OptionError, match=r"Tablebase\.load"):
            searcher(Pile(), tablebase="pile.tablebase")
    with ThreadPoolExecutor(1) as executor, pytest.raises(gs.OptionError, match="executor"):
        gs.solve(Pile(), tablebase=tablebase, executor=executor)


def test_rules_that_change_while_deepen_is_paused():
    game = Pile(40)
    tablebase = gs.tabulate(game, (5, 0))
    results = gs.deepen(game, tablebase=tablebase)
    next(results)
    vars(game)["most"] = 2
    for call in (lambda: next(results), lambda: gs.search(game, tablebase=tablebase)):
        with pytest.raises(gs.OptionError, match="differs in most"):
            call()


@dataclass(frozen=True)
class Repeating(Graph):
    draw_by_repetition: int


def test_a_win_is_real_whatever_the_history():
    """The oracle is the game in which the states that have occurred too often are draws."""
    spoilt = looked_up = 0
    for seed in range(800):
        rng, graph, limit = random.Random(seed), with_estimates(cyclic_graph(seed, 9)), 2 + seed % 2
        game = Repeating(graph.children, graph.players, graph.values, limit)
        states = [rng.randrange(9)]
        while len(states) < 7 and game.outcome(states[-1]) is None:
            states.append(rng.choice(game.children[states[-1]]))
            if states.count(states[-1]) == limit:
                break
        *history, state = states[:-1] or [None]
        if state is None:
            continue
        certain = {each for each in states[:-1] if states[:-1].count(each) >= limit - 1}
        children = tuple(tuple(9 if c in certain else c for c in row) for row in game.children)
        ruled = Graph((*children, ()), (*game.players, 0), (*game.values, 0))
        truth = endless_values(ruled, state)[state]
        tablebase = gs.tabulate(game, roots=rng.sample(range(9), 2))
        spoilt += state in tablebase and tablebase.value(state) != truth
        result = gs.search(game, state, depth=6, history=history, tablebase=tablebase)
        looked_up += bool(certain) and result.stats.nodes == 1
        assert not result.solved or result.value == truth
        assert abs(result.value) < 10**9 or truth / result.value >= 1
        if result.solved and abs(truth) > 10**9:
            after = ruled.play(state, result.move)
            assert earlier(endless_values(ruled, after)[after]) == truth
        for each in gs.analyze(game, state, depth=4, history=history, tablebase=tablebase):
            after = ruled.play(state, each.move)
            assert not each.solved or each.value == earlier(endless_values(ruled, after)[after])
    assert spoilt > 5 and looked_up > 20


def test_solve_finds_a_long_win_beyond_a_cycle():
    chain = tuple((node + 1,) for node in range(2, 300))
    game = Graph(((1,), (0, 2), *chain, ()), (0,) * 301, (0,) * 300 + (WIN,))
    result = gs.solve(game, tablebase=gs.tabulate(game, 2))
    assert (result.value, len(result.line)) == (WIN - 300, 300)
