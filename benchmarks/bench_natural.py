"""Games that were written with no thought for the compiler, compiled and in Python."""

import os
import subprocess
import sys
from inspect import getsource
from statistics import geometric_mean, median
from time import perf_counter

import numpy as np
import pytest

import gamesearch as gs
from tests import natural
from tests.support import ROOT

ROUNDS, SECONDS = 3, 4
NODES = 20_000


def searchers(module):
    to_a_depth = gs.expectiminimax if getattr(module, "DICE", False) else gs.alphabeta
    return {
        "alphabeta": lambda game, jit: to_a_depth(game, depth=module.DEPTH, jit=jit),
        "search": lambda game, jit: gs.search(game, nodes=NODES, jit=jit),
        "solve": lambda game, jit: gs.solve(game, nodes=NODES, jit=jit),
        "mcts": lambda game, jit: gs.mcts(game, nodes=NODES, jit=jit),
    }


def gain(searcher, game):
    """The best time of each path, taken by turns. A short search gets more rounds."""
    runs = []
    while len(runs) < ROUNDS or sum(run[0].stats.seconds for run in runs) < SECONDS:
        runs.append((searcher(game, False), searcher(game, True), searcher(game, True)))
    python, *compiled = zip(*runs, strict=True)
    assert {(run.value, run.stats) for run in (*python, *compiled[0])} == {
        (python[0].value, python[0].stats)
    }
    slow, fast = (min(run.stats.seconds for run in each) for each in (python, sum(compiled, ())))
    return slow / fast, compiled[0][0].stats.route


def spread(by_game, decimals):
    ends = {"lowest": min(by_game, key=by_game.get), "highest": max(by_game, key=by_game.get)}
    return {"geometric mean": geometric_mean(by_game.values())} | {
        end: f"{by_game[name]:.{decimals}f} ({name})" for end, name in ends.items()
    }


def test_natural(figures):
    def work():
        rows = []
        for name in natural.NAMES:
            module = natural.load(name)
            game, row = module.Game(), {"game": name}
            for title, searcher in searchers(module).items():
                row[title], row["route"] = gain(searcher, game)
            rows.append(row | {"route": row.pop("route")})
        means = {title: geometric_mean(row[title] for row in rows) for title in searchers(module)}
        return [*rows, {"game": "**geometric mean**", **means}]

    figures(work)


def test_typical(figures):
    def work():
        gains = {}
        for name in natural.TYPICAL:
            module = natural.load(name)
            search = searchers(module)["alphabeta"]
            gains[name.partition(".")[2]], _ = gain(search, module.Game())
        print(gains)  # With `-s`, each game is shown.
        yield {"games": len(gains)} | spread(gains, 1)

    figures(work)


def test_python_search(figures):
    def work():
        shares = {"nodes, as a share of `alphabeta`'s": {}, "time, as a share of `alphabeta`'s": {}}
        nodes, times = shares.values()
        for name in natural.NAMES:
            module = natural.load(name)
            game, searchers = module.Game(), (gs.search, gs.alphabeta)
            runs = [
                [each(game, depth=module.DEPTH, jit=False) for each in searchers] for _ in range(5)
            ]
            ours, plain = zip(*runs, strict=True)
            assert hasattr(game, "noisy_moves") or ours[0].value == plain[0].value
            nodes[name] = ours[0].stats.nodes / plain[0].stats.nodes
            best = [min(run.stats.seconds for run in each) for each in (ours, plain)]
            times[name] = best[0] / best[1]
        for measure, by_game in shares.items():
            yield {"measure": measure} | spread(by_game, 2)

    figures(work)


@pytest.mark.parametrize(
    "name", ["reversi_class_deepcopy", "ultimate_dataclass", "hex_numpy_class"]
)
def test_natural_start(figures, tmp_path, name):
    def seconds(source):
        script = tmp_path / "game.py"
        script.write_text(
            f"{source}\nimport gamesearch\ngamesearch.search(Game(), depth=2, jit=True)"
        )
        settings = os.environ | {"GAMESEARCH_CACHE_DIR": str(tmp_path / "cache")}
        started = perf_counter()
        subprocess.run([sys.executable, script], env=settings, check=True)
        return perf_counter() - started

    def work():
        source, other = (getsource(natural.load(each)) for each in (name, "kalah_class_copy"))
        yield {
            "game": name,
            "empty cache": seconds(source),
            "next process": seconds(source),
            "after an edit": seconds(f"{source}\nGame.evaluate = lambda self, state: 1"),
            "another game": seconds(other),
        }

    figures(work)


def test_natural_data(figures):
    """A search to depth 1 in draughts, whose rules have some seventy constant lists."""
    make = natural.load("draughts_recursive_jumps").Game
    game, weights = make(), np.ones(32)
    tables = {
        dtype: np.ones(50_000_000 // np.dtype(dtype).itemsize, dtype) for dtype in ("f8", "i1")
    }

    def weighted(state):
        return float(weights @ np.array(state.board))

    def in_a_field(number):
        game.weights = number, 130, 2, 8, 4
        return game, None

    def in_an_array(number):
        weights[:] = number
        return game, weighted

    def unchanged(table):
        given = game, lambda state: float(table[state.player])
        return lambda number: given

    cases = {
        "no change": lambda number: (game, None),
        "a field": in_a_field,
        "a new game": lambda number: (make(weights=(number, 130, 2, 8, 4)), None),
        "a new closure": lambda number: (game, lambda state: number * state.player),
        "an array, in place": in_an_array,
        "no change, with 50 MB of `float64`": unchanged(tables["f8"]),
        "no change, with 50 MB of `int8`": unchanged(tables["i1"]),
    }

    def milliseconds(case, number):
        started, (searched, evaluate) = perf_counter(), case(number)
        assert gs.search(searched, depth=1, evaluate=evaluate, jit=True).stats.route == "object"
        return 1000 * (perf_counter() - started)

    def work():
        for name, case in cases.items():
            yield {"weights": name, "ms": median(milliseconds(case, n) for n in range(200))}

    figures(work)


PEAKS = """
import gamesearch as gs
from tests import natural
from functools import partial
game = natural.load({name!r}).Game()
for nodes in (1_000, {nodes}, 10 * {nodes}):
    {call}(game, nodes=nodes, jit=True)
    # `ru_maxrss` would start from the parent's.
    print(int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) // 1024)
"""


@pytest.mark.parametrize(
    ("name", "call", "nodes"),
    [
        ("ataxx_int_grid", "gs.search", 2_000_000),
        ("dots_frozenset", "partial(gs.search, table=gs.Table(16))", 300_000),
        ("breakthrough_do_undo", "partial(gs.mcts, megabytes=1)", 1_000_000),
    ],
)
def test_memory(figures, name, call, nodes):
    def work():
        command = [sys.executable, "-c", PEAKS.format(name=name, call=call, nodes=nodes)]
        settings = os.environ | {"PYTHONPATH": str(ROOT)}
        _, short, long = subprocess.check_output(command, env=settings, text=True).split()
        yield {
            "game": name,
            "searcher": f"`{call}`",
            "nodes": nodes,
            "peak MB": int(short),
            "peak MB at ten times the nodes": int(long),
        }

    figures(work)
