"""What an easy compiled call costs, which is what a match at a low depth is made of.

If GAMESEARCH_BASELINE names the `src` folder of another version, that is measured by turns.
"""

import json
import os
import subprocess
import sys
import threading
import time
from functools import partial
from random import Random

import gamesearch as gs
from gamesearch.games import ConnectFour

ROUNDS = 5
GAME = ConnectFour()


class Matchsticks:
    """Its states are strings, so it takes the object route."""

    def initial(self):
        return "a|||||"

    def to_move(self, state):
        return "ab".index(state[0])

    def moves(self, state):
        return range(1, min(4, len(state)))

    def play(self, state, taken):
        return "ba"[self.to_move(state)] + state[1 + taken :]

    def outcome(self, state):
        if len(state) > 1:
            return None
        return gs.WIN if state == "b" else gs.LOSS


def ending(empty_cells):
    """A position with no win in one, from seeded play in which nobody wins."""
    random = Random(1)
    while True:
        state = GAME.initial()
        for _ in range(42 - empty_cells):
            children = [GAME.play(state, move) for move in GAME.moves(state)]
            if not (children := [each for each in children if GAME.outcome(each) is None]):
                break
            state = random.choice(children)
        else:
            if all(GAME.outcome(GAME.play(state, move)) is None for move in GAME.moves(state)):
                return state


def calls():
    solve, search = partial(gs.solve, jit=True), partial(gs.search, jit=True)
    for name, call in {
        "`solve`, a win in one": partial(solve, GAME, gs.replay(GAME, "1 2 1 2 1 2")),
        "`solve`, six cells left": partial(solve, GAME, ending(6)),
        "`search`, depth 1": partial(search, GAME, depth=1),
        "`search`, depth 2": partial(search, GAME, depth=2),
        "`solve`, object route": partial(solve, Matchsticks()),
        "`search`, depth 2, object route": partial(search, Matchsticks(), depth=2),
    }.items():
        yield name, call
        yield f"{name}, with a table", partial(call, table=gs.Table())


def least_seconds(call, repeats):
    least = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        least = min(least, time.perf_counter() - start)
    return least


def microseconds():
    found = {}
    for name, call in calls():
        try:
            call()
        except gs.CompileError:  # The baseline may have no object route.
            continue
        found[name] = 1e6 * least_seconds(call, 300)
    for name, seeds in {"a move of a match": (None, None), "with random ties": (1, 2)}.items():
        players = [gs.SearchPlayer(gs.search, depth=2, jit=True, seed=seed) for seed in seeds]
        match = partial(gs.match, GAME, *players, games=20, seed=0)
        moves = sum(len(record.moves) - record.opening for record in match().records)
        found[name] = 1e6 * least_seconds(match, 3) / moves
    assert threading.active_count() == 1
    return found


def in_a_process(source):
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    return json.loads(subprocess.check_output([sys.executable, __file__], env=environment))


def test_easy_calls(figures):
    def work():
        sources = {"µs": None}
        if baseline := os.environ.get("GAMESEARCH_BASELINE"):
            sources["baseline, µs"] = baseline
        rows = {}
        for _ in range(ROUNDS):
            for column, source in sources.items():
                for name, figure in in_a_process(source).items():
                    row = rows.setdefault(name, {"call": name})
                    row[column] = min(row.get(column, figure), figure)
        for row in rows.values():
            if "baseline, µs" in row:
                row["ratio"] = row["µs"] / row["baseline, µs"]
        return rows.values()

    assert all(row.get("ratio", 0) < 1 for row in figures(work))


if __name__ == "__main__":
    print(json.dumps(microseconds()))
