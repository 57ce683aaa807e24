"""Game-tree search: write the rules once in plain Python, and search them at compiled speed."""

from gamesearch import bits, old_modules
from gamesearch.algorithms.alphabeta import alphabeta
from gamesearch.algorithms.expectiminimax import expectiminimax
from gamesearch.algorithms.maxn import maxn
from gamesearch.algorithms.mcts import MctsResult, MctsTree, MoveStats, mcts
from gamesearch.algorithms.minimax import minimax
from gamesearch.algorithms.mtdf import mtdf
from gamesearch.algorithms.negamax import negamax
from gamesearch.algorithms.pvs import pvs
from gamesearch.algorithms.tabulate import Tablebase, TabulateProgress, tabulate
from gamesearch.checking.check import check_game
from gamesearch.checking.perft import perft
from gamesearch.engine.analyze import analyze
from gamesearch.engine.search import deepen, search
from gamesearch.engine.solve import solve
from gamesearch.errors import (
    CompileError,
    FormatError,
    GameError,
    GameSearchError,
    GameWarning,
    IllegalMoveError,
    LimitError,
    OptionError,
)
from gamesearch.game import CHANCE, Game, replay
from gamesearch.matches.match import GameRecord, MatchError, MatchResult, match
from gamesearch.players.basic import Player, RandomPlayer, SearchPlayer
from gamesearch.result import Bound, Result, Stats
from gamesearch.runtime.time_control import Clock
from gamesearch.score import DRAW, LOSS, WIN
from gamesearch.table import Table
from gamesearch.tracing.trace import Trace, trace

# isort: split
# These two import the bundled games, which take the names above from here, as any game does.
from gamesearch.coach.explain import Explanation, explain
from gamesearch.players.rules import RulesPlayer

__all__ = [
    "CHANCE",
    "DRAW",
    "LOSS",
    "WIN",
    "Bound",
    "Clock",
    "CompileError",
    "Explanation",
    "FormatError",
    "Game",
    "GameError",
    "GameRecord",
    "GameSearchError",
    "GameWarning",
    "IllegalMoveError",
    "LimitError",
    "MatchError",
    "MatchResult",
    "MctsResult",
    "MctsTree",
    "MoveStats",
    "OptionError",
    "Player",
    "RandomPlayer",
    "Result",
    "RulesPlayer",
    "SearchPlayer",
    "Stats",
    "Table",
    "Tablebase",
    "TabulateProgress",
    "Trace",
    "alphabeta",
    "analyze",
    "bits",
    "check_game",
    "deepen",
    "expectiminimax",
    "explain",
    "match",
    "maxn",
    "mcts",
    "minimax",
    "mtdf",
    "negamax",
    "perft",
    "pvs",
    "replay",
    "search",
    "solve",
    "tabulate",
    "trace",
]

old_modules.register()
