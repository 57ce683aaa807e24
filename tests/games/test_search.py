"""The bundled games under the engine, the checker and the compiler."""

import warnings

import pytest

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
from tests.support.playouts import playout

WITHOUT_DICE = [
    *(TicTacToe(symmetry=True), MNK(), Gomoku(), Qubic(), Spiral()),
    *(Kalah(), Breakthrough(), Othello(), Nim()),
]


@pytest.mark.parametrize(
    ("game", "winner", "plies"),
    [
        (TicTacToe(), None, None),
        (MNK(4, 4, 4), None, None),
        (MNK(4, 3, 3), 0, 7),
        (MNK(4, 4, 3), 0, 5),
        (Breakthrough(3, 4), 1, None),
        (Breakthrough(4, 4), 1, None),
        (Breakthrough(2, 6), 0, None),
    ],
    ids=repr,
)
def test_known_winners(game, winner, plies):
    result = gs.solve(game, jit=False)
    assert (result.solved, result.winner) == (True, winner)
    assert plies in (None, result.plies)


@pytest.mark.parametrize(
    ("game", "margin"),
    [
        (Othello(4), -10),
        (Kalah(2, 4), -10),
        (Kalah(2, 4, empty_capture=True), -12),
        (Kalah(3, 3), 2),
        (Kalah(4, 2), 6),
        (Kalah(5, 2), 2),
        (Kalah(5, 2, empty_capture=True), 0),
        (Kalah(6, 1), 2),
    ],
    ids=repr,
)
def test_known_margins(game, margin):
    assert gs.solve(game, jit=False).value == margin


@pytest.mark.parametrize("game", [*WITHOUT_DICE, Pig()], ids=repr)
def test_the_checker_finds_nothing(game, monkeypatch):
    monkeypatch.setattr("gamesearch.checking.survey.clock", lambda: 0)  # The same states each time.
    with warnings.catch_warnings(action="error"):
        assert gs.check_game(game, seconds=0.3, jit=False) is None


@pytest.mark.parametrize("game", [*WITHOUT_DICE, Pig()], ids=repr)
def test_both_paths_search_alike(game):
    """`search` calls every hint, so this compiles them all."""
    searcher, depth = (gs.expectiminimax, 5) if game == Pig() else (gs.search, 2)
    states = playout(game, seed=1)
    for state in [*states[1 :: 1 + len(states) // 4], states[-2]]:
        plain, compiled = (searcher(game, state, depth=depth, jit=jit) for jit in (False, True))
        assert (plain.value, plain.line) == (compiled.value, compiled.line)
        assert plain.stats.nodes == compiled.stats.nodes


@pytest.mark.parametrize(
    ("game", "position", "good"),
    [
        (Gomoku(), "h8 a1 i8 a3 j8", {"g8", "k8"}),
        (Gomoku(), "h8 a1 i8 a3 j8 a5", {"g8", "k8"}),
        (Qubic(), "1a1 1b1 2b2 1c1 3c3", {"4d4"}),
        (Breakthrough(4, 6), "O..O/..../..../..../.O../X..X", {"a1b2"}),
    ],
)
def test_a_shallow_search_sees_the_point(game, position, good):
    state = game.parse(position)
    assert game.move_name(state, gs.search(game, state, depth=1, jit=False).move) in good


@pytest.mark.parametrize(
    ("position", "move"), [("0 0 10", "roll"), ("0 0 30", "hold"), ("50 98 35", "roll")]
)
def test_pig_holds_near_twenty_unless_the_race_is_lost(position, move):
    state = Pig().parse(position)
    result = gs.expectiminimax(Pig(), state, depth=4, jit=False)
    assert Pig().move_name(state, result.move) == move
