"""A program is compiled in pieces, beside its kernel, and is linked only when it is to be run."""

import threading

import pytest

import gamesearch as gs
from gamesearch.errors import CompileError
from gamesearch.jit.kernels import Kernels
from gamesearch.jit.objects import linking, optimiser
from tests.support.compiled import Compiled, GaveUp
from tests.support.fuzzing.hurry import unoptimised


class Heap:
    def __init__(self, size):
        self.size = size

    def __sub__(self, taken):
        return Heap(self.size - taken)


def one():
    return 1


def two():
    return 2


class Subtraction:
    """Its moves and its special method are functions that are called as values."""

    def initial(self):
        return Heap(7), 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return [take() for take in (one, two) if take() <= state[0].size]

    def play(self, state, taken):
        return state[0] - taken, 1 - state[1]

    def outcome(self, state):
        return None if state[0].size else 2 * state[1] - 1


def test_the_kernel_is_compiled_while_the_rules_are(monkeypatch):
    has_kernel, overlaps, get = threading.Event(), [], Kernels.get
    monkeypatch.setattr(Kernels, "get", lambda *given: (get(*given), has_kernel.set())[0])
    with unoptimised(), monkeypatch.context() as patch:
        compiled = optimiser.compiled

        def wait_and_compile(*given):
            overlaps.append(has_kernel.wait(60))
            return compiled(*given)

        patch.setattr(optimiser, "compiled", wait_and_compile)
        result = gs.alphabeta(Subtraction(), jit=True)
    assert (result.value, result.move, result.stats.route) == (1, 1, "object")
    assert overlaps
    assert all(overlaps)


def test_code_that_needs_a_missing_symbol_is_refused_by_name():
    code = optimiser.compiled(
        "declare double @llvm.fabs.f64(double)\n"
        "declare double @cbrt(double)\n"
        'declare void @"not.there"(i64)\n'
    )
    assert code.imports == ("cbrt", "not.there")
    with pytest.raises(CompileError, match=r"need not\.there, which this system lacks"):
        linking.Linked([code])


def resize(place):
    [Heap(3), Heap, one, 5][place].size = 4


def test_a_store_to_a_class_or_a_function_is_refused_through_a_variable_too():
    with unoptimised():
        compiled = Compiled([resize])
    assert compiled(resize, 0) is None
    for place in (1, 2):
        with pytest.raises(GaveUp, match="changes a field"):
            compiled(resize, place)
    with pytest.raises(GaveUp, match=r"no compiled `\.size`"):
        compiled(resize, 3)
