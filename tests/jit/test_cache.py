"""The cache of compiled code is never stale, and no state of the disk breaks a search."""

import os
import signal
import subprocess
import sys

import pytest

from gamesearch.jit import cache

GAME = """
import logging, sys
import gamesearch as gs
import helper

class Once:
    jit = True
    def __init__(self, extra): self.extra = extra
    def initial(self): return 0
    def to_move(self, state): return 0
    def moves(self, state): return range(1)
    def play(self, state, move): return 1
    def outcome(self, state): return helper.payoff() + self.extra if state else None

logging.basicConfig(level="INFO", stream=sys.stdout, format="compiled%(message).0s")
print(gs.minimax(Once(int(sys.argv[1]))).value, "numba" in sys.modules)
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache"
        self.set_helper(1)

    def set_helper(self, payoff):
        (self.folder / "helper.py").write_text(f"def payoff():\n    return {payoff}\n")

    def start(self, extra=0):
        """With `-c` the game has no source file, as in a REPL."""
        return subprocess.Popen(
            [sys.executable, "-B", "-c", GAME, str(extra)],
            cwd=self.folder,
            env=os.environ | {"GAMESEARCH_CACHE_DIR": str(self.cache)},
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, extra=0):
        return self.start(extra).communicate()[0].split()


def test_the_disk_cache_is_used_when_it_is_good_and_only_then(tmp_path):
    project = Project(tmp_path)
    at_once = [project.start(), project.start()]
    assert [each.communicate()[0].split()[-2] for each in at_once] == ["1", "1"]
    assert project.run() == ["1", "False"]

    for kept in project.cache.iterdir():
        damaged = bytearray(kept.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        kept.write_bytes(damaged)
    assert project.run() == ["compiled", "1", "True"]
    assert project.run() == ["1", "False"]

    project.set_helper(2)
    assert project.run() == ["compiled", "2", "True"]
    assert project.run(extra=5) == ["compiled", "7", "True"]


def test_a_cache_that_cannot_be_written_only_costs_a_compile(tmp_path):
    project = Project(tmp_path)
    project.cache.write_text("a file where the folder should be")
    assert project.run() == ["compiled", "1", "True"]


SETTINGS = """
import configparser, logging, os, sys
import gamesearch as gs

SETTING = int(sys.argv[1])
CONFIG = configparser.ConfigParser()
CONFIG.read_string(f"[game]\\nweight={SETTING}")

class Lookup:
    def __getattr__(self, name): return CONFIG.getint("game", name)
    def __call__(self, state): return self.weight

class Once:
    jit = True
    def initial(self): return 0
    def to_move(self, state): return 0
    def moves(self, state): return range(1)
    def play(self, state, move): return 1
    def outcome(self, state): return None
    @property
    def setting(self): return int(os.environ["SETTING"])

def show(evaluate):
    result = gs.minimax(game, depth=1, evaluate=evaluate)
    print(result.value, result.stats.route)

game, lookup = Once(), Lookup()
"""


def run_with_setting(script, setting, folder):
    settings = {"GAMESEARCH_CACHE_DIR": str(folder), "SETTING": str(setting)}
    command = [sys.executable, "-c", SETTINGS + script, str(setting)]
    return subprocess.check_output(command, env=os.environ | settings, text=True).split()


def test_another_process_sees_its_own_settings(tmp_path):
    script = """
from numba import njit
from numba.extending import overload

def cap(n): raise NotImplementedError
overload(cap)(lambda n: lambda n: SETTING)
helper = njit(lambda state: cap(state) + 10 * SETTING)

show(lambda state: 100 * int(sys.argv[1]) + 10 * game.setting + lookup(state))
show(lambda state: helper(state))
"""
    assert run_with_setting(script, 2, tmp_path) == ["222", "numeric", "22", "numeric"]
    assert run_with_setting(script, 7, tmp_path) == ["777", "numeric", "77", "numeric"]


def test_an_evaluators_numbers_cost_one_more_compile_in_all_processes(tmp_path):
    script = "show(lambda state: SETTING * state); print('numba' in sys.modules)"
    outputs = [run_with_setting(script, setting, tmp_path) for setting in (2, 3, 4)]
    assert outputs == [[f"{n}", "numeric", f"{n < 4}"] for n in (2, 3, 4)]


def test_the_disk_keeps_the_files_that_were_used_last_within_its_bound(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMESEARCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_MOST_BYTES", 450_000)
    for number in range(8):
        cache.write(f"{number}", bytes(100_000))
        os.utime(tmp_path / f"{number}.kernel", (number, number))
        assert cache.read("0") == bytes(100_000)
    cache.write("huge", bytes(400_000))
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["0", "5", "6", "7"]


def test_memory_keeps_the_values_that_were_used_last_within_its_bound():
    memory = cache.LruCache(100)
    for name in "abcde":
        memory.keep(name, name.upper(), 30)
        assert memory.get("a") == "A"
    assert [name for name, _ in memory.items()] == ["a", "e", "d"]
    memory.keep("huge", "H", 1000)
    assert memory.items() == [("huge", "H")]


def test_importing_the_library_does_not_import_numba_or_rich():
    code = "import sys, gamesearch, gamesearch.games; print({'numba', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("padding", [0, 40], ids=["own thread", "thread with a large stack"])
def test_ctrl_c_interrupts_compiled_code(padding):
    code = f"""
import os, signal, threading
import gamesearch as gs

class Endless:
    jit = True
    def initial(self): return (0,) * {padding + 1}
    def to_move(self, state): return 0
    def moves(self, state): return range(9)
    def play(self, state, move): return state
    def outcome(self, state): return None

signal.signal(signal.SIGINT, signal.default_int_handler)
gs.minimax(Endless(), depth=1)
threading.Timer(0.2, os.kill, (os.getpid(), {signal.SIGINT:d})).start()
try:
    gs.minimax(Endless(), depth=50)
except KeyboardInterrupt:
    print("interrupted", gs.minimax(Endless(), depth=2).stats.nodes)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=300)
    assert output == "interrupted 91\n"
