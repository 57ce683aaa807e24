"""What a route cannot finish, the next one does, and the answer is still Python's."""

import copy
import itertools
import traceback
from collections import defaultdict
from fractions import Fraction
from functools import cached_property

import numba
import numpy as np
import pytest

import gamesearch as gs


class Nim:
    def initial(self):
        return (7, 0)

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(3, state[0]) + 1)

    def play(self, state, take):
        return (state[0] - take, 1 - state[1], *state[2:])

    def outcome(self, state):
        return None if state[0] else 2 * state[1] - 1


def agreed(searcher, game, route, state=None, **options):
    compiled = searcher(game, state, jit=True, **options)
    assert compiled == searcher(game, state, jit=False, **options)
    assert compiled.stats.route == route
    return compiled


class Rare:
    """Only one deep position has `payoff(a, b)` as its outcome, and no short trial meets it."""

    def __init__(self, payoff):
        self.payoff = payoff

    def initial(self):
        return (0, 0, 0)

    def to_move(self, state):
        return 0

    def moves(self, state):
        return range(4)

    def play(self, state, move):
        return (state[0] + 1 if move == 3 else -1, state[1], state[2])

    def outcome(self, state):
        if state[0] < 0:
            return -1000
        return self.payoff(state[1], state[2]) if state[0] == 12 else None


def test_an_overflow_moves_the_search_to_the_object_route():
    game = Rare(lambda a, b: 1 if (1 << a) * b > 100 else 0)
    assert agreed(gs.alphabeta, game, "numeric", (0, 5, 4)).value == 1
    table = gs.Table(1)
    result = gs.alphabeta(game, (0, 62, 4), table=table, jit=True)
    assert result == gs.alphabeta(game, (0, 62, 4), table=gs.Table(1), jit=False)
    assert (result.value, result.stats.route) == (1, "object")


def test_deepen_gives_each_depth_once_across_a_change_of_route():
    class Squares(Rare):
        def evaluate(self, state):
            return (state[1] ** max(state[0], 0) - 1) % 7

    game, state = Squares(lambda a, b: 0), (0, 100_000, 0)
    python, compiled = (list(gs.deepen(game, state, depth=7, jit=jit)) for jit in (False, True))
    assert compiled == python
    assert [result.stats.route for result in compiled] == ["numeric"] * 3 + ["object"] * 4


def a_rare_construct(a, b):
    return float(Fraction(a, b).limit_denominator(3))


def test_python_redoes_a_call_that_has_no_compiled_form():
    assert agreed(gs.alphabeta, Rare(a_rare_construct), "object", (0, 49, 100)).value == 0.5


class OutOfTurn(Exception):
    pass


def complains(a, b):
    raise OutOfTurn(f"no way to {a:>3}")


def unbound(a, b):
    if a > 0:
        captures = [b]
    return sum(captures)


def endless(a, b):
    return endless(a + 1, b) + 1


@pytest.mark.parametrize(
    ("payoff", "error", "message"),
    [
        (complains, OutOfTurn, "no way to   0"),
        (unbound, UnboundLocalError, "captures"),
        (endless, RecursionError, "depth"),
    ],
)
def test_an_error_in_the_rules_is_pythons_own(payoff, error, message):
    with pytest.raises(error, match=message) as caught:
        gs.alphabeta(Rare(payoff), jit=True)
    assert traceback.extract_tb(caught.tb)[-1].name == payoff.__name__


def test_an_error_does_not_cost_a_game_its_route():
    game = Rare(lambda a, b: a // b)
    with pytest.raises(ZeroDivisionError):
        gs.alphabeta(game, (0, 1, 0), jit=True)
    assert agreed(gs.alphabeta, game, "numeric", (0, 6, 2)).value == 3


def hoards(a, b):
    rows = []
    while True:
        rows.append([a] * 1000)


def test_runaway_allocation_is_a_clear_error():
    with pytest.raises(
        gs.LimitError, match=r"Rare.outcome, in hoards, ran out of memory(?s:.*)1000"
    ):
        gs.alphabeta(Rare(hoards), jit=True)


class LateError(Nim):
    def moves(self, state):
        yield from [state[0]]
        raise OutOfTurn


def test_an_error_in_a_generator_is_raised_only_if_the_search_comes_to_it():
    assert agreed(gs.alphabeta, LateError(), "object", window=(-1, 1)).value == 1
    with pytest.raises(OutOfTurn):
        gs.alphabeta(LateError(), jit=True)


class Piece:
    def __init__(self, worth):
        self.worth = worth


class Heap:
    """Its moves are its own pieces. It tries moves out on itself, and keeps what it works out."""

    def __init__(self):
        self.pieces = [Piece(worth) for worth in (3, 1, 4, 1, 5, 9)]
        self.scores = [0, 0]
        self.prices = {piece: 2 * piece.worth for piece in self.pieces}
        self.cheapest = None

    @cached_property
    def ends(self):
        return [self.pieces[0], self.pieces[-1]]

    def leaves_a_bargain(self, piece):
        place = self.pieces.index(piece)
        del self.pieces[place]
        answer = any(other.worth > 8 for other in self.pieces[:1])
        self.pieces.insert(place, piece)
        return answer


class Ends:
    def initial(self):
        return Heap()

    def to_move(self, heap):
        return len(heap.pieces) % 2

    def moves(self, heap):
        return sorted(heap.ends, key=heap.leaves_a_bargain)

    def play(self, heap, piece):
        after = copy.copy(heap)
        vars(after).update(scores=heap.scores[:], pieces=[p for p in heap.pieces if p is not piece])
        after.ends = [after.pieces[0], after.pieces[-1]] if after.pieces else []
        after.scores[self.to_move(heap)] += heap.prices[piece] + heap.cheapest[0]
        return after

    def outcome(self, heap):
        heap.cheapest = sorted(piece.worth for piece in heap.pieces)
        return None if heap.pieces else heap.scores[0] - heap.scores[1]


class EndsWithFractions(Ends):
    """Python has to make some calls of each method."""

    def rarely(self, heap):
        if len(heap.pieces) == 3:
            Fraction(1, 2)

    def moves(self, heap):
        self.rarely(heap)
        return super().moves(heap)

    def play(self, heap, piece):
        self.rarely(heap)
        return super().play(heap, piece)

    def outcome(self, heap):
        self.rarely(heap)
        return super().outcome(heap)


@pytest.mark.parametrize("game", [Ends(), EndsWithFractions()], ids=["compiled", "redone"])
@pytest.mark.parametrize("searcher", [gs.alphabeta, gs.solve, gs.mcts])
def test_rules_may_write_to_the_state_and_moves_may_be_its_pieces(game, searcher):
    state = game.initial()
    game.outcome(state)
    python, compiled = (searcher(game, state, jit=jit) for jit in (False, True))
    assert (compiled.value, compiled.stats) == (python.value, python.stats)
    assert compiled.move is python.move
    assert compiled.stats.route == "object"


def test_a_search_that_mostly_needs_python_says_where():
    class Slow(Nim):
        def outcome(self, state):
            if state[0] < 12:
                sum(Fraction(1, n) for n in range(1, 30))
            return super().outcome(state)

    message = r"Slow.outcome was left to Python [\d,]+ times(?s:.*)sum\(Fraction"
    with pytest.warns(gs.GameWarning, match=message):
        assert gs.minimax(Slow(), (15, 0), jit=True).value == 1


@numba.njit
def wrapping_product(a, b):
    return a * b


@numba.njit
def stones_in(board):
    return board.sum()


def test_an_njit_helper_keeps_numbas_own_arithmetic():
    assert agreed(gs.alphabeta, Rare(wrapping_product), "numeric", (0, 1 << 62, 4)).value == 0


class WithArrays(Nim):
    def outcome(self, state):
        return None if stones_in(np.array([state[0]])) else 2 * state[1] - 1


class WithEigenvalues(Nim):
    def to_move(self, state):
        return int(np.linalg.eigvalsh(np.eye(1))[0]) * state[1]


class WithIdentity(Nim):
    def outcome(self, state):
        payoff = gs.WIN * (2 * state[1] - 1)
        return None if state[0] else 1 if payoff is gs.WIN else [-1][0]


def without_source():
    names = {"Nim": Nim}
    exec("class Lost(Nim):\n def moves(self, s): return [m for m in (1, 2) if m <= s[0]]", names)
    return names["Lost"]()


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (WithArrays(), "stones_in"),
        (WithEigenvalues(), "eigvalsh"),
        (WithIdentity(), "`is` on equal numbers"),
        (without_source(), "the source of Lost.moves cannot be found"),
    ],
    ids=lambda each: type(each).__name__,
)
def test_rules_that_numba_alone_could_take_run_in_python_with_a_warning(game, cause):
    with pytest.warns(gs.GameWarning, match=f"runs in Python(?s:.*){cause}"):
        agreed(gs.alphabeta, game, "python")
        assert gs.solve(game, threads=2, jit=True) == gs.solve(game, jit=False)


def test_a_state_may_bring_a_class_that_the_rules_never_make():
    class Plain:
        def worth(self):
            return 1

    class Crowned(Plain):
        def worth(self):
            return 5

    class Counted(Nim):
        def outcome(self, state):
            return None if state[0] else state[2].worth()

    game = Counted()
    for piece in (Plain(), Crowned()):
        assert agreed(gs.alphabeta, game, "object", (2, 0, piece)).value == piece.worth()


def test_a_change_to_the_rules_data_is_seen():
    class Weighted(Nim):
        def __init__(self):
            self.weights, self.scale = {"stones": [1.5]}, np.ones(1)

        def evaluate(self, state):
            return self.weights["stones"][0] * self.scale[0] * state[0]

    game = Weighted()
    assert agreed(gs.alphabeta, game, "object", depth=1).value == 9
    game.weights["stones"][0] = 2.0
    assert agreed(gs.alphabeta, game, "object", depth=1).value == 12
    game.scale *= 3
    assert agreed(gs.alphabeta, game, "object", depth=1).value == 36


def test_a_fault_of_the_compiler_costs_only_speed(monkeypatch):
    def fail(*_):
        raise RuntimeError("LLVM IR parsing error")

    monkeypatch.setattr("gamesearch.jit.objects.linking.ProgramIR.link", fail)
    with pytest.warns(gs.GameWarning, match="a fault in gamesearch") as caught:
        assert agreed(gs.alphabeta, Nim(), "python", (7, 0, "a string")).winner == 0
    assert "LLVM" not in str(caught[0].message)


class Turned(Nim):
    """Python would be handed its boards in C order, and `ravel` would then give a view."""

    def initial(self):
        return np.zeros((2, 3)), 7

    def to_move(self, state):
        return 0

    def moves(self, state):
        return [1, 2]

    def play(self, state, take):
        return np.copy(state[0].T) + 0, state[1] - take

    def outcome(self, state):
        if state[1] == 6:
            board = np.copy(state[0])
            board.ravel()[0] = Fraction(5)
            return board.sum()
        return -1 if state[1] < 6 else None


def test_python_is_never_handed_an_array_in_another_order_than_numpys():
    with pytest.warns(gs.GameWarning, match="C order"):
        assert agreed(gs.minimax, Turned(), "python").value == 0


class Ticks:
    """Its `play` fills the old dict by reading it, and each first state has a new lambda."""

    def __init__(self):
        self.starts = itertools.count()

    def initial(self):
        assert next(self.starts) < 200, "the search starts again and again"
        return [defaultdict(lambda: 0), 0]

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return [box for box in range(3) if not state[0].get(box)]

    def play(self, state, box):
        assert state[0][box] == 0
        ticked = state[0].copy()
        ticked[box] = 1
        return [ticked, 1 - state[1]]

    def outcome(self, state):
        return 7 if sum(state[0].values()) == 3 else None


def test_a_game_is_left_to_python_although_each_first_state_has_a_new_function():
    with pytest.warns(gs.GameWarning, match="runs in Python"):
        result = gs.solve(Ticks(), jit=True)
    assert (result.value, result.stats.route) == (7, "python")
