"""What the numeric route costs besides its search: the first compile, and numbers that change."""

import os
import subprocess
import sys
import threading
import time
from statistics import median

import numba
import numpy as np
import pytest

import gamesearch as gs
from gamesearch import games

CALLS = 200

START = """
import time
started = time.perf_counter()
import gamesearch as gs
from gamesearch import games

game = games.{name}()
for searcher in {searchers}:
    searcher(game, nodes=100, jit=True)
    print(-started + (started := time.perf_counter()))
"""


@pytest.mark.parametrize("name", games.__all__)
def test_first_search(figures, tmp_path, name):
    """Seconds from an empty cache, with the import. A game of chance has only `mcts`."""
    has_chance = hasattr(getattr(games, name), "chances")
    searchers = "[gs.mcts]" if has_chance else "[gs.search, gs.solve, gs.mcts]"

    def run():
        command = [sys.executable, "-c", START.format(name=name, searchers=searchers)]
        settings = os.environ | {"GAMESEARCH_CACHE_DIR": str(tmp_path)}
        return list(map(float, subprocess.check_output(command, env=settings).split()))

    def work():
        cold = dict(zip(["first search", "then solve", "then mcts"], run(), strict=False))
        yield {"game": name, **cold, "next process": run()[0]}

    figures(work)


class Race:
    jit = True

    def __init__(self, weight=1.0):
        self.weight = weight

    def initial(self):
        return (30, 0)

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, 3)

    def play(self, state, move):
        return state[0] - move, 1 - state[1]

    def outcome(self, state):
        return 0 if state[0] <= 0 else None

    def evaluate(self, state):
        return self.weight * state[0]


@numba.njit
def pick(items, index):
    return items[index]


def milliseconds(search):
    """The median for `search(number)`, after the two calls that may compile."""
    times = []
    for number in range(CALLS + 2):
        started = time.perf_counter()
        route = search(number + 0.5).stats.route
        times.append(1000 * (time.perf_counter() - started))
        assert route == "numeric"
    return median(times[2:])


def test_new_weights(figures):
    race, gomoku = Race(), games.Gomoku()
    few, many = [0.0] * 100, np.zeros(625_000)

    def search(game=race, evaluate=None):
        return gs.search(game, depth=1, evaluate=evaluate)

    def in_a_field(weight):
        race.weight = weight
        return search()

    def in_a_list(weight):
        few[:] = [weight] * len(few)
        return search(evaluate=lambda state: few[state[0]])

    def in_an_array(weight):
        many[:31] = weight
        return search(evaluate=lambda state: pick(many, state[0]))

    cases = {
        "no change": lambda weight: search(),
        "a field": in_a_field,
        "a new game": lambda weight: search(Race(weight)),
        "a new closure": lambda weight: search(evaluate=lambda state: weight * state[0]),
        "a new closure, for Gomoku": lambda weight: search(gomoku, lambda s: weight * s.plies),
        "a list of 100": in_a_list,
        "an array of 5 MB, by `@njit`": in_an_array,
    }
    figures(lambda: ({"weights": name, "ms": milliseconds(case)} for name, case in cases.items()))


def test_large_constant(figures):
    """Each holds 50 MB. A float in a list or a tuple takes 32 bytes."""
    race, array = Race(), np.random.default_rng(0).random(6_250_000)
    floats = array[:1_562_500].tolist()

    def indexing(items):
        return lambda state: items[state[0]]

    evaluators = {
        "an array, by `@njit`": lambda state: pick(array, state[0]),
        "a tuple": indexing(tuple(floats)),
        "a list": indexing(floats),
    }

    def work():
        for name, evaluate in evaluators.items():
            time = milliseconds(lambda _, each=evaluate: gs.search(race, depth=1, evaluate=each))
            yield {"constant": name, "ms": time}

    figures(work)


def test_search_during_a_compile(figures, tmp_path, monkeypatch):
    """Searches of 10 ms, while another thread compiles."""
    monkeypatch.setenv("GAMESEARCH_CACHE_DIR", str(tmp_path))
    game = games.ConnectFour()
    gs.search(game, seconds=0.01)

    def work():
        other = threading.Thread(target=gs.solve, args=[games.Gomoku(13)], kwargs={"nodes": 100})
        other.start()
        times = []
        while other.is_alive():
            started = time.perf_counter()
            gs.search(game, seconds=0.01)
            times.append(1000 * (time.perf_counter() - started))
        yield {"searches": len(times), "median ms": median(times), "slowest ms": max(times)}

    figures(work)
