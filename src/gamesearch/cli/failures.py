"""Exit codes, and errors in a line or two."""

import re
import traceback
from collections.abc import Container
from concurrent.futures import BrokenExecutor
from typing import Final

from gamesearch.cli.searchers import ALGORITHMS
from gamesearch.errors import GameSearchError
from gamesearch.introspection.origin import Origin, origin_of_file
from gamesearch.matches.referee import MatchError

FAILED: Final = 1
USAGE: Final = 2
INTERRUPTED: Final = 130
PIPE_CLOSED: Final = 141


def describe_failure(error: BaseException) -> str:
    """What went wrong; for a fault in the user's own code, also where."""
    if isinstance(error, GameSearchError):
        message = "\n".join([str(error), *getattr(error, "__notes__", ())])
        return message + (_place(error.__cause__) if isinstance(error, MatchError) else "")
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    summary = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    if place := _place(error):
        return f"{summary}{place}\n  (--traceback shows the details)"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if isinstance(error, BrokenExecutor):
        return "a worker process has died, perhaps for lack of memory"
    return (
        f"gamesearch met something that it did not expect ({summary}).\n"
        "  If `gamesearch check` finds no fault in the game, this is a bug in gamesearch.\n"
        "  (--traceback shows the details)"
    )


def in_flags(message: str, flags: Container[str]) -> str:
    """Reword a message from the library to advise this command's `flags`, and not keywords."""
    for keyword in ("depth", "max_nodes", "max_states"):
        if keyword in flags:
            message = message.replace(f"`{keyword}`", f"--{keyword.replace('_', '-')}")
    if "algorithm" in flags:
        message = re.sub(rf"([Uu]se|or) `({'|'.join(ALGORITHMS)})`", r"\1 --algorithm \2", message)
    return message.replace("pass jit=False", "pass --no-jit") if "jit" in flags else message


def _place(error: BaseException | None) -> str:
    """The last line of the user's own code that `error` came through, if there is one."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    last = next(filter(_is_users, reversed(frames)), None)
    return f"\n  {last.filename}, line {last.lineno}, in {last.name}: {last.line}" if last else ""


def _is_users(frame: traceback.FrameSummary) -> bool:
    has_file = not frame.filename.startswith("<")
    return has_file and origin_of_file(frame.filename) is Origin.USER
