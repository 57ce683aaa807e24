"""The numeric route gives Python's answer or hands the search over, and takes the bundled games."""

import ctypes
import os
import subprocess
import sys

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import bits, games
from gamesearch.checking.perft import count_lines
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.kernels import Kernels
from gamesearch.jit.machine_code import Failed
from gamesearch.jit.numeric.program import Program
from gamesearch.jit.shapes import GameShapes, find_shapes, seeded_games
from gamesearch.jit.structs import new_struct
from gamesearch.kernel.record import Record
from gamesearch.kernel.rules import MEMBERS, Rules
from gamesearch.kernel.shape import INT
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.limits import Limits
from tests.support.graphs import FOREST
from tests.support.numeric_cases import NUMBERS, REFUSED, TAKEN, Point
from tests.support.numeric_fuzz import fuzz
from tests.support.numeric_harness import HANDED_OVER, Batch


@pytest.fixture(scope="module")
def batch():
    return Batch([*TAKEN.values(), *REFUSED.values()], (0, 0))


@pytest.mark.parametrize("name", TAKEN)
def test_an_answer_is_pythons_in_value_and_type(batch, name):
    assert batch.refused.get(TAKEN[name]) is None
    answered = [batch.compare(TAKEN[name], a, b) for a in NUMBERS for b in NUMBERS]
    assert any(answered)


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_exact_is_refused_with_its_line(batch, name):
    assert "numeric_cases.py, line " in str(batch.refused[REFUSED[name]])


@pytest.mark.parametrize("name", ["a wrapped sum", "a masked product", "njit"])
def test_overflow_that_is_thrown_away_is_not_handed_over(batch, name):
    assert batch.run(TAKEN[name], 2**63 - 1, 2**63 - 1) is not HANDED_OVER


@pytest.mark.parametrize("seed", range(3))
def test_random_functions(seed):
    tally = fuzz(seed)
    assert tally["compiled"] > 4 * tally["refused"]
    assert tally["answered"] > 2 * tally["raised"]


def answer_of(game, name):
    """A member as a function of a state and a move, whose answer is made of numbers."""
    member = getattr(game, name)

    def digest(state, move):
        total = 0
        for each in member(state):
            total = bits.wrap(total * 31 + 1) + (each == move)
        return total

    if name in ("moves", "candidates", "noisy_moves", "chances"):
        return digest
    return member if name in ("play", "priority") else lambda state, move: member(state)


BUNDLED = [
    *(games.ConnectFour(*size) for size in [(8, 7), (9, 6), (4, 15), (32, 1), (1, 63)]),
    *(games.Breakthrough(*size) for size in [(8, 8), (16, 4)]),
    *(games.Kalah(6, 4), games.Kalah(8, 7), games.Kalah(4, 500), games.Othello(), games.Othello(4)),
    *(games.MNK(9, 8, 5), games.MNK(1, 1, 1), games.Qubic(), games.Nim(), games.Pig()),
    *(games.TicTacToe(symmetry=True), games.Tree(), FOREST),
]


@pytest.mark.parametrize("variable", [False, True], ids=["folded", "variable"])
@pytest.mark.parametrize("game", BUNDLED, ids=lambda game: repr(game)[:40])
def test_a_bundled_game_is_taken_and_never_overflows(game, variable):
    members = [answer_of(game, name) for name in (*MEMBERS, "exact_key") if hasattr(game, name)]
    positions = [each for each in seeded_games(Rules(game), game.initial(), 12) if each.moves]
    batch = Batch(members, (positions[0].state, positions[0].moves[0]), variable=variable)
    assert batch.refused == {}
    for state, moves, *_ in positions:
        assert all(batch.compare(member, state, moves[-1]) for member in members)


class Counting:
    def initial(self):
        return (1, 0)

    def to_move(self, state):
        return state[1] % 2

    def moves(self, state):
        return (1, 2) if state[1] % 2 else range(1, 4)

    def play(self, state, move):
        return state[0] + move, state[1] + 1

    def outcome(self, state):
        return 0.5 if state[1] > 5 else None


def count_numerically(game, state, depth=3):
    """`perft` on the numeric route, with no other route to fall back on."""
    rules = Rules(game)
    shapes = find_shapes(rules, game.initial())
    program = Program.build(rules, shapes)
    if program.unsuitable:
        raise Unsuitable(program.unsuitable)
    counters = new_struct(Counters, shapes, rules, Limits())
    try:
        return program.kernels.get(count_lines, Counters)(
            counters, program.address, (state, depth, 0)
        )
    except Failed:
        raise Unsuitable(program.failure()) from None


def test_a_kernel_runs_until_the_rules_overflow():
    assert count_numerically(Counting(), (1, 0)) == gs.perft(Counting(), 3)
    with pytest.raises(Unsuitable, match="`play`"):
        count_numerically(Counting(), (2**63 - 5, 0))


@pytest.mark.parametrize("state", [(1.0, 0), (True, 0), (2**63, 0), Point(1, 0), (np.int8(1), 0)])
def test_a_state_must_have_exactly_the_compiled_types(state):
    with pytest.raises(Unsuitable, match="states"):
        count_numerically(Counting(), state)


class Countdown(Record):
    most: int
    has_chances = False

    def to_move(self, state):
        return 0

    def moves(self, state):
        for move in range(min(self.most, state)):
            yield move + 1

    def play(self, state, move):
        return state - move

    def outcome(self, state):
        return None if state else 0.0

    def mark(self):
        return 0

    def release(self, mark):
        pass


def test_one_kernel_serves_every_game_of_a_record_class():
    shapes = GameShapes(INT, INT, INT)
    kernel = Kernels(Countdown, shapes).get(count_lines, Counters)
    counters, game = (
        new_struct(Counters, shapes, Rules(Counting()), Limits()),
        new_struct(Countdown, shapes),
    )
    for game.most in (2, 3):
        assert kernel(counters, ctypes.addressof(game), (100, 4, 0)) == game.most**4


class RarelyAnotherClass(Counting):
    def play(self, state, move):
        return Point(0, 0) if state[0] < 0 else (state[0] + move, state[1] + 1)


class WithAList(Counting):
    def moves(self, state):
        return [1, 2]


class WithAnArray(Counting):
    def initial(self):
        return np.array([1, 0])


REFUSE = """
import sys
from gamesearch.kernel.rules import Rules
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.program import program_for

class Game:
    def initial(self): return 0
    def to_move(self, state): return 0
    def moves(self, state): return MOVES
    def play(self, state, move): return state + move
    def outcome(self, state): return state if state > 2 else None

try:
    reason = program_for(Rules(Game()), 0).unsuitable
except Unsuitable as error:
    reason = error
print("numba" in sys.modules, reason)
"""


@pytest.mark.parametrize(
    ("game", "reason"),
    [(RarelyAnotherClass(), "tuple, Point"), (WithAList(), "a list"), (WithAnArray(), "states")],
)
def test_a_game_is_refused_in_plain_words(game, reason):
    with pytest.raises(Unsuitable, match=reason):
        count_numerically(game, game.initial())


def test_a_refusal_needs_numba_once_at_most(tmp_path):
    def refuse(moves):
        command = [sys.executable, "-c", REFUSE.replace("MOVES", moves)]
        settings = os.environ | {"GAMESEARCH_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(command, env=settings, text=True).split(" ", 1)

    assert refuse("[1, 2]")[0] == "False"
    first, second = refuse("sorted((1, 2))"), refuse("sorted((1, 2))")
    assert (first[0], second[0]) == ("True", "False")
    assert first[1] == second[1] == "it calls sorted() (Game.moves, <string>, line 10)\n"
