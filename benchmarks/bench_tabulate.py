"""`tabulate` at sizes ten times apart: time and memory for each state should stay level.

Each size runs in a process of its own, so that its peak memory can be read. That needs Linux.
"""

import random
import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour

STATUS = Path("/proc/self/status")
pytestmark = pytest.mark.skipif(not STATUS.exists(), reason="peak memory is read from /proc")


def memory(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+) kB", STATUS.read_text())[1])


def random_line(game, rng):
    states = [game.initial()]
    while game.outcome(states[-1]) is None:
        states.append(game.play(states[-1], rng.choice(list(game.moves(states[-1])))))
    return states


def compile_for(game):
    return gs.tabulate(game, random_line(game, random.Random(0))[-2]).stats.compile_seconds


def measure(game, path):
    compile_for(game)
    before = memory("VmRSS")
    tablebase = gs.tabulate(game)
    peak, states = memory("VmHWM") - before, len(tablebase)
    start = time.perf_counter()
    tablebase.save(path)
    saved = time.perf_counter()
    gs.Tablebase.load(path, game)
    return {
        "states": states,
        "seconds": tablebase.stats.seconds,
        "ns a state": tablebase.stats.seconds / states * 1e9,
        "peak bytes a state": peak / states,
        "kept bytes a state": tablebase.nbytes / states,
        "file bytes a state": path.stat().st_size / states,
        "seconds to save": saved - start,
        "seconds to load": time.perf_counter() - saved,
    }


def row_for(game, path):
    """The figures for one game, whose values are checked against `solve` late in random lines."""
    compile_seconds = compile_for(game)
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        row = process.submit(measure, game, path).result()
    tablebase, rng = gs.Tablebase.load(path, game), random.Random(1)
    for _ in range(20):
        for state in random_line(game, rng)[6:]:
            assert tablebase[state].value == gs.solve(game, state, jit=False).value
    name = f"{game.width}x{game.height}"
    return {"Connect Four": name, **row, "compile seconds": compile_seconds}


def test_growth(figures, tmp_path):
    games = [ConnectFour(4, 4), ConnectFour(4, 5), ConnectFour(5, 4)]
    small, tenfold, whole = figures(lambda: (row_for(g, tmp_path / "saved") for g in games))
    assert [row["states"] for row in (small, tenfold, whole)] == [161_029, 1_706_255, 3_945_711]
    for row in tenfold, whole:
        assert row["peak bytes a state"] < 1.5 * small["peak bytes a state"]
        # The smallest fits in the processor's cache, and the others do not.
        assert row["ns a state"] < 3 * small["ns a state"]
