"""Games that were written with no thought for the compiler, compiled and in Python."""

import os
import subprocess
import sys
from statistics import geometric_mean

import natural
import pytest

import gamesearch as gs

ROUNDS = 3
NODES = 20_000


def searchers(module):
    return {
        "alphabeta": lambda game, jit: gs.alphabeta(game, depth=module.DEPTH, jit=jit),
        "search": lambda game, jit: gs.search(game, nodes=NODES, jit=jit),
        "solve": lambda game, jit: gs.solve(game, nodes=NODES, jit=jit),
        "mcts": lambda game, jit: gs.mcts(game, nodes=NODES, jit=jit),
    }


def gain(searcher, game):
    """The best time of each path, taken by turns."""
    runs = [
        (searcher(game, False), searcher(game, True), searcher(game, True)) for _ in range(ROUNDS)
    ]
    python, *compiled = zip(*runs, strict=True)
    assert {(run.value, run.stats) for run in (*python, *compiled[0])} == {
        (python[0].value, python[0].stats)
    }
    slow, fast = (min(run.stats.seconds for run in each) for each in (python, sum(compiled, ())))
    return slow / fast, compiled[0][0].stats.route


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


PEAKS = """
import resource, natural, gamesearch as gs
from functools import partial
game = natural.load({name!r}).Game()
for nodes in (1_000, {nodes}, 10 * {nodes}):
    {call}(game, nodes=nodes, jit=True)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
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
        settings = os.environ | {"PYTHONPATH": os.path.dirname(natural.__path__[0])}
        _, short, long = subprocess.check_output(command, env=settings, text=True).split()
        yield {
            "game": name,
            "searcher": f"`{call}`",
            "nodes": nodes,
            "peak MB": int(short),
            "peak MB at ten times the nodes": int(long),
        }

    figures(work)
