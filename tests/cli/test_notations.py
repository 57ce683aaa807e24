"""`--file`: headers, counting from 0, numbered moves, and formats that are not read."""

import json

import pytest

import gamesearch as gs
from gamesearch.cli.arguments import load_game
from gamesearch.cli.position_file import read_positions
from gamesearch.games import ConnectFour, Othello
from tests.support.terminal import run


def states(game, text):
    return [each.error or each.state for each in read_positions(game, text).positions]


def solve(game, text, *options):
    return run("solve", game, "--no-jit", "--nodes", 2000, "--file", "-", *options, typed=text)


@pytest.mark.parametrize(
    "text",
    [
        "Moves,Score\n3344,18\n4,2",
        'sep=;\n"position";"value"\n"3344";"0,5"\n;\n4;2',
        "Week 3, exported 2025-01-02,,\n,,\nid,position,note\n1,3344,easy\n2,4 # a, b",
        "score\tmoves\n2\t3 3 4 4\n-1\t4",
        ",position\n0,3344\n1,4",
        "id position score\n1 3344 2\n2 4 1",
        "moves,score\n3,3,4,4,1\n4,2",
        "Nr,Stellung\n1,3344\n2,4",
        "first,second,third,fourth\n3,3,4,4\n4",
        "Connect Four: test positions\n=====\n\n3344\n4",
        "position\n3344\n4",
        "| position | score |\n|:--|---|\n| 3344 | 18 |\n| 4 | 1 |",
        "m1,m2,m3,m4,winner\n3,3,4,4,1\n4,,,,2",
        "Game,move_1,move_2,move_3,move_4,length\n1,3,3,4,4,4\n2,4,,,,1",
        "first,second,third,fourth,winner\n3,3,4,4,1\n4,,,,2",
        "[3, 3, 4, 4]\n[4]",
    ],
)
def test_headers_and_titles(text):
    game = ConnectFour()
    assert states(game, text) == [game.parse("3344"), game.parse("4")]


@pytest.mark.parametrize("text", ["1 3344\n2 445", "1. 3344\n2) 445", "0,3344,18\n1,445,2"])
def test_the_number_of_a_row_is_not_a_move(text):
    game = ConnectFour()
    assert states(game, text) == [game.parse("3344"), game.parse("445")]
    assert "number of its row" in read_positions(game, text).notes[0]


def test_first_moves_that_happen_to_count_the_rows_are_moves():
    game = ConnectFour()
    assert states(game, "1 4 4\n2 3") == [game.parse("144"), game.parse("23")]


@pytest.mark.parametrize("line", ["010101012", "0 0 0 0 0 0 0", "[0, 0, 1]"])
def test_a_line_shows_counting_from_zero_even_if_it_has_another_fault(line):
    done = solve("connect-four", f"3322\n{line}\n")
    assert (done.code, done.out) == (1, "")
    assert "--zero-based" in done.err


def test_a_board_of_counts_does_not_show_counting_from_zero():
    done = solve("kalah", "0 0 0 1 2 1 0 / 1 0 0 2 0 1 0\n0 0 0 1 2 1 0 1 0 0 2 0 1 0\n")
    assert "O wins by 2" in done.out
    assert "line 2" in done.err
    assert "--zero-based" not in done.err


@pytest.mark.parametrize("layout", ["{}\nWhite to move", "White to play\n{}", "O to move\n{}"])
def test_the_side_to_move_above_or_below_an_othello_board(layout):
    game = Othello(4)
    text = layout.format(".*..\n.**.\n.*O.\n....")
    assert states(game, f"{text}\n{text}") == [game.parse("b1")] * 2


@pytest.mark.parametrize(
    "text",
    [
        '{"A": {"B": {"D": 4, "E": 9}, "C": {"F": 2, "G": 11}}}',
        "tree = {'A': {'B': [4, 9], 'C': [2, 11]}}",
        '{"A": [{"B": [4, 9]}, {"C": [{"F": 2}, {"G": 11}]}]}',
    ],
)
def test_the_one_outer_entry_of_a_tree_is_its_root(text):
    done = run("tree", "-", typed=text)
    assert "value 4, best line B" in done.out
    assert "'A' is taken for the name of the root" in done.err


def test_an_only_move_in_square_brackets_is_a_move():
    assert "value 4, best line A" in run("tree", "-", typed="[A: [4, 9]]").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"max": [{"min": [3, 5]}, {"min": [2, 9]}]}', "names a player"),
        ('{"min": [[3, 5], [2, 9]]}', "--root"),
        ('{"name": "A", "type": "min", "children": [3, 5]}', "no 'type'"),
    ],
)
def test_a_tree_that_names_its_players_is_not_misread(text, cause):
    done = run("tree", "-", typed=text)
    assert (done.code, done.out) == (1, "")
    assert cause in done.err


def test_a_title_is_mentioned_and_a_plain_header_is_not():
    done = solve("tic-tac-toe", "Tic-tac-toe positions\nXX.\nOO.\n...\n")
    assert (done.code, len(done.out.splitlines())) == (0, 1)
    assert "line 1 is taken for a title" in done.err
    assert solve("tic-tac-toe", "board,score\nXX.OO....,1\n").err == ""


@pytest.mark.parametrize(
    ("name", "mistyped", "good"),
    [
        ("connect-four", "44x5", "4"),
        ("connect-four", "44x5,win", "4"),
        ("connect-four", "opening 4455", "4"),
        ("tic-tac-toe", "XOXQOXOXO", "5"),
        ("tic-tac-toe", "abz", "5"),
        ("othello", "ff5 d6", "f5"),
        ("pig", "rol 4 hold", "roll 4"),
        ("chess", "Nff3 Nf6", "e4"),
        ("chess", "rnbqkbnr/pppppppp w", "e4"),
    ],
)
def test_a_mistyped_first_line_is_no_title(name, mistyped, good):
    first, second = read_positions(load_game(name), f"{mistyped}\n{good}").positions
    assert first.error and not second.error


@pytest.mark.parametrize(
    ("name", "from_zero", "from_one"),
    [
        ("connect-four", "2233\n0 1 0 1 0 1", "3344\n1 2 1 2 1 2"),
        ("connect-four", "moves,score\n2233,0\n010101,5", "3344\n121212"),
        ("tic-tac-toe", "4 1 2\n036", "5 2 3\n147"),
        ("kalah:3,2", "1\n0", "2\n1"),
        ("mnk:3,3,3", "b1 a2\nb1 a0", "b2 a3\nb2 a1"),
    ],
)
def test_a_file_that_counts_from_zero(name, from_zero, from_one):
    refused = solve(name, from_zero)
    assert (refused.code, refused.out, refused.err.count("\n")) == (1, "", 1)
    assert "from 0" in refused.err and "--zero-based" in refused.err
    got, expected = (
        solve(name, from_zero, "--zero-based", "--json"),
        solve(name, from_one, "--json"),
    )
    assert len(got.json) == 2
    for zero, one in zip(got.json, expected.json, strict=True):
        assert zero["value"] == one["value"]
        assert zero["move"] == one["move"][:-1] + str(int(one["move"][-1]) - 1)


def test_counting_from_zero_on_workers_and_in_drawings():
    done = solve("tic-tac-toe", "0 3 1 4\n8 3 7 4", "--zero-based", "--json", "--jobs", 1)
    assert [each["move"] for each in done.json] == ["2", "6"]
    drawn = run("solve", "connect-four", "010101", "--zero-based", "--no-jit").out
    assert "0 1 2 3 4 5 6\n" in drawn and "Best move: 0\n" in drawn
    assert run("solve", "nim", "--zero-based").code == 2


def test_a_zero_that_is_a_score_or_a_slip_costs_no_other_line():
    game = ConnectFour()
    assert states(game, "44 0\n45 0") == [game.parse("44"), game.parse("45")]
    assert states(game, "47\n77\n40")[:2] == [game.parse("47"), game.parse("77")]


@pytest.mark.parametrize(
    "text",
    [
        "1. f5 f6 2. e6 f4",
        "1.F5 2.F6 3.E6 4.F4",
        "1. f5-f6\n2. e6-f4\n",
        "1) f5\n2) f6\n3) e6 # usual\n4) f4",
        "1 f5 f6\n\n2 e6\nf4",
        '[Event "Open"]\n[Result "33-31"]\n\n1. F5 F6\n2. E6 F4\n33-31',
    ],
)
def test_numbered_othello_moves(text):
    game = Othello()
    expected = gs.replay(game, "f5 f6 e6 f4")
    assert states(game, f"{text}\n{text}\nd3 c3") == [expected, expected, gs.replay(game, "d3 c3")]


@pytest.mark.parametrize("text", ["1. f5 f6\n2. a1 f4\n3. e3", "1. f5 f6\n3. e6 f4"])
def test_a_bad_numbered_game_is_one_error(text):
    (position,) = read_positions(Othello(), text).positions
    assert position.error


@pytest.mark.parametrize("moves", ["f5", "f5 f6"])
def test_a_star_for_black(moves):
    game = Othello()
    state = game.parse(moves)
    drawn = game.render(state)
    cells = "".join(sign for sign in drawn.rpartition("\n")[0] if sign in "XO.").replace(".", "-")
    for text in drawn, f"{cells} {'XO'[state.player]};":
        assert states(game, text.replace("X", "*")) == [state]
    with pytest.raises(gs.FormatError, match=r"both X and \*"):
        game.parse(drawn.replace(".", "*", 1))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("connect-four", ("x,o," + "b," * 40 + "draw\n") * 3),
        ("connect-four", '{"board": [0, 1, 2], "mark": 1}\n' * 2),
        ("connect-four", json.dumps({"moves": [4, 4, 5]}, indent=1)),
        ("connect-four", "<game>\n4\n</game>"),
        ("connect-four", "0 0 0 0 0 0 0\n" * 5 + "1 2 1 2 1 2 1"),
        ("connect-four", "Some words\nand some more"),
        ("tic-tac-toe", "1 2 0\n0 1 0\n0 0 0"),
        ("tic-tac-toe", "x,x,x,o,o,b,b,b,b,positive\nb,b,b,o,o,b,x,x,x,positive"),
        ("othello", "(;GM[Othello]BO[4\n----\n-O*-\n-*O-\n----\n*]B[b1];)"),
        ("gomoku", "Piskvorky 20x20, 11:11, 0\n10,10,0\n11,11,5\nbrain.exe\n-1"),
        ("gomoku", "(;FF[4]GM[4]SZ[15]\n;B[hh];W[ii]\n)"),
        ("chess", '{"fen": "8/8"}\n{"fen": "8/8"}'),
    ],
)
def test_a_format_that_is_not_read_gets_one_message_with_an_example(name, text):
    done = solve(name, text)
    assert (done.code, done.out, done.err.count("\n")) == (1, "", 1)
    game, example = load_game(name), done.err.split("so far, as in '")[1].split("'")[0]
    assert game.parse(example) != game.initial()
    assert all("error" in each for each in solve(name, text, "--json").json)


def test_a_subclass_with_its_own_parse_is_read_by_that_alone():
    class Listed(Othello):
        records = annotation = zero_based = notation = None

        def parse(self, text):
            return super().parse(text.partition(". ")[2])

    game = Listed()
    assert states(game, "1. f5\n2. d3") == [gs.replay(game, "f5"), gs.replay(game, "d3")]
