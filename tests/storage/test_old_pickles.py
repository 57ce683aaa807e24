"""Pickles that the release ed80995 wrote. They name the modules that its classes were in."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gamesearch as gs
from gamesearch import games
from tests.support.settings_game import ManySettings

FOLDER = Path(__file__).parent / "files" / "version-1-pickles"
TIC_TAC_TOE = games.TicTacToe()


def load(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ["average", "mcts", "match", "trace"])
def test_a_process_that_has_not_imported_the_library_can_open_one(name):
    code = "import pickle, sys; print(ascii(str(pickle.load(open(sys.argv[1], 'rb')))))"
    shown = subprocess.check_output([sys.executable, "-c", code, FOLDER / f"{name}.pickle"])
    assert shown.decode().strip() == ascii(str(load(name)))


def test_results():
    result = load("result")
    assert (result.move, result.value, result.solved, result.stats.nodes) == (4, 0, True, 594)
    assert result.stats.route == "python"
    assert load("average") == gs.expectiminimax(games.Pig(), depth=3, jit=False)
    assert str(load("average")).startswith("move 0: expected value 0.0633895568")
    assert load("progress") == gs.TabulateProgress("finding", 3, 2, 0.5)


def test_an_mcts_result():
    result = load("mcts")
    assert isinstance(result, gs.MctsResult)
    assert str(result).startswith("move 2: mean 0.462 after 50 playouts")
    assert {type(each) for each in result.moves} == {gs.MoveStats}
    assert sum(each.visits for each in result.moves) == 50


def test_a_match():
    result = load("match")
    assert isinstance(result, gs.MatchResult)
    assert str(result).startswith("random against random: 1 win, 1 draw, 0 losses")
    game = games.MNK(3, 3, 3)
    ends = [game.outcome(gs.replay(game, record.moves)) for record in result.records]
    assert ends == [record.outcome for record in result.records]


def test_an_explanation_and_a_trace():
    assert str(load("explanation")) == "3 (empty corner) is as good as any move: it draws."
    assert str(load("trace")) == str(gs.trace(gs.alphabeta, games.Tree([[3, 12], [2, 4]])))


def test_a_tablebase():
    game, tablebase = games.Nim((1, 2, 3)), load("tablebase")
    for move in game.moves(game.initial()):
        state = game.play(game.initial(), move)
        assert tablebase[state].value == gs.minimax(game, state, jit=False).value


def test_a_table():
    game, table = games.MNK(3, 3, 3), load("table")
    warm, cold = (gs.search(game, depth=3, table=t, jit=False) for t in (table, gs.Table(0.01)))
    assert warm.value == cold.value and warm.stats.nodes < cold.stats.nodes


def test_a_table_with_objects_for_keys(jit):
    game, table = load("table-of-objects")
    assert len(table) > 10
    saved, new = ((3, 4), 0), ((5, 6), 1)
    warm, cold = (gs.alphabeta(game, saved, table=t, jit=jit) for t in (table, gs.Table(1)))
    assert warm.value == cold.value and warm.stats.nodes < cold.stats.nodes
    assert gs.alphabeta(game, new, table=table, jit=jit).value == gs.solve(game, new).value


def test_players():
    players = load("players")
    assert repr(players[0]) == "SearchPlayer(alphabeta, depth=2, jit=False, seed=1)"
    assert players[0].last_result.depth == 2
    one_cell_left = gs.replay(TIC_TAC_TOE, [0, 1, 2, 4, 3, 5, 7, 6])
    assert [player(TIC_TAC_TOE, one_cell_left) for player in players] == [8] * 5


def test_games_and_their_states():
    for game, state in load("positions"):
        first = next(iter(game.moves(game.initial())))
        assert state == game.play(game.initial(), first)
        assert type(state) is type(game.initial())
        assert gs.perft(game, 1, state, jit=False) == len(list(game.moves(state)))


def test_adapters():
    for package in "chess", "easyAI", "pyspiel":
        pytest.importorskip(package)
    assert [len(list(game.moves(state))) for game, state in load("adapters")] == [20, 9, 20]


def test_errors():
    illegal, missing = load("errors")
    assert isinstance(illegal, gs.MatchError) and isinstance(illegal, gs.IllegalMoveError)
    assert isinstance(missing, KeyError) and "does not hold" in str(missing)


@pytest.mark.parametrize("pickled_again", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        "most = 3",
        "steps[0] = 2",
        "named['first'].append(2)",
        "members.add(3)",
        "grid[0] = 2",
        "packed[0] = 2",
        "parts[0].size[0] = 2",
    ],
)
def test_a_table_still_knows_its_game(change, pickled_again):
    table = load("guards")[0][1]
    if pickled_again:
        table = pickle.loads(pickle.dumps(table))
    game = ManySettings()
    assert gs.alphabeta(game, table=table).stats.table_hits
    exec(f"game.{change}")
    name = re.match(r"\w+", change)[0]
    with pytest.raises(gs.OptionError, match=f"differs in {name}\\."):
        gs.alphabeta(game, table=table)


def test_a_tablebase_still_knows_its_game():
    game, _, tablebase = load("guards")[0]
    assert tablebase.value((6, 0)) == -1
    game.most = 3
    with pytest.raises(KeyError, match=r"has changed.*most"):
        tablebase.value((6, 0))


def test_a_game_that_was_changed_before_it_was_pickled_is_refused():
    game, table, _ = load("guards")[1]
    with pytest.raises(gs.OptionError, match="differs in steps"):
        gs.alphabeta(game, table=table)
    assert gs.alphabeta(ManySettings(), table=table).stats.table_hits
