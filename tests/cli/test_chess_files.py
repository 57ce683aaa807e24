"""`--file` with chess: EPD and PGN. python-chess's own boards say what is right."""

import io
import random

import chess
import chess.pgn
import pytest

from gamesearch.adapters import Chess
from gamesearch.cli.position_file import read_positions
from tests.support.terminal import run

MATE = "7k/8/6K1/8/8/8/8/RR6 w - -"
ENDING = "8/3k4/8/8/8/8/3P4/3K4 b - - 0 40"
SUITE = f"""\
Mates in one
{MATE} bm Ra8# Rb8#; id "either; rook"; c0 "bm Kf6; # not an operation";
{MATE} 3 17 am Ra8 Rb8; id neither;
{MATE} bm Rc8;
{MATE} 0 1
"""


def after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board.fen()


def fens(text):
    return [each.error or each.state.fen() for each in read_positions(Chess(), text).positions]


@pytest.mark.parametrize(
    ("line", "counters", "name", "best"),
    [
        (MATE, "0 1", None, ""),
        (f'{MATE} bm Ra8#; id "a 1";', "0 1", "a 1", "a1a8"),
        (f'{MATE} id "a" bm Ra8+! b1b8', "0 1", "a", "a1a8 b1b8"),
        (f"{MATE} 7 30 bm Ra8, Rb8; id a.2", "7 30", "a.2", "a1a8 b1b8"),
        (f"{MATE} 7 30;bm Ra8#;  # the corner", "7 30", None, "a1a8"),
        (f"{MATE} bm Ra8# # the corner", "0 1", None, "a1a8"),
        (f"{MATE} hmvc 4; fmvn 9; ce +32000; pv Ra8#;", "4 9", None, ""),
        (f"{MATE} 0 1 ;D1 27 ;D2 24", "0 1", None, ""),
        (f"{MATE} bm #1; c1 in the corner;", "0 1", None, ""),
        (f"{MATE} 0 1 ; White mates in one", "0 1", None, ""),
        (f"{MATE} 0 1;-12", "0 1", None, ""),
    ],
)
def test_epd(line, counters, name, best):
    (position,) = read_positions(Chess(), line).positions
    assert position.state.fen() == Chess().parse(position.text).fen() == f"{MATE} {counters}"
    assert position.annotation.name == name
    assert [move.uci() for move in position.annotation.best] == best.split()


@pytest.mark.parametrize("rest", ["bm Qa8;", "bm 12;", "0 1 moves a1a2", "0 1 Ra2 Kg8", "hmvc x;"])
def test_bad_epd(rest):
    assert read_positions(Chess(), f"{MATE} {rest}").positions[0].error


@pytest.mark.parametrize("command", ["solve", "analyze"])
@pytest.mark.parametrize("jobs", [(), ("--jobs", 1)])
def test_a_suite_is_scored_in_json(command, jobs):
    options = ("--algorithm", "alphabeta", "--depth", 1, *jobs)
    done = run(command, "chess", "--file", "-", "--json", *options, typed=SUITE)
    assert done.code == 1
    assert [(each["line_number"], each.get("id"), each.get("found")) for each in done.json] == [
        (2, "either; rook", True),
        (3, "neither", False),
        (4, None, None),
        (5, None, None),
    ]
    assert done.json[-1]["total"] == {"found": 1, "tested": 2, "errors": 1}


@pytest.mark.parametrize("command", ["solve", "analyze"])
def test_a_suite_is_scored_in_text(command):
    options = ("--algorithm", "search", "--depth", 1)
    out = run(command, "chess", "--file", "-", *options, typed=SUITE).out
    assert " found (best: Ra8# or Rb8#)\n" in out
    assert " not found (avoid: Ra8# or Rb8#)\n" in out
    assert out.endswith("Found 1 of 2. 1 other position had an error.\n")
    assert "not found (best: Kf6)" in run(command, "chess", f"{MATE} bm Kf6", *options).out


@pytest.mark.parametrize(
    "text",
    [
        '[Event "x; #1 {y}"]\n[Site "https://a.b/c"]\n\n1. d4 d5 2. c4\ne6 3. Nc3 Nf6 1/2-1/2',
        '[White "a"] [Black "b"] 1.d4 d5 2.c4 e6 3.Nc3 Nf6',
        '[White "a"]\n\n[Black "b"]\n\n1. d4 d5\n\n2. c4 e6\n\n3. Nc3 Nf6 *\n{Adjourned.}',
        "1. d4 d5\n2. c4 e6\n3. Nc3 Nf6",
        "1. d4\nd5 2.\nc4 e6 3. Nc3\nNf6\n*",
        "1. d4 d5 2. c4 e6 3. Nc3\n3... Nf6 ½-½",
        "{From the club}\n1. d4 {a note\n\n1. e4 is usual\n[%eval #3]} d5 2. c4 e6 3. Nc3 Nf6",
        "1. d4 $1 (\n1. e4 e5 (1... c5 *) 2. Nf3) 1... d5!? 2. c4 += e6 ; or c6\n3. Nc3 Nf6",
        "% escaped\n1. d2d4 d7-d5 2. c4 { [%eval #3] } e6 3. Nb1c3 Nf6",
        "d4 d5 c4\ne6 Nc3 Nf6 *",
    ],
)
def test_one_game_in_pgn(text):
    expected = after("d4 d5 c4 e6 Nc3 Nf6")
    assert fens(text) == [expected] == [Chess().parse(text).fen()]
    assert fens(f"{text}\n\n{text}") == [expected] * 2


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("columns", [12, 80, None])
def test_games_as_python_chess_writes_them(headers, columns):
    chance, file, expected = random.Random(columns), io.StringIO(), []
    for number in range(6):
        game = node = chess.pgn.Game()
        if headers and number % 2:
            game.setup(ENDING)
        board = game.board()
        while len(board.move_stack) < 5 * number + 1 and not board.is_game_over():
            move, other = chance.choices(list(board.legal_moves), k=2)
            parent, node = node, node.add_variation(move, nags=[1] * (chance.random() < 0.2))
            if chance.random() < 0.3:
                parent.add_variation(other, comment="or 1. e4 (see; below)")
            board.push(move)
        game.accept(chess.pgn.FileExporter(file, headers=headers, columns=columns))
        expected.append(board.fen())
    assert fens(file.getvalue()) == expected


def test_set_up_positions():
    text = f'[FEN "{ENDING}"]\n\n40... Kd6 41. d4\n\n[FEN "{ENDING}"]\n\n[FEN "{MATE}"]\n*'
    assert fens(text) == [after("Kd6 d4", ENDING), ENDING, f"{MATE} 0 1"]


def test_short_games_and_fens_keep_to_their_lines():
    text = f"1. e4 e5 # open\n1. e4\nd4\n1. c4 c5 -1\nNf3 Nf6\n{ENDING}\n1. g3 *\n1. b3"
    games = [after(moves) for moves in ("e4 e5", "e4", "d4", "c4 c5", "Nf3 Nf6")]
    assert fens(text) == [*games, ENDING, after("g3"), after("b3")]


def test_a_table_of_fens():
    assert fens(f"Id,FEN,Moves\n1,{ENDING},e2e4\n") == [ENDING]


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("1. e4 e5\n2. Ke3 Nc6\n3. d4 *", "move 3: 'Ke3'"),
        ("1. e4 e5\n2. Sf3 Nc6 *", "move 3: 'Sf3'"),
        ("1. e4 e5\n2. Nf9 Nc6 *", "move 3: 'Nf9'"),
        ("1. e4 e5\n2. -- Nc6 *", "move 3: '--'"),
        ("1. e4 (1. d4 d5\n1... e5 *", "never closed"),
        ("1. e4 {and then\n1... e5 *", "never closed"),
        ("1. e4 * 1. d4 *", "ends with *"),
        ("7. d3 d6 *", "start of the game is missing"),
        ('[SetUp "1"]\n1. e4 *', "no FEN tag"),
        (f"[FEN {ENDING}]\n1. e4 *", "starts no tag"),
        ('[Variant "Atomic"]\n1. e4 *', "a game of Atomic"),
    ],
)
def test_a_bad_game_is_one_error(game, cause):
    first, error, last = fens(f'1. a3 *\n\n[Event "b"]\n{game}\n\n[Event "c"]\n1. h3 *')
    assert (first, last) == (after("a3"), after("h3"))
    assert cause in error


def test_figurines_and_a_drawn_result_on_one_line():
    assert fens("1. e4 e5 2. ♘f3 ♞c6 ½-½") == [after("e4 e5 Nf3 Nc6")]


def test_the_solution_under_a_fen_is_not_played_from_the_usual_start():
    fen = after("e4 e5")
    position, solution = fens(f"{fen}\n1. Nf3 Nc6")
    assert position == fen
    assert "moves cannot follow a FEN" in solution
    assert fens(f"{fen}\n\n1. Nf3 Nc6") == [fen, after("Nf3 Nc6")]
