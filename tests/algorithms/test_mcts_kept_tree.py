import copy
import pickle
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

import gamesearch as gs
from gamesearch.games import TicTacToe
from tests.algorithms.test_mcts import Race, assert_honest
from tests.support.mcts_games import ListMaze, Maze, network, uniform
from tests.support.wild_graphs import Pile, cyclic_graph, dice_graph, endless_values, expected

LAST_STONE = gs.WIN


def inherited(result):
    """The visits that came from earlier searches."""
    return sum(each.visits for each in result.moves) - result.playouts


def test_the_visits_below_the_move_are_kept_and_the_rest_freed(jit):
    game, tree = TicTacToe(), gs.MctsTree()
    first = gs.mcts(game, playouts=500, tree=tree, jit=jit)
    assert first == gs.mcts(game, playouts=500, jit=jit)
    before, state = len(tree), game.play(game.initial(), first.move)
    second = gs.mcts(game, state, playouts=0, tree=tree, jit=jit)
    assert inherited(second) == first.moves[0].visits - 1  # One playout came before its children.
    assert second.move == first.line[1] and 0 < len(tree) < before
    for move in first.line[1:3]:
        state = game.play(state, move)
    third = gs.mcts(game, state, playouts=10, tree=tree, jit=jit)
    assert third.playouts == 10 and inherited(third) > 0


def test_a_state_that_is_not_in_the_tree_starts_afresh():
    game, tree = Race(), gs.MctsTree()
    gs.mcts(game, (4, 0), playouts=100, tree=tree)
    assert gs.mcts(game, (0, 0), playouts=100, tree=tree) == gs.mcts(game, (0, 0), playouts=100)
    tree.clear()
    assert len(tree) == 0


@pytest.mark.parametrize("options", [{}, {"network": uniform, "batch": 3}], ids=["uct", "puct"])
def test_proofs_hold_from_each_new_root(options):
    options = options or {"playout_plies": 10}
    reused_wins = 0
    for seed in range(150):
        for game in dice_graph(seed, 16), cyclic_graph(seed, 12):
            tree, state, choose = gs.MctsTree(), 0, random.Random(seed).choice
            for _ in range(4):
                result = gs.mcts(game, state, playouts=12, megabytes=0.02, tree=tree, **options)
                has_dice = hasattr(game, "odds")
                truth = expected(game, state) if has_dice else endless_values(game, state)[state]
                assert_honest(result, truth)
                reused_wins += (result.plies or 0) > 1 and not result.playouts
                if not result.moves:
                    break
                state = game.play(state, choose(result.moves).move)
    assert reused_wins > 10


def test_a_win_comes_nearer_with_each_move():
    game, tree = Pile(9), gs.MctsTree()
    result, state = gs.mcts(game, tree=tree), game.initial()
    for plies in range(result.plies - 1, 0, -1):
        state = game.play(state, result.move)
        result = gs.mcts(game, state, tree=tree)
        assert (result.winner, result.plies, result.playouts) == (0, plies, 0)


class Changeable(Pile):
    def outcome(self, state):
        return None if state[0] else LAST_STONE if state[1] else -LAST_STONE


def test_other_rules_start_afresh(monkeypatch):
    tree = gs.MctsTree()
    assert gs.mcts(Pile(6), tree=tree).winner == 0
    assert gs.mcts(Pile(6), tree=tree).playouts == 0
    assert gs.mcts(Pile(6, most=2), tree=tree).winner == 1

    game = Changeable(5)
    assert gs.mcts(game, tree=tree).winner == 0
    monkeypatch.setitem(globals(), "LAST_STONE", gs.LOSS)
    assert gs.mcts(game, tree=tree).winner == 1
    vars(game)["most"] = 2
    assert gs.mcts(game, tree=tree).winner == 0


ODDS = [0.5, 0.5]


class Toss(Race):
    def to_move(self, state):
        return gs.CHANCE

    def chances(self, state):
        return list(enumerate(ODDS))


def test_other_odds_start_afresh(monkeypatch):
    game, tree = Toss(plies=1), gs.MctsTree()
    assert gs.mcts(game, tree=tree).value == -0.5
    monkeypatch.setitem(globals(), "ODDS", [0.25, 0.75])
    assert gs.mcts(game, tree=tree).value == -0.75


@dataclass
class Weighted:
    weight: float

    def __call__(self, state):
        return self.weight * state[1]

    def network(self, states, moves):
        return uniform(states, moves)


def test_another_way_to_judge_leaves_starts_afresh():
    tree, weighted = gs.MctsTree(), Weighted(1)

    def is_reused(**options):
        return inherited(gs.mcts(Race(), playouts=20, tree=tree, **options)) > 0

    def ways():
        yield from ({}, {"playout_plies": 3}, {"evaluate": weighted})
        weighted.weight = 2
        yield from ({"evaluate": weighted}, {"network": network})
        yield from ({"network": each.network} for each in (weighted, Weighted(2)))

    for options in ways():
        assert (is_reused(**options), is_reused(**options)) == (False, True)


def test_a_root_that_was_changed_in_place_is_not_trusted():
    tree, state = gs.MctsTree(), [0, 10]
    gs.mcts(ListMaze(), state, playouts=50, tree=tree)
    state[1] = 22
    assert gs.mcts(ListMaze(), state, playouts=50, tree=tree) == gs.mcts(
        ListMaze(), state, playouts=50
    )


class Side:
    def __init__(self):
        self.name = "a player"


class Twins:
    """The two sides are alike, and only `is` tells them apart."""

    sides = Side(), Side()

    def initial(self):
        return 5, self.sides[0]

    def to_move(self, state):
        return 0 if state[1] is self.sides[0] else 1

    def moves(self, state):
        return range(1, min(3, state[0]) + 1)

    def play(self, state, take):
        return state[0] - take, self.sides[1 - self.to_move(state)]

    def outcome(self, state):
        return None if state[0] else gs.WIN if self.to_move(state) else gs.LOSS


def test_states_that_differ_only_by_identity_are_told_apart():
    game, tree = Twins(), gs.MctsTree()
    assert [gs.mcts(game, (5, side), tree=tree).winner for side in game.sides] == [0, 1]


def test_moves_may_come_in_another_order():
    class Shuffled(Pile):
        def moves(self, state):
            return random.sample(moves := super().moves(state), len(moves))

    game, tree = Shuffled(13), gs.MctsTree()
    gs.mcts(game, playouts=40, tree=tree)
    result = gs.mcts(game, (10, 1), tree=tree)
    assert (result.move, result.winner) == (2, 1) and inherited(result) > 0


def test_a_tree_may_pass_between_routes():
    def play(jits):
        tree = gs.MctsTree()
        return [gs.mcts(Maze(), (0, 10), playouts=30, tree=tree, jit=jit) for jit in jits]

    assert play([False, True, False]) == play([False] * 3)


def test_memory_is_bounded_from_move_to_move():
    game, tree, state = Race(width=30, plies=99), gs.MctsTree(), (0, 0)
    options = {"evaluate": lambda state: state[1] / 1000, "tree": tree, "playouts": 250}
    gs.mcts(game, (50, 0), **options | {"playouts": 1})
    tracemalloc.start()
    try:
        for _ in range(4):
            result = gs.mcts(game, state, megabytes=0.25, **options)
            assert len(tree) > 900
            state = game.play(state, result.move)
        assert tracemalloc.get_traced_memory()[1] < 0.27 * 2**20
    finally:
        tracemalloc.stop()
    assert inherited(result) > 0
    assert inherited(gs.mcts(game, state, megabytes=0.001, **options)) == 0


def test_threads_may_share_a_tree():
    game, tree = TicTacToe(), gs.MctsTree()

    def search(seed):
        return gs.mcts(game, playouts=5000, seed=seed, tree=tree, jit=True)

    with ThreadPoolExecutor(3) as executor:
        results = list(executor.map(search, range(30)))
    for result in results:
        assert result.value == 0 or not result.solved
        assert {each.proven for each in result.moves} <= {0, None}
    assert any(map(inherited, results))


def test_a_copy_is_empty():
    gs.mcts(Race(), playouts=10, tree=(tree := gs.MctsTree()))
    assert len(tree) > 0 == len(pickle.loads(pickle.dumps(tree))) == len(copy.deepcopy(tree))


@pytest.mark.parametrize(
    "given", [{}, {"tree": gs.MctsTree()}, {"tree": None}], ids=["own", "given", "none"]
)
def test_a_player_keeps_its_tree_through_a_game(given):
    game = Race()
    player = gs.SearchPlayer(gs.mcts, playouts=100, **given)
    state = game.play(game.initial(), player(game, game.initial()))
    fresh = player.fresh(0)
    player(game, state), fresh(game, state)
    assert (inherited(player.last_result) > 0) == (given != {"tree": None})
    assert inherited(fresh.last_result) == 0
    assert "MctsTree" not in repr(player)


def test_a_player_that_is_asked_again_has_begun_another_game():
    player = gs.SearchPlayer(gs.mcts, playouts=50)
    results = [(player(Race(), (0, 0)), player.last_result) for _ in range(2)]
    assert results[0] == results[1]


def test_a_match_does_not_depend_on_where_its_games_run():
    players = [
        gs.SearchPlayer(gs.mcts, playouts=20, jit=False),
        gs.SearchPlayer(gs.mcts, playouts=20, network=uniform, batch=4, noise=0.25, jit=False),
    ]
    alone = gs.match(TicTacToe(), *players, games=4, seed=1)
    with ThreadPoolExecutor(2) as executor:
        shared = gs.match(TicTacToe(), *players, games=4, seed=1, executor=executor)
    assert [(g.moves, g.nodes) for g in alone.records] == [
        (g.moves, g.nodes) for g in shared.records
    ]
