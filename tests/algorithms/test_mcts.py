import pickle
import threading
import tracemalloc
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch import CHANCE, LOSS, WIN
from gamesearch.games import TicTacToe
from tests.support.graphs import FOREST, Graph, nested, oracle, positions
from tests.support.wild_graphs import (
    DICE,
    DiceGraph,
    Pile,
    cyclic_graph,
    dice_graph,
    earlier,
    endless_values,
    expected,
)

seeds = st.integers(0, 10**6)


@dataclass(frozen=True)
class Race:
    """Each move adds 0 to `width - 1` to the mover's score. It is far too big to be proved."""

    width: int = 3
    scale: float = 1
    offset: float = 0
    plies: int = 20

    def initial(self):
        return 0, 0

    def to_move(self, state):
        return state[0] // 2 % 2  # Two moves a turn.

    def moves(self, state):
        return range(self.width)

    def play(self, state, move):
        return state[0] + 1, state[1] + (-move if self.to_move(state) else move)

    def outcome(self, state):
        return state[1] * self.scale + self.offset if state[0] == self.plies else None


def assert_honest(result, truth):
    if not result.solved:
        assert (result.winner, result.plies) == (None, None)
        assert abs(result.value) < 10**9
    elif result.bound is gs.Bound.EXACT:
        assert result.value == pytest.approx(float(truth), rel=0, abs=1e-6)
    elif result.bound is gs.Bound.LOWER:
        assert 10**9 < result.value <= truth and result.winner == 0
    else:
        assert truth <= result.value < -(10**9) and result.winner != 0


@given(data=st.data(), seed=seeds)
def test_small_games_are_solved(jit, data, seed):
    game, state = data.draw(positions(jit))
    result = gs.mcts(game, state, seed=seed, jit=jit)
    assert result.solved
    assert_honest(result, oracle(game, state)[0])
    assert len(result.line) <= (result.plies or 100)
    for move in result.line:
        state = game.play(state, move)
    assert game.outcome(state) == result.value or result.plies is not None
    assert result.plies is None or game.outcome(state) == (WIN if result.value > 0 else LOSS)


@given(position=positions(False), nodes=st.integers(0, 60), seed=seeds)
def test_a_search_cut_short_claims_nothing_false(position, nodes, seed):
    game, state = position
    result = gs.mcts(game, state, nodes=nodes, seed=seed)
    assert_honest(result, oracle(game, state)[0])
    assert result.stats.nodes <= max(nodes, 1)
    assert sorted(each.move for each in result.moves) == list(game.moves(state))
    assert result.move == (result.moves[0].move if result.moves else None)
    for each in result.moves:
        if each.proven is not None and abs(each.proven) < 10**9:
            assert each.proven == oracle(game, game.play(state, each.move))[0]


@pytest.mark.parametrize(
    ("make_game", "true_value", "options"),
    [
        (dice_graph, lambda game: expected(game, 0), {"playouts": 100}),
        (
            cyclic_graph,
            lambda game: endless_values(game, 0)[0],
            {"playouts": 50, "playout_plies": 10},
        ),
    ],
    ids=["chance", "cycles"],
)
def test_proofs_hold_with_chance_and_with_cycles(make_game, true_value, options):
    proved_wins, unproved = set(), 0
    for seed in range(300):
        game = make_game(seed, 12)
        result = gs.mcts(game, seed=seed, **options)
        assert_honest(result, true_value(game))
        unproved += not result.solved
        if result.solved and (result.plies or 0) > 1:  # Not just a look at the root's children.
            proved_wins.add((seed, result.value > 0))
    assert len(proved_wins) >= 10 and {is_win for _, is_win in proved_wins} == {True, False}
    assert unproved >= 10


@given(seed=seeds)
def test_small_games_of_chance_with_payoffs_are_solved(seed):
    game = dice_graph(seed, 8, endings=(-3, 0, 1, 2.5))
    result = gs.mcts(game, seed=seed)
    assert result.solved
    assert result.value == pytest.approx(float(expected(game, 0)))
    assert result.winner is None or game.players[0] != CHANCE or not game.children[0]


@given(seed=seeds, node=st.integers(0, len(DICE.children) - 1))
def test_one_seed_gives_one_result_on_both_paths(seed, node):
    for game, state in (DICE, node), (FOREST, node), (TicTacToe(), None):
        options = {"seed": seed, "playouts": 60, "megabytes": 0.005}
        python, compiled = (gs.mcts(game, state, jit=jit, **options) for jit in (False, True))
        assert python == compiled


def test_the_tree_grows_alike_on_both_paths():
    python, compiled = (gs.mcts(TicTacToe(), playouts=2000, jit=jit) for jit in (False, True))
    assert python == compiled == pickle.loads(pickle.dumps(compiled))
    assert sum(each.visits for each in python.moves) == python.playouts == 2000
    assert python != gs.mcts(TicTacToe(), playouts=2000, seed=1)


@pytest.mark.parametrize("seed", range(5))
def test_it_does_not_count_on_a_helpful_opponent(jit, seed):
    game = TicTacToe()
    state = game.parse("XX..O....")
    assert game.move_name(state, gs.mcts(game, state, playouts=50, seed=seed, jit=jit).move) == "3"


def test_it_proves_tic_tac_toe_a_draw():
    result = gs.mcts(TicTacToe(), playouts=10**9, jit=True)
    assert (result.solved, result.value, result.winner) == (True, 0, None)


def test_the_same_player_may_move_twice():
    game, root = nested([(0, [1, 9]), 5])
    assert gs.mcts(game, root).value == 9


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 5000)])
def test_margins_of_any_scale_for_either_player(scale, offset):
    game = Race(scale=scale, offset=offset, plies=12)
    for state in (0, 0), (2, 0):
        result = gs.mcts(game, state, playouts=600)
        assert result.move == 2 and not result.solved
        assert min(each.visits for each in result.moves) > 10


@pytest.mark.parametrize(("safe", "move"), [(0.6, 1), (0.9, 0)])
def test_events_come_as_often_as_their_probabilities(safe, move):
    game = DiceGraph(
        ((1, 2), (), (3, 4), (), ()),
        (0, 0, CHANCE, 0, 0),
        (0, safe, 0, WIN, LOSS),
        ((), (), (0.875, 0.125), (), ()),
    )
    result = gs.mcts(game, playouts=3000)
    assert (result.move, result.solved, result.winner) == (move, False, None)
    assert next(m.mean for m in result.moves if m.move == 1) == pytest.approx(0.75, abs=0.04)
    at_chance = gs.mcts(game, 2, playouts=3000)
    assert at_chance.move is None and at_chance.value == pytest.approx(0.75, abs=0.04)


def test_endless_playouts_end_as_draws():
    game = Graph(((0, 0),), (0,), (7,))
    result = gs.mcts(game, playouts=20)
    assert (result.value, result.solved, result.playouts) == (0, False, 20)
    assert gs.mcts(game, playouts=20, evaluate=game.evaluate).value == 7


def test_an_evaluator_replaces_playouts():
    plies = []

    def evaluate(state):
        plies.append(state[0])
        return -state[1]

    assert gs.mcts(Race(), playouts=3, evaluate=evaluate).move == 0
    assert plies == [1, 1, 1]
    gs.mcts(Race(), playouts=3, evaluate=evaluate, playout_plies=4)
    assert plies[3:] == [5, 5, 5]


def test_a_long_forced_game():
    result = gs.mcts(Pile(200, most=1), playout_plies=0)
    assert (result.winner, result.plies, len(result.line)) == (1, 200, 200)


class Tightrope(Pile):
    """As `Pile(most=1)`, but each player may also give up."""

    def moves(self, state):
        return 0, 1

    def play(self, state, move):
        return state[0] - 1 if move else 0, 1 - state[1] if move else state[1]


@pytest.mark.parametrize("game", [Pile(1801, most=1), Tightrope(1801)], ids=["one move", "two"])
def test_a_forced_line_is_followed_once(game):
    result = gs.mcts(game)
    assert (result.winner, result.plies, result.bound) == (0, 1801, gs.Bound.EXACT)
    assert result.stats.nodes < 5 * 1801


def test_an_endless_forced_line_is_not_followed():
    result = gs.mcts(Graph(((0,),), (0,), (0,)), playouts=50, playout_plies=0)
    assert result.playouts == 50 and result.stats.nodes < 5000


def test_many_moves():
    assert gs.mcts(Race(width=1000, plies=1)).move == 999


def test_memory_is_bounded_and_playouts_go_on():
    def peak(**options):
        tracemalloc.start()
        try:
            result = gs.mcts(Race(width=50), evaluate=lambda state: 0, **options)
            assert result.playouts == options["playouts"]
            return tracemalloc.get_traced_memory()[1] / 2**20
        finally:
            tracemalloc.stop()

    assert peak(playouts=300, megabytes=0.1) < 0.13 < peak(playouts=300)
    assert peak(playouts=10) < 0.13


@pytest.mark.parametrize("limit", [{"seconds": 0}, {"nodes": 1}, {"playouts": 0}])
def test_there_is_always_a_move(jit, limit):
    result = gs.mcts(TicTacToe(), jit=jit, **limit)
    assert result.move in TicTacToe().moves(TicTacToe().initial())
    assert not result.solved and len(result.moves) == 9


def test_progress_can_stop_it():
    stop, reports = threading.Event(), []
    result = gs.mcts(
        Race(), stop=stop, progress=lambda so_far: (reports.append(so_far), stop.set())
    )
    assert reports[0].playouts == result.playouts and reports[-1] is result


def test_the_default_limit():
    assert gs.mcts(Race(width=2, plies=100), evaluate=lambda state: 0).playouts == 10_000


def test_a_state_with_no_moves():
    class Stuck(Race):
        def moves(self, state):
            return range(2 if state[0] < 3 else 0)

    with pytest.raises(gs.GameError, match=r"no move.*\(3, "):
        gs.mcts(Stuck())


@pytest.mark.parametrize(
    "option",
    [
        {"playouts": -1},
        {"playouts": 1.5},
        {"seed": "a"},
        {"exploration": -1},
        {"exploration": float("inf")},
        {"playout_plies": -1},
        {"megabytes": 0},
        {"evaluate": 3},
        {"stop": threading.Event},
        pytest.param({"seconds": -(10**400)}, id="seconds"),
    ],
    ids=str,
)
def test_bad_options_are_named(option):
    with pytest.raises(gs.OptionError, match=next(iter(option))):
        gs.mcts(Race(), **option)


def test_an_exact_distance_comes_with_a_line_that_achieves_it():
    children = ((2, 1), (3, 4), (5, 4), (4,), (7, 6), (6,), (7, 8), (8,), ())
    game = Graph(children, (0, 0, 1, 0, 1, 1, 0, 0, 0), (0,) * 8 + (LOSS,))
    results = [gs.mcts(game, seed=seed) for seed in range(30)]
    exact = [result for result in results if result.bound is gs.Bound.EXACT]
    assert exact
    assert {(each.move, each.plies, len(each.line)) for each in exact} == {(1, 5, 5)}


def test_a_proven_win_does_not_begin_with_a_loop():
    game = Graph(((1, 0), (4,), (2,), (0, 2, 3), (2, 3, 5), ()), (0,) * 6, (0,) * 5 + (WIN,))
    for seed in range(20):
        result = gs.mcts(game, seed=seed, playout_plies=50)
        assert (result.line, result.value) == ((0, 0, 2), WIN - 3)
        assert (result.moves[0].move, result.moves[0].proven) == (0, WIN - 3)


def test_the_move_of_a_proven_result_bears_it_out_on_graphs_with_cycles():
    for seed in range(400):
        game = cyclic_graph(seed, 9)
        result, truth = gs.mcts(game, playouts=60, playout_plies=5), endless_values(game, 0)
        assert_honest(result, truth[0])
        if result.plies:
            after = game.play(0, result.move)
            assert after != 0 and abs(truth[after]) > abs(result.value)
            assert result.bound is not gs.Bound.EXACT or earlier(truth[after]) == result.value


def test_limits_too_large_for_a_float_are_no_limits():
    assert gs.mcts(Pile(3), seconds=10**400, megabytes=10**400).winner == 0
