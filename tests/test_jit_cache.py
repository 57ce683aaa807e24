"""The cache of compiled code is never stale, and no state of the disk breaks a search."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass, field
from types import ModuleType

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.jit.fingerprint import Fingerprint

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

    (kept,) = project.cache.iterdir()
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


@dataclass
class Once:
    payoffs: list = field(default_factory=lambda: [1])
    jit = True

    def initial(self):
        return 0

    def to_move(self, state):
        return 0

    def moves(self, state):
        return range(len(self.payoffs))

    def play(self, state, move):
        return move + 1

    def outcome(self, state):
        return self.payoffs[state - 1] if state else None


def test_a_game_that_is_changed_between_searches_is_compiled_again():
    game = Once()
    assert gs.minimax(game).value == 1
    game.payoffs.append(4)
    assert gs.minimax(game).value == 4
    assert gs.minimax(Once()).value == 1


RULES = """
import collections, numpy as np
RAW, QUEUE = bytearray(2), collections.deque([1])
LIMIT, TABLE, NESTED, NAMES = 1, np.zeros(3), ([1], [2]), {1: 2}
def helper(bonus=0): return LIMIT + RAW[0] + QUEUE[0] + bonus + other.deep()
def outer():
    captured = 1
    return lambda: captured
inner, outer.weight = outer(), 1
class Base:
    scale = 1
    def value(self): return self.scale
class Settings(Base): pass
class Game(Base):
    def __init__(self): self.size, self.unused = 1, 1
    @property
    def area(self): return self.size ** 2
    def more(self): return outer.weight + Settings.scale
    def value(self):
        tables = TABLE[0] + NESTED[0][0] + NAMES[1]
        return super().value() + self.area + self.more() + helper() + inner() + tables
game = Game()
"""
CHANGES = [
    "LIMIT = 2",
    "LIMIT = 1.0",
    "TABLE[1] = 1",
    "NESTED[1].append(3)",
    "NAMES[1] = 3",
    "RAW[0] = 1",
    "outer.weight = 2",
    "Settings.scale = 2",
    "QUEUE.appendleft(0)",
    "helper.__defaults__ = (1,)",
    "def helper(): return 0",
    "other.deep = lambda: 2",
    "inner.__closure__[0].cell_contents = 2",
    "Base.scale = 2",
    "Base.value = lambda self: 5",
    "game.size = 2",
    "game.scale = 2",
]


def _rules():
    other = ModuleType("other")
    other.deep = lambda: 1
    scope = {"other": other, "__name__": "rules"}
    exec(RULES, scope)
    return scope


@pytest.mark.parametrize("change", CHANGES)
def test_every_kind_of_change_alters_the_fingerprint(change):
    scope = _rules()
    before = Fingerprint(scope["game"].value)
    assert before.is_current()
    exec(change, scope)
    assert not before.is_current()
    assert Fingerprint(scope["game"].value).digest != before.digest


def test_what_the_rules_never_read_does_not():
    scope = _rules()
    before = Fingerprint(scope["game"].value)
    exec("game.unused = 2; size = 9", scope)
    assert before.is_current()
    assert Fingerprint(_rules()["game"].value).digest == before.digest
    assert Fingerprint(np.zeros(2, "i1")).digest != Fingerprint(np.zeros(2, "u1")).digest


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
