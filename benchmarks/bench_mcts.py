"""`mcts` beside OpenSpiel's `MCTSBot` on Connect Four, on a long forced line, and in self-play.

GAMESEARCH_GAMES sets the length of each match.
"""

import math
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour

pyspiel = pytest.importorskip("pyspiel")
python_mcts = pytest.importorskip("open_spiel.python.algorithms.mcts")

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
        for seed in range(5 if playouts > 1000 else 50):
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
    assert row["times as fast"] >= 8


UNIFORM = [[1 / count] * count for count in range(1, GAME.width + 1)]


def free_network(states, moves):
    return [0.0] * len(states), [UNIFORM[len(legal) - 1] for legal in moves]


class FreeEvaluator(python_mcts.Evaluator):
    """The same network, as OpenSpiel's bot wants it."""

    def evaluate(self, state):
        return 0.0, 0.0

    def prior(self, state):
        legal = state.legal_actions()
        return list(zip(legal, UNIFORM[len(legal) - 1], strict=True))


def best_time(function, *arguments, **options):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        result = function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return result, min(times)


@pytest.mark.parametrize("playouts", [800, 20_000])
def test_a_network_that_costs_nothing(figures, playouts):
    def work():
        puct = python_mcts.SearchNode.puct_value
        bot = python_mcts.MCTSBot(PEER, 1.25, playouts, FreeEvaluator(), child_selection_fn=puct)
        root, theirs = best_time(bot.mcts_search, PEER.new_initial_state())
        assert root.explore_count == playouts
        for batch in (1, 64):
            options = {"network": free_network, "batch": batch, "playouts": playouts}
            result, ours = best_time(gs.mcts, GAME, **options)
            assert result.playouts == playouts
            yield {
                "playouts": playouts,
                "batch": batch,
                "gamesearch, µs": 1e6 * ours / playouts,
                "OpenSpiel, µs": 1e6 * theirs / playouts,
                "times as fast": theirs / ours,
            }

    assert figures(work)[-1]["gamesearch, µs"] < 5


class Tightrope:
    """Each player in turn must take a step, or else lose at once."""

    jit = True

    def __init__(self, steps):
        self.steps = steps

    def initial(self):
        return self.steps, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return 0, 1

    def play(self, state, step):
        return (state[0] - 1, 1 - state[1]) if step else (0, state[1])

    def outcome(self, state):
        if state[0]:
            return None
        return gs.WIN if state[1] else gs.LOSS


def test_a_long_forced_line(figures):
    def work():
        for plies in (451, 901, 1801):
            result, seconds = best_time(gs.mcts, Tightrope(plies))
            assert (result.winner, result.plies) == (0, plies)
            yield {"plies": plies, "nodes": result.stats.nodes, "ms": 1000 * seconds}

    figures(work)


def test_self_play(figures):
    def work():
        example, start = Path(__file__).parent.parent / "examples/self_play.py", time.perf_counter()
        printed = subprocess.check_output([sys.executable, example], text=True)
        before, after = map(int, re.findall(r"wins (\d+) of 200", printed))
        seconds = round(time.perf_counter() - start)
        yield {"wins before training": before, "wins after": after, "seconds in all": seconds}

    [row] = figures(work)
    assert row["wins before training"] < 100 < row["wins after"]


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
