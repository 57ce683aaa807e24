"""What each technique buys, in nodes and time. Every rung of a ladder must give the same values."""

import random
import time
from dataclasses import fields
from functools import cache

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour, Kalah, Othello

HINTS = ("candidates", "bounds", "priority", "key", "noisy_moves")
SEARCH = ("table", "table_move", "killers", "history", "null_windows", "aspiration", "win_distance")
SOLVE = (
    *("table", "history", "child_probes", "prefetch"),
    *("forced_moves", "plain_search", "quick_wins"),
)


@cache
def lacking(game, *hints):
    """The same game without some of its hints."""
    kind = type(type(game).__name__, (type(game),), dict.fromkeys(hints))
    return kind(**{field.name: getattr(game, field.name) for field in fields(game) if field.init})


def openings(game, plies, count):
    rng, states = random.Random(plies), []
    candidates = getattr(game, "candidates", None) or game.moves
    while len(states) < count:
        state = game.initial()
        for _ in range(plies):
            state = game.play(state, rng.choice(list(candidates(state))))
            if game.outcome(state) is not None:
                break
        else:
            states.append(state)
    return states


def rung(name, searcher, game, states, **options):
    """A row of figures, and the values. Quick work is timed twice; compile time is left out."""
    times = []
    while len(times) < 2 and sum(times) < 1:
        started = time.perf_counter()
        results = [searcher(game, state, **options) for state in states]
        compiling = sum(each.stats.compile_seconds for each in results)
        times.append(time.perf_counter() - started - compiling)
    nodes = sum(each.stats.nodes for each in results)
    row = {"technique": name, "nodes": nodes, "seconds": min(times)}
    return row, [each.value for each in results]


def agreeing(rungs):
    rungs = list(rungs)
    for row, values in rungs:
        assert values == rungs[0][1], row["technique"]
    return [row for row, _ in rungs]


def beside_the_first(label, rungs):
    """One row, with each later rung's nodes and time as multiples of the first's."""
    base, *others = agreeing(rungs)
    yield {"work": label} | {
        row["technique"]: " / ".join(
            f"{row[name] / base[name]:.2f}" for name in ("nodes", "seconds")
        )
        for row in others
    }


def test_from_minimax_to_the_engine(figures):
    """Each rung adds one technique. `bounds` and `candidates` are off, as they see further."""
    game, depth = ConnectFour(), 8
    bare, states = lacking(game, *HINTS), openings(game, 4, 5)

    def rungs():
        yield rung("minimax", gs.minimax, bare, states, depth=depth)
        yield rung("alpha-beta", gs.alphabeta, bare, states, depth=depth)
        yield rung("+ deepening", gs.search, bare, states, depth=depth, without=SEARCH)
        for count, name in enumerate(SEARCH, start=1):
            yield rung(f"+ {name}", gs.search, bare, states, depth=depth, without=SEARCH[count:])
        hinted = lacking(game, "candidates", "bounds")
        yield rung("+ priority and key", gs.search, hinted, states, depth=depth)

    figures(lambda: agreeing(rungs()))


def test_from_alpha_beta_to_the_solver(figures):
    game = ConnectFour()
    hints = ("candidates", "priority", "bounds", "key")
    bare, states = lacking(game, *hints), openings(game, 25, 40)

    def rungs():
        yield rung("alpha-beta", gs.alphabeta, bare, states)
        yield rung("null windows", gs.solve, bare, states, without=SOLVE)
        for count, name in enumerate(SOLVE, start=1):
            yield rung(f"+ {name}", gs.solve, bare, states, without=SOLVE[count:])
        for count, name in enumerate(hints, start=1):
            yield rung(f"+ {name}", gs.solve, lacking(game, *hints[count:]), states)

    figures(lambda: agreeing(rungs()))


@pytest.mark.parametrize(
    ("label", "game", "plies", "depth"),
    [
        ("Connect Four", ConnectFour(), 4, 14),
        ("Connect Four with no hints", lacking(ConnectFour(), *HINTS), 4, 11),
        ("Connect Four with no hints", lacking(ConnectFour(), *HINTS), 16, 14),
        ("Othello", Othello(), 20, 9),
        ("Kalah", Kalah(), 4, 14),
    ],
)
def test_search_with_one_technique_off(figures, label, game, plies, depth):
    states = openings(game, plies, 6)

    def rungs():
        yield rung("all", gs.search, game, states, depth=depth)
        for name in SEARCH:
            yield rung(f"no {name}", gs.search, game, states, depth=depth, without=[name])

    figures(lambda: beside_the_first(f"{label}, from ply {plies} to depth {depth}", rungs()))


@pytest.mark.parametrize(
    ("game", "plies", "count"),
    [(ConnectFour(), 12, 20), (Othello(), 40, 6), (Kalah(6, 3), 12, 12)],
    ids=lambda value: type(value).__name__,
)
def test_solve_with_one_technique_off(figures, game, plies, count):
    states = openings(game, plies, count)

    def rungs():
        yield rung("all", gs.solve, game, states)
        for name in (*SOLVE[2:], "banked_score", "shallow_search"):
            yield rung(f"no {name}", gs.solve, game, states, without=[name])
        for name in ("bounds", "key"):
            yield rung(f"no {name}", gs.solve, lacking(game, name), states)

    figures(lambda: beside_the_first(f"{type(game).__name__}, solved from ply {plies}", rungs()))
