"""Ctrl-C at each of the moments at which Python can deliver it."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest

import gamesearch as gs
from gamesearch.games import TicTacToe
from gamesearch.jit import calling
from tests.support import ROOT

GAME = TicTacToe()
STATE = gs.replay(GAME, "1 2 5 9")
WAITING = ("threading.py", "threads.py", "pool.py", "dispatcher.py", "calling.py", "concurrent")


def interrupted(call, moment):
    """Whether `call` lasts until that moment, among those in the code that deals with threads."""
    moments = count()

    def interrupt(frame, event, _):
        is_waiting = any(name in frame.f_code.co_filename for name in WAITING)
        if is_waiting and event in ("call", "c_return") and next(moments) == moment:
            raise KeyboardInterrupt

    sys.setprofile(interrupt)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


def interrupt_everywhere(how):
    """It has a process to itself, which would hang if a thread did."""
    expected, table = gs.solve(GAME, STATE, jit=False).value, gs.Table(0.01)
    if how == "deep stack":
        calling.STACK = SimpleNamespace(end=0, size=0)
    with ThreadPoolExecutor(1) as pool:
        options = {"threads": {"threads": 2}, "executor": {"executor": pool}}.get(how, {})

        def solve():
            assert gs.solve(GAME, STATE, jit=True, table=table, **options).value == expected

        solve()
        moment = 0
        while interrupted(solve, moment):
            solve()
            moment += 1
    assert moment > 10
    for thread in set(threading.enumerate()) - {threading.main_thread()}:
        thread.join()


@pytest.mark.parametrize("how", ["threads", "executor", "deep stack"])
def test_no_moment_leaves_a_thread_hanging(how):
    code = f"from tests.runtime import test_ctrl_c; test_ctrl_c.interrupt_everywhere({how!r})"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True, timeout=300)
