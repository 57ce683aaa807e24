"""Game-tree search: write the rules once in plain Python, and search them at compiled speed."""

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
