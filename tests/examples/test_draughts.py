"""English draughts, in examples/."""

import random
import runpy
from math import comb

import pytest

import gamesearch as gs
from tests.support import ROOT

example = runpy.run_path(str(ROOT / "examples" / "draughts.py"))
Draughts, Position, Weights = (example[name] for name in ("Draughts", "Position", "Weights"))
GAME = Draughts()


def names(position):
    return sorted(GAME.move_name(position, move) for move in GAME.moves(position))


def random_positions(games):
    chooser = random.Random(1)
    for _ in range(games):
        position = GAME.initial()
        for _ in range(150):
            yield position
            if GAME.outcome(position) is not None:
                break
            position = GAME.play(position, chooser.choice(GAME.moves(position)))


def test_perft_gives_the_published_counts():
    counts = [gs.perft(GAME, depth) for depth in range(1, 9)]
    assert counts == [7, 49, 302, 1469, 7361, 36768, 179740, 845931]


def test_the_rules_pass_the_checks():
    gs.check_game(GAME)


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("B:W21-32:B1-12", "10-14 10-15 11-15 11-16 12-16 9-13 9-14"),
        ("B:W18:B1,14", "14x23"),  # A capture is compulsory.
        ("B:W6,15,16:B1,12", "12x19 1x10x19"),  # Any may be chosen, and must be finished.
        ("B:W10:B14", "14-17 14-18"),  # A man does not capture backwards.
        ("B:W10:BK14", "14x7"),
        ("B:W26,27:B22", "22x31"),  # Crowning ends the move.
        ("B:W26,27:BK22", "22x31x24"),
        ("B:W6,7,14,15:BK2", "2x11x18x9x2 2x9x18x11x2"),
    ],
)
def test_legal_moves(fen, moves):
    assert names(GAME.parse(fen)) == moves.split()


@pytest.mark.parametrize(
    ("before", "move", "after"),
    [
        ("B:W26,27:B22", "22x31", "W:W27:BK31"),
        ("W:W5:B12", "5-1", "B:WK1:B12"),
        ("B:W6,7,14,15,32:BK2", "2x9x18x11x2", "W:W32:BK2"),
    ],
)
def test_playing_a_move(before, move, after):
    assert gs.replay(GAME, move, GAME.parse(before)) == GAME.parse(after)


def test_whoever_cannot_move_has_lost():
    assert GAME.outcome(GAME.parse("W:W:B1")) == gs.WIN
    assert GAME.outcome(GAME.parse("B:W32:B28")) == gs.LOSS
    for position in random_positions(20):
        assert (GAME.outcome(position) is None) == bool(GAME.moves(position))


def test_the_evaluator_treats_both_sides_alike():
    for position in random_positions(10):
        turned = Position(position.board[::-1].translate(str.maketrans("bBwW", "wWbB")), 0)
        assert GAME.evaluate(turned) == -GAME.evaluate(position)
    position = GAME.parse("B:W32:BK1")
    assert Draughts(Weights(king=200)).evaluate(position) == GAME.evaluate(position) + 60


def test_positions_are_read_from_fen_and_from_moves():
    assert GAME.parse('[FEN "B:W21-32:B1-12."]') == GAME.parse("") == GAME.initial()
    assert GAME.parse("1. 11-15 22-18 2. 15x22 25x18") == GAME.parse(
        "B:B1-10,12:W18,21,23,24,26-32"
    )
    position = GAME.parse("B:W6,15:B1")
    assert GAME.full_name(position, "1x19") == "1x10x19"
    assert GAME.render(position).splitlines()[1].split() == [*".w..", "5", "6", "7", "8"]


@pytest.mark.parametrize(
    "text", ["X:W5:B1", "B:W5", "B:W33:B1", "B:W5:B5", "B:W1:B5", "B:W9-5:B1", "B:Wx:B1", "11-18"]
)
def test_bad_positions_are_refused(text):
    with pytest.raises((gs.FormatError, gs.IllegalMoveError)):
        GAME.parse(text)


def test_compiled_search_equals_python():
    for text in "", "B:WK10,K19,28:BK1,K3,K22,12":
        result = gs.search(GAME, GAME.parse(text), depth=5)
        assert result.stats.route == "object"
        assert result == gs.search(GAME, GAME.parse(text), depth=5, jit=False)


def test_endings_lists_each_position_once():
    kings = list(example["endings"](3, "BW"))
    assert len(kings) == len(set(kings)) == 2 * (32 * 31 + 2 * 32 * comb(31, 2))
    # A king has 32 squares and a man 28, of which 24 are open to the other side's men too.
    pairs = list(example["endings"](2))
    assert len(pairs) == len(set(pairs)) == 2 * (32 * 31 + 2 * 28 * 31 + 28 * 28 - 24)


def test_the_example_runs(capsys):
    example["main"]()
    output = capsys.readouterr().out
    assert "Two kings beat one in 15 plies" in output
    assert "bot against novice" in output
