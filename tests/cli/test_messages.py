"""What the command line says when something is wrong."""

import logging

import pytest

from gamesearch.cli import main, output
from tests.support.terminal import run

RULES = """
class Good:
    def initial(self): return (7, 0)
    def to_move(self, state): return state[1]
    def moves(self, state): return [1]
    def play(self, state, take): return (state[0] - take, 1 - state[1])
    def outcome(self, state): return None if state[0] else 0

class Lettered(Good):
    def to_move(self, state): return "XO"[state[1]]

class Broken(Good):
    def play(self, state, take): return 1 / 0

def clumsy(game, state): return [][0]

class BuiltIn(Good):
    play = divmod
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "faulty_rules.py").write_text(RULES)
    return tmp_path / "faulty_rules.py"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve pig:5 --no-jit", "--algorithm expectiminimax"),
        ("solve nim --no-jit --algorithm tabulate --max-states 5", "--max-states"),
        ("tree connect-four", "small --depth, start from a later position, or raise --max-nodes"),
        ("tree 5 --algorithm search", "search cannot be drawn"),
        ("tree 5 --algorithm pvs --fail hard", "it is for --algorithm alphabeta"),
        ("check nim --seed -1", "--seed: must be a whole number, 0 or more"),
        ("match nim random random --opening -1", "--opening: must be a whole number, 0 or more"),
        ("match nim user random", "called 'user'. Choose from"),
    ],
)
def test_an_error_advises_in_the_commands_own_terms(command, words):
    failed = run(*command.split())
    assert failed.code in (1, 2)
    assert words in failed.err


@pytest.mark.parametrize("command", ["solve", "analyze", "tree", "compare", "play"])
def test_players_named_by_letters_are_refused(file, command):
    failed = run(command, f"{file}:Lettered")
    assert (failed.code, failed.out) == (1, "")
    assert "`to_move` returns 'X'" in failed.err


def test_a_match_names_the_line_that_raised(file):
    failed = run("match", f"{file}:Good", "random", f"{file}:clumsy")
    assert "raised IndexError" in failed.err
    assert "faulty_rules.py, line 15, in clumsy" in failed.err
    failed = run("match", f"{file}:Broken", "random", "random")
    assert "In the opening of game 1, the rules raised ZeroDivisionError" in failed.err
    assert "faulty_rules.py, line 13, in play" in failed.err


def test_an_error_from_no_line_of_the_users_is_a_short_message(file):
    failed = run("solve", f"{file}:BuiltIn")
    assert "did not expect (TypeError: unsupported operand" in failed.err
    assert failed.code == 1
    assert "this is a bug in gamesearch" in failed.err
    assert "Traceback" not in failed.err


def test_a_compile_in_parts_is_announced_once(capsys):
    with output.notices():
        for _ in range(2):
            logging.getLogger("gamesearch").info("Compiling")
    assert capsys.readouterr().err == "Compiling\n"


def test_help_is_a_command_too():
    assert run("help") == run("--help")
    assert "--weak" in run("help", "solve").out


def test_the_values_of_a_lone_option_need_no_name():
    assert run("solve", "nim:1,2,3", "--no-jit", "--json").json[0]["winner"] == 1


def test_one_node_is_singular():
    out = run("solve", "tic-tac-toe", "14253", "--no-jit").out
    assert "Result:    X has won" in out  # It has the top row.
    assert "Work:      1 node," in out


def test_a_closed_input_is_an_empty_one(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", None)
    assert main([]) == 0
    assert capsys.readouterr().out.endswith("Goodbye!\n")
