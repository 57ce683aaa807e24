"""Arithmetic within 64 bits, which keeps a bitboard on the fastest compiled route.

That route's ints are signed words, so a bitboard with bit 63 set is a negative number.
`&`, `|`, `^` and `~` stay within a word as they stand. For shifts and arithmetic that can reach
bit 63, use the helpers here, and pass a constant such as `0xFF00000000000000` through `wrap`.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

__all__ = [
    "bit",
    "highest_bit",
    "lowest_bit",
    "popcount",
    "replace",
    "set_bits",
    "shift_left",
    "shift_right",
    "wrap",
]

_Tuple = TypeVar("_Tuple", bound=tuple[Any, ...])
_ALL = (1 << 64) - 1
_SIGN = 1 << 63


def wrap(number: int) -> int:
    """The low 64 bits of `number`, as a signed int."""
    return ((int(number) + _SIGN) & _ALL) - _SIGN


def shift_left(board: int, count: int) -> int:
    """`board << count`, less the bits that leave the word. A count outside 0 to 63 gives 0."""
    return wrap(int(board) << int(count)) if 0 <= count < 64 else 0


def shift_right(board: int, count: int) -> int:
    """`board >> count`, with zeros coming in at the top. A count outside 0 to 63 gives 0."""
    return wrap((int(board) & _ALL) >> int(count)) if 0 <= count < 64 else 0


def bit(index: int) -> int:
    """The board with only bit `index` set."""
    return shift_left(1, index)


def popcount(board: int) -> int:
    """How many of the 64 bits are set."""
    return (int(board) & _ALL).bit_count()


def lowest_bit(board: int) -> int:
    """The index of the lowest set bit, or -1 if there is none."""
    board = int(board) & _ALL
    return (board & -board).bit_length() - 1


def highest_bit(board: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    return (int(board) & _ALL).bit_length() - 1


def set_bits(board: int) -> Iterator[int]:
    """The indexes of the set bits, lowest first."""
    board = wrap(board)
    while board:
        yield lowest_bit(board)
        board = wrap(board & (board - 1))


def replace(items: _Tuple, index: int, value: object) -> _Tuple:
    """A copy of a tuple or NamedTuple with `value` at `index`."""
    changed = list(items)
    changed[index] = value
    return tuple.__new__(type(items), changed)
