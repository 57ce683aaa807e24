"""Matches and `solve` on real processes, and on a real Dask cluster on loopback."""

import functools
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import gamesearch as gs
from gamesearch.cli import main
from gamesearch.engine.distributed import coordinator
from gamesearch.engine.distributed.worker import Allowance
from gamesearch.games import ConnectFour, Kalah, TicTacToe
from gamesearch.matches.match import MatchError
from gamesearch.runtime import shipping
from gamesearch.runtime.executors import Dispatcher

SCRIPT = """
import functools
from typing import NamedTuple
import gamesearch as gs
from pile_limits import MOST

class Pile(NamedTuple):
    stones: int
    player: int

@functools.cache
def takes(stones):
    return range(1, min(MOST, stones) + 1)

class Stones:
    @functools.cached_property
    def start(self): return Pile(21, 0)
    def initial(self): return self.start
    def to_move(self, state): return state.player
    def moves(self, state): return takes(state.stones)
    def play(self, state, take): return Pile(state.stones - take, 1 - state.player)
    def outcome(self, state):
        return None if state.stones else gs.WIN if state.player else gs.LOSS

def greedy(game, state):
    return max(game.moves(state))

if __name__ == "__main__":
    import sys, distributed
    with distributed.Client(sys.argv[1]) as client:
        executor = client.get_executor()
        result = gs.solve(Stones(), executor=executor)
        here, there = (
            gs.match(Stones(), greedy, lambda game, state: 1, games=4, seed=1, executor=each)
            for each in (None, executor)
        )
    print(result.move, result.plies, here == there)
"""


@pytest.fixture(autouse=True)
def small_jobs(monkeypatch):
    monkeypatch.setattr(coordinator, "JOB", Allowance(seconds=60, nodes=1500))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module", params=["fork", "spawn", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client").get_executor()
    elif request.param not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {request.param}")
    else:
        with ProcessPoolExecutor(2, multiprocessing.get_context(request.param)) as pool:
            yield pool


@pytest.fixture
def script(tmp_path):
    (tmp_path / "pile_limits.py").write_text("MOST = 3\n")
    (tmp_path / "piles.py").write_text(SCRIPT)
    return tmp_path / "piles.py"


def test_solve_gives_the_value_of_one_process(executor):
    game = Kalah(3, 3)
    result = gs.solve(game, executor=executor, jit=False)
    assert (result.value, result.solved) == (2, True)
    assert gs.solve(game, gs.replay(game, result.line), jit=False).value == 2


def test_a_match_gives_the_result_of_one_process(executor):
    def last(game, state):
        return list(game.moves(state))[-1]

    searcher = gs.SearchPlayer(gs.search, seed=1, depth=2, evaluate=lambda state: 0, jit=False)
    play = functools.partial(gs.match, ConnectFour(), searcher, last, games=9, seed=1)
    assert play(executor=executor) == play()


def test_an_error_of_any_class_comes_back_with_its_traceback(executor):
    class Sulk(Exception):
        pass

    def sulky(game, state):
        raise Sulk("not today")

    with pytest.raises(MatchError, match=r"player a \(sulky\) raised Sulk: not today") as caught:
        gs.match(TicTacToe(), sulky, gs.RandomPlayer(), executor=executor)
    assert isinstance(caught.value.__cause__, Sulk)
    assert "in sulky" in str(caught.value.__cause__.__cause__)


def test_a_worker_keeps_what_a_job_leaves_but_only_for_a_few_calls(executor):
    for _ in range(5):
        with Dispatcher(executor, [], "a list") as dispatcher:
            answers = []
            for _ in range(3):  # Equal jobs, which Dask must not take for one.
                dispatcher.submit(None, visit)
            while dispatcher.jobs:
                answers += [answer for _, answer in dispatcher.finished(30)]
        assert 2 <= max(visits for visits, _ in answers) <= 3
        assert max(kept for _, kept in answers) <= 2


def visit(held):
    held.contents.append(os.getpid())
    return len(held.contents), len(shipping._received)


def test_compiled_workers():
    game = ConnectFour()
    state = gs.replay(game, "4 4 4 4 4 4 3 3 3 3 3 3 5 2 2 2 2 5")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert gs.solve(game, state, executor=pool).value == gs.solve(game, state).value


def test_what_cannot_be_sent_is_named_and_still_works_on_threads():
    class Locked(Kalah):
        lock = threading.Lock()

    with ProcessPoolExecutor(1) as pool, pytest.raises(gs.OptionError, match=r"the game.*lock"):
        gs.solve(Locked(2, 1), executor=pool, jit=False)
    with ThreadPoolExecutor(1) as pool:
        assert gs.solve(Locked(2, 1), executor=pool, jit=False).value == 2


def test_a_client_in_place_of_its_executor_gets_a_hint(client):
    with pytest.raises(gs.OptionError, match="get_executor"):
        gs.solve(TicTacToe(), executor=client)


def test_a_game_in_the_users_script_works_on_a_cluster(client, script):
    command = [sys.executable, script, client.scheduler.address]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout.split() == ["1", "11", "True"], done.stderr


def test_the_command_gives_one_result_on_any_workers(client, script, capsys):
    def report(*workers):
        arguments = [f"{script}:Stones", f"{script}:greedy", "solve:seed=1", "--json", *workers]
        assert main(["match", *arguments, "--games", "6", "--seed", "1"]) == 0
        return json.loads(capsys.readouterr().out) | {"seconds_per_move": None}

    assert report() == report("--jobs", "2") == report("--scheduler", client.scheduler.address)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="it needs SIGKILL")
@pytest.mark.parametrize("work", ["solve", "match"])
def test_a_worker_killed_in_mid_job_changes_nothing(client, tmp_path, work):
    caller, mark = os.getpid(), tmp_path / "killed"

    class Deadly(Kalah):
        def play(self, state, move):
            calls.append(move)
            if len(calls) == 60 and os.getpid() != caller:
                try:
                    mark.touch(exist_ok=False)
                except FileExistsError:
                    pass
                else:
                    os.kill(os.getpid(), signal.SIGKILL)
            return super().play(state, move)

    def run(executor):
        calls.clear()
        if work == "solve":
            return gs.solve(Deadly(3, 3), executor=executor, jit=False).value
        players = gs.RandomPlayer(), gs.RandomPlayer()
        return gs.match(Deadly(), *players, games=20, seed=1, executor=executor)

    calls = []
    client.wait_for_workers(2, timeout=60)
    assert run(client.get_executor()) == run(None)
    assert mark.exists()
