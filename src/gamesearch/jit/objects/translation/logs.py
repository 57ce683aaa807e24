"""Calls of `logging`. One whose level is turned off does nothing, and so needs no Python."""

import logging

from gamesearch.jit.objects.translation.lookup import NO_FORM
from gamesearch.jit.objects.translation.reads import Reads
from gamesearch.jit.objects.translation.source import generated

_LEVELS = {
    "debug": logging.DEBUG,
    "info": logging.INFO,
    "warning": logging.WARNING,
    "error": logging.ERROR,
    "critical": logging.CRITICAL,
}
_IGNORE = "def log(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1): pass"


def substitute(world: Reads, function: object) -> object | None:
    """A function to compile in place of one of `logging`, or `None` if Python must run it."""
    logger = getattr(function, "__self__", logging.root)
    name = getattr(function, "__name__", None)
    if type(logger) not in (logging.Logger, logging.RootLogger):
        return None
    if name == "isEnabledFor":
        levels = tuple(each for each in _LEVELS.values() if _is_on(world, logger, each))
        return world.once(_level_test, *levels)
    is_usual = name in _LEVELS and function in (getattr(logging, name), getattr(logger, name))
    if is_usual and not _is_on(world, logger, _LEVELS[str(name)]):
        return world.once(generated, _IGNORE)
    return None


def _is_on(world: Reads, logger: logging.Logger, level: int) -> bool:
    return bool(world.fold(logging.Logger.isEnabledFor, logger, level))


def _level_test(*levels: int) -> object:
    answers = {level: level in levels for level in _LEVELS.values()}
    text = "def test(level): return answers[level] if level in answers else ask_python(level)"
    return generated(text, answers=answers, ask_python=NO_FORM)
