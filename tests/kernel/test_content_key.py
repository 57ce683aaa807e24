"""States that are lists, dicts or plain objects are keyed by their contents, with no false hit."""

import copy
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum, IntEnum
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import TicTacToe
from gamesearch.kernel.content_key import ATOM, SEQUENCE, UNORDERED, WHOLE, contents_of
from gamesearch.kernel.keys import hashable
from tests.support.compiled import Compiled

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
Pair = namedtuple("Pair", "first second")


class Mark(Enum):
    X, O = 1, 2  # noqa: E741


class Rank(IntEnum):
    LOW, HIGH = 1, 2


class Thing:
    def __init__(self, **attributes):
        for name, value in attributes.items():
            setattr(self, name, value)


class OtherThing(Thing):
    pass


class Slotted:
    __slots__ = ("cells", "spare")

    def __init__(self, cells):
        self.cells = cells


class Row(list):
    pass


@dataclass
class Careless:
    """Its `==` overlooks a field."""

    shown: int
    hidden: int

    def __eq__(self, other):
        return self.shown == other.shown


TREATMENTS = {dict: UNORDERED, Mark: ATOM, deque: SEQUENCE, np.ndarray: WHOLE}


def key(value):
    return contents_of(value, TREATMENTS, frozenset())


def named_row(name):
    row = Row([1])
    row.name = name
    return row


ROW = [0]
ALL_DIFFERENT = [
    *([1], [True], [1.0], ["1"], [b"1"], [Rank.LOW], [Mark.X], [Mark.O], [None], [2**70], []),
    *(
        [(1,)],
        [[1]],
        [{1}],
        [frozenset({1})],
        [deque([1])],
        [Row([1])],
        named_row("a"),
        named_row("b"),
    ),
    *([[], 1], [1, []], [[1], []], [[1, []]], [[[]], []], [[[], []]], [[1], [2]], [[1, 2]]),
    *(
        [ROW, ROW],
        [[0], [0]],
        [(1, 2)],
        [Pair(1, 2)],
        [{1: 2}],
        [{2: 1}],
        [{1, 2}],
        [Counter({1: 2})],
    ),
    *([OrderedDict(a=1, b=2)], [OrderedDict(b=2, a=1)], {"a": 1, "b": 2}, {"a": 2, "b": 1}),
    *([defaultdict(int, {1: 2})], {(-1, 0): 1, (-2, 0): 2}, {(-1, 0): 2, (-2, 0): 1}),
    *(Thing(a=1), Thing(b=1), OtherThing(a=1), Thing(a=1, b=None), Thing(a="b"), Thing(b="a")),
    *(Slotted(1), Slotted(None), Careless(1, 1), Careless(1, 2)),
    *([np.array([1, 2])], [np.array([[1, 2]])], [np.array([1, 2], np.int8)]),
]


def test_states_that_differ_in_any_way_have_different_keys():
    keys = [hashable(key(each)) for each in ALL_DIFFERENT]
    assert None not in keys
    assert [pair for pair in combinations(keys, 2) if pair[0] == pair[1]] == []
    assert keys == [hashable(key(copy.deepcopy(each))) for each in ALL_DIFFERENT]


def test_the_order_of_filling_makes_no_difference():
    assert key({"a": [1], (0, 1): 2, 7: 3}) == key({7: 3, (0, 1): 2, "a": [1]})
    assert key([{0, 8, 16}]) == key([{16, 8, 0}])
    assert key(Thing(a=1, b=2)) == key(Thing(b=2, a=1))


def test_a_cycle_has_a_key_and_a_hidden_part_has_none():
    ring = Thing()
    ring.next = Thing(next=ring)
    assert key(ring) == key(copy.deepcopy(ring)) is not None
    assert key([iter([1])]) is None


atoms = st.none() | st.booleans() | st.integers() | st.text("abé", max_size=9) | st.floats(0, 1)
hashables = atoms | st.tuples(st.integers(-2, 2), atoms) | st.sampled_from([*Mark, *Rank])
values = st.recursive(
    hashables,
    lambda parts: (
        st.lists(parts, max_size=4)
        | st.lists(parts, max_size=3).map(lambda items: (*items, *items))
        | st.dictionaries(hashables, parts, max_size=12)
        | st.sets(hashables, max_size=20)
        | st.builds(Thing, a=parts, b=parts)
        | st.builds(Pair, parts, parts)
        | st.builds(Slotted, parts)
    ),
)


@pytest.fixture(scope="module")
def compiled():
    return Compiled([key], samples=[ALL_DIFFERENT, Thing(a=1, b=2)])


def test_compiled_code_makes_the_same_keys_of_the_hard_cases(compiled):
    for each in ALL_DIFFERENT:
        assert hashable(compiled(key, each)) == hashable(key(each)), each


@given(value=values)
def test_compiled_code_makes_the_same_keys(compiled, value):
    assert compiled(key, [value]) == key([value])


class Noughts:
    """Tic-tac-toe on a list. Subclasses hold the cells in other ways."""

    def initial(self):
        return [0] * 9

    def cells(self, state):
        return state

    def to_move(self, state):
        return (9 - self.cells(state).count(0)) % 2

    def moves(self, state):
        return [cell for cell, mark in enumerate(self.cells(state)) if not mark]

    def play(self, state, cell):
        after = copy.deepcopy(state)
        self.put(after, cell, self.to_move(state) + 1)
        return after

    def put(self, state, cell, mark):
        self.cells(state)[cell] = mark

    def outcome(self, state):
        cells = self.cells(state)
        for a, b, c in LINES:
            if cells[a] == cells[b] == cells[c] != 0:
                return gs.WIN if cells[a] == 1 else gs.LOSS
        return None if 0 in cells else gs.DRAW


class GrowingDict(Noughts):
    def initial(self):
        return {}

    def cells(self, state):
        return [state.get(cell, 0) for cell in range(9)]

    def put(self, state, cell, mark):
        state[cell] = mark


class PlainObject(Noughts):
    def initial(self):
        return Slotted([0] * 9)

    def cells(self, state):
        return state.cells


@pytest.mark.parametrize("kind", [Noughts, GrowingDict, PlainObject])
def test_they_transpose_as_tuples_do(kind, jit):
    for searcher in gs.alphabeta, gs.pvs:
        result = searcher(kind(), table=gs.Table(), jit=jit)
        assert result == searcher(TicTacToe(), table=gs.Table(), jit=False)
    assert gs.solve(kind(), jit=jit) == gs.solve(kind(), jit=False)
    assert gs.solve(kind(), jit=jit).stats.table_hits > 50
    tablebase = gs.tabulate(kind(), jit=jit)
    assert (len(tablebase), tablebase[kind().initial()].value) == (5478, 0)


class FirstTaken:
    """The players take four numbers in turn, and the payoff depends on which came first."""

    def initial(self):
        return {}

    def to_move(self, taken):
        return len(taken) % 2

    def moves(self, taken):
        return [number for number in range(5) if number not in taken]

    def play(self, taken, number):
        return taken | {number: True}

    def outcome(self, taken):
        if len(taken) == 4:
            return sum(place * number for place, number in enumerate(taken)) % 7 - 3
        return None


class Side:
    pass


class Sentinels(FirstTaken):
    """Only their identity tells its two tokens apart."""

    def __init__(self):
        self.good, self.bad = Side(), Side()

    def initial(self):
        return [0, self.bad]

    def to_move(self, state):
        return 0

    def moves(self, state):
        return [0, 1] if state[0] == 0 else [0]

    def play(self, state, move):
        return [state[0] + 1, self.good if move else state[1]]

    def outcome(self, state):
        return None if state[0] < 4 else 1 if state[1] is self.good else -1


@pytest.mark.parametrize("kind", [FirstTaken, Sentinels])
def test_equal_contents_that_the_rules_can_tell_apart(kind, jit):
    for game in kind(), kind():
        truth = gs.minimax(game, jit=False).value
        assert gs.solve(game, jit=jit).value == gs.search(game, jit=jit).value == truth
        assert gs.mtdf(game, jit=jit).value == truth


def test_a_state_that_its_owner_changes_between_calls(jit):
    game, table = PlainObject(), gs.Table()
    state = game.initial()
    for cell in 0, 4, 8, 2, 6:
        game.put(state, cell, game.to_move(state) + 1)
        truth = gs.alphabeta(game, state, jit=False).value
        assert gs.solve(game, state, table=table, jit=jit).value == truth
