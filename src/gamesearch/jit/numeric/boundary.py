"""Where a kernel calls the game: whatever types the rules use, the kernel sees the same ones."""

from contextlib import suppress
from functools import partial
from types import MethodType, SimpleNamespace
from typing import Any

from numba.core import types
from numba.core.errors import TypingError

from gamesearch._portable.rules import Rules
from gamesearch._portable.shape import FLOAT, INT, Fields, Shape
from gamesearch.jit.numeric import words
from gamesearch.jit.numeric.calls import (
    Call,
    Out,
    Primitive,
    Refusal,
    Type,
    Value,
    is_number,
    plain,
)
from gamesearch.jit.numeric.sequences import Sequence
from gamesearch.jit.numeric.session import Session
from gamesearch.jit.verify import MEMBERS

_MOVE_LISTS = ("moves", "candidates", "noisy_moves", "chances")
_EXPECTED = {
    "to_move": "an int",
    "outcome": "None or a number",
    "evaluate": "a number",
    "priority": "a number",
    "bounds": "a pair of numbers",
}


def compiled_rules(rules: Rules[Any, Any]) -> SimpleNamespace:
    members = {name: Primitive(partial(_typed, rules, name)) for name in MEMBERS}
    return SimpleNamespace(
        **rules.flags(),
        **members,
        number_move=rules.number_move,
        mark=rules.mark,
        release=rules.release,
    )


def _typed(rules: Rules[Any, Any], member: str, session: Session, *given: Type) -> Call:
    function, layout = getattr(rules, member), session.layout
    conversions = []
    for role, kind in zip(("state", "move"), given, strict=False):
        conversion = words.conforming(kind, getattr(layout, role))
        if conversion is None:
            raise session.misfit(role, kind)
        conversions.append(conversion)
    try:
        call = _calling(session, member, function, [each.result for each in conversions])
        finish = _finishing(session, member, call.result)
    except TypingError as error:
        source = getattr(function, "__func__", function)
        if not session.problems.inside(error):
            error = session.problems.passed_on(session.problems.found_in(source, error))
        session.problems.blame(error, f"{type(rules.game).__name__}.{member}")
        raise error from None

    def emit(out: Out, *values: Value) -> Value:
        out.context.active_code_library.members.add(member)
        arguments = [each.emit(out, value) for each, value in zip(conversions, values, strict=True)]
        answer = call.emit(out, *arguments)
        finished = finish.emit(out, answer)
        out.release(call.result, answer)
        for conversion, argument in zip(conversions, arguments, strict=True):
            out.release(conversion.result, argument)
        return finished

    return Call(finish.result, emit)


def _calling(session: Session, member: str, function: Any, given: list[Type]) -> Call:
    try:
        return session.call_to(function, *given)
    except TypingError:
        # It may return a list in one branch and a range or a tuple in another.
        if member in _MOVE_LISTS and isinstance(function, MethodType):
            with suppress(TypingError):
                return session.yielding(function, *given)
        raise


def _finishing(session: Session, member: str, given: Type) -> Call:
    layout = session.layout
    if member in _MOVE_LISTS:
        return _move_list(session, member, given)
    if member == "outcome":
        inner = given.type if isinstance(given, types.Optional) else given
        if is_number(inner) or given == types.none:
            wanted = types.Optional(types.float64)
            return Call(wanted, lambda out, value: out.cast(value, given, wanted))
    shapes: dict[str, Shape] = {
        "to_move": INT,
        "play": layout.state,
        "key": layout.key,
        "bounds": Fields((FLOAT, FLOAT)),
    }
    conversion = words.conforming(given, shapes.get(member, FLOAT))
    if conversion:
        return conversion
    if member in _EXPECTED:
        raise Refusal(f"it returns {plain(given)}", f"Return {_EXPECTED[member]}")
    raise session.misfit("state" if member == "play" else "key", given)


def _move_list(session: Session, member: str, given: Type) -> Call:
    shape = session.layout.move
    shape = Fields((shape, FLOAT)) if member == "chances" else shape
    # numba can loop only over a tuple that has items, all of one type.
    if given == types.Tuple(()):
        empty = Sequence(words.type_of(shape))
        return Call(empty, lambda out, value: out.context.get_constant_null(empty))
    is_mixed = isinstance(given, types.BaseTuple) and not isinstance(given, types.UniTuple)
    if is_mixed and (conversion := words.conforming(given, Fields((shape,) * len(given)))):
        return conversion
    if not isinstance(given, types.IterableType):
        raise Refusal(f"it returns {plain(given)}", "Yield the moves, or return a list or a range")
    if words.conforming(given.iterator_type.yield_type, shape) is None:
        raise session.misfit("move", given.iterator_type.yield_type)
    return Call(given, lambda out, value: out.retain(given, value))
