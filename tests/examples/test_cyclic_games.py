"""The maze chase and three men's morris, in examples/."""

import runpy

import pytest

import gamesearch as gs
from tests.support import ROOT
from tests.support.graphs import oracle
from tests.support.wild_graphs import endless_values

EXAMPLES = ROOT / "examples"
maze = runpy.run_path(str(EXAMPLES / "maze_chase.py"))
morris = runpy.run_path(str(EXAMPLES / "three_mens_morris.py"))


@pytest.mark.parametrize("depth", range(1, 11))
def test_alphabeta_equals_minimax_against_two_chasers(depth):
    game = maze["MazeChase"]()
    for moves in "", "left", "right left", "right right up left":
        state = gs.replay(game, moves)
        for searcher in gs.minimax, gs.alphabeta:
            result = searcher(game, state, depth=depth)
            assert (result.value, result.line) == oracle(game, state, depth)


def test_a_cutoff_at_the_second_chaser_rests_on_the_runners_bound():
    game = maze["MazeChase"]()
    # In three plies the runner moves only at the root, so any cutoff is among the chasers.
    full, pruned = (searcher(game, depth=3) for searcher in (gs.minimax, gs.alphabeta))
    assert pruned.stats.cutoffs and pruned.stats.leaves < full.stats.leaves


def test_morris_is_solved_as_the_oracle_solves_it():
    game = morris["ThreeMensMorris"]()
    tablebase, truth = gs.tabulate(game), endless_values(game, game.initial())
    assert len(tablebase) == len(truth)
    assert {board: tablebase.value(board) for board in truth} == truth


def test_the_examples_run(capsys):
    maze["main"]()
    assert "the runner escapes in 22 plies" in capsys.readouterr().out
    morris["main"]()
    assert "a corner: endless play, a draw" in capsys.readouterr().out
