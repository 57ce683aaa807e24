"""Compiled searches on threads with little stack, and on systems that tell of it in other ways."""

import ctypes
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

import gamesearch as gs
from gamesearch.games import TicTacToe
from gamesearch.jit import calling
from gamesearch.kernel import thread_stack, threads
from tests.support import ROOT


class Corridor:
    """One long line."""

    def initial(self):
        return 1990, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        yield 1

    def play(self, state, move):
        return state[0] - move, 1 - state[1]

    def outcome(self, state):
        return None if state[0] else 7


def on_small_threads():
    """It has a process to itself, as a fault would be a crash."""
    expected = gs.solve(Corridor(), jit=False)
    asked, set_size = [], threading.stack_size
    threading.stack_size = lambda size=0: asked.append(size) or set_size(size)

    def work():
        reporters = set()
        result = gs.solve(
            Corridor(), jit=True, progress=lambda _: reporters.add(threading.get_ident())
        )
        print(result == expected, result.stats.route, reporters == {threading.get_ident()})

    # The first compiles. The second has enough to start on, and not enough to finish.
    for kilobytes in (64, 600, 600):
        set_size(kilobytes << 10)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
        assert set_size() == kilobytes << 10
    assert 0 < max(asked) < 256 << 20


def test_a_long_line_on_threads_with_small_stacks():
    code = "from tests.runtime import test_stacks; test_stacks.on_small_threads()"
    command = [sys.executable, "-c", code]
    output = subprocess.check_output(command, cwd=ROOT, text=True, timeout=600)
    assert output == "True numeric True\n" * 3


@pytest.fixture
def started(monkeypatch):
    """The threads that are started."""
    found, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda each: found.append(each) or start(each))
    return found


def test_a_search_starts_no_thread(started):
    assert gs.solve(Corridor(), jit=True).value == 7
    assert started == []


def test_a_system_that_will_not_say_gets_one_thread_for_many_calls(started, monkeypatch):
    game, reporters = TicTacToe(), set()
    expected = gs.search(game, jit=True)
    monkeypatch.setattr(calling, "STACK", SimpleNamespace(end=0, size=0))
    monkeypatch.setattr(threads, "_IDLE_SECONDS", 5)
    monkeypatch.setattr("gamesearch.runtime.limits._POLL_SECONDS", 0)
    monkeypatch.setattr("gamesearch.runtime.limits._REPORT_SECONDS", 0)
    for _ in range(3):
        result = gs.search(game, jit=True, progress=lambda _: reporters.add(threading.get_ident()))
        assert result == expected
    assert reporters == {threading.get_ident()}
    assert len(started) <= 1
    with pytest.raises(ZeroDivisionError):
        gs.search(game, jit=True, progress=lambda _: 1 / 0)
    assert gs.search(game, jit=True, nodes=50) == gs.search(game, jit=False, nodes=50)


def windows_limits(low, high):
    ctypes.cast(low, ctypes.POINTER(ctypes.c_size_t))[0] = 1 << 40
    ctypes.cast(high, ctypes.POINTER(ctypes.c_size_t))[0] = (1 << 40) + 4096


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("win32", (1 << 40, 4096)), ("darwin", (1 << 40, 4096)), ("sunos5", (0, 0))],
)
def test_other_systems_are_asked_in_their_own_way(platform, expected, monkeypatch):
    library = SimpleNamespace(
        GetCurrentThreadStackLimits=windows_limits,
        pthread_self=lambda: 1,
        pthread_get_stackaddr_np=lambda thread: (1 << 40) + 4096,
        pthread_get_stacksize_np=lambda thread: 4096,
    )
    monkeypatch.setattr(sys, "platform", platform)
    for loader in ("CDLL", "WinDLL"):
        monkeypatch.setattr(ctypes, loader, lambda name: library, raising=False)
    stack = thread_stack._ThreadStack()
    assert (stack.end, stack.size) == expected
