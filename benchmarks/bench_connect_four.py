"""Connect Four through the public `solve`: the published scores, and threads."""

import time

import pytest
from connect_four_positions import positions, score, seeded

import gamesearch as gs
from gamesearch.games import ConnectFour

GAME = ConnectFour()
MEGABYTES = 64


@pytest.fixture(scope="module", autouse=True)
def compiled():
    gs.solve(GAME, nodes=100_000)


def ours(games, threads=1):
    """Scores, nodes and seconds, with one table for all of the positions."""
    states = [GAME.parse(columns) for columns in games]
    table = gs.Table(MEGABYTES)
    started = time.perf_counter()
    results = [gs.solve(GAME, state, table=table, threads=threads) for state in states]
    seconds = time.perf_counter() - started
    assert all(each.solved for each in results)
    return list(map(score, games, results)), sum(each.stats.nodes for each in results), seconds


@pytest.mark.parametrize(
    ("name", "count"), [("L2_R1", 1000), ("L1_R1", 1000), ("L1_R2", 1000), ("L1_R3", 20)]
)
def test_published_scores(figures, data, name, count):
    """The sets L3_R1 and L2_R2 are solved, checked and timed in bench_peers.py."""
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


@pytest.mark.parametrize(("stones", "tuned_on", "count"), [(7, 20, 100), (4, 6, 6), (0, 0, 1)])
def test_two_threads(figures, stones, tuned_on, count):
    """One thread and two take each position in turn, so that both meet the same noise."""
    states = [GAME.parse(columns) for columns in seeded(stones, tuned_on + count)][tuned_on:]

    def work():
        tables = {threads: gs.Table(MEGABYTES) for threads in (1, 2)}
        gs.solve(GAME, threads=2, seconds=0.1)
        runs = [
            [gs.solve(GAME, each, table=tables[n], threads=n) for n in tables] for each in states
        ]
        assert all(one.solved and one.value == two.value for one, two in runs)
        one, two = ([result.stats for result in column] for column in zip(*runs, strict=True))
        extra = sum(each.nodes for each in two) / sum(each.nodes for each in one) - 1
        yield {
            "positions": f"{count} seeded, {stones} stones" if stones else "the empty board",
            "extra nodes, %": round(100 * extra),
            "speed-up": sum(each.seconds for each in one) / sum(each.seconds for each in two),
        }

    figures(work)
