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
from gamesearch.engine.distributed.forecast import Forecast
from gamesearch.engine.distributed.split_tree import SplitTree
from gamesearch.engine.distributed.worker import Allowance, run_test
from gamesearch.engine.solve.solver import Solver
from gamesearch.games import ConnectFour, Kalah, Nim, Othello, TicTacToe
from gamesearch.runtime import executors
from gamesearch.runtime.limits import Limits
from tests.support.graphs import Graph, nested, oracle, positions
from tests.support.playouts import playout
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
        leaves = list(Forecast(split_whole(solver, 3).root, 0.0).open_leaves())
    assert len(leaves) == len({leaf.state for leaf in leaves}) == 252  # From 504 lines.


def split_whole(solver, plies):
    tree = SplitTree(solver)
    layer = [tree.root]
    for _ in range(plies):
        for node in layer:
            tree.split(node)
        layer = [child for node in layer for child in node.children]
    return tree


@pytest.mark.parametrize("player", [0, 1])
def test_a_move_whose_replies_keep_failing_is_tried_before_its_elders(player):
    graph, _ = nested((player, [[[[reply]] for reply in range(4)] for _ in range(3)]))
    with Solver(graph, None, limits=Limits(), jit=False) as solver:
        tree = split_whole(solver, 2)
        forecast = Forecast(tree.root, 0.5)
        eldest, second, _ = tree.root.children
        assert next(forecast.open_leaves()) is eldest.children[0]
        for reply in second.children[:3]:
            forecast.revise(tree.tighten(reply, *((0, 0) if player else (1, 1))))
        assert next(forecast.open_leaves()) is second.children[3]
        assert list(forecast.open_leaves()) == list(Forecast(tree.root, 0.5).open_leaves())


def test_the_forecast_follows_a_line_longer_than_the_recursion_limit():
    plies = 1500
    line = Graph(
        (*((n + 1,) for n in range(plies + 1)), ()), (0,) * (plies + 2), (0,) * (plies + 2)
    )
    with Solver(line, None, limits=Limits(), jit=False) as solver:
        [leaf] = Forecast(split_whole(solver, plies).root, 0.0).open_leaves()
    assert leaf.state == plies


def test_a_node_is_split_in_the_order_of_the_search_that_ran_out_of_time(jit):
    class Looking(Othello):
        def priority(self, state, square):
            return 0

        def ordering_depth(self, state):
            return 1

    game = Looking(6)
    state = playout(game, 0)[8]
    with Solver(game, state, limits=Limits(), jit=jit) as solver:
        steps = run_test(solver, (), 0.0, Allowance(60, 100)).node_bounds[0].steps
        moves = [SplitTree(solver).follow(state, (step,))[0][0] for step in steps]
    sign = 1 if game.to_move(state) else -1
    expected = sorted(game.moves(state), key=lambda m: sign * game.evaluate(game.play(state, m)))
    assert moves == expected != list(game.moves(state))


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


def ring():
    """Six states in cycles. Each has a move to a dead end too, where the search gets a cutoff."""
    moves = [(6 + node % 2, (node + 1) % 6, (node + 3) % 6) for node in range(6)]
    players, values = (0, 1, 0, 1, 0, 1, 1, 0, 0, 0), (0,) * 8 + (gs.LOSS, gs.WIN)
    return Graph((*moves, (8,), (9,), (), ()), players, values)


def test_a_state_that_recurs_is_not_split_again_without_a_job(small_jobs, monkeypatch):
    small_jobs(20)
    plies, split, table = [], SplitTree.split, gs.Table(0.1)

    def noted(tree, node, *order):
        plies.append(len(node.path))
        assert len(node.path) < 200
        return split(tree, node, *order)

    monkeypatch.setattr(SplitTree, "split", noted)
    for _ in range(2):  # The second run finds every state marked as split.
        result = gs.solve(ring(), executor=Shuffled(2), table=table, nodes=600, jit=False)
        assert (result.solved, result.stats.nodes) == (False, 600)
    assert max(plies) > 12


def test_a_job_that_goes_round_a_cycle_is_given_the_time_to_find_that_out():
    with Solver(ring(), None, limits=Limits(), jit=False) as solver:
        report = run_test(solver, (), 0.0, Allowance(seconds=0.002, nodes=10**9))
    assert isinstance(report.failure.error, gs.LimitError)


def test_an_error_in_the_rules_reaches_the_caller():
    class Broken(TicTacToe):
        def outcome(self, state):
            return 1 / 0 if (state[0] | state[1]).bit_count() == 9 else super().outcome(state)

    with pytest.raises(ZeroDivisionError):
        gs.solve(Broken(), executor=Shuffled(2), jit=False)


def test_a_bad_executor_is_named():
    with pytest.raises(gs.OptionError, match="executor must be"):
        gs.solve(TicTacToe(), executor=4)
