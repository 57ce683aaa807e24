"""On the object route, a change to a game's numbers is seen, and costs one compile at most."""

import builtins
import enum
import logging
import math
import statistics
import subprocess
import sys
from collections import namedtuple
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from types import ModuleType, SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.jit.objects import reuse
from tests.support.compiled import Compiled
from tests.support.fuzzing.hurry import unoptimised

SCALE = 1
log = logging.getLogger("a game")


class Heaps:
    """Its states are lists, which the numeric route does not take."""

    def initial(self):
        return [3, 4, 5, 0]

    def to_move(self, state):
        return state[3]

    def moves(self, state):
        return [(heap, take) for heap in range(3) for take in (1, 2) if take <= state[heap]]

    def play(self, state, move):
        after = [*state[:3], 1 - state[3]]
        after[move[0]] -= move[1]
        return after

    def outcome(self, state):
        return None if any(state[:3]) else 2 * state[3] - 1


def agreed(game, **options):
    compiled, python = (gs.alphabeta(game, depth=3, jit=jit, **options) for jit in (True, False))
    assert (compiled, compiled.stats.route) == (python, "object")
    return compiled.value


@pytest.fixture
def translations(monkeypatch):
    made, translate = [], reuse._translation
    monkeypatch.setattr(reuse, "_translation", lambda *given: made.append(1) or translate(*given))
    return made


class Pair(NamedTuple):
    first: float
    second: float


@dataclass
class Tuned(Heaps):
    number: float = 1
    row: tuple = (1, 2)
    shared = 1

    def __post_init__(self):
        self.listed, self.table = [1, 2], {"a": 1}
        self.inner, self.pair = SimpleNamespace(number=1), Pair(1, 2)

    @cached_property
    def twice(self):
        return 2 * self.row[1]

    def evaluate(self, state, by=1):
        own = self.number, self.row[0], self.listed[1], self.table["a"], self.inner.number
        weights = *own, self.pair.second, self.twice, self.shared, SCALE, by
        return sum(weight * (state[place % 3] + place) for place, weight in enumerate(weights))


def test_new_numbers_are_seen_and_cost_one_translation_in_all(monkeypatch, translations):
    game = Tuned()
    values = [agreed(game)]
    for number in (7, -2.5, 300):
        for change in (
            partial(setattr, game, "number", number),
            partial(setattr, game, "row", (number, 2)),
            partial(game.listed.__setitem__, 1, number),
            partial(game.table.update, a=number),
            partial(setattr, game.inner, "number", number),
            partial(setattr, game, "pair", Pair(0, number)),
            partial(monkeypatch.setattr, Tuned, "shared", number),
            partial(monkeypatch.setitem, globals(), "SCALE", number),
            partial(monkeypatch.setattr, Tuned.evaluate, "__defaults__", (number,)),
        ):
            change()
            values.append(agreed(game))
    monkeypatch.setitem(globals(), "SCALE", 0)
    monkeypatch.setattr(Tuned, "shared", 0)
    monkeypatch.setattr(Tuned.evaluate, "__defaults__", (0,))
    values += [agreed(Tuned(number, (1, number))) for number in range(5)]
    assert len(set(values)) == len(values)
    assert len(translations) == 2


def test_numbers_that_are_imported_or_built_in_are_data_too(monkeypatch, translations):
    def evaluate(state):
        from tuned_settings import WEIGHT

        return WEIGHT + TUNED_BONUS  # noqa: F821

    settings, game = ModuleType("tuned_settings"), Heaps()
    monkeypatch.setitem(sys.modules, "tuned_settings", settings)
    for weight, bonus in [(1, 10), (2, 10), (2, 20), (3, 30)]:
        settings.WEIGHT = weight
        monkeypatch.setattr(builtins, "TUNED_BONUS", bonus, raising=False)
        assert agreed(game, evaluate=evaluate) == weight + bonus
    assert len(translations) <= 2


def test_a_class_may_gain_a_member_or_change_its_base():
    class Low:
        bonus = 1

    class High:
        bonus = 2

    class Scores(Low):
        pass

    def evaluate(state):
        return scores.bonus + getattr(scores, f"on_{len(state)}", 0)

    scores, game = Scores(), Heaps()
    assert agreed(game, evaluate=evaluate) == 1
    Scores.on_4 = 10
    assert agreed(game, evaluate=evaluate) == 11
    Scores.__bases__ = (High,)
    assert agreed(game, evaluate=evaluate) == 12


class Meta(type):
    pass


class Plain(metaclass=Meta):
    size = 1


@dataclass
class Options:
    first: int = 1
    _: KW_ONLY
    second: int = 1


@contextmanager
def scaled(by=1):
    yield by


def yields_seven(by=1):
    yield 7


def of_many_things():
    with scaled() as scale:
        made = Plain()
        options = Options()
        return scale, made.size, isinstance(1, Plain), type(made).__name__, dict(vars(options))


def test_a_change_to_what_is_not_translated_itself_is_seen():
    changes = [
        (scaled.__wrapped__, "__defaults__", (2,)),
        (scaled.__wrapped__, "__code__", yields_seven.__code__),
        (Options.__init__, "__defaults__", (2,)),
        (Options.__init__, "__kwdefaults__", {"second": 2}),
        (Plain, "__getattribute__", lambda self, name: 7),
        (Meta, "__call__", lambda kind: SimpleNamespace(size=7)),
        (Meta, "__instancecheck__", lambda kind, value: True),
    ]
    with unoptimised():
        compiled = Compiled([of_many_things])
    compiled.check(of_many_things)
    program, before = compiled._thread.program, of_many_things()
    for change in changes:
        assert program.is_current()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(*change, raising=False)
            assert of_many_things() != before
            assert not program.is_current(), change
    Plain.__name__ = "Other"
    try:
        assert not program.is_current()
    finally:
        Plain.__name__ = "Plain"


def test_a_dataclass_takes_the_defaults_of_its_init(monkeypatch):
    monkeypatch.setattr(Options.__init__, "__defaults__", (2,))
    monkeypatch.setitem(Options.__init__.__kwdefaults__, "second", 3)
    with unoptimised():
        compiled = Compiled([of_many_things])
    assert compiled(of_many_things)[-1] == {"first": 2, "second": 3}


def weigh(state, weights):
    return weights[0] * state[0] + weights[1] * state[1]


class Weigher:
    def __init__(self, weights):
        self.weights = weights

    def __call__(self, state):
        return weigh(state, self.weights)


@pytest.mark.parametrize(
    "make",
    [
        lambda weights: lambda state: weigh(state, weights),
        lambda weights: lambda state, weights=weights: weigh(state, weights),
        lambda weights: partial(weigh, weights=weights),
        Weigher,
    ],
    ids=["closure", "default", "partial", "object"],
)
def test_each_evaluator_keeps_its_own_weights(make, translations):
    evaluators = [make((number, 0.5)) for number in range(1, 5)]
    values = [agreed(Heaps(), evaluate=each) for each in evaluators * 2]
    assert len(set(values)) == 4
    assert len(translations) <= 2


def test_two_games_that_share_code_can_take_turns():
    first, second = (gs.deepen(Tuned(number), depth=4, jit=True) for number in (3, -3))
    for number, passes in zip(
        (3, -3), zip(*zip(first, second, strict=True), strict=True), strict=True
    ):
        assert list(passes) == list(gs.deepen(Tuned(number), depth=4, jit=False))


class Styled(Heaps):
    def __init__(self, style, helper):
        self.style, self.helper = style, helper

    def evaluate(self, state):
        return self.helper(state[0] if self.style == "first" else state[1] + 0.5)


def test_what_shapes_the_code_is_never_taken_for_data():
    helpers = abs, math.exp, lambda n: n + 10, lambda n: n + 20
    values = [agreed(Styled(style, helper)) for helper in helpers for style in ("first", "second")]
    assert len(set(values)) == len(values)


def test_one_function_of_a_library_is_not_taken_for_another():
    def make(average):
        return lambda state: average([state[0], 1, 100])

    averages = statistics.mean, statistics.median, lambda numbers: 7
    assert len({agreed(Heaps(), evaluate=make(each)) for each in averages}) == 3


def options(game, state):
    return Heaps.moves(game, state)


class Closed(Heaps):
    """The game is first met as a plain value, and its closure with it."""

    def __init__(self, weight):
        self.score = lambda total: weight * total

    def outcome(self, state):
        return None if options(*[self], state) else 0

    def evaluate(self, state):
        return self.score(state[0])


def test_a_closure_is_read_only_once_it_is_known_which_one_it_is(translations):
    assert len({agreed(Closed(weight)) for weight in (1, 10, -5, 3)}) == 4
    assert len(translations) == 2


def test_two_fields_that_shared_a_value_may_part():
    nets = Weigher((np.ones(1), np.ones(1)))
    nets.target = nets.weights

    def evaluate(state):
        return float(100 * nets.weights[0][0] + nets.target[0][0])

    assert agreed(Heaps(), evaluate=evaluate) == 101
    nets.weights = np.full(1, 5.0), np.ones(1)
    assert agreed(Heaps(), evaluate=evaluate) == 501


def test_tables_that_share_a_row_are_followed_through_every_change():
    row = [1]
    near, far, weights = [row, [2]], {"row": row, "other": (3, [4])}, [1]

    def evaluate(state):
        return weights[0] * (near[0][0] + near[1][0] + far["other"][1][0] + (near[0] is far["row"]))

    values = [agreed(Heaps(), evaluate=evaluate)]
    for changed in (weights, near[1], row, weights, far["other"][1], row):
        changed[0] += 2
        values.append(agreed(Heaps(), evaluate=evaluate))
    far["row"] = list(row)
    values.append(agreed(Heaps(), evaluate=evaluate))
    assert len(set(values)) == len(values)


def test_changes_that_leave_every_name_as_it_was():
    class Calm:
        bonus = 1

    class Wild:
        bonus = 2

    kinds, record = enum.Enum("Kind", "A"), namedtuple("Record", "a b", defaults=[1])
    style, listed, small, large = Calm(), [Calm(), kinds.A], np.array([-1], "i1"), np.ones(9999)
    kinds.A.range_ = 1

    def evaluate(state):
        of_objects = style.bonus + listed[0].bonus + listed[1].range_ + record(0).b
        return of_objects + int(small[0]) + large[0] + log.isEnabledFor(5 if state[3] > 1 else 10)

    values = [agreed(Heaps(), evaluate=evaluate)]
    for change in (
        partial(setattr, style, "__class__", Wild),
        partial(setattr, listed[0], "__class__", Wild),
        partial(setattr, kinds.A, "range_", 5),
        partial(setattr, record.__new__, "__defaults__", (7,)),
        lambda: (large.resize(1 << 20, refcheck=False), large.fill(3)),
    ):
        change()
        values.append(agreed(Heaps(), evaluate=evaluate))
    assert len(set(values)) == len(values)


SCRIPT = """
import logging, sys
import gamesearch as gs
from tests.jit.objects.test_data import Heaps
logging.basicConfig(level=logging.INFO, stream=sys.stdout)
WEIGHT = int(sys.argv[1])
def evaluate(state): return WEIGHT * state[{heap}] + {salt}
print(gs.alphabeta(Heaps(), depth=0, evaluate=evaluate, jit=True).value - {salt})
"""


def test_processes_with_new_numbers_soon_stop_compiling(tmp_path, monkeypatch):
    script = tmp_path / "tune.py"
    script.write_text(SCRIPT.format(heap=1, salt=abs(hash(tmp_path)) % 10**9))
    monkeypatch.setenv("PYTHONPATH", ":".join(sys.path))
    run = partial(subprocess.check_output, text=True)
    outputs = [run([sys.executable, script, weight]) for weight in "123"]
    assert [output.split()[-1] for output in outputs] == ["4", "8", "12"]
    assert "Compiling the rules" not in outputs[2]


class Looked(Heaps):
    def __init__(self, table):
        self.table = table

    def evaluate(self, state):
        return float(self.table[state[0], state[1]] + self.table[state[2]][1])


class Summed(Looked):
    def evaluate(self, state):
        return float((self.table[: state[0] + 1] * 2).sum() + self.table.T.max())


@pytest.mark.parametrize("kind", [Looked, Summed])
def test_an_array_that_is_changed_in_place_is_seen(kind, translations):
    for dtype in ("f8", "f4", "i1", "u2"):
        for width in (8, 4000):
            game = kind(np.zeros((6, width), dtype))
            values = [agreed(game)]
            game.table += 3
            values.append(agreed(game))
            assert values[0] == 0 < values[1]
    assert len(translations) == 1


def test_a_large_array_is_not_copied():
    game = Looked(np.zeros((6, 1 << 30), np.int8))  # As words it would take 48 GB.
    game.table[1:, :6] = 7
    assert agreed(game) == 14


INDEXES = [
    *(3, -1, (2, 5), (-1, -1, -1), (1, 2, 3), (1, 2, slice(2, 9, 3)), (slice(None), 4, 5)),
    *(([0, 2], 1), ([0, 2], [1, 1], [5, -5]), (Ellipsis, 2), (np.int64(1), np.int64(2))),
    *(slice(1, None), (None, 1), (slice(None, None, -1), 0, 0), 4, (0, 0, 99)),
]


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "u8"])
def test_an_array_is_indexed_where_it_lies_as_numpy_does(dtype):
    numbers = np.random.default_rng(1).integers(-(2**31), 2**31, (4, 70, 80))
    tables = [np.asarray(numbers, order=order).astype(dtype) for order in "CF"]

    def pick(which, index):
        return tables[which][INDEXES[index]]

    def measure(which, index):
        part = tables[which][index]
        return part.shape, len(part), part.size, part[3][4], tables[which].ndim

    with unoptimised():
        compiled = Compiled([pick, measure])
    for which in range(2):
        compiled.check(measure, which, 2)
        for index in range(len(INDEXES)):
            compiled.check(pick, which, index)


calls = 0


class Counting(Heaps):
    made = 0

    def __init__(self):
        self.asked = 0

    def moves(self, state):
        self.asked += 1
        return super().moves(state)

    def play(self, state, move):
        Counting.made = Counting.made + 2
        return super().play(state, move)

    def evaluate(self, state):
        global calls
        calls += 1
        log.debug("evaluating %s", state)
        logging.getLogger("another").info("done", extra={"state": state})
        return state[0]


def test_counters_count_as_they_do_in_python(translations):
    game, gains = Counting(), []
    for jit in (True, True, False):
        before = np.array([game.asked, Counting.made, calls])
        result = gs.alphabeta(game, depth=4, jit=jit)
        gains.append([game.asked, Counting.made, calls] - before)
        assert result.stats.route == ("object" if jit else "python")
    assert list(gains[1]) == [
        gains[2][0],
        2 * (result.stats.nodes - 1 + len(result.line)),
        gains[2][2],
    ]
    assert gains[2][1] >= gains[1][1]  # Python also tries `play` on a copy now and then.
    assert gains[1][2] == result.stats.leaves
    assert len(translations) == 1


def test_a_counter_that_the_rules_read_is_refused():
    class Tiring(Counting):
        def evaluate(self, state):
            return -self.asked

    with pytest.raises(gs.CompileError, match=r"self\.asked \+= 1"):
        gs.alphabeta(Tiring(), depth=2, jit=True)


def test_a_log_that_is_turned_on_is_not_lost(caplog):
    agreed(Counting())
    with caplog.at_level(logging.DEBUG, log.name), pytest.raises(gs.CompileError, match="debug"):
        gs.alphabeta(Counting(), depth=2, jit=True)
