"""gamesearch, BitBully, easyAI and OpenSpiel on the same work, each in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from chart import draw
from connect_four_positions import positions, seeded

OURS = ("gamesearch", "gamesearch, Python")
GENERIC = (*OURS, "easyAI", "OpenSpiel")
FASTEST = ("gamesearch", "BitBully")


class Work(NamedTuple):
    label: str
    solvers: tuple
    positions: dict
    """From the moves played to the published score, or to None."""
    game: str = "connect_four"
    method: str = "solve"
    depth: int = 42
    rounds: int = 1


def all_work(data):
    def published(name, count):
        label, found = positions(data, name, count)
        return f"Solve {label}, {len(found):,} positions", found

    textbook = {"positions": {"": 0}, "method": "alphabeta", "rounds": 50}
    yield Work("Alpha-beta, tic-tac-toe", GENERIC, game="tic_tac_toe", depth=9, **textbook)
    yield Work("Alpha-beta, Connect Four to depth 8", GENERIC, depth=8, **textbook)
    label, easy = published("L3_R1", 1000)
    yield Work(label, (*GENERIC, "BitBully"), easy)
    for name, count in (("L2_R2", 1000), ("L1_R2", 60), ("L1_R2", 100)):
        label, found = published(name, count)
        yield Work(label, FASTEST, found)
    yield Work("Solve 20 seeded positions of 7 stones", FASTEST, seeded(7, 20))
    yield Work("Solve the empty board", FASTEST, {"": 1})


def contest(work, solver, cache, **changes):
    job = work._asdict() | {"solver": solver, "positions": list(work.positions)} | changes
    output = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("contestants.py")],
        input=json.dumps(job),
        env=os.environ | {"GAMESEARCH_CACHE_DIR": str(cache)},
        text=True,
    )
    return json.loads(output)


def signs(scores):
    return [(score > 0) - (score < 0) for score in scores]


def rows_for(work, cache):
    compile_seconds = ""
    if not cache.exists():  # The first work with this game and searcher pays for the compile.
        cache.mkdir()
        compile_seconds = contest(work, "gamesearch", cache, rounds=0)["compile seconds"]
    reports = {solver: contest(work, solver, cache) for solver in work.solvers}
    ours = reports["gamesearch"]
    pairs = zip(work.positions.values(), ours["scores"], strict=True)
    assert all(right in (None, found) for right, found in pairs)
    for solver, report in reports.items():
        # easyAI and OpenSpiel say who wins, and not how soon.
        compared = list if solver in (*OURS, "BitBully") else signs
        assert compared(report["scores"]) == compared(ours["scores"]), solver
        yield {
            "work": work.label,
            "solver": solver,
            "nodes": report["nodes"] or "",
            "seconds": report["seconds"],
            "our share of its time": ours["seconds"] / report["seconds"]
            if report is not ours
            else "",
            "peak MB": round(report["peak MB"]),
            "compile seconds": compile_seconds if report is ours else "",
        }


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_peers(figures, data, tmp_path, redrawn):
    def work():
        for each in all_work(data):
            yield from rows_for(each, tmp_path / f"{each.game}-{each.method}")

    rows = figures(work)
    draw(rows, (redrawn / "images" if redrawn else tmp_path) / "benchmarks.svg")
