"""The bundled games' hints, against exact values from a search that uses none of them."""

import random
from functools import cache

import pytest

from gamesearch import DRAW
from gamesearch.games import MNK, Breakthrough, Kalah, Nim, Othello, Spiral, TicTacToe
from tests.support.playouts import playout


def one_ply_earlier(value):
    return value - 1 if value > 10**9 else value + 1 if value < -(10**9) else value


def exact_values(game, roots):
    """For each live state from `roots` on, its value and that of each of its moves."""
    found = {}

    @cache
    def value(state):
        if (outcome := game.outcome(state)) is not None:
            return outcome
        moves = {m: one_ply_earlier(value(game.play(state, m))) for m in game.moves(state)}
        found[state] = ((min if game.to_move(state) else max)(moves.values()), moves)
        return found[state][0]

    for root in roots:
        value(root)
    return found


def start(game):
    return [game.initial()]


def near_the_end(plies, games):
    return lambda game: [playout(game, seed)[-plies - 1 :][0] for seed in range(games)]


def with_free_cells(free, games):
    """From random games in which threats are blocked, so that quiet positions are common."""

    def roots(game):
        for seed in range(games):
            rng, state = random.Random(seed), game.initial()
            while game.outcome(state) is None and state.plies < len(game.cells) - free:
                state = game.play(state, rng.choice(list(game.candidates(state))))
            yield state

    return roots


def diagrams(*texts):
    return lambda game: map(game.parse, texts)


@pytest.mark.parametrize(
    ("game", "roots"),
    [
        (TicTacToe(symmetry=True), start),
        (MNK(3, 3, 3), start),
        (MNK(2, 2, 1), start),
        (MNK(3, 2, 2), start),
        (MNK(8, 1, 3), start),
        (MNK(5, 2, 3), with_free_cells(7, 4)),
        (MNK(5, 4, 4), with_free_cells(7, 5)),
        (Spiral(4, 5), with_free_cells(7, 8)),
        (Kalah(2, 4), start),
        (Kalah(3, 2), start),
        (Kalah(3, 2, empty_capture=True), start),
        (Breakthrough(2, 4), start),
        (Breakthrough(3, 5), diagrams("O.O/.O./.../X../.XX", "O../.../.../.../XXX O")),
        (
            Breakthrough(8, 8),
            diagrams("......../X......./" + "......../" * 4 + "......O./.......X"),
        ),
        (Othello(4), near_the_end(7, 4)),
        (Othello(4), near_the_end(9, 2)),
        (Othello(6), near_the_end(4, 10)),
        (Othello(8), near_the_end(6, 4)),
        (Nim((2, 3, 3)), start),
    ],
    ids=lambda value: "" if callable(value) else repr(value),
)
def test_hints_are_sound(game, roots):
    found, by_key = exact_values(game, roots(game)), {}
    assert found
    for state, (value, moves) in found.items():
        facts = (value, game.evaluate(state))
        assert by_key.setdefault(game.key(state), facts) == facts, game.render(state)
        if hasattr(game, "bounds"):
            low, high = game.bounds(state)
            assert low <= value <= high, game.render(state)
        if hasattr(game, "candidates"):
            assert value in {moves[move] for move in game.candidates(state)}, game.render(state)
            assert set(game.noisy_moves(state)) <= set(moves)


@pytest.mark.parametrize(
    ("moves", "candidates"),
    [
        ("a1 a5 b1 b5 c1 c5", {"d1"}),
        ("a1 a5 b1 b5 c1", {"d1"}),
        ("b3 a5 c3", {"a3", "d3", "e3"}),
    ],
)
def test_threats_and_forks_narrow_the_candidates(moves, candidates):
    game = MNK(5, 5, 4)
    state = game.parse(moves)
    assert {game.move_name(state, move) for move in game.candidates(state)} == candidates


def test_bounds_see_a_draw_long_before_the_board_is_full():
    game = MNK(4, 4, 4)
    assert game.bounds(game.parse("X..O/.OX./..../....")) == (DRAW, DRAW)


@pytest.mark.parametrize("size", [4, 6, 8])
def test_othello_bounds_hold_for_the_rest_of_a_game_and_know_the_last_move(size):
    """Stable discs are kept however the players go on, so any playout tests the bounds."""
    game, narrowed, last_moves = Othello(size), 0, 0
    for seed in range(30):
        states = playout(game, seed)
        margin = game.outcome(states[-1])
        for state in states:
            low, high = game.bounds(state)
            assert low <= margin <= high, game.render(state)
            if game.render(state).count(".") == 1:
                assert low == high
                last_moves += 1
            else:
                narrowed += high - low < 2 * size * size
    assert narrowed > 10
    assert last_moves > 10
