"""The bundled games. They use nothing that a user's game cannot."""

from gamesearch.games.breakthrough import Breakthrough
from gamesearch.games.connect_four import ConnectFour
from gamesearch.games.kalah import Kalah
from gamesearch.games.mnk import MNK, Gomoku
from gamesearch.games.nim import Nim
from gamesearch.games.othello import Othello
from gamesearch.games.pig import Pig
from gamesearch.games.qubic import Qubic
from gamesearch.games.spiral import Spiral
from gamesearch.games.tictactoe import TicTacToe
from gamesearch.games.tree import Tree

__all__ = [
    "MNK",
    "Breakthrough",
    "ConnectFour",
    "Gomoku",
    "Kalah",
    "Nim",
    "Othello",
    "Pig",
    "Qubic",
    "Spiral",
    "TicTacToe",
    "Tree",
]
