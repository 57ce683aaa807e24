"""Choosing the path that a search runs on."""

from typing import Any

from gamesearch._portable.rules import Rules
from gamesearch._portable.runner import PythonRunner, Runner
from gamesearch._run import options
from gamesearch.table import Table


def wants_jit(game: object, jit: bool | None) -> bool:
    return bool(getattr(game, "jit", False)) if jit is None else options.flag("jit", jit)


def make_runner(
    rules: Rules[Any, Any], state: object, jit: bool | None, table: Table | None
) -> Runner:
    if not wants_jit(rules.game, jit):
        return PythonRunner(rules)
    from gamesearch.jit import compiled_runner  # LLVM takes a while to load.

    return compiled_runner(rules, state, any_keys=bool(table and table._numbers))
