"""`mcts` with a game's `payoffs` and `playout_weight`."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import CHANCE, LOSS, WIN
from tests.algorithms.test_mcts import Race
from tests.support.mcts_games import ListMaze, Maze, ThreeInAListMaze, ThreeInAMaze, network
from tests.support.wild_graphs import DiceGraph, dice_graph, earlier


@dataclass(frozen=True)
class PayoffGraph(DiceGraph):
    others: tuple

    def payoffs(self, node):
        return self.values[node], *self.others[node]


def payoff_graph(seed, endings):
    graph, rng = dice_graph(seed, 14, endings=endings), random.Random(seed)
    others = tuple((rng.choice(endings), rng.choice(endings)) for _ in graph.values)
    return PayoffGraph(*vars(graph).values(), others)


def backward_induction(game, node):
    """Each player takes the first of their best moves. A win counts as 1e9 in an average."""
    if not game.children[node]:
        return game.payoffs(node)
    after = [tuple(map(earlier, backward_induction(game, c))) for c in game.children[node]]
    if game.players[node] != CHANCE:
        return max(after, key=lambda payoffs: payoffs[game.players[node]])
    return tuple(np.array(game.odds[node]) @ np.array(after))


def liar(states, moves):
    return network([(state,) for state in states], moves, 3)


@pytest.mark.parametrize("options", [{}, {"network": liar, "batch": 3}], ids=["uct", "puct"])
@pytest.mark.parametrize("endings", [(-1, 0, 0, 1, 2.5), (WIN, LOSS, 0)], ids=["points", "wins"])
def test_proofs_agree_with_backward_induction_from_each_new_root(options, endings):
    solved = 0
    for seed in range(120):
        game, tree, node = payoff_graph(seed, endings), gs.MctsTree(), 0
        while game.children[node]:
            result = gs.mcts(game, node, playouts=seed % 3 * 20, tree=tree, **options)
            assert result.value == result.payoffs[0] and len(result.payoffs) == 3
            if result.solved:
                solved += len(result.line) > 1
                truth = backward_induction(game, node)
                assert result.payoffs == pytest.approx(truth, rel=0, abs=1e-5)
                assert result.winner is None or sorted(truth)[1] < truth[result.winner]
                if result.line:
                    after = backward_induction(game, game.play(node, result.move))
                    assert tuple(map(earlier, after)) == truth
            else:
                assert (result.winner, result.plies) == (None, None)
            node = game.play(node, result.moves[seed % len(result.moves)].move)
        assert gs.mcts(game, node, **options).payoffs == game.payoffs(node)
    assert solved > 20


class Shares:
    """A move gives 1 to the player of that number. Player 1's payoff is on another scale."""

    def initial(self):
        return 0, 0, 0

    def to_move(self, state):
        return sum(state) % 3

    def moves(self, state):
        return range(3)

    def play(self, state, move):
        return tuple(share + (player == move) for player, share in enumerate(state))

    def outcome(self, state):
        return state[0] if sum(state) == 12 else None

    def payoffs(self, state):
        return state[0], 500 + 100 * state[1], state[2]


def shares_network(states, moves):
    return np.array(states) / 4, np.full((len(states), 3), 1 / 3)


@pytest.mark.parametrize(
    "options",
    [{}, {"evaluate": lambda state: state}, {"network": shares_network, "batch": 4}],
    ids=["playouts", "evaluate", "network"],
)
def test_each_player_plays_for_themselves(options):
    for player, state in enumerate([(0, 0, 0), (1, 0, 0), (1, 1, 0)]):
        result = gs.mcts(Shares(), state, playouts=400, **options)
        assert (result.move, result.solved) == (player, False)
        assert result.payoffs == result.moves[0].payoffs
        assert "mean payoffs" in str(result)


def test_a_network_must_give_a_value_for_each_player():
    with pytest.raises(gs.GameError, match=r"wrong shape.*each of the 3 players"):
        gs.mcts(Shares(), network=network)


def test_the_winner_may_be_any_player():
    game = PayoffGraph(
        ((1, 2), (), ()), (2, 0, 0), (0, WIN, LOSS), (), ((), (LOSS, LOSS), (LOSS, WIN))
    )
    result = gs.mcts(game)
    assert (result.move, result.winner, result.plies) == (1, 2, 1)
    assert result.payoffs == (LOSS + 1, LOSS + 1, WIN - 1)


@pytest.mark.parametrize(
    ("games", "options"),
    [
        ((Maze(), ListMaze()), {}),
        ((ThreeInAMaze(), ThreeInAListMaze()), {}),
        (
            (ThreeInAMaze(), ThreeInAListMaze()),
            {"network": partial(network, players=3), "batch": 6},
        ),
    ],
    ids=["weights", "payoffs", "network"],
)
def test_every_route_gives_the_same_result(games, options):
    routes = (games[0], tuple, False), (games[0], tuple, True), (games[1], list, True)
    for seed in range(8):
        results = [
            gs.mcts(game, kind((0, seed + 3)), playouts=100, seed=seed, jit=jit, **options)
            for game, kind, jit in routes
        ]
        assert results[0] == results[1] == results[2]
        assert [each.stats.route for each in results] == ["python", "numeric", "object"]


@dataclass(frozen=True)
class Loaded(Race):
    weights: tuple = ()

    def playout_weight(self, state, move):
        return self.weights[move]


@pytest.mark.parametrize(
    ("weights", "shares"),
    [((1, 0, 3), (0.25, 0, 0.75)), ((0, 1e-300, 0), (0, 1, 0)), ((0, 0, 0), (1 / 3,) * 3)],
)
def test_playouts_follow_the_weights(weights, shares):
    drawn = Counter()

    class Watched(Loaded):
        def play(self, state, move):
            drawn[move] += state[0] > 10
            return super().play(state, move)

    result = gs.mcts(Watched(plies=300, weights=weights), playouts=9)
    assert [drawn[move] / drawn.total() for move in range(3)] == pytest.approx(shares, abs=0.03)
    assert all(each.visits for each in result.moves)  # The tree still tries every move.


@pytest.mark.parametrize(
    "weights", [(1, -1, 1), (1, math.nan, 1), (1, math.inf, 1), (1e308,) * 3], ids=str
)
def test_bad_weights_are_named(weights):
    with pytest.raises(gs.GameError, match=r"playout_weight.* state \(1, "):
        gs.mcts(Loaded(weights=weights))
