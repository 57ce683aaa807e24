"""Other libraries' games as gamesearch games. A library is imported when its adapter is made."""

from gamesearch.adapters.chess import Chess
from gamesearch.adapters.easyai import EasyAI
from gamesearch.adapters.openspiel import OpenSpiel

__all__ = ["Chess", "EasyAI", "OpenSpiel"]
