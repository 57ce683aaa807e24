import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import ConnectFour, Pig, TicTacToe
from tests.support.graphs import Graph, graphs, nested, oracle

GAME = TicTacToe()
TEXTBOOK = (gs.minimax, gs.negamax, gs.alphabeta, gs.pvs, gs.mtdf)


def best_moves(game, state, depth=None):
    def worth(move):
        value, _ = oracle(game, game.play(state, move), depth and depth - 1)
        return value - (value > 10**9) + (value < -(10**9))

    return {move for move in game.moves(state) if worth(move) == oracle(game, state, depth)[0]}


class PutFirst(Random):
    """A shuffle that puts one move first. Doing so for each move covers every tie-break."""

    def shuffle(self, moves):
        moves.sort(key=lambda move: move != self.move)


def possible_moves(player, game, state):
    player._random = order = PutFirst()
    moves = set()
    for order.move in game.moves(state):
        moves.add(player(game, state))
    return moves


def test_never_loses_at_tic_tac_toe_whatever_the_opponent_and_the_tie_breaks():
    player = gs.SearchPlayer(gs.solve, seed=0, table=gs.Table(1))

    @cache
    def outcomes(state, side):
        if GAME.outcome(state) is not None:
            return {GAME.outcome(state)}
        ours = GAME.to_move(state) == side
        moves = possible_moves(player, GAME, state) if ours else GAME.moves(state)
        return set().union(*(outcomes(GAME.play(state, move), side) for move in moves))

    assert outcomes(GAME.initial(), 0) == {gs.WIN, gs.DRAW}
    assert outcomes(GAME.initial(), 1) == {gs.LOSS, gs.DRAW}


@pytest.mark.parametrize(
    "searcher",
    [*TEXTBOOK, gs.search, gs.deepen, gs.analyze, gs.solve, gs.expectiminimax, gs.tabulate],
    ids=lambda f: f.__name__,
)
@settings(max_examples=25)
@given(game=graphs())
def test_a_seeded_player_picks_among_exactly_the_best_moves(searcher, game):
    if game.outcome(0) is None:
        player = gs.SearchPlayer(searcher, seed=0)
        possible, best = possible_moves(player, game, 0), best_moves(game, 0)
        if searcher is gs.tabulate and 0 < abs(oracle(game, 0)[0]) < 10**9:
            assert possible <= best  # It takes only the shortest ways to a payoff.
        else:
            assert possible == best


@given(graphs(), st.sampled_from(TEXTBOOK), st.integers(1, 4))
def test_ties_at_a_depth_are_ties_at_that_depth(game, searcher, depth):
    if game.outcome(0) is None:
        player = gs.SearchPlayer(searcher, seed=0, depth=depth)
        moves, best = possible_moves(player, game, 0), best_moves(game, 0, depth)
        # A proven value is not given up for an estimate that happens to equal it.
        assert moves <= best if player.last_result.solved else moves == best


@pytest.mark.parametrize("options", [{}, {"fail": "hard"}, {"depth": 2}, {"window": (0, 3)}])
def test_a_pruned_bound_is_not_a_tie(options):
    game, root = nested([[3], [3, 0]])
    assert possible_moves(gs.SearchPlayer(gs.alphabeta, seed=0, **options), game, root) == {0}


def test_a_slower_win_is_not_a_tie():
    game, root = nested([[[gs.WIN]], gs.WIN, [gs.WIN], gs.WIN])
    assert possible_moves(gs.SearchPlayer(gs.alphabeta, seed=0), game, root) == {1, 3}


def test_a_searcher_with_a_depth_of_its_own_is_not_asked_about_ties():
    def one_ply(game, state):
        return gs.alphabeta(game, state, depth=1, evaluate=lambda node: 0 if node != bad else -5)

    game, root = nested([[[9]], [[9]], [0]])
    bad = game.play(root, 2)
    assert possible_moves(gs.SearchPlayer(one_ply, seed=0), game, root) == {0}
    with_depth = gs.SearchPlayer(partial(gs.alphabeta, depth=3), seed=0)
    assert possible_moves(with_depth, game, root) == {0, 1}


def test_with_no_seed_it_plays_the_searchers_move(jit):
    player = gs.SearchPlayer(gs.alphabeta, jit=jit)
    state = gs.replay(GAME, "5")
    assert player(GAME, state) == 0
    assert player.last_result == gs.alphabeta(GAME, state, jit=jit)


def test_a_seed_repeats_and_equal_moves_are_equally_likely(jit):
    def replies(seed):
        player = gs.SearchPlayer(gs.solve, seed=seed, jit=jit, table=gs.Table(1))
        return [player(GAME, gs.replay(GAME, "1 5 9")) for _ in range(200)]

    assert replies(1) == replies(1) != replies(2)
    counts = Counter(replies(1))
    assert sorted(counts) == [1, 3, 5, 7]
    assert min(counts.values()) > 30


def test_the_last_result_is_for_the_move_played():
    player = gs.SearchPlayer(gs.alphabeta, seed=3, jit=False)
    state = gs.replay(GAME, "1 5")
    for _ in range(10):
        move, result = player(GAME, state), player.last_result
        assert result.move == result.line[0] == move
        assert GAME.outcome(gs.replay(GAME, result.line, state)) == result.value


@pytest.mark.parametrize("nodes", [0, 1, 50, 700])
def test_finding_ties_keeps_within_the_node_limit(nodes):
    game = ConnectFour()
    player = gs.SearchPlayer(gs.search, seed=0, nodes=nodes, jit=False, evaluate=lambda state: 0)
    assert player(game, game.initial()) in game.moves(game.initial())
    assert player.last_result.stats.nodes <= max(nodes, 1)


def test_finding_ties_shares_out_the_time_limit():
    asked = []

    def searcher(game, state, *, seconds):
        asked.append(seconds)
        return gs.minimax(game, state)

    game, root = nested([[1], [0], [0]])
    possible_moves(gs.SearchPlayer(searcher, seed=0, seconds=50), game, root)
    assert len(asked) > 3
    assert all(40 < seconds <= 50 for seconds in asked)
    assert min(asked) < max(asked)


def test_a_quick_win_does_not_make_it_solve_the_other_moves():
    game = ConnectFour()
    player = gs.SearchPlayer(gs.solve, seed=0, jit=False)
    assert possible_moves(player, game, gs.replay(game, "4 4 3 3")) == {1, 4}


def test_a_searcher_that_takes_a_seed_is_given_one():
    def moves(seed):
        player = gs.SearchPlayer(gs.mcts, seed=seed, playouts=20, jit=False)
        return [player(GAME, GAME.initial()) for _ in range(12)]

    assert moves(1) == moves(1) != moves(2)
    assert len(set(moves(1))) > 1


def test_a_tablebase_is_made_once():
    made = []

    def tabulate(game, state):
        made.append(state)
        return gs.tabulate(game, state, jit=False)

    player, state = gs.SearchPlayer(tabulate, seed=0), gs.replay(GAME, "1 5")
    while GAME.outcome(state) is None:
        state = GAME.play(state, player(GAME, state))
    assert (GAME.outcome(state), len(made)) == (gs.DRAW, 1)


def test_a_stopped_player_still_moves():
    stop = threading.Event()
    stop.set()
    assert gs.SearchPlayer(gs.search, seed=0, stop=stop, jit=False)(GAME, (0, 0)) in range(9)


def test_the_random_player_plays_every_legal_move_and_repeats_with_a_seed():
    def moves(seed):
        player = gs.RandomPlayer(seed=seed)
        return [player(GAME, gs.replay(GAME, "1 2")) for _ in range(60)]

    assert set(moves(1)) == set(range(2, 9))
    assert moves(1) == moves(1) != moves(2)


@pytest.mark.parametrize(
    ("searcher", "options", "message"),
    [
        ("search", {}, "searcher must be a function"),
        (gs.alphabeta, {"seconds": 1}, "'seconds'. Its options are: depth, evaluate"),
        (gs.alphabeta, {"depth": 0}, "depth must be"),
        (gs.alphabeta, {"fail": "softly"}, "fail must be"),
        (gs.alphabeta, {"table": 64}, "table must be"),
        (gs.search, {"seconds": -1}, "seconds must be"),
        (gs.deepen, {"nodes": -1}, "nodes must be"),
        (gs.search, {"seed": "x"}, "seed must be"),
        (gs.mcts, {"playouts": 1.5}, "playouts must be"),
    ],
)
def test_bad_options_fail_at_once(searcher, options, message):
    with pytest.raises(gs.OptionError, match=message):
        gs.SearchPlayer(searcher, **options)


def test_a_function_that_returns_a_move_is_no_searcher():
    with pytest.raises(gs.OptionError, match="is a player already"):
        gs.SearchPlayer(lambda game, state: 0)(GAME, GAME.initial())


@pytest.mark.parametrize("player", [gs.RandomPlayer(), gs.SearchPlayer(gs.alphabeta)], ids=str)
def test_there_is_no_move_when_it_is_nobodys_turn(player):
    with pytest.raises(gs.IllegalMoveError, match="the game is over"):
        player(GAME, gs.replay(GAME, "1 4 2 5 3"))
    pig = Pig()
    with pytest.raises(gs.GameError, match="Chance decides"):
        player(pig, gs.replay(pig, "roll"))


class Hinted(Graph):
    """The second move loses, which only `bounds` shows within the depth."""

    def bounds(self, node):
        return (gs.LOSS, gs.LOSS + 3 if node == self.children[0][1] else gs.WIN)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_move_that_the_bounds_condemn_is_no_tie(depth):
    graph, _ = nested([[[[0]]], [[[gs.LOSS]]], [[[0]]]])
    game = Hinted(graph.children, graph.players, graph.values)
    moves = {gs.SearchPlayer(gs.search, depth=depth, seed=seed)(game, 0) for seed in range(12)}
    assert moves == {0, 2}


def test_a_tablebase_player_takes_the_short_way_to_a_payoff():
    """Each step may go on or go back to the start, and both lead to the payoff of 5."""
    game = Graph((*((node + 1, 0) for node in range(20)), ()), (0,) * 21, (0,) * 20 + (5,))
    player = gs.SearchPlayer(gs.tabulate, seed=1)
    assert [player(game, node) for node in range(20)] == [0] * 20


class ArrayMoves(Graph):
    def moves(self, node):
        return [np.array([move, 0]) for move in super().moves(node)]

    def play(self, node, move):
        return super().play(node, move[0])


@pytest.mark.parametrize("searcher", [gs.search, gs.solve, gs.alphabeta])
def test_moves_may_be_arrays(searcher):
    graph, _ = nested([[1], [0], [1]])
    game = ArrayMoves(graph.children, graph.players, graph.values)
    assert {gs.SearchPlayer(searcher, seed=seed)(game, 0)[0] for seed in range(12)} == {0, 2}
    with ThreadPoolExecutor(1) as pool:
        assert gs.solve(game, executor=pool).value == 1
    with pytest.raises(gs.MatchError, match="not a legal move"):
        gs.match(game, lambda game, state: np.array([]), gs.RandomPlayer(), games=2, opening=0)


@pytest.mark.parametrize(("searcher", "options"), [(gs.search, {"depth": 1}), (gs.solve, {})])
@pytest.mark.parametrize("roots", [["1 5 9"], [f"1 5 9 {cell}" for cell in "234678"]])
def test_ties_are_found_with_a_tablebase(searcher, options, roots):
    game = TicTacToe()
    tablebase = gs.tabulate(game, roots=map(game.parse, roots), jit=False)
    player = gs.SearchPlayer(searcher, seed=1, tablebase=tablebase, jit=False, **options)
    state = game.parse("1 5 9")
    assert {game.move_name(state, player(game, state)) for _ in range(40)} == set("2468")
