"""`gamesearch check`."""

import json
import re

import pytest

from gamesearch.cli import main

RULES = """
import gamesearch as gs

class Good:
    def initial(self): return (5, 0)
    def to_move(self, state): return state[1]
    def moves(self, state): return range(1, min(2, state[0]) + 1)
    def play(self, state, take): return (state[0] - take, 1 - state[1])
    def outcome(self, state): return None if state[0] else 1 if state[1] else -1

class Doubtful(Good):
    def evaluate(self, state): return 5

class Stuck(Good):
    def moves(self, state): return range(1, min(2, state[0] - 1) + 1)
"""


@pytest.fixture
def check(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "checked_rules.py").write_text(RULES)

    def run(name, *argv):
        code = main(["check", f"checked_rules.py:{name}", *argv])
        return code, *capsys.readouterr()

    return run


def test_a_pass_says_what_was_covered(check):
    code, out, _ = check("Good")
    assert code == 0
    assert "no fault found in the whole game, 10 states (8 solved exactly)" in out
    assert "whole game, 4 states" in check("Good", "2", "1")[1]


def test_a_warning_does_not_fail(check):
    code, out, err = check("Doubtful")
    assert (code, "no fault" in out) == (0, True)
    assert "warning: `evaluate` can outrank a win" in err


def test_a_fault_fails_with_its_moves(check):
    code, out, err = check("Stuck")
    assert (code, out) == (1, "")
    assert "`moves` gives no move" in err
    assert "moves to it: 2 2\n" in err


def test_json(check):
    code, out, _ = check("Doubtful", "--json")
    report = json.loads(out)
    assert (code, report["passed"], report["states"], len(report["warnings"])) == (0, True, 10, 1)
    code, out, _ = check("Stuck", "--json")
    report = json.loads(out)
    assert (code, report["passed"]) == (1, False)
    assert "moves to it: 2 2" in report["fault"]


def test_a_game_with_the_names_of_a_textbook_gets_each_of_ours(capsys, tmp_path):
    names = {"player": "to_move", "actions": "moves", "result": "play", "utility": "outcome"}
    file = tmp_path / "textbook_names.py"
    file.write_text("class Game:\n" + "".join(f"    def {name}(self): ...\n" for name in names))
    assert main(["check", str(file)]) == 1
    assert dict(re.findall(r"Is `(\w+)` meant to be `(\w+)`", capsys.readouterr().err)) == names
