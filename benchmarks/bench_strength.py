"""Matches: `search` against weak players, and selective against plain.

GAMESEARCH_GAMES sets the length of every match. The defaults take some 20 minutes on two cores.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import gamesearch as gs
from examples.draughts import Draughts
from gamesearch.adapters import Chess
from gamesearch.games import MNK, Breakthrough, ConnectFour, Gomoku, Kalah, Othello, Qubic, Spiral

GAMES = [MNK(), Gomoku(), Qubic(), Spiral(), ConnectFour(), Kalah(), Breakthrough(), Othello()]
PLAYER = gs.SearchPlayer(gs.search, seconds=0.1)

# A quick win can repeat, as few of the random player's moves come into it.
pytestmark = pytest.mark.filterwarnings("ignore:.*repeat an earlier one")


@pytest.fixture(scope="module")
def executor():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        yield pool


@pytest.fixture
def play(executor):
    def match(game, opponent, games, **options):
        gs.search(game, depth=1)  # Compile once, and let the workers read the cache.
        games = int(os.environ.get("GAMESEARCH_GAMES", games))
        result = gs.match(game, PLAYER, opponent, games=games, seed=1, executor=executor, **options)
        yield {
            "game": repr(game),
            "wins": result.wins,
            "draws": result.draws,
            "losses": result.losses,
            "score": result.score,
            "nodes a move": result.nodes_per_move[0],
        }

    return match


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_against_random(figures, play, game):
    [row] = figures(lambda: play(game, gs.RandomPlayer(seed=1), 100, opening=0))
    assert row["wins"] >= 49 * (row["draws"] + row["losses"])


@pytest.mark.parametrize("searcher", [gs.alphabeta, gs.search], ids=["alphabeta", "search"])
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_against_depth_2(figures, play, game, searcher):
    """Both have the same evaluator. `search` also has the hints, and so sees past its depth."""

    def work():
        [row] = play(game, gs.SearchPlayer(searcher, depth=2), 20)
        yield {"game": row["game"], "opponent": f"`{searcher.__name__}`"} | row

    assert figures(work)[0]["score"] > 0.5


@pytest.mark.parametrize(
    ("name", "make", "seconds", "games"),
    [
        ("Breakthrough", Breakthrough, 0.02, 240),
        ("Othello", Othello, 0.02, 200),
        ("Othello", Othello, 0.06, 200),
        ("draughts", Draughts, 0.02, 80),
        ("chess", Chess, 0.05, 30),
    ],
)
def test_selective(figures, executor, name, make, seconds, games):
    def work():
        game = make()
        players = [
            gs.SearchPlayer(gs.search, seconds=seconds, selective=on) for on in (True, False)
        ]
        gs.search(game, depth=1)
        length = int(os.environ.get("GAMESEARCH_GAMES", games))
        result = gs.match(
            game, *players, games=length, opening=4, max_plies=160, seed=2, executor=executor
        )
        yield {
            "game": name,
            "ms a move": round(1000 * seconds),
            **{count: getattr(result, count) for count in ("games", "wins", "draws", "losses")},
            "Elo": f"{result.elo:+.0f}",
            "interval": "{:+.0f} to {:+.0f}".format(*result.elo_interval),
        }

    figures(work)
