"""Other libraries' games as gamesearch games. A library is imported when its adapter is made."""

from gamesearch.adapters._chess import Chess
from gamesearch.adapters._easyai import EasyAI
from gamesearch.adapters._openspiel import OpenSpiel

__all__ = ["Chess", "EasyAI", "OpenSpiel"]
