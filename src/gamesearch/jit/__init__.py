"""The compiler: the only package that imports numba. It is loaded on first use."""

from typing import Any

from gamesearch._portable.rules import Rules
from gamesearch._run.runner import PythonRunner, Runner


def compiled_runner(rules: Rules[Any, Any], state: object) -> Runner:
    return PythonRunner(rules)
