"""`gamesearch.bits`."""

from gamesearch import bits
from gamesearch.jit.objects.library.numbers import int_of
from gamesearch.jit.objects.runtime import ints
from gamesearch.jit.objects.runtime.layout import (
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    inline,
    machine,
    stands_for,
)


@inline
def _low_word(number: Value) -> int:
    return ints.limb(int_of(number), 0)


@stands_for(bits.wrap)
def wrap(number: Value) -> Value:
    return ints.signed(_low_word(number))


@stands_for(bits.popcount)
def popcount(board: Value) -> int:
    return machine("ones", _low_word(board))


@stands_for(bits.lowest_bit)
def lowest_bit(board: Value) -> int:
    return machine("trailing_zeros", _low_word(board)) if _low_word(board) else -1


@stands_for(bits.highest_bit)
def highest_bit(board: Value) -> int:
    return 63 - machine("leading_zeros", _low_word(board))


@stands_for(bits.shift_left)
def shift_left(board: Value, count: Value) -> Value:
    return ints.signed(_low_word(board) << _low_word(count)) if 0 <= count < 64 else 0


@stands_for(bits.shift_right)
def shift_right(board: Value, count: Value) -> Value:
    if not 0 <= count < 64:
        return 0
    return ints.signed(machine("shift_down", _low_word(board), _low_word(count)))
