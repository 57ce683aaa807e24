"""Code that was not written for the compiler gives the same answers once compiled."""

from functools import partial

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import bits
from tests.support.graphs import oracle
from tests.support.styles import STYLES, Arrays, Bitboards


@pytest.mark.parametrize("game", STYLES, ids=lambda game: type(game).__name__)
def test_both_paths_agree_on_value_line_and_counts(game):
    python, compiled = (
        gs.alphabeta(game, depth=5, table=gs.Table(1), jit=jit) for jit in (False, True)
    )
    assert compiled == python
    assert compiled.stats.compile_seconds > 0 == python.stats.compile_seconds
    if not isinstance(game, Arrays):
        assert (compiled.value, compiled.line) == oracle(game, game.initial(), 5)


class Weighted:
    def __init__(self, weight):
        self.weight = weight

    def __call__(self, board):
        return self.weight * bits.lowest_bit(board >> 8)


def scaled(board, scale):
    return scale * bits.highest_bit(board)


def closure(offset):
    return lambda board: offset - bits.lowest_bit(board >> 8)


@pytest.mark.parametrize("evaluate", [Weighted(0.5), partial(scaled, scale=-3), closure(7)])
def test_any_callable_is_an_evaluator(evaluate):
    game = Bitboards()
    result = gs.negamax(game, depth=3, evaluate=evaluate, jit=True)
    assert (result.value, result.line) == oracle(game, game.initial(), 3, evaluate)


WORDS = (0, 1, -1, 6, -(1 << 63), (1 << 63) - 1, -0x0100000000000000, 0x0123456789ABCDEF)
COUNTS = (-1, 0, 1, 8, 63, 64, 200)


class BitTricks:
    """One move for each word and count, which leads to what the helpers make of them."""

    def initial(self):
        return (0,) * 8

    def to_move(self, state):
        return 0

    def moves(self, state):
        return [(word, count) for word in WORDS for count in COUNTS]

    def play(self, state, move):
        word, count = move
        shifts = bits.shift_left(word, count), bits.shift_right(word, count), bits.bit(count)
        ends = bits.lowest_bit(word), bits.highest_bit(word), sum(bits.set_bits(word))
        return bits.replace((0, bits.popcount(word), *shifts, *ends), -8, 1)

    def outcome(self, state):
        return None


def test_bits_give_what_unsigned_arithmetic_gives():
    game = BitTricks()
    for word, count in game.moves(None):
        unsigned = word % 2**64
        ones = [index for index in range(64) if unsigned >> index & 1]
        shifts = [unsigned << count, unsigned >> count, 1 << count] if 0 <= count < 64 else [0] * 3
        signed = np.array([each % 2**64 for each in shifts], np.uint64).view(np.int64).tolist()
        ends = min(ones, default=-1), max(ones, default=-1), sum(ones)
        assert game.play(None, (word, count)) == (1, len(ones), *signed, *ends)


def test_bits_act_the_same_compiled():
    game = BitTricks()
    states = {game.play(None, move) for move in game.moves(None)}
    assert gs.minimax(game, depth=1, evaluate=lambda state: state in states, jit=True).value == 1
    assert (
        gs.minimax(game, depth=1, evaluate=lambda state: state not in states, jit=True).value == 0
    )
