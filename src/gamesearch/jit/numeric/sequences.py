"""Constant tables: lists, and tuples that are long or ragged, as read-only data."""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from gamesearch.jit.numeric.calls import WORD, Call, Out, Refusal, Type, Value
from gamesearch.jit.numeric.kinds import Own

CHANGES_A_CONSTANT = (
    "it changes a field or a global, and those are constants once compiled",
    "Keep all that changes in the state",
)


class Sequence(Own, types.IterableType):
    def __init__(self, item: Type) -> None:
        self.item = item
        super().__init__(f"constant sequence of {item}")

    @property
    def key(self) -> Any:
        return self.item

    @property
    def iterator_type(self) -> Type:
        return SequenceIterator(self)

    def operation(self, function: Any, *given: Type) -> Call | None:
        if function is len:
            return Call(types.int64, _length)
        if function is bool:
            return Call(
                types.boolean,
                lambda out, it: out.builder.icmp_signed("!=", _length(out, it), WORD(0)),
            )
        if function is operator.setitem:
            raise Refusal(*CHANGES_A_CONSTANT)
        if not isinstance(given[0], types.Integer | types.Boolean):
            return None

        def item(out: Out, sequence: Value, index: Value) -> Value:
            index = out.checked_index(
                out.cast(index, given[0], types.int64), _length(out, sequence)
            )
            return self.load(out, sequence, index)

        return Call(self.item, item)

    def load(self, out: Out, sequence: Value, index: Value) -> Value:
        place = out.at(out.builder.extract_value(sequence, 0), index)
        return out.context.unpack_value(out.builder, self.item, place)


class SequenceIterator(types.SimpleIteratorType):
    def __init__(self, sequence: Sequence) -> None:
        self.sequence = sequence
        super().__init__(f"iterator over {sequence}", sequence.item)

    @property
    def key(self) -> Any:
        return self.sequence


def _length(out: Out, sequence: Value) -> Value:
    return out.builder.extract_value(sequence, 1)


@register_model(Sequence)
class _SequenceModel(models.StructModel):
    def __init__(self, manager: Any, kind: Sequence) -> None:
        super().__init__(
            manager, kind, [("data", types.CPointer(kind.item)), ("length", types.int64)]
        )


@register_model(SequenceIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: SequenceIterator) -> None:
        members = [("sequence", kind.sequence), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@lower_builtin("getiter", Sequence)
def _iterate(context: Any, builder: Any, sig: Any, values: Any) -> Value:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.sequence = values[0]
    iterator.index = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", SequenceIterator)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    out = Out(context, builder)
    iterator = context.make_helper(builder, sig.args[0], values[0])
    index = builder.load(iterator.index)
    more = builder.icmp_signed("<", index, _length(out, iterator.sequence))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(sig.args[0].sequence.load(out, iterator.sequence, index))
        builder.store(builder.add(index, WORD(1)), iterator.index)
