"""The bundled games. They use nothing that a user's game cannot."""

from importlib import import_module
from typing import Any

_PLACES = {
    "TicTacToe": "tictactoe",
    "MNK": "mnk",
    "Gomoku": "mnk",
    "Qubic": "qubic",
    "Spiral": "spiral",
    "ConnectFour": "connect_four",
    "Kalah": "kalah",
    "Breakthrough": "breakthrough",
    "Othello": "othello",
    "Nim": "nim",
    "Pig": "pig",
    "Tree": "tree",
}


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(name)
    return getattr(import_module(f"gamesearch.games.{_PLACES[name]}"), name)
