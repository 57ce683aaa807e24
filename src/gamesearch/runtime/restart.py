"""Starting a search again when its route to compiled code has turned out not to suit the game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from gamesearch.kernel.primitives import clock
from gamesearch.kernel.runner import Handover
from gamesearch.runtime.job import compile_clock

_Options = ParamSpec("_Options")
_Answer = TypeVar("_Answer")


def restartable(searcher: Callable[_Options, _Answer]) -> Callable[_Options, _Answer]:
    """Call a searcher again whenever it raises `Handover`, with what is left of its time."""

    @wraps(searcher)
    def attempt(*arguments: _Options.args, **options: _Options.kwargs) -> _Answer:
        seconds: Any = options.get("seconds")
        game_clock: Any = options.get("clock")
        started = 0.0 if seconds is game_clock is None else clock() - compile_clock()
        try:
            return searcher(*arguments, **options)
        except Handover as error:
            withdraw = error.withdraw
        spent = clock() - compile_clock() - started
        if seconds is not None:
            options["seconds"] = max(0.0, seconds - spent)
        if game_clock is not None:
            options["clock"] = replace(game_clock, remaining=max(0.0, game_clock.remaining - spent))
        with unless_it_fails_too(withdraw):
            return attempt(*arguments, **options)

    return attempt


@contextmanager
def unless_it_fails_too(withdraw: Callable[[], None]) -> Iterator[None]:
    """Call `withdraw` if the next route meets an error too, as the first was then not at fault."""
    try:
        yield
    except Exception:
        withdraw()
        raise
