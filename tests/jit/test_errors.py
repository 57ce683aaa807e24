"""What cannot compile is refused in a few clear lines."""

import random
from fractions import Fraction

import numpy as np
import pytest

import gamesearch as gs

CALLS = []


class Nim:
    jit = True

    def initial(self):
        return (7, 0)

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(3, state[0]) + 1)

    def play(self, state, take):
        return (state[0] - take, 1 - state[1])

    def outcome(self, state):
        return None if state[0] else state[1]


class Counts(Nim):
    calls = 0

    def outcome(self, state):
        self.calls += 1
        return super().outcome(state) if self.calls else None


class Logs(Nim):
    def to_move(self, state):
        CALLS.append(state[0])
        return state[1]


class Prints(Nim):
    def to_move(self, state):
        print(end="")
        return state[1]


def stones_left(state):
    return int(np.format_float_positional(state[0], trim="-"))


class Helped(Nim):
    def outcome(self, state):
        return None if stones_left(state) else 0


class Shuffles(Nim):
    def moves(self, state):
        return random.sample(super().moves(state), 1)


class Exact(Nim):
    def initial(self):
        return {"stones": 7, "odds": [Fraction(1, 2)]}

    def outcome(self, state):
        return state["odds"][0] * 2


@pytest.mark.parametrize(
    ("game", "phrases"),
    [
        (Counts(), ["Counts.outcome", "self.calls += 1", "in the state"]),
        (Logs(), ["Logs.to_move", "CALLS.append", "in the state"]),
        (Prints(), ["Prints.to_move", "print()", 'print(end="")']),
        (Helped(), ["Helped.outcome, in stones_left,", "format_float_positional(state"]),
        (Shuffles(), ["Shuffles.moves", "sample"]),
        (Exact(), ["Exact.outcome", "state['odds'][0] is of the type Fraction"]),
    ],
    ids=lambda each: type(each).__name__,
)
def test_the_error_names_the_method_the_line_and_what_to_do(game, phrases):
    with pytest.raises(gs.CompileError) as caught:
        gs.minimax(game)
    message = str(caught.value)
    for phrase in [*phrases, f"{__file__}, line ", "jit=False"]:
        assert phrase in message
    assert len(message.splitlines()) <= 4
    assert not {"numba", "llvm", "overflow"} & set(message.lower().split())


class Mutates(Nim):
    def initial(self):
        return np.array([7, 0])

    def play(self, state, take):
        state[0] -= take
        return state


def test_a_play_that_changes_its_state_is_refused_and_the_callers_state_is_whole():
    state = np.array([7, 0])
    with pytest.raises(gs.CompileError, match="changes the state"):
        gs.minimax(Mutates(), state)
    assert state.tolist() == [7, 0]


def test_a_member_that_the_search_does_not_use_need_not_compile():
    class Hinted(Nim):
        def priority(self, state, move):
            return print(state)

        def moves(self, state):
            return list(super().moves(state))

        evaluate = key = priority

    assert gs.minimax(Hinted()).value == 1
