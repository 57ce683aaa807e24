"""Connect Four: its rules against a plain grid, and each hint against plain search."""

import random
from functools import cache

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour

SIZES = [(7, 6), (8, 7), (9, 6), (7, 8), (4, 4), (5, 5), (16, 3), (32, 1), (3, 20), (1, 63)]


def grid_outcome(game, grid):
    for (x, y), player in grid.items():
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if all(grid.get((x + i * dx, y + i * dy)) == player for i in range(4)):
                return gs.LOSS if player else gs.WIN
    return gs.DRAW if len(grid) == game.width * game.height else None


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_rules_are_those_of_a_plain_grid(size):
    game, rng = ConnectFour(*size), random.Random(1)
    for _ in range(6):
        state, mirrored, grid, heights = game.initial(), game.initial(), {}, [0] * game.width
        while True:
            assert game.outcome(state) == grid_outcome(game, grid)
            assert game.parse(game.render(state)) == state
            if game.outcome(state) is not None:
                break
            assert game.to_move(state) == len(grid) % 2
            assert -(2**63) <= game.key(state) == game.key(mirrored) < 2**63
            columns = [column for column, height in enumerate(heights) if height < game.height]
            assert list(game.moves(state)) == columns
            column = rng.choice(columns)
            grid[column, heights[column]] = len(grid) % 2
            heights[column] += 1
            state = game.play(state, column)
            mirrored = game.play(mirrored, game.width - 1 - column)


def test_counts_of_positions():
    game = ConnectFour()
    states, counts = {game.initial()}, []
    for _ in range(6):
        states = {game.play(state, move) for state in states for move in game.moves(state)}
        counts.append(len(states))
    assert counts == [7, 49, 238, 1120, 4263, 16422]  # OEIS A212693


def late_position(game, rng, empty):
    """From play that avoids losing at once, so that the game is still open."""
    while True:
        state = game.initial()
        for _ in range(game.width * game.height - empty):
            state = game.play(state, rng.choice(list(game.candidates(state))))
            if game.outcome(state) is not None:
                break
        else:
            return state


@pytest.mark.parametrize("size", [(4, 4), (5, 4), (4, 5), (5, 5), (6, 4), (7, 6), (8, 3)], ids=str)
def test_hints_agree_with_plain_search(size):
    game, rng, found = ConnectFour(*size), random.Random(2), {}

    @cache
    def value(state):
        if (outcome := game.outcome(state)) is not None:
            return outcome
        values = {move: value(game.play(state, move)) for move in game.moves(state)}
        found[state] = {move: v - (v > 0) + (v < 0) for move, v in values.items()}
        return (min if game.to_move(state) else max)(found[state].values())

    for _ in range(8):
        value(late_position(game, rng, empty=10))
    by_key, long_bounds = {}, 0
    for state, moves in found.items():
        low, high = game.bounds(state)
        assert low <= value(state) <= high
        long_bounds += low > 0 > value(state) - gs.WIN + 2 or high < 0 < value(state) - gs.LOSS - 2
        assert value(state) in [moves[move] for move in game.candidates(state)]
        facts = value(state), low, high, game.evaluate(state), game.to_move(state)
        assert by_key.setdefault(game.key(state), facts) == facts
    assert len(by_key) < len(found)
    assert long_bounds or size == (4, 4)


def test_a_key_forgets_the_colour_of_stones_that_no_longer_matter():
    game = ConnectFour(3, 4)
    assert game.key(game.parse("1111")) != game.key(game.parse("2222"))
    assert game.key(game.parse("11112222")) == game.key(game.parse("12222111"))


@pytest.mark.parametrize("size", [(4, 4), (5, 4)], ids=str)
def test_small_boards_are_draws(size):
    result = gs.solve(ConnectFour(*size), jit=False)
    assert (result.solved, result.value, len(result.line)) == (True, 0, size[0] * size[1])


def test_both_paths_do_the_same_work():
    game, rng = ConnectFour(), random.Random(3)
    for _ in range(5):
        state = late_position(game, rng, empty=18)
        assert gs.solve(game, state) == gs.solve(game, state, jit=False)
        assert gs.search(game, state, depth=6) == gs.search(game, state, depth=6, jit=False)


def test_a_solved_line_goes_to_the_end():
    game, rng = ConnectFour(), random.Random(4)
    for _ in range(20):
        state = late_position(game, rng, empty=16)
        one, other = gs.solve(game, state), gs.search(game, state)
        for result in (one, other):
            assert game.outcome(gs.replay(game, result.line, state)) is not None
            assert (result.value, len(result.line)) == (one.value, one.plies or 16)


def test_a_position_is_columns_or_a_diagram():
    game = ConnectFour()
    state = gs.replay(game, [3, 3, 4, 2])
    rows = ["......."] * 4 + ["...O...", "..OXX.."]
    for text in ("4453", " 4 4, 5 3\n", "\n".join(rows), "/".join(rows).lower(), "".join(rows)):
        assert game.parse(text) == state
    assert game.render(state).splitlines()[-4:] == [
        ". . . O . . .",
        ". . O X X . .",
        "1 2 3 4 5 6 7",
        "X to move",
    ]
    assert game.parse("") == game.initial()
    assert ConnectFour(12, 4).parse("12 1") == gs.replay(ConnectFour(12, 4), [11, 0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1250", "move 3: '5' is not a column"),
        ("12a", "is not a column"),
        ("11111", "move 5: column 1 is full"),
        ("12121212", "move 8: .* the game is over"),
        ("..../..../X.../....", "column 1 has a stone above an empty cell"),
        ("..../..../..../XX..", "X has 2 stones and O has 0"),
        ("..../..../..../X... X to move", "it is O's turn"),
        ("..../O.../OOO./XXXX", "X has four in a row, and yet play went on"),
        ("..../X.../OOOO/XXXX", "O has four in a row"),
        ("X.../O..O/OOXO/XXXX", "X had four in a row"),
        ("..../..../X.../O...", "no order of turns"),
        ("..../..../....", "12 cells, not 16"),
        ("..../..../..../..Z.", "cannot be in a diagram"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(text, cause):
    with pytest.raises((gs.FormatError, gs.IllegalMoveError), match=cause):
        ConnectFour(4, 4).parse(text)


@pytest.mark.parametrize(
    ("size", "cause"), [((9, 7), "do not fit"), ((0, 6), "width"), ((7, 2.5), "height")]
)
def test_a_bad_size_is_refused(size, cause):
    with pytest.raises(gs.OptionError, match=cause):
        ConnectFour(*size)
