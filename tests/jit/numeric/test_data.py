"""On the numeric route every change is seen, and changed numbers are data rather than code."""

import gc
import random
import threading
import weakref
from collections import namedtuple
from dataclasses import dataclass, field
from itertools import pairwise
from types import ModuleType

import llvmlite.binding
import numba
import numpy as np
import pytest

import gamesearch as gs
from gamesearch.games import MNK, ConnectFour, Tree
from gamesearch.jit import machine_code
from gamesearch.jit.lock import compiling
from gamesearch.jit.numeric.program import program_for
from gamesearch.jit.watchlist import Watchlist
from gamesearch.kernel.rules import Rules


@dataclass
class Once:
    """One move, and then the evaluator has its say."""

    payoffs: list = field(default_factory=lambda: [None])

    def initial(self):
        return 0

    def to_move(self, state):
        return 0

    def moves(self, state):
        return range(len(self.payoffs))

    def play(self, state, move):
        return move + 1

    def outcome(self, state):
        return self.payoffs[state - 1] if state else None


ONCE = Once()


def value_of(evaluate, game=ONCE, route="numeric"):
    """The compiled value, which must be Python's."""
    result = gs.minimax(game, depth=1, evaluate=evaluate, jit=True)
    assert result.stats.route == route
    assert result.value == gs.minimax(game, depth=1, evaluate=evaluate, jit=False).value
    return result.value


@pytest.fixture
def no_compile(monkeypatch):
    """Call it, and from then on any use of LLVM or of the disk fails the test."""

    def fail(*arguments, **options):
        pytest.fail("it compiled, or looked on the disk")

    def forbid():
        monkeypatch.setattr(machine_code, "parse", fail)
        monkeypatch.setattr("gamesearch.jit.cache.read", fail)

    return forbid


RULES = """
import functools, typing
LIMIT, NESTED, LONG, WORDS = 1, ([1], [2]), [1] * 40_000, ["3", 1]
class Pair(typing.NamedTuple):
    first: int
    second: int = 1
    scale = 1
    def total(self): return self.first + self.second * self.scale
class Named(typing.NamedTuple):
    name: str
    weight: int
PAIRS, NAMED = [Pair(1), Pair(2)], Named("a", 1)
def helper(bonus=1, *, extra=1): return LIMIT + bonus + extra + other.deep() + abs(-5)
def outer():
    captured = 1
    return lambda: captured
inner, outer.weight, preset = outer(), 1, functools.partial(helper, extra=1)
class Base:
    scale = 1
    def value(self, state): return self.scale
    def __call__(self): return 1
class Settings(Base): pass
class Evaluator(Base):
    def __init__(self): self.size, self.unused = 1, 1
    @property
    def area(self): return self.size ** 2
    def more(self): return outer.weight + Settings.scale + self() + preset()
    def value(self, state):
        tables = NESTED[state][-1] + LONG[state - 2] + int(WORDS[0]) + WORDS[1] + NAMED.weight
        pairs = PAIRS[state].total() + Pair(state).total()
        return super().value(state) + self.area + self.more() + helper() + inner() + tables + pairs
evaluator = Evaluator()
"""
NUMBERS = [
    "LIMIT = {}",
    "NESTED[1].append({})",
    "LONG[-1] = {}",
    "PAIRS[1] = Pair(5, {})",
    "NAMED = Named('a', {})",
    "outer.weight = {}",
    "Settings.scale = {}",
    "Pair.scale = {}",
    "Pair.__new__.__defaults__ = ({},)",
    "helper.__defaults__ = ({},)",
    "helper.__kwdefaults__['extra'] = {}",
    "preset.keywords['extra'] = {}",
    "inner.__closure__[0].cell_contents = {}",
    "Base.scale = {}",
    "evaluator.size = {}",
    "evaluator.scale = 1 + {}",
]
OTHER_CHANGES = [
    "LIMIT = 1.5",
    "WORDS[0] = '4'",
    "WORDS[1] = 2",
    "abs = lambda number: 0",
    "other.deep = lambda: 2",
    "other.deep.__code__ = (lambda: 3).__code__",
    "Base.value = lambda self, state: 5",
    "Base.__call__ = lambda self: 5",
    "Evaluator.__call__ = lambda self: 7",
    "Pair.total = lambda self: 0",
    "evaluator.more = lambda: 0",
]


def _scope():
    other = ModuleType("other")
    other.deep = lambda: 1
    scope = {"other": other, "__name__": "rules"}
    exec(RULES, scope)
    return scope


def _values_after(changes, scope):
    for change in changes:
        exec(change, scope)
        yield value_of(scope["evaluator"].value)


def test_numbers_may_change_anywhere_and_cost_one_more_compile(no_compile):
    scope = _scope()
    values = list(_values_after(["pass", "LIMIT = 2"], scope))
    no_compile()
    values += _values_after((change.format(3) for change in NUMBERS), scope)
    assert len(set(values)) == len(values)
    assert value_of(_scope()["evaluator"].value) == values[0]


def test_every_other_kind_of_change_is_seen():
    values = list(_values_after(["pass", *OTHER_CHANGES], _scope()))
    assert all(before != after for before, after in pairwise(values))


def test_super_follows_a_change_of_class():
    def scoring(value):
        return type("Base", (), {"value": lambda self, state: value})

    class Mixin:
        def value(self, state):
            return super().value(state)

    evaluator = type("First", (Mixin, scoring(1)), {})()
    assert value_of(evaluator.value) == 1
    evaluator.__class__ = type("Second", (Mixin, scoring(2)), {})
    assert value_of(evaluator.value) == 2


def refusal_of(evaluate):
    return program_for(Rules(ONCE, evaluate, estimating=True), 0).unsuitable


@pytest.mark.parametrize("change", ["in place of another", "by a new base"])
def test_a_tuple_class_that_gains_a_special_method_leaves_the_route(change):
    class Pair(namedtuple("Pair", "first second")):
        __slots__ = ()

        def __repr__(self):
            return "a pair"

    class Odd(namedtuple("Odd", "first second")):
        __slots__ = ()

        def __getitem__(self, index):
            return 7

    def evaluate(state):
        return Pair(state, 2)[1]

    assert refusal_of(evaluate) == ""
    if change == "by a new base":
        Pair.__bases__ = (Odd,)
    else:
        del Pair.__repr__
        Pair.__getitem__ = Odd.__getitem__
    assert evaluate(0) == 7
    assert "it calls Pair()" in refusal_of(evaluate)


def test_a_tuple_class_with_its_own_make_leaves_the_route():
    pair = namedtuple("Pair", "first second")

    def evaluate(state):
        return pair(state, 2)._replace(first=1).second

    assert refusal_of(evaluate) == ""
    pair._make = classmethod(lambda kind, items: kind(*reversed([*items])))
    assert evaluate(0) == 1
    assert "it calls Pair()" in refusal_of(evaluate)


@pytest.mark.parametrize("base", [list, tuple, int, float, str])
def test_an_object_that_is_made_anew_for_each_read_is_more_than_its_items(base):
    class Scaled(base):
        def __init__(self):
            self.scale = scale

    scale, watchlist = 1, Watchlist()
    watchlist.watch(Scaled)
    scale = 2
    assert not watchlist.is_current()


def test_new_games_and_new_evaluators_cost_one_more_compile(no_compile):
    def search(weight):
        return value_of(lambda state: weight * state, Once([None, weight / 2, None, 0.5]))

    assert [search(1), search(2)] == [3, 6]
    no_compile()
    assert [search(weight) for weight in (5, -3, 0)] == [15, 0.5, 0.5]


def test_ints_may_become_floats_and_lengths_may_change(no_compile):
    def search(scale, *weights):
        return value_of(lambda state: scale * weights[state] + len(weights))

    assert [search(1, 1, 2), search(0.5, 1, 2.5, 3)] == [4, 4.25]
    no_compile()
    assert [search(2, 1.5, 2.5), search(1.5, 1, 2, 3, 4)] == [7, 7]


def test_a_number_that_must_be_a_constant_stays_one(no_compile):
    def search(width, weight):
        return value_of(lambda state: weight * sum((state, 2, 4)[:width]))

    assert [search(1, 1), search(2, 1), search(2, 2)] == [1, 3, 6]
    no_compile()
    assert search(2, 5) == 15


def test_rules_that_are_refused_are_not_read_again_for_new_numbers(no_compile):
    def reason(weight):
        rules = Rules(ONCE, lambda state: sorted((weight, state))[0], estimating=True)
        return program_for(rules, 0).unsuitable

    assert "sorted" in reason(1)
    assert "sorted" in reason(2)
    no_compile()
    assert "sorted" in reason(3)


def test_what_differs_each_time_that_it_is_read_is_not_folded():
    class Noisy:
        @property
        def noise(self):
            return random.random()

        def __call__(self, state):
            return self.noise

    assert "`noise`" in program_for(Rules(ONCE, Noisy(), estimating=True), 0).unsuitable


def test_other_sizes_of_a_bundled_game_stay_on_the_route():
    for game in (MNK(4, 4, 3), MNK(5, 4, 3), MNK(8, 7, 3)):
        assert gs.alphabeta(game, depth=3, jit=True) == gs.alphabeta(game, depth=3, jit=False)
        assert gs.alphabeta(game, depth=3, jit=True).stats.route == "numeric"
    for text in (
        "[[1, 2], [3, 4]]",
        "[[1, 2.5, 3], 0, [[7, 8], 4]]",
        "[1, 2, 3, 4, 5, 6, 7, 8, 9]",
    ):
        assert value_of(lambda node: node, Tree(text)) is not None


def test_a_final_field_keeps_a_games_numbers_folded():
    def numbers_passed(game):
        return len(program_for(Rules(game), game.initial()).units[0].log.words)

    assert numbers_passed(ConnectFour(4, 4)) == numbers_passed(ConnectFour(5, 4)) == 0
    assert numbers_passed(MNK(6, 4, 3)) + numbers_passed(MNK(7, 4, 3)) > 0


def test_an_array_is_read_where_it_lies(no_compile):
    corner = numba.njit(lambda items, row: items[row, -1])

    def evaluator(items):
        return lambda state: corner(items, state)

    weights = np.arange(6.0).reshape(2, 3)
    evaluate = evaluator(weights)
    assert value_of(evaluate) == 5
    no_compile()
    weights += 1
    assert value_of(evaluate) == 6
    weights.shape = 3, 2
    assert value_of(evaluate) == 4
    assert value_of(evaluator(np.ones((9, 9)))) == 1


def test_an_njit_helper_that_is_compiled_again_is_seen():
    scope = {"WEIGHT": 2}
    helper = numba.njit(eval("lambda state: WEIGHT * state", scope))

    def evaluate(state):
        return helper(state)

    assert value_of(evaluate) == 2
    scope["WEIGHT"] = 3
    assert value_of(evaluate) == 2  # numba has folded it, for Python's calls too.
    helper.recompile()
    assert value_of(evaluate) == 3


@pytest.mark.parametrize("length", [3, 300])
def test_a_list_must_hold_the_same_objects(length):
    for change in ("items[-1] = 1.0", "items.pop()", "items.clear()", "items.append(1)"):
        items, watchlist = [1] * length, Watchlist()
        watchlist.watch_contents(items)
        items[:] = [1] * length
        assert watchlist.is_current()
        exec(change)
        assert not watchlist.is_current()


def test_old_games_are_let_go():
    games = []
    for number in range(8):
        game = Once([None, number])
        value_of(lambda state: 0, game)
        games.append(weakref.ref(game))
    gc.collect()
    assert sum(game() is not None for game in games) <= 4


def test_a_compile_does_not_hold_up_a_search_of_a_compiled_game():
    def search(weight):
        return value_of(lambda state: weight + state, Once([None, weight]))

    assert [search(1), search(2)] == [2, 3]
    values = []
    thread = threading.Thread(target=lambda: values.extend([search(2), search(7)]))
    with compiling(), numba.core.compiler_lock.global_compiler_lock, llvmlite.binding.ffi.lib._lock:
        thread.start()
        thread.join(60)
        assert values == [3, 8]
