"""Operators that numba lacks, or in which it differs from Python."""

import operator
from typing import Any

from numba.core import types
from numba.core.typing import signature, templates

from gamesearch.errors import GameError
from gamesearch.jit.numeric.calls import (
    WORD,
    Call,
    Out,
    Refusal,
    Type,
    Value,
    is_number,
    native,
    plain,
    taking,
)
from gamesearch.jit.numeric.kinds import sessions
from gamesearch.jit.numeric.primitives import shift_left
from gamesearch.jit.numeric.sequences import Sequence

_ON_SEQUENCES = {operator.add: "joined", operator.eq: "equal", operator.ne: "unequal"}
_NEGATIVE_POWER = (
    "Compiled rules cannot raise an int to a negative power. Write 2.0 ** n, not 2 ** n."
)
_SPECIAL_METHODS = {"getitem": "getitem", "static_getitem": "getitem", "getiter": "iter"}


def operation(session: Any, function: Any, left: Type, right: Type) -> Call | None:
    """`function(left, right)`, unless numba's own form will do."""
    given, (left, right) = (left, right), (plain(left), plain(right))
    call: Call | None = None
    if left == right == types.int64 and function in _ON_INTS:
        call = Call(types.int64, _ON_INTS[function])
    elif function is operator.getitem:
        call = _item(session, left, right)
    elif function is operator.matmul and all(map(_is_row_of_ints, (left, right))):
        call = session.substitute("dot", left, right)
    elif function in _ON_SEQUENCES and _are_unlike_sequences(left, right):
        call = session.substitute(_ON_SEQUENCES[function], left, right)
    return call and taking(call, given, (left, right))


def _item(session: Any, items: Type, index: Type) -> Call | None:
    if isinstance(index, types.SliceType) and isinstance(items, types.UniTuple | Sequence):
        part: Call = session.substitute("sliced", items, index)
        return part
    is_mixed = isinstance(items, types.Tuple) and len(items) and all(map(is_number, items))
    if is_mixed and isinstance(index, types.Integer):
        alike = types.UniTuple(session.typing.unify_types(*items), len(items))
        return taking(native(operator.getitem, alike, index), (items, index), (alike, index))
    return None


def _is_row_of_ints(kind: Type) -> bool:
    return (
        isinstance(kind, types.Array) and kind.ndim == 1 and isinstance(kind.dtype, types.Integer)
    )


def _are_unlike_sequences(left: Type, right: Type) -> bool:
    """A tuple whose length is not known until the rules return it is a list until then."""
    kinds = types.UniTuple, types.List, Sequence
    if not (isinstance(left, kinds) and isinstance(right, kinds)):
        return False
    return isinstance(left, Sequence) or not any(
        isinstance(left, kind) and isinstance(right, kind) for kind in kinds
    )


def _shift_right(out: Out, number: Value, count: Value) -> Value:
    within = out.builder.icmp_unsigned("<", count, WORD(63))
    return out.builder.ashr(number, out.builder.select(within, count, WORD(63)))


def _power(out: Out, base: Value, exponent: Value) -> Value:
    out.raise_if(out.builder.icmp_signed("<", exponent, WORD(0)), GameError, _NEGATIVE_POWER)
    return native(operator.pow, types.int64, types.int64).emit(out, base, exponent)


# LLVM leaves a shift by 64 or more undefined, and numba makes 2 ** -1 into 0.
_ON_INTS = {operator.lshift: shift_left, operator.rshift: _shift_right, operator.pow: _power}


def refuse_overridden(expression: Any, operands: list[Type]) -> None:
    """numba would treat a NamedTuple as a tuple, whatever operators its class defines."""
    if expression.op == "call":
        names = (
            ["bool", "len"]
            if any(str(each).endswith(("bool>)", "len>)")) for each in operands)
            else []
        )
    else:
        function = expression._kws.get("immutable_fn") or expression._kws.get("fn")
        name = function.__name__.strip("_") if function else _SPECIAL_METHODS.get(expression.op)
        names = [{"not": "bool"}.get(name, name)] if name else []
    for kind in operands:
        for special in (f"__{name}__" for name in names if isinstance(kind, types.BaseNamedTuple)):
            if getattr(kind.instance_class, special, None) is not getattr(tuple, special, None):
                name = f"{kind.instance_class.__name__}.{special}"
                raise Refusal(f"it relies on {name}", "Call a named method", expression.loc)


class _Operators(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        call = operation(sessions[-1], self.key, *args) if sessions and len(args) == 2 else None
        return call and signature(call.result, *args)


_function: Any
for _function in (operator.getitem, operator.matmul, *_ON_SEQUENCES):
    _members = {"key": staticmethod(_function)}
    templates.infer_global(_function)(type("Operators", (_Operators,), _members))
