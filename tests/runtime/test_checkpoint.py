"""`solve(checkpoint=)` and `solve --table`: intervals, signals, and files that cannot be saved."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour, Nim, TicTacToe
from gamesearch.runtime import checkpoint, limits
from tests.support import ROOT
from tests.support.graphs import oracle
from tests.support.terminal import run

GAME = ConnectFour(5, 4)
"""It is a draw, as John Tromp found."""
posix = pytest.mark.skipif(os.name != "posix", reason="sends a signal")

# The checkpoint's clock counts nodes here, so that the intervals are the same on any machine.
SIGNALLED = """
import os, sys
import gamesearch as gs
from gamesearch.runtime import checkpoint, limits

path, number, interval, end = sys.argv[1], *map(int, sys.argv[2:])
limits._REPORT_SECONDS = limits._POLL_SECONDS = nodes = 0
checkpoint.clock = lambda: nodes

def progress(result):
    global nodes
    nodes = result.stats.nodes
    if nodes >= end:
        os.kill(os.getpid(), number)

game = gs.games.ConnectFour(5, 4)
gs.solve(game, checkpoint=path, checkpoint_seconds=interval, progress=progress, jit=False)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table"


@pytest.fixture
def saves(monkeypatch):
    """The entries in each save. Every poll of a search is a report."""
    monkeypatch.setattr(limits, "_REPORT_SECONDS", 0)
    monkeypatch.setattr(limits, "_POLL_SECONDS", 0)
    sizes, save = [], checkpoint.save
    monkeypatch.setattr(checkpoint, "save", lambda *given: sizes.append(save(*given)) or sizes[-1])
    return sizes


@pytest.fixture
def handled():
    """The SIGTERMs that a user's own handler has seen."""
    seen = []

    def handler(*_):
        seen.append("signal")

    usual = signal.signal(signal.SIGTERM, handler)
    yield seen
    assert signal.signal(signal.SIGTERM, usual) is handler


@pytest.fixture(scope="module")
def whole():
    return gs.solve(GAME, table=gs.Table(), jit=False).stats.nodes


def solve(game=GAME, state=None, **options):
    return gs.solve(game, state, **{"jit": False, "table": gs.Table(1)} | options)


@posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_a_run_that_is_killed_resumes_and_loses_at_most_an_interval(path, whole, name):
    number, interval, end = getattr(signal, name), whole // 7, whole * 4 // 5
    argv = [sys.executable, "-c", SIGNALLED, *map(str, (path, int(number), interval, end))]
    assert subprocess.run(argv, cwd=ROOT, check=False).returncode == -number
    resumed = gs.solve(GAME, checkpoint=path, jit=False)
    assert (resumed.value, resumed.solved) == (0, True)
    lost = end + resumed.stats.nodes - whole
    assert lost <= (interval if name == "SIGKILL" else 0) + whole // 20


def test_calls_with_a_limit_add_up(path, jit):
    game = ConnectFour() if jit else Nim((3, 4, 5))
    state = gs.replay(game, "4 4 5 3 3 4" if jit else "")
    alone = solve(game, state, jit=jit)
    share = alone.stats.nodes // 3
    runs = [solve(game, state, nodes=share, checkpoint=path, jit=jit) for _ in range(5)]
    assert not runs[0].solved
    assert (runs[-1].value, runs[-1].solved) == (alone.value, True)


def test_every_save_among_threads_is_true(path, saves, monkeypatch):
    monkeypatch.setattr(checkpoint, "_SEARCH_PER_SAVE", 0)
    game = ConnectFour()
    state, files = gs.replay(game, "4 4 5 3 3 4"), []

    def progress(result):
        is_due = len(saves) < 3 and result.stats.nodes > 1000 * 2 ** len(saves)
        monkeypatch.setattr(checkpoint, "clock", lambda: len(saves) + is_due)
        if len(saves) > len(files):
            files.append(path.read_bytes())

    monkeypatch.setattr(checkpoint, "clock", lambda: 0)
    options = {"checkpoint": path, "checkpoint_seconds": 0.5, "progress": progress}
    value = solve(game, state, threads=2, jit=True, **options).value
    assert value == solve(game, state, jit=True).value
    assert files
    for saved in files:
        path.write_bytes(saved)
        assert solve(game, state, table=gs.Table.load(path, game), jit=True).value == value


def test_a_slow_save_leaves_most_of_the_time_to_the_search(path, saves, monkeypatch):
    reports = []
    monkeypatch.setattr(checkpoint, "clock", lambda: len(reports) + 50 * len(saves))
    solve(Nim((4, 5, 6)), checkpoint=path, checkpoint_seconds=1, progress=reports.append)
    assert len(reports) > 200
    assert len(saves) == 2 + (len(reports) - 1) // 200


def test_the_users_handler_runs_after_the_save_and_the_search_goes_on(path, saves, handled):
    reports = count()

    def progress(_):
        if (number := next(reports)) == 20:
            signal.raise_signal(signal.SIGTERM)
            signal.raise_signal(signal.SIGTERM)
        assert (len(handled), len(saves)) == ((0, 0) if number <= 20 else (1, 1))

    assert solve(TicTacToe(), checkpoint=path, progress=progress).solved
    assert (len(handled), len(saves)) == (1, 2)


def test_sigterm_waits_for_the_last_save(path, handled, monkeypatch):
    def fsync(_):
        if begun:
            signal.raise_signal(signal.SIGTERM)
            assert not handled

    begun = []
    monkeypatch.setattr(os, "fsync", fsync)
    solve(Nim((1, 2)), checkpoint=path, progress=begun.append)
    assert handled
    assert len(gs.Table.load(path, Nim((1, 2)))) > 0


def test_another_thread_saves_too(path):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(solve, Nim((2, 3)), checkpoint=path).result().winner == 0
    assert len(gs.Table.load(path, Nim((2, 3)))) > 0


def test_ctrl_c_saves(path, saves):
    def interrupt(result):
        if result.stats.nodes > 500:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(TicTacToe(), checkpoint=path, progress=interrupt)
    assert len(gs.Table.load(path, TicTacToe())) > 20


def test_a_game_that_fills_a_cache_is_saved_in_the_middle(path, saves, monkeypatch):
    class Counting(Nim):
        def outcome(self, state):
            self.calls[0] += 1
            return super().outcome(state)

    game, ticks = Counting((2, 3, 4)), count()
    game.calls = [0]
    monkeypatch.setattr(checkpoint, "clock", lambda: next(ticks))
    assert solve(game, checkpoint=path, checkpoint_seconds=30).winner == 0
    assert len(saves) > 1


def test_a_disk_that_fills_costs_neither_the_answer_nor_the_former_file(path, saves, monkeypatch):
    def fill(*_):
        def fsync(_):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", fsync)

    game = Nim((2, 3, 4))
    solve(game, nodes=50, checkpoint=path)
    former = path.read_bytes()
    with pytest.warns(RuntimeWarning, match="could not be saved.*table") as warnings:
        result = solve(game, checkpoint=path, checkpoint_seconds=0, progress=fill)
    assert len(warnings) > 1
    assert result.value == oracle(game, game.initial())[0]
    with pytest.raises(OSError, match="table"):
        solve(game, checkpoint=path, progress=pytest.fail)
    assert (path.read_bytes(), os.listdir(path.parent)) == (former, ["table"])


def test_what_a_killed_save_has_left_is_deleted(path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(os, "replace", lambda *_: None)
        killed.setattr(os, "unlink", lambda *_: None)
        gs.Table(1).save(path.with_name("other"))
        others = os.listdir(path.parent)
        gs.Table(1).save(path)
    assert len(os.listdir(path.parent)) == 2
    solve(Nim((1, 2)), checkpoint=path)
    assert set(os.listdir(path.parent)) == {"table", *others}


def test_what_could_never_be_saved_is_refused_before_the_search(path):
    class Opaque(Nim):
        def key(self, state):
            return state, Opaque

    solve(Nim((1, 2)), checkpoint=path)
    former, new = path.read_bytes(), path.with_name("new")
    for game, options, error, words in [
        (Nim((1, 3)), {"checkpoint": path}, gs.FormatError, "heaps"),
        (Opaque((1, 2)), {"checkpoint": new}, gs.GameError, "plain data"),
        (Nim(), {"checkpoint": new / "table"}, FileNotFoundError, "new.table"),
        (Nim(), {"checkpoint": path.parent}, OSError, "directory"),
        (Nim(), {"checkpoint": True}, gs.OptionError, "checkpoint must be"),
        (Nim(), {"checkpoint": new, "checkpoint_seconds": -1}, gs.OptionError, "0 or more"),
        (Nim(), {"checkpoint_seconds": 1}, gs.OptionError, "needs a checkpoint"),
        (Nim(), {"checkpoint": new, "table": 16}, gs.OptionError, "table must be"),
        (Nim((1, 2)), {"checkpoint": path, "threads": 0}, gs.OptionError, "threads"),
    ]:
        with pytest.raises(error, match=words):
            solve(game, progress=pytest.fail, **options)
    assert (path.read_bytes(), os.listdir(path.parent)) == (former, ["table"])


def test_a_player_may_have_a_checkpoint(path):
    game = Nim((1, 2))
    solve(game, checkpoint=path)
    player = gs.SearchPlayer(gs.solve, checkpoint=path, jit=False)
    assert player(game, game.initial()) == solve(game).move


def test_the_interval_runs_on_through_a_file_of_positions(path, saves, monkeypatch):
    ticks = count()
    monkeypatch.setattr(checkpoint, "clock", lambda: next(ticks))
    argv = ("solve", "tic-tac-toe", "--no-jit", "--file", "-", "--checkpoint-seconds", 20)
    assert run(*argv, "--table", path, "--megabytes", 1, typed="1 2 3 4 5 6\n" * 60).code == 0
    assert 1 < len(saves) < 20
    assert run(*argv, typed="1\n").code == 2


@posix
@pytest.mark.parametrize("flags", [(), ("--jobs", "1")], ids=["alone", "jobs"])
def test_the_command_saves_on_sigterm_and_dies_of_it(path, flags):
    argv = [sys.executable, "-m", "gamesearch", "solve", "connect-four", "--no-jit", "--json"]
    argv += ["--table", path, "--megabytes", "1", *flags]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        assert any("nodes" in line for line in child.stderr)
        child.terminate()
        out, err = child.communicate(timeout=60)  # A worker that lived on would hold the pipes.
    assert (child.returncode, out) == (-signal.SIGTERM, "")
    assert "Traceback" not in err
    assert f"Saved {len(gs.Table.load(path, ConnectFour())):,} entries" in err


@posix
def test_the_commands_workers_do_not_outlive_sigkill():
    argv = [sys.executable, "-m", "gamesearch", "solve", "connect-four", "--no-jit", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*argv, "--jobs", "1"], **pipes) as child:
        assert any("nodes" in line for line in child.stderr)
        child.kill()
        assert child.communicate(timeout=60)[0] == ""  # A worker would hold the pipes open.
