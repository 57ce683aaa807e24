"""What a second worker buys a match, and what splitting costs `solve`."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour

GAMES = 80
NODES_PER_MOVE = 50_000
OPENINGS = ("4 4 4 4", "4 4 5 3", "4 4 4")


class TimedPool(ProcessPoolExecutor):
    """Notes how long each job takes, in the list that is last in `rounds` when it is sent."""

    def __init__(self, workers):
        super().__init__(workers, multiprocessing.get_context("spawn"))
        self.rounds = [[]]

    def submit(self, *arguments):
        sizes, sent = self.rounds[-1], time.perf_counter()
        future = super().submit(*arguments)
        future.add_done_callback(lambda _: sizes.append(time.perf_counter() - sent))
        return future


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


@pytest.mark.parametrize("pool", [TimedPool, dask_executor], ids=["processes", "dask"])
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


def best_case_seconds(rounds, workers):
    """Tests run one after another, and none is quicker than its longest job or its even share.

    This leaves out that more workers share fewer table entries and run more needless jobs, and the
    time that it takes to split a tree for all of them.
    """
    return sum(max(sum(sizes) / workers, *sizes) for sizes in rounds if sizes)


def test_solve_split_over_two_workers(figures):
    game = ConnectFour()

    def split(state, pool):
        pool.rounds, bounds = [[]], set()

        def progress(result):
            if (result.bound, result.value) not in bounds:
                bounds.add((result.bound, result.value))
                pool.rounds.append([])

        return gs.solve(game, state, executor=pool, progress=progress)

    def work():
        gs.solve(game, nodes=1)
        with TimedPool(2) as pool:
            gs.solve(game, seconds=5, executor=pool)  # Both workers start and load the code.
            for moves in OPENINGS:
                state = gs.replay(game, moves)
                alone, shared = gs.solve(game, state, table=gs.Table()), split(state, pool)
                assert (shared.value, shared.solved) == (alone.value, True)
                sizes = sorted(size for sizes in pool.rounds for size in sizes)
                yield {
                    "position": moves.replace(" ", ""),
                    "nodes alone": alone.stats.nodes,
                    "extra nodes, %": 100 * (shared.stats.nodes / alone.stats.nodes - 1),
                    "seconds alone": alone.stats.seconds,
                    "seconds on 2": shared.stats.seconds,
                    "jobs": len(sizes),
                    "median job, s": sizes[len(sizes) // 2],
                    "longest job, s": sizes[-1],
                    "on 16 (predicted best case)": best_case_seconds(pool.rounds, 16),
                    "on 256 (predicted best case)": best_case_seconds(pool.rounds, 256),
                }

    figures(work)
