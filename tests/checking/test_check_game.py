"""`check_game` finds each kind of planted fault, and is silent on correct games."""

import itertools
import random
import re

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import LOSS, WIN, games
from tests.support.planted import (
    ArrayNoughts,
    Dice,
    Nim,
    Noughts,
    ObjectNim,
    Ring,
    Trail,
    check,
    fault_in,
    lines_in,
    nim_value,
    variant,
)

pytestmark = pytest.mark.filterwarnings("error::gamesearch.checking.check.GameWarning")


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(Nim(), id="tuples"),
        pytest.param(Noughts(), id="lists"),
        pytest.param(ArrayNoughts(), id="arrays"),
        pytest.param(ObjectNim(9), id="objects with caches"),
        pytest.param(variant(Dice, key=lambda _, s: s), id="chance"),
        pytest.param(variant(Ring, key=lambda _, s: s), id="cycles"),
        pytest.param(variant(Nim, outcome=lambda *_: None, moves=lambda *_: [1]), id="endless"),
        pytest.param(variant(Nim, 3000, bounds=lambda _, s: (nim_value(s),) * 2), id="long"),
        pytest.param(variant(Nim, evaluate=lambda _, s: nim_value(s) / WIN), id="perfect estimate"),
        pytest.param(variant(Nim, candidates=lambda _, s: [s[0] % 4 or 1]), id="one candidate"),
        pytest.param(variant(Nim, evaluate_slowly=lambda _, s: 0), id="a spare evaluator"),
        pytest.param(variant(Nim, keys=lambda _: []), id="a like name with other arguments"),
        pytest.param(
            variant(Nim, bound=lambda _, s: s[1], to_move=lambda self, s: self.bound(s)),
            id="a helper with a like name",
        ),
        pytest.param(
            variant(
                Nim,
                moves=lambda _, s: [np.array([take, 0]) for take in range(1, min(3, s[0]) + 1)],
                play=lambda _, s, move: (s[0] - move[0], 1 - s[1]),
            ),
            id="arrays as moves",
        ),
    ],
)
def test_a_correct_game_passes(game):
    assert check(game, seconds=0.3) is None


@pytest.mark.parametrize(
    "game",
    [
        games.TicTacToe(),
        games.MNK(),
        games.Gomoku(),
        games.Qubic(),
        games.Spiral(),
        games.ConnectFour(),
        games.ConnectFour(4, 4),
        games.Kalah(),
        games.Breakthrough(),
        games.Othello(),
        games.Othello(4),
        games.Nim(),
        games.Pig(),
        games.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]),
    ],
    ids=repr,
)
def test_every_bundled_game_passes(game):
    assert check(game, seconds=0.25) is None


MISSPELT = {
    "evalute": "evaluate",
    "evaluation": "evaluate",
    "Evaluate": "evaluate",
    "kye": "key",
    "bound": "bounds",
    "candidate": "candidates",
    "noisyMoves": "noisy_moves",
}


@pytest.mark.parametrize(("wrong", "right"), MISSPELT.items())
def test_a_misspelt_optional_method(wrong, right):
    assert f"Rename it to `{right}`" in fault_in(variant(Nim, **{wrong: lambda _, s: 0}))


@pytest.mark.parametrize("wrong", ["move", "legal_moves"])
def test_a_missing_method_gets_a_guess(wrong):
    members = {wrong if name == "moves" else name: each for name, each in vars(Nim).items()}
    del members["__dict__"], members["__weakref__"]
    message = fault_in(type("Planted", (), members)())
    assert "has no moves" in message
    assert f"Is `{wrong}` meant to be `moves`?" in message


def at(stones, answer, otherwise):
    """A method that goes wrong only with this many stones."""
    return lambda self, s, *move: answer if s[0] == stones else otherwise(self, s, *move)


def zero(*_):
    return 0


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"moves": at(10, [], Nim.moves)}, "`moves` gives no move, yet `outcome` is None"),
        ({"moves": at(10, None, Nim.moves)}, "`moves` returns None"),
        ({"moves": at(10, [1, 2, 1], Nim.moves)}, "`moves` gives the move 1 twice"),
        ({"play": at(10, None, Nim.play)}, "`play`, for the move ., returns None"),
        ({"outcome": at(10, np.nan, Nim.outcome)}, "`outcome` returns NaN"),
        ({"outcome": at(10, False, Nim.outcome)}, "`outcome` returns False"),
        ({"outcome": at(10, WIN - 1, Nim.outcome)}, "`outcome` returns 1999999999"),
        ({"outcome": at(10, "X", Nim.outcome)}, "`outcome` returns 'X'"),
        ({"to_move": at(10, "X", Nim.to_move)}, "`to_move` returns 'X'"),
        ({"to_move": at(10, -1, Nim.to_move)}, "means CHANCE"),
        ({"evaluate": at(10, float("nan"), zero)}, "`evaluate` returns NaN"),
        ({"evaluate": at(10, WIN, zero)}, "only `outcome` may say WIN"),
        ({"priority": at(10, float("nan"), zero)}, "`priority`, for the move 1, returns NaN"),
        ({"bounds": at(10, (1, 0), lambda *_: (LOSS, WIN))}, r"`bounds` returns \(1, 0\)"),
        ({"bounds": at(10, (0, np.nan), lambda *_: (LOSS, WIN))}, r"`bounds` returns \(0, nan\)"),
        ({"bounds": at(10, (-5, 5), lambda *_: (LOSS, WIN))}, "but the value is WIN - 5"),
        ({"candidates": at(10, [], Nim.moves)}, "`candidates` gives no move"),
        ({"candidates": at(10, [4], Nim.moves)}, "gives 4, which is not among `moves`"),
        ({"candidates": at(10, [1, 3], Nim.moves)}, "drops the best move: 2 is worth WIN - 5"),
        ({"noisy_moves": at(10, [4], Nim.moves)}, "`noisy_moves` gives 4"),
        ({"key": at(10, [10], lambda _, s: s)}, "Return something hashable"),
        ({"evaluate": lambda _, s: 1 / (s[0] - 10)}, "(?s)ZeroDivisionError.*test_check_game.py"),
    ],
)
def test_a_fault_in_one_state_comes_with_the_shortest_line_to_it(members, words):
    message = fault_in(variant(Nim, **members))
    assert re.search(words, message)
    [line] = lines_in(message)
    assert len(line) == 4  # Eleven stones cannot go in fewer moves.
    assert gs.replay(Nim(), line) == (10, 0)
    assert "state: (10, 0)" in message


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (Nim, "pass an instance"),
        (variant(Nim, bounds=(0, 9)), "Give the attribute another name"),
        (variant(Nim, priority=lambda _, move: 0), "def priority(self, state, move)"),
        (variant(Nim, outcom=Nim.outcome), "Rename it to `outcome`"),
        (variant(gs.Game), "only the protocol's empty `initial()`"),
        (variant(Nim, JIT=True), "Rename it to `jit`"),
        (variant(Nim, initial=lambda _: None), "`initial` returns None"),
        (variant(Nim, initial=lambda self: self.missing), "`initial` raises AttributeError"),
        (variant(Nim, moves=lambda *_: itertools.count()), "more than 100,000 moves"),
        (variant(Nim, moves=lambda *_: (1 // n for n in (1, 0))), "raises ZeroDivisionError"),
        (variant(Nim, render=lambda *_: None), "do not print it"),
        (variant(Dice, chances=lambda *_: [(0, 0.5), (1, 0.4)]), "these sum to 0.9"),
        (variant(Dice, chances=lambda *_: [(0, 1.5), (1, -0.5)]), "must be 0 or more"),
        (variant(Dice, chances=lambda *_: [0, 1]), "(move, probability) pairs"),
        (variant(Dice, chances=None, chance=Dice.chances), "Rename `chance` to `chances`"),
    ],
)
def test_other_breaches_of_the_protocol(game, words):
    assert words in fault_in(game)


def test_an_exception_in_the_rules_is_kept_as_the_cause():
    with pytest.raises(gs.GameError) as caught:
        check(variant(Nim, key=lambda _, s: s[2]))
    assert isinstance(caught.value.__cause__, IndexError)


def take_in_place(_, heap, take):
    heap.stones, heap.player = heap.stones - take, 1 - heap.player
    return heap


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(variant(Noughts, copied=lambda _, board: board), id="no copy"),
        pytest.param(variant(Noughts, copied=lambda _, board: board[:]), id="a shallow copy"),
        pytest.param(variant(ArrayNoughts, copied=lambda _, board: board[:]), id="a view"),
        pytest.param(variant(ObjectNim, play=take_in_place), id="an object"),
    ],
)
def test_a_play_that_changes_its_input(game):
    message = fault_in(game)
    assert re.match(r"`play`, for the move \d, changes the state that it is given", message)
    assert lines_in(message) == [[]]


def test_a_rare_change_is_found_and_the_callers_state_is_spared():
    def copied(self, board):
        return board if self.cells(board).count(0) == 2 else Noughts.copied(self, board)

    assert len(lines_in(fault_in(variant(Noughts, copied=copied), seconds=0.1))[0]) == 7
    state = gs.replay(Noughts(), [0, 1, 2, 4, 3, 5, 7])
    assert "changes the state" in fault_in(variant(Noughts, copied=copied), state)
    assert state == gs.replay(Noughts(), [0, 1, 2, 4, 3, 5, 7])


def test_another_method_that_changes_its_input_is_named():
    game = variant(Noughts, evaluate=lambda _, board: board.reverse() or 0)
    assert fault_in(game).startswith("`evaluate` changes the state")


@pytest.mark.parametrize("base", [Nim, ObjectNim])
@pytest.mark.parametrize("method", ["moves", "play", "evaluate"])
def test_rules_that_roll_dice(base, method):
    dice = random.Random(0)
    rules = {
        "moves": lambda self, s: dice.sample(Nim.moves(self, s), min(3, s[0])),
        "play": lambda self, s, take: base.play(self, s, dice.randint(1, take)),
        "evaluate": lambda *_: dice.random(),
    }
    assert f"`{method}` is not deterministic" in fault_in(variant(base, **{method: rules[method]}))


def test_a_random_start():
    sizes = itertools.count(5)
    game = variant(Nim, initial=lambda _: (next(sizes), 0))
    assert "`initial` is not deterministic" in fault_in(game)


def test_a_turn_that_is_kept_in_the_game_object():
    def play(self, state, take):
        self.turn = 1 - self.turn
        return (state[0] - take, 0)

    game = variant(Nim, turn=0, play=play, to_move=lambda self, _: self.turn)
    assert "changes something outside the state" in fault_in(game)


def test_a_line_from_a_playout_is_cut_down():
    game = variant(Trail, evaluate=lambda _, trail: np.nan if trail.count(2) == 10 else 0)
    assert lines_in(fault_in(game)) == [["2"] * 10]


def test_a_seed_gives_one_verdict():
    game = variant(Trail, moves=lambda _, trail: [] if len(trail) == 30 else range(3))
    assert fault_in(game, seed=1) == fault_in(game, seed=1) != fault_in(game, seed=2)


def test_slow_rules_are_cut_off_by_the_clock(monkeypatch):
    plays = []
    for module in ("survey", "check"):
        monkeypatch.setattr(f"gamesearch.checking.{module}.clock", lambda: len(plays) / 10)
    game = variant(Trail, play=lambda _, trail, move: plays.append(1) or (*trail, move))
    gs.check_game(game, seconds=2)
    assert 20 <= len(plays) <= 22


@pytest.mark.parametrize(
    "options", [{"seconds": -1}, {"seconds": float("inf")}, {"seed": "a"}, {"jit": "yes"}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(gs.OptionError, match=next(iter(options))):
        check(Nim(), **options)


def test_compiled_rules_that_are_in_order():
    assert gs.check_game(games.TicTacToe(), seconds=0.1) is None


def test_rules_that_cannot_be_compiled():
    class Chatty(Nim):
        def priority(self, state, take):
            print(end="")
            return take

    check(Chatty(), jit=False)
    with pytest.raises(gs.CompileError, match=r"Chatty\.priority"):
        check(Chatty(), jit=True)
