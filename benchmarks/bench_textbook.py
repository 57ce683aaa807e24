"""Each textbook searcher on each path. Plain `alphabeta` is timed in bench_peers.py."""

import math
import time
from functools import partial

from easyai_games import TunedTicTacToe, negamax

import gamesearch as gs
from gamesearch.games import TicTacToe

GAME = TicTacToe()
VARIANTS = {
    "minimax": gs.minimax,
    "negamax": gs.negamax,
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


def test_python_beside_easyai(figures):
    """easyAI has rules that play in place and undo. The best of 30 alternating runs counts."""

    def work():
        ours = theirs = math.inf
        for _ in range(30):
            start = time.perf_counter()
            result = gs.alphabeta(GAME, depth=9, evaluate=lambda state: 0, jit=False)
            ours = min(ours, time.perf_counter() - start)

            rival = TunedTicTacToe()
            start = time.perf_counter()
            value = negamax(rival, 9)
            theirs = min(theirs, time.perf_counter() - start)
        assert (value, rival.nodes) == (result.value, result.stats.nodes)
        yield {
            "work": "Tic-tac-toe, easyAI's rules tuned",
            "our share of easyAI's time": ours / theirs,
        }

    figures(work)
