"""Each textbook searcher on each path."""

import math
import time
from functools import partial

import pytest
from easyai_games import TunedTicTacToe, Wrapped, negamax

import gamesearch as gs
from gamesearch.games import ConnectFour, TicTacToe

GAME = TicTacToe()
VARIANTS = {
    "minimax": gs.minimax,
    "negamax": gs.negamax,
    "alphabeta": gs.alphabeta,
    "alphabeta, fail-hard": partial(gs.alphabeta, fail="hard"),
    "alphabeta, table": lambda game, jit: gs.alphabeta(game, table=gs.Table(1), jit=jit),
    "pvs": gs.pvs,
    "mtdf": gs.mtdf,
}


def test_variants(figures, tmp_path, monkeypatch):
    monkeypatch.setenv("GAMESEARCH_CACHE_DIR", str(tmp_path))

    def work():
        for name, searcher in VARIANTS.items():
            python, compiled = (
                [searcher(GAME, jit=jit) for _ in range(5)] for jit in (False, True)
            )
            assert python == compiled and python[0].value == 0
            slow, fast = (min(each.stats.seconds for each in runs) for runs in (python, compiled))
            yield {
                "searcher": name,
                "nodes": python[0].stats.nodes,
                "Python ms": slow * 1000,
                "compiled ms": fast * 1000,
                "times as fast": slow / fast,
            }

    figures(work)


@pytest.mark.parametrize(
    ("label", "game", "depth", "tuned"),
    [
        ("Tic-tac-toe, the same rules", GAME, 9, False),
        ("Connect Four to depth 8, the same rules", ConnectFour(), 8, False),
        ("Tic-tac-toe, easyAI's rules tuned", GAME, 9, True),
    ],
)
def test_python_beside_easyai(figures, label, game, depth, tuned):
    """The best of 30 runs each, taken by turns."""

    def work():
        ours = theirs = math.inf
        for _ in range(30):
            start = time.perf_counter()
            result = gs.alphabeta(game, depth=depth, evaluate=lambda state: 0, jit=False)
            ours = min(ours, time.perf_counter() - start)

            rival = TunedTicTacToe() if tuned else Wrapped(game, game.initial())
            start = time.perf_counter()
            value = negamax(rival, depth)
            theirs = min(theirs, time.perf_counter() - start)
        assert (value, rival.nodes) == (result.value, result.stats.nodes)
        yield {"work": label, "our share of easyAI's time": ours / theirs}

    figures(work)
