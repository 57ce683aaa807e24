"""Repetition, clocks, selective search and tablebases from the command line."""

import argparse
import json

import pytest

import gamesearch as gs
from gamesearch.cli.arguments import load_game, load_history, time_control
from gamesearch.engine.search.deepening import Deepening
from gamesearch.games import TicTacToe
from tests.support import ROOT
from tests.support.ring import Ring, states_of
from tests.support.terminal import run, score_of

RING = f"{ROOT}/tests/support/ring.py:Ring"
DRAUGHTS = f"{ROOT}/examples/draughts.py:Draughts"
THERE_AND_BACK = "1 1 -1 -1 "


def typed(answers):
    return answers.replace("|", "\n") + "\n"


@pytest.mark.parametrize(
    ("text", "clock"),
    [("60", (60,)), ("60+0.5", (60, 0.5)), ("40/300", (300, 0, 40)), ("2/.5+1", (0.5, 1, 2))],
)
def test_a_time_control_is_written_as_in_pgn(text, clock):
    assert time_control(text) == gs.Clock(*clock)


@pytest.mark.parametrize("text", ["", "0", "-5", "5:00", "0/60", "60+", "1.5/60", "inf", "9" * 400])
def test_a_bad_time_control_shows_the_forms(text):
    with pytest.raises(argparse.ArgumentTypeError, match=r"60\+0\.5"):
        time_control(text)


class Packed(Ring):
    def parse(self, text):
        if text.startswith("("):
            return tuple(map(int, text.strip("()").split(",")))
        return self._read(text)

    def _read(self, text):
        state = self.initial()
        for sign in text:
            options = {"+": self.play(state, 1), "-": self.play(state, -1)}
            state = options[sign]
        return state


class Inheriting(Packed):
    def parse(self, text):
        return super().parse(text.strip("!"))


@pytest.mark.parametrize(
    ("game", "text"), [(Ring(), "1 1 -1 -1 1"), (Packed(), "++--+"), (Inheriting(), "++--+!")]
)
def test_moves_in_any_notation_give_the_history(game, text):
    assert list(load_history(game, text).states) == states_of(game, [1, 1, -1, -1, 1])


def test_a_position_without_moves_has_no_history():
    assert load_history(Packed(), "(1, 0, 1)").states == ((1, 0, 1),)


def test_numbered_moves_of_draughts_give_the_history():
    game = load_game(DRAUGHTS)
    history = load_history(game, "1. 11-15 22-18 2. 15x22")
    assert list(history.states) == states_of(game, ["11-15", "22-18", "15x22"])


@pytest.mark.parametrize("way", ["argument", "file", "workers"])
def test_analyze_and_solve_count_the_positions_moves(way):
    where = {"argument": [THERE_AND_BACK], "file": ["--file", "-"]}.get(way)
    where = where or ["--file", "-", "--jobs", 1]
    options = {"typed": f"{THERE_AND_BACK}\n" * 2}
    answer = run("analyze", RING, "--depth", 1, "--json", *where, **options).json[0]
    assert {each["move"]: each["value"] for each in answer["moves"]} == {"1": 0, "-1": 5}
    if way != "workers":
        found = run(
            "solve", RING, "--algorithm=search", "--depth=1", "--json", *where, **options
        ).json[0]
        assert found["move"] == "-1"


def test_a_position_that_the_rule_has_drawn_is_over():
    moves = THERE_AND_BACK * 2
    assert "over. It is a draw by repetition." in run("analyze", RING, moves).out
    (answer,) = run("solve", f"{RING}:goal=2", moves, "--json").json
    assert (answer["value"], answer["solved"], answer["move"]) == (0, True, None)
    assert "the game is over" in run("match", RING, "random", "random", "--from", moves).err


def test_a_searcher_that_cannot_count_repetitions_says_so():
    options = "--algorithm", "alphabeta", "--depth", 2
    assert "one more repetition would draw" in run("solve", RING, THERE_AND_BACK, *options).err
    assert run("solve", RING, "1 1", *options).err == ""


def test_play_ends_by_the_rule_and_undo_takes_the_repetition_back():
    answers = "1|1|1|-1|-1|undo|undo|-1|-1|no"
    out = run("play", RING, THERE_AND_BACK, typed=typed(answers)).out
    assert (out.count("It is a draw by repetition."), out.count("Taken back.")) == (2, 2)
    assert "not a choice" not in out


def test_in_play_the_computer_knows_the_history():
    for seed in range(4):
        options = "--depth", 1, "--seed", seed
        out = run("play", RING, THERE_AND_BACK, *options, typed=typed("4|s|u|q")).out
        assert "(Player 0) plays -1." in out


@pytest.fixture
def each_move_takes_4_seconds(monkeypatch):
    ticks = iter(range(0, 10**6, 4))
    monkeypatch.setattr("gamesearch.matches.clocks.wall_clock", lambda: next(ticks))
    monkeypatch.setattr("gamesearch.matches.clocks.compile_clock", lambda: 0)


@pytest.mark.usefixtures("each_move_takes_4_seconds")
def test_play_shows_the_clocks_and_a_flag_fall_loses():
    answers = "3|1|moves|1|undo|q"
    out = run("play", f"{RING}:50", "--clock", "9+1", "--depth", 1, typed=typed(answers)).out
    said = [line for line in out.splitlines() if "left" in line or "time" in line]
    assert [line.split(", your move")[0].split(" plays")[0] for line in said] == [
        "Player 0, 0:09.0 left",
        "The computer (Player 1, 0:06.0 left)",
        "Player 0, 0:06.0 left",
        "Player 0, 0:02.0 left",
        "Player 0 has run out of time. Player 1 wins.",
        "Player 0, 0:06.0 left",
    ]


@pytest.mark.usefixtures("each_move_takes_4_seconds")
def test_match_takes_a_clock_for_both_players_or_for_one(tmp_path):
    record, options = tmp_path / "games.jsonl", ("--games", 2, "--max-plies", 20, "--seed", 1)
    players = "alphabeta:depth=1,clock=2/5", "random"
    out = run("match", f"{RING}:50", *players, *options, "--clock", 600, "--record", record).out
    assert f"{players[0]} lost 2 games on time" in out
    assert [json.loads(line)["ended_by"] for line in record.read_text().splitlines()] == [
        "time"
    ] * 2
    (result,) = run("match", RING, "random", "random", *options, "--clock", 3, "--json").json
    assert (result["lost_on_time"], result["drawn_by_repetition"]) == ([1, 1], 0)


@pytest.fixture
def spy(monkeypatch):
    """The options that `search` and `analyze` are called with."""
    calls = []

    def limits(seconds=None, nodes=None, stop=None, progress=None, clock=None):
        calls.append((seconds, clock))
        return real(nodes=50)

    real = gs.engine.analyze.Limits
    monkeypatch.setattr("gamesearch.engine.analyze.Limits", limits)
    monkeypatch.setattr("gamesearch.engine.search.Limits", limits)
    return calls


@pytest.mark.usefixtures("each_move_takes_4_seconds")
def test_a_clock_replaces_the_default_seconds(spy):
    run("play", RING, "--clock", "40/300", typed=typed("4|s|u|q"))
    run("analyze", RING, "--clock", "1/100")
    assert spy[0] == (None, gs.Clock(300, 0, 40))
    assert 50 < spy[-1][0] < 100


@pytest.mark.parametrize(
    "argv",
    [
        ("solve", RING, "--algorithm=search", "--depth=2", "--selective"),
        ("play", RING, "--depth=2", "--selective"),
        ("match", RING, "search:depth=2,selective=yes,seed=1", "random", "--games=2"),
    ],
)
def test_selective_reaches_every_search_of_the_command(monkeypatch, argv):
    seen, real = set(), Deepening.pass_after

    def pass_after(job, *arguments):
        seen.add(job.is_selective)
        return real(job, *arguments)

    monkeypatch.setattr(Deepening, "pass_after", pass_after)
    assert (run(*argv, typed=typed("4|s|r|q")).code, seen) == (0, {True})


def test_tabulate_saves_all_that_the_roots_reach(tmp_path):
    game, texts = TicTacToe(), ["1 2 3 4", "5 1 9 3"]
    states = [game.parse(text) for text in texts]
    expected = gs.tabulate(game, roots=states, jit=False)
    (tmp_path / "roots.py").write_text(f"def roots(count):\n    yield from {states}[:count]")
    for name, source in {
        "a": ["--file", "-"],
        "b": ["--roots", f"{tmp_path}/roots.py:roots:count=2"],
    }.items():
        options = "--output", tmp_path / name, "--no-jit"
        done = run("tabulate", "tic-tac-toe", *source, *options, typed="\n".join(texts))
        assert f"Solved {len(expected)} states" in done.out
        saved = gs.Tablebase.load(tmp_path / name, game)
        assert list(map(saved.value, states)) == list(map(expected.value, states))
        assert "the file exists" in run("tabulate", "tic-tac-toe", *options).err


def test_a_saved_tablebase_gives_a_shallow_search_exact_values(tmp_path):
    file, game = tmp_path / "endings.base", "tic-tac-toe"
    run("tabulate", game, "1 2", "--output", file, "--no-jit")
    shallow = "--depth=1", "--no-jit", "--tablebase", file
    for more in ["1 2"], ["--file", "-", "--jobs", 1]:
        answer = run("analyze", game, *more, *shallow, "--json", typed="1 2\n1 2").json[0]
        plies = {each["move"]: each["plies"] for each in answer["moves"] if each["winner"] == 0}
        wins = {cell: score_of("XO.......", cell) for cell in range(2, 9)}
        assert plies == {str(cell + 1): 100 - win for cell, win in wins.items() if win > 0}
    (solved,) = run("solve", game, "1 2", "--nodes=5", *shallow[1:], "--json").json
    assert (solved["solved"], solved["plies"]) == (True, 5)
    assert "wins in 5" in run("play", game, "1 2", *shallow, typed=typed("3|hint|q")).out

    player = f"search:depth=1,seed=1,tablebase={file}"
    options = "--from", "1 2", "--opening=0", "--games=1", "--no-jit", "--json"
    for seed in range(5):
        assert run("match", game, player, "solve", *options, "--seed", seed).json[0]["wins"] == 1
    wrong = run("solve", "nim", "--tablebase", file)
    assert wrong.code != 0
    assert "TicTacToe" in wrong.err


def test_solve_finds_a_win_in_a_game_with_cycles():
    (answer,) = run("solve", f"{RING}:9,goal=3", "--json").json
    assert (answer["solved"], answer["winner"], answer["plies"]) == (True, 0, 5)


@pytest.mark.parametrize(
    ("argv", "code", "message"),
    [
        ("tabulate tic-tac-toe --file - --output OUT", 1, "standard input, line 2"),
        ("tabulate tic-tac-toe --max-states 5 --no-jit --output OUT", 1, "--max-states"),
        ("tabulate tic-tac-toe 1 --roots a.py:b --output OUT", 2, "only one of"),
        ("tabulate tic-tac-toe --roots a.txt --output OUT", 2, "file.py:function"),
        ("tabulate tic-tac-toe --output OUT/x", 2, "there is no folder"),
        ("solve nim --tablebase OUT", 1, "No such file"),
        ("solve nim --algorithm mcts --tablebase OUT", 2, "it is for --algorithm search, solve"),
        ("solve nim --selective", 2, "it is for --algorithm search"),
        ("analyze nim --selective", 2, "every move in full"),
        ("play nim --algorithm tabulate --clock 5", 2, "--clock does not apply"),
        ("match nim search:clock=soon random", 2, "clock must be seconds"),
    ],
)
def test_what_is_refused(tmp_path, argv, code, message):
    words = [word.replace("OUT", str(tmp_path / "out")) for word in argv.split()]
    done = run(*words, typed="1 2\n1 1\n")
    assert (done.code, message in done.err) == (code, True), done.err
    assert not (tmp_path / "out").exists()
