"""Game-tree search: write the rules once in plain Python, and search them at compiled speed."""

from typing import Any

from gamesearch import bits
from gamesearch.algorithms.alphabeta import alphabeta
from gamesearch.algorithms.minimax import minimax
from gamesearch.algorithms.mtdf import mtdf
from gamesearch.algorithms.negamax import negamax
from gamesearch.algorithms.pvs import pvs
from gamesearch.errors import (
    CompileError,
    FormatError,
    GameError,
    GameSearchError,
    IllegalMoveError,
    LimitError,
    OptionError,
)
from gamesearch.game import CHANCE, Game, replay
from gamesearch.result import Bound, Result, Stats
from gamesearch.score import DRAW, LOSS, WIN
from gamesearch.table import Table
from gamesearch.testing.perft import perft

__all__ = [
    "CHANCE",
    "DRAW",
    "LOSS",
    "WIN",
    "Bound",
    "CompileError",
    "FormatError",
    "Game",
    "GameError",
    "GameSearchError",
    "IllegalMoveError",
    "LimitError",
    "OptionError",
    "Result",
    "Stats",
    "Table",
    "alphabeta",
    "bits",
    "minimax",
    "mtdf",
    "negamax",
    "perft",
    "pvs",
    "replay",
]

_PLACES = {
    "search": "engine.search",
    "deepen": "engine.search",
    "solve": "engine.solve",
    "analyze": "engine.analyze",
    "expectiminimax": "algorithms.expectiminimax",
    "mcts": "algorithms.mcts",
    "MctsResult": "algorithms.mcts",
    "MoveStats": "algorithms.mcts",
    "tabulate": "algorithms.tabulate",
    "Tablebase": "algorithms.tabulate",
    "check_game": "testing.check",
    "GameWarning": "testing.check",
    "trace": "_explain.trace",
    "Trace": "_explain.trace",
    "Explanation": "_explain.coach",
    "explain": "_explain.coach",
    "Player": "players.basic",
    "RandomPlayer": "players.basic",
    "SearchPlayer": "players.basic",
    "RulesPlayer": "players.rules",
    "TabulateProgress": "algorithms.tabulate",
    "MatchError": "players.match",
    "GameRecord": "players.match",
    "match": "players.match",
    "MatchResult": "players.match",
}


def __getattr__(name: str) -> Any:
    from importlib import import_module

    if name not in _PLACES:
        raise AttributeError(name)
    return getattr(import_module(f"gamesearch.{_PLACES[name]}"), name)
