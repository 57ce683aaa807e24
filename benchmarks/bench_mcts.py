"""`mcts` against OpenSpiel's C++ `MCTSBot` on Connect Four: speed, and strength at equal playouts.

GAMESEARCH_GAMES sets the length of each match.
"""

import math
import os
import time

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour

pyspiel = pytest.importorskip("pyspiel")

GAME = ConnectFour()
PEER = pyspiel.load_game("connect_four")


def peer_bot(playouts, seed, exploration=2.0):
    """With one random rollout for each playout, and with proofs backed up, as in `mcts`."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(PEER, rollouts, exploration, playouts, 1000, True, seed, False)


@pytest.mark.parametrize("playouts", [1000, 100_000])
def test_playouts_a_second(figures, playouts):
    def work():
        compile_seconds = gs.mcts(GAME, playouts=1).stats.compile_seconds
        ours = theirs = math.inf
        for seed in range(5):
            start = time.perf_counter()
            assert gs.mcts(GAME, playouts=playouts, seed=seed).playouts == playouts
            ours = min(ours, time.perf_counter() - start)

            bot, state = peer_bot(playouts, seed), PEER.new_initial_state()
            start = time.perf_counter()
            assert bot.mcts_search(state).explore_count == playouts
            theirs = min(theirs, time.perf_counter() - start)
        yield {
            "playouts": playouts,
            "gamesearch, a second": playouts / ours,
            "OpenSpiel, a second": playouts / theirs,
            "times as fast": theirs / ours,
            "compile seconds": round(compile_seconds, 1),
        }

    [row] = figures(work)
    assert row["times as fast"] >= 5


def points(playouts, exploration, seed):
    """Our points from one game. We start in every other one."""
    side, bot = seed % 2, peer_bot(playouts, seed, exploration)
    state, peer_state = GAME.initial(), PEER.new_initial_state()
    while GAME.outcome(state) is None:
        if GAME.to_move(state) == side:
            move_seed = 100 * seed + peer_state.move_number()
            column = gs.mcts(GAME, state, playouts=playouts, seed=move_seed).move
        else:
            column = bot.step(peer_state)
        state = GAME.play(state, column)
        peer_state.apply_action(column)
    assert peer_state.returns()[0] * gs.WIN == GAME.outcome(state)
    return (peer_state.returns()[side] + 1) / 2


@pytest.mark.parametrize(
    ("playouts", "exploration", "games"),
    [(100, 2.0, 600), (1000, 2.0, 200), (1000, 1.4, 200), (10_000, 2.0, 20)],
)
def test_strength_at_equal_playouts(figures, playouts, exploration, games):
    games = int(os.environ.get("GAMESEARCH_GAMES", games))

    def work():
        results = [points(playouts, exploration, seed) for seed in range(games)]
        score = sum(results) / games
        variance = sum((result - score) ** 2 for result in results) / games
        yield {
            "playouts": playouts,
            "OpenSpiel's uct_c": exploration,
            "wins": results.count(1),
            "draws": results.count(0.5),
            "losses": results.count(0),
            "score": score,
            "95% margin": 1.96 * math.sqrt(variance / games),
        }

    [row] = figures(work)
    assert row["score"] + row["95% margin"] >= 0.5
