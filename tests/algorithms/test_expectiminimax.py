from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch import CHANCE, LOSS, WIN
from tests.support.graphs import Graph, oracle, positions
from tests.support.wild_graphs import DICE, DiceGraph, dice_graph, expected

depths = st.none() | st.integers(0, 6)


def gamble(odds, outcomes, safe=LOSS):
    """Player 0 takes `safe`, or throws for one of the outcomes."""
    count = len(outcomes)
    return DiceGraph(
        ((1, 2), (), tuple(range(3, 3 + count)), *[()] * count),
        (0, 0, CHANCE, *[0] * count),
        (0, safe, 0, *outcomes),
        ((), (), odds, *[()] * count),
    )


@given(data=st.data(), depth=depths, win=st.sampled_from([10**9, 1, 50]))
def test_value_is_the_oracles(jit, data, depth, win):
    game = DICE if jit else dice_graph(data.draw(st.integers(0, 10**6)), 12)
    node = data.draw(st.integers(0, len(game.children) - 1))
    result = gs.expectiminimax(game, node, depth=depth, win=win, jit=jit)
    truth = expected(game, node, depth, win)
    assert result.value == pytest.approx(float(truth), rel=0, abs=1e-6)
    assert (result.plies is not None) == (abs(truth) > 10**9)
    assert result.solved or depth is not None
    if result.move is None:
        assert game.players[node] == CHANCE or not game.children[node] or depth == 0
    else:
        after = expected(game, game.play(node, result.move), depth and depth - 1, win)
        assert abs(after - truth) <= (1 if result.plies else 1e-6)


@given(node=st.integers(0, len(DICE.children) - 1), depth=depths)
def test_both_paths_do_the_same_work(node, depth):
    python, compiled = (gs.expectiminimax(DICE, node, depth=depth, jit=j) for j in (False, True))
    assert python == compiled


@given(position=positions(False), depth=depths)
def test_without_chance_it_is_minimax(position, depth):
    result = gs.expectiminimax(*position, depth=depth)
    assert (result.value, result.line) == oracle(*position, depth)
    assert result == gs.minimax(*position, depth=depth)


def test_a_likely_win_is_no_forced_win():
    result = gs.expectiminimax(gamble((0.875, 0.125), (WIN, LOSS)))
    assert (result.value, result.line) == (750_000_000, (1,))
    assert (result.winner, result.plies, result.solved) == (None, None, True)
    assert "expected value 750000000" in str(result)
    assert gs.expectiminimax(gamble((1.0, 1e-30), (WIN, LOSS))).plies is None


def test_a_win_that_no_event_spoils_keeps_its_distance():
    result = gs.expectiminimax(gamble((0.5, 0.5, 0), (WIN, WIN, LOSS)))
    assert (result.value, result.winner, result.plies) == (WIN - 2, 0, 2)


def test_win_sets_how_much_a_chance_of_winning_is_worth():
    game = gamble((0.25, 0.75), (WIN, 0), safe=10)
    assert gs.expectiminimax(game).move == 1
    assert gs.expectiminimax(game, win=20).move == 0


def test_probabilities_may_be_fractions_or_rounded():
    assert gs.expectiminimax(gamble((Fraction(1, 4), Fraction(3, 4)), (4, 8))).value == 7
    assert gs.expectiminimax(gamble((0.1,) * 10, (3,) * 10)).value == 3


@pytest.mark.parametrize("searcher", [gs.expectiminimax, gs.mcts])
@pytest.mark.parametrize(
    ("odds", "fault"),
    [
        ((0.5, 0.4), "a total of 0.9"),
        ((1, 1), "a total of 2"),
        ((1.5, -0.5), "probability of -0.5"),
        ((float("nan"), 1), "probability of nan"),
        (("half", 0.5), "probability of 'half'"),
    ],
)
def test_bad_probabilities(searcher, odds, fault):
    with pytest.raises(gs.GameError, match=f"{fault} in the state 2.*sum to 1"):
        searcher(gamble(odds, (1, 2)))


@pytest.mark.parametrize("searcher", [gs.expectiminimax, gs.mcts])
def test_chance_needs_chances(searcher):
    with pytest.raises(gs.GameError, match="no `chances` method"):
        searcher(Graph(((1,), ()), (CHANCE, 0), (0, 0)))


@pytest.mark.parametrize("searcher", [gs.minimax, gs.alphabeta, gs.tabulate])
def test_other_searchers_say_which_handle_chance(searcher):
    with pytest.raises(gs.GameError, match="`expectiminimax` or `mcts`"):
        searcher(gamble((0.5, 0.5), (1, 2)))


def test_endless_throws_need_a_depth():
    game = DiceGraph(((0, 1), ()), (CHANCE, 0), (0, 8), ((0.5, 0.5), ()))
    assert gs.expectiminimax(game, depth=3).value == 7
    with pytest.raises(gs.LimitError, match="search to a depth"):
        gs.expectiminimax(game)


@pytest.mark.parametrize("win", [0, -1, WIN, "1", float("nan")])
def test_bad_win(win):
    with pytest.raises(gs.OptionError, match="win must be"):
        gs.expectiminimax(DICE, win=win)


@pytest.mark.parametrize("searcher", [gs.expectiminimax, gs.mcts])
@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("chooser", "payoffs", "is_won"),
    [("loser", (10, -2), False), ("loser", (10, 2), True), ("winner", (1, -2), True)],
)
def test_a_winner_is_named_only_if_no_throw_can_undo_it(searcher, side, chooser, payoffs, is_won):
    winner = 0 if side > 0 else 1
    game = gamble((0.5, 0.5), [side * each for each in payoffs], safe=side)
    game = replace(game, players=(winner if chooser == "winner" else 1 - winner, *game.players[1:]))
    result = searcher(game)
    assert (result.value, result.move, result.solved) == (side, 0, True)
    assert result.winner == (winner if is_won else None)


def worst_luck(game, node, winner):
    """The value if chance, too, plays against `winner`."""
    if not game.children[node]:
        return game.values[node]
    odds = game.odds[node] if game.players[node] == CHANCE else [1] * 3
    children = [child for child, p in zip(game.children[node], odds, strict=False) if p]
    maximising = winner == 1 if game.players[node] == CHANCE else game.players[node] == 0
    return (max if maximising else min)(worst_luck(game, child, winner) for child in children)


@pytest.mark.parametrize("searcher", [gs.expectiminimax, gs.mcts])
def test_a_winner_wins_with_the_worst_of_luck(searcher):
    games = [dice_graph(seed, 9, endings=(-9, -2, -1, 1, 2, 9)) for seed in range(600)]
    winners = [(game, searcher(game).winner) for game in games]
    named = [(worst_luck(game, 0, w), w) for game, w in winners if w is not None]
    assert len(named) > 100
    assert all(value > 0 if winner == 0 else value < 0 for value, winner in named)
