"""Saved work is refused once anything that the rules or the evaluator read has changed."""

import pickle
import subprocess
import sys
from types import ModuleType

import pytest

import gamesearch as gs
from tests.support.graphs import oracle

SOURCE = """
import functools, logging, types
import numpy as np
import gamesearch as gs

MISERE, WEIGHT, TITLE, CALLS = False, 1, "Nim", 0
STEPS, NESTED, ARRAY, MEMO = [1], {"steps": [1]}, np.ones(1, int), {}
VIEW = types.MappingProxyType(SHOWN := {"extra": 0})
OPTIONS = types.SimpleNamespace(extra=0, colour="red")
config = types.ModuleType("config")
config.extra = 0
log = logging.getLogger("nim")

def helper(extra=0): return extra + STEPS[0] * NESTED["steps"][0] * int(ARRAY[0])
def weigh(state): return WEIGHT * state[0]
def listed(): return VIEW["extra"]
HOOKS = [lambda: listed()]

def make():
    extra = 0
    def change():
        nonlocal extra
        extra = 1
    return (lambda: extra), change
closed, change_closed = make()

class Part:
    extra = 0
    def more(self): return self.extra

class Base:
    most = 2
    def limit(self): return self.most

class Nim(Base):
    nodes = estimates = 0
    def __init__(self): self.part, self.memo, self.shown = Part(), {}, 0
    @property
    def extra(self): return OPTIONS.extra + config.extra + self.part.more() + self.bonus()
    @staticmethod
    def bonus(): return closed() + HOOKS[0]()
    def limit(self): return super().limit() + helper() + self.extra
    def initial(self): return 12, 0
    def to_move(self, state): return state[1]
    def moves(self, state): return range(1, min(self.limit(), state[0]) + 1)
    def play(self, state, take):
        global CALLS
        CALLS += 1
        type(self).nodes += 1
        log.debug("take %s", take)
        if (state, take) not in MEMO:
            MEMO[state, take] = state[0] - take, 1 - state[1]
        return self.memo.setdefault((state, take), MEMO[state, take])
    def outcome(self, state):
        return None if state[0] else gs.WIN if bool(state[1]) != MISERE else gs.LOSS
    def evaluate(self, state):
        self.estimates += 1
        return weigh(state)
    def render(self, state): return TITLE + OPTIONS.colour
"""
CHANGES = {
    "MISERE = True": "MISERE",
    "Base.most = 3": "Base.most",
    "Nim.most = 3": "Nim.most",
    "Base.limit = lambda self: 3": "Base.limit",
    "Nim.moves = lambda self, state: [1]": "Nim.moves",
    "Nim.key = lambda self, state: state[::-1]": "Nim.key",
    "Part.extra = 1": "Part.extra",
    "helper = lambda: 2": "helper",
    "helper.__code__ = (lambda extra: 2).__code__": "helper",
    "helper.__defaults__ = (1,)": "helper",
    "listed = lambda: 1": "listed",
    "change_closed()": "extra",
    "STEPS[0] = 2": "STEPS",
    "NESTED['steps'][0] = 2": "NESTED",
    "ARRAY[0] = 2": "ARRAY",
    "SHOWN['extra'] = 1": "VIEW",
    "OPTIONS.extra = 1": "SimpleNamespace.extra",
    "config.extra = 1": "config.extra",
}


@pytest.fixture
def rules():
    module = ModuleType("rules")
    exec(SOURCE, vars(module))
    return module


@pytest.mark.parametrize(("change", "name"), CHANGES.items())
def test_a_change_to_what_the_rules_read(rules, change, name, tmp_path):
    game, table, player = rules.Nim(), gs.Table(1), gs.SearchPlayer(gs.tabulate)
    gs.solve(game, table=table)
    player(game, (12, 0))
    tablebase = gs.tabulate(game)
    exec(change, vars(rules))

    for _ in range(2):
        with pytest.raises(gs.OptionError, match=f"differs in {name}"):
            gs.solve(rules.Nim(), table=table)
    for results in table, tablebase:
        with pytest.raises(gs.OptionError, match=f"has changed.*{name}"):
            results.save(tmp_path / "stale")
    for look_up in tablebase.value, tablebase.__getitem__:
        with pytest.raises(gs.GameSearchError, match=f"has changed.*{name}"):
            look_up((12, 0))

    truth = oracle(game, (12, 0))[0]
    player(game, (12, 0))
    table.clear()
    assert player.last_result.value == gs.solve(game, table=table).value == truth


@pytest.mark.parametrize("passed", [False, True])
def test_a_change_to_what_the_evaluator_reads(rules, passed):
    game, table = rules.Nim(), gs.Table(1)
    options = {"depth": 2, "table": table, "evaluate": rules.weigh if passed else None}
    first = gs.alphabeta(game, **options)
    rules.WEIGHT = 100
    with pytest.raises(gs.OptionError, match=r"another evaluator.*WEIGHT"):
        gs.alphabeta(game, **options)
    rules.WEIGHT = 1
    assert gs.alphabeta(game, **options).value == first.value
    rules.WEIGHT = 100
    assert gs.solve(game, table=table).value == oracle(game, (12, 0))[0]


@pytest.mark.parametrize(
    "change",
    [
        "CALLS = Nim.nodes = 0",
        "MEMO.clear(); game.memo.clear()",
        "gs.solve(game, (30, 0))",
        "gs.search(game, depth=2)",
        "TITLE = OPTIONS.colour = ''; Nim.render = None",
        "STEPS = [1]",
        "logging.getLogger('nim.other')",
    ],
)
def test_no_false_alarm(rules, change):
    game = rules.game = rules.Nim()
    gs.minimax(game)  # The caches are now full, so no search below is seen to change them.
    table, tablebase = gs.Table(1), gs.tabulate(game)
    first = gs.solve(game, table=table)
    exec(change, vars(rules))
    again = gs.solve(game, table=table)
    assert again.value == tablebase[12, 0].value == first.value
    assert again.stats.nodes < first.stats.nodes


@pytest.mark.parametrize(
    "write",
    [
        "self.memo[state] = found",
        "self.last = found",
        "left = state[0]; self.calls += left",
        "left = state[0]; self.seen.append(left)",
        "self.seen[:] = state",
        "[self.memo.setdefault(state, take) for take in found]",
    ],
)
def test_a_cache_that_another_search_fills_is_no_change(rules, write):
    """Each version of Python has its own instructions for these."""
    text = f"""class Caching(Nim):
        def __init__(self): self.memo, self.last, self.calls, self.seen = {{}}, None, 0, []
        def play(self, state, take): return state[0] - take, 1 - state[1]
        def moves(self, state):
            found = range(1, min(3, state[0]) + 1)
            if state[0] > 12:
                {write}
            return found"""
    exec(text, vars(rules))
    game, table = rules.Caching(), gs.Table(1)
    first = gs.solve(game, table=table)
    gs.solve(game, (15, 0))
    assert gs.solve(game, table=table).stats.nodes < first.stats.nodes


def test_a_write_to_a_local_of_the_same_name_hides_no_change(rules):
    exec("def listed(): return any((extra := each) for each in (0,))", vars(rules))
    game, table = rules.Nim(), gs.Table(1)
    gs.solve(game, table=table)
    rules.change_closed()
    with pytest.raises(gs.OptionError, match="differs in extra"):
        gs.solve(game, table=table)


def test_a_tablebase_minds_only_the_fields_that_the_rules_read(rules):
    game = rules.Nim()
    tablebase = gs.tabulate(game)
    game.shown = 1
    assert tablebase[12, 0].value == oracle(game, (12, 0))[0]
    game.part.extra = 1
    with pytest.raises(KeyError, match=r"has changed.*part"):
        tablebase[12, 0]


def test_a_pickled_tablebase_is_guarded_too(rules, monkeypatch):
    monkeypatch.setitem(sys.modules, "rules", rules)
    tablebase = pickle.loads(pickle.dumps(gs.tabulate(rules.Nim())))
    assert tablebase[12, 0].winner == 1
    rules.MISERE = True
    with pytest.raises(KeyError, match="MISERE"):
        tablebase[12, 0]


def test_the_guard_needs_no_compiler():
    check = "gs.solve(Nim(), table=gs.Table(1)); assert not {'numba', 'llvmlite'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", f"import sys{SOURCE}{check}"], check=True)


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("change", ["MISERE = True", "game.part.extra = 1"])
def test_a_change_while_deepen_is_paused_is_no_counter(rules, change, resumed):
    game, table = rules.Nim(), gs.Table(1)
    results = gs.deepen(game, table=table)
    next(results)
    rules.game = game
    exec(change, vars(rules))
    if resumed:
        with pytest.raises(gs.OptionError, match="differs in"):
            next(results)
    results.close()
    with pytest.raises(gs.OptionError, match="differs in"):
        gs.solve(game, table=table)


@pytest.mark.parametrize(
    ("setting", "change"),
    [
        ("collections.deque([1])", "game.setting[0] = 2"),
        ("np.array([None, [1]], object)", "game.setting[1][0] = 2"),
        ("{Part()}", "[*game.setting][0].extra = 2"),
        ("{Part(): 1}", "[*game.setting][0].extra = 2"),
        ("type('Row', (list,), {})()", "game.setting.width = 2"),
        ("type('Slotted', (), {'__slots__': ['__x']})()", "game.setting._Slotted__x = 2"),
    ],
)
def test_a_change_inside_a_setting_of_any_kind(rules, setting, change):
    game = rules.game = rules.Nim()
    exec(f"import collections; game.setting = {setting}", vars(rules))
    table = gs.Table(1)
    gs.solve(game, table=table)
    exec(change, vars(rules))
    with pytest.raises(gs.OptionError, match="differs in setting"):
        gs.solve(game, table=table)
