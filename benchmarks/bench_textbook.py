"""Each textbook searcher on each path, and what it costs to start the compiled one."""

import os
import subprocess
import sys
import time
from functools import partial

import gamesearch as gs
from gamesearch.games import TicTacToe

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


def test_start(figures, tmp_path):
    def seconds(call):
        code = f"import gamesearch as gs; from gamesearch.games import *; assert gs.{call}.line"
        settings = os.environ | {"GAMESEARCH_CACHE_DIR": str(tmp_path)}
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], env=settings, check=True)
        return time.perf_counter() - started

    def work():
        for call in (
            "minimax(TicTacToe())",
            "solve(ConnectFour(4, 4))",
            "search(Othello(), depth=2)",
            "search(Gomoku(), depth=1)",
        ):
            yield {
                "a whole process": f"`{call}`",
                "first, s": seconds(call),
                "warm, s": seconds(call),
            }

    figures(work)
