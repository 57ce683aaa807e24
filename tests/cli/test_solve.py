"""`gamesearch solve` and `gamesearch analyze`, and what all commands share."""

import json
import logging
import os
import signal
import subprocess
import sys

import pytest

import gamesearch as gs
from gamesearch.cli.arguments import BUNDLED, load_game
from gamesearch.cli.searchers import ALGORITHMS
from gamesearch.games import MNK, ConnectFour, Kalah, Nim, TicTacToe
from tests.support.terminal import free_cells, run, score, score_of, sign

PILE = """
from typing import NamedTuple
import gamesearch as gs
from pile_helper import MOST

class State(NamedTuple):
    stones: int
    player: int

class Take(NamedTuple):
    stones: int

class Pile:
    def __init__(self, stones=21): self.stones = stones
    def initial(self): return State(self.stones, 0)
    def to_move(self, state): return state.player
    def moves(self, state): return [Take(n + 1) for n in range(min(MOST, state.stones))]
    def move_name(self, state, take): return str(take.stones)
    def play(self, state, take): return State(state.stones - take.stones, 1 - state.player)
    def outcome(self, state):
        return None if state.stones else gs.WIN if state.player else gs.LOSS

class Broken(Pile):
    def play(self, state, take): return 1 / 0

class Stuck(Pile):
    def outcome(self, state): return None if state.stones != 1 else 0
"""


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    """A user's game, in a file named like a standard module, that imports its neighbour."""
    folder = tmp_path_factory.mktemp("games")
    (folder / "pile_helper.py").write_text("MOST = 3")
    (folder / "random.py").write_text(PILE)
    return folder / "random.py"


def solve(*argv, **more):
    return run("solve", *argv, "--no-jit", **more)


def start(*argv):
    command = [sys.executable, "-m", "gamesearch", *map(str, argv)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    ("spec", "game"),
    [
        ("TicTacToe", TicTacToe()),
        ("connect-four:width=6, height=5", ConnectFour(6, 5)),
        ("mnk:4,3,3", MNK(4, 3, 3)),
        ("nim:heaps=1,2", Nim((1, 2))),
        ("nim:heaps=[1,2]", Nim((1, 2))),
        ("kalah:pits=3,empty-capture=yes", Kalah(3, empty_capture=True)),
    ],
)
def test_games_with_options(spec, game):
    assert repr(load_game(spec)) == repr(game)


@pytest.mark.parametrize("name", [*BUNDLED, "chess", "openspiel:connect_four(rows=5)"])
def test_every_named_game_can_be_analysed(name):
    done = run("analyze", name, "--depth", "1", "--no-jit", "--json")
    game = load_game(name)
    assert len(done.json[0]["moves"]) == len(list(game.moves(game.initial())))


def test_solve_in_words_and_as_json():
    done = solve("tic-tac-toe", "1", "2")
    assert (done.code, done.err) == (0, "")
    assert "X O .     1 2 3" in done.out
    assert "X wins in 5 plies" in done.out
    (answer,) = solve("tic-tac-toe", "--json", "XO.......").json
    assert (answer["value"], answer["winner"], answer["plies"]) == (gs.WIN - 5, 0, 5)
    assert TicTacToe().outcome(gs.replay(TicTacToe(), ["1", "2", *answer["line"]])) == gs.WIN


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        (["kalah:2,2"], "O wins by 2\n"),
        (["kalah:3,2", "--weak"], "X wins"),
        (["tic-tac-toe", "1 5"], "a draw"),
        (["tic-tac-toe", "14253"], "X has won"),
        (["connect-four", "--nodes", "100"], "not solved"),
        (["chess", "f3 e5 g4", "--algorithm", "search", "--depth", "2"], "Black wins in 1 ply"),
    ],
)
def test_verdicts(argv, words):
    assert words in solve(*argv).out


def test_maxn_asks_for_payoffs():
    done = run("solve", "tic-tac-toe", "--algorithm", "maxn")
    assert (done.code, "needs a method `payoffs" in done.err) == (1, True)


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "maxn"])
def test_every_algorithm_solves_and_rates(algorithm):
    board, options = "XO..X....", ("--algorithm", algorithm, "--json", "--no-jit")
    assert run("solve", "tic-tac-toe", board, *options).json[0]["winner"] == 0
    board = "XO.XX.O.."
    (answer,) = run("analyze", "tic-tac-toe", board, *options).json
    scores = [score_of(board, int(rating["move"]) - 1) for rating in answer["moves"]]
    assert len(scores) == len(free_cells(board))
    assert sign(scores[0]) == sign(max(scores))
    if algorithm != "mcts":
        assert scores == sorted(scores, reverse=True)
        assert [each["plies"] for each in answer["moves"]] == [100 - abs(n) for n in scores]


@pytest.mark.parametrize("dashes", [[], ["--"]])
def test_a_position_may_start_with_dashes(dashes):
    done = run("solve", "tic-tac-toe", "--no-jit", "--json", *dashes, "--XO-X---")
    assert done.json[0]["position"] == "--XO-X---"


def test_a_textbook_searcher_does_the_same_work_as_in_the_library():
    (answer,) = solve("tic-tac-toe", "5", "--algorithm", "Alpha-Beta", "--json").json
    game = TicTacToe()
    assert answer["stats"]["nodes"] == gs.alphabeta(game, game.parse("5"), jit=False).stats.nodes
    assert answer["value"] == score("....X....") == 0


def test_tabulate_rates_a_position_that_its_larger_tablebase_lacks():
    argv = "analyze", "tic-tac-toe", "--algorithm", "tabulate", "--no-jit", "--json", "--file", "-"
    done = run(*argv, typed="1 2 3\n2 1 5 8 4\n")
    assert done.code == 0
    plies = {each["move"]: each["plies"] for each in done.json[1]["moves"]}
    assert plies == {"6": None, "3": 2, "7": 2, "9": 2}  # O must block the middle row.


@pytest.mark.parametrize(
    ("argv", "code", "words"),
    [
        (["conect-four"], 2, "Did you mean connect-four?"),
        (["connect-four:widht=5"], 2, "no option 'widht'; its options are width, height"),
        (["connect-four:width=wide"], 2, "width"),
        (["nim:heaps=(1,2"], 2, "brackets"),
        (["missing.py:Game"], 2, "no file missing.py"),
        (["nim", "--seconds", "-1"], 2, "--seconds"),
        (["nim", "--depth", "3"], 2, "--depth does not apply to the algorithm solve"),
        (["nim", "--algorithm", "magic"], 2, "no algorithm called 'magic'"),
        (["nim", "--frob"], 2, "--frob"),
        (["nim", "a1", "--file", "-"], 2, "not both"),
        (["nim", "--jobs", "2", "--algorithm", "pvs"], 2, "--jobs"),
        (["nim", "--table", "no/such/folder"], 2, "no folder"),
        (["nim", "--file", "missing.txt"], 1, "missing.txt: No such file"),
        (["nim", "--file", "-"], 1, "no position in standard input"),
        (["tic-tac-toe", "5 5"], 1, "move 2"),
        (["pig"], 1, "expectiminimax"),
    ],
)
def test_errors_name_their_cause(argv, code, words):
    done = solve(*argv)
    assert (done.code, done.out) == (code, "")
    assert words in done.err
    assert "Traceback" not in done.err


def test_a_users_file(pile):
    assert solve(f"{pile}:Pile", "--json").json[0]["plies"] == 11
    assert solve(f"{pile}:Pile:stones=8", "--json").json[0]["winner"] == 1
    assert "several games (Pile, Broken, Stuck)" in solve(pile).err
    assert "has no 'Heap'" in solve(f"{pile}:Heap").err


def test_a_fault_in_the_users_code_is_located(pile):
    done = solve(f"{pile}:Broken")
    assert done.code == 1
    assert "ZeroDivisionError" in done.err
    assert f"{pile}, line 24, in play" in done.err
    assert "Traceback" not in done.err
    assert "Traceback" in solve(f"{pile}:Broken", "--traceback").err


def test_a_position_that_cannot_be_searched_spares_the_others(pile):
    done = solve(f"{pile}:Stuck:3", "--file", "-", "--json", typed="3\n2\n")
    assert done.code == 1
    assert ["error" in each for each in done.json] == [True, False]


def test_version_and_help():
    assert run("--version").out.startswith("gamesearch 0.")
    for command in ("play", "solve", "analyze", "tree", "compare", "check", "match"):
        assert command in run("--help").out
        assert run(command, "--help").code == 0


def test_the_librarys_announcements_are_shown(monkeypatch):
    monkeypatch.setattr(
        "gamesearch.cli.arguments.require_methods",
        lambda game: logging.getLogger("gamesearch").info("Compiling [it]"),
    )
    assert solve("nim:heaps=1").err == "Compiling [it]\n"


@pytest.mark.parametrize("algorithm", ["solve", "alphabeta", "tabulate"])
def test_a_table_file_saves_work(tmp_path, algorithm):
    argv = ("tic-tac-toe", "1 2", "--algorithm", algorithm, "--table", tmp_path / "t", "--json")
    first, second = solve(*argv), solve(*argv)
    assert "Saved" in first.err
    assert "Loaded" in second.err
    assert first.json[0]["value"] == second.json[0]["value"] == gs.WIN - 5
    assert second.json[0]["stats"]["nodes"] < first.json[0]["stats"]["nodes"]


def test_a_table_file_that_cannot_be_used_is_left_alone(tmp_path):
    path = tmp_path / "table"
    solve("nim:heaps=2,3", "--table", path)
    saved = path.read_bytes()
    for contents, argv in [
        (saved, ["tic-tac-toe"]),
        (saved, ["nim:heaps=2,3", "--algorithm", "tabulate"]),
        (saved[:-5], ["nim:heaps=2,3"]),
        (b"my thesis", ["nim:heaps=2,3"]),
    ]:
        path.write_bytes(contents)
        assert solve(*argv, "--table", path).code == 1
        assert path.read_bytes() == contents


def test_a_tablebase_is_not_replaced_by_one_for_another_position(tmp_path):
    options = ("--algorithm", "tabulate", "--table", tmp_path / "base")
    solve("tic-tac-toe", "1 2 3", *options)
    saved = (tmp_path / "base").read_bytes()
    done = solve("tic-tac-toe", "5 2", *options)
    assert "X wins" in done.out
    assert "left as it was" in done.err
    assert (tmp_path / "base").read_bytes() == saved


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_prints_the_best_so_far_and_saves_the_table(tmp_path):
    options = ("--no-jit", "--json", "--table", tmp_path / "table")
    with start("solve", "connect-four", *options) as process:
        assert any("nodes" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in err
    answer = json.loads(out)
    assert not answer["solved"]
    assert answer["move"] in list("1234567")
    assert len(gs.Table.load(tmp_path / "table", ConnectFour())) > 0


def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "many").write_text("XXXOO....\n" * 3000)
    with start(
        "solve", "tic-tac-toe", "--no-jit", "--json", "--file", tmp_path / "many"
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert "rror" not in process.stderr.read()
    assert process.returncode == 141


def test_jobs_spread_a_users_game(pile):
    done = solve(f"{pile}:Pile", "--jobs", 2, "--file", "-", "--json", typed="1\n7\n2\n3 3\n")
    assert done.code == 1
    assert [each.get("plies") for each in done.json] == [10, None, 9, 7]
    assert solve(f"{pile}:Pile", "--jobs", 2, "--json").json[0]["plies"] == 11


def test_a_scheduler_spreads_a_users_game(pile):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(protocol="tcp://", **options) as cluster:
        argv = (f"{pile}:Pile", "--scheduler", cluster.scheduler_address, "--json")
        assert [each["plies"] for each in solve(*argv, "--file", "-", typed="1\n2").json] == [10, 9]
        assert solve(*argv).json[0]["plies"] == 11
