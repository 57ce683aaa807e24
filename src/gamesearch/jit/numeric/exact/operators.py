"""Python's operators: folded on plain constants, and otherwise emitted for the forms given."""

import operator
from types import FunctionType, MethodType
from typing import Any

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import numbers, sequences, substitutes
from gamesearch.jit.numeric.exact.code import (
    Code,
    Fails,
    Scalar,
    Value,
    boolean,
    for_each_type,
    known,
    make_tuple,
    unsupported,
)
from gamesearch.jit.numeric.exact.forms import (
    BIT,
    BOOL,
    DOUBLE,
    NONE,
    WIDE,
    WORD,
    Known,
    Range,
    Table,
    Tuple,
    is_plain,
)
from gamesearch.jit.numeric.exact.numbers import type_of
from gamesearch.jit.shapes import is_tuple_class

_COMPARISONS = {
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
    operator.eq: "==",
    operator.ne: "!=",
}
_LARGEST_FOLDED_COUNT = 4096
_LONGEST_UNROLLED = 16


def folded(function: Any, *values: Value) -> Value | None:
    """What Python makes of plain constants."""
    constants = [value.form.value for value in values if isinstance(value.form, Known)]
    if len(constants) < len(values) or not all(map(is_plain, constants)):
        return None
    if _may_be_huge(function, constants):
        raise Unsuitable("it makes a very large constant")
    try:
        return known(function(*constants))
    except Exception:
        raise Fails from None


def _may_be_huge(function: Any, constants: list[Any]) -> bool:
    if function is operator.mul and not all(type(each) in (int, float, bool) for each in constants):
        counts = constants
    else:
        counts = constants[1:] if function in (operator.pow, operator.lshift) else []
    return any(type(count) is int and count > _LARGEST_FOLDED_COUNT for count in counts)


@for_each_type
def truth(code: Code, value: Value) -> Value:
    builder, form = code.builder, value.form
    if isinstance(form, Known):
        kind = type(form.value)
        if is_tuple_class(kind) or kind in (list, range, FunctionType, MethodType):
            return known(bool(form.value))
        if constant := folded(bool, value):
            return constant
    elif isinstance(form, Tuple):
        return known(bool(form.items))
    elif isinstance(form, Table | Range):
        return truth(code, sequences.length(code, value))
    elif type_of(value) is float:
        return boolean(builder.fcmp_unordered("!=", value.scalar, DOUBLE(0)))
    elif type_of(value):
        word, overflowed = numbers.low_bits(code, value)
        is_true = builder.icmp_signed("!=", word, WORD(0))
        if form == WIDE:
            code.fail_if(builder.and_(overflowed, builder.not_(is_true)))
        return boolean(is_true)
    raise unsupported("a test of truth", value)


def bit_of(code: Code, value: Value) -> Scalar:
    return code.widen(value, BOOL).scalar


@for_each_type
def unary(code: Code, function: Any, value: Value) -> Value:
    if function is operator.not_:
        value = truth(code, value)
        return folded(function, value) or boolean(code.builder.not_(value.scalar))
    if function not in (operator.neg, operator.pos, operator.invert):
        raise unsupported(f"`{function.__name__}`", value)
    return folded(function, value) or numbers.signed(code, function, value)


def binary(code: Code, function: Any, left: Value, right: Value) -> Value:
    if function in (operator.is_, operator.is_not) and NONE not in (left.form, right.form):
        raise Unsuitable("it uses `is` on something other than None")
    return _binary(code, function, left, right)


@for_each_type
def _binary(code: Code, function: Any, left: Value, right: Value) -> Value:
    if function in (operator.is_, operator.is_not):
        return known((left.form == right.form) == (function is operator.is_))
    if function is operator.contains:
        return _contains(code, left, right)
    if constant := folded(function, left, right):
        return constant
    if function in _COMPARISONS:
        return _compare(code, function, left, right)
    kinds = type_of(left), type_of(right)
    table = numbers.ON_FLOATS if float in kinds else numbers.ON_INTS
    if None not in kinds and function in table:
        return table[function](code, left, right)
    if function is operator.add and _is_tuple(left) and _is_tuple(right):
        return make_tuple(sequences.items_of(code, left) + sequences.items_of(code, right))
    raise unsupported(f"`{function.__name__.strip('_')}`", left, right)


def _is_tuple(value: Value) -> bool:
    form = value.form
    return isinstance(form, Tuple) or (isinstance(form, Known) and is_tuple_class(type(form.value)))


def _compare(code: Code, function: Any, left: Value, right: Value) -> Value:
    builder, symbol = code.builder, _COMPARISONS[function]
    kinds = type_of(left), type_of(right)
    if None not in kinds and float in kinds:
        compare = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
        return boolean(compare(symbol, *(numbers.unrounded(code, each) for each in (left, right))))
    if None not in kinds:
        words = numbers.whole(code, left), numbers.whole(code, right)
        return boolean(builder.icmp_signed(symbol, *words))
    if _is_tuple(left) and _is_tuple(right):
        return _compare_tuples(code, function, left, right)
    are_data = all(type_of(each) or _is_tuple(each) or each.form == NONE for each in (left, right))
    if are_data and symbol in ("==", "!="):
        return known(symbol == "!=")
    if symbol in ("==", "!="):
        raise Unsuitable("it compares things other than numbers, tuples and None")
    raise unsupported(f"`{symbol}`", left, right)


def _compare_tuples(code: Code, function: Any, left: Value, right: Value) -> Value:
    """The first items that differ decide, or else the lengths do."""
    firsts, seconds = sequences.items_of(code, left), sequences.items_of(code, right)
    result = BIT(function(len(firsts), len(seconds)))
    for pair in reversed(list(zip(firsts, seconds, strict=False))):
        if function in (operator.eq, operator.ne):
            decided = BIT(function is operator.ne)
        else:
            decided = bit_of(code, _binary(code, function, *pair))
        result = code.builder.select(bit_of(code, same_item(code, *pair)), result, decided)
    return boolean(result)


@for_each_type
def same_item(code: Code, left: Value, right: Value) -> Value:
    """`==` inside a container, where a NaN equals itself if it is the very same object."""
    if type_of(left) is type_of(right) is float:
        code.fail_if(code.builder.fcmp_unordered("uno", *[numbers.rounded(code, left)] * 2))
    return _binary(code, operator.eq, left, right)


def _contains(code: Code, items: Value, item: Value) -> Value:
    if items.form.is_iterator:
        raise Unsuitable("it uses `in` on an iterator")
    is_range = isinstance(items.form, Known) and type(items.form.value) is range
    if (is_range or isinstance(items.form, Range)) and type_of(item):
        numbered = code.at_run_time(items)
        assert isinstance(numbered.form, Range)
        fields = Value(numbered.form.fields, numbered.parts).items
        return code.functions.call(code, substitutes.in_range, (*fields, item))
    is_long = isinstance(items.form, Known) and not (
        _is_tuple(items) and len(items.form.value) <= _LONGEST_UNROLLED
    )
    if is_long or not _is_tuple(items):
        return code.functions.call(code, substitutes.contains, (sequences.start(code, items), item))
    found = BIT(0)
    for each in sequences.items_of(code, items):
        found = code.builder.or_(found, bit_of(code, same_item(code, each, item)))
    return boolean(found)
