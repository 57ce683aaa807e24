"""Saying why rules do not compile, in the user's own terms."""

import linecache
from collections import deque
from types import FunctionType
from typing import Any

from gamesearch.errors import ChangedStateError, CompileError
from gamesearch.introspection.origin import is_foreign, package_of
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.objects.runtime import memory, values
from gamesearch.jit.objects.thread_state import Failure
from gamesearch.jit.objects.translation.classes import own_attributes
from gamesearch.jit.objects.translation.routine_table import Site
from gamesearch.jit.objects.translation.world import ClosedWorld
from gamesearch.jit.watchlist import contents
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import shape_of

# How the reasons start that are about the language, which numba did not compile either.
_SYNTAX = ("it uses `", "it imports", "it yields", "the name `")


def _subject(rules: Rules[Any, Any], question: str, site: Site | None) -> tuple[str, str]:
    """The method's name for a message, and the lines that show the place in the source."""
    game = getattr(rules.game, "tabulated", rules.game)
    member = getattr(rules, question, None)
    function = getattr(member, "__func__", member)
    question = "evaluate" if question == "evaluate_all" else question
    title = f"{type(game).__name__}.{question}"
    if question == "evaluate" and getattr(member, "__self__", None) is not game:
        title = f"The evaluator {getattr(member, '__name__', type(member).__name__)}"
    if site is None and isinstance(function, FunctionType):
        site = Site(function, function.__code__.co_firstlineno)
    if site is None:
        return title, ""
    path, name = site.function.__code__.co_filename, site.function.__qualname__
    if site.function is not function:
        title += f", in {name.rpartition('<locals>.')[2]},"
    source = linecache.getline(path, site.line).strip()
    return title, f"  {path}, line {site.line}\n" + (f"    {source}\n" if source else "")


def _message(rules: Rules[Any, Any], question: str, failure: Failure, verdict: str) -> str:
    title, place = _subject(rules, question, failure.site)
    reason, _, advice = (failure.reason or values.UNSUPPORTED).partition(". ")
    return f"{title} {verdict}: {reason}.\n{place}{advice or 'Write that part in another way'}"


def refusal(rules: Rules[Any, Any], question: str, failure: Failure) -> Exception:
    """The error for a question that Python cannot simply answer in the compiled code's place."""
    message = _message(rules, question, failure, "cannot be compiled")
    if failure.reason == memory.CHANGES_A_CONSTANT:
        return CompileError(f"{message}, or pass jit=False.")
    return Unsuitable(message)


def always_python(
    rules: Rules[Any, Any],
    world: ClosedWorld,
    question: str,
    failure: Failure,
    state: object,
    culprit: object,
) -> Exception:
    """The error for a member that always needs Python.

    Rules that numba alone could compile, or that have no source, get `Unsuitable`, so that they run
    in Python with a warning. Any others get a `CompileError`.
    """
    function = world.untranslated.get(failure.reason)
    if failure.culprit:
        by_function = (reason for reason, each in world.untranslated.items() if each is culprit)
        reason = next(by_function, "") if callable(culprit) else ""
        function = culprit if reason else function
        where = _path_to(culprit, state)
        part = f"{where or 'the value'} is of the type {type(culprit).__name__}"
        failure = failure._replace(
            reason=reason or f"{failure.reason or values.UNSUPPORTED} ({part})"
        )
    message = _message(rules, question, failure, "cannot be compiled")
    has_no_source = isinstance(function, FunctionType) and not is_foreign(function)
    if has_no_source or package_of(type(function)) == "numba":
        return Unsuitable(message)
    if shape_of(state) and not failure.reason.startswith(_SYNTAX):
        from gamesearch.jit.numeric.runtime import numba_knows

        if function is None or (function is not print and numba_knows(function)):
            return Unsuitable(message)
    return CompileError(f"{message}, or pass jit=False.")


def unconvertible(rules: Rules[Any, Any], question: str, failure: Failure, part: str) -> Exception:
    verdict = f"needs Python, which cannot be handed a state or a move that holds {part}"
    return Unsuitable(_message(rules, question, failure, verdict))


def changed_state(rules: Rules[Any, Any], question: str) -> CompileError:
    title, place = _subject(rules, question, None)
    return ChangedStateError(
        f"{title} changes the state that it is given.\n{place}"
        "Work on a copy, such as `copy.deepcopy(state)`."
    )


def out_of_memory(rules: Rules[Any, Any], question: str, failure: Failure) -> str:
    title, place = _subject(rules, question, failure.site)
    return (
        f"{title} ran out of memory: compiled rules may allocate {memory.CALL_BYTES >> 20} MB in "
        f"one call.\n{place}Look for a loop that never ends, or pass jit=False."
    )


def often_python(rules: Rules[Any, Any], question: str, failure: Failure, calls: int) -> str:
    verdict = f"was left to Python {calls:,} times, which took much of the search's time"
    return f"{_message(rules, question, failure, verdict)} to speed it up."


def _path_to(part: object, state: object) -> str:
    """An expression for a part of the state, if it is one."""
    pending: deque[tuple[str, Any]] = deque([("state", state)])
    seen: set[int] = set()
    while pending and len(seen) < 10_000:
        path, value = pending.popleft()
        if value is part:
            return path
        if id(value) not in seen and not callable(value):
            seen.add(id(value))
            fields = {name: getattr(value, name) for name in getattr(value, "_fields", ())}
            named = own_attributes(value) | fields
            pending += ((f"{path}.{name}", each) for name, each in named.items())
            if isinstance(value, dict):
                pending += ((f"{path}[{key!r}]", each) for key, each in value.items())
            elif isinstance(value, list | tuple):
                pending += ((f"{path}[{at}]", each) for at, each in enumerate(contents(value)))
    return ""
