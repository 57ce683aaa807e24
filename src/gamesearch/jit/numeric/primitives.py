"""The compiled forms of `_portable/primitives.py` and of `bits`, for kernels."""

import math
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError

from gamesearch import bits
from gamesearch._portable import primitives
from gamesearch._portable.primitives import GOLDEN, multipliers
from gamesearch.jit import native
from gamesearch.jit.machine_code import CLOCK
from gamesearch.jit.numeric import words
from gamesearch.jit.numeric.calls import (
    BYTES,
    DOUBLE,
    WORD,
    Call,
    Out,
    Primitive,
    Type,
    Value,
    is_number,
    plain,
    taking,
    tuple_type,
)
from gamesearch.jit.numeric.records import Buffer

PRIMITIVES: dict[Any, Primitive] = {}

INT, FLOAT, NONE, BOOL = types.int64, types.float64, types.none, types.boolean
_HALF_WORD = ir.IntType(32)
_SAME = None
"""In a signature: the argument is taken as it comes."""


def primitive(*functions: Any) -> Callable[[Callable[..., Call]], Callable[..., Call]]:
    """Register `typed(session, *argument types)` as the compiled form of `functions`."""

    def register(typed: Callable[..., Call]) -> Callable[..., Call]:
        PRIMITIVES.update(dict.fromkeys(functions, Primitive(typed)))
        return typed

    return register


def fixed(function: Any, result: Type, *wanted: Type) -> Callable[[Any], Any]:
    """Register `emit(out, *values)` as the compiled form of a function with one signature."""

    def register(emit: Any) -> Any:
        @primitive(function)
        def typed(session: Any, *given: Type) -> Call:
            wrong = [
                kind for kind, want in zip(given, wanted, strict=False) if not _fits(kind, want)
            ]
            if wrong or len(given) != len(wanted):
                raise TypingError(f"{function.__name__} cannot take {', '.join(map(str, given))}")
            kinds = [
                kind if want is _SAME else want for kind, want in zip(given, wanted, strict=True)
            ]
            return taking(Call(result, emit), given, kinds)

        return emit

    return register


def _fits(given: Type, wanted: Type) -> bool:
    given = given.type if isinstance(given, types.Optional) else given
    if wanted is _SAME:
        return True
    return is_number(given) and (wanted == FLOAT or not isinstance(given, types.Float))


def _word(out: Out, buffer: Value, at: Value) -> Value:
    return Buffer("int64").place(out, buffer, at)


def _tag(out: Out, buffer: Value, at: Value) -> Value:
    return Buffer("uint32").place(out, buffer, at)


@fixed(primitives.clock, FLOAT)
def _clock(out: Out) -> Value:
    if sys.version_info >= (3, 13):
        place = out.scratch(1)
        out.c_call(CLOCK, _HALF_WORD, place)
        nanoseconds = out.builder.load(place)
    else:
        nanoseconds = out.c_call(CLOCK, WORD)
    return out.builder.fdiv(out.builder.sitofp(nanoseconds, DOUBLE), DOUBLE(1e9))


@fixed(primitives.stack_address, INT)
def stack_address(out: Out) -> Value:
    return out.builder.ptrtoint(out.scratch(1), WORD)


@primitive(primitives.as_float)
def _as_float(session: Any, given: Type) -> Call:
    if not _fits(given, FLOAT):
        return Call(FLOAT, lambda out, value: DOUBLE(math.nan))
    return Call(FLOAT, lambda out, value: out.cast(value, given, FLOAT))


@fixed(primitives.just_above, FLOAT, FLOAT)
def _just_above(out: Out, value: Value) -> Value:
    # Floats of one sign are ordered as their bits are. Adding 0 turns -0 into 0.
    builder = out.builder
    word = builder.bitcast(builder.fadd(value, DOUBLE(0)), WORD)
    step = builder.or_(builder.ashr(word, WORD(63)), WORD(1))
    above = builder.bitcast(builder.add(word, step), DOUBLE)
    return builder.select(builder.fcmp_ordered("<", value, DOUBLE(math.inf)), above, value)


@fixed(primitives.copy_within, NONE, _SAME, INT, INT, INT)
def _copy_within(out: Out, buffer: Value, target: Value, source: Value, length: Value) -> Value:
    cgutils.raw_memmove(
        out.builder, _word(out, buffer, target), _word(out, buffer, source), length, 8
    )
    return out.nothing()


def _packing(session: Any, role: str, given: Type) -> Call:
    shape = getattr(session.layout, role)
    store = words.storing(given, shape)
    if store is None:
        raise session.misfit(role, given)
    kind = types.UniTuple(INT, shape.width)

    def emit(out: Out, record: Value, value: Value) -> Value:
        place = out.scratch(shape.width)
        store(out, value, place)
        return out.tuple(kind, [out.builder.load(out.at(place, at)) for at in range(shape.width)])

    return Call(kind, emit)


@primitive(primitives.pack_key)
def _pack_key(session: Any, record: Type, key: Type) -> Call:
    return _packing(session, "key", key)


@primitive(primitives.number_move)
def _number_move(session: Any, record: Type, move: Type) -> Call:
    pack = _packing(session, "move", move)
    return Call(INT, lambda out, *values: _hash_words(out, pack.emit(out, *values)))


@fixed(primitives.hash_words, INT, _SAME)
def _hash_words(out: Out, key: Value) -> Value:
    builder, items = out.builder, cgutils.unpack_tuple(out.builder, key)
    factors = [WORD(bits.wrap(factor)) for factor in multipliers(len(items))]
    total = reduce(builder.add, map(builder.mul, items, factors))
    mixed = builder.xor(total, builder.lshr(total, WORD(32)))
    return builder.lshr(builder.mul(mixed, WORD(bits.wrap(GOLDEN))), WORD(32))


@fixed(primitives.holds_words, BOOL, _SAME, INT, _SAME)
def _holds_words(out: Out, buffer: Value, at: Value, key: Value) -> Value:
    builder, start = out.builder, _word(out, buffer, at)
    items = enumerate(cgutils.unpack_tuple(builder, key))
    same = [builder.icmp_signed("==", builder.load(out.at(start, at)), item) for at, item in items]
    return reduce(builder.and_, same)


@fixed(primitives.write_words, NONE, _SAME, INT, _SAME)
def _write_words(out: Out, buffer: Value, at: Value, key: Value) -> Value:
    for offset, item in enumerate(cgutils.unpack_tuple(out.builder, key)):
        out.builder.store(item, out.at(_word(out, buffer, at), offset))
    return out.nothing()


@fixed(primitives.prefetch, NONE, _SAME, INT)
def _prefetch(out: Out, buffer: Value, at: Value) -> Value:
    to_read, keep_close, as_data = map(_HALF_WORD, (0, 3, 1))
    place = out.builder.bitcast(_word(out, buffer, at), BYTES)
    out.c_call("llvm.prefetch.p0", ir.VoidType(), place, to_read, keep_close, as_data)
    return out.nothing()


@fixed(primitives.read_ordered, INT, _SAME, INT)
def _read_ordered(out: Out, buffer: Value, at: Value) -> Value:
    out.builder.fence("acquire")
    return out.builder.zext(out.builder.load_atomic(_tag(out, buffer, at), "acquire", 4), WORD)


@fixed(primitives.write_ordered, NONE, _SAME, INT, INT)
def _write_ordered(out: Out, buffer: Value, at: Value, value: Value) -> Value:
    out.builder.store_atomic(
        out.builder.trunc(value, _HALF_WORD), _tag(out, buffer, at), "release", 4
    )
    return out.nothing()


@fixed(primitives.swap_if, BOOL, _SAME, INT, INT, INT)
def _swap_if(out: Out, buffer: Value, at: Value, expected: Value, value: Value) -> Value:
    expected, value = (out.builder.trunc(word, _HALF_WORD) for word in (expected, value))
    pair = out.builder.cmpxchg(_tag(out, buffer, at), expected, value, "acq_rel", "monotonic")
    out.builder.fence("release")
    return out.builder.extract_value(pair, 1)


@fixed(native.call_address, INT, INT, _SAME, INT, INT)
def _call_address(out: Out, address: Value, record: Value, first: Value, second: Value) -> Value:
    kind = ir.FunctionType(WORD, [BYTES, WORD, WORD])
    function = out.builder.inttoptr(address, kind.as_pointer())
    return out.builder.call(function, [record, first, second])


@fixed(native.word_at, INT, INT)
def _word_at(out: Out, address: Value) -> Value:
    return out.builder.load(out.builder.inttoptr(address, WORD.as_pointer()))


@fixed(native.float_at, FLOAT, INT)
def _float_at(out: Out, address: Value) -> Value:
    return out.builder.bitcast(_word_at(out, address), DOUBLE)


@primitive(native.key_at)
def _key_at(session: Any, address: Type) -> Call:
    shape = session.layout.key

    def emit(out: Out, address: Value) -> Value:
        return words.load(out, shape, out.builder.inttoptr(address, WORD.as_pointer()))

    return Call(words.type_of(shape), emit)


@fixed(bits.wrap, INT, INT)
def _wrap(out: Out, number: Value) -> Value:
    return number


def _within_word(out: Out, count: Value, shifted: Value) -> Value:
    return out.builder.select(out.builder.icmp_unsigned("<", count, WORD(64)), shifted, WORD(0))


@fixed(bits.shift_left, INT, INT, INT)
def shift_left(out: Out, board: Value, count: Value) -> Value:
    return _within_word(out, count, out.builder.shl(board, count))


@fixed(bits.shift_right, INT, INT, INT)
def _shift_right(out: Out, board: Value, count: Value) -> Value:
    return _within_word(out, count, out.builder.lshr(board, count))


@fixed(bits.popcount, INT, INT)
def _popcount(out: Out, board: Value) -> Value:
    return out.builder.ctpop(board)


@fixed(bits.lowest_bit, INT, INT)
def _lowest_bit(out: Out, board: Value) -> Value:
    is_empty = out.builder.icmp_signed("==", board, WORD(0))
    return out.builder.select(is_empty, WORD(-1), out.builder.cttz(board, cgutils.true_bit))


@fixed(bits.highest_bit, INT, INT)
def _highest_bit(out: Out, board: Value) -> Value:
    return out.builder.sub(WORD(63), out.builder.ctlz(board, cgutils.false_bit))


@primitive(bits.replace)
def _replace(session: Any, items: Type, index: Type, value: Type) -> Call:
    """As with a buffer, the index is not checked, and does not count from the end."""
    unify = session.typing.unify_pairs
    known = (
        range(len(items))[index.literal_value] if isinstance(index, types.IntegerLiteral) else None
    )
    places = range(len(items)) if known is None else [known]
    kinds = [unify(plain(k), plain(value)) if at in places else k for at, k in enumerate(items)]
    if None in kinds or not _fits(index, INT):
        raise TypingError(f"bits.replace cannot put {plain(value)} into {plain(items)}")
    result = tuple_type(kinds, getattr(items, "instance_class", tuple))

    def emit(out: Out, old: Value, position: Value, new: Value) -> Value:
        builder = out.builder
        position = out.cast(position, index, INT)
        changed = list(map(out.cast, out.items(items, old), items, kinds))
        for at in places:
            here = builder.icmp_signed("==", position, WORD(at))
            changed[at] = builder.select(here, out.cast(new, value, kinds[at]), changed[at])
        return out.tuple(result, changed)

    return Call(result, emit)
