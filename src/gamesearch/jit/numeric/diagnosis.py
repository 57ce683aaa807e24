"""Turning numba's pages of output into a few lines: the method, the user's line, what to do."""

import linecache
import re
from types import FunctionType
from typing import Any, NamedTuple

from numba.core.errors import TypingError

from gamesearch.errors import CompileError
from gamesearch.jit.fingerprint import is_library

_GENERAL_ADVICE = "Use numbers, tuples, lists and NumPy arrays there"
# What numba says, then the reason and the advice in a user's words. The first match counts.
_TRANSLATIONS = (
    (r"<<(.*?)\|(.*?)>>", r"\1", r"\2"),
    (
        r">>> getitem\((Named)?Tuple",
        "it indexes a tuple of mixed types at a place that varies",
        "Keep the items that are indexed in a tuple of their own",
    ),
    (
        r">>> setitem\(readonly",
        "it changes a field or a global, and those are constants once compiled",
        "Work on a copy, or keep all that changes in the state",
    ),
    (r">>> (?:\w+\.)*(\w+)\((.*)\)", r"there is no compiled `\1` for (\2)", ""),
    (r"Unknown attribute '(\w+)' of type (.*)", r"there is no compiled `.\1` on \2", ""),
    (
        r"Cannot unify (.*?) and (.*?) for '\$",
        r"an expression is \1 in one case and \2 in another",
        "Give both one type",
    ),
    (
        r"Cannot unify (.*?) and (.*?) for '(\w+)",
        r"`\3` is \1 in one place and \2 in another",
        "Give each variable one type",
    ),
    (
        r"Can't unify return type from the following types: (.*)",
        r"it returns values of different types: \1",
        "Return one type from every branch",
    ),
    (r"(NameError: name '\w+' is not defined)", r"\1", "Define or import it"),
    (
        r"Cannot infer the type of variable|imprecise type",
        "it makes an empty list or dict, whose items have no type",
        "Yield the items instead",
    ),
    (r"Invalid use of getiter with parameters \((.*)\)", r"it loops over \1", ""),
    (r"(?i)unsupported (?:opcode|bytecode)", "it uses syntax that does not compile", ""),
)


class Problem(NamedTuple):
    function: Any
    line: int
    reason: str
    advice: str

    def error(self, member: str) -> CompileError:
        """`member` names the method of the game that the search called."""
        advice = f"{self.advice or _GENERAL_ADVICE}, or pass jit=False."
        if not isinstance(self.function, FunctionType):
            return CompileError(f"{member} cannot be compiled: {self.reason}.\n{advice}")
        name = self.function.__qualname__.rpartition("<locals>.")[2]
        path = self.function.__code__.co_filename
        subject = member if not member or member.endswith(name) else f"{member}, in {name},"
        source = linecache.getline(path, self.line, self.function.__globals__).strip()
        return CompileError(
            f"{subject or name} cannot be compiled: {self.reason}.\n"
            f"  {path}, line {self.line}\n" + (f"    {source}\n" if source else "") + advice
        )


class Problems:
    """Carries a problem out through the functions that called the one that has it."""

    def __init__(self) -> None:
        self._problems: list[Problem] = []
        self._members: dict[Problem, str] = {}

    def passed_on(self, problem: Problem) -> TypingError:
        self._problems.append(problem)
        return TypingError(f"<<problem {len(self._problems) - 1}>>")

    def inside(self, error: Exception) -> Problem | None:
        found = re.search(r"<<problem (\d+)>>", str(error))
        return self._problems[int(found[1])] if found else None

    def blame(self, error: Exception, member: str) -> None:
        if problem := self.inside(error):
            self._members[problem] = member

    def found_in(self, function: object, error: Exception) -> Problem:
        if not isinstance(function, FunctionType):
            return Problem(repr(function), 0, _in_plain_words(error)[0], "Write it as a function")
        code = function.__code__
        line = _line(error, code.co_filename) or code.co_firstlineno
        if inner := self.inside(error):
            # Users want their own line, not the one in the helper that they called.
            is_ours = is_library(inner.function) and not is_library(function)
            return inner._replace(function=function, line=line) if is_ours else inner
        return Problem(function, line, *_in_plain_words(error))

    def error(self, problem: Problem) -> CompileError:
        return problem.error(self._members.get(problem, ""))


def _line(error: Exception, path: str) -> int | None:
    loc: Any = getattr(error, "loc", None)
    if getattr(loc, "filename", None) == path and loc.line > 0:
        return int(loc.line)
    found = re.search(r'File "[^"]*", line (\d+)', str(error))
    return int(found[1]) if found else None


def _in_plain_words(error: Exception) -> tuple[str, str]:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    text = re.sub(r"Literal\[(\w+)\]\([^)]*\)", r"\1", text).replace("unicode_type", "str")
    for pattern, reason, advice in _TRANSLATIONS:
        if found := re.search(pattern, text):
            return found.expand(reason)[:200], found.expand(advice)
    lines = [
        line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")
    ]
    return (lines[0].strip().rstrip(".") if lines else type(error).__name__)[:200], ""
