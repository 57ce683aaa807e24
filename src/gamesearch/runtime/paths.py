"""Choosing the path that a search runs on: Python, or compiled code."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from gamesearch import options
from gamesearch.kernel.record import Record
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.runner import Kernel, PythonRunner, Runner
from gamesearch.kernel.thread_stack import STACK
from gamesearch.kernel.threads import MEGABYTE, Task

_STACK_TO_COMPILE = MEGABYTE


def wants_jit(game: object, jit: bool | None) -> bool:
    if jit is True or jit is False:
        return jit
    return bool(getattr(game, "jit", False)) if jit is None else options.flag("jit", jit)


def make_runner(rules: Rules[Any, Any], state: object, jit: bool | None, any_keys: bool) -> Runner:
    """`any_keys` says that the table holds keys that do not pack into words."""
    if not wants_jit(rules.game, jit):
        return PythonRunner(rules)
    if STACK.size >= _STACK_TO_COMPILE:
        return _load_jit()(rules, state, any_keys=any_keys)
    return _CompilingElsewhere(Task(lambda: _load_jit()(rules, state, any_keys=any_keys)).run())


def would_make_again(runner: Runner, state: object, any_keys: bool) -> bool:
    """Whether a runner that `make_runner` gave earlier is still right for its rules."""
    serves = getattr(runner, "serves", None)
    return bool(serves and not any_keys and STACK.size >= _STACK_TO_COMPILE and serves(state))


class _CompilingElsewhere:
    """A runner for a thread whose stack is too small for the compiler."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.route, self.key_shape, self.new = runner.route, runner.key_shape, runner.new
        self.hash_move = runner.hash_move

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        return Task(partial(self._runner.prepare, kernel, record)).run()


@cache
def _load_jit() -> Callable[..., Runner]:
    from gamesearch.jit import compiled_runner  # LLVM takes a while to load.

    return compiled_runner
