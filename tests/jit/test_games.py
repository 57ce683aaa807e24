"""Games as people write them run compiled under every searcher, and give Python's very result."""

import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import gamesearch as gs
from gamesearch.cli import main
from tests import natural
from tests.support.fuzzing.hurry import unoptimised

pytestmark = pytest.mark.filterwarnings("error::gamesearch.GameWarning")


def seen(result):
    """Moves need not have an `__eq__`, or a `__repr__`."""
    line = [vars(move) if hasattr(move, "__dict__") else move for move in result.line]
    return result.value, result.bound, result.solved, repr(line), result.stats


def both(searcher, game, state=None, *, table=None, **options):
    """Assert that the paths agree, and return the compiled result."""
    python, compiled = (
        searcher(game, state, jit=jit, **options | ({"table": gs.Table(table)} if table else {}))
        for jit in (False, True)
    )
    assert (python.stats.route, compiled.stats.route) == ("python", "object")
    assert seen(compiled) == seen(python)
    assert list(map(type, compiled.line)) == list(map(type, python.line))
    return compiled


@pytest.mark.parametrize("name", natural.NAMES)
def test_every_natural_game(name):
    module = natural.load(name)
    game = module.Game()
    both(gs.mcts, game, nodes=200)
    if getattr(module, "DICE", False):
        both(gs.expectiminimax, game, depth=module.DEPTH - 1)
    else:
        both(gs.alphabeta, game, depth=max(1, module.DEPTH - 2))


@pytest.mark.parametrize("name", natural.TYPICAL + natural.UNUSUAL)
def test_every_further_game(name):
    module = natural.load(name)
    searcher = gs.expectiminimax if getattr(module, "DICE", False) else gs.alphabeta
    with unoptimised():
        both(searcher, module.Game(), depth=max(1, module.DEPTH - 2))


KEYED_BY = {
    "nothing": "connect4_string_grid",
    "identity": "draughts_piece_objects",
    "its own hash": "dots_frozenset",
    "a string": "ultimate_string_board",
    "words, until they do not fit": "kayles_growing_tuple",
    "a big int": "knights_big_int",
    "an array": "full_line_numpy_idioms",
}


@pytest.mark.parametrize("name", KEYED_BY.values(), ids=KEYED_BY)
def test_the_engine_visits_the_same_nodes(name):
    game = natural.load(name).Game()
    both(gs.search, game, nodes=4000)
    both(gs.solve, game, nodes=4000)


class Kayles(natural.load("kayles_growing_tuple").Game):
    def initial(self):
        return (3, 5), 0

    def key(self, state):
        return f"{state[1]} to move in {state[0]}"


@pytest.mark.parametrize(
    "searcher", [gs.minimax, gs.negamax, gs.pvs, gs.mtdf, gs.expectiminimax, gs.solve, gs.search]
)
def test_every_searcher(searcher):
    assert both(searcher, Kayles()).winner == 0  # The Grundy values are 3 and 4.


def test_the_searchers_that_return_something_else():
    game = Kayles()
    for searcher in (gs.analyze, gs.deepen):
        python, compiled = (list(searcher(game, depth=4, jit=jit)) for jit in (False, True))
        assert compiled == python
    assert gs.perft(game, 4, jit=True) == gs.perft(game, 4, jit=False)
    python, compiled = (gs.tabulate(game, jit=jit) for jit in (False, True))
    assert (len(compiled), compiled.stats) == (len(python), python.stats)
    assert compiled[game.initial()] == python[game.initial()]


def test_a_small_table_forgets_the_same_keys_on_both_paths():
    game = natural.load("dots_frozenset").Game()
    result = both(gs.alphabeta, game, depth=6, table=0.05)
    assert result.stats.table_hits > 0


def test_a_table_passes_from_path_to_path_and_through_a_file(tmp_path):
    game, start = Kayles(), ((7, 8), 0)

    def counts(paths):
        table, found = gs.Table(4), []
        for depth, jit in enumerate(paths, 2):
            found.append(gs.alphabeta(game, start, depth=depth, table=table, jit=jit))
        table.save(tmp_path / "table")
        loaded = gs.Table.load(tmp_path / "table", game)
        assert len(loaded) == len(table)
        again = gs.alphabeta(game, start, depth=depth, table=loaded, jit=jit)
        assert again.stats.nodes < found[-1].stats.nodes / 4
        return found, again.value

    assert counts([True, False, True, True]) == counts([False] * 4)


def test_a_tablebase_is_saved_with_the_users_own_keys(tmp_path):
    game = Kayles()
    gs.tabulate(game, jit=True).save(tmp_path / "base")
    state = (2, 2), 1
    assert gs.Tablebase.load(tmp_path / "base", game).value(state) == gs.solve(game, state).value


# The small table keeps next to nothing, so its game must be one that ends without a table.
@pytest.mark.parametrize(("rows", "megabytes"), [((9, 11), 64), ((5, 6), 0.02)])
def test_threads_share_a_table_of_objects(rows, megabytes):
    game, state = Kayles(), (rows, 0)
    value = gs.solve(game, state, jit=True).value
    assert value == gs.tabulate(game, state).value(state)
    for table in (None, gs.Table(megabytes)):
        assert gs.solve(game, state, threads=3, table=table, jit=True).value == value


NOTEBOOK_CELL = """
class Words:
    jit = True
    def initial(self): return ["abcdefghi", 0]
    def to_move(self, s): return s[1]
    def moves(self, s): return [s[0][:n] for n in (1, 2, 3) if n <= len(s[0])]
    def play(self, s, taken): return [s[0].removeprefix(taken), 1 - s[1]]
    def outcome(self, s): return None if s[0] else 2 * s[1] - 1
"""


@pytest.mark.parametrize("pool", ["threads", "processes"])
def test_a_game_from_a_notebook_compiles_on_an_executors_workers(pool, monkeypatch):
    import linecache

    name, names = "<cell 1>", {"__name__": "__main__"}
    lines = NOTEBOOK_CELL.splitlines(keepends=True)
    monkeypatch.setitem(linecache.cache, name, (len(NOTEBOOK_CELL), None, lines, name))
    exec(compile(NOTEBOOK_CELL, name, "exec"), names)
    monkeypatch.setenv("PYTHONWARNINGS", "error::UserWarning")
    executor = (
        ThreadPoolExecutor(2) if pool == "threads" else ProcessPoolExecutor(1, get_context("spawn"))
    )
    with executor:
        result = gs.solve(names["Words"](), executor=executor)
    assert (result.value, result.move, result.stats.route) == (1, "a", "object")


def test_check_game_and_the_command_line(capsys):
    with warnings.catch_warnings(action="ignore", category=gs.GameWarning):
        gs.check_game(Kayles(), jit=True, seconds=0.2)
    assert main(["solve", f"{__file__}:Kayles", "--jit"]) == 0
    assert "wins" in capsys.readouterr().out
