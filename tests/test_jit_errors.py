"""What cannot compile, or compiles to something else, is refused in a few clear lines."""

from typing import NamedTuple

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


class Reflects(Nim):
    def play(self, state, take):
        return (state[0] - take, 1 - state[1] + getattr(self, "extra", 0))


class Backwards(NamedTuple):
    stones: int

    def __lt__(self, other):
        return self.stones > other.stones


class Compares(Nim):
    def to_move(self, state):
        return Backwards(state[0]) < Backwards(3)


class Counts(Nim):
    calls = 0

    def outcome(self, state):
        self.calls += 1
        return super().outcome(state)


class Logs(Nim):
    def to_move(self, state):
        CALLS.append(state[0])
        return state[1]


class Tries(Nim):
    def to_move(self, state):
        try:
            return state[1]
        except IndexError:
            return 0


class Prints(Nim):
    def to_move(self, state):
        print(end="")
        return state[1]


def stones_left(state):
    return int(np.format_float_positional(state[0], trim="-"))


class Helped(Nim):
    def outcome(self, state):
        return None if stones_left(state) else 0


class Wordy(Nim):
    def outcome(self, state):
        return None if state[0] else "won"


class Wide(Nim):
    def to_move(self, state):
        return state[1] & (1 << 100) - 1


@pytest.mark.parametrize(
    ("game", "phrases"),
    [
        (Reflects(), ["Reflects.play", "getattr()"]),
        (Compares(), ["Compares.to_move", "Backwards.__lt__", "< Backwards(3)"]),
        (Counts(), ["Counts.outcome", "self.calls += 1", "in the state"]),
        (Logs(), ["Logs.to_move", "CALLS.append", "in the state"]),
        (Tries(), ["Tries.to_move", "`try`"]),
        (Prints(), ["Prints.to_move", 'print(end="")']),
        (Helped(), ["Helped.outcome, in stones_left,", "format_float_positional(state"]),
        (Wordy(), ["Wordy.outcome", "None or a number"]),
        (Wide(), ["Wide.to_move", "more than 64 bits", "(1 << 100)"]),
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
    assert caught.value.__suppress_context__


class Text(Nim):
    def initial(self):
        return "|||"


class Grows(Nim):
    def play(self, state, take):
        return (*super().play(state, take), *state[2:], take)


class Named(Nim):
    def key(self, state):
        return str(state)


@pytest.mark.parametrize(
    ("game", "phrase"),
    [(Text(), "Text.initial .* not a state"), (Grows(), "change shape"), (Named(), "not a key")],
)
def test_values_that_are_not_numbers_of_one_shape_are_refused(game, phrase):
    with pytest.raises(gs.CompileError, match=phrase):
        gs.alphabeta(game, table=gs.Table(1))


class Overflows(Nim):
    def initial(self):
        return (7, 0, 1 << 40)

    def play(self, state, take):
        return (state[0] - take, 1 - state[1], state[2] << 10)


def test_overflow_is_refused_with_the_moves_that_show_it():
    for _ in range(2):  # What failed the check must not be cached as good.
        with pytest.raises(gs.CompileError, match=r"After the moves \d \d from(?s:.*)overflow"):
            gs.minimax(Overflows())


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


class OutOfTurn(Exception):
    pass


class Raises(Nim):
    PAYOFFS = np.array([1, 2, 3])

    def outcome(self, state):
        if state[0] == 100:
            raise OutOfTurn(f"no way to {state}")
        if state[0] == 200:
            return self.PAYOFFS[state[0]]
        if state[0] == 300:
            return 1 // state[1]
        return super().outcome(state)


@pytest.mark.parametrize(
    ("stones", "error"), [(100, OutOfTurn), (200, IndexError), (300, ZeroDivisionError)]
)
def test_an_error_in_the_rules_keeps_its_class(stones, error, jit):
    with pytest.raises(error):
        gs.minimax(Raises(), (stones + 1, 1), jit=jit)
    assert gs.minimax(Raises(), jit=jit) == gs.minimax(Nim(), jit=False)


def test_a_member_that_the_search_does_not_use_need_not_compile():
    class Hinted(Raises):
        def priority(self, state, move):
            return len(str(state))

        evaluate = key = priority

    assert gs.minimax(Hinted()).value == 1
