"""What a second worker buys a match, and what many workers buy `solve`."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import pytest
from bench_games import fforum_lines

import gamesearch as gs
from gamesearch.games import ConnectFour, Othello
from tests.support.simulation import SimulatedExecutor

GAMES = 80
NODES_PER_MOVE = 50_000
MEGABYTES = 32


def process_pool(workers):
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))


@contextmanager
def dask_executor(workers):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor()


def timed(function, *arguments, **options):
    started = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - started


@pytest.mark.parametrize("pool", [process_pool, dask_executor], ids=["processes", "dask"])
def test_a_match_on_one_worker_and_on_two(figures, pool):
    game = ConnectFour()
    players = [gs.SearchPlayer(gs.search, nodes=n) for n in (NODES_PER_MOVE, NODES_PER_MOVE // 4)]
    gs.search(game, depth=1)  # The workers then find the compiled code on disk.

    def work():
        runs = []
        for workers in (1, 2):
            with pool(workers) as executor:
                _, start_up = timed(gs.match, game, *players, games=8, seed=0, executor=executor)
                runs.append(timed(gs.match, game, *players, games=GAMES, seed=1, executor=executor))
            result, seconds = runs[-1]
            assert result == runs[0][0]
            yield {
                "executor": "Dask" if pool is dask_executor else "process pool",
                "workers": workers,
                "games": result.games,
                "seconds": seconds,
                "speed-up": runs[0][1] / seconds,
                "start-up seconds, apart": start_up,
            }

    assert figures(work)[-1]["speed-up"] >= 1.7


def long_solve(position, executor=None, **limit):
    return gs.solve(*position, table=gs.Table(MEGABYTES), executor=executor, **limit)


def simulated(position, workers, nodes_per_second):
    long_solve(position, nodes=1)
    with SimulatedExecutor(workers, nodes_per_second) as executor:
        result = long_solve(position, executor)
    return result, executor.seconds, executor.coordinator_seconds


@pytest.mark.parametrize(
    "name", ["Othello, FForum 50", "Connect Four, 7x7"], ids=["othello", "four"]
)
def test_a_long_solve_on_many_workers(figures, data, name):
    position = (ConnectFour(7, 7),)
    if name.startswith("Othello"):
        [(_, line)] = fforum_lines(data, [50])
        position = Othello(), Othello().parse(line)

    def work():
        long_solve(position, nodes=1)
        alone = long_solve(position)

        def row(workers, kind, result, seconds):
            assert (result.value, result.solved) == (alone.value, True)
            return {
                "solve": name,
                "workers": workers,
                "run": kind,
                "nodes, times one thread's": result.stats.nodes / alone.stats.nodes,
                "seconds": seconds,
                "speed-up": alone.stats.seconds / seconds,
            }

        yield row("none", "real", alone, alone.stats.seconds)
        with process_pool(2) as pool:
            long_solve(position, pool, seconds=3)  # Both workers start and load the code.
            yield row(2, "real", *timed(long_solve, position, pool))
            # A simulation keeps its own time, so two can run at once. The longest goes first.
            rate = alone.stats.nodes / alone.stats.seconds
            runs = {count: pool.submit(simulated, position, count, rate) for count in (64, 16, 2)}
            for workers in sorted(runs):
                result, seconds, coordinating = runs[workers].result()
                busy = {"coordinator busy, %": 100 * coordinating / seconds}
                yield row(workers, "**simulated**", result, seconds) | busy

    figures(work)
