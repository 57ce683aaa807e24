"""Connect Four through the public `solve`, beside BitBully (C++) with no opening book.

The published positions are Pascal Pons' test sets, in `connect-four/` under GAMESEARCH_DATA. A line
is the columns played and a score for the mover: 22 minus the winner's stones, or 0 for a draw.
Without them, seeded positions stand in, and BitBully's scores are the right ones.

BitBully takes minutes over the empty board, so it joins that test only with GAMESEARCH_SLOW=1.
"""

import os
import random
import time

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour

GAME = ConnectFour()
MEGABYTES = 64
STONES_OF_STAND_INS = {"L3": 30, "L2": 16, "L1": 10}


@pytest.fixture(scope="module")
def compile_seconds():
    return gs.solve(GAME, GAME.parse("4453443322")).stats.compile_seconds


def seeded(stones, count):
    """Random play in which nobody misses a win or gives one away at once."""
    rng, found = random.Random(stones), {}
    while len(found) < count:
        state, columns = GAME.initial(), ""
        while len(columns) < stones and len(set(GAME.bounds(state))) == 2:
            move = rng.choice(list(GAME.candidates(state)))
            state, columns = GAME.play(state, move), columns + GAME.move_name(state, move)
        if len(set(GAME.bounds(state))) == 2:
            found[columns] = None
    return found


def positions(data, name, count):
    """A label, and a dict from columns to their published score, or to None."""
    path = data and data / "connect-four" / f"Test_{name}"
    if not path or not path.exists():
        stones = STONES_OF_STAND_INS[name[:2]]
        return f"seeded, {stones} stones", seeded(stones, min(count, 300))
    lines = map(str.split, path.read_text().splitlines()[:count])
    return path.name, {columns: int(score) for columns, score in lines}


def score(columns, result):
    assert result.solved
    if result.winner is None:
        return 0
    stones = (len(columns) + result.plies + 1) // 2
    return (22 - stones) * (1 if result.winner == len(columns) % 2 else -1)


def ours(games, **options):
    """Scores, nodes and seconds, with one table for all of the positions."""
    states = [GAME.parse(columns) for columns in games]
    options.setdefault("table", gs.Table(MEGABYTES))
    started = time.perf_counter()
    results = [gs.solve(GAME, state, **options) for state in states]
    seconds = time.perf_counter() - started
    return list(map(score, games, results)), sum(each.stats.nodes for each in results), seconds


def bitbullys(games):
    bitbully = pytest.importorskip("bitbully")
    solver = bitbully.BitBully(opening_book=None)
    boards = [bitbully.Board([int(column) - 1 for column in columns]) for columns in games]
    started = time.perf_counter()
    scores = [solver.mtdf(board) for board in boards]
    return scores, solver.get_node_counter(), time.perf_counter() - started


def side_by_side(label, games, compile_seconds):
    their_scores, their_nodes, their_seconds = bitbullys(games)
    scores, nodes, seconds = ours(games)
    assert scores == their_scores
    assert all(right in (None, found) for right, found in zip(games.values(), scores, strict=True))
    yield {
        "positions": label,
        "count": len(games),
        "nodes": nodes,
        "seconds": seconds,
        "BitBully nodes": their_nodes,
        "BitBully seconds": their_seconds,
        "share of BitBully's time": seconds / their_seconds,
        "compile seconds": compile_seconds,
    }


@pytest.mark.parametrize(
    ("name", "count"),
    [(name, 1000) for name in ("L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2")] + [("L1_R3", 20)],
)
def test_published_scores(figures, data, compile_seconds, name, count):
    label, games = positions(data, name, count)
    if None in games.values():
        pytest.skip("needs the published positions: set GAMESEARCH_DATA")

    def work():
        scores, nodes, seconds = ours(games)
        assert scores == list(games.values())
        yield {"positions": label, "right": len(scores), "nodes": nodes, "seconds": seconds}

    figures(work)


@pytest.mark.parametrize(
    ("width", "height", "winner", "plies"),
    [(5, 5, None, None), (6, 5, None, None), (7, 4, None, None), (6, 4, 1, 24), (6, 6, 1, 36)],
)
def test_published_sizes(figures, width, height, winner, plies):
    """The values are John Tromp's and Christophe Steininger's."""

    def work():
        result = gs.solve(ConnectFour(width, height))
        assert (result.solved, result.winner, result.plies) == (True, winner, plies)
        stats = result.stats
        yield {"board": f"{width}x{height}", "nodes": stats.nodes, "seconds": stats.seconds}

    figures(work)


@pytest.mark.parametrize(("name", "count"), [("L2_R2", 1000), ("L1_R2", 60), ("L1_R2", 100)])
def test_beside_bitbully(figures, data, compile_seconds, name, count):
    figures(lambda: side_by_side(*positions(data, name, count), compile_seconds))


def test_seven_stones(figures, compile_seconds):
    figures(lambda: side_by_side("seeded, 7 stones", seeded(7, 20), compile_seconds))


def test_cost_of_an_easy_call(figures, data, compile_seconds):
    label, games = positions(data, "L3_R1", 1000)

    def work():
        runs = {
            "BitBully": bitbullys(games),
            "solve, one table": ours(games),
            "solve, no table given": ours(games, table=None),
            "solve, jit=False": ours(games, table=None, jit=False),
        }
        for solver, (scores, nodes, seconds) in runs.items():
            assert scores == runs["BitBully"][0]
            yield {
                "positions": label,
                "solver": solver,
                "nodes a call": nodes / len(games),
                "microseconds a call": seconds / len(games) * 1e6,
            }

    figures(work)


def test_two_threads(figures, compile_seconds):
    games = seeded(4, 6)

    def work():
        runs = {}
        for threads in (1, 2):
            started = time.process_time()
            scores, nodes, seconds = runs[threads] = ours(games, threads=threads)
            assert scores == runs[1][0]
            yield {
                "positions": f"{len(games)} seeded, 4 stones",
                "threads": threads,
                "nodes": nodes,
                "seconds": seconds,
                # Well below `threads` means that the system did not give each thread a core.
                "cores in use": (time.process_time() - started) / seconds,
                "speed-up": runs[1][2] / seconds,
            }

    figures(work)


def test_empty_board(figures, compile_seconds):
    def work():
        runs = {"solve": ours([""]), "solve, two threads": ours([""], threads=2)}
        if os.environ.get("GAMESEARCH_SLOW"):
            runs["BitBully"] = bitbullys([""])
        for solver, (scores, nodes, seconds) in runs.items():
            assert scores == [1]  # The first player wins with the last stone, in 41 plies.
            row = {"solver": solver, "nodes": nodes, "seconds": seconds}
            if "BitBully" in runs:
                row["share of BitBully's time"] = seconds / runs["BitBully"][2]
            yield row

    figures(work)
