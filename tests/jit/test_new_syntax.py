"""What only newer Pythons can read or import, on both routes and in the table's guard."""

import functools
import importlib
import subprocess
import sys

import pytest

import gamesearch as gs
from gamesearch.cli import main
from tests.support.cases import Cases
from tests.support.numeric_harness import Batch

GENERICS = """
import dataclasses
type Row = list[int]

@dataclasses.dataclass
class Box[T]:
    __hidden = 1
    item: T
    def got[U](self, other: U) -> tuple[T, U]: return self.item, other, self.__hidden

def first[T](items: tuple[T, ...]) -> T: return items[0]

def generics(n):
    def twice[T](item: T) -> T: return item * 2
    return Box(n).got(first((n, 1))), twice(n)

def local_alias(n):
    type Cell = int
    return n

def nested_quotes(n): return f"{"-".join(f"{x:>{n + 1}}" for x in (1, 2))}"
def numeric(a, b): return first((a, b))
COMPILED, OTHERS = [generics, nested_quotes], [local_alias]
"""
LAZY_ANNOTATIONS = """
import dataclasses, typing

@dataclasses.dataclass
class Piece:
    side: Unheard
    def other(self: Unheard) -> Unheard: return 1 - self.side

class Square(typing.NamedTuple):
    row: Unheard
    def up(self, by: Unheard = 1) -> Unheard: return Square(self.row + by)

def annotated(n: Unheard):
    def inner(m: Unheard) -> Unheard: return Piece(m).other()
    return inner(n), Square(n).up().row

def bare_handlers(n):
    try: return 1 // n + [][n]
    except ZeroDivisionError, IndexError: return -1

def template(n): return t"{n}".values
def numeric(a: Unheard, b: Unheard) -> Unheard: return Square(a).up(b).row
COMPILED, OTHERS = [annotated, bare_handlers], [template]
"""
UNPACKING = """
lazy import math
lazy from operator import index
TABLE = frozendict({0: 3, 1: 4})
UNSET = sentinel("UNSET")

def flattened(n):
    rows = [(1, n), [], range(n), "ab"]
    kept = (*row for row in rows if row)
    total = sum(*range(k) for k in range(n))
    return [*row for row in rows], list(kept), total, [*{8, 0, 16, 24, 32} for _ in "a"]

def imported(n): return math.isqrt(n)
def united(n): return {*row for row in ({8, 0, 16, 24, 32}, [n])}
def merged(n): return {**table for table in ({1: 2}, {n: 3})}
def frozen(n): return TABLE.get(n), frozendict(a=n)["a"], isinstance(TABLE, dict)
def unset(n): return [UNSET, n][n % 2] is UNSET
def numeric(a, b): return index(a) + b
COMPILED, OTHERS = [flattened, imported], [united, merged, frozen, unset]
"""
LAZY_GAME = """
import gamesearch as gs
class Nim:
    def __init__(self, most: Unheard = 3): self.most = most
    def initial(self) -> Unheard: return 9, 0
    def to_move(self, state: Unheard): return state[1]
    def moves(self, state) -> Unheard: return range(1, min(self.most, state[0]) + 1)
    def play(self, state, take): return state[0] - take, 1 - state[1]
    def outcome(self, state): return None if state[0] else gs.WIN if state[1] else gs.LOSS

def greedy(game: Unheard, state: Unheard, *, by: Unheard = max): return by(game.moves(state))
def searcher(game: Unheard, state: Unheard, depth: Unheard):
    return gs.alphabeta(game, state, depth=depth)
"""
GUARDED_GAME = """
import gamesearch as gs
lazy import settings
lazy from settings import most
STEPS = frozendict(least=[1])
class Nim:
    def __init__(self): self.extra = frozendict(steps=[0])
    def initial(self): return 9, 0
    def to_move(self, state): return state[1]
    def moves(self, state):
        return range(STEPS["least"][0], min(most() + self.extra["steps"][0], state[0]) + 1)
    def play(self, state, take): return state[0] - take, 1 - state[1]
    def outcome(self, state):
        return None if state[0] else gs.WIN if state[1] != settings.MISERE else gs.LOSS
"""


def since(minor):
    return pytest.mark.skipif(sys.version_info < (3, minor), reason=f"needs Python 3.{minor}")


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a text as a module."""
    names = []

    def load(text, name="newer"):
        names.append(name)
        (tmp_path / f"{name}.py").write_text(text)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    monkeypatch.syspath_prepend(tmp_path)
    yield load
    for name in names:
        del sys.modules[name]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(GENERICS, marks=since(12), id="generics"),
        pytest.param(LAZY_ANNOTATIONS, marks=since(14), id="lazy annotations"),
        pytest.param(UNPACKING, marks=since(15), id="unpacking and lazy imports"),
    ],
)
def test_both_routes_do_as_python_does(load, text):
    module, cases = load(text), Cases()
    assert Batch([module.numeric], (0, 0)).compare(module.numeric, 3, 4)
    cases.compiling, cases.declining = module.COMPILED, module.OTHERS
    for function in cases:
        cases.check(function)


@since(14)
def test_the_numeric_route_leaves_a_placeholder_alone():
    gapped = functools.partial(lambda first, second, third=0: third, functools.Placeholder, 2)
    rule = lambda a, b: gapped(a)  # noqa: E731
    assert rule in Batch([rule], (0, 0)).refused


@since(13)
def test_a_function_typed_at_the_prompt_has_its_source():
    typed = (
        "from gamesearch.jit.objects.translation.source import definition_of\n"
        "def double(n):\n    return 2 * n\n\n"
        "print(definition_of(double)[0].name)\n"
    )
    shown = subprocess.run([sys.executable, "-qi"], input=typed, text=True, capture_output=True)
    assert shown.stdout.strip() == "double", shown.stderr


@since(14)
def test_annotations_are_never_evaluated(load, tmp_path, capsys):
    module, table = load(LAZY_GAME), gs.Table(1)
    game = module.Nim()
    gs.check_game(game)
    assert gs.solve(game, table=table).winner == 0
    table.save(tmp_path / "nim.table")
    with pytest.raises(gs.FormatError, match="most=3"):
        gs.Table.load(tmp_path / "nim.table", module.Nim(2))
    assert gs.SearchPlayer(module.searcher, depth=9)(game, (9, 0)) == 1
    path = module.__file__
    assert not main(["match", f"{path}:Nim:most=2", f"{path}:greedy", "random", "--games", "2"])
    assert "greedy" in capsys.readouterr().out


@since(15)
@pytest.mark.parametrize(
    ("change", "name"),
    [
        ("settings.MISERE = 1", "MISERE"),
        ("settings.MOST = 2", "MOST"),
        ("STEPS['least'][0] = 2", "STEPS"),
        ("game.extra['steps'][0] = 1", "extra"),
    ],
)
def test_the_guard_sees_through_lazy_imports_and_frozen_dicts(load, change, name):
    load("MISERE, MOST = 0, 3\ndef most(): return MOST", "settings")
    module, table = load(GUARDED_GAME), gs.Table(1)
    game = module.game = module.Nim()
    gs.solve(game, table=table)
    gs.solve(game, table=table)
    exec(change, vars(module))
    with pytest.raises(gs.OptionError, match=f"differs in .*{name}"):
        gs.solve(game, table=table)
