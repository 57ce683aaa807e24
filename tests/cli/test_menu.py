"""The menus of `gamesearch` and `gamesearch play`."""

import os
import re
import subprocess
import sys

import pytest

import gamesearch as gs
from gamesearch.cli.interactive.menu import Menu
from gamesearch.games import TicTacToe
from tests.support import ROOT
from tests.support.terminal import (
    EMPTY,
    after,
    free_cells,
    mover,
    open_boards,
    run,
    score,
    score_of,
)

GAME = TicTacToe()

THREE_PLAYERS = """
class Race:
    def initial(self): return 0
    def to_move(self, state): return state % 3
    def moves(self, state): return ["[bold]go", "q"]
    def play(self, state, move): return state + 1
    def outcome(self, state): return -2 if state == 6 else None
    def render(self, state): return f"[/red] :smile: {state}"
"""


def menu(answers, *options):
    return run(*options, "--no-jit", typed="".join(f"{each}\n" for each in answers.split("|")))


def computer_moves(text):
    return re.findall(r"The computer \((.+?)\) plays (\S+)\.", text)


@pytest.fixture
def smart_player(monkeypatch):
    """Makes the very player that choice 3 of the menu seats."""

    def make(seed):
        seated = []
        monkeypatch.setattr(Menu, "_play_once", lambda menu: seated.append(menu._seat(1)))
        run("--seed", seed, typed="3\n")
        assert type(seated[0]) is gs.SearchPlayer
        return seated[0]

    return make


@pytest.mark.parametrize("side", "XO")
def test_the_smart_player_never_loses_against_any_opponent(smart_player, side):
    player, endings = smart_player(1), []

    def play_on(board):
        cells = free_cells(board)
        if not cells:
            endings.append(score(board) if mover(board) == side else -score(board))
        elif mover(board) == side:
            cells = [player(GAME, GAME.parse(board))]
        for cell in cells:
            play_on(after(board, cell))

    play_on(EMPTY)
    assert set(endings) == {0, 100}


def test_the_smart_player_plays_a_best_move_in_every_position(smart_player):
    """So no turn of its random choices can lead to a loss."""
    player = smart_player(2)
    for board in open_boards():
        assert score_of(board, player(GAME, GAME.parse(board))) == score(board), board


@pytest.mark.parametrize(("board", "best"), [(EMPTY, range(9)), (".X.......", (0, 2, 4, 7))])
def test_the_smart_player_takes_each_of_the_equal_moves(smart_player, board, best):
    player = smart_player(3)
    assert {player(GAME, GAME.parse(board)) for _ in range(50)} == set(best)


def test_two_people_play_again_with_the_same_set_up():
    game = menu(" 1 |1|D| b |5|C|1|5|1|9|2|3|7|4|6|8|2")
    assert game.code == 0
    assert game.out.index("X wins.") < game.out.index("It is a draw.")
    assert game.out.count("Play again? (1) Yes  (2) No") == 2
    assert game.out.count("Human vs. human") == 1
    assert "X X X     1 2 3     a b c" in game.out
    assert game.out.endswith("Goodbye!\n")


def test_bad_answers_are_named_and_asked_again():
    game = menu("7||4|x|U|User|5|e|10|[/b]|q")
    for complaint in ("'7' is not a choice", "'x' is not a choice", "Cell e is taken by X"):
        assert complaint in game.out
    assert "'10' is not a cell" in game.out
    assert "'[/b]' is not a cell" in game.out
    assert game.out.count("O, your move") == 4


@pytest.mark.parametrize("before", ["", "4\n", "4\nu\n", "1\n", "1\n1\n4\n2\n5\n3\n"])
@pytest.mark.parametrize("word", ["q\n", " QUIT \n", ""])
def test_every_prompt_can_quit(before, word):
    game = run("--no-jit", typed=before + word + "1\n" * bool(word))
    assert (game.code, game.err) == (0, "")
    assert game.out.endswith(f": {word.strip()}\nGoodbye!\n")


def test_ctrl_c_says_goodbye(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gamesearch.cli.interactive.prompts.ask", interrupt)
    game = run()
    assert (game.code, game.err) == (130, "")
    assert game.out.endswith("Goodbye!\n")


def test_the_human_goes_first_against_either_computer():
    for choice in "23":
        assert [side for side, _ in computer_moves(menu(f"{choice}|1|q").out)] == ["O"]
    assert computer_moves(menu("3|1|q").out) == [("O", "5")]
    assert computer_moves(menu("3|9|q", "play", "tic-tac-toe", "1").out)[0][0] == "X"


def test_undo_takes_back_a_whole_turn():
    game = menu("3|undo|1|UNDO|5|q")
    assert "nothing to take back" in game.out
    assert ". . .     4 5 6" in game.out.split("Taken back.")[1].split("your move")[0]
    assert "taken by" not in game.out
    assert "O wins." in menu("1|1|4|2|5|3|undo|9|6|2").out


def test_a_seed_repeats_a_game():
    games = [computer_moves(menu("4|r|r|1|2", "--seed", seed).out) for seed in (5, 5, 6)]
    assert games[0] == games[1] != games[2]


def test_r_is_random_and_ru_is_rules():
    assert computer_moves(menu("4|ru|u|q").out) == [("X", "5")]
    assert len({computer_moves(menu("4|r|u|q", "--seed", n).out)[0] for n in range(9)}) > 2
    assert "It is a draw." in menu("4|rules|S|n").out


def test_hint_and_coach():
    game = menu("1|1|hint|2|q", "--coach")
    assert re.search(r"^5 +draws +centre$", game.out, re.MULTILINE)
    assert re.search(r"^2 +loses in 6 +empty edge$", game.out, re.MULTILINE)
    assert game.out.count("Coach:") == 1
    assert "Coach: 2 is a mistake: it loses in 6. Best is 5 (centre), which draws." in game.out
    assert "Coach" not in menu("1|1|2|q").out


def test_a_level_weakens_the_computer_but_not_the_hints():
    game = menu("3|1|hint|q", "--level", "1")
    assert "unbeatable" not in game.out
    assert "draws" in game.out
    assert "unbeatable" in menu("q").out
    assert menu("q", "--level", "2", "--depth", "3").code == 2


@pytest.mark.parametrize(
    "name", ["connect-four:4,4", "kalah:3,2", "othello:4", "nim", "mnk:3,4,3", "pig:goal=12"]
)
def test_computers_finish_other_games(name):
    game = menu("4|s|r|2", "play", name, "--level", "2", "--seed", "1")
    assert game.code == 0
    assert re.search(r"^([XO] wins.*|It is a draw)\.$", game.out, re.MULTILINE)


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts", "solve", "tabulate", "expectiminimax"])
def test_each_kind_of_algorithm_can_play(algorithm):
    game = menu("3|2|q", "play", "tic-tac-toe", "1 5 9 8 7 4 6", "--algorithm", algorithm)
    assert computer_moves(game.out) == []
    game = menu("3|2|q", "play", "tic-tac-toe", "1 5", "--algorithm", algorithm)
    assert computer_moves(game.out) == [("O", "3")]


def test_dice_are_rolled_for_a_person():
    game = menu("1|roll|roll|hint|q", "play", "pig:12", "--seed", "3", "--seconds", "0")
    assert len(re.findall(r"Chance gives [1-6]\.", game.out)) == 2
    assert re.search(r"^roll +scores about", game.out, re.MULTILINE)


def test_three_players_and_text_that_looks_like_markup(tmp_path):
    (tmp_path / "race.py").write_text(THREE_PLAYERS)
    game = menu("4|u|r|s|hint|q|[BOLD]go|quit", "play", tmp_path / "race.py")
    assert [side for side, _ in computer_moves(game.out)] == ["Player 1", "Player 2"] * 2
    assert "[/red] :smile: 3" in game.out
    assert re.search(r"^\[bold\]go +loses by 2$", game.out, re.MULTILINE)
    assert "Player 0 loses by 2." in game.out


@pytest.mark.parametrize("program", [["-m", "gamesearch"], [ROOT / "examples" / "tictactoe.py"]])
def test_the_menu_opens_without_loading_the_compiler(program):
    command = [sys.executable, "-X", "importtime", *program]
    done = subprocess.run(command, input="q\n", capture_output=True, text=True, check=True)
    assert "3. Human vs. the unbeatable computer" in done.stdout
    assert "gamesearch.cli" in done.stderr
    assert "numba" not in done.stderr


@pytest.mark.parametrize(
    ("game", "position", "typed", "played"),
    [
        ("breakthrough:4,5", "", "A2-A3", "a2a3"),
        ("breakthrough:4,5", "a2a3 d4d3", "a3xb4", "a3b4"),
        ("chess", "", "G1-F3", "Nf3"),
        ("chess", "e4 f6", "qh5", "Qh5+"),
    ],
)
def test_a_move_may_be_typed_as_parse_reads_it(game, position, typed, played):
    if game == "chess":
        pytest.importorskip("chess")
    boards = [menu(f"1|{move}", "play", game, position).out for move in (typed, played)]
    assert "not a legal move" not in boards[0]
    assert boards[0].replace(f": {typed}\n", f": {played}\n") == boards[1]


def test_a_pair_may_be_typed_without_its_brackets_but_a_sign_counts(tmp_path):
    file = tmp_path / "pairs.py"
    file.write_text(THREE_PLAYERS.replace('["[bold]go", "q"]', "[(0, 1), (1, 0), 2]"))
    game = menu("1|0,1|1 0|-2|01|()", "play", file)
    assert re.findall(r"^'(.*)' is not a legal move", game.out, re.M) == ["-2", "01", "()"]
    assert ":smile: 2" in game.out


def test_arrow_keys_edit_the_line_on_a_terminal():
    pytest.importorskip("readline")
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "gamesearch"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as program:
        os.close(theirs)
        screen = b""
        for prompts, keys in enumerate([b"8\x1b[D7\r", b"\x04"], start=1):
            while screen.count(b"q to quit): ") < prompts:
                screen += os.read(ours, 4096)
            os.write(ours, keys)
        assert program.wait(60) == 0
    os.close(ours)
    assert b"'78' is not a choice" in screen


def test_a_tablebase_holds_only_the_game_that_is_played(tmp_path):
    rules, base = tmp_path / "tabulated_race.py", tmp_path / "race.base"
    rules.write_text(THREE_PLAYERS)
    options = "play", rules, "--algorithm", "tabulate", "--table", base
    assert menu("4|u|s|s|quit", *options).code == 0
    assert not base.exists()
    assert len(computer_moves(menu("4|s|s|s|2", *options).out)) == 6
    assert "Loaded 7 states" in menu("4|s|s|s|2", *options).err
