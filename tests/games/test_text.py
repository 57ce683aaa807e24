"""The bundled games as text: boards, move names and positions."""

import contextlib
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import (
    MNK,
    Breakthrough,
    Gomoku,
    Kalah,
    Nim,
    Othello,
    Pig,
    Qubic,
    Spiral,
    TicTacToe,
)
from tests.support.playouts import playout, reachable

GAMES = [
    *(TicTacToe(), MNK(4, 3, 3), MNK(1, 4, 2), MNK(26, 2, 3), Gomoku(), Qubic(), Spiral()),
    *(Kalah(), Kalah(1, 3), Kalah(11, 1), Kalah(3, 30), Breakthrough(), Breakthrough(3, 12)),
    *(Othello(4), Othello(), Nim(), Nim((60, 0, 2)), Pig(20)),
]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_drawn_board_reads_back(game):
    for seed in range(2):
        states = playout(game, seed)
        for state in [*states[:: 1 + len(states) // 12], states[-1]]:
            assert game.parse(game.render(state)) == state


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_move_names_read_back(game):
    states, names = playout(game, 0)[:12], []
    for state, after in pairwise(states):
        moves = list(game.moves(state))
        assert len({game.move_name(state, move) for move in moves}) == len(moves)
        move = next(move for move in moves if game.play(state, move) == after)
        names.append(game.move_name(state, move))
    assert game.parse(" ".join(names)) == game.parse(",".join(names).upper()) == states[-1]
    assert game.parse(" ") == game.initial()


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        (TicTacToe(), "XX.O.....", "1 4 2"),
        (TicTacToe(), "xx./o../...", "1 4 2"),
        (TicTacToe(), "x x .\no . .\n. . .", "1 4 2"),
        (TicTacToe(), "X|X|_\nO|_|_\n_|_|_", "1 4 2"),
        (TicTacToe(), "XOXXOOOXX", "1 2 3 5 4 6 8 7 9"),
        (TicTacToe(), "142", "1 4 2"),
        (TicTacToe(), "a D, b", "1 4 2"),
        (MNK(4, 3, 3), "..../.O../X...", "a1 b2"),
        (Gomoku(), "H8i9o15", "h8 i9 o15"),
        (Qubic(), "X" + "." * 15 + "/" + "." * 14 + "O." + "." * 32, "1a1 2c4"),
        (Qubic(), "1a12c4", "1a1 2c4"),
        (Kalah(), "36", "3 6"),
        (Kalah(2, 2), "2 0 1 / 3 2 0 O", "2"),
        (Breakthrough(), "a2-a3 b7-b6 a3a4 b6b5 a4xb5", "a2a3 b7b6 a3a4 b6b5 a4b5"),
        (Breakthrough(2, 5), "OO/OO/X./.X/XX O", "a2a3"),
        (Othello(), "F5d6C3", "f5 d6 c3"),
        (Othello(4), "-X---XX--XO----- O; A1:+2; C1:-4;", "b1"),
        (Nim(), "1 4 5 O", "a2"),
        (Nim(), "a2b4", "a2 b4"),
        (Pig(), "4 0 3 O", "roll 4 hold roll 3"),
    ],
)
def test_other_ways_to_write_a_position(game, text, moves):
    assert game.parse(text) == gs.replay(game, moves)


def test_tic_tac_toe_is_drawn_with_its_key():
    game = TicTacToe()
    assert game.render(game.parse("1 4 2")).splitlines() == [
        "X X .     1 2 3     a b c",
        "O . .     4 5 6     d e f",
        ". . .     7 8 9     g h i",
    ]


def test_exactly_the_reachable_tic_tac_toe_diagrams_are_read():
    game, read = TicTacToe(), set()
    for number in range(3**9):
        diagram = "".join(".XO"[number // 3**cell % 3] for cell in range(9))
        with contextlib.suppress(gs.FormatError):
            read.add(game.parse(diagram))
    assert read == reachable(game)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (TicTacToe(), "XX.O....", "8 cells, not 9"),
        (TicTacToe(), "XX.Q.....", "'Q' cannot be in a diagram"),
        (TicTacToe(), "XX.......", "X has 2 marks and O has 0"),
        (TicTacToe(), "XXXOOO...", "both X and O have a line"),
        (TicTacToe(), "XXXOO.O..", "O has moved after X won"),
        (TicTacToe(), 159, "must be text"),
        (MNK(4, 3, 3), ".../.../.../...", "row 1 of the diagram has 3 cells, not 4"),
        (MNK(5, 3, 3), "XXX.O/OO.OO/XXX..", "no one last move"),
        (Kalah(2, 2), "2 2 0 / 2 2", "3 numbers.* 3 and 2"),
        (Kalah(2, 2), "2 2 0 / 2 2 1", "9 seeds, but this game has 8"),
        (Kalah(2, 2), "2 2 -1 / 2 2 1", "'-1' is not a count"),
        (Breakthrough(2, 5), "OO/OO/X./XX/XX", "X has 5 pawns, but starts with 4"),
        (Breakthrough(2, 4), "X./O./../.. X", "X has already won"),
        (Breakthrough(2, 4), "XX/O./../.. O", "more than one pawn on the far row"),
        (Breakthrough(2, 4), "../../../..", "no pawns"),
        (Othello(4), "..../.OX./.X../....", "c3 is empty"),
        (Othello(6), "X...../....../..OX../..XO../....../......", "a1: it is cut off"),
        (Othello(), "-" * 63 + " X;", "63 cells, not 64"),
        (Nim(), "3 4", "2 heaps, but this game has 3"),
        (Nim(), "3 5 5", "heap b has 5 stones, but starts with 4"),
        (Pig(), "10 20", "not 2 numbers"),
        (Pig(), "1 0 0", "can be 1"),
        (Pig(), "0 100 0", "O cannot have held 100"),
        (Pig(), "90 0 20", "X has rolled again"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(game, text, cause):
    with pytest.raises(gs.FormatError, match=cause):
        game.parse(text)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (TicTacToe(), "5 e", "move 2: cell e is taken by X"),
        (TicTacToe(), "0", "'0' is not a cell; the cells are 1 to 9 or a to i"),
        (Gomoku(), "h8 p1", "move 2: 'p1' is not a cell; the cells are a1 to o15"),
        (TicTacToe(), "1 4 2 5 3 6", "move 6: .* the game is over"),
        (Gomoku(), "h8 p1", "move 2: 'p1'"),
        (Kalah(), "3 3", "move 2: '3'"),
        (Othello(), "f5 pass", "move 2: 'pass'"),
        (Breakthrough(), "a2a4", "move 1: 'a2a4'"),
        (Nim(), "a4", "move 1: 'a4'"),
        (Pig(), "hold", "move 1: 'hold'"),
    ],
)
def test_an_illegal_move_is_named(game, text, cause):
    with pytest.raises(gs.IllegalMoveError, match=cause):
        game.parse(text)


@given(st.sampled_from(GAMES), st.text("XOxo.-/|\n ;:,[]()0123456789²abc", max_size=24))
def test_any_text_gives_a_state_or_one_of_our_errors(game, text):
    try:
        state = game.parse(text)
    except (gs.FormatError, gs.IllegalMoveError):
        return
    assert game.parse(game.render(state)) == state


@pytest.mark.parametrize("text", ["1 0 2 0 / 0 2 1 0", "0 3 1 5 / 2 0 1 0 O", "0 0 1 0 / 1 0 0 9"])
def test_a_kalah_endgame_with_few_seeds(text):
    game = Kalah(3, 4)
    state = game.parse(text)
    assert " / ".join(" ".join(map(str, game.side(state, each))) for each in (0, 1)) in text
    assert gs.solve(game, state, jit=False).value == gs.minimax(game, state, jit=False).value
