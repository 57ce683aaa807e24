"""The bundled games at sizes too large for the tests: published values, with nodes and time.

If GAMESEARCH_BASELINE names the `src` folder of another version, that is measured by turns on the
harder Othello and Kalah positions.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from random import Random

import pytest

import gamesearch as gs
from gamesearch.games import MNK, Breakthrough, Kalah, Othello

SMALL_TABLE, LARGE_TABLE, HUGE_TABLE = 32, 256, 4000  # Megabytes.

# The first player's margin for 1, 2, 3 and 4 seeds, by pits and by the rule on empty captures.
KALAH_MARGINS = {
    (2, True): (2, -2, -2, -12),
    (2, False): (2, -2, -2, -10),
    (3, True): (0, 4, 2, 2),
    (3, False): (0, 4, 2, 2),
    (4, True): (2, 6, 8, 2),
    (4, False): (2, 6, 6, 2),
    (5, True): (0, 0, 8, 12),
    (5, False): (0, 2, 6, 10),
    (6, True): (2, 10, 2),
    (6, False): (2, 6, 2),
}


def cost(stats):
    return {
        "nodes": stats.nodes,
        "seconds": stats.seconds,
        "M nodes/s": stats.nodes / stats.seconds / 1e6,
        "compile seconds": round(stats.compile_seconds, 1),
    }


def fforum_lines(data, numbers):
    """The positions with these numbers. A line is a board, the side to move, and moves' margins."""
    if data is None:
        pytest.skip("set GAMESEARCH_DATA to a folder that holds othello/fforum-*.obf")
    files = [data / "othello" / f"fforum-{span}.obf" for span in ("1-19", "20-39", "40-59")]
    lines = [line for file in files for line in file.read_text().strip().splitlines()]
    assert len(lines) == 59
    return [(number, lines[number - 1]) for number in numbers]


def solve_fforum(game, line, megabytes):
    """A row of figures for the position, once its margin and move are seen to be as published."""
    pairs = (part.strip().lower().split(":") for part in line.split(";")[1:] if ":" in part)
    published = {move: int(margin) for move, margin in pairs}
    state = game.parse(line)
    result = gs.solve(game, state, table=gs.Table(megabytes=megabytes))
    move = game.move_name(state, result.move)
    margin = -result.value if game.to_move(state) else result.value
    assert result.solved
    assert margin == published[move] == max(published.values())
    return {"empty": line[:64].count("-"), "move": move, "margin": margin} | cost(result.stats)


def test_fforum(figures, data):
    game, lines = Othello(), fforum_lines(data, range(1, 20))

    def work():
        for number, line in lines:
            yield {"position": number} | solve_fforum(game, line, SMALL_TABLE)

    figures(work)


def solve_kalah(game, moves, megabytes):
    result = gs.solve(game, game.parse(moves), table=gs.Table(megabytes=megabytes))
    assert result.solved
    return {"margin": result.value} | cost(result.stats)


@contextmanager
def solver_apart(name, source):
    """One of `APART` in a process of its own, with the library in the folder `source` if given."""
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, __file__, name], env=environment, **pipes) as process:

        def solve(position):
            print(position, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield solve


def beside_the_baseline(name, warm_up, positions):
    """A row for each position. This version and the baseline take turns, and must agree."""
    baseline = os.environ.get("GAMESEARCH_BASELINE")
    with ExitStack() as stack:
        sources = [None, baseline] if baseline else [None]
        solvers = [stack.enter_context(solver_apart(name, source)) for source in sources]
        for solve in solvers:
            solve(warm_up)
        for position in positions:
            row, *others = (solve(position) for solve in solvers)
            del row["M nodes/s"], row["compile seconds"]
            for other in others:
                assert other["margin"] == row["margin"]
                row |= {f"baseline, {name}": other[name] for name in ("nodes", "seconds")}
            yield with_gain(row)


def with_gain(row):
    has_baseline = "baseline, seconds" in row
    return (
        row | {"times as fast": row["baseline, seconds"] / row["seconds"]} if has_baseline else row
    )


def total(rows):
    amounts = [name for name in rows[0] if name.endswith(("nodes", "seconds"))]
    return with_gain({name: sum(row[name] for row in rows) for name in amounts})


def test_harder_fforum(figures, data):
    numbers, lines = zip(*fforum_lines(data, [1, *range(20, 32), 40, 41, 42]), strict=True)

    def work():
        rows = list(beside_the_baseline("othello", lines[0], lines[1:]))
        for number, row in zip((*numbers[1:], "all"), (*rows, total(rows)), strict=True):
            yield {"position": number} | row

    figures(work)


def kalah_positions(seeds_in_play, count, seed=0):
    """Seeded random games of Kalah(6,4), each up to a position with that many seeds in the pits."""
    game, random, found = Kalah(), Random(seed), []
    while len(found) < count:
        state, moves, seeds = game.initial(), "", 48
        while seeds > seeds_in_play and game.outcome(state) is None:
            move = random.choice(list(game.moves(state)))
            state, moves = game.play(state, move), moves + game.move_name(state, move)
            seeds = sum(sum(game.side(state, player)[:-1]) for player in (0, 1))
        if seeds == seeds_in_play and game.outcome(state) is None:
            found.append(moves)
    return found


def test_kalah_middle_games(figures):
    def work():
        positions = kalah_positions(34, 20)
        rows = list(beside_the_baseline("kalah", *kalah_positions(20, 1), positions))
        yield {"positions": len(positions)} | total(rows)

    figures(work)


@pytest.mark.parametrize("empty_capture", [False, True])
def test_kalah_5_4(figures, empty_capture):
    game = Kalah(5, 4, empty_capture=empty_capture)

    def work():
        result = gs.solve(game, table=gs.Table(megabytes=LARGE_TABLE))
        assert (result.solved, result.value) == (True, KALAH_MARGINS[5, empty_capture][3])
        yield {"game": repr(game), "margin": result.value} | cost(result.stats)

    figures(work)


def test_kalah_6_4(figures):
    def work():
        result = gs.solve(Kalah(6, 4), table=gs.Table(megabytes=HUGE_TABLE))
        assert (result.solved, result.value) == (True, 8)
        yield {"margin": result.value} | cost(result.stats)

    figures(work)


@pytest.mark.parametrize(("pits", "empty_capture"), KALAH_MARGINS)
def test_other_kalah_sizes(figures, pits, empty_capture):
    def work():
        for seeds, margin in enumerate(KALAH_MARGINS[pits, empty_capture], start=1):
            if (pits, seeds) != (5, 4):
                game = Kalah(pits, seeds, empty_capture=empty_capture)
                # The small ones are solved in less time than it takes to compile them.
                result = gs.solve(game, jit=pits * seeds > 12)
                assert (result.solved, result.value) == (True, margin)
                yield {"game": repr(game), "margin": result.value} | cost(result.stats)

    figures(work)


@pytest.mark.parametrize(
    ("game", "winner", "plies"),
    [
        (MNK(5, 5, 4), None, None),
        (MNK(6, 5, 4), 0, 11),
        (Breakthrough(4, 4), 1, None),
        (Breakthrough(3, 5), 1, None),
        (Breakthrough(2, 6), 0, None),
        (Breakthrough(3, 6), 0, None),
    ],
    ids=repr,
)
def test_solved_games(figures, game, winner, plies):
    def work():
        result = gs.solve(game, table=gs.Table(megabytes=SMALL_TABLE))
        assert (result.solved, result.winner) == (True, winner)
        assert plies in (None, result.plies)
        verdict = "draw" if winner is None else f"player {winner} in {result.plies} plies"
        yield {"game": repr(game), "result": verdict} | cost(result.stats)

    figures(work)


@pytest.mark.parametrize(
    ("game", "counts"),
    [
        (Othello(), [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]),
        (Breakthrough(), [22, 484, 11132, 256036, 6182818]),
        (Kalah(), [6, 35, 185, 942, 4690, 23233, 114430]),
        (Kalah(empty_capture=True), [6, 35, 185, 942, 4685, 23169, 113959]),
    ],
    ids=lambda value: "" if isinstance(value, list) else repr(value),
)
def test_perft(figures, game, counts):
    def work():
        *shallow, deepest = counts
        assert [gs.perft(game, depth) for depth in range(1, len(counts))] == shallow
        start = time.perf_counter()
        assert gs.perft(game, len(counts)) == deepest
        seconds = time.perf_counter() - start
        row = {"game": repr(game), "depth": len(counts), "lines": deepest}
        yield row | {"seconds": seconds, "M lines/s": deepest / seconds / 1e6}

    figures(work)


APART = {"othello": (solve_fforum, Othello()), "kalah": (solve_kalah, Kalah())}

if __name__ == "__main__":
    solver, rules = APART[sys.argv[1]]
    for asked in sys.stdin:
        print(json.dumps(solver(rules, asked.strip(), LARGE_TABLE)), flush=True)
