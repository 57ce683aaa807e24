"""One solver on one piece of work. It is run as a process of its own, to measure its memory.

It reads a job as JSON, and prints the scores for the mover, the nodes and the times.
"""

import json
import re
import sys
import time
from pathlib import Path


def gamesearch(job, jit=True):
    from connect_four_positions import score

    import gamesearch as gs
    from gamesearch.games import ConnectFour, TicTacToe

    game = TicTacToe() if job["game"] == "tic_tac_toe" else ConnectFour()
    states = [gs.replay(game, list(moves)) for moves in job["positions"]]

    def even(state):
        return 0

    def search(state, table):
        if job["method"] == "solve":
            return gs.solve(game, state, table=table, jit=jit)
        return gs.alphabeta(game, state, depth=job["depth"], evaluate=even, jit=jit)

    easy = gs.replay(game, list("4455")) if job["method"] == "solve" else states[0]
    compile_seconds = search(easy, gs.Table(1)).stats.compile_seconds

    def run():
        table = gs.Table(64)
        results = [search(state, table) for state in states]
        assert sum(result.stats.compile_seconds for result in results) < 0.2
        return list(map(score, job["positions"], results)), sum(r.stats.nodes for r in results)

    return run, compile_seconds


def bitbully(job):
    import bitbully

    boards = [bitbully.Board([int(column) - 1 for column in moves]) for moves in job["positions"]]
    solver = bitbully.BitBully(opening_book=None)
    return lambda: ([solver.mtdf(board) for board in boards], solver.get_node_counter()), None


def easyai(job):
    from easyai_games import Wrapped, negamax

    import gamesearch as gs
    from gamesearch.games import ConnectFour, TicTacToe

    rules = TicTacToe() if job["game"] == "tic_tac_toe" else ConnectFour()
    states = [gs.replay(rules, list(moves)) for moves in job["positions"]]

    def run():
        games = [Wrapped(rules, state) for state in states]
        return [negamax(game, job["depth"]) for game in games], sum(game.nodes for game in games)

    return run, None


def openspiel(job):
    import pyspiel
    from open_spiel.python.algorithms import minimax

    game = pyspiel.load_game(job["game"])
    states = [game.new_initial_state() for _ in job["positions"]]
    for state, moves in zip(states, job["positions"], strict=True):
        for move in moves:
            state.apply_action(int(move) - 1)

    def run():
        values = [minimax.alpha_beta_search(game, s, lambda _: 0, job["depth"])[0] for s in states]
        return values, None  # It keeps no count of its nodes.

    return run, None


CONTESTANTS = {
    "gamesearch": gamesearch,
    "gamesearch, Python": lambda job: gamesearch(job, jit=False),
    "BitBully": bitbully,
    "easyAI": easyai,
    "OpenSpiel": openspiel,
}


def main():
    job = json.load(sys.stdin)
    run, compile_seconds = CONTESTANTS[job["solver"]](job)
    report = {"compile seconds": compile_seconds}
    times = []
    for _ in range(job["rounds"]):
        started = time.perf_counter()
        report["scores"], report["nodes"] = run()
        times.append(time.perf_counter() - started)
    report["seconds"] = min(times, default=None)
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    report["peak MB"] = int(peak[1]) / 1024
    print(json.dumps(report))


if __name__ == "__main__":
    main()
