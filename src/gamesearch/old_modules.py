"""The modules that earlier releases had, so that their pickles still open.

A pickle names each class by its module. When a class that a user could have pickled moves, add its
old module here; `tests/storage/test_old_pickles.py` opens pickles from each release.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_MOVED = {
    "_explain": "tracing",
    "_explain.coach": "coach.explain",
    "_explain.nodes": "tracing.nodes",
    "_explain.trace": "tracing.trace",
    "_portable": "kernel",
    "_portable.rules": "kernel.rules",
    "_portable.shape": "kernel.shape",
    "adapters._chess": "adapters.chess",
    "adapters._easyai": "adapters.easyai",
    "adapters._openspiel": "adapters.openspiel",
    "adapters._optional": "adapters.optional",
    "algorithms._chance": "runtime.chance",
    "algorithms._mcts_result": "algorithms.mcts.result",
    "algorithms._tablebase": "algorithms.tabulate.tablebase",
    "games._line_game": "games.line_game",
    "games._text": "games.text",
    "players.match": "matches.match",
    "players.records": "matches.records",
    "players.referee": "matches.referee",
    "table.key_list": "storage.key_list",
    "table.keys": "kernel.keys",
    "table.owner": "table.old_guard",
}
_RENAMED = {
    ("gamesearch.tracing.nodes", "Node"): "TraceNode",
    ("gamesearch.tracing.nodes", "Pass"): "RootSearch",
}


def register() -> None:
    for old, new in _MOVED.items():
        module = ModuleType(f"gamesearch.{old}")
        vars(module)["__getattr__"] = partial(_member, f"gamesearch.{new}")
        sys.modules[module.__name__] = module


def _member(module: str, name: str) -> object:
    if name.startswith("__"):  # Tools that look through `sys.modules` ask for `__file__`.
        raise AttributeError(name)
    return getattr(import_module(module), _RENAMED.get((module, name), name))
