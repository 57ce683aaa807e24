"""An operator on two items, and on two rows of them.

Where NumPy would warn, of a scalar's overflow or of a division by zero, these give up.
"""

from gamesearch.jit.objects.arrays import dtypes
from gamesearch.jit.objects.arrays.dtypes import FLOAT32, FLOAT64, INT8, INT64, OBJECT, UINT64
from gamesearch.jit.objects.runtime import arithmetic, comparing, general_arithmetic, memory
from gamesearch.jit.objects.runtime.layout import (
    ADD,
    AND,
    DIVIDE,
    EQ,
    FLOOR_DIVIDE,
    GE,
    GT,
    LE,
    LEFT,
    LT,
    MUL,
    NE,
    OR,
    POW,
    RIGHT,
    SUB,
    XOR,
    Array,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    bits_of,
    float_of,
    inline,
    machine,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import is_short_text

MAXIMUM, MINIMUM = 100, 101

NO_FORM = "it uses a NumPy operation that has no compiled form for that dtype"
WARNS = "a NumPy operation overflows, divides by zero or gives a NaN"


@inline
def is_comparison(operation: int) -> bool:
    return LT <= operation <= GE


@inline
def _ordered(operation: int, is_less: bool, is_equal: bool, is_greater: bool) -> int:
    """A comparison's result. It has no branches, so that a loop of it can be vectorised."""
    if_less, if_greater = operation <= LE, operation >= GT
    if_equal = operation != LT and operation != GT
    holds = is_less & if_less | is_equal & if_equal | is_greater & if_greater
    return holds != (operation == NE)


@inline
def _on_ints(operation: int, x: int, y: int, dtype: int) -> int:
    """An operator on two ints. The caller cuts the result down to the dtype."""
    flip = 1 << 63 if dtype == UINT64 else 0
    if is_comparison(operation):
        return _ordered(operation, x ^ flip < y ^ flip, x == y, x ^ flip > y ^ flip)
    if operation == ADD or operation == SUB:
        return x + y if operation == ADD else x - y
    if operation == MUL:
        return x * y
    if AND <= operation <= XOR:
        return x & y if operation == AND else x | y if operation == OR else x ^ y
    if operation == MAXIMUM or operation == MINIMUM:
        return x if (x ^ flip > y ^ flip) == (operation == MAXIMUM) else y
    if operation == RIGHT and dtype != UINT64 and machine("below", y, 64):
        return x >> y
    return _rarely_on_ints(operation, x, y, dtype)


def _rarely_on_ints(operation: int, x: int, y: int, dtype: int) -> int:
    if operation == LEFT or operation == RIGHT:
        if not machine("below", y, 8 * dtypes.item_size(dtype)):
            return -1 if operation == RIGHT and x < 0 and dtype != UINT64 else 0
        if operation == LEFT:
            return x << y
        return machine("shift_down", x, y) if dtype == UINT64 else x >> y
    if operation == POW:
        if y < 0:
            raise GiveUp(NO_FORM)
        result = 1
        while y:
            result, x, y = result * (x if y & 1 else 1), x * x, y >> 1
        return result
    if y == 0 or (y == -1 and x != 0 and dtypes.wrapped(-x, dtype) == x):
        raise GiveUp(WARNS)
    quotient: int = machine("divide_unsigned", x, y) if dtype == UINT64 else x // y
    return quotient if operation == FLOOR_DIVIDE else x - quotient * y


@inline
def _on_floats(operation: int, x: float, y: float, dtype: int) -> int:
    if is_comparison(operation):
        return _ordered(operation, x < y, x == y, x > y)
    if operation == MAXIMUM or operation == MINIMUM:
        return bits_of(x if x != x or (x > y if operation == MAXIMUM else x < y) else y)
    if operation >= DIVIDE and y == 0 and operation != POW:
        raise GiveUp(WARNS)
    result = dtypes.rounded(arithmetic.of_floats(operation, x, y), dtype)
    if machine("unlikely", not arithmetic.is_finite(float_of(result))):
        was_finite = arithmetic.is_finite(x) and arithmetic.is_finite(y)
        if was_finite or (float_of(result) != float_of(result) and x == x and y == y):
            raise GiveUp(WARNS)
    return result


def _on_objects(operation: int, x: Value, y: Value, dtype: int) -> int:
    if is_comparison(operation):
        return 1 if comparing.test(operation, x, y) else 0
    if dtype != OBJECT or operation > XOR:
        raise GiveUp(NO_FORM)
    return raw(general_arithmetic.binary(operation, x, y))


@inline
def combined(operation: int, x: int, y: int, dtype: int) -> int:
    if dtype < FLOAT32:
        return _on_ints(operation, x, y, dtype)
    if dtype < OBJECT:
        return _on_floats(operation, float_of(x), float_of(y), dtype)
    return _on_objects(operation, tagged(x), tagged(y), dtype)


@inline
def _int_loop(operation: int, items: Words, count: int, x: Words, y: Words, y_step: int) -> None:
    only = y[0] if y_step == 0 else 0
    for place in range(count):
        items[place] = _on_ints(operation, x[place], y[place] if y_step else only, INT64)


@inline
def _quickly_on_ints(operation: int, made: Array, x: Words, y: Words, y_step: int) -> bool:
    """The commonest operators have their own loops, which test no operator or dtype."""
    items, count = made.at, made.size
    if operation == EQ:
        _int_loop(EQ, items, count, x, y, y_step)
    elif operation == NE:
        _int_loop(NE, items, count, x, y, y_step)
    elif is_comparison(operation):
        only = y[0] if y_step == 0 else 0
        for place in range(count):
            first, second = x[place], y[place] if y_step else only
            items[place] = _ordered(operation, first < second, first == second, first > second)
    elif operation == AND:
        _int_loop(AND, items, count, x, y, y_step)
    elif operation == OR:
        _int_loop(OR, items, count, x, y, y_step)
    elif operation == ADD:
        _int_loop(ADD, items, count, x, y, y_step)
    elif operation == SUB:
        _int_loop(SUB, items, count, x, y, y_step)
    elif operation == MUL:
        _int_loop(MUL, items, count, x, y, y_step)
    else:
        return False
    return True


@inline
def _float_loop(operation: int, made: Array, x: Words, y: Words) -> bool:
    """Fill an array of floats, and return whether NumPy is sure not to warn."""
    items, dtype, strays = made.at, made.dtype, 0
    for place in range(made.size):
        first, second = float_of(x[place]), float_of(y[place])
        total = first + second if operation == ADD else first - second
        other = first * second if operation == MUL else first / second
        items[place] = word = dtypes.rounded(total if operation <= SUB else other, dtype)
        is_finite: bool = machine("abs", float_of(word)) < 1e308
        strays += (first == first) & (second == second) & (not is_finite)
    return strays == 0


def _quickly_on_floats(operation: int, made: Array, x: Words, y: Words, y_step: int) -> bool:
    items, count = made.at, made.size
    if y_step == 0:
        only, y = y[0], memory.allocate(count)
        for place in range(count):
            y[place] = only
    if is_comparison(operation):
        for place in range(count):
            first, second = float_of(x[place]), float_of(y[place])
            items[place] = _ordered(operation, first < second, first == second, first > second)
        return True
    if operation == MAXIMUM:
        for place in range(count):
            items[place] = _on_floats(MAXIMUM, float_of(x[place]), float_of(y[place]), FLOAT64)
        return True
    if operation == DIVIDE:
        return _float_loop(DIVIDE, made, x, y)
    if operation == MUL:
        return _float_loop(MUL, made, x, y)
    return operation <= SUB and _float_loop(min(operation, SUB), made, x, y)


def combine_rows(operation: int, dtype: int, made: Array, x: Words, y: Words, y_step: int) -> None:
    """Fill an array. With a `y_step` of 0, `y` is a single item. `dtype` is the one to work in."""
    items, count = made.at, made.size
    if dtype > OBJECT and EQ <= operation <= NE and y_step == 0 and is_short_text(tagged(y[0])):
        dtype = INT64  # A short string is equal to nothing but its own word.
    if dtype >= UINT64:
        is_done = dtypes.is_float(dtype) and _quickly_on_floats(operation, made, x, y, y_step)
    elif y_step:
        is_done = _quickly_on_ints(operation, made, x, y, 1)
    else:
        is_done = _quickly_on_ints(operation, made, x, y, 0)
    if not is_done and dtype < FLOAT32:
        for place in range(count):
            items[place] = _on_ints(operation, x[place], y[place * y_step], dtype)
    elif not is_done:
        for place in range(count):
            items[place] = combined(operation, x[place], y[place * y_step], dtype)
    if INT8 <= made.dtype < INT64 and operation < AND:
        dtypes.cast_row(items, count, INT64, dtype)
