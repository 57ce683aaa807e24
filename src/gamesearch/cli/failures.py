"""Exit codes, and errors in a line or two."""

import sysconfig
import traceback
from pathlib import Path
from typing import Final

from gamesearch.errors import GameSearchError

FAILED: Final = 1
USAGE: Final = 2
INTERRUPTED: Final = 130
PIPE_CLOSED: Final = 141


def describe_failure(error: BaseException) -> str:
    """What went wrong; for a fault in the user's own code, also where."""
    if isinstance(error, GameSearchError):
        return "\n".join([str(error), *getattr(error, "__notes__", ())])
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    summary = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame)]
    if frames:
        last = frames[-1]
        summary += f"\n  {last.filename}, line {last.lineno}, in {last.name}: {last.line}"
    elif isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{summary}\n  (--traceback shows the details)"


def _is_users(frame: traceback.FrameSummary) -> bool:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    return not frame.filename.startswith(("<", str(Path(__file__).parents[1]), *libraries))
