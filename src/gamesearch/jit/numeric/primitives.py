"""Intrinsics for kernels: the compiled forms of `kernel/primitives.py` and `native.py`."""

import math
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

from llvmlite import ir

from gamesearch import bits
from gamesearch.jit import native
from gamesearch.jit.machine_code import CLOCK
from gamesearch.jit.numeric.exact.code import Code, Scalar, Value, boolean, bundle, integer, known
from gamesearch.jit.numeric.exact.forms import (
    ADDRESS,
    BIT,
    DOUBLE,
    FLOAT,
    INT,
    WORD,
    Tuple,
    form_of,
)
from gamesearch.jit.numeric.exact.numbers import real
from gamesearch.jit.numeric.records import BYTE, HALF_WORD, Buffer, converted
from gamesearch.kernel import move_references, primitives
from gamesearch.kernel.primitives import GOLDEN, multipliers
from gamesearch.kernel.record import Floats, Ints
from gamesearch.kernel.shape import Shape
from gamesearch.kernel.tablebase_view import TablebaseView

_Emit = TypeVar("_Emit", bound=Callable[..., Value])

PRIMITIVES: dict[Any, Callable[..., Value]] = {}


def _compiles(function: Any) -> Callable[[_Emit], _Emit]:
    def register(emit: _Emit) -> _Emit:
        PRIMITIVES[function] = emit
        return emit

    return register


def _word(code: Code, value: Value) -> Scalar:
    return converted(code, value, INT).scalar


def _place(code: Code, buffer: Value, at: Value) -> Scalar:
    assert isinstance(buffer.form, Buffer)
    return buffer.form.place(code, buffer, at)


def _words(code: Code, value: Value) -> list[Scalar]:
    """A word for each number in a value, whether that is a constant or not."""
    value = code.at_run_time(value)
    if isinstance(value.form, Tuple):
        return [word for item in value.items for word in _words(code, item)]
    return code.to_words(value)


@_compiles(primitives.clock)
def _clock(code: Code) -> Value:
    if sys.version_info >= (3, 13):
        place = code.room(WORD)
        code.call(CLOCK, HALF_WORD, place)
        nanoseconds = code.builder.load(place)
    else:
        nanoseconds = code.call(CLOCK, WORD)
    return real(code.builder.fdiv(code.builder.sitofp(nanoseconds, DOUBLE), DOUBLE(1e9)))


@_compiles(primitives.stack_address)
def _stack_address(code: Code) -> Value:
    return integer(code.builder.ptrtoint(code.room(WORD), WORD))


@_compiles(primitives.as_float)
def _as_float(code: Code, value: Value) -> Value:
    return converted(code, value, FLOAT)


@_compiles(primitives.numbers_in)
def _numbers_in(code: Code, answer: Value) -> Value:
    """Compiled rules give an iterator of floats already."""
    return answer


@_compiles(primitives.just_above)
def _just_above(code: Code, number: Value) -> Value:
    # Floats of one sign are ordered as their bits are. Adding 0 turns -0 into 0.
    builder, value = code.builder, converted(code, number, FLOAT).scalar
    word = builder.bitcast(builder.fadd(value, DOUBLE(0)), WORD)
    step = builder.or_(builder.ashr(word, WORD(63)), WORD(1))
    above = builder.bitcast(builder.add(word, step), DOUBLE)
    return real(builder.select(builder.fcmp_ordered("<", value, DOUBLE(math.inf)), above, value))


@_compiles(primitives.copy_within)
def _copy_within(code: Code, buffer: Value, target: Value, source: Value, length: Value) -> Value:
    ends = _place(code, buffer, target), _place(code, buffer, source)
    size = code.builder.mul(_word(code, length), WORD(8))
    code.call("llvm.memmove.p0.p0.i64", ir.VoidType(), *ends, size, BIT(0))
    return known(None)


@_compiles(primitives.taken_at_once)
def _taken_at_once(code: Code, moves: Value) -> Value:
    return moves


@_compiles(primitives.pack_key)
def _pack_key(code: Code, record: Value, key: Value) -> Value:
    return bundle(list(map(integer, _words(code, key))))


@_compiles(primitives.number_move)
def _number_move(code: Code, record: Value, move: Value) -> Value:
    return _hash_words(code, move)


@_compiles(primitives.row_in)
def _row_in(code: Code, view: Value, key: Value) -> Value:
    return code.functions.call(code, TablebaseView.row_of, [view, _pack_key(code, view, key)])


@_compiles(primitives.sort_places)
def _sort_places(code: Code, *arguments: Value) -> Value:
    return code.functions.call(code, _shell_sort, arguments)


def _shell_sort(order: Ints, first: int, end: int, priorities: Floats, merits: Ints) -> None:
    """Plain insertion for a few moves, and still quick for thousands."""
    gap = end - first
    while gap > 1:
        gap = gap // 3 if gap > 12 else 1
        for last in range(first + gap, end):
            place, at = order[last], last
            while at - gap >= first and _precedes(place, order[at - gap], priorities, merits):
                order[at] = order[at - gap]
                at -= gap
            order[at] = place


def _precedes(one: int, other: int, priorities: Floats, merits: Ints) -> bool:
    if priorities[one] != priorities[other]:
        return bool(priorities[one] > priorities[other])
    if merits[one] != merits[other]:
        return bool(merits[one] > merits[other])
    return one < other


@_compiles(move_references.hash_move)
def _hash_move(code: Code, move: Value) -> Value:
    builder = code.builder
    high_bits = builder.lshr(_hash_words(code, move).scalar, WORD(2))
    even = builder.or_(builder.shl(high_bits, WORD(1)), WORD(2))
    if move.form != INT:
        return integer(even)
    is_small = builder.icmp_unsigned("<", move.scalar, WORD(move_references.SMALL_MOVES))
    odd = builder.or_(builder.shl(move.scalar, WORD(1)), WORD(1))
    return integer(builder.select(is_small, odd, even))


@_compiles(primitives.hash_words)
def _hash_words(code: Code, key: Value) -> Value:
    builder, words = code.builder, _words(code, key)
    factors = [WORD(bits.wrap(factor)) for factor in multipliers(len(words))]
    total = reduce(builder.add, map(builder.mul, words, factors))
    mixed = builder.xor(total, builder.lshr(total, WORD(32)))
    return integer(builder.lshr(builder.mul(mixed, WORD(bits.wrap(GOLDEN))), WORD(32)))


@_compiles(primitives.holds_words)
def _holds_words(code: Code, buffer: Value, at: Value, key: Value) -> Value:
    builder, start = code.builder, _place(code, buffer, at)
    words = enumerate(_words(code, key))
    same = [builder.icmp_signed("==", builder.load(code.at(start, at)), word) for at, word in words]
    return boolean(reduce(builder.and_, same))


@_compiles(primitives.write_words)
def _write_words(code: Code, buffer: Value, at: Value, key: Value) -> Value:
    code.store(bundle(list(map(integer, _words(code, key)))), _place(code, buffer, at))
    return known(None)


@_compiles(primitives.prefetch)
def _prefetch(code: Code, buffer: Value, at: Value) -> Value:
    # A bucket is usually written next, and would then have to be taken from another core's cache.
    to_write, keep_close, as_data = map(HALF_WORD, (1, 3, 1))
    place = code.builder.bitcast(_place(code, buffer, at), BYTE.as_pointer())
    code.call("llvm.prefetch.p0", ir.VoidType(), place, to_write, keep_close, as_data)
    return known(None)


@_compiles(primitives.read_ordered)
def _read_ordered(code: Code, buffer: Value, at: Value) -> Value:
    code.builder.fence("acquire")
    tag = code.builder.load_atomic(_place(code, buffer, at), "acquire", 4)
    return integer(code.builder.zext(tag, WORD))


@_compiles(primitives.write_ordered)
def _write_ordered(code: Code, buffer: Value, at: Value, value: Value) -> Value:
    tag = code.builder.trunc(_word(code, value), HALF_WORD)
    code.builder.store_atomic(tag, _place(code, buffer, at), "release", 4)
    return known(None)


@_compiles(primitives.swap_if)
def _swap_if(code: Code, buffer: Value, at: Value, expected: Value, value: Value) -> Value:
    tags = (code.builder.trunc(_word(code, each), HALF_WORD) for each in (expected, value))
    pair = code.builder.cmpxchg(_place(code, buffer, at), *tags, "acq_rel", "monotonic")
    code.builder.fence("release")
    return boolean(code.builder.extract_value(pair, 1))


@_compiles(native.call_address)
def _call_address(code: Code, address: Value, words: Value, first: Value, second: Value) -> Value:
    kind = ir.FunctionType(WORD, [ADDRESS, WORD, WORD])
    function = code.builder.inttoptr(_word(code, address), kind.as_pointer())
    arguments = [words.scalar, _word(code, first), _word(code, second)]
    return integer(code.builder.call(function, arguments))


@_compiles(native.word_at)
def _word_at(code: Code, address: Value) -> Value:
    return code.load(INT, code.builder.inttoptr(_word(code, address), ADDRESS))


@_compiles(native.float_at)
def _float_at(code: Code, address: Value) -> Value:
    return code.load(FLOAT, code.builder.inttoptr(_word(code, address), ADDRESS))


def load_key(code: Code, shape: Shape, address: Value) -> Value:
    """`native.key_at` and `native.exact_key_at`, which alone need to know a shape."""
    place = code.builder.inttoptr(_word(code, address), ADDRESS)
    return code.load(form_of(shape), place)
