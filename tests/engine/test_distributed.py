"""`solve` on an executor, with jobs so small that even tiny games are split."""

import signal
import sys
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.engine.distributed import coordinator
from gamesearch.engine.distributed.exchange import Mailbox
from gamesearch.engine.distributed.split_tree import SplitTree
from gamesearch.engine.distributed.worker import Allowance
from gamesearch.engine.solve.solver import Solver
from gamesearch.games import ConnectFour, Kalah, Nim, TicTacToe
from gamesearch.runtime import executors
from gamesearch.runtime.limits import Limits
from tests.support.graphs import Graph, nested, oracle, positions
from tests.support.simulation import SimulatedExecutor


@pytest.fixture(autouse=True)
def small_jobs(monkeypatch):
    def resize(nodes):
        monkeypatch.setattr(coordinator, "JOB", Allowance(seconds=60, nodes=nodes))

    resize(200)
    return resize


class Shuffled(Executor):
    """Workers that finish one job each time that they are waited for, in a seeded order."""

    def __init__(self, workers, seed=0):
        self._max_workers, self.random = workers, Random(seed)
        self.futures = []

    def submit(self, function, *arguments):
        future = Future()
        future.work, future.executor = lambda: function(*arguments), self
        self.futures.append(future)
        return future


@pytest.fixture(autouse=True)
def shuffled_waiting(monkeypatch, request):
    def wait(futures, *arguments, wait=executors.wait):
        futures = list(futures)
        if not hasattr(futures[0], "work"):
            return wait(futures, *arguments)
        future = futures[0].executor.random.choice(futures)
        return future.set_result(future.work())

    monkeypatch.setattr(executors, "wait", wait)
    if "apart" not in request.node.name:
        monkeypatch.setattr("gamesearch.runtime.shipping._pack", lambda *_: b"")


def assert_best_play(game, state, result):
    value = oracle(game, state)[0]
    assert (result.value, result.solved, result.bound) == (value, True, gs.Bound.EXACT)
    for move in result.line:
        state = game.play(state, move)
        value += (value > 10**9) - (value < -(10**9))
        assert oracle(game, state)[0] == value


@settings(max_examples=80)
@given(data=st.data(), workers=st.integers(1, 6), nodes=st.integers(1, 40), seed=st.integers(0, 9))
def test_it_equals_the_oracle(jit, small_jobs, data, workers, nodes, seed):
    game, state = data.draw(positions(jit))
    small_jobs(nodes)
    options = {"executor": Shuffled(workers, seed), "jit": jit}
    result = gs.solve(game, state, **options)
    assert_best_play(game, state, result)
    weak = gs.solve(game, state, weak=True, **options)
    assert (weak.winner, weak.solved) == (result.winner, True)
    if weak.line and weak.winner in (None, min(game.to_move(state), 1)):
        assert gs.minimax(game, game.play(state, weak.move), jit=False).winner == weak.winner


@pytest.mark.parametrize(
    "game", [TicTacToe(symmetry=True), Kalah(3, 2), Nim((2, 3, 4)), ConnectFour(4, 3)], ids=repr
)
@pytest.mark.parametrize("workers", [1, 5])
def test_hints_symmetries_and_extra_turns_change_nothing(game, workers, small_jobs):
    small_jobs(30)
    executor = Shuffled(workers)
    assert_best_play(game, game.initial(), gs.solve(game, executor=executor, jit=False))
    assert len(executor.futures) > 3


def test_states_that_cannot_be_hashed():
    class Listed(Graph):
        def initial(self):
            return [0]

        def to_move(self, state):
            return super().to_move(*state)

        def moves(self, state):
            return super().moves(*state)

        def play(self, state, move):
            return [super().play(*state, move)]

        def outcome(self, state):
            return super().outcome(*state)

    graph, _ = nested([[[j * i % 7 for i in range(9)] for j in range(k, 9)] for k in range(9)])
    result = gs.solve(Listed(**vars(graph)), executor=Shuffled(3))
    assert result.value == oracle(graph, 0)[0]


def test_transpositions_are_one_node():
    game = TicTacToe()
    with Solver(game, None, limits=Limits(), jit=False) as solver:
        tree = SplitTree(solver)
        layer = [tree.root]
        for _ in range(3):
            for node in layer:
                tree.split(node)
            layer = {child for node in layer for child in node.children}
        assert len(list(tree.open_leaves(0.0))) == len(layer) == 252  # From 504 lines.


def test_jobs_that_no_longer_matter_are_cancelled():
    executor = Shuffled(8)
    assert gs.solve(TicTacToe(), executor=executor, jit=False).value == 0
    assert sum(future.cancelled() for future in executor.futures) > 8
    assert all(future.done() for future in executor.futures)


def test_threads_share_the_work(jit, small_jobs):
    small_jobs(2000)
    game = ConnectFour()
    state = gs.replay(game, "4 4 4 4 4 4 3 3 3 3 3 3 5 2 2 2 2 5 5 5")
    with ThreadPoolExecutor(3) as executor:
        result = gs.solve(game, state, executor=executor, jit=jit)
    assert result.value == gs.solve(game, state, jit=jit).value


@pytest.mark.parametrize("nodes", [0, 1, 7, 150, 700])
def test_a_node_limit_leaves_a_true_bound_and_a_legal_move(nodes):
    game = Kalah(3, 3)
    result = gs.solve(game, nodes=nodes, executor=Shuffled(3), jit=False)
    assert not result.solved
    assert result.stats.nodes == nodes
    assert result.value <= 2 if result.bound is gs.Bound.LOWER else result.value >= 2
    assert result.move in game.moves(game.initial())


def test_time_runs_out_even_if_no_worker_is_free():
    release = threading.Event()
    with ThreadPoolExecutor(1) as executor:
        executor.submit(release.wait, 30)
        result = gs.solve(ConnectFour(), seconds=0.05, executor=executor, jit=False)
        release.set()
    assert (result.solved, result.stats.nodes) == (False, 0)


def test_progress_is_reported_and_stop_ends_it():
    stop, seen = threading.Event(), []

    def progress(result):
        seen.append(result.stats.nodes)
        if result.stats.nodes > 2000:
            stop.set()

    with ThreadPoolExecutor(2) as executor:
        result = gs.solve(ConnectFour(), stop=stop, progress=progress, executor=executor, jit=False)
    assert not result.solved
    assert len(seen) > 1
    assert seen == sorted(seen)


def test_ctrl_c_leaves_no_job_waiting():
    def interrupt(result):
        if result.stats.nodes > 500:
            raise KeyboardInterrupt

    executor = Shuffled(4)
    with pytest.raises(KeyboardInterrupt):
        gs.solve(ConnectFour(), progress=interrupt, executor=executor, jit=False)
    assert all(future.done() for future in executor.futures)


def test_the_callers_table_keeps_the_top_of_the_tree(jit):
    game, table = TicTacToe(), gs.Table(1)
    first, second = (gs.solve(game, table=table, executor=Shuffled(2), jit=jit) for _ in range(2))
    assert first.value == second.value == 0
    assert second.stats.nodes < first.stats.nodes
    for state in (gs.replay(game, moves) for moves in ("", "1", "5", "2 5", "5 2")):
        assert gs.solve(game, state, table=table, jit=jit).value == oracle(game, state)[0]


class Worded(TicTacToe):
    """Its keys get serial numbers, which differ from one table to the next."""

    def key(self, state):
        return str(state)


class WordedKalah(Kalah):
    def key(self, state):
        return str(state)


def apart(game, workers, **options):
    """A repeatable run on workers with tables of their own, and its time in nodes."""
    options = {"table": gs.Table(0.02), "jit": False} | options
    with SimulatedExecutor(workers, 2000, timer=lambda: 0.0) as executor:
        return gs.solve(game, executor=executor, **options), executor.seconds * 2000


@pytest.mark.parametrize(
    "game", [TicTacToe(symmetry=True), Worded(), Kalah(3, 2), Nim((2, 3, 4))], ids=repr
)
def test_tables_apart_hold_only_true_entries(game, small_jobs):
    small_jobs(30)
    table = gs.Table(0.02)
    assert_best_play(game, game.initial(), apart(game, 4, table=table)[0])
    for move in game.moves(game.initial()):
        state = game.play(game.initial(), move)
        assert gs.solve(game, state, table=table, jit=False).value == oracle(game, state)[0]


def test_workers_apart_gain_time_and_gain_by_each_others_entries(monkeypatch):
    game = ConnectFour(5, 4)
    (alone, time_alone), (shared, time) = apart(game, 1), apart(game, 4)
    monkeypatch.setattr(Mailbox, "receive", lambda *_: None)
    assert shared.value == alone.value == 0
    assert time < time_alone / 1.5
    assert shared.stats.nodes < apart(game, 4)[0].stats.nodes


@pytest.mark.parametrize("game", [Kalah(3, 3), WordedKalah(3, 3)], ids=repr)
def test_finished_jobs_of_workers_apart_are_in_the_checkpoint(
    game, small_jobs, tmp_path, monkeypatch
):
    small_jobs(40)
    monkeypatch.setattr("gamesearch.runtime.limits._REPORT_SECONDS", 0)
    path = tmp_path / "table"

    def run(**options):
        return apart(game, 2, table=gs.Table(0.4), **options)[0]

    whole = run().stats.nodes

    def kill(result):
        if result.stats.nodes > whole * 3 // 4:
            signal.raise_signal(signal.SIGTERM)

    usual = signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with pytest.raises(SystemExit):
            run(checkpoint=path, progress=kill)
    finally:
        signal.signal(signal.SIGTERM, usual)
    resumed = run(checkpoint=path)
    assert resumed.value == oracle(game, game.initial())[0]
    assert resumed.stats.nodes < whole * 0.6


def test_an_endless_game_is_a_limit_error(small_jobs):
    small_jobs(10**6)
    game = Graph(children=((1, 2), (0,), ()), players=(0, 1, 0), values=(0, 0, -1))
    with ThreadPoolExecutor(2) as executor, pytest.raises(gs.LimitError):
        gs.solve(game, executor=executor)


def test_an_error_in_the_rules_reaches_the_caller():
    class Broken(TicTacToe):
        def outcome(self, state):
            return 1 / 0 if (state[0] | state[1]).bit_count() == 9 else super().outcome(state)

    with pytest.raises(ZeroDivisionError):
        gs.solve(Broken(), executor=Shuffled(2), jit=False)


def test_a_bad_executor_is_named():
    with pytest.raises(gs.OptionError, match="executor must be"):
        gs.solve(TicTacToe(), executor=4)
