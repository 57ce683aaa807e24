"""`--file`: positions as people save them."""

import pytest

from gamesearch.cli.arguments import load_game
from gamesearch.cli.position_file import read_positions, read_text
from gamesearch.game import parse, render
from tests.support.terminal import run


def states(game, text):
    return [entry.error or entry.state for entry in read_positions(game, text).positions]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline):
    data = newline.join(["1 2 3 4", "# caf\xe9", "", "  xx.oo....  // won", ""]).encode(encoding)
    done = run("solve", "tic-tac-toe", "--no-jit", "--json", "--file", "-", typed=data)
    assert done.code == 0
    assert [(each["line_number"], each["plies"]) for each in done.json] == [(1, 3), (4, 1)]


@pytest.mark.parametrize(
    "text", ["4", "\xe9", "\xbd", "\xe9\xbd", "4\xa02", "\u201ca\u201d: \u20133"]
)
def test_a_short_file_is_decoded_exactly(tmp_path, text):
    marked = [("\ufeff" + text).encode(each) for each in ("utf-8", "utf-16-le", "utf-16-be")]
    for data in [text.encode("utf-8"), text.encode("cp1252"), *marked]:
        (tmp_path / "file").write_bytes(data)
        assert read_text(str(tmp_path / "file")) == text


def test_bytes_that_windows_1252_lacks_cost_no_position():
    done = run("solve", "nim", "--no-jit", "--json", "--file", "-", typed=b"1 0 0 # \x81\x8d\n")
    assert [each["plies"] for each in done.json] == [1]


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_gets_one_message(data, caplog):
    done = run("solve", "nim", "--file", "-", typed=data)
    assert (done.code, done.err) == (1, "error: there is no position in standard input\n")
    assert caplog.records == []


@pytest.mark.parametrize(
    ("name", "line", "position"),
    [
        ("connect-four", "4453 2", "4453"),
        ("connect-four", "32164625 11", "32164625"),
        ("connect-four", "4453\t\N{MINUS SIGN}2", "4453"),
        ("connect-four", '"4453","2",,', "4453"),
        ("connect-four", "4453;0 # a draw", "4453"),
        ("connect-four", "4 4 5 3", "4453"),
        ("connect-four", "4,4,5,3", "4453"),
        ("connect-four", '"4,4,5,3",2', "4453"),
        ("connect-four", "4 4", "44"),
        ("connect-four", "4 -1", "4"),
        ("connect-four", "4 4 5 3 +2", "4453"),
        ("connect-four", "4 4 5 3\t2", "4453"),
        ("connect-four", "4, 4, 5, 3 2", "4453"),
        ("othello", "F5 D6 12", "f5 d6"),
        ("othello", "f5d6 -4", "f5 d6"),
        ("tic-tac-toe", "XX.O..... 1", "XX.O....."),
        ("nim", "1 2 3", "1 2 3"),
        ("pig", "40 55 12", "40 55 12"),
        ("chess", "f3 e5 g4 Qh4# # the quickest", "f3 e5 g4 Qh4#"),
        ("chess", "7k/8/8/8/8/8/8/R6K w - - 3 9", "7k/8/8/8/8/8/8/R6K w - - 3 9"),
    ],
)
def test_a_score_is_told_from_a_move(name, line, position):
    game = load_game(name)
    assert states(game, line) == [parse(game, position)]


@pytest.mark.parametrize("line", ["4 4 5 9", "4458 2", "4444444 1", ",11", "#N/A,2"])
def test_a_bad_move_is_not_dropped_as_a_score(line):
    (entry,) = read_positions(load_game("connect-four"), line).positions
    assert entry.error


def test_the_other_lines_decide_whether_one_move_has_a_score():
    game = load_game("connect-four")
    assert states(game, "44 1\n4 2\n453 -2")[1] == parse(game, "4")
    assert states(game, "4 4 1\n4 2\n453 -2")[1] == parse(game, "42")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("connect-four", "4453", "1"),
        ("tic-tac-toe", "1 5", "2"),
        ("othello", "f5", "f5 d6"),
        ("breakthrough:3,5", "", ""),
        ("kalah", "1", "3"),
        ("nim", "a1", "b2 c1"),
    ],
)
def test_boards_as_the_game_draws_them(name, first, second, gap):
    game = load_game(name)
    expected = [parse(game, first), parse(game, second)]
    assert states(game, gap.join(render(game, state) for state in expected)) == expected


def test_boards_among_lists_of_moves():
    game = load_game("connect-four")
    found = states(game, f"44\n48\n{render(game, parse(game, '123'))}\n55\n")
    assert [found[0], *found[2:]] == [parse(game, moves) for moves in ("44", "123", "55")]
    assert "move 2" in found[1]


def test_a_bad_line_is_named_and_the_rest_are_solved(tmp_path):
    path = tmp_path / "positions.txt"
    path.write_text("1 2\n\n5 5\nXXX\nXXX\n...\n\nXXXX.....\nOOOO.....\n1 5\n")
    done = run("solve", "tic-tac-toe", "--no-jit", "--file", path)
    assert done.code == 1
    first, second = done.out.splitlines()
    assert first.startswith("1 2: X wins in 5 plies, move ")
    assert second.startswith("1 5: a draw, move ")
    errors = [line.removeprefix(f"error: {path}, line ") for line in done.err.splitlines()]
    assert [error[:12] for error in errors] == [
        "3: move 2: c",
        "4: X has 6 m",
        "8: X has 4 m",
        "9: X has 0 m",
    ]


def test_a_file_that_is_not_text():
    done = run("solve", "nim", "--file", "-", typed=b"PK\3\4\0\0")
    assert done.code == 1
    assert "not a text file" in done.err
